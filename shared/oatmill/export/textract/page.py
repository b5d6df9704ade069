"""All the blocks of one page, in Textract's order: the page, lines, words, tables, fields and layout."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from oatmill.export.textract.blocks import WHOLE_PAGE, Block, around, as_rect, part_of
from oatmill.export.textract.forms import Forms
from oatmill.export.textract.tables import table_block
from oatmill.export.textract.words import PageWords
from oatmill.geometry import Rect
from oatmill.model import Element, Field, Kind, Section

# Any other kind is LAYOUT_TEXT.
_LAYOUTS: dict[Kind, str] = {
    "heading": "LAYOUT_SECTION_HEADER",
    "table": "LAYOUT_TABLE",
    "picture": "LAYOUT_FIGURE",
    "header": "LAYOUT_HEADER",
    "footer": "LAYOUT_FOOTER",
    "page_number": "LAYOUT_PAGE_NUMBER",
}
# A short DOCX is laid out as if this many lines filled its page.
USUAL_PAGE_LINES = 50


def page_blocks(section: Section, fields: Sequence[Field]) -> list[Block]:
    words, title = PageWords(), _title(section)
    tables: list[tuple[Element, Block]] = []
    layouts: list[tuple[Element, Block]] = []
    for element, frame in zip(section.elements, _frames(section.elements), strict=True):
        start = len(words.lines)
        if element.cells:
            tables.append((element, table_block(element, frame, words)))
        else:
            words.add(element.lines, frame)
        if lines := words.lines[start:]:
            kind = "LAYOUT_TITLE" if element is title else _LAYOUTS.get(element.kind, "LAYOUT_TEXT")
            layouts.append((element, around(kind, lines, frame)))
    _add_titles(tables, layouts)

    forms = Forms(words.marks)
    sets = [block for field in fields if field.key.strip() for block in forms.key_and_value(field)]
    marks = sorted([*words.marks, *forms.loose], key=lambda mark: mark.kind != "WORD")
    layout = list(_with_lists(layouts))
    page = Block("PAGE", WHOLE_PAGE, children=[*words.lines, *(table for _, table in tables), *sets, *layout])
    table_parts = (
        block
        for _, table in tables
        for block in chain([table], table.children, *(table.related or {}).values())
    )
    return [page, *words.lines, *marks, *table_parts, *sets, *layout]


def _title(section: Section) -> Element | None:
    """Return the first page's first heading, if it is of the top level."""
    first = next((element for element in section.elements if element.kind == "heading"), None)
    return first if first and first.level <= 1 and section.page_number == 1 else None


def _frames(elements: Sequence[Element]) -> Iterator[Rect]:
    """Yield where each element lies. Clients sort by place, so those without one are stacked."""
    heights = [0 if one.box else one.cells[-1].row + 1 if one.cells else len(one.lines) for one in elements]
    # An empty line parts each from the next.
    total, top = max(sum(heights) + len(heights), USUAL_PAGE_LINES), 0
    for element, height in zip(elements, heights, strict=True):
        yield (
            as_rect(element.box)
            if element.box
            else part_of(WHOLE_PAGE, down=(top / total, (top + height) / total))
        )
        top += height + 1


def _add_titles(tables: Sequence[tuple[Element, Block]], layouts: Sequence[tuple[Element, Block]]) -> None:
    captions: dict[str, list[Block]] = {table.caption: [] for table, _ in tables if table.caption}
    for element, layout in reversed(layouts):
        if element.text in captions:
            captions[element.text].append(layout)
    for table, block in tables:
        if found := captions.get(table.caption):
            title = around("TABLE_TITLE", [word for line in found.pop().children for word in line.children])
            block.related = {**(block.related or {}), "TABLE_TITLE": [title]}


def _with_lists(layouts: Sequence[tuple[Element, Block]]) -> Iterator[Block]:
    """Yield the layout blocks, with a list before each run of items."""
    for is_list, run in groupby(layouts, lambda one: one[0].kind == "list_item"):
        blocks = [block for _, block in run]
        if is_list:
            yield around("LAYOUT_LIST", blocks)
        yield from blocks
