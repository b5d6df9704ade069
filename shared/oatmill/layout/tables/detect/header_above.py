"""Extend a table of figures up to its header, which often stands outside its rulings and shading."""

from bisect import bisect

from oatmill.layout.tables.detect.figure_rows import (
    MAX_BLANK_EM,
    MAX_HANG_EM,
    MODEL_LINES,
    Lane,
    in_lanes,
    lanes_of,
    starts_with_figures,
)
from oatmill.layout.tables.detect.more_rows import MAX_SIZE_RATIO, is_bold_header
from oatmill.layout.tables.region import FreeText, Region, TextLine
from oatmill.layout.tables.rulings import Rulings, between
from oatmill.layout.tables.structure.entries import misalignment
from oatmill.layout.tables.structure.header import MAX_HEADER_LINES, MIN_GROUP_OFFSET_EM
from oatmill.layout.tables.wording import is_amount, is_caption, is_currency, is_long
from oatmill.layout.text.fragments import Fragment

# The names of sections and a unit, which may stand between the header and the first figures.
MAX_LINES_UNDER_HEADER = 3
# The white between the levels of a header, with a ruling in it and without.
MAX_RULED_LEVEL_GAP_EM, MAX_LEVEL_GAP_EM = 1.5, 0.6
# A header may start this far left of the figures or the headers under it.
MAX_OUTDENT_EM = 2.0


def with_header_above(region: Region, free: FreeText, rulings: Rulings) -> Region:
    if starts_with_figures(region):
        header = _lowest_level(region, free)
        if not header:
            return region
        region = region.with_lines(header, -1)
    return region.with_lines(_upper_levels(region, free, rulings), -1)


def _lowest_level(region: Region, free: FreeText) -> list[TextLine]:
    """Return the lines up to the first that has words over most columns of figures.

    A remark may stand between the items and a header that is bold.
    """
    model = region.lines[:MODEL_LINES]
    lanes, cells = lanes_of(model), max([sum(not is_currency(f.text) for f in line) for line in model])
    edge, em = model[0][0].top, model[0][-1].size
    found: list[TextLine] = []
    is_past_remark = False
    for line in free.beyond(region, -1, MAX_HANG_EM * em):
        first = line[0]
        if edge - first.bottom > MAX_BLANK_EM * em or not _may_head(line, em):
            break
        found.append(line)
        if _heads(line, lanes, cells):
            return found if not is_past_remark or is_bold_header(line) else []
        is_text = is_long(first) and (first.text[-1] == "." or bool(in_lanes([first], lanes)))
        is_remark = is_text and first.text[0] != "("
        if len(found) > MAX_LINES_UNDER_HEADER or (is_remark and is_past_remark):
            break
        is_past_remark = is_past_remark or is_remark
        edge = first.top
    return []


def _may_head(line: TextLine, em: float) -> bool:
    return (
        line[-1].size <= MAX_SIZE_RATIO * em
        and not is_caption(line[0].text)
        and not any(is_amount(fragment.text) for fragment in line)
    )


def _heads(line: TextLine, lanes: list[Lane], cells: int) -> bool:
    """A header that is flush left misses figures that are flush right, but there is one for each cell."""
    is_text = sum(map(is_long, line[1:])) > len(line) / 2 or (is_long(line[-1]) and line[-1].text[-1] == ".")
    if is_text or any(fragment.text[-1] == ":" for fragment in line[:-1]):
        return False
    over = in_lanes(line, lanes)
    if len(line) == 1:
        return len(lanes) == len(over) == 1 and line[0].bold and not is_long(line[0])
    ends = [right for _, right in lanes]
    nearest = {bisect(ends, fragment.left) for fragment in line[-len(lanes) :]}
    return 2 * len(over) > len(lanes) or len(line) >= cells > 2 or len(nearest) == len(lanes) > 1


def _upper_levels(region: Region, free: FreeText, rulings: Rulings) -> list[TextLine]:
    """Return the lines close above the header that leave the labels' column alone."""
    left, _, right, _ = region.rect
    found: list[TextLine] = []
    below = region.lines[0]
    for line in free.beyond(region, -1):
        first, em = line[0], below[-1].size
        drawn = [
            (start, end)
            for _, start, end in between(rulings.horizontal, first.bottom - em / 2, below[0].top + em / 2)
            if start < right and end > left
        ]
        limit = MAX_RULED_LEVEL_GAP_EM if drawn else MAX_LEVEL_GAP_EM
        if below[0].top - first.bottom > limit * em or len(found) == MAX_HEADER_LINES:
            break
        is_closed = any(start < left + em for start, _ in drawn)
        if (is_closed and not _are_groups_over(line, below)) or not _may_head(line, em):
            break
        starts = [f.left for own in region.lines[:MODEL_LINES] for f in own[1:]]
        starts += [start for start, _ in drawn if not is_closed]
        if len(line) > 1 and not drawn and below[0].left > left + em:
            starts.append(below[0].left - MAX_OUTDENT_EM * em)
        if not starts or first.left < min(starts) - MAX_OUTDENT_EM * em or line[-1].right > right + em:
            break
        if not drawn and (line[-1].bold != below[-1].bold or any(_is_text(f, below) for f in line)):
            break
        found.append(below := line)
    return found


def _are_groups_over(line: TextLine, headers: TextLine) -> bool:
    """Tell whether several headers each gather some of the next level, whose stripe passes for a ruling."""
    is_close = headers[0].top - line[0].bottom < MAX_LEVEL_GAP_EM * line[0].size
    return is_close and 1 < len(line) <= len(headers) / 2 and line[0].style == headers[-1].style


def _is_text(line: Fragment, headers: TextLine) -> bool:
    """A long line is the start of a header only if it is bold, and in line with the rest of it."""
    return is_long(line) and not (
        line.bold and any(misalignment(line, header) < MIN_GROUP_OFFSET_EM for header in headers[1:])
    )
