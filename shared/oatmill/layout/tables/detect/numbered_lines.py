"""Find a form's numbered lines, where a leader runs from each label to its number and its amount."""

import re
from collections.abc import Iterator
from itertools import pairwise

from oatmill.layout.tables.region import FreeText, TextLine, bounds_of
from oatmill.layout.tables.table import Table, TableCell
from oatmill.layout.tables.wording import carries_on, names_part
from oatmill.layout.text.fragments import Fragment, fragment_of
from oatmill.model import Word

# So many lines repeat their number after a leader, as no table of contents does by chance.
MIN_REPEATS = 3
# The numbers are centred in their column to within this.
MAX_OFFSET_EM = 1.0
# Lines whose amounts are further left may come between two that have a number in the column.
MAX_LINES_BETWEEN = 8
# An amount's box reaches this far past its number.
MAX_AMOUNT_EM = 18.0

_is_line_number = re.compile(r"\d{1,3}[a-z]?").fullmatch
_has_leader = re.compile(r"\. ?\. ?\.").search

# A line's number where it opens the label, and where it stands again.
_Repeat = tuple[Fragment, Fragment]


def numbered_line_tables(free: FreeText) -> list[Table]:
    """Each has a column for the labels, one for the numbers and one for the amounts."""
    split = [line for line in free.lines if len(line) > 1]
    if not _has_leader("\n".join([f.text for line in split for f in line])):
        return []
    led = [line for line in split if any(_has_leader(f.text) for f in line)]
    repeats = [repeat for line in led if (repeat := _repeat_in(line))]
    if len(repeats) < MIN_REPEATS:
        return []
    last = max([number for _, number in repeats], key=lambda number: number.right)
    repeats = [repeat for repeat in repeats if _is_under(repeat[1], last)]
    if len(repeats) < MIN_REPEATS:
        return []
    left, right = min([first.left for first, _ in repeats]), last.right + MAX_AMOUNT_EM * last.size
    lines = free.within((left - last.size, 0.0, right, float("inf")))
    parted = [[part for f in line for part in _parted(f, last)] for line in lines]
    tables = []
    for start, stop in _runs(parted, last):
        tables.append(_table(parted[start:stop], last))
        free.taken.update(*lines[start:stop])
    return tables


def _repeat_in(line: TextLine) -> _Repeat | None:
    for number in line[:0:-1]:
        if _is_line_number(number.text):
            # A note in the margin may come before the label.
            for first, following in pairwise(line[:3]):
                is_same = first.words[0].text == number.text and first is not number
                if is_same and (len(first.words) > 1 or len(following.words) > 1):
                    return first, number
    return None


def _is_under(text: Fragment | Word, model: Fragment) -> bool:
    return abs(text.left + text.right - model.left - model.right) < 2 * MAX_OFFSET_EM * model.size


def _is_number(text: Fragment | Word, model: Fragment) -> bool:
    return _is_under(text, model) and _is_line_number(text.text) is not None


def _parted(fragment: Fragment, model: Fragment) -> list[Fragment]:
    """A leader may run right up to the number."""
    *label, last = fragment.words
    return [fragment_of(label), fragment_of([last])] if label and _is_number(last, model) else [fragment]


def _runs(lines: list[TextLine], model: Fragment) -> Iterator[tuple[int, int]]:
    """Yield the start and stop of each stretch from one numbered line to another. A part's title ends one."""
    runs: list[list[int]] = []
    is_open = False
    for at, line in enumerate(lines):
        if names_part(line):
            is_open = False
        elif any(_is_number(fragment, model) for fragment in line[1:]):
            if not is_open or at - runs[-1][-1] > MAX_LINES_BETWEEN + 1:
                runs.append([])
            runs[-1].append(at)
            is_open = True
    for run in runs:
        start = run[0] - (run[0] > 0 and _goes_on(lines[run[0] - 1], lines[run[0]], model))
        if len(run) > 1:
            yield start, run[-1] + 1


def _goes_on(line: TextLine, following: TextLine, model: Fragment) -> bool:
    """Tell whether a label wraps: its next line opens with no number or letter of its own."""
    first = following[0]
    return (
        line[-1].right < model.left
        and not _has_leader(line[-1].text)
        and len(first.words[0].text) > 1
        and first.text[0].isalpha()
        and (first.left > line[0].left + first.size / 2 or carries_on(line[-1].text, first.text))
    )


def _table(lines: list[TextLine], model: Fragment) -> Table:
    left, top, right, bottom = rect = bounds_of(lines)
    cells: list[TableCell] = []
    ys = [top]
    for at, line in enumerate(lines):
        if not at or not _goes_on(lines[at - 1], line, model):
            ys += [(lines[at - 1][0].bottom + line[0].top) / 2] if at else []
            cells += [TableCell(len(ys) - 1, column, 1, 1, False, []) for column in range(3)]
        label, number, amount = cells[-3:]
        for f in line:
            cell = number if _is_number(f, model) else amount if f.left > model.right else label
            cell.fragments.append(f)
    reach = model.size / 2
    xs = [left, model.left - reach, model.right + reach]
    return Table(rect, cells, [*xs, max(right, xs[-1] + reach)], [*ys, bottom])
