"""Compare the tables on either side of a page break: their headers, and their columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from operator import attrgetter
from statistics import median

from oatmill.layout.document.page_breaks import wording
from oatmill.layout.lexicon import CONTINUED
from oatmill.layout.tables.wording import is_number, is_year
from oatmill.model import Cell, Element, Line
from oatmill.model.grid import count_columns, count_header_rows

# A column's left edge, right edge or centre moves no more from page to page, in thousandths of the width.
MAX_COLUMN_DRIFT = 10
# A column in which this share of the cells are figures holds figures, and likewise for words.
MIN_KIND_SHARE = 0.8

_NOT_A_WORD = re.compile(r"\W+")


class _Column:
    """The first lines of a column's cells. Each measure is taken only if a decision comes to need it."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines

    @cached_property
    def edges(self) -> list[float]:
        """Return where its text usually starts, is centred and ends."""
        boxes = [line.box or (0, 0, 0, 0) for line in self._lines]
        return [median([x + share * width for x, _, width, _ in boxes]) for share in (0, 0.5, 1)]

    @cached_property
    def figures(self) -> float:
        """Return the share of its cells that are figures."""
        return sum([_is_figure(line.text) for line in self._lines]) / len(self._lines)

    @property
    def holds_numbers(self) -> bool:
        """Tell whether most of its cells are plain numbers or amounts."""
        return 2 * sum([bool(is_number(line.text)) for line in self._lines]) > len(self._lines)


class Part:
    """A table on one page, before its lines are joined."""

    def __init__(self, table: Element) -> None:
        assert table.box
        left, top, width, height = table.box
        self.table, self.left, self.right, self.bottom = table, left, left + width, top + height
        self.rows = [list(row) for _, row in groupby(table.cells, attrgetter("row"))]
        self.width = count_columns(table.cells)
        depth = count_header_rows(table.cells)
        self.header_rows = sum(row[0].row < depth for row in self.rows)
        self.is_titled = depth > 0 and sum(bool(cell.lines) for cell in self.rows[0]) == 1

    @cached_property
    def columns(self) -> dict[int, _Column]:
        """Return the columns that have text under the header, or else in it."""
        found = defaultdict(list)
        for row in self.rows[self.header_rows :] or self.rows:
            for cell in row:
                if cell.lines and cell.column_span == 1:
                    found[cell.column].append(cell.lines[0])
        return {number: _Column(found[number]) for number in sorted(found)}

    def row_height(self, number: int) -> int:
        row = self.rows[number] if number < len(self.rows) else []
        return max((sum(line.box[3] for line in cell.lines if line.box) for cell in row), default=0)

    def mark_header(self, count: int) -> None:
        for number, row in enumerate(self.rows):
            for cell in row:
                cell.header = number < count


def repeated_rows(first: Part, later: Part) -> int:
    """Count the rows at the top of a later part that only repeat the header, or its lowest levels.

    Such a row is marked as a header in the first part too.
    """
    if first.width != later.width:
        return 0
    depth = first.header_rows
    # A row of names that no page took for a header is one if it comes back.
    if depth == first.is_titled and depth < min(len(first.rows), len(later.rows)):
        depth += _is_same_names(first.rows[depth], later.rows[depth])
    header = [_row_key(row) for row in first.rows[:depth]]
    notes = int(_is_note(later.rows[0]) and [_row_key(later.rows[0])] != header[:1])
    top = [_row_key(row) for row in later.rows[notes : notes + depth]]
    count = next((n for n in range(depth, 0, -1) if top[:n] == header[-n:] and any(top[:n])), 0)
    if count and depth > first.header_rows:
        first.mark_header(depth)
    return count and notes + count


