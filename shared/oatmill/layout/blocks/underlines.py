"""Tell whether a line is underlined, or lies on a band of its own."""

from bisect import bisect
from operator import itemgetter

from oatmill.geometry import Rect
from oatmill.layout.passage import Passage

# An underline lies this near the foot and both ends of its line. More rulings are a form's or a chart's.
UNDERLINE_REACH_EM, MAX_UNDERLINES = 0.35, 100
# A band behind a heading is no taller than this for each line, and fills this share of the column.
MAX_BAND_EM, MIN_BAND_SHARE = 2.5, 0.8
top_of = itemgetter(1)


def is_underlined(passage: Passage, rulings: list[Rect]) -> bool:
    reach = UNDERLINE_REACH_EM * passage.lines[0].size
    near = rulings[
        bisect(rulings, passage.bottom - reach, key=top_of) : bisect(
            rulings, passage.bottom + reach, key=top_of
        )
    ]
    return bool(near) and any(abs(r[0] - passage.left) <= reach >= abs(r[2] - passage.right) for r in near)


def is_banded(passage: Passage, bands: list[Rect]) -> bool:
    tallest = MAX_BAND_EM * passage.lines[0].size * len(passage.lines)
    least, middle = (
        MIN_BAND_SHARE * (passage.column[1] - passage.column[0]),
        (passage.top + passage.bottom) / 2,
    )
    return any(
        top < middle < bottom <= top + tallest
        and left <= passage.left + 1
        and right >= max(passage.right, left + least)
        for left, top, right, bottom in bands
    )
