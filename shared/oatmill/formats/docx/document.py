"""A whole DOCX in order: headers, the body, footnotes, endnotes and footers."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from oatmill.formats.docx.code import join_code
from oatmill.formats.docx.context import Context
from oatmill.formats.docx.headings import mark_headings
from oatmill.formats.docx.items import StoryElement, moved, text_item
from oatmill.formats.docx.markup import Node, R, W, switch
from oatmill.formats.docx.package import Package
from oatmill.formats.docx.story import Story
from oatmill.model import Kind, ReadSettings, Reason


class Content(Struct):
    items: list[StoryElement]
    warnings: list[str]
    loss: Reason | None  # why some text is missing, if any is


def read_docx(package: Package, settings: ReadSettings) -> Content:
    context = Context(package, settings)
    headers, footers = _margin_parts(context, "header"), _margin_parts(context, "footer")
    body = list(join_code(list(Story(context, package.main, settings.max_words).read(context.body))))
    mark_headings(body)
    notes = [*_notes(context, "footnote"), *_notes(context, "endnote")]
    items = [*_margin(context, "header", headers), *body, *notes, *_margin(context, "footer", footers)]
    return Content(items, list(context.warnings), context.loss)


def _notes(context: Context, kind: str) -> Iterator[StoryElement]:
    part = context.package.related(context.package.main, f"{kind}s") or ""
    for mark, node in context.notes[kind].cited:
        for item in Story(context, part).read(node):
            if item.element.lines and item.element.kind != "comment":
                text = f"{mark} {item.paragraphs[0]}".lstrip()
                links = moved(item.element.links, len(text) - len(item.paragraphs[0]), len(text))
                recorded = [f"{mark} {item.recorded[0]}".lstrip()]
                item, mark = replace(text_item("footnote", text, links), recorded=recorded), ""
            yield item


def _margin_parts(context: Context, kind: str) -> dict[str, Node]:
    """Return the headers or footers that some page shows."""
    roots = {
        part: root for part in _shown_parts(context, kind) if (root := context.load(part, kind)) is not None
    }
    for root in roots.values():
        context.backdrops.add_margin(root)
    return roots


def _margin(context: Context, kind: Kind, parts: dict[str, Node]) -> Iterator[StoryElement]:
    """Yield each text once, however many sections have it."""
    seen: set[str] = set()
    for part, root in parts.items():
        items = list(_as_furniture(Story(context, part).read(root), kind))
        yield from (item for item in items if item.picture or not seen.issuperset(item.recorded))
        seen.update(text for item in items for text in item.recorded)


def _shown_parts(context: Context, kind: str) -> list[str]:
    relations = context.package.relations(context.package.main)
    has_even = switch(context.preferences, "evenAndOddHeaders")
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
        if item.inner:
            # In a margin, a table only places text to the left and right.
            yield from _as_furniture((one for one in item.inner if not one.picture), kind)
            continue
        if element.kind not in ("page_number", "watermark", "comment"):
            element.kind, element.level = kind, 0
        yield item
