"""End a channel where a ruling or a band runs across it, as one does between the sections of a form."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from oatmill.geometry import Rect
from oatmill.layout.order.whitespace import Channel, Strip
from oatmill.model import Sheet

# A band holds a line or two; a taller shade is a panel or the page's background.
MAX_BAND_EM = 3.0
# It reaches this far over the text on both sides.
MIN_REACH_EM = 4.0
# More are the lines of a chart or of ruled paper.
MAX_DIVIDERS, MAX_RULINGS = 60, 200


def dividers_of(sheet: Sheet, em: float) -> list[Rect]:
    """Return the level rulings and the bands that are wide enough to cross a gutter, from the top."""
    if len(sheet.rulings) + len(sheet.shades) > MAX_RULINGS:
        return []
    drawn = [*sheet.rulings, *[rect for rect, _ in sheet.shades]]
    found = [r for r in drawn if r[2] - r[0] > 2 * MIN_REACH_EM * em and r[3] - r[1] <= MAX_BAND_EM * em]
    return sorted(found, key=lambda rect: rect[1]) if len(found) <= MAX_DIVIDERS else []


def between_dividers(
    channel: Channel, strips: list[Strip], dividers: Sequence[Rect], em: float
) -> Iterator[Channel]:
    """Yield the stretches of a channel that no divider crosses."""
    start = channel.start
    for left, top, right, _ in dividers if channel.end - start > 1 else ():
        if left + MIN_REACH_EM * em <= channel.left and channel.right <= right - MIN_REACH_EM * em:
            at = bisect_left(strips, top, start, channel.end, key=lambda strip: strip.top + em / 2)
            if start < at < channel.end and strips[at - 1].bottom - em / 2 <= top:
                if _is_flowed_round(left, right, channel, strips[at - 1 : at + 1]):
                    continue
                yield Channel(channel.left, channel.right, start, at)
                start = at
    yield Channel(channel.left, channel.right, start, channel.end) if start > channel.start else channel


def _is_flowed_round(left: float, right: float, channel: Channel, strips: list[Strip]) -> bool:
    """Tell whether the text goes on past both of its ends, as it does past the edge of an inset picture."""
    return all(
        before and after and max(item.right for item in before) <= left and right <= after[0].left
        for before, after in (strip.beside(channel.middle) for strip in strips)
    )
