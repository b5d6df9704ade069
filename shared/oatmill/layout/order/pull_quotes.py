"""Find a pull quote or caption that is set across a gutter, with both columns flowing round it."""

from itertools import pairwise

from oatmill.layout.order.whitespace import Channel, Strip
from oatmill.layout.passage import FlowItem

# Columns that stop for longer than this have ended, and what follows is another section.
MAX_PAUSE_EM = 1.5
MAX_GUTTERS = 32


def pull_quote(gutters: list[Channel], strips: list[Strip], em: float) -> list[FlowItem]:
    """Return what interrupts a gutter while the text on both sides goes on, if anything does."""
    for upper in gutters[:MAX_GUTTERS]:
        below = [
            lower
            for lower in gutters[:MAX_GUTTERS]
            if lower.start > upper.end and lower.left < upper.right and upper.left < lower.right
        ]
        if not below:
            continue
        lower = min(below, key=lambda gutter: gutter.start)
        x = (max(upper.left, lower.left) + min(upper.right, lower.right)) / 2
        around = strips[upper.end - 1 : lower.start + 1]
        items = [item for strip in around for clump in strip.clumps for item in clump]
        if not (across := [item for item in items if item.left < x < item.right]):
            continue
        left, right = min(item.left for item in across), max(item.right for item in across)
        top, bottom = min(item.top for item in across), max(item.bottom for item in across)
        inset = [
            i for i in items if left <= i.left and i.right <= right and top <= i.top and i.bottom <= bottom
        ]
        inside = set(map(id, inset))
        rest = [item for item in items if id(item) not in inside]
        sides = ([item for item in rest if item.right <= x], [item for item in rest if item.left >= x])
        if all(_goes_on(side, around[0].bottom, around[-1].top, em) for side in sides):
            return inset
    return []


def _goes_on(side: list[FlowItem], top: float, bottom: float, em: float) -> bool:
    spans = [(top, top), *sorted((item.top, item.bottom) for item in side), (bottom, bottom)]
    return all(start - end <= MAX_PAUSE_EM * em for (_, end), (start, _) in pairwise(spans))
