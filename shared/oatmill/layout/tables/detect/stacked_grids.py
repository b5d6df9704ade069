"""Part a table of amounts from the other grids that share its frame, as on a boxed invoice."""

from collections.abc import Iterator
from itertools import pairwise

from oatmill.geometry import Rect
from oatmill.layout.tables.region import FreeText
from oatmill.layout.tables.rulings import Rulings, are_same_columns, between
from oatmill.layout.tables.structure.header import MIN_FULL_RULING
from oatmill.layout.tables.wording import ends_in_amount

# A table of amounts has this many uprights inside it, and this many rows that end in one.
MIN_WALLS, MIN_AMOUNT_ROWS = 3, 2


def stacked_grids(frame: Rect, rulings: Rulings, free: FreeText) -> list[Rect]:
    """Return the frame's parts, or only itself. They meet at rulings where the columns change."""
    left, top, right, bottom = frame
    uprights = [
        ruling for ruling in between(rulings.vertical, left, right) if ruling[1] < bottom and top < ruling[2]
    ]
    # In most grids, one row has all the columns.
    if not uprights or max([start for _, start, _ in uprights]) < min([end for _, _, end in uprights]):
        return [frame]
    cuts = {top, bottom}
    for start, end, walls in _stretches(frame, rulings):
        if walls >= MIN_WALLS and (start, end) != (top, bottom):
            lines = free.within((left, start, right, end))
            if sum(map(ends_in_amount, lines)) >= MIN_AMOUNT_ROWS:
                cuts |= {start, end}
    return [(left, start, right, end) for start, end in pairwise(sorted(cuts))]


def _stretches(frame: Rect, rulings: Rulings) -> Iterator[tuple[float, float, int]]:
    """Yield the top, the bottom and the count of inner uprights of each stretch with one set of columns."""
    left, top, right, bottom = frame
    across = [
        y
        for y, start, end in between(rulings.horizontal, top + 1, bottom - 1)
        if min(end, right) - max(start, left) >= MIN_FULL_RULING * (right - left)
    ]
    start, columns = top, list[float]()
    for upper, lower in pairwise([top, *across, bottom]):
        walls = rulings.walls_at((upper + lower) / 2, left, right)
        if not are_same_columns(walls, columns):
            yield start, upper, len(columns)
            start, columns = upper, walls
        columns = max(columns, walls, key=len)
    yield start, bottom, len(columns)
