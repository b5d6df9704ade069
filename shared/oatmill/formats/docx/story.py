"""A flow of paragraphs and tables: the body, a note, a header, a text box."""

import re
from collections.abc import Iterator

from oatmill.formats.docx.context import Context
from oatmill.formats.docx.drawings import read_drawing
from oatmill.formats.docx.items import StoryElement, moved, text_item
from oatmill.formats.docx.markup import REMOVED, Node, W, child, unwrapped
from oatmill.formats.docx.runs import Runs
from oatmill.formats.docx.styles import BODY_TEXT_OUTLINE, ParagraphStyle
from oatmill.formats.docx.tables import read_table
from oatmill.model import Kind, Reason

_is_page_number = re.compile(r"\W*(?:\w+\.?\s+)?(?:\d+|[ivxlc]+)(?:\s*(?:/|\w+)\s*\d+)?\W*", re.I).fullmatch
# "Page 1000 of 2000" in any language is shorter.
MAX_PAGE_NUMBER_CHARS = 30


class Story:
    def __init__(self, context: Context, part: str, max_words: int | None = None) -> None:
        """With `max_words`, it ends with the paragraph or table row in which the count is reached."""
        self._context, self._part, self._max_words = context, part, max_words
        self._runs = Runs(context, part)
        self._words = 0

    def read(self, parent: Node) -> Iterator[StoryElement]:
        unfinished = None
        for node in unwrapped(parent):
            if node.tag == f"{W}p":
                properties = child(node, "pPr")
                style = self._context.styles.of_paragraph(properties)
                self._runs.add(node, style.hidden)
                unfinished = style if _runs_on(properties) else None
                if unfinished is None:
                    yield from self._paragraph(style)
            elif node.tag == f"{W}tbl":
                if unfinished:
                    yield from self._paragraph(ParagraphStyle())
                yield from read_table(node, self.read, self._has_enough)
            elif node.tag == f"{W}altChunk":
                self._context.warnings[
                    "it embeds another file, whose text a word processor must merge in"
                ] = None
                self._context.loss = Reason.EMBEDDED_FILE
            if parent is self._context.body and self._has_enough():
                break
        if unfinished:
            yield from self._paragraph(ParagraphStyle())

    def _has_enough(self) -> bool:
        return self._max_words is not None and self._words >= self._max_words

    def _paragraph(self, style: ParagraphStyle) -> Iterator[StoryElement]:
        """Yield the paragraph, then what is anchored in it."""
        text, links, drawings = self._runs.take()
        has_page_number, self._runs.fields.page_numbers = self._runs.fields.page_numbers > 0, 0
        marker, depth = ("", 0) if style.hidden and not text else self._context.numbering.next_marker(style)
        if own := text.strip():
            kind, level = _kind(style, marker, depth)
            if has_page_number and self._part != self._context.package.main:
                kind = "page_number" if len(own) <= MAX_PAGE_NUMBER_CHARS and _is_page_number(own) else kind
            links = moved(moved(links, -text.index(own[0]), len(own)), len(marker), len(marker + own))
            yield self._counted(text_item(kind, marker + own, links, level))
        for drawing in drawings:
            items = read_drawing(drawing, self._context, self._part, Story(self._context, self._part).read)
            yield from map(self._counted, items)

    def _counted(self, item: StoryElement) -> StoryElement:
        if self._max_words:
            self._words += item.words
        return item


def _runs_on(properties: Node | None) -> bool:
    """Tell whether a paragraph is only the start of the next: its end was deleted, or it is a drop cap."""
    mark, frame = child(properties, "rPr"), child(properties, "framePr")
    if mark is not None and next(mark.iterchildren(REMOVED), None) is not None:
        return True
    return frame is not None and frame.get(f"{W}dropCap") in ("drop", "margin")


def _kind(style: ParagraphStyle, marker: str, depth: int) -> tuple[Kind, int]:
    if 0 <= style.outline < BODY_TEXT_OUTLINE:
        return "heading", style.outline + 1
    if style.is_caption:
        return "caption", 0
    return ("list_item", (depth or style.list_depth) + 1) if marker else ("paragraph", 0)