def has_own_header(first: Part, later: Part) -> bool:
    """Tell whether a table starts with a header. A page alone may have taken a row like any other for one."""
    if later.header_rows and (len(first.rows) == first.header_rows or (first.is_titled and later.is_titled)):
        return True
    for row in later.rows[: max(later.header_rows, 1 + later.is_titled)]:
        filled, is_marked = [cell for cell in row if cell.lines], row[0].row < later.header_rows
        columns = [(wording(cell), later.columns.get(cell.column)) for cell in filled]
        over_figures = [(text, column) for text, column in columns if column and column.figures > 1 / 2]
        if any(_is_value(text, column) for text, column in over_figures):
            return False
        are_names = all(any(map(str.isalpha, text)) or is_marked for text, _ in over_figures)
        if len(filled) > 1 and ((is_marked and later.table.bold) or (over_figures and are_names)):
            return True
    return False


def _is_value(text: str, column: _Column) -> bool:
    """Tell whether a text is like the figures of its column. A year, or a date over amounts, names it."""
    return not is_year(text) and bool(is_number(text) if column.holds_numbers else _is_figure(text))


def fit_columns(earlier: Part, later: Part) -> bool:
    """Tell whether the later part's columns lie under the earlier one's, and add any that it lacks."""
    if later.width > earlier.width or not later.columns:
        return False
    if len(earlier.rows) == earlier.header_rows:
        # A header alone is not aligned like its columns, but its frame is.
        return later.width == earlier.width and abs(later.left - earlier.left) <= MAX_COLUMN_DRIFT
    # Facing pages may have different margins.
    for shift in (0, earlier.left - later.left):
        places = {number: _column_under(column, shift, earlier) for number, column in later.columns.items()}
        if later.width == earlier.width and all(places[n] == n for n in places if n in earlier.columns):
            return True
        found = [place for place in places.values() if place is not None]
        if len(found) == later.width < earlier.width and found == sorted(set(found)):
            _spread(later, found, earlier.width)
            return True
    return False


def column_of(line: Line, part: Part) -> int | None:
    """Return the column that a piece of text lies under, if it is of that column's kind."""
    return _column_under(_Column([line]), 0, part)


def _column_under(column: _Column, shift: int, earlier: Part) -> int | None:
    drifts = [
        (min([abs(a + shift - b) for a, b in zip(column.edges, other.edges, strict=True)]), number)
        for number, other in earlier.columns.items()
        if abs(column.figures - other.figures) < MIN_KIND_SHARE
    ]
    drift, number = min(drifts, default=(0, None))
    return number if drift <= MAX_COLUMN_DRIFT else None


def _spread(part: Part, places: Sequence[int], width: int) -> None:
    """Move each column to its place in a wider grid."""
    covered = set()
    for cell in part.table.cells:
        last = places[cell.column + cell.column_span - 1]
        cell.column = places[cell.column]
        cell.column_span = last + 1 - cell.column
        covered |= {(cell.row + n, at) for n in range(cell.row_span) for at in range(cell.column, last + 1)}
    rows = range(max(covered)[0] + 1)
    part.table.cells += [Cell(row, at) for row in rows for at in range(width) if (row, at) not in covered]
    part.table.cells.sort(key=attrgetter("row", "column"))


@lru_cache(maxsize=1024)  # a long table's columns repeat their values
def _is_figure(text: str) -> bool:
    """Amounts, dates and codes count, and so does a dash for nothing."""
    return sum(map(str.isalpha, text)) <= sum(map(str.isdigit, text))


def _row_key(row: Iterable[Cell]) -> list[str]:
    """Return a row's words, however they wrap, without any "continued"."""
    keys = (_NOT_A_WORD.sub("", CONTINUED.sub("", wording(cell))).casefold() for cell in row)
    return [key for key in keys if key]


def _is_same_names(row: Sequence[Cell], other: Sequence[Cell]) -> bool:
    texts = [wording(cell) for cell in row if cell.lines]
    are_names = len(texts) > 1 and all(is_year(text) or not _is_figure(text) for text in texts)
    return are_names and _row_key(row) == _row_key(other)


def _is_note(row: Iterable[Cell]) -> bool:
    texts = [wording(cell) for cell in row if cell.lines]
    return len(texts) == 1 and bool(CONTINUED.search(texts[0]))
