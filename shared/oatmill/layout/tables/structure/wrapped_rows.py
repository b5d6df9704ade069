"""Where no ruling separates lines, decide whether each starts a row or continues the one above."""

from itertools import pairwise, starmap
from statistics import median

from oatmill.layout.tables.structure.columns import MAX_COLUMNS, MIN_OVERLAP_EM
from oatmill.layout.tables.structure.entries import Entries, gap_between
from oatmill.layout.tables.wording import carries_on, is_amount, is_bullet, is_long, is_marker, is_number
from oatmill.layout.text.fragments import Fragment

# Rows are spaced apart if their gaps exceed those between a cell's lines by this.
MIN_EXTRA_GAP_EM = 0.25
# Lines of one cell are no further apart than this.
MAX_LINE_GAP_EM = 0.6
# An item's further lines are closer to it than items are to each other, by this.
MIN_CLOSER_EM = 0.1
# The rest of a wrapped label may hang by this much or more.
MIN_HANG_EM = 0.3
# With this many bands under the header, rulings are what parts the rows.
MIN_RULED_ROWS = 3

# A line of each cell of a row, by column.
Cells = dict[int, Fragment]


def lines_to_rows(lines: list[Entries], widths: list[float]) -> list[Entries]:
    """`widths` are those of the longest line in each column."""
    lines = interleaved(_with_centred_items(lines))
    gaps = [gap_between(a, b) for a, b in pairwise(lines)]
    between_rows = [gap for gap, line in zip(gaps, lines[1:], strict=True) if not line[0].first]
    usual = median(between_rows) if between_rows else max(gaps, default=0.0)
    tight = min((gap for gap in gaps if gap > -MIN_OVERLAP_EM), default=0.0)
    is_spaced = _is_spaced(lines, gaps, tight)
    row_gap = _least_gap_above_rows(lines, gaps)
    rows = [list(lines[0])]
    above = {entry.first: entry.fragment for entry in lines[0]}
    opening = dict(above)
    for line, gap in zip(lines[1:], gaps, strict=True):
        if gap < -MIN_OVERLAP_EM or _has_second_figure(line, above):
            goes_on = False
        elif gap < MAX_LINE_GAP_EM and _describes(line, opening, gap < row_gap - MIN_CLOSER_EM):
            # It may run on under the item's figures, whose cells it must not swallow.
            goes_on, line[0].last = True, line[0].first
        elif gap < MAX_LINE_GAP_EM and _is_rest_of_item(line, opening):
            goes_on = True
        elif is_spaced:
            goes_on = gap < tight + MIN_EXTRA_GAP_EM
        else:
            goes_on = gap < usual + MIN_EXTRA_GAP_EM and (
                _is_mid_sentence(line, opening, above, widths) or _continues(line, above, widths)
            )
        if not goes_on:
            rows.append([])
            above, opening = {}, {entry.first: entry.fragment for entry in line}
        rows[-1] += line
        for entry in line:
            above[entry.first] = entry.fragment
    return rows


def _with_centred_items(lines: list[Entries]) -> list[Entries]:
    """Join the three lines of an item whose other cells are centred on its description."""
    if sum([len(line) == 1 for line in lines]) < 2:
        return lines
    joined, at = [], 0
    while at < len(lines):
        count = 3 if at + 2 < len(lines) and _is_centred_item(lines, at) else 1
        joined.append([entry for line in lines[at : at + count] for entry in line])
        at += count
    return joined


def _is_centred_item(lines: list[Entries], at: int) -> bool:
    """Tell whether a row lies between two lone lines of one of its cells, with more white around them."""
    first, row, last = lines[at : at + 3]
    if len(first) > 1 or len(last) > 1 or len(row) < 2 or first[0].fragment.text[-1] == ":":
        return False
    top, foot = first[0].fragment, last[0].fragment
    cell = next((entry.fragment for entry in row if entry.first == first[0].first), None)
    if not cell or top.bold != cell.bold or not abs(top.left - cell.left) < 1 > abs(foot.left - cell.left):
        return False
    inner = max(gap_between(first, row), gap_between(row, last))
    outer = [gap_between(lines[i], lines[i + 1]) for i in (at - 1, at + 2) if 0 <= i < len(lines) - 1]
    return inner < MAX_LINE_GAP_EM and all(gap > inner + MIN_CLOSER_EM for gap in outer)


