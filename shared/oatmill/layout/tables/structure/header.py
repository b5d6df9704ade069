"""Find which of a table's first lines are its header, and the levels that they form."""

import re
from itertools import islice

from oatmill.layout.tables.structure.bands import Band
from oatmill.layout.tables.structure.entries import Entries, Entry, gap_between, misalignment
from oatmill.layout.tables.wording import has_currency, is_amount, is_figure, is_number

# A ruling over this share of the table's width closes a row of all its columns.
MIN_FULL_RULING = 0.9
# Three levels of wrapped headers take no more.
MAX_HEADER_LINES = 8
# The lines of one header are no further apart than this.
MAX_HEADER_GAP_EM = 0.45
# A label, or the header over the labels, wraps over no more lines.
MAX_LABEL_LINES = 3
# A header this far out of line with the one under it heads a group of columns.
MIN_GROUP_OFFSET_EM = 0.6
# It takes this many rows to tell that the first is like the rest.
MIN_PLAIN_ROWS = 4

_DIGITS = re.compile(r"\d+[A-Z]?")


def count_header(bands: list[Band], placed: list[list[Entries]], width: float) -> int:
    """Return how many of the table's first lines are its header. A row of amounts never is."""
    ruled = _count_header_bands(bands, placed, width)
    count = sum(map(len, placed[:ruled])) if ruled else _count_header_lines(placed[0])
    numbered = ((at, line) for at, band in enumerate(placed) for line in band)
    top = list(islice(numbered, MAX_HEADER_LINES + MAX_LABEL_LINES + 1))
    lines = [line for _, line in top]
    data = next((at for at, line in enumerate(lines) if _has_amounts(line)), None)
    if data is not None and data < count:
        if not _heads_with_figures(lines[data], lines[count:], 0 < ruled >= len(bands) - 2):
            count = data
    elif data is not None and not count:
        count = _count_above_figures(lines[:data])
    elif data and (not ruled or top[data - 1][0] != top[data][0]):
        is_unlabelled = all(
            line[0].first and (len(line) > 1 or line[0].fragment.text[0] == "(") for line in lines[count:data]
        )
        count = data if is_unlabelled and not _figure_columns(lines[count:data]) else count
    while 0 < count < len(lines) and _is_label(lines[count - 1]):
        is_apart = count > 1 and top[count - 2][0] != top[count - 1][0] and not _is_label(lines[count - 2])
        opens_row = top[count - 1][0] == top[count][0] and lines[count][0].fragment.text[0].islower()
        if not (is_apart or opens_row or lines[count - 1][0].fragment.text[-1] == ":"):
            break
        count -= 1
    return 0 if count and (_are_fields(lines) or _has_codes_like(lines[0], lines[count:])) else count


def _has_codes_like(first: Entries, body: list[Entries]) -> bool:
    """Tell whether a plain first line has dates or codes of the form that the next row has under them."""
    if not body or first[-1].fragment.bold or first[-1].fragment.style != body[0][-1].fragment.style:
        return False
    below = {entry.first: entry.fragment.text for entry in body[0]}
    return any(
        not is_number(text := entry.fragment.text)
        and text != (form := _DIGITS.sub("0", text))
        and form == _DIGITS.sub("0", below.get(entry.first, ""))
        for entry in first
    )


def _has_amounts(line: Entries) -> bool:
    """Tell whether it has an amount after a label, or two amounts."""
    amounts = (entry for entry in line if entry.first and is_amount(entry.fragment.text))
    return any(islice(amounts, line[0].first > 0, None))


def _heads_with_figures(line: Entries, body: list[Entries], is_ruled_off: bool) -> bool:
    """Rates and sizes may head columns, if the table's only inner ruling or bold type sets them apart."""
    texts = [entry.fragment.text for entry in line if entry.first]
    is_bold = line[-1].fragment.bold and not any(row[-1].fragment.bold for row in body)
    return (is_ruled_off or is_bold) and not any(is_number(text) and has_currency(text) for text in texts)


def _count_above_figures(lines: list[Entries]) -> int:
    """Count the lines down to the last that has words right of the labels, unless they are rows too."""
    count = max((at for at, line in enumerate(lines, 1) if line[-1].first), default=0)
    labelled = sum(len(line) > 1 and not line[0].first for line in lines[:count])
    return 0 if labelled > MAX_LABEL_LINES or _figure_columns(lines[:count]) else count


def _is_label(line: Entries) -> bool:
    return len(line) == 1 and not line[0].first


def _are_fields(lines: list[Entries]) -> bool:
    """Tell whether the first line is one or two labels with their values, set like those of a line below."""

    def is_field(line: Entries) -> bool:
        cells = [entry.fragment for entry in line]
        is_paired = len(line) in (2, 4) and line[0].first == 0 and line[1].first == 1
        return is_paired and all(
            (label.bold and not value.bold) or (label.text[-1] == ":" and value.text[-1] != ":")
            for label, value in zip(cells[::2], cells[1::2], strict=True)
        )

    return is_field(lines[0]) and max(map(len, lines)) == len(lines[0]) and any(map(is_field, lines[1:]))


