"""Find the visible edges of shaded boxes, which divide a table as rulings do."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from oatmill.geometry import Rect
from oatmill.model import Sheet, Word

# A level line as (y, left, right), or an upright one as (x, top, bottom).
Ruling = tuple[float, float, float]

# Boxes of one colour with less than this between them show as one.
MAX_SEAM_PT = 0.35
# A word processor shades a cell, then each line in it again; the cell is among the last few boxes drawn.
RECENT_BOXES = 12
# A shade over this share of the sheet is its background.
MAX_SHADE_SHARE = 0.7
# A highlight is one line high, and starts where a word does; a cell has padding.
MAX_HIGHLIGHT_PT, MAX_HUG_PT = 20.0, 0.5


def shades_to_edges(sheet: Sheet) -> tuple[list[Ruling], list[Ruling]]:
    """Return the level and the upright edges."""
    by_colour: dict[int, list[Rect]] = defaultdict(list)
    for rect, colour in sheet.shades:
        if _is_backdrop(rect, sheet):
            continue
        boxes = by_colour[colour]
        left, top, right, bottom = rect
        for x0, y0, x1, y1 in boxes[: -RECENT_BOXES - 1 : -1]:
            if x0 - 1 <= left and right <= x1 + 1 and y0 - 1 <= top and bottom <= y1 + 1:
                break
        else:
            boxes.append(rect)
    horizontal: list[Ruling] = []
    vertical: list[Ruling] = []
    for boxes in by_colour.values():
        horizontal += _outline(boxes)
        vertical += _outline([(top, left, bottom, right) for left, top, right, bottom in boxes])
    return horizontal, _without_highlights(vertical, sheet.words)


def _is_backdrop(rect: Rect, sheet: Sheet) -> bool:
    """Tell whether it is the page's background, or a banner or sidebar that runs off two of its edges."""
    left, top, right, bottom = rect
    bleeds = (left < 1) + (top < 1) + (right > sheet.width - 1) + (bottom > sheet.height - 1)
    return bleeds > 1 or (right - left) * (bottom - top) > MAX_SHADE_SHARE * sheet.width * sheet.height


def _without_highlights(vertical: list[Ruling], words: list[Word]) -> list[Ruling]:
    short = sorted((top, bottom, x) for x, top, bottom in vertical if bottom - top < MAX_HIGHLIGHT_PT)
    if not short:
        return vertical
    near = {x // MAX_HUG_PT + step for _, _, x in short for step in (-1, 0, 1)}
    starts = sorted([(w.left // MAX_HUG_PT, w.top + w.bottom) for w in words if w.left // MAX_HUG_PT in near])
    if not starts:
        return vertical
    sides = set()
    for (top, bottom, x), (next_top, _, next_x) in pairwise(short):
        for place in ((x - MAX_HUG_PT / 2) // MAX_HUG_PT, (x + MAX_HUG_PT / 2) // MAX_HUG_PT):
            if top == next_top and bisect(starts, (place, 2 * top)) < bisect(starts, (place, 2 * bottom)):
                sides |= {(x, top), (next_x, top)}
    return [ruling for ruling in vertical if ruling[:2] not in sides]


def _outline(boxes: list[Rect]) -> Iterator[Ruling]:
    """Yield the tops and bottoms of the boxes, less the stretches where one box rests on another."""
    sides = [(top, left, right, 1) for left, top, right, _ in boxes]
    sides += [(bottom, left, right, -1) for left, _, right, bottom in boxes]
    sides.sort()
    levels: list[tuple[float, list[tuple[float, int]]]] = []
    for y, left, right, way in sides:
        if not levels or y - levels[-1][0] > MAX_SEAM_PT:
            levels.append((y, []))
        levels[-1][1].extend(((left, way), (right, -way)))
    for y, steps in levels:
        steps.sort()
        depth, start = 0, 0.0
        for x, step in steps:
            if depth and x - start > 1:
                yield (y, start, x)
            depth, start = depth + step, x