def holds_several_rows(lines: list[Entries], widths: list[float], band_count: int) -> bool:
    """Tell whether a band of a ruled table is a group of rows, and not one row of wrapped cells."""
    seen: set[int] = set()
    for line in lines:
        figures = {entry.first for entry in line if entry.first and is_number(entry.fragment.text)}
        has_label = len(line) > len(figures) and line[0].fragment.text[0] != "("
        is_repeat = len(figures & seen) > 1 and (len(lines) > 2 or line[-1].fragment.text[0] not in "([±")
        if is_repeat or (figures & seen and has_label):
            return True
        seen |= figures
    if any(starmap(_parts_sections, pairwise(lines))):
        return True
    full = [line for line in lines if len(line) > 1 and line[0].first == 0]
    if len(full) > 1 and all(line[0].fragment.text[-1] == ":" for line in full):
        return True
    fresh = sum(map(_starts_afresh, full))
    if band_count >= MIN_RULED_ROWS:
        return fresh == len(lines) > MIN_RULED_ROWS
    return len(full) > min(band_count, 2) and (
        2 * fresh > len(full) or len(lines_to_rows(lines, widths)) >= min(len(full), 3)
    )


def _parts_sections(upper: Entries, lower: Entries) -> bool:
    """Tell whether one is a row of amounts, and the other names a section at some distance from it."""
    name, row = sorted((upper, lower), key=len)
    return (
        len(name) == 1 < len(row)
        and not name[0].first
        and is_amount(row[-1].fragment.text)
        and (gap_between(upper, lower) > MAX_LINE_GAP_EM or name[0].fragment.text[-1] == ":")
    )


def are_parallel_entries(lines: list[Entries], widths: list[float]) -> bool:
    """Tell whether all lines but a label have several cells, which do not read as the rest of those above."""
    split = [line for line in lines if len(line) > 1]
    is_named = (
        len(lines) > 2 and len(lines[0]) == 1 and lines[0][0].fragment.style != lines[1][0].fragment.style
    )
    if (
        len(split) < max(MIN_RULED_ROWS - is_named, len(lines) - 1)
        or len({line[-1].first for line in split}) > 1
    ):
        return False
    if any(len(line) == 1 and line[0].fragment.text[0].islower() for line in lines):
        return False
    wrapped = 0
    for upper, lower in pairwise(split):
        above = {entry.first: entry.fragment for entry in upper}
        under = [(above[e.first], e.fragment, widths[e.first]) for e in lower if e.first in above]
        goes_on = any(
            is_bullet(b.text[0]) or (carries_on(a.text, b.text) and (is_long(a) or b.text[0] == "("))
            for a, b, _ in under
        )
        if len(under) < 2 or goes_on:
            return False
        wrapped += all(starmap(_wraps, under))
    return 2 * wrapped < len(split) - 1


def _starts_afresh(line: Entries) -> bool:
    return not any(entry.fragment.text[0].islower() or is_bullet(entry.fragment.text[0]) for entry in line)


def interleaved(lines: list[Entries]) -> list[Entries]:
    """Joins lines that are half a line apart, as those of cells centred on each other are."""
    groups = [list(lines[0])]
    for line in lines[1:]:
        if gap_between(groups[-1], line) < -MIN_OVERLAP_EM:
            above = {entry.first: entry.fragment for entry in groups[-1][-2 * MAX_COLUMNS :]}
            under = [(above[e.first].text, e.fragment.text) for e in line if e.first in above]
            if not _has_second_figure(line, above) and (len(under) < 2 or any(starmap(carries_on, under))):
                groups[-1] += line
                continue
        groups.append(list(line))
    return groups


def _is_spaced(lines: list[Entries], gaps: list[float], tight: float) -> bool:
    """Tell whether extra space is what parts the rows: close lines then never hold a second figure."""
    close = [gap < tight + MIN_EXTRA_GAP_EM for gap in gaps]
    if all(close) or tight > MAX_LINE_GAP_EM:
        return False
    full = 0
    for (a, b), is_close in zip(pairwise(lines), close, strict=True):
        if is_close:
            above = {entry.first: entry.fragment for entry in a}
            if _has_second_figure(b, above):
                return False
            full += len(b) > 1 and not b[0].first and not any(e.fragment.text[0].islower() for e in b)
    return full <= close.count(False) / 2


