"""Extend a table up and down to take in the lines that keep to its columns."""

from bisect import bisect
from collections.abc import Iterator

from msgspec import Struct

from oatmill.layout.tables.region import FreeText, Region, TextLine, middle_of
from oatmill.layout.tables.rulings import Rulings, are_same_columns, between
from oatmill.layout.tables.structure.header import MAX_HEADER_LINES
from oatmill.layout.tables.wording import (
    ends_in_amount,
    ends_sentence,
    is_caption,
    is_figure,
    is_long,
    is_note,
    is_number,
)
from oatmill.layout.text.fragments import Fragment

# The white between two rows of a table, and between a closing ruling and a row that still belongs.
MAX_ROW_GAP_EM, MAX_GAP_PAST_RULING_EM = 2.2, 1.0
# A line with a cell in each of three or more columns is a row even after this much.
MAX_FULL_ROW_GAP_EM = 4.0
# Lines of one cell are no further apart than this.
MAX_LINE_GAP_EM = 0.45
# Lines with a single cell, such as a wrapped label or a subheading, that may come between two rows.
MAX_LONE_LINES = 5
# Right of the first column, they can only be those of a tall cell.
MAX_WRAPPED_LINES = 20
# A ruled region with more lines than a header has, which is fewer unless they are bold, may be complete.
MAX_PLAIN_HEADER_LINES = 4
# Text that sticks out further past the rulings, or is this much larger, is not the table's.
MAX_OVERHANG_EM, MAX_SIZE_RATIO = 1.5, 1.3
# Figures that are flush right may stand this far past a header that is flush left.
MAX_FIGURE_OFFSET_EM = 6.0
# Fewer bold cells in a line may be the labels of address blocks.
MIN_HEADER_CELLS = 4


class Gaps(Struct):
    """The white between the cells of a row, from the left."""

    starts: list[float]
    ends: list[float]


def with_more_rows(region: Region, free: FreeText, rulings: Rulings) -> Region:
    for step in (1, -1):
        region = region.with_lines(_further_lines(region, free, rulings, step), step)
    return region


def may_be_header(lines: list[TextLine]) -> bool:
    return len(lines) <= MAX_PLAIN_HEADER_LINES or (
        len(lines) <= MAX_HEADER_LINES and all(fragment.bold for line in lines for fragment in line)
    )


def is_bold_header(line: TextLine) -> bool:
    return len(line) >= MIN_HEADER_CELLS and all(f.bold and f.text[0].isalpha() for f in line)


def _further_lines(region: Region, free: FreeText, rulings: Rulings, step: int) -> list[TextLine]:
    """Return the candidates up to the last that is surely a row, or the rest of one."""
    is_ruled = region.evidence != "text"
    model = max(region.lines[::-step], key=len)
    if len(model) < 2:
        return []
    found: list[TextLine] = []
    kept = 0
    for line, columns, gap in _candidates(region, model, free, step):
        if region.evidence == "grid" and _is_in_other_grid(line, model, region, rulings):
            break
        follows_row = kept == len(found)
        found.append(line)
        if columns > 1 and (not is_ruled or 2 * columns >= len(model)):
            kept = len(found)
        elif follows_row:
            is_rest = (kept or not is_ruled) and is_wrapped(line[0], gap, model[0].right, step)
            kept += bool(is_rest or (step < 0 and _is_group_header(line[0], gap, model[0].right, rulings)))
        elif len(found) - kept > (MAX_WRAPPED_LINES if line[0].left > model[0].right else MAX_LONE_LINES):
            break
    if is_ruled and step < 0 and kept > MAX_PLAIN_HEADER_LINES and is_bold_header(region.lines[0]):
        return []
    if is_ruled and kept and not may_be_header(region.lines) and not _is_open(region, found[:kept], step):
        return []
    if step > 0 and kept and any(map(ends_in_amount, region.lines[-2:])):
        return [] if is_boxed_apart(region, region.lines[-1][0], found[0][0], rulings) else found[:kept]
    return found[:kept]


def _is_in_other_grid(line: TextLine, model: TextLine, region: Region, rulings: Rulings) -> bool:
    left, _, right, _ = region.rect
    walls, own = (rulings.walls_at(middle_of(one), left, right) for one in (line, model))
    return not are_same_columns(walls, own)


