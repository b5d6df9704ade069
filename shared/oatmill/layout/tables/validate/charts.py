"""Tell whether what is drawn in a region makes it a chart or a diagram."""

from bisect import bisect
from collections import Counter, defaultdict
from itertools import pairwise

from oatmill.geometry import area, intersection
from oatmill.layout.tables.region import Region, TextLine
from oatmill.layout.tables.rulings import Rulings
from oatmill.layout.tables.shading import Ruling
from oatmill.layout.tables.wording import is_amount
from oatmill.model import Sheet

# Curves, slanting lines or pictures over this share of a region make it a figure.
MAX_DRAWN_SHARE = 0.08
# A shape over this share of a region is its frame or background, and one smaller than this is an icon.
MIN_FRAME_SHARE, MAX_ICON_EM = 0.9, 2.0
# Labels cover less of a chart than this.
MAX_LABEL_SHARE = 0.25
# It takes this many lengths to tell bars from the rulings of spanning cells.
MIN_BARS = 3
# A bar is shorter than this share of the longest upright.
MAX_BAR_SHARE = 0.7
# Fewer lines than this may have the same number of labels by chance.
MIN_REGULAR_LINES = 4
# Two amounts end alike by chance; three seldom do.
MIN_FLUSH_AMOUNTS = 3


def is_chart(region: Region, rulings: Rulings, sheet: Sheet) -> bool:
    return _looks_drawn(region, rulings, sheet) and not has_flush_amounts(region.lines)


def has_flush_amounts(lines: list[TextLine]) -> bool:
    """Tell whether several labelled lines end alike in an amount, as those of a chart do not."""
    rows = [line for line in lines if len(line) > 1 and not is_amount(line[0].text)]
    ends = Counter([round(row[-1].right) for row in rows if is_amount(row[-1].text)])
    return max(ends.values(), default=0) >= max(MIN_FLUSH_AMOUNTS, len(rows) / 2)


def _looks_drawn(region: Region, rulings: Rulings, sheet: Sheet) -> bool:
    if _is_regular(region):
        return region.evidence == "text" and _is_drawn_over(region, sheet)
    return _is_drawn_over(region, sheet) or (_has_bars(region, rulings.vertical) and _is_sparse(region))


def _is_regular(region: Region) -> bool:
    """Labels follow the data, so half of their lines never have the same number of them."""
    counts = Counter([len(line) for line in region.lines if len(line) > 2])
    most = max(counts.values(), default=0)
    return most >= MIN_REGULAR_LINES and 2 * most >= len(region.lines)


def _is_drawn_over(region: Region, sheet: Sheet) -> bool:
    left, top, right, bottom = region.rect
    whole, icon = area(region.rect), MAX_ICON_EM * region.lines[0][0].size
    shapes = sheet.curves
    if region.evidence == "text":
        shapes = shapes + [picture.rect for picture in sheet.pictures]
    parts = [
        area(intersection(rect, region.rect))
        for rect in shapes
        if rect[1] < bottom and rect[3] > top and rect[0] < right and rect[2] > left
        if rect[2] - rect[0] > icon or rect[3] - rect[1] > icon
    ]
    return sum(part for part in parts if part < MIN_FRAME_SHARE * whole) > MAX_DRAWN_SHARE * whole


def _has_bars(region: Region, vertical: list[Ruling]) -> bool:
    """A table's uprights run through most of its rows or end alike, and have text between them."""
    left, _, right, _ = region.rect
    em = region.lines[0][0].size
    by_x: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for x, start, end in vertical:
        if left + em / 2 < x < right - em / 2:
            by_x[round(x)].append((round(start / 2), round(end / 2)))
    if len(by_x) < MIN_BARS:
        return False
    longest = max(sum(end - start for start, end in pieces) for pieces in by_x.values())
    short = [p for p in by_x.values() if sum(end - start for start, end in p) < MAX_BAR_SHARE * longest]
    is_staggered = len(set(map(tuple, short))) >= MIN_BARS and 2 * len(short) >= len(by_x)
    middles = sorted([(f.left + f.right) / 2 for line in region.lines for f in line])
    lanes = [(a, b) for a, b in pairwise(by_x) if b - a > em]
    empty = sum(bisect(middles, a) == bisect(middles, b) for a, b in lanes)
    return is_staggered or (empty >= 2 and 3 * empty >= len(lanes))


def _is_sparse(region: Region) -> bool:
    inked = sum([(f.right - f.left) * f.size for line in region.lines for f in line])
    return inked < MAX_LABEL_SHARE * area(region.rect)
