"""Cut a page into flows: stretches of one column, in the order in which they are read."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from oatmill.geometry import Rect
from oatmill.layout.lexicon import MIN_COLUMN_LINE_LETTERS
from oatmill.layout.order.dividers import between_dividers
from oatmill.layout.order.gutters import DrawingOrder, gutters_along
from oatmill.layout.order.labels import around_labels
from oatmill.layout.order.pull_quotes import pull_quote
from oatmill.layout.order.whitespace import Channel, Strip, channels_in, is_one_stack, strips_of
from oatmill.layout.passage import FlowItem
from oatmill.layout.text.fragments import Fragment
from oatmill.layout.text.scripts import runs_right_to_left

# Blocks within columns within blocks: real pages go no deeper.
MAX_DEPTH = 6
MIN_COLUMN_LINES = 4
# A margin note or sidebar is narrower than this share of the text beside it.
MIN_COLUMN_WIDTH_RATIO = 0.6
# A page has columns if this much of its text is in them.
MIN_SHARE_IN_COLUMNS = 0.4


class Flows(Struct):
    flows: list[list[FlowItem]]
    dividers: Sequence[Rect]
    letters_in_columns: int = 0


def into_flows(
    items: list[FlowItem], order: DrawingOrder, em: float, dividers: Sequence[Rect] = ()
) -> tuple[list[list[FlowItem]], bool]:
    """Return the flows, and whether the page is set in columns."""
    found = Flows([], dividers)
    _cut(items, order, em, found, 0)
    if not found.letters_in_columns:
        return found.flows, False
    letters = sum([len(item.text) for item in items if isinstance(item, Fragment)])
    return found.flows, found.letters_in_columns >= MIN_SHARE_IN_COLUMNS * letters


def _cut(items: list[FlowItem], order: DrawingOrder, em: float, found: Flows, depth: int) -> None:
    if not items:
        return
    if depth >= MAX_DEPTH or len(items) == 1 or is_one_stack(items):
        found.flows.append(items)
        return
    strips = strips_of(items)
    gutters = [
        gutter
        for channel in channels_in(strips)
        for stretch in between_dividers(channel, strips, found.dividers, em)
        for gutter in gutters_along(stretch, strips, order, em)
    ]
    if not gutters:
        found.flows += around_labels(items, strips)
        return
    if len(gutters) > 1 and (inset := pull_quote(gutters, strips, em)):
        inside = set(map(id, inset))
        _cut([item for item in items if id(item) not in inside], order, em, found, depth + 1)
        found.flows.append(inset)
        return
    done = 0
    for start, end, xs in _bands(gutters, strips):
        _cut(_items(strips[done:start]), order, em, found, depth + 1)
        columns: list[list[FlowItem]] = [[] for _ in range(len(xs) + 1)]
        for item in _items(strips[start:end]):
            columns[bisect(xs, item.left)].append(item)
        lines = [[item for item in column if isinstance(item, Fragment)] for column in columns]
        if runs_right_to_left([line.text for column in lines for line in column]):
            columns.reverse()
        before = found.letters_in_columns
        for column in columns:
            _cut(column, order, em, found, depth + 1)
        if any(_are_columns(*pair) for pair in pairwise(lines)):
            found.letters_in_columns = before + sum(len(line.text) for column in lines for line in column)
        done = end
    _cut(_items(strips[done:]), order, em, found, depth + 1)


def _items(strips: list[Strip]) -> list[FlowItem]:
    return [item for strip in strips for clump in strip.clumps for item in clump]


def _bands(gutters: list[Channel], strips: list[Strip]) -> list[tuple[int, int, list[float]]]:
    """Return the strips that the tallest gutters part, and where.

    Shorter ones beside them are found again later.
    """
    by_span: defaultdict[tuple[int, int], set[float]] = defaultdict(set)
    for gutter in gutters:
        by_span[gutter.start, gutter.end].add(gutter.middle)
    taken = bytearray(len(strips))
    bands = []
    for start, end in sorted(by_span, key=lambda span: strips[span[0]].top - strips[span[1] - 1].bottom):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            bands.append((start, end, sorted(by_span[start, end])))
    return sorted(bands)


def _are_columns(one: list[Fragment], other: list[Fragment]) -> bool:
    widths = []
    for lines in (one, other):
        prose = sorted(
            [line.right - line.left for line in lines if len(line.text) >= MIN_COLUMN_LINE_LETTERS]
        )
        if len(prose) < max(MIN_COLUMN_LINES, len(lines) / 3):
            return False
        widths.append(prose[len(prose) * 3 // 4])
    return min(widths) >= MIN_COLUMN_WIDTH_RATIO * max(widths)
