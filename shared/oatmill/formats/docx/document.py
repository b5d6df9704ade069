"""A whole DOCX in order: headers, the body, footnotes, endnotes and footers."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from oatmill.formats.docx.context import Context
from oatmill.formats.docx.items import StoryElement, moved, text_item
from oatmill.formats.docx.markup import R, W, switch
from oatmill.formats.docx.package import Package
from oatmill.formats.docx.story import Story
from oatmill.model import Kind, Reason


class Content(Struct):
    items: list[StoryElement]
    warnings: list[str]
    loss: Reason | None  # why some text is missing, if any is


def read_docx(package: Package, max_words: int | None = None) -> Content:
    context = Context(package)
    body = list(Story(context, package.main, max_words).read(context.body))
    notes = [*_notes(context, "footnote"), *_notes(context, "endnote")]
    items = [*_margin(context, "header"), *body, *notes, *_margin(context, "footer")]
    return Content(items, list(context.warnings), context.loss)


def _notes(context: Context, kind: str) -> Iterator[StoryElement]:
    part = context.package.related(context.package.main, f"{kind}s") or ""
    for mark, node in context.notes[kind].cited:
        for item in Story(context, part).read(node):
            if item.element.lines:
                text = f"{mark} {item.paragraphs[0]}".lstrip()
                links = moved(item.element.links, len(text) - len(item.paragraphs[0]), len(text))
                item, mark = text_item("footnote", text, links), ""
            yield item


def _margin(context: Context, kind: Kind) -> Iterator[StoryElement]:
    """Yield the headers or footers that some page shows, each text once however many sections have it."""
    seen: set[str] = set()
    for part in _shown_parts(context, kind):
        root = context.load(part, kind)
        items = [] if root is None else list(_as_furniture(Story(context, part).read(root), kind))
        yield from (item for item in items if item.picture or not seen.issuperset(item.paragraphs))
        seen.update(text for item in items for text in item.paragraphs)


def _shown_parts(context: Context, kind: str) -> list[str]:
    relations = context.package.relations(context.package.main)
    has_even = switch(context.settings, "evenAndOddHeaders")
    current: dict[str, str] = {}  # a section keeps those of the one before that it does not replace
    parts = []
    for section in context.body.iter(f"{W}sectPr"):
        if next(section.iterancestors(f"{W}sectPrChange"), None) is not None:
            continue
        for reference in section.iterchildren(f"{W}{kind}Reference"):
            if relation := relations.get(reference.get(f"{R}id", "")):
                current[reference.get(f"{W}type", "default")] = relation.target
        shown = {"first": switch(section, "titlePg"), "default": True, "even": has_even}
        parts += [current[pages] for pages in shown if shown[pages] and pages in current]
    return list(dict.fromkeys(parts))


def _as_furniture(items: Iterable[StoryElement], kind: Kind) -> Iterator[StoryElement]:
    for item in items:
        element = item.element
        if element.cells:
            # In a margin, a table only places text to the left and right.
            yield from (text_item(kind, text) for text in item.paragraphs)
            continue
        if element.kind not in ("page_number", "watermark"):
            element.kind, element.level = kind, 0
        yield item
