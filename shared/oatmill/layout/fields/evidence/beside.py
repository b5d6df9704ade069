"""Weigh a value that stands to the right of its label."""

import math
from collections.abc import Iterator

from oatmill.layout.fields.evidence.grids import are_mixed, has_figure_under, rows_alike, weigh_row
from oatmill.layout.fields.evidence.wording import MIN_TITLE_RATIO, is_counter
from oatmill.layout.fields.joining import is_next_line
from oatmill.layout.fields.kinds import AMOUNT
from oatmill.layout.fields.neighbours import Neighbours
from oatmill.layout.fields.pair import DECISIVE, FAIR, STRONG, WEAK
from oatmill.layout.fields.phrases import Phrase

# A value is near its label within a tab, and as a rule within the second figure.
NEAR_EM, USUAL_GAP_EM = 3.0, 8.0
# How far a value that is printed, and one that is entered, may be off its label's line.
MAX_PRINT_STRAY_EM, MAX_ENTRY_STRAY_EM = 0.25, 0.8
# A label in the corner of a box is no further above the entry.
MAX_BOX_SPACE_EM = 2.0


def values_beside(key: Phrase, page: Neighbours) -> Iterator[Phrase]:
    """Yield what follows each line of the label, but for the later lines of a block."""
    level = [one for one in dict.fromkeys(page.after(key, at) for at in range(len(key.lines))) if one]
    if key.asks_for:
        y, left, right = key.asks_for
        over = page.inside((left, y - MAX_BOX_SPACE_EM * key.size, right, y))
        own = min(
            (one for one in over if one.written_on == key.asks_for), key=lambda one: one.left, default=None
        )
        if own and own.entered:
            yield own
            return
    for value in level:
        upper = page.above(value)
        if not (upper and upper in level and is_next_line(upper, value, page)):
            yield value


def weigh_beside(key: Phrase, value: Phrase, page: Neighbours) -> Iterator[float]:
    if value.entered and value.written_on and value.written_on == key.asks_for:
        yield STRONG + WEAK
        return
    gap = (value.left - key.lines[-1].right) / key.size
    above, below = rows_alike(key, value, page)
    is_list = are_mixed([*reversed(above), value, *below])
    yield WEAK * (bool(above) + bool(below)) + FAIR * (is_list and not value.is_figure)
    if key.has_leader:
        yield STRONG
    elif gap <= NEAR_EM:
        yield FAIR * key.has_colon + WEAK * (value.entered or page.is_on_line(value))
        yield WEAK * (key.bold and not (value.bold or key.has_colon) and value.margin <= key.left)
    else:
        yield from _weigh_gap(key, value, gap, page, has_rows=bool(above or below))
    if AMOUNT.fullmatch(value.text) and not value.text.isdecimal() and not page.after(value):
        yield WEAK
    yield from _weigh_level(key, value, gap)
    yield from weigh_row(key, value, page, is_list)
    if not above and _are_headers(key, value, page):
        yield -STRONG
    elif _fill_row(key, value, page):
        yield FAIR
    if value.entered and _has_label_in_box(key, value, page):
        yield -STRONG
    if not (key.has_colon or value.entered) and _is_page_reference(value, page):
        yield -2 * DECISIVE


def _weigh_gap(key: Phrase, value: Phrase, gap: float, page: Neighbours, has_rows: bool) -> Iterator[float]:
    """The further a value is, the likelier that it is in another column of the page. Sums are often far."""
    is_sum = AMOUNT.fullmatch(value.text)
    each_doubling = WEAK / 4 if has_rows or has_figure_under(value, page) else WEAK / 2 if is_sum else FAIR
    yield -each_doubling * math.log2(max(gap / USUAL_GAP_EM, 1))
    if not has_rows:
        yield -FAIR * min(page.walls_between(key.right, value.left, value), 2)
    is_other_size = max(key.size, value.size) > MIN_TITLE_RATIO * min(key.size, value.size)
    if is_other_size and gap > USUAL_GAP_EM and not (value.entered or (is_sum and has_rows)):
        yield -STRONG


def _weigh_level(key: Phrase, value: Phrase, gap: float) -> Iterator[float]:
    """A value begins on its label's first or last line, or is centred on it. A large sum may hang from it."""
    stray = key.size * (MAX_ENTRY_STRAY_EM if value.entered else MAX_PRINT_STRAY_EM)
    if abs(key.top + key.bottom - value.top - value.bottom) <= 2 * stray:
        return
    if value.is_figure and value.size > key.size and abs(key.top - value.top) <= stray:
        return
    if (
        all(abs(key.lines[at].bottom - value.lines[0].bottom) > stray for at in (0, -1))
        and not key.has_leader
    ):
        yield -STRONG if gap > NEAR_EM else -WEAK
    if value.top < key.top - key.size / 2 and not value.entered:
        yield -STRONG


def _fill_row(key: Phrase, value: Phrase, page: Neighbours) -> bool:
    """Tell whether they are the two cells of a ruled table's row."""
    if page.before(key) or page.after(value, 0) or key.has_colon:
        return False
    return page.walls_between(key.right, value.left, value) == 1 and page.is_on_line(key)


def _are_headers(key: Phrase, value: Phrase, page: Neighbours) -> bool:
    """Tell whether both are set alike, and the value heads a column: of figures, or in other type."""
    lower = page.below(value)
    if not lower or key.has_colon or value.is_figure or key.look != value.look:
        return False
    if (label := page.before(lower)) and label.has_colon:
        return False
    is_near = lower.top - value.bottom <= MAX_BOX_SPACE_EM * value.size
    return is_near and ((value.bold and not lower.bold) or has_figure_under(lower, page))


def _has_label_in_box(key: Phrase, value: Phrase, page: Neighbours) -> bool:
    above = page.above(value)
    if not above or above.entered or value.top - above.bottom > MAX_BOX_SPACE_EM * value.size:
        return False
    return page.walls_between(key.right, value.left, value) > 0 and not page.ruling_between(above, value)


def _is_page_reference(value: Phrase, page: Neighbours) -> bool:
    """Tell whether it is one of a column of bare numbers that never fall, as in a table of contents."""
    if not is_counter(value):
        return False
    column = [one for one in (page.above(value), value, page.below(value)) if one and is_counter(one)]
    numbers = [int(one.text) for one in column if one.text.isdecimal()]
    return not value.text.isdecimal() or (len(numbers) > 1 and numbers == sorted(numbers))