def _least_gap_above_rows(lines: list[Entries], gaps: list[float]) -> float:
    if all(len(line) > 1 for line in lines):
        return 0.0
    return min((gap for gap, line in zip(gaps, lines[1:], strict=True) if len(line) > 1), default=0.0)


def _is_total(item: Cells) -> bool:
    """Tell whether it is an indented label and one more cell. A line under it is another, left blank."""
    return len(item) == 2 and 0 not in item


def _describes(line: Entries, item: Cells, is_close: bool) -> bool:
    """Tell whether a lone line says more about the item above it, which has an amount on its first line.

    In the first column it might as well name the next section, so there it must stand close.
    """
    column, text = line[0].first, line[0].fragment
    return (
        len(line) == 1
        and column in item
        and (column > 0 or is_close)
        and not _is_total(item)
        and text.bold <= item[column].bold
        and any(at > column and is_amount(cell.text) for at, cell in item.items())
    )


def _is_rest_of_item(line: Entries, item: Cells) -> bool:
    """Tell whether a line has no label or amount, and keeps clear of the figures of the item above it."""
    return (
        line[0].first > 0
        and not _is_total(item)
        and any(at > line[-1].last and is_amount(cell.text) for at, cell in item.items())
        and not any(entry.fragment.bold or is_amount(entry.fragment.text) for entry in line)
        and not any(e.first <= at <= e.last and is_number(item[at].text) for e in line for at in item)
    )


def _has_second_figure(line: Entries, above: Cells) -> bool:
    for entry in reversed(line):
        if entry.first in above and is_number(entry.fragment.text) and is_number(above[entry.first].text):
            return True
    return False


def _is_mid_sentence(line: Entries, opening: Cells, above: Cells, widths: list[float]) -> bool:
    """Tell whether a cell that began with a capital has wrapped, and this line has no cell that the row
    lacks.
    """
    if not all(entry.first in above for entry in line):
        return False
    for entry in line:
        rest, last, width = entry.fragment, above[entry.first], widths[entry.first]
        initial = opening.get(entry.first, rest).text[0]
        is_rest = rest.text[0].islower() and (initial.isupper() or is_bullet(initial))
        if is_rest and (_wraps(last, rest, width) or (not entry.first and _fills(last, width))):
            return True
    return False


def _continues(line: Entries, above: Cells, widths: list[float]) -> bool:
    under = [(above[e.first], e.fragment, widths[e.first]) for e in line if e.first in above]
    if not under:
        # Values on a line of their own, under their label.
        return above.keys() == {0} and not above[0].bold and _fills(above[0], widths[0])
    if line[0].first:
        goes_on = any(carries_on(a.text, b.text) or is_bullet(b.text[0]) for a, b, _ in under)
        goes_on = goes_on or (all(starmap(_wraps, under)) and not _are_numbered(*under[0][:2]))
        return goes_on and len(under) == len(line)
    label, rest, width = under[0]
    if 0 not in above or label.bold != rest.bold or label.text.endswith(":"):
        return False
    if len(under) == 1 and (len(line) == 1 or len(above) == 1):
        is_hanging = rest.left > label.left + MIN_HANG_EM * rest.size and _wraps(label, rest, width)
        return _fills(label, width) and (is_hanging or carries_on(label.text, rest.text))
    return len(under) == len(line) and all(
        carries_on(a.text, b.text) and _wraps(a, b, w) for a, b, w in under
    )


def _are_numbered(*lines: Fragment) -> bool:
    return all(len(line.words) > 1 and is_marker(line.words[0].text) for line in lines)


def _fills(fragment: Fragment, width: float) -> bool:
    return fragment.right - fragment.left > width / 2


def _wraps(above: Fragment, below: Fragment, width: float) -> bool:
    """Tell whether the second line's first word had no room at the end of the first."""
    word = below.words[0]
    return len(above.words) > 1 and above.right - above.left + above.size / 4 + word.right - word.left > width
