"""Tell a list of labels and values from a table of data, by what stands round a pair.

A table's column holds one kind of thing, and its rows go on. A list's values are of mixed kinds.
"""

from collections.abc import Iterator

from oatmill.layout.fields.evidence.wording import MIN_TITLE_RATIO
from oatmill.layout.fields.kinds import kind_of
from oatmill.layout.fields.neighbours import Neighbours, are_aligned
from oatmill.layout.fields.pair import DECISIVE, FAIR, STRONG, WEAK
from oatmill.layout.fields.phrases import Phrase, is_set_like

# How many rows or columns to either side are looked at.
MAX_ROWS, MAX_COLUMNS = 4, 12
# The rows of a table have no more space between them.
MAX_ROW_SPACE_EM = 3.0
# The cells of one row differ no more in height.
MAX_ROW_STRAY_EM = 0.25


def rows_alike(key: Phrase, value: Phrase, page: Neighbours) -> list[list[Phrase]]:
    """Return the values of the rows above, and below, that have a label and a value in the same places."""
    sides: list[list[Phrase]] = [[], []]
    for values, step in zip(sides, (page.above, page.below), strict=True):
        label = key
        while len(values) < MAX_ROWS and (other := step(label)) and not other.is_figure:
            beside = page.after(other, 0)
            if (
                not beside
                or beside is value
                or beside.has_colon
                or abs(beside.top - other.top) > other.size / 2
            ):
                break
            if not (
                are_aligned(other.rect, key.rect, key.size) and are_aligned(beside.rect, value.rect, key.size)
            ):
                break
            values.append(beside)
            label = other
    return sides


def are_mixed(values: list[Phrase]) -> bool:
    """Tell whether they are of several kinds. Text over two or more may be a header, and does not count."""
    has_header = len(values) > 2 and not values[0].is_figure
    return len({kind_of(one.text) for one in values[has_header:]}) > 1


def weigh_row(key: Phrase, value: Phrase, page: Neighbours, is_list: bool) -> Iterator[float]:
    """Weigh the signs that two phrases are only two cells of a longer row."""
    after, before = page.after(value, 0), page.before(key)
    if key.has_colon or (value.is_figure and key.text[-1] == "#"):
        if after and after.is_figure and _are_cells(after, value, page):
            yield -DECISIVE
        return
    if after and after.is_figure and (value.entered or _is_in_row(after, value)):
        yield -FAIR if value.entered else -DECISIVE - STRONG
    if value.entered:
        return
    if (
        after
        and not after.is_figure
        and _are_cells(after, value, page)
        and not _is_label(after, key, value, page, is_list)
    ):
        yield -STRONG
    if (
        before
        and not key.has_leader
        and _are_cells(before, key, page)
        and not _is_answer(before, key, page, is_list)
    ):
        yield -DECISIVE - STRONG * before.has_colon


def _is_in_row(figure: Phrase, value: Phrase) -> bool:
    """A panel or a table beside the list has lines of its own. OCR's are too rough to tell."""
    stray = MAX_ROW_STRAY_EM * value.size
    return value.is_scanned or len(value.lines) > 1 or abs(figure.bottom - value.bottom) <= stray


def _is_label(after: Phrase, key: Phrase, value: Phrase, page: Neighbours, is_list: bool) -> bool:
    """Tell whether what follows a pair on its row begins another."""
    if after.is_box or after.has_colon or after.has_leader:
        return True
    beyond = page.after(after, 0)
    if not beyond or beyond.has_colon or after.look != key.look:
        return False
    are_sums = value.is_figure and not value.text.isdecimal() and beyond.is_figure and after.words > 1
    return is_list or are_sums or key.look != value.look


def _is_answer(before: Phrase, key: Phrase, page: Neighbours, is_list: bool) -> bool:
    """Tell whether what precedes a pair on its row ends another."""
    first = page.before(before)
    if not first or first.is_figure:
        return False
    is_set_apart = first.look == key.look != before.look
    return is_list or is_set_apart or first.has_colon or before.entered or before.is_figure


def _are_cells(cell: Phrase, other: Phrase, page: Neighbours) -> bool:
    """Tell whether two phrases share a row, as do the two over or under them."""
    stray = MAX_ROW_STRAY_EM * cell.size
    for step in (page.above, page.below) if abs(cell.top - other.top) <= stray else ():
        one, two = step(cell), step(other)
        if not one or not two or one is two or abs(one.top - two.top) > stray:
            continue
        if are_aligned(one.rect, cell.rect, cell.size) and are_aligned(two.rect, other.rect, cell.size):
            return True
    return False


def weigh_column(key: Phrase, value: Phrase, page: Neighbours) -> Iterator[float]:
    """Weigh whether a phrase over another is one of a row of labels, or the header of a table."""
    if has_figure_under(value, page) or (
        not (key.has_colon or value.entered) and _is_header(key, value, page)
    ):
        yield -DECISIVE - STRONG
    for other in (page.before(key), page.after(key, 0)):
        is_label = other and not other.is_figure and _is_peer(other, key)
        under = page.below(other) if other and is_label else None
        if other and under and under is not value and abs(under.top - value.top) < value.size / 2:
            is_walled = page.walls_between(min(value.right, under.right), max(value.left, under.left), value)
            contrast = (FAIR if is_walled else WEAK) * (under.look != other.look)
            yield 0.0 if under.has_colon else FAIR if under.is_figure else contrast


def _is_peer(other: Phrase, key: Phrase) -> bool:
    """On a scan, bold is measured too roughly to tell the labels of one row apart."""
    return is_set_like(other, key) or (key.is_scanned and other.size == key.size)


def _is_header(key: Phrase, value: Phrase, page: Neighbours) -> bool:
    """Tell whether a column of figures hangs from the label's row, or the value's own column goes on."""
    for step in (page.before, page.after):
        header = key
        for _ in range(MAX_COLUMNS):
            if not (other := step(header, 0)) or not is_set_like(other, key):
                break
            if (cell := page.below(other)) and cell.top < value.bottom and has_figure_under(cell, page):
                return True
            header = other
    lower = page.below(value)
    if not lower or lower.top - value.bottom > MAX_ROW_SPACE_EM * value.size or lower.look != value.look:
        return False
    is_ruled = page.ruling_between(value, lower) and page.ruling_between(key, value)
    return bool(is_ruled) and not (value.is_figure and lower.look == key.look)


def has_figure_under(cell: Phrase, page: Neighbours) -> bool:
    """Tell whether it is a figure with another under it, as in a table's column."""
    lower = page.below(cell)
    if not (lower and cell.is_figure and lower.is_figure and are_aligned(cell.rect, lower.rect, cell.size)):
        return False
    label = page.before(lower)
    is_near = lower.top - cell.bottom <= MAX_ROW_SPACE_EM * cell.size
    return is_near and cell.size <= MIN_TITLE_RATIO * lower.size and not (label and label.has_colon)
