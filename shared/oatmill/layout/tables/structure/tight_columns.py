"""Part a column of figures from the next, where they are hardly more than a space apart."""

from itertools import pairwise

from oatmill.layout.tables.region import TextLine
from oatmill.layout.tables.structure.entries import MIN_CELL_GAP_EM
from oatmill.layout.tables.structure.header import MAX_HEADER_LINES
from oatmill.layout.text.fragments import Fragment, fragment_of

# So many rows have a gap with the same two edges as the header's, to within this.
MIN_ROWS, MAX_OFFSET_PT = 2, 1.0


def with_columns_parted(lines: list[TextLine]) -> list[TextLine]:
    """Cut at each wide gap of the header, as between "Quantity" and "Unit", that runs down the rows."""
    for fragment in max(lines[:MAX_HEADER_LINES], key=len) if len(lines) > MIN_ROWS else ():
        for a, b in pairwise(fragment.words):
            if b.left - a.right > MIN_CELL_GAP_EM * fragment.size and _is_proportional(fragment):
                cut = [[part for f in line for part in _cut(f, a.right, b.left)] for line in lines]
                if sum(map(len, cut)) - sum(map(len, lines)) > MIN_ROWS and _has_header(cut, a.right, b.left):
                    lines = cut
    return lines


def _is_proportional(fragment: Fragment) -> bool:
    """A typewriter's spaces are as wide as this gap, and line up by chance."""
    widths = [(word.right - word.left) / len(word.text) for word in fragment.words]
    return max(widths) - min(widths) > 0.01


def _has_header(lines: list[TextLine], start: float, end: float) -> bool:
    """Tell whether the gap's first line has a capitalised word on either side."""
    a, b = next(
        pair for line in lines for pair in pairwise(line) if _is_gap(pair[0].right, pair[1].left, start, end)
    )
    return a.text[0].isupper() and b.text[0].isupper()


def _is_gap(right: float, left: float, start: float, end: float) -> bool:
    return abs(right - start) < MAX_OFFSET_PT > abs(left - end)


def _cut(fragment: Fragment, start: float, end: float) -> list[Fragment]:
    words = fragment.words
    for at in range(1, len(words)) if fragment.left < start and end < fragment.right else ():
        if _is_gap(words[at - 1].right, words[at].left, start, end):
            return [fragment_of(words[:at]), fragment_of(words[at:])]
    return [fragment]
