"""Widen a table to take in the cells beside its rows."""

from math import inf
from statistics import median

from oatmill.layout.tables.detect.figure_rows import is_figure_row
from oatmill.layout.tables.region import FreeText, Region, TextLine, bounds_of, middle_of
from oatmill.layout.tables.rulings import Rulings, between
from oatmill.layout.tables.wording import is_long, is_number

# Cells of one row share a baseline to within this.
MAX_STEP_EM = 0.25
# A neighbouring column is the table's if this share of its lines and of the rows stand level.
MIN_LEVEL_SHARE = 0.6
# Outside the rulings, more of them must.
MIN_LEVEL_SHARE_PAST_RULINGS = 0.85
# In running text, this share of the lines starts in the middle of a sentence.
MIN_RUN_ON_SHARE = 0.5
# Text that is smaller than this share of the cells beside it is a sidebar's.
MIN_SIZE_RATIO = 0.85
# A column under the header's ruling is this wide, and has a cell in each of this many first lines.
MIN_COLUMN_EM, MIN_ROWS_BESIDE = 3.0, 3


def with_more_columns(region: Region, free: FreeText) -> Region:
    """Widen a table without rulings, whose long cells were at first taken for running text."""
    left, top, right, bottom = region.rect
    for start, end in ((-inf, left), (right, inf)):
        side = free.within((start, top, end, bottom))
        if side and _level_share(side, region) >= MIN_LEVEL_SHARE and not _is_sidebar(side, region):
            bounds = bounds_of(side)
            left, right = min(left, bounds[0]), max(right, bounds[2])
    if (left, top, right, bottom) == region.rect:
        return region
    lines = free.within((left, top, right, bottom)) or region.lines
    return Region(bounds_of(lines), region.evidence, lines)


def with_labels(region: Region, free: FreeText) -> Region:
    """Rulings may cover only the figures of a table, and leave out the labels on their left."""
    left, top, right, bottom = region.rect
    if not is_number(region.lines[-1][0].text):
        return region
    side = free.within((-inf, top, left, bottom))
    if not side or any(len(line) > 1 for line in side) or runs_on(side):
        return region
    if _level_share(side, region) < MIN_LEVEL_SHARE_PAST_RULINGS:
        return region
    rect = (min(left, bounds_of(side)[0]), top, right, bottom)
    return Region(rect, region.evidence, free.within(rect) or region.lines)


def as_wide_as_header(region: Region, free: FreeText, rulings: Rulings) -> Region:
    """Short rulings, such as those of the totals, may have found only some of a table's columns."""
    lines = region.lines
    left, top, right, bottom = region.rect
    if len(lines) < MIN_ROWS_BESIDE:
        return region
    under_header = between(rulings.horizontal, middle_of(lines[0]), middle_of(lines[1]))
    start, end = next(((s, e) for _, s, e in under_header if s < left + 1 and right - 1 < e), (left, right))
    for low, high in ((start, left), (right, end)):
        if high - low < MIN_COLUMN_EM * lines[0][0].size:
            continue
        side = free.within((low, top, high, bottom))
        if side and not runs_on(side) and all(_has_level(line, side) for line in lines[:MIN_ROWS_BESIDE]):
            left, right = min(left, low), max(right, high)
    if (left, top, right, bottom) == region.rect:
        return region
    return Region(
        (left, top, right, bottom), region.evidence, free.within((left, top, right, bottom)) or lines
    )


def _has_level(line: TextLine, side: list[TextLine]) -> bool:
    return any(abs(other[0].bottom - line[0].bottom) < MAX_STEP_EM * line[0].size for other in side)


def with_enclosed_text(region: Region, free: FreeText) -> Region:
    """A table of figures widens as it grows, and may come to enclose short lines that it passed by."""
    if 2 * sum(map(is_figure_row, region.lines)) < len(region.lines):
        return region
    lines = free.within(region.rect)
    is_more = sum(map(len, lines)) > sum(map(len, region.lines))
    return Region(region.rect, region.evidence, lines) if is_more else region


def runs_on(lines: list[TextLine]) -> bool:
    """Tell whether the lines are those of paragraphs."""
    long = [fragment for line in lines for fragment in line if is_long(fragment)]
    run_on = sum(not fragment.text[0].isupper() for fragment in long)
    return 2 * len(long) > len(lines) and run_on >= MIN_RUN_ON_SHARE * len(long)


def _is_sidebar(side: list[TextLine], region: Region) -> bool:
    size = median([line[0].size for line in side])
    return runs_on(side) or size < MIN_SIZE_RATIO * median([line[-1].size for line in region.lines])


def _level_share(side: list[TextLine], region: Region) -> float:
    unit = MAX_STEP_EM * region.lines[0][0].size or 1.0
    baselines = {round(line[-1].bottom / unit) + step for line in region.lines for step in (-1, 0, 1)}
    level = sum(round(line[0].bottom / unit) in baselines for line in side)
    # The header over the labels is often blank.
    return level / max(sum(len(line) > 1 for line in region.lines) - 1, len(side))
