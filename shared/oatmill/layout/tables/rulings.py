"""Join the pieces of lines that are drawn on a sheet into whole rulings."""

from bisect import bisect_left
from collections.abc import Iterable
from heapq import nlargest
from operator import itemgetter

from msgspec import Struct

from oatmill.geometry import Rect
from oatmill.layout.tables.shading import Ruling, shades_to_edges
from oatmill.layout.text.fragments import Fragment
from oatmill.model import Sheet

# Pieces this close to one line are on it, as are the two strokes of a double ruling.
MAX_DRIFT_PT = 2.0
# A ruling may break off for this long, where another crosses it or between its dashes.
MAX_BREAK_PT = 3.3
# Shorter than a line of the smallest print is high.
MIN_RULING_PT = 6.0
# An upright ruling this far inside a frame divides columns.
MIN_COLUMN_PT = 8.0
# Far beyond any page. A damaged file may give infinite bounds.
MAX_REACH_PT = 1e7


class Rulings(Struct):
    horizontal: list[Ruling]  # from the top
    vertical: list[Ruling]  # from the left

    def within(self, rect: Rect, margin: float) -> "Rulings":
        """Return the rulings that reach into a rectangle, or run along it."""
        left, top, right, bottom = rect
        return Rulings(
            [
                r
                for r in between(self.horizontal, top - margin, bottom + margin)
                if r[1] < right and r[2] > left
            ],
            [
                r
                for r in between(self.vertical, left - margin, right + margin)
                if r[1] < bottom and r[2] > top
            ],
        )

    def walls_at(self, y: float, left: float, right: float) -> list[float]:
        """Return where uprights divide what lies between two sides, at one height."""
        inner = between(self.vertical, left + MIN_COLUMN_PT, right - MIN_COLUMN_PT)
        return [x for x, top, bottom in inner if top < y < bottom]

    def without(self, top: float, bottom: float) -> "Rulings":
        """Return what is drawn above and below a stretch of the page."""
        pieces = [
            piece
            for x, start, end in self.vertical
            for piece in ((x, start, min(end, top)), (x, max(start, bottom), end))
            if piece[2] - piece[1] >= MIN_RULING_PT
        ]
        return Rulings([r for r in self.horizontal if not top < r[0] < bottom], sorted(pieces))


def sheet_to_rulings(sheet: Sheet, typed: Iterable[Fragment] = ()) -> Rulings:
    horizontal, vertical = shades_to_edges(sheet) if sheet.shades else ([], [])
    horizontal += [((f.top + f.bottom) / 2, f.left, f.right) for f in typed]
    for left, top, right, bottom in sheet.rulings:
        if right - left > bottom - top:
            horizontal.append(((top + bottom) / 2, left, right))
        else:
            vertical.append(((left + right) / 2, top, bottom))
    return Rulings(_joined(horizontal), _joined(vertical))


def are_same_columns(one: list[float], other: list[float]) -> bool:
    """Tell whether the row with fewer walls has them where the other has, as one with spans does."""
    fewer, more = sorted((one, other), key=len)
    return all(bisect_left(more, x - MAX_DRIFT_PT) < bisect_left(more, x + MAX_DRIFT_PT) for x in fewer)


def longest(rulings: list[Ruling], count: int) -> list[Ruling]:
    """Return at most `count` of them, in no particular order."""
    return rulings if len(rulings) <= count else nlargest(count, rulings, key=lambda r: r[2] - r[1])


def between(rulings: list[Ruling], low: float, high: float) -> list[Ruling]:
    return rulings[bisect_left(rulings, (low,)) : bisect_left(rulings, (high,))]


def _joined(pieces: list[Ruling]) -> list[Ruling]:
    if not pieces:
        return []
    pieces.sort()
    rulings: list[Ruling] = []
    first = 0
    while first < len(pieces):
        stop, limit = first + 1, pieces[first][0] + MAX_DRIFT_PT
        if stop == len(pieces) or pieces[stop][0] >= limit:
            rulings.append(pieces[first])
            first = stop
            continue
        stop = bisect_left(pieces, (limit,), stop)
        line = sorted(pieces[first:stop], key=itemgetter(1))
        at, start, end = line[0]
        for other, low, high in line:
            if low > end + MAX_BREAK_PT:
                rulings.append((at, start, end))
                at, start, end = other, low, high
            elif high > end:
                end = high
        rulings.append((at, start, end))
        first = stop
    return sorted([r for r in rulings if MIN_RULING_PT <= r[2] - r[1] < MAX_REACH_PT > abs(r[0])])
