"""Find text in columns between horizontal rulings of one length."""

from bisect import bisect
from collections.abc import Iterator
from itertools import groupby, pairwise

from oatmill.layout.tables.detect.more_columns import with_labels
from oatmill.layout.tables.detect.more_rows import (
    MAX_LONE_LINES,
    MAX_SIZE_RATIO,
    is_bold_header,
    is_new_header,
    may_be_header,
    with_more_rows,
)
from oatmill.layout.tables.region import FreeText, Region, TextLine, bounds_of, middle_of
from oatmill.layout.tables.rulings import Rulings, between
from oatmill.layout.tables.shading import Ruling
from oatmill.layout.tables.structure.header import MAX_HEADER_LINES
from oatmill.layout.tables.wording import ends_in_amount, ends_sentence, is_caption, is_long, is_note
from oatmill.layout.text.fragments import Fragment

# Two narrow columns need this much; shorter rulings are fraction bars and underlines.
MIN_WIDTH_PT = 70.0
# How far the ends of one table's rulings may differ.
MAX_RAGGED_PT = 5.0
# More white than this, with no ruling in it, ends a table.
MAX_GAP_EM = 3.0
# The two strokes of a double ruling are closer than this.
MAX_EMPTY_BAND_EM = 1.0
# Rulings of different lengths with this much white between them belong to two tables.
MIN_WHITE_BETWEEN_EM = 1.5
# A subheading in a band of its own has no more white around it than this, beside the usual leading.
MAX_SUBHEADING_WHITE_EM, LEADING_EM = 1.3, 1.2
# A ruling further than this from the text is not the table's.
MAX_PADDING_EM = 2.0
# A line that runs from the first column over this share of the width is no row.
MIN_PROSE_WIDTH = 0.55
# A band with more lines of paragraphs than this is part of the page, and not a row.
MAX_ROW_LINES = 12
# Between two rulings, this many lines, of which this share is long, are columns of running text.
MIN_PROSE_LINES, MIN_PROSE_SHARE = 4, 0.55

# Steps from a ruling's rounded ends to those that count as the same, its own first.
_NEIGHBOURS = [(i, j) for i in (0, -1, 1) for j in (0, -1, 1)]


def part_ruled_regions(rulings: Rulings, free: FreeText) -> Iterator[Region]:
    for stack in _stacks([ruling for ruling in rulings.horizontal if ruling not in free.taken_rulings]):
        ys = [ruling[0] for ruling in stack]
        _, left, right = stack[0]
        runs = _runs(free.within((left, ys[0], right, ys[-1])), ys, left, right)
        for run in (part for whole in runs for part in _parted(whole, rulings, left, right)):
            region = _between_rulings([line for line in run if free.taken.isdisjoint(line)], ys, left, right)
            if region and (may_be_header(region.lines) or _has_inner_ruling(region, rulings)):
                region = with_labels(with_more_rows(region, free, rulings), free)
                if _has_inner_ruling(region, rulings):
                    yield region


def _stacks(horizontal: list[Ruling]) -> list[list[Ruling]]:
    """Group rulings of one length, the widest first: short ones under group headers form stacks too."""
    stacks: list[list[Ruling]] = []
    by_ends: dict[tuple[float, float], list[Ruling]] = {}
    for ruling in horizontal:
        if ruling[2] - ruling[1] >= MIN_WIDTH_PT:
            start, end = ruling[1] // MAX_RAGGED_PT, ruling[2] // MAX_RAGGED_PT
            for i, j in _NEIGHBOURS:
                if stack := by_ends.get((start + i, end + j)):
                    break
            else:
                stacks.append(stack := by_ends.setdefault((start, end), []))
            stack.append(ruling)
    return sorted((stack for stack in stacks if len(stack) > 1), key=lambda stack: stack[0][1] - stack[0][2])


