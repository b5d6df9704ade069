"""Extend a table along its columns of figures, past the blank rows and sections of a statement."""

from itertools import islice

from oatmill.layout.tables.detect.more_rows import MAX_SIZE_RATIO, is_boxed_apart, is_wrapped, may_be_header
from oatmill.layout.tables.region import FreeText, Region, TextLine
from oatmill.layout.tables.rulings import Rulings
from oatmill.layout.tables.wording import (
    ends_sentence,
    is_amount,
    is_caption,
    is_currency,
    is_figure,
    is_long,
    is_number,
)
from oatmill.layout.text.fragments import Fragment

# The white of a blank row or two, as between the sections of a statement or above an invoice's totals.
MAX_BLANK_EM = 3.6
# Lines without a figure, such as a section's name or an item's description, that may part two rows.
MAX_LINES_BETWEEN = 8
# A line in type this much larger than the figures heads another table.
MAX_SECTION_SIZE_RATIO = 1.15
# The columns are taken from this many lines at the end that grows.
MODEL_LINES = 8
# A closing bracket or a larger total may hang this far past the figures above it.
MAX_HANG_EM = 1.0

# The left and right of a column of figures.
Lane = tuple[float, float]


def with_figure_rows(region: Region, free: FreeText, rulings: Rulings) -> Region:
    """Take in the rows whose figures stand under or over the table's own. A header ends the search."""
    if may_be_header(region.lines) and not any(map(is_figure_row, region.lines)):
        region = region.with_lines(_first_row(region, free), 1)
    region = region.with_lines(_further_rows(region, free, rulings, 1), 1)
    if starts_with_figures(region):
        region = region.with_lines(_further_rows(region, free, rulings, -1), -1)
    return region


def is_figure_row(line: TextLine) -> bool:
    return any(is_figure(fragment.text) for fragment in line[:0:-1])


def starts_with_figures(region: Region) -> bool:
    return is_figure_row(next((line for line in region.lines if len(line) > 1), []))


def lanes_of(lines: list[TextLine]) -> list[Lane]:
    """Return where the figures stand, from the left. The first cell of a line is its label."""
    lanes: list[Lane] = []
    for left, right in sorted([(f.left, f.right) for line in lines for f in line[1:] if is_figure(f.text)]):
        if lanes and left < lanes[-1][1]:
            left, right = lanes[-1][0], max(lanes.pop()[1], right)
        lanes.append((left, right))
    return lanes


def in_lanes(line: TextLine, lanes: list[Lane]) -> TextLine:
    return [f for f in line if any(f.left < right and f.right > left for left, right in lanes)]


def _first_row(header: Region, free: FreeText) -> list[TextLine]:
    """A header may have rulings or a box to itself, at some distance from its rows."""
    cells, edge, found = max(map(len, header.lines)), header.rect[3], []
    for line in islice(free.beyond(header, 1), 3 if cells > 2 else 0):
        if line[0].top - edge > MAX_BLANK_EM * line[0].size:
            break
        found.append(line)
        if len(line) > 1:
            return found if (2 * len(line) > cells and is_amount(line[-1].text)) or _has_amounts(line) else []
        edge = line[0].bottom
    return []


def _has_amounts(line: TextLine) -> bool:
    return sum(is_amount(fragment.text) for fragment in line) > 1


def _further_rows(region: Region, free: FreeText, rulings: Rulings, step: int) -> list[TextLine]:
    model = region.lines[-MODEL_LINES:] if step > 0 else region.lines[:MODEL_LINES]
    end = model[-1 if step > 0 else 0][-1]
    em = max([line[-1].size for line in model])
    if not _may_go_on(region, free, step, em) or not (lanes := _lanes_of_amounts(model)):
        return []
    found: list[TextLine] = []
    kept = 0
    for line in free.beyond(region, step, MAX_HANG_EM * em):
        first = line[0]
        gap = first.top - end.bottom if step > 0 else end.top - first.bottom
        if gap > MAX_BLANK_EM * em or first.size > MAX_SIZE_RATIO * em or _is_remark(line):
            break
        found.append(line)
        if _holds_figures(line, lanes):
            if not (len(line) > 1 or gap < em) or is_boxed_apart(region, end, first, rulings):
                break
            kept = len(found)
        elif (
            in_lanes(line, lanes[-1:] if _may_describe(first, gap, region) else lanes)
            or len(found) - kept > MAX_LINES_BETWEEN
            or first.size > MAX_SECTION_SIZE_RATIO * em
        ):
            break
        elif step > 0 and kept == len(found) - 1 > 0 and is_wrapped(first, gap, found[-2][0].right, step):
            kept += 1
        end = first
    return found[:kept]


def _may_go_on(region: Region, free: FreeText, step: int, em: float) -> bool:
    """Tell cheaply whether a figure comes soon: after most tables there is only text."""
    left, top, right, bottom = region.rect
    edge = bottom if step > 0 else top
    for line in islice(free.beyond(region, step, MAX_HANG_EM * em), MAX_LINES_BETWEEN + 1):
        first = line[0]
        is_across = first.left < left + em and first.right > right - em
        if is_across or abs(first.top - edge) > MAX_BLANK_EM * em + first.size + em:
            return False
        if any(is_figure(fragment.text) for fragment in line):
            return True
        edge = first.top
    return False


def _may_describe(first: Fragment, gap: float, region: Region) -> bool:
    """An item's description may run on close under its figures, but for the last."""
    is_indented = first.left > region.rect[0] + first.size
    return region.evidence != "grid" and gap < first.size and is_indented and not is_number(first.text)


def _holds_figures(line: TextLine, lanes: list[Lane]) -> bool:
    """Tell whether it has figures in the lanes, and words there only before an amount or as its label."""
    inside = in_lanes(line, lanes)
    words = [f for f in inside if not is_number(f.text) and not is_currency(f.text)]
    is_item = (
        bool(inside) and inside[-1] is line[-1] and is_amount(line[-1].text) and not any(map(is_long, words))
    )
    return any(is_figure(f.text) for f in inside) and (is_item or words in ([], line[:1]))


def _lanes_of_amounts(model: list[TextLine]) -> list[Lane]:
    """Small whole numbers line up by chance, in lists, contents and forms."""
    has_amounts = any(is_amount(f.text) or is_currency(f.text) for line in model for f in line[1:])
    return lanes_of(model) if has_amounts else []


def _is_remark(line: TextLine) -> bool:
    return ends_sentence(line) or (len(line) < 3 and bool(is_caption(line[0].text)))
