"""A table's cells on a grid, with merged cells as spans and nested tables as lines of their cell."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, islice

from msgspec import Struct

from oatmill.errors import TooLarge
from oatmill.formats.docx.context import Context
from oatmill.formats.docx.header_row import is_header
from oatmill.formats.docx.items import PAGE_NUMBER, StoryElement, moved, unseen_item
from oatmill.formats.docx.markup import VAL, Node, W, child, is_true, number, switch, unwrapped, value
from oatmill.model import Cell, Element, Line, Link

# Word's widest table, 63 columns, on thousands of pages. The exports walk every place of the grid.
MAX_PLACES = 5_000_000
_FIRST_ROW_BIT = 0x20
# The first row and a few under it show whether it is like them.
SAMPLE_ROWS = 6

ReadCell = Callable[[Node], Iterator[StoryElement]]
_MERGED_AWAY = (
    "text in the later rows of a merged cell, which Word does not show, was left out, except from the"
    " record's run blocks; hidden_text keeps it"
)


class _Merged(Struct):
    """A cell on the file's own grid, which has a column for every edge that any row has."""

    top: int
    left: int
    bottom: int
    right: int
    header: bool
    items: list[StoryElement]
    node: Node


def read_table(
    table: Node, read_cell: ReadCell, has_enough: Callable[[], bool], context: Context
) -> Iterator[StoryElement]:
    """Yield the table, then its pictures and comments.

    A table of one cell is only a frame around what it holds.
    """
    merged = _merge(table, read_cell, has_enough, context)
    items = [item for cell in merged for item in cell.items]
    if len(merged) <= 1:
        yield from items
        return
    if not merged[0].header:
        _judge_first_row(merged, _marks_first_row(table))
    own = [item for item in items if item.element.kind != "comment"]
    paragraphs = [text for item in own for text in item.paragraphs]
    if recorded := [text for item in own for text in item.recorded]:
        element = Element("table", PAGE_NUMBER, cells=_cells(merged) if paragraphs else [])
        is_monospaced = all(item.is_monospaced for item in own if item.paragraphs)
        yield StoryElement(element, paragraphs, recorded, is_monospaced=is_monospaced, inner=own)
    yield from (item for item in items if item.picture or item.element.kind == "comment")


def plain_table(
    header: Sequence[str], rows: Sequence[int], columns: Sequence[Mapping[int, str]]
) -> StoryElement:
    """Return a table of texts, given each column's by row. A header without any text is left off."""
    _check_size(len(rows), len(columns))
    grid = [header] * any(header) + [[column.get(row, "") for column in columns] for row in rows]
    cells = [
        Cell(top, left, lines=[Line(line) for line in text.splitlines()], header=texts is header)
        for top, texts in enumerate(grid)
        for left, text in enumerate(texts)
    ]
    paragraphs = [text for texts in grid for text in texts if text]
    return StoryElement(Element("table", PAGE_NUMBER, cells=cells), paragraphs, paragraphs)


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_PLACES:
        raise TooLarge(f"The DOCX has a table of more than {MAX_PLACES:,} cells.")