def _runs(lines: list[TextLine], ys: list[float], left: float, right: float) -> Iterator[list[TextLine]]:
    """Yield the lines, cut at captions, at running text and at wide gaps."""
    seconds = sorted([line[1].left for line in lines if len(line) > 1])
    if not seconds:
        return
    # A row may lack its first or second cell, so the second column starts at the low end of these.
    second_column = seconds[len(seconds) // 4]
    run: list[TextLine] = []
    last_index = 0
    for index, group in groupby(lines, lambda line: bisect(ys, middle_of(line))):
        band = list(group)
        top, bottom = ys[max(index - 1, 0)], ys[min(index, len(ys) - 1)]
        is_text = _is_running_text(band) and not (run and _is_boxed(band, top, bottom))
        is_apart = is_text or (index > 1 and _is_interlude(band, bottom - top, second_column))
        # A band's lines may sit anywhere in it, but an empty band parts two tables.
        if run and (is_apart or top - ys[last_index] > MAX_EMPTY_BAND_EM * band[0][0].size):
            yield run
            run = []
        last_index = min(index, len(ys) - 1)
        if is_apart:
            continue
        for at, is_aside in enumerate(_asides(band, bool(run), second_column, left, right)):
            first = band[at][0]
            if run and (is_aside or (at and first.top - band[at - 1][0].bottom > MAX_GAP_EM * first.size)):
                yield run
                run = []
            if not is_aside:
                run.append(band[at])
    if run:
        yield run


def _parted(run: list[TextLine], rulings: Rulings, left: float, right: float) -> Iterator[list[TextLine]]:
    """Cut where white follows one table's last ruling, up to the next one's ruling or header, or far down."""
    start = 0
    for at, (upper, lower) in enumerate(pairwise(run), 1):
        em = lower[0].size
        white = MIN_WHITE_BETWEEN_EM * em
        if at - start > MAX_HEADER_LINES and _is_ruled_header(lower, upper, rulings):
            yield run[start:at]
            start = at
        elif lower[0].top - upper[0].bottom > white:
            drawn = between(rulings.horizontal, upper[0].bottom, lower[0].top)
            ys = [y for y, low, high in drawn if low < (left + right) / 2 < high]
            is_closed = ys and lower[0].top - ys[0] > MAX_GAP_EM * em and ys[0] - upper[0].bottom < em
            row = next((line for line in run[max(at - MAX_LONE_LINES, 0) : at][::-1] if len(line) > 1), upper)
            is_headed = (ys or ends_in_amount(row)) and is_new_header(lower, row, 1)
            if is_closed or is_headed or (ys and ys[-1] - ys[0] > white):
                yield run[start:at]
                start = at
    yield run[start:]


def _is_ruled_header(line: TextLine, above: TextLine, rulings: Rulings) -> bool:
    """Tell whether a ruling parts a full line of bold words from plain text, as items from addresses."""
    return (
        len(line) > len(above)
        and is_bold_header(line)
        and not any(fragment.bold for fragment in above)
        and bool(between(rulings.horizontal, middle_of(above), middle_of(line)))
    )


def _asides(
    band: list[TextLine], is_inside: bool, second_column: float, left: float, right: float
) -> Iterator[bool]:
    """For each line, yield whether it is running text, a caption or a note."""
    has_sentence = any(map(ends_sentence, band))
    # Beside a wide first column, a paragraph need not reach the second.
    border = min(second_column, (left + right) / 2) if has_sentence else second_column
    wide = [_is_wide(line, border, right - left) for line in band]
    may_be_subheading = is_inside and sum(wide) == 1 and not has_sentence
    is_aside, bottom = False, 0.0
    for line, is_wide in zip(band, wide, strict=True):
        first = line[0]
        is_aside = (
            (is_wide and not may_be_subheading)
            or (len(line) < 3 and bool(is_caption(first.text) or is_note(first.text)))
            or max(left - first.left, line[-1].right - right) > MAX_PADDING_EM * first.size
            or (is_aside and len(line) == 1 and first.top - bottom < first.size / 2)
        )
        bottom = first.bottom
        yield is_aside


def _is_interlude(band: list[TextLine], height: float, second_column: float) -> bool:
    """Tell whether it is a title or a remark with white around it, between one table's last ruling and the
    next one's first.
    """
    em = band[0][0].size
    return (
        height > (LEADING_EM * len(band) + MAX_SUBHEADING_WHITE_EM) * em
        and all(len(line) == 1 or line[-1].left < second_column - MAX_PADDING_EM * em for line in band)
        and any(line[0].left < second_column < line[0].right for line in band)
    )


def _is_wide(line: TextLine, second_column: float, width: float) -> bool:
    first = line[-1] if len(line[0].text) < 3 else line[0]
    return (
        first is line[-1]
        and first.left + first.size < second_column < first.right
        and first.right - first.left > MIN_PROSE_WIDTH * width
        and is_long(first)
    )


def _is_running_text(band: list[TextLine]) -> bool:
    if len(band) < MIN_PROSE_LINES:
        return False
    margin = min([line[0].left for line in band]) + 3 * band[0][0].size
    at_margin = [line[0] for line in band if line[0].left < margin]
    if sum(map(is_long, at_margin)) <= MIN_PROSE_SHARE * len(at_margin):
        return False
    others = [fragment for line in band for fragment in line if fragment.left >= margin]
    return 2 * sum(map(is_long, others)) >= len(others)


def _is_boxed(band: list[TextLine], top: float, bottom: float) -> bool:
    """Tell whether paragraphs start side by side and fill the band, as those of one row do."""
    white = max(band[0][0].top - top, bottom - band[-1][0].bottom)
    starts = len(band[0]) > 1 and not any(fragment.text[0].islower() for fragment in band[0])
    return starts and len(band) <= MAX_ROW_LINES and white < MAX_SUBHEADING_WHITE_EM * band[0][0].size


def _between_rulings(run: list[TextLine], ys: list[float], left: float, right: float) -> Region | None:
    """Return the region around the lines, or None unless two rulings are close enough to be theirs."""
    if len(run) > 1 and _is_next_heading(run[-1], run[-2], ys):
        run = run[:-1]
    split = [at for at, line in enumerate(run) if len(line) > 1]
    if not split:
        return None
    bands = [bisect(ys, middle_of(line)) for line in run]
    # Lone lines in bands of their own are titles and notes, unless they head the columns on the right
    # or label the rows of a form.
    first, last = bands.index(bands[split[0]]), bisect(bands, bands[split[-1]])
    model = max(run, key=len)
    is_only_band = first == 1 and bands[1] == bands[split[-1]] and not is_long(run[0][0])
    if first and (is_only_band or _is_in_columns(run[first - 1][0], model)):
        first = bands.index(bands[first - 1])
    while first < split[0] and run[first][0].size > MAX_SIZE_RATIO * model[-1].size:
        first += 1
    while last < len(run) and run[last][0].right < run[split[-1]][1].left and not is_long(run[last][0]):
        last += 1
    run, bands = run[first:last], bands[first:last]
    _, top, _, bottom = bounds_of(run)
    reach = MAX_PADDING_EM * run[0][0].size
    above, below = ys[max(bands[0] - 1, 0)], ys[min(bands[-1], len(ys) - 1)]
    has_top, has_bottom = top - above < reach, below - bottom < reach
    if has_top + has_bottom + bands[-1] - bands[0] < 2:
        return None
    return Region((left, above if has_top else top, right, below if has_bottom else bottom), "rulings", run)


def _is_next_heading(line: TextLine, row: TextLine, ys: list[float]) -> bool:
    """Tell whether it stands apart under the last row's label, with no ruling close under it."""
    first = line[0]
    return (
        len(row) > 1
        and line[-1].right < row[1].left
        and first.top - row[0].bottom > MIN_WHITE_BETWEEN_EM * first.size
        and bisect(ys, first.top) == bisect(ys, first.bottom + MAX_PADDING_EM * first.size)
    )


def _is_in_columns(lone: Fragment, model: TextLine) -> bool:
    """Tell whether it is a group header, or the rest of a cell from the last page."""
    is_flush = any(abs(lone.left - fragment.left) < 1 for fragment in model[1:])
    return lone.left > model[0].right and (is_flush or not is_long(lone))


def _has_inner_ruling(region: Region, rulings: Rulings) -> bool:
    """Two rulings around some text are only a frame. The ruling under a header may come in pieces."""
    left, _, right, _ = region.rect
    pieces = between(rulings.horizontal, middle_of(region.lines[0]), middle_of(region.lines[-1]))
    return 2 * sum(max(min(end, right) - max(start, left), 0) for _, start, end in pieces) > right - left
