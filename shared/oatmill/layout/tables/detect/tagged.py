"""Take the tables that a file's tags name, where the page shows the same rows and columns."""

from bisect import bisect
from collections import defaultdict
from itertools import groupby, pairwise

from oatmill.geometry import Rect, union
from oatmill.layout.tables.region import FreeText
from oatmill.layout.tables.table import Table, TableCell
from oatmill.layout.tables.wording import is_number
from oatmill.layout.text.fragments import fragment_of
from oatmill.model.sheet import Role, Tag

# The ink of neighbouring cells may overlap by this, as an accent and a descender do.
MAX_OVERLAP_PT = 1.0
# A cell with more lines holds a page's column, and the table only places it.
MAX_CELL_LINES = 12
MIN_FILLED_SHARE = 0.5
# Without a header, only so many rows of figures make a table of data.
MIN_FIGURE_ROWS = 3
MAX_PLACES = 4096

_CELLS = (Role.CELL, Role.HEADER_CELL)
_Placed = list[tuple[TableCell, Rect | None]]


def tagged_tables(tags: list[Tag], free: FreeText) -> list[Table]:
    """Return the tables that the page bears out, and take their text from what is free."""
    children: defaultdict[int, list[int]] = defaultdict(list)
    for at, tag in enumerate(tags):
        children[tag.parent].append(at)
    tables = []
    for at, tag in enumerate(tags):
        if tag.role is not Role.TABLE:
            continue
        cells = [children[row] for row in children[at] if tags[row].role is Role.ROW]
        # Headings, lists and tables in its cells show that it only lays the page out.
        if any(tags[cell].role not in _CELLS or cell in children for row in cells for cell in row):
            continue
        rows = [[tags[cell] for cell in row] for row in cells if any(tags[cell].rect for cell in row)]
        if len(rows) > 1 and (placed := _in_grid(rows)) and (table := _filled(placed, len(rows), free)):
            tables.append(table)
    return tables


def _in_grid(rows: list[list[Tag]]) -> _Placed:
    """Return the cells with their places, or none if they do not tile a rectangle."""
    placed: _Placed = []
    taken: set[tuple[int, int]] = set()
    width, count = sum(tag.column_span for tag in rows[0]), 0
    for row, tags in enumerate(rows):
        column = 0
        for tag in tags:
            while (row, column) in taken:
                column += 1
            count += tag.row_span * tag.column_span
            if column + tag.column_span > width or row + tag.row_span > len(rows) or count > MAX_PLACES:
                return []
            taken.update((row + y, column + x) for y in range(tag.row_span) for x in range(tag.column_span))
            placed.append(
                (
                    TableCell(row, column, tag.row_span, tag.column_span, tag.role is Role.HEADER_CELL),
                    tag.rect,
                )
            )
    return placed if width > 1 and count == len(taken) == width * len(rows) else []


def _edges(spans: list[tuple[int, int, float, float]], count: int) -> list[float]:
    """Return the edges of columns or rows, or none if their text overlaps or one has none.

    Each span has a cell's first place, the place after its last, and the two ends of its ink.
    """
    starts, ends = [float("inf")] * count, [float("-inf")] * count
    for first, after, start, end in spans:
        starts[first], ends[after - 1] = min(starts[first], start), max(ends[after - 1], end)
    gaps = list(zip(ends, starts[1:], strict=False))
    if (
        float("inf") in starts
        or float("-inf") in ends
        or any(end - start > MAX_OVERLAP_PT for end, start in gaps)
    ):
        return []
    edges = [
        starts[0] - MAX_OVERLAP_PT,
        *((end + start) / 2 for end, start in gaps),
        ends[-1] + MAX_OVERLAP_PT,
    ]
    return edges if all(one < other for one, other in pairwise(edges)) else []


def _filled(placed: _Placed, height: int, free: FreeText) -> Table | None:
    cells, inked = [cell for cell, _ in placed], [(cell, rect) for cell, rect in placed if rect]
    width = max(cell.column + cell.column_span for cell in cells)
    xs = _edges([(c.column, c.column + c.column_span, rect[0], rect[2]) for c, rect in inked], width)
    ys = _edges([(c.row, c.row + c.row_span, rect[1], rect[3]) for c, rect in inked], height)
    if not xs or not ys:
        return None
    at = {
        (c.row + y, c.column + x): c for c in cells for y in range(c.row_span) for x in range(c.column_span)
    }
    inner_xs, inner_ys = xs[1:-1], ys[1:-1]
    fragments = [fragment for line in free.within((xs[0], ys[0], xs[-1], ys[-1])) for fragment in line]
    for fragment in fragments:
        row = bisect(inner_ys, (fragment.top + fragment.bottom) / 2)
        # Cells that lie close are one fragment, which only the tags can part.
        owners = [at[row, bisect(inner_xs, (word.left + word.right) / 2)] for word in fragment.words]
        for _, group in groupby(zip(owners, fragment.words, strict=True), lambda pair: id(pair[0])):
            own = list(group)
            own[0][0].fragments.append(
                fragment if len(own) == len(owners) else fragment_of([word for _, word in own])
            )
    if not _mark_header(cells) or not _holds_data(cells):
        return None
    free.taken.update(fragments)
    rect = union([(xs[0], ys[0], xs[-1], ys[-1]), *(fragment.rect for fragment in fragments)])
    return Table(rect, cells, xs, ys)


def _mark_header(cells: list[TableCell]) -> bool:
    """Keep as headers only whole rows at the top, and tell whether it has a bold one or figures."""
    rows = [[cell for cell in row if cell.fragments] for _, row in groupby(cells, lambda cell: cell.row)]
    count = next((at for at, row in enumerate(rows) if not all(cell.header for cell in row)), 0)
    figures = [any(is_number(cell.fragments[0].text) for cell in row if cell.column) for row in rows]
    bold = [all(cell.fragments[0].bold for cell in row) for row in rows]
    has_figures = sum(figures) >= MIN_FIGURE_ROWS
    if not count and ((bold[0] and not all(bold)) or (has_figures and not figures[0])):
        count = max((cell.row_span for cell in rows[0]), default=0)
    for cell in cells:
        cell.header = cell.row < count
    return has_figures or (count > 0 and len(rows[count - 1]) > 1 and bold[0] and not any(bold[count:]))


def _holds_data(cells: list[TableCell]) -> bool:
    """Tell it from a table that lines up labels with colons, or amounts with their signs."""
    columns: defaultdict[int, list[str]] = defaultdict(list)
    for cell in cells:
        if len(cell.fragments) > MAX_CELL_LINES:
            return False
        if cell.fragments and not cell.header:
            columns[cell.column].append(cell.fragments[0].text)
    return sum(map(len, columns.values())) >= MIN_FILLED_SHARE * sum(
        not cell.header for cell in cells
    ) and not any(
        all(not text[0].isalnum() and (len(text) == 1 or text[0] == ":") for text in texts)
        for texts in columns.values()
    )