def _merge(
    table: Node, read_cell: ReadCell, has_enough: Callable[[], bool], context: Context
) -> list[_Merged]:
    cells: list[_Merged] = []
    above: dict[int, _Merged] = {}
    in_header = True
    rows = (
        row for row in unwrapped(table) if row.tag == f"{W}tr" and child(child(row, "trPr"), "del") is None
    )
    for top, row in enumerate(rows):
        if has_enough():
            break
        properties = child(row, "trPr")
        in_header = in_header and bool(switch(properties, "tblHeader"))
        left, here = max(number(value(properties, "gridBefore")) or 0, 0), dict[int, _Merged]()
        cell = None
        for node in unwrapped(row):
            settings = child(node, "tcPr")
            if node.tag != f"{W}tc" or child(settings, "cellDel") is not None:
                continue
            right, items = left + max(number(value(settings, "gridSpan")) or 1, 1), list(read_cell(node))
            if cell and _continues(settings, "hMerge"):
                cell.right = max(cell.right, right)
            elif (
                _continues(settings, "vMerge") and left in above and _same_width(above[left], right, settings)
            ):
                cell = here[left] = above[left]
                cell.bottom = top + 1
                if _texts(items) not in ([], _texts(cell.items)) and not context.settings.hidden_text:
                    context.warn(_MERGED_AWAY)
                    items = [unseen_item([text for item in items for text in item.recorded])]
            else:
                cell = here[left] = _Merged(top, left, top + 1, right, in_header, [], node)
                cells.append(cell)
            # Some programs repeat a merged cell's text in each of its parts.
            if items != cell.items:
                cell.items += items
            left = right
        above = here
    return cells


def _texts(items: Sequence[StoryElement]) -> list[str]:
    return [text for item in items for text in item.paragraphs]


def _continues(settings: Node | None, merge: str) -> bool:
    node = child(settings, merge)
    return node is not None and node.get(VAL) != "restart"


def _same_width(above: _Merged, right: int, settings: Node | None) -> bool:
    """A cell cannot continue one of another width, unless the cells beside it are merged into it too."""
    return above.right == right or child(settings, "hMerge") is not None


def _judge_first_row(merged: Sequence[_Merged], is_styled: bool) -> None:
    rows = [list(row) for _, row in islice(groupby(merged, lambda cell: cell.top), SAMPLE_ROWS)]
    first, *body = (
        [(" ".join(text for item in cell.items for text in item.paragraphs), cell.node) for cell in row]
        for row in rows
    )
    if is_header(first, body, is_styled):
        for cell in rows[0]:
            cell.header = True


def _marks_first_row(table: Node) -> bool:
    look = child(child(table, "tblPr"), "tblLook")
    if look is None or look.get(f"{W}firstRow"):
        return look is not None and is_true(look.get(f"{W}firstRow"))
    try:
        return bool(int(look.get(VAL, "0"), 16) & _FIRST_ROW_BIT)
    except ValueError:
        return False


def _cells(merged: Sequence[_Merged]) -> list[Cell]:
    """On a grid that has only the rows and columns in which some cell starts."""
    tops, lefts = sorted({cell.top for cell in merged}), sorted({cell.left for cell in merged})
    _check_size(len(tops), len(lefts))
    cells = []
    for cell in merged:
        row, column = bisect_left(tops, cell.top), bisect_left(lefts, cell.left)
        lines, links = as_lines(cell.items)
        cells.append(
            Cell(
                row,
                column,
                lines=lines,
                row_span=bisect_left(tops, cell.bottom) - row,
                column_span=bisect_left(lefts, cell.right) - column,
                header=cell.header,
                links=links,
            )
        )
    return cells


def as_lines(items: Sequence[StoryElement]) -> tuple[list[Line], list[Link]]:
    """Return a line for each line of a paragraph, and for each row of a nested table."""
    pieces: list[str] = []
    links: list[Link] = []
    length = 0

    def add(gap: str, lines: Sequence[Line], line_gap: str, own_links: Sequence[Link]) -> None:
        nonlocal length
        text = line_gap.join(line.text for line in lines)
        start = length + bool(pieces)
        pieces.append(gap * bool(pieces) + text)
        length = start + len(text)
        links.extend(moved(own_links, start, length))

    for element in (item.element for item in items if item.element.kind != "comment"):
        if element.lines:
            add("\n", element.lines, "\n", element.links)
        for _, row in groupby((cell for cell in element.cells if cell.lines), lambda cell: cell.row):
            for at, cell in enumerate(row):
                add("\t" if at else "\n", cell.lines, " ", cell.links)
    return [Line(line) for line in "".join(pieces).split("\n")] if pieces else [], links
