"""Find an invoice's items by their first lines, where the details under them keep to no column."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct

from oatmill.layout.tables.detect.figure_rows import MAX_BLANK_EM, MAX_HANG_EM, in_lanes, lanes_of
from oatmill.layout.tables.region import FreeText, Region, TextLine, bounds_of, middle_of
from oatmill.layout.tables.rulings import Rulings, between
from oatmill.layout.tables.structure.columns import MIN_ITEM_CELLS
from oatmill.layout.tables.structure.wrapped_rows import MAX_LINE_GAP_EM
from oatmill.layout.tables.table import Table
from oatmill.layout.tables.wording import is_amount, is_figure, is_number
from oatmill.layout.text.fragments import fragment_of

MAX_DETAIL_LINES = 16
# The figures of this many columns are in line from one item to the next.
MIN_SHARED_LANES = 2


class Item(Struct):
    line: TextLine
    details: list[TextLine]


def detailed_items(free: FreeText, rulings: Rulings) -> Iterator[list[Item]]:
    """Yield each series of items in which some detail runs under the figures."""
    lines, series = free.lines, list[Item]()
    starts = [at for at, line in enumerate(lines) if len(line) >= MIN_ITEM_CELLS and is_amount(line[-1].text)]
    # Most tables have nothing between their rows.
    if not starts or starts[-1] - starts[0] < len(starts):
        return
    margin = min([lines[at][0].left for at in starts])
    for at, following in zip(starts, [*starts[1:], len(lines)], strict=True):
        stop = min(following, at + 1 + MAX_DETAIL_LINES)
        series.append(Item(lines[at], _details(lines, at, stop, margin)))
        is_last = at + 1 + len(series[-1].details) < following or following == len(lines)
        if is_last or not _are_alike(lines[at], lines[following], lines[following - 1]):
            if len(series) > 1 and any(map(_overruns, series)) and _are_free(series, free, rulings):
                yield series
            series = []


def items_to_region(items: list[Item]) -> Region:
    """Return the region of all their lines, which holds only their first."""
    rect = bounds_of([line for item in items for line in (item.line, *item.details)])
    return Region(rect, "text", [item.line for item in items])


def add_details(table: Table, items: list[Item]) -> None:
    """Put each detail in its item's row: with the description, unless it stands in a column before that."""
    edges = table.xs[1:-1]
    letters = Counter[int]()
    for fragment in (f for item in items for line in item.details for f in line):
        letters[bisect(edges, fragment.left + fragment.size / 2)] += sum(map(str.isalpha, fragment.text))
    description = letters.most_common(1)[0][0]
    rows = {id(f.words[-1]): cell.row for cell in table.cells for f in cell.fragments}
    for item in items:
        row = rows[id(item.line[-1].words[-1])]
        own = [cell for cell in table.cells if cell.row <= row < cell.row + cell.row_span]
        own.sort(key=lambda cell: cell.column)
        for fragment in (f for line in item.details for f in line):
            places = [min(bisect(edges, (w.left + w.right) / 2), description) for w in fragment.words]
            for place in sorted(set(places)):
                words = [word for word, at in zip(fragment.words, places, strict=True) if at == place]
                cell = next(cell for cell in reversed(own) if cell.column <= place)
                cell.fragments.append(fragment_of(words))
        if item.details and row + 2 < len(table.ys):
            table.ys[row + 1] = min(max(table.ys[row + 1], item.details[-1][0].bottom), table.ys[row + 2])


def _details(lines: list[TextLine], at: int, stop: int, margin: float) -> list[TextLine]:
    """They keep clear of the item's amount, and are indented or follow on closely."""
    first, amount = lines[at][0], lines[at][-1]

    def is_detail(index: int) -> bool:
        line = lines[index]
        gap = (line[0].top - lines[index - 1][0].bottom) / amount.size
        is_indented = line[0].left > margin + amount.size
        return (
            line[-1].right < amount.left
            and gap < (MAX_BLANK_EM if is_indented else MAX_LINE_GAP_EM)
            and line[0].bold <= first.bold
            and line[0].size <= amount.size
        )

    return [lines[index] for index in takewhile(is_detail, range(at + 1, stop))]


def _are_alike(line: TextLine, following: TextLine, above: TextLine) -> bool:
    em = line[-1].size
    figures = [fragment for fragment in following[1:] if is_figure(fragment.text)]
    return (
        abs(line[-1].right - following[-1].right) < MAX_HANG_EM * em
        and following[0].top - above[0].bottom < MAX_BLANK_EM * em
        and len(in_lanes(figures, lanes_of([line]))) >= MIN_SHARED_LANES
    )


def _overruns(item: Item) -> bool:
    """Tell whether one of several lines of details has words under the item's figures."""
    lanes = lanes_of([item.line]) if len(item.details) > 1 else []
    return any(
        not is_number(f.text) and len(f.words) > 1 for line in item.details for f in in_lanes(line, lanes)
    )


def _are_free(items: list[Item], free: FreeText, rulings: Rulings) -> bool:
    """Tell whether no table has their text, and no upright ruling makes a grid of them."""
    line = items[0].line
    uprights = between(rulings.vertical, line[0].right, line[-1].left)
    return not any(top < middle_of(line) < bottom for _, top, bottom in uprights) and all(
        free.taken.isdisjoint(own) for item in items for own in (item.line, *item.details)
    )
