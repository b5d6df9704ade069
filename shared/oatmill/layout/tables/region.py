"""A region is where a table may be. It is cut from the text that no table has taken yet."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal

from msgspec import Struct

from oatmill.geometry import Rect, union
from oatmill.layout.tables.shading import Ruling
from oatmill.layout.text.fragments import Fragment, rows_of

# Fragments that stand level with each other, from left to right.
TextLine = list[Fragment]

# All searches of a page together may look at each fragment this often, which keeps the work linear.
MAX_LOOKS = 60


class Region(Struct):
    """Where a table may be, and what suggests it: crossing rulings, level rulings, or aligned text alone."""

    rect: Rect
    evidence: Literal["grid", "rulings", "text"]
    lines: list[TextLine]

    def with_lines(self, lines: list[TextLine], step: int) -> "Region":
        """Return it with more lines below (1) or above (-1), which are given from the nearest."""
        if not lines:
            return self
        lines = self.lines + lines if step > 0 else lines[::-1] + self.lines
        return Region(union((self.rect, bounds_of(lines))), self.evidence, lines)


class FreeText:
    def __init__(self, lines: list[TextLine]) -> None:
        self.lines = lines
        self.taken: set[Fragment] = set()
        self.aside: set[Fragment] = set()  # taken, though by no table
        self.taken_rulings: set[Ruling] = set()
        self._middles = list(accumulate([(line[0].top + line[0].bottom) / 2 for line in lines], max))
        self._looks = MAX_LOOKS * sum(map(len, lines))

    def within(self, rect: Rect) -> list[TextLine]:
        """Return the parts of the lines whose middles are in a rectangle."""
        left, top, right, bottom = rect
        if self._looks < 0:
            return []
        lines = self.lines[bisect_left(self._middles, top) : bisect_left(self._middles, bottom)]
        self._looks -= sum(map(len, lines))
        low, high, taken = 2 * left, 2 * right, self.taken
        parts = [[f for f in line if low <= f.left + f.right <= high and f not in taken] for line in lines]
        if parts == lines:
            return parts
        if any(0 < len(a) < len(b) and b[0].top != b[-1].top for a, b in zip(parts, lines, strict=True)):
            # The page's lines were gathered around text that stands beside these, on other baselines.
            return rows_of([fragment for part in parts for fragment in part])
        return list(filter(None, parts))

    def beyond(self, region: Region, step: int, reach: float = 0.0) -> Iterator[TextLine]:
        """Yield what lies below (1) or above (-1) a region and `reach` to its right, up to the next table."""
        left, top, right, bottom = region.rect
        right += reach
        own = set().union(*region.lines)
        index = bisect_left(self._middles, bottom) if step > 0 else bisect_left(self._middles, top) - 1
        while 0 <= index < len(self.lines) and self._looks >= 0:
            self._looks -= len(self.lines[index])
            if line := [f for f in self.lines[index] if f.left < right and f.right > left and f not in own]:
                if not self.taken.isdisjoint(line):
                    return
                yield line
            index += step

    def set_aside(self, fragments: list[Fragment]) -> None:
        """Keep running text out of the tables that are still to be found."""
        self.aside.update(fragments)
        self.taken.update(fragments)

    def take(self, region: Region, rulings: list[Ruling]) -> None:
        self.taken_rulings.update(rulings)
        self.taken.update(*region.lines)


def bounds_of(lines: list[TextLine]) -> Rect:
    return (
        min([line[0].left for line in lines]),
        min([fragment.top for fragment in lines[0]]),
        max([line[-1].right for line in lines]),
        max([fragment.bottom for fragment in lines[-1]]),
    )


def middle_of(line: TextLine) -> float:
    return (line[0].top + line[0].bottom) / 2
