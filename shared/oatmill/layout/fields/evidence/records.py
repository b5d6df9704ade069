"""Weigh against pairs in a table of data, whose cells are named by its columns, not by their neighbours."""

import re
from collections import Counter, defaultdict

from oatmill.geometry import Rect
from oatmill.layout.fields.kinds import COLONS, CURRENCIES, is_figure
from oatmill.layout.fields.pair import DECISIVE, Pair, Place
from oatmill.layout.fields.phrases import Phrase
from oatmill.layout.tables import Table, TableCell, split_off_tables
from oatmill.layout.text.fragments import words_to_fragments
from oatmill.model import Sheet
from oatmill.model.marks import TICKED, UNTICKED

# A row with fewer filled cells may be a label and its value, as a total is.
MIN_RECORD_CELLS = 3
# One row of figures under a header is a row of fields.
MIN_RECORDS = 2
# A column of data has a figure in at least this share of the records.
MIN_FIGURE_SHARE = 0.6
# Subtotals and notes may stand between the records, but at least this share of the rows is full.
MIN_FULL_SHARE = 0.3
# More rows than this over the first full one are not its header.
MAX_HEADER_ROWS = 3
# Two typed spaces after a colon are no wider.
MAX_RUN_IN_GAP_EM = 1.5
# A table with labels or boxes in more of its rows than this lays out a form.
MAX_FORM_SHARE = 0.3

_LABEL = re.compile(rf".*[{COLONS}]$|[^\d{COLONS}]{{2,20}}[{COLONS}] ")


def find_records(sheet: Sheet) -> list[Rect]:
    """Return each table of data from its header to its last record, and so without its totals."""
    tables, _ = split_off_tables(words_to_fragments(sheet.words), sheet) if sheet.words else ([], [])
    return [rect for table in tables if (rect := _records_of(table))]


def weigh_records(pair: Pair, records: list[Rect]) -> float:
    """What is entered, led to by dots, or written after a colon is a field in a table too."""
    key, value = pair.key, pair.value
    is_run_in = value.margin <= key.left or 0 <= value.left - key.right < MAX_RUN_IN_GAP_EM * key.size
    is_labelled = key.has_colon and pair.place is Place.BESIDE and value.is_figure
    if (
        value.entered
        or key.has_leader
        or is_labelled
        or ((key.has_colon or key.text[-1] == "#") and is_run_in)
    ):
        return 0.0
    return -2 * DECISIVE * any(_is_in(key, rect) or _is_in(value, rect) for rect in records)


def _is_in(phrase: Phrase, rect: Rect) -> bool:
    left, top, right, bottom = rect
    return left < (phrase.left + phrase.right) / 2 < right and top < (phrase.top + phrase.bottom) / 2 < bottom


def _records_of(table: Table) -> Rect | None:
    rows: dict[int, dict[int, str]] = defaultdict(dict)
    for cell in table.cells:
        if (text := _text_of(cell)) and text not in CURRENCIES:
            for row in range(cell.row, cell.row + cell.row_span):
                rows[row][cell.column] = text
    full = {at: row for at, row in rows.items() if len(row) >= MIN_RECORD_CELLS}
    records = {at: row for at, row in full.items() if any(map(is_figure, row.values()))}
    if len(records) < MIN_RECORDS or sum(map(_is_of_form, full.values())) > MAX_FORM_SHARE * len(full):
        return None
    figures = Counter(column for row in records.values() for column, text in row.items() if is_figure(text))
    if max(figures.values()) < max(MIN_FIGURE_SHARE * len(full), MIN_RECORDS):
        return None
    # Totals with a note or an address beside them fill far fewer cells than the records do.
    widest = max(map(len, records.values()))
    first, last = min(full), max(at for at, row in records.items() if 2 * len(row) > widest)
    if len(full) <= MIN_RECORDS or len(full) < MIN_FULL_SHARE * sum(first <= at <= last for at in rows):
        return None
    top = table.ys[0 if first < MAX_HEADER_ROWS else first]
    return (table.xs[0], top, table.xs[-1], table.ys[last + 1])


def _text_of(cell: TableCell) -> str:
    return " ".join([fragment.text for fragment in cell.fragments])


def _is_of_form(row: dict[int, str]) -> bool:
    """Tell whether it has a box or a label with a colon, or labels and figures take turns in it."""
    texts = [row[column] for column in sorted(row)]
    if any(TICKED in text or UNTICKED in text or text[0] in COLONS for text in texts) or _LABEL.match(
        texts[0]
    ):
        return True
    return len(texts) % 2 == 0 and is_figure(texts[1]) and not any(map(is_figure, texts[::2]))
