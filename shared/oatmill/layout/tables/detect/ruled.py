"""Find the regions that crossing rulings enclose."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from oatmill.geometry import Rect, union
from oatmill.layout.tables.detect.more_rows import with_more_rows
from oatmill.layout.tables.detect.stacked_grids import stacked_grids
from oatmill.layout.tables.region import FreeText, Region, TextLine, middle_of
from oatmill.layout.tables.rulings import MIN_COLUMN_PT, Rulings, longest
from oatmill.layout.tables.wording import is_caption, is_long, is_note, names_part

# Rulings that stop this short of each other still meet.
MAX_MISS_PT = 3.0
# Only the longest upright rulings are followed, which keeps graph paper linear.
MAX_UPRIGHTS = 300
# A frame with no inner upright is a table of one column if it has this many rulings, or three rows and a
# header.
MIN_LADDER_RULINGS = 5


def ruled_regions(rulings: Rulings, free: FreeText) -> Iterator[Region]:
    frames = sorted(_frames(rulings), key=lambda rect: (rect[1], rect[0]))
    for rect in (part for frame in frames for part in stacked_grids(frame, rulings, free)):
        lines = free.within(rect)
        if len(lines) > 1 or (lines and len(lines[0]) > 1 and not names_part(lines[0])):
            yield with_more_rows(
                _without_title_and_notes(Region(rect, "grid", lines), rulings), free, rulings
            )


def _frames(rulings: Rulings) -> Iterator[Rect]:
    horizontal = rulings.horizontal
    if len(horizontal) < 2 or not rulings.vertical:
        return
    vertical = longest(rulings.vertical, MAX_UPRIGHTS)
    ys, lefts, rights = zip(*horizontal, strict=True)
    parents = list(range(len(horizontal)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    anchors = []
    for x, top, bottom in vertical:
        near = range(bisect_left(ys, top - MAX_MISS_PT), bisect_left(ys, bottom + MAX_MISS_PT))
        low, high = x - MAX_MISS_PT, x + MAX_MISS_PT
        met = [at for at in near if lefts[at] <= high and low <= rights[at]]
        if met:
            first = root(met[0])
            for index in met:
                if parents[index] != first:
                    parents[root(index)] = first
            anchors.append((first, (x, top, x, bottom)))
    if not anchors:
        return
    uprights: dict[int, list[Rect]] = defaultdict(list)
    levels: dict[int, list[Rect]] = defaultdict(list)
    for index, rect in anchors:
        uprights[root(index)].append(rect)
    for index, (y, left, right) in enumerate(horizontal):
        levels[root(index)].append((left, y, right, y))
    for key, sides in uprights.items():
        left, _, right, _ = frame = union(sides + levels[key])
        is_divided = any(left + MIN_COLUMN_PT < side[0] < right - MIN_COLUMN_PT for side in sides)
        if is_divided or len(levels[key]) >= MIN_LADDER_RULINGS:
            yield frame


def _without_title_and_notes(region: Region, rulings: Rulings) -> Region:
    """A frame may enclose the table's caption and its notes, each in a band of its own."""
    left, top, right, bottom = region.rect
    lines = region.lines
    if len(lines[0]) > 1 and len(lines[-1]) > 1 and not is_caption(lines[0][0].text):
        return region
    inner = rulings.within(region.rect, -MAX_MISS_PT)
    ys = [y for y, start, end in inner.horizontal if end - start > (right - left) / 2]
    if y := next((y for y in ys if y > middle_of(lines[0])), None):
        band = [line for line in lines if middle_of(line) < y]
        if is_caption(lines[0][0].text) and len(band) < len(lines) and _is_undivided(band, inner):
            top, lines = y, lines[len(band) :]
    if y := next((y for y in reversed(ys) if y < middle_of(lines[-1])), None):
        band = [line for line in lines if middle_of(line) > y]
        is_remark = is_note(band[0][0].text) or (len(band) > 1 and is_long(band[0][-1]))
        if is_remark and len(band) < len(lines) and _is_undivided(band, inner):
            bottom, lines = y, lines[: -len(band)]
    return Region((left, top, right, bottom), "grid", lines)


def _is_undivided(band: list[TextLine], inner: Rulings) -> bool:
    y = middle_of(band[0])
    return bool(inner.vertical) and not any(top < y < bottom for _, top, bottom in inner.vertical)