def _count_header_bands(bands: list[Band], placed: list[list[Entries]], width: float) -> int:
    """Return the bands above the first ruling across the table, and the next too if they end in group
    headers.
    """
    lines: list[Entries] = []
    count = 0
    for index, band in enumerate(bands[1:], 1):
        lines += placed[index - 1]
        if len(lines) > MAX_HEADER_LINES or sum(map(_is_data_row, lines)) > 1:
            break
        if lines and sum(end - start for _, start, end in band.rulings) >= MIN_FULL_RULING * width:
            count = index
            if not _heads_groups(lines[-1]) or _figure_columns(list(filter(_is_data_row, placed[index]))):
                break
    return 0 if count == 1 and len(bands) >= MIN_PLAIN_ROWS and _is_plain_row(*placed[:2]) else count


def _count_header_lines(lines: list[Entries]) -> int:
    """Count the bold lines at the top, or else those above the first row of figures."""
    if len(lines) >= MIN_PLAIN_ROWS and lines[1][-1].fragment.bold and _heads_entries(lines):
        return 1
    bold = labels = 0
    for count, line in enumerate(lines[: MAX_HEADER_LINES + 1]):
        gap = gap_between(lines[count - 1], line) if count else 0.0
        is_subheading = len(line) == 1 and not line[0].first and gap > 0
        if bold == count and not is_subheading and all(entry.fragment.bold for entry in line):
            bold += 1
        elif bold == count > 0 and (gap > MAX_HEADER_GAP_EM or _is_plain_and_labelled(line)):
            return bold
        elif is_subheading or _is_data_row(line):
            return count if labels <= 1 else bold
        labels += not line[0].first and not line[0].fragment.text[0].islower()
    return bold if bold < min(len(lines), MAX_HEADER_LINES) else 0


def _heads_entries(lines: list[Entries]) -> bool:
    """Tell whether plain words stand over rows that are all bold, as the entries of a form are."""
    return not any(e.fragment.bold or is_number(e.fragment.text) for e in lines[0]) and all(
        len(line) <= len(lines[0]) and all(entry.fragment.bold for entry in line) for line in lines[1:]
    )


def header_levels(lines: list[Entries]) -> list[Entries]:
    levels: list[Entries] = []
    spans: dict[int, tuple[int, int]] = {}
    for line in lines:
        if not levels or _starts_level(line, levels[-1], spans):
            levels.append([])
            spans = {}
        levels[-1] += line
        for entry in line:
            if entry.first < entry.last or entry.first not in spans:
                spans |= dict.fromkeys(range(entry.first, entry.last + 1), (entry.first, entry.last))
    return levels


def _starts_level(line: Entries, level: Entries, spans: dict[int, tuple[int, int]]) -> bool:
    """Tell whether headers stand apart, or under one that spans them, or where the level has none.

    `spans` gives, for a column, the first and last column of the level's header over it.
    """
    if gap_between(level, line) > MAX_HEADER_GAP_EM and len(line) > len(set(spans.values())):
        return True
    headers = [entry for entry in line if entry.first]
    if len(headers) > len(level) and all(_is_off_centre(entry, headers) for entry in level):
        return True
    if headers and not any(entry.first in spans for entry in headers):
        # Headers of two lines and of one, centred on each other, are only half a line apart.
        above = [entry for entry in level if entry.first]
        return bool(above) and gap_between(above, headers) >= -0.01
    groups = [spans[e.first] for e in line if e.first in spans and spans[e.first] != (e.first, e.last)]
    is_finer = len(line) > len(set(spans.values())) and any(first < last for first, last in groups)
    return is_finer or len(groups) > len(set(groups))


def _is_off_centre(upper: Entry, headers: Entries) -> bool:
    """Tell whether it stands over a header in its column, and is not in line with it as its rest would be."""
    return any(
        misalignment(upper.fragment, entry.fragment) > MIN_GROUP_OFFSET_EM
        for entry in headers
        if entry.first == upper.first
    )


def _is_plain_and_labelled(line: Entries) -> bool:
    return len(line) > 1 and not line[0].first and not any(entry.fragment.bold for entry in line)


def _heads_groups(line: Entries) -> bool:
    return any(0 < entry.first < entry.last for entry in line) or (len(line) == 1 and line[0].first > 0)


def _is_plain_row(first: list[Entries], second: list[Entries]) -> bool:
    """A table that is carried over from the last page may start with a row like any other."""
    figures = _figure_columns(first)
    return bool(figures) and figures == _figure_columns(second) and not first[0][-1].fragment.bold


def _figure_columns(lines: list[Entries]) -> set[int]:
    return {e.first for line in lines for e in line if e.first and is_figure(e.fragment.text)}


def _is_data_row(line: Entries) -> bool:
    """Tell whether it is a label or figure in the first column, and a figure in another."""
    return line[0].first == 0 and any(e.first and is_number(e.fragment.text) for e in reversed(line))