def _candidates(
    region: Region, model: TextLine, free: FreeText, step: int
) -> Iterator[tuple[TextLine, int, float]]:
    """Yield the lines that keep to the model row's columns, with how many each uses and its gap."""
    left, top, right, bottom = region.rect
    is_ruled, em = region.evidence != "text", model[-1].size
    gaps = Gaps([f.right for f in model[:-1]], [f.left for f in model[1:]])
    edge = bottom if step > 0 else top
    limit, last = MAX_ROW_GAP_EM * em, region.lines[-1 if step > 0 else 0]
    below, is_titled = max(region.lines[1:4], key=len, default=[]), False
    if is_ruled:
        # A row past the last ruling has about the padding of the row before it.
        padding = bottom - region.lines[-1][0].bottom if step > 0 else region.lines[0][0].top - top
        limit = min(max(MAX_GAP_PAST_RULING_EM * em, padding + em / 2), limit)
    for line in free.beyond(region, step, 0.0 if is_ruled else MAX_FIGURE_OFFSET_EM * em):
        if line[-1].left >= right and not (line := _without_neighbours(line, model[-1].left, right)):
            continue
        first = line[0]
        gap = first.top - edge if step > 0 else edge - first.bottom
        is_full = not is_ruled and len(line) == len(model) > 2
        if gap > (MAX_FULL_ROW_GAP_EM * em if is_full else limit):
            return
        if first.size > MAX_SIZE_RATIO * em or is_note(first.text):
            return
        # A row of several cells may well be labelled "Plate 3".
        if len(line) < 3 and is_caption(first.text):
            return
        if is_ruled and max(left - first.left, line[-1].right - right) > MAX_OVERHANG_EM * em:
            return
        if gap > MAX_LINE_GAP_EM * em and first.left < left + em and ends_sentence(line):
            return
        if step > 0 and len(line) > 1 and all(map(is_long, line)):
            return
        columns, crossed = _fit(line, gaps)
        if crossed and not _may_span(line, crossed, model, step):
            return
        if (gap > em or (is_titled and line[-1].bold)) and is_new_header(line, last, step):
            return
        if step < 0 and len(line) < len(last) and _is_above_header(line, last, below, gap / em):
            return
        yield line, columns, gap
        is_titled = step > 0 and len(line) == 1 and first.bold and gap > em
        if len(line) > 1:
            last, below = line, last
        edge, limit = first.bottom if step > 0 else first.top, MAX_ROW_GAP_EM * em


def is_new_header(line: TextLine, last: TextLine, step: int) -> bool:
    """Tell whether the upper of two lines ends in a figure, and the lower has none and is as full."""
    upper, lower = (last, line) if step > 0 else (line, last)
    return (
        len(upper) > 1
        and len(lower) > 1
        and is_figure(upper[-1].text)
        and (2 * len(lower) > len(upper) or lower[-1].bold)
        and lower[-1].right > upper[-1].left
        and not any(is_figure(fragment.text) for fragment in lower[1:])
    )


def _is_above_header(line: TextLine, header: TextLine, row: TextLine, gap_em: float) -> bool:
    """Tell whether a line starts in the first column over a whole header, as an address or a title does."""
    first = line[0]
    if first.left >= header[0].right or any(is_figure(cell.text) for cell in header):
        return False
    if len(line) == 1 and first.text[-1] == ":" and is_long(first):
        return True
    return (
        len(header) > 2
        and (gap_em > MAX_GAP_PAST_RULING_EM or first.bold < header[0].bold)
        and (any(is_figure(cell.text) for cell in row[1:]) or all(cell.bold for cell in header))
    )


def _may_span(line: TextLine, crossed: int, model: TextLine, step: int) -> bool:
    """Headers may span columns freely; a row only here and there."""
    if step < 0:
        return (len(line) > 1 or line[0].left > model[0].right) and not any(map(_is_prose, line))
    return len(line) > 1 and 2 * crossed < len(model) and not is_long(line[0])


def _is_prose(fragment: Fragment) -> bool:
    return is_long(fragment) and not fragment.bold


def _without_neighbours(line: TextLine, last_column: float, right: float) -> TextLine:
    """Drops what lies past the right edge, but for a figure that has nothing else in the last column."""
    inside = [fragment for fragment in line if fragment.left < right]
    is_offset = inside and inside[-1].right < last_column and is_number(line[len(inside)].text)
    return line[: len(inside) + 1] if is_offset else inside


def _fit(line: TextLine, gaps: Gaps) -> tuple[int, int]:
    """Return how many of the columns between the gaps a line uses, and how many of the gaps it covers."""
    # Text that lies within a gap may belong to either side of it.
    firsts, lasts, crossed = set(), set(), 0
    for fragment in line:
        first, last = bisect(gaps.starts, fragment.left), bisect(gaps.ends, fragment.right)
        firsts.add(first)
        lasts.add(last)
        if last > first:
            crossed += last - first
    return max(len(firsts), len(lasts)), crossed


def _is_group_header(header: Fragment, gap: float, stub_right: float, rulings: Rulings) -> bool:
    """Tell whether a ruling under it gathers some of the columns, as opposed to closing the table."""
    below = between(rulings.horizontal, header.bottom - header.size / 2, header.bottom + gap + 1)
    return not _is_prose(header) and any(
        stub_right <= start <= header.left and header.right <= end for _, start, end in below
    )


def is_wrapped(lone: Fragment, gap: float, stub_right: float, step: int) -> bool:
    """Tell whether a lone line at the table's end is the rest of a cell in the row beside it."""
    is_inside, is_lower = lone.left > stub_right, lone.text[0].islower()
    return gap < MAX_LINE_GAP_EM * lone.size and (
        (is_inside or is_lower) if step > 0 else (is_inside and not is_lower)
    )


def _is_open(region: Region, lines: list[TextLine], step: int) -> bool:
    """Past the outer ruling of a whole table there is at most a header above it, or rows of figures below."""
    if step < 0:
        return may_be_header(lines) and not all(f.bold for f in region.lines[0])
    return region.evidence == "rulings" or all(any(is_number(f.text) for f in line[1:]) for line in lines)


def is_boxed_apart(region: Region, one: Fragment, other: Fragment, rulings: Rulings) -> bool:
    """Tell whether a grid ends between two lines, and the other is in a box of its own."""
    y, end = (other.top + other.bottom) / 2, (one.top + one.bottom) / 2
    return region.evidence == "grid" and any(
        top < y < bottom and not top < end < bottom
        for _, top, bottom in between(rulings.vertical, region.rect[0] - one.size, region.rect[2] + one.size)
    )
