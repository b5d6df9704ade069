"""A flow of paragraphs and tables: the body, a note, a header, a text box."""

import re
from collections.abc import Iterator

from oatmill.formats.docx.check_boxes import before_labels
from oatmill.formats.docx.context import Context
from oatmill.formats.docx.drawings import read_drawing
from oatmill.formats.docx.equations import EQUATIONS
from oatmill.formats.docx.headings import type_of
from oatmill.formats.docx.items import CodeLine, StoryElement, moved, text_item, unseen_item
from oatmill.formats.docx.markup import REMOVED, Node, W, child, unwrapped
from oatmill.formats.docx.runs import Runs
from oatmill.formats.docx.spans import Span, as_recorded, as_seen
from oatmill.formats.docx.styles import BODY_TEXT_OUTLINE, ParagraphStyle
from oatmill.formats.docx.tables import as_lines, read_table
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
        self._blank_lines = 0  # empty paragraphs since the last one with text

    def read(self, parent: Node) -> Iterator[StoryElement]:
        unfinished = None
        self._blank_lines = 0
        for node in unwrapped(parent):
            if node.tag == f"{W}p" or node.tag in EQUATIONS:
                properties = child(node, "pPr")
                style = self._context.styles.of_paragraph(properties)
                self._runs.add(node, style)
                unfinished = style if _runs_on(properties) else None
                if unfinished is None:
                    yield from self._paragraph(style, properties)
            elif node.tag == f"{W}tbl":
                if unfinished:
                    yield from self._paragraph(ParagraphStyle())
                yield from read_table(node, self.read, self._has_enough, self._context)
            elif node.tag == f"{W}altChunk":
                self._context.warn("it embeds another file, whose text a word processor must merge in")
                self._context.loss = Reason.EMBEDDED_FILE
            if parent is self._context.body and self._has_enough():
                break
        if unfinished:
            yield from self._paragraph(ParagraphStyle())

    def _has_enough(self) -> bool:
        return self._max_words is not None and self._words >= self._max_words

    def _paragraph(self, style: ParagraphStyle, properties: Node | None = None) -> Iterator[StoryElement]:
        """Yield the paragraph, then what is anchored in it."""
        context, gathered = self._context, self._runs.take()
        has_page_number, self._runs.fields.page_numbers = self._runs.fields.page_numbers > 0, 0
        is_counted = gathered.spans or gathered.drawings or not self._takes_no_line(style, properties)
        marker, depth = context.numbering.next_marker(style) if is_counted else ("", 0)
        if item := self._item(gathered.spans, style, marker, depth):
            if has_page_number and self._part != context.package.main and _is_only_page_number(item):
                item.element.kind, item.element.level = "page_number", 0
            yield self._counted(item)
        self._blank_lines = 0 if item else self._blank_lines + 1
        for drawing in gathered.drawings:
            items = read_drawing(drawing, context, self._part, Story(context, self._part).read)
            yield from map(self._counted, items)
        for id in gathered.comments:
            yield from map(self._counted, self._comment(id))

    def _takes_no_line(self, style: ParagraphStyle, properties: Node | None) -> bool:
        """Tell whether an empty paragraph is hidden or only holds a section break, and so has no number."""
        mark = self._context.styles.look(style, child(properties, "rPr"))
        return mark.hidden or child(properties, "sectPr") is not None

    def _item(self, spans: list[Span], style: ParagraphStyle, marker: str, depth: int) -> StoryElement | None:
        text, links = as_seen(spans)
        recorded = (as_recorded(spans) if any(span.is_unseen for span in spans) else text).strip()
        if not (own := text.strip()):
            return unseen_item([marker + recorded]) if recorded else None
        kind, level = _kind(style, marker, depth)
        lead = text[: text.index(own[0])]
        links = moved(moved(links, -len(lead), len(own)), len(marker), len(marker + own))
        fonts = self._context.fonts
        is_monospaced = all(fonts.is_monospaced(span.look) for span in spans if not span.text.isspace())
        may_be_code = (style.is_code and kind != "heading") or (is_monospaced and kind == "paragraph")
        item = text_item(kind, marker + (own if links or may_be_code else before_labels(own)), links, level)
        item.recorded, item.is_monospaced = [marker + recorded], is_monospaced
        if kind != "caption" and not may_be_code and self._part == self._context.package.main:
            item.type = type_of(spans, own)
        if may_be_code:
            item.code_line = CodeLine(style.is_code, lead, style.indent, self._blank_lines)
        return item

    def _comment(self, id: str) -> Iterator[StoryElement]:
        """Yield a comment as one element, the first time that it is cited."""
        if (node := self._context.comments.pop(id, None)) is None:
            return
        part = self._context.package.related(self._context.package.main, "comments") or ""
        items = list(Story(self._context, part).read(node))
        lines, links = as_lines(items)
        if lines:
            yield text_item("comment", "\n".join(line.text for line in lines), links)

    def _counted(self, item: StoryElement) -> StoryElement:
        if self._max_words:
            self._words += item.words
        return item


def _is_only_page_number(item: StoryElement) -> bool:
    text = "".join(item.paragraphs)
    return len(text) <= MAX_PAGE_NUMBER_CHARS and bool(_is_page_number(text))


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
