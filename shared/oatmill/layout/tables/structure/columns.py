"""Find the edges between a table's columns, from vertical rulings and white space."""

from bisect import bisect, bisect_left
from collections.abc import Iterator
from heapq import nlargest
from itertools import chain, pairwise
from operator import attrgetter

from msgspec import Struct

from oatmill.layout.tables.region import TextLine
from oatmill.layout.tables.rulings import longest
from oatmill.layout.tables.shading import Ruling
from oatmill.layout.tables.wording import ends_in_amount, is_amount, is_marker, is_number
from oatmill.layout.text.fragments import Fragment

# More than any page has room for, so that the search for gutters stays linear.
MAX_COLUMNS = 64
# Text in more columns than this for each cell of its fullest line is scattered, and too sparse for a table.
MAX_COLUMNS_PER_CELL = 3
# Lines that overlap by this are not one under the other.
MIN_OVERLAP_EM = 0.15
# Between upright rulings, white alone parts columns only if it runs through this many lines.
MIN_LINES_BETWEEN_RULINGS = 3
# An item has a label, a quantity, a price and an amount, and so more cells than a total.
MIN_ITEM_CELLS = 4

# The fragments on its left and right.
Gap = tuple[Fragment, Fragment]


class Edge(Struct):
    x: float
    rulings: list[Ruling]  # none where only white parts the columns


def lines_to_edges(lines: list[TextLine], vertical: list[Ruling]) -> list[Edge]:
    """Return the edges from the left, without the table's two sides."""
    edges = _ruled_edges(lines, vertical) if vertical else []
    return sorted(edges + _gutters(lines, [edge.x for edge in edges]), key=lambda edge: edge.x)


def _ruled_edges(lines: list[TextLine], vertical: list[Ruling]) -> list[Edge]:
    """Rulings with no text between them count as one."""
    middles = sorted([(f.left + f.right) / 2 for line in lines for f in line])
    edges: list[Edge] = []
    last = 0
    for ruling in sorted(longest(vertical, 4 * MAX_COLUMNS)):
        before = bisect(middles, ruling[0])
        if before in (0, len(middles)):
            continue
        if before > last:
            edges.append(Edge(ruling[0], []))
        elif ruling[2] - ruling[1] > max(end - start for _, start, end in edges[-1].rulings):
            edges[-1].x = ruling[0]
        edges[-1].rulings.append(ruling)
        last = before
    return edges


def _gutters(lines: list[TextLine], ruled: list[float]) -> list[Edge]:
    """Take the clearest valleys first, as long as each separates more gaps than lines run across it."""
    if not ruled and (clear := _clear_gutters(lines)):
        return clear
    pairs = [*chain.from_iterable(map(pairwise, lines)), *_interleaved_gaps(lines)]
    if ruled:
        pairs = [(a, b) for a, b in pairs if bisect(ruled, a.left + 1) == bisect(ruled, b.right - 1)]
    if not pairs:
        return []
    fullest = max(map(len, lines))
    if not ruled and fullest >= MIN_ITEM_CELLS:
        lines = _without_totals(lines, fullest)
    edges: list[Edge] = []
    for _, _, x, crossings in nlargest(MAX_COLUMNS, _valleys(lines, pairs, fullest)):
        parted = [(a, b) for a, b in pairs if a.right <= x <= b.left]
        if len(parted) > crossings and (not ruled or _parts_ruled_column(parted, crossings)):
            edges.append(Edge(x, []))
            pairs = [(a, b) for a, b in pairs if not a.right <= x <= b.left]
            if not pairs or len(edges) >= MAX_COLUMNS_PER_CELL * fullest:
                break
    return edges


def _without_totals(lines: list[TextLine], fullest: int) -> list[TextLine]:
    """Drop the lines under the last item if they outnumber the items: their labels keep to no column."""
    full = [at for at, line in enumerate(lines) if len(line) >= MIN_ITEM_CELLS and 2 * len(line) > fullest]
    totals = [line for line in lines[full[-1] + 1 :] if ends_in_amount(line)]
    return lines[: full[-1] + 1] if len(totals) >= len(full) > 1 else lines


def _clear_gutters(lines: list[TextLine]) -> list[Edge]:
    """Most tables need no search: their text falls into as many blocks as their fullest line has cells."""
    lefts, rights = _sides([f for line in lines for f in line])
    xs = [(right + left) / 2 for right, left in zip(rights, lefts[1:], strict=False) if right < left]
    fullest = max(lines, key=len)
    is_clear = len(xs) == len(fullest) - 1 <= MAX_COLUMNS and all(
        a.right < x < b.left for x, (a, b) in zip(xs, pairwise(fullest), strict=True)
    )
    return [Edge(x, []) for x in xs] if is_clear else []


def _interleaved_gaps(lines: list[TextLine]) -> list[Gap]:
    """A cell of one line, centred on a neighbour of two, is level with neither."""
    gaps = []
    for upper, lower in pairwise(lines):
        if upper[0].bottom - lower[0].top > MIN_OVERLAP_EM * lower[0].size:
            above = set(upper)
            both = pairwise(sorted(upper + lower, key=attrgetter("left")))
            gaps += [(a, b) for a, b in both if a.right < b.left and (a in above) != (b in above)]
    return gaps


def _valleys(
    lines: list[TextLine], pairs: list[Gap], fullest: int
) -> Iterator[tuple[int, float, float, int]]:
    """Yield where more lines have a gap than run across: how clearly, how wide, the x, and the crossings."""
    lefts, rights = _sides([f for line in lines for f in line])
    # A line with a fragment in most columns tells more than a header over several of them.
    full_lefts, full_rights = _sides([f for line in lines if 2 * len(line) > fullest for f in line])
    opens, closes = sorted([a.right for a, _ in pairs]), sorted([b.left for _, b in pairs])
    for right, following in pairwise([*rights, float("inf")]):
        started = bisect(lefts, right)
        if started < len(lefts) and lefts[started] <= following:
            x = (right + lefts[started]) / 2
            crossings = started - bisect(rights, x)
            gaps = bisect(opens, x) - bisect_left(closes, x)
            if gaps > crossings:
                in_full_lines = bisect(full_lefts, x) - bisect(full_rights, x)
                yield gaps - crossings - 2 * in_full_lines, lefts[started] - right, x, crossings


def _sides(fragments: list[Fragment]) -> tuple[list[float], list[float]]:
    return sorted([f.left for f in fragments]), sorted([f.right for f in fragments])


def _parts_ruled_column(parted: list[Gap], crossings: int) -> bool:
    """Inside a ruled cell, gaps also come from justified text, from lists and before footnote marks."""
    if not crossings and any(is_amount(a.text) and is_number(b.text) for a, b in parted):
        return True
    if len(parted) < max(MIN_LINES_BETWEEN_RULINGS, 2 * crossings):
        return False
    figures = sum(bool(is_number(b.text)) and b.text[0] != "(" for _, b in parted)
    if 2 * figures > len(parted):
        return True
    is_list = 2 * sum(bool(is_marker(a.text) or is_marker(b.text)) for a, b in parted) > len(parted)
    return not is_list and len(parted) > MIN_LINES_BETWEEN_RULINGS * (crossings + 1)
