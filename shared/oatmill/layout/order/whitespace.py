"""Find the channels of white space that run down between the things on a page."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter

from msgspec import Struct

from oatmill.layout.passage import FlowItem

MIN_CHANNEL_PT = 3.0
# Side by side. No page has as many columns, and the bound keeps the work in step with the lines.
MAX_CHANNELS = 32
# Lines that are set tight overlap by this share of their height.
MAX_LINE_OVERLAP = 0.2
_FAR = float("inf")
_left, _top = attrgetter("left"), attrgetter("top")


class Strip(Struct, gc=False):
    """Things that no horizontal line can part, in clumps that white space parts from left to right."""

    top: float
    bottom: float
    clumps: list[list[FlowItem]]
    lefts: list[float]  # of each clump
    rights: list[float]

    def free(self, left: float, right: float) -> list[tuple[float, float]]:
        """Return the parts of a span that are empty, and wide enough for a channel."""
        spans = []
        for at in range(bisect_right(self.rights, left), len(self.lefts)):
            if self.lefts[at] >= right:
                break
            if self.lefts[at] - left >= MIN_CHANNEL_PT:
                spans.append((left, self.lefts[at]))
            left = self.rights[at]
        if right - left >= MIN_CHANNEL_PT:
            spans.append((left, right))
        return spans

    def beside(self, x: float) -> tuple[list[FlowItem], list[FlowItem]]:
        """Return the clumps on either side of an empty place."""
        at = bisect_right(self.lefts, x)
        return self.clumps[at - 1] if at else [], self.clumps[at] if at < len(self.clumps) else []


class Channel(Struct, gc=False):
    left: float
    right: float
    start: int  # its strips, as a slice
    end: int

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def is_one_stack(items: list[FlowItem]) -> bool:
    """Tell whether each lies wholly below the one before, so that no strip has two."""
    bottom = -_FAR
    for item in items:
        if not bottom <= item.top < item.bottom:
            return False
        bottom = item.bottom
    return True


def strips_of(items: list[FlowItem]) -> list[Strip]:
    groups: list[list[FlowItem]] = []
    bottom = -_FAR
    for item in sorted(items, key=_top):
        height = item.bottom - item.top
        if item.top + MAX_LINE_OVERLAP * (height if height < 12 else 12) >= bottom or not groups:
            groups.append([item])
        else:
            groups[-1].append(item)
        if item.bottom > bottom:
            bottom = item.bottom
    return list(map(_strip, groups))


def _strip(items: list[FlowItem]) -> Strip:
    first = items[0]
    if len(items) == 1:
        return Strip(first.top, first.bottom, [items], [first.left], [first.right])
    strip = Strip(first.top, first.bottom, [], [], [])
    for item in sorted(items, key=_left):
        if strip.rights and item.left - strip.rights[-1] < MIN_CHANNEL_PT:
            strip.clumps[-1].append(item)
            if item.right > strip.rights[-1]:
                strip.rights[-1] = item.right
        else:
            strip.clumps.append([item])
            strip.lefts.append(item.left)
            strip.rights.append(item.right)
        if item.bottom > strip.bottom:
            strip.bottom = item.bottom
    return strip


def channels_in(strips: list[Strip]) -> list[Channel]:
    """Return each gap between two clumps, followed up and down until something crosses it."""
    closed: list[Channel] = []
    running: list[Channel] = []
    for at, strip in enumerate(strips):
        if not running and len(strip.clumps) == 1:
            continue
        still, used = [], set()
        for channel in running:
            spans = strip.free(channel.left, channel.right)
            for left, right in spans:
                still.append(Channel(left, right, channel.start, at + 1))
                used.add(bisect_right(strip.lefts, left))
            if not spans:
                closed.append(channel)
        for gap in range(1, len(strip.clumps)):
            if gap not in used:
                still.append(Channel(strip.rights[gap - 1], strip.lefts[gap], at, at + 1))
        running = still[:MAX_CHANNELS]
    return list(_extended_upwards(closed + running, strips)) if closed or running else []


def _extended_upwards(channels: list[Channel], strips: list[Strip]) -> Iterator[Channel]:
    """Extend the longest channels first, until they add up to as much as a page can hold."""
    allowance = MAX_CHANNELS * len(strips)
    for channel in sorted(channels, key=lambda channel: channel.start - channel.end):
        if allowance <= 0:
            return
        while channel.start and (spans := strips[channel.start - 1].free(channel.left, channel.right)):
            channel.left, channel.right = spans[-1]
            channel.start -= 1
        allowance -= channel.end - channel.start
        yield channel
