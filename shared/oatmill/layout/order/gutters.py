"""Tell the channels that separate two blocks of text from those that run through lines read across."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from oatmill.layout.lexicon import MIN_COLUMN_LINE_LETTERS
from oatmill.layout.order.labels import MAX_WRAP_SPACE_EM
from oatmill.layout.order.pairs import are_colons, are_pairs
from oatmill.layout.order.whitespace import Channel, Strip
from oatmill.layout.passage import FlowItem, Passage
from oatmill.layout.text.fragments import Fragment, is_level
from oatmill.layout.text.scripts import runs_right_to_left
from oatmill.model import Word

# Columns do not both stop for this long, unless something else begins.
MIN_BREAK_EM = 4.0
# A shorter pause is a break if the page was drawn that way, or if only one side goes on.
MIN_DRAWN_BREAK_EM = 0.6
MIN_LEAD_IN_EM = 1.2
# Blocks of short lines need this much space between them to be told from tabbed lines.
MIN_BLOCK_GAP_EM = 3.0
BLOCK_LINES = range(3, 9)
# Chance aligns fewer lines of running text than this.
MIN_PROSE_LINES = 3
# A date or a caption that stands apart from the columns has no more lines than this.
MAX_STRAY_STRIPS = 3
# The lines of a column begin or end within this of each other.
ALIGNED_EM = 0.25

_text = attrgetter("text")
_WORD = re.compile(r"[^\W\d_]{3}|[\u2e80-\uffff]")


class DrawingOrder:
    """The order in which the words were drawn, which most producers take from the flow of the text."""

    def __init__(self, words: list[Word]) -> None:
        self._words = words

    @cached_property
    def _places(self) -> dict[int, int]:
        return dict(zip(map(id, self._words), range(len(self._words)), strict=True))

    def of(self, fragment: Fragment) -> int:
        return self._places.get(id(fragment.words[-1]), -1)

    def are_consecutive(self, one: Fragment, other: Fragment) -> bool:
        return abs(self.of(other) - self.of(one)) <= max(len(other.words), len(one.words))


class _Sides:
    """What stands next to a channel, strip by strip."""

    def __init__(self, channel: Channel, strips: list[Strip]) -> None:
        self.strips = strips[channel.start : channel.end]
        middle = channel.middle
        self.pairs = [strip.beside(middle) for strip in self.strips]
        self.left: list[Fragment] = []
        self.right: list[Fragment] = []
        self.insets: tuple[list[Passage], list[Passage]] = ([], [])  # those that face something
        for side, lines in enumerate((self.left, self.right)):
            for pair in self.pairs:
                for item in pair[side]:
                    if isinstance(item, Fragment):
                        lines.append(item)
                    elif pair[0] and pair[1]:
                        self.insets[side].append(item)

    @property
    def is_worded(self) -> bool:
        return all(any(map(_WORD.search, map(_text, lines))) for lines in (self.left, self.right))


def gutters_along(channel: Channel, strips: list[Strip], order: DrawingOrder, em: float) -> Iterator[Channel]:
    """Yield the stretches of a channel whose two sides are read one after the other."""
    channel = _below_run_on_lines(channel, strips, em)
    if channel.end - channel.start == 1:
        left, right = strips[channel.start].beside(channel.middle)
        if len(left) == len(right) == 1 and isinstance(left[0], Fragment) and isinstance(right[0], Fragment):
            return
    sides = _Sides(channel, strips)
    if _has_a_wordless_side(channel, sides, em):
        return
    across = _is_drawn_across(sides, order)
    if not _separates_text(channel, sides, across, em):
        if across and len(sides.right) >= BLOCK_LINES.start:
            yield from _between_blocks(channel, strips, em)
        return
    start = 0
    for end in (*_breaks(sides, None if across else order, em), len(sides.strips)):
        if span := _trimmed(sides, start, end, em):
            yield Channel(channel.left, channel.right, channel.start + span[0], channel.start + span[1])
        start = end


def _below_run_on_lines(channel: Channel, strips: list[Strip], em: float) -> Channel:
    """Leave out the lines on the right that only go on from one above, as those of a long value do."""
    start = channel.start
    while (
        0 < start < channel.end - 1 and strips[start].top - strips[start - 1].bottom < MAX_WRAP_SPACE_EM * em
    ):
        left, right = strips[start].beside(channel.middle)
        if left or not isinstance(right[0], Fragment):
            break
        start += 1
    return channel if start == channel.start else Channel(channel.left, channel.right, start, channel.end)


def _has_a_wordless_side(channel: Channel, sides: _Sides, em: float) -> bool:
    """A side without a word holds the limits and indices of a formula."""
    if sides.insets[0] or sides.insets[1]:
        return False
    is_wide = channel.right - channel.left >= MIN_BLOCK_GAP_EM * em
    return not (sides.is_worded or (is_wide and min(len(sides.left), len(sides.right)) >= MIN_PROSE_LINES))


def _is_drawn_across(sides: _Sides, order: DrawingOrder) -> bool:
    ends = {order.of(line): line for line in sides.left}
    count = 0
    for line in sides.right:
        last = order.of(line)
        other = ends.get(last - len(line.words))
        if other is None and len(sides.left) <= 2:
            other = next((one for one in sides.left if order.are_consecutive(one, line)), None)
        count += other is not None and is_level(other.top, other.bottom, line.top, line.bottom)
    return count > 0 and 2 * count >= len(sides.right)


def _separates_text(channel: Channel, sides: _Sides, across: bool, em: float) -> bool:
    left, right, insets = sides.left, sides.right, sides.insets
    if insets[0] or insets[1]:
        if left and not any(i.lines or i.table for own in insets for i in own) and are_colons(left):
            return False
        # Text that flows round a bare picture is one column.
        return all(
            lines or any(i.lines or i.table for i in own)
            for lines, own in zip((left, right), insets, strict=True)
        )
    if not left or not right or are_pairs(left, right):
        return False
    prose = [sum(len(line.text) >= MIN_COLUMN_LINE_LETTERS for line in lines) for lines in (left, right)]
    is_wide = channel.right - channel.left >= MIN_BLOCK_GAP_EM * em
    if not across:
        return is_wide or max(prose) >= MIN_PROSE_LINES or min(prose) >= 2
    if min(prose) >= MIN_PROSE_LINES and 2 * prose[0] >= len(left) and 2 * prose[1] >= len(right):
        starts = sum(line.left - channel.right <= ALIGNED_EM * em for line in right)
        return is_wide or starts >= max(MIN_PROSE_LINES, len(right) / 2)
    return False


def _between_blocks(channel: Channel, strips: list[Strip], em: float) -> Iterator[Channel]:
    """Yield stretches with a few lines on either side and no space between them, as in two addresses."""
    pauses = [
        at
        for at in range(channel.start + 1, channel.end)
        if strips[at].top - strips[at - 1].bottom >= MIN_LEAD_IN_EM * em
    ]
    for start, end in pairwise([channel.start, *pauses, channel.end]):
        stretch = Channel(channel.left, channel.right, start, end)
        sides = _Sides(stretch, strips)
        is_short = len(sides.left) in BLOCK_LINES and len(sides.right) in BLOCK_LINES
        if is_short and sides.is_worded and not are_pairs(sides.left, sides.right):
            # Text further down may have narrowed the channel.
            gap = min([line.left for line in sides.right]) - max([line.right for line in sides.left])
            if gap >= MIN_BLOCK_GAP_EM * em:
                yield stretch


def _breaks(sides: _Sides, order: DrawingOrder | None, em: float) -> Iterator[int]:
    """Yield the strips at which both sides begin afresh."""
    strips = sides.strips
    pauses = [
        at
        for at in range(1, len(strips))
        if strips[at].top - strips[at - 1].bottom >= MIN_DRAWN_BREAK_EM * em
    ]
    if not pauses:
        return
    if order is None:
        yield from (at for at in pauses if strips[at].top - strips[at - 1].bottom >= MIN_BREAK_EM * em)
        return
    # For each strip, the last line above it and the first from it on, on either side.
    above, below = _nearest(sides.pairs, -1), _nearest(sides.pairs[::-1], 0)[::-1]
    for at in pauses:
        (left, right), (next_left, next_right) = above[at - 1], below[at]
        is_long = strips[at].top - strips[at - 1].bottom >= MIN_BREAK_EM * em
        if left and right and runs_right_to_left([left.text, right.text]):
            left, right, next_left, next_right = right, left, next_right, next_left
        if left and right and next_left:
            is_drawn_so = order.of(left) < order.of(right) < order.of(next_left)
            if is_drawn_so or (is_long and not order.of(left) < order.of(next_left) < order.of(right)):
                yield at
        elif is_long and not (right and next_right and order.are_consecutive(right, next_right)):
            yield at


def _nearest(
    pairs: list[tuple[list[FlowItem], list[FlowItem]]], which: int
) -> list[tuple[Fragment | None, Fragment | None]]:
    found: list[Fragment | None] = [None, None]
    result = []
    for pair in pairs:
        for side in (0, 1):
            if lines := [item for item in pair[side] if isinstance(item, Fragment)]:
                found[side] = lines[0] if len(lines) == 1 else sorted(lines, key=lambda line: line.top)[which]
        result.append((found[0], found[1]))
    return result


def _trimmed(sides: _Sides, start: int, end: int, em: float) -> tuple[int, int] | None:
    """Leave out what stands apart above or below the two sides, such as a date or a short caption."""
    strips, pairs = sides.strips, sides.pairs
    shared = [at for at in range(start, end) if pairs[at][0] and pairs[at][1]]
    if not shared:
        return None
    first, last = shared[0], shared[-1]

    def space_above(at: int) -> float:
        return (strips[at].top - strips[at - 1].bottom) / em

    if first > start and space_above(first) >= MIN_LEAD_IN_EM and first - start < MAX_STRAY_STRIPS:
        start = first
    # What is above on the left alone is read first in any case, and is better laid out at its full width.
    while start < first and not pairs[start][1] and space_above(start + 1) >= MIN_LEAD_IN_EM:
        start += 1
    for at in range(last + 1, min(last + MAX_STRAY_STRIPS, end)):
        if space_above(at) >= MIN_LEAD_IN_EM and end - at <= MAX_STRAY_STRIPS:
            end = at
            break
    return start, end
