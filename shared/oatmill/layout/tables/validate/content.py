"""Tell a table from a list, contents, a formula, addresses and columns of prose."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import islice, pairwise, starmap, takewhile

from oatmill.layout.lexicon import PAGE_WORDS, POSTAL_LINE
from oatmill.layout.tables.region import FreeText, Region
from oatmill.layout.tables.structure.colon_rows import has_lone_colons
from oatmill.layout.tables.structure.entries import misalignment
from oatmill.layout.tables.structure.rows import Row
from oatmill.layout.tables.table import TableCell
from oatmill.layout.tables.validate.charts import has_flush_amounts
from oatmill.layout.tables.validate.panels import are_call_outs, is_framed_text, is_narrow_text
from oatmill.layout.tables.wording import (
    has_maths,
    is_amount,
    is_bullet,
    is_long,
    is_marker,
    is_number,
    names_table,
)
from oatmill.layout.text.fragments import Fragment

# The share of the places that have text, in a table with rulings and in one without.
MIN_FILLED_RULED, MIN_FILLED_BORDERLESS = 0.3, 0.55
# A grid without a word is a plot with its labels, unless it is this full and this large.
MIN_FILLED_WORDLESS = 0.85
MIN_WORDLESS_CELLS = {"grid": 6, "rulings": 9, "text": 15}
# In a table of contents, this share of the lines ends in a page number, and as many of those rise.
MIN_PAGE_SHARE = 0.85
# OCR often misreads a page number that stands alone, and is then less sure than this.
MIN_SURE_CONFIDENCE, MAX_PAGE_DIGITS = 0.8, 3
# A column is of one kind if this share of its cells is.
MIN_KIND_SHARE = 0.7
# A formula has a relation or an operator in at least this share of its cells.
MIN_FORMULA_SHARE = 0.2
# Two rows line up by chance; three seldom do.
MIN_ROWS = 3
# A caption starts within this many lines of its table, and this near.
MAX_CAPTION_LINES, MAX_CAPTION_DISTANCE_EM = 3, 6.0
# Lines of a column start, end or are centred alike to within this.
MAX_MISALIGNMENT_EM = 0.3
# Between rulings, a column's first cells are enough to tell how it is aligned.
MAX_SAMPLE = 12
# A closing bracket or a spaced per cent sign hangs this far past the figures of its column.
MAX_HANG_EM = 1.5
# No more addresses than this stand side by side.
MAX_ADDRESS_BLOCKS = 3
# A ruling between two rows covers this share of the table's width.
MIN_RULED_SHARE = 0.8

_has_digit = re.compile(r"\d").search
_has_word = re.compile(r"[^\W\d_]{2}|[\u3040-\ud7ff]").search
_has_long_word = re.compile(r"[^\W\d_]{3}|[\u3040-\ud7ff]").search
_is_page_number = re.compile(r"\d{1,3}|[ivxlc]{1,6}").fullmatch
_hangs = re.compile(r"\d ?(?:[)%*-]+|CR|DR)$").search
_has_unit = re.compile(r"[-–−+<>~*$€£¥(. ]*\d[\d., ]*\S{0,4}").fullmatch
_is_figure_or_code = re.compile(r"[<>≤≥~ ]*[A-Z]{0,3}[\d ./%-]*\d%?").fullmatch

# The cells of a column that have text.
Column = list[TableCell]


def is_table(cells: list[TableCell], rows: list[Row], region: Region, free: FreeText) -> bool:
    """The less is drawn, the more the text must look like a table's."""
    filled = [cell for cell in cells if cell.fragments]
    columns = _by_column(filled)
    evidence = region.evidence
    if len(columns) == 1:
        return evidence == "grid" and _is_ladder(cells, filled)
    if is_framed_text(filled, rows):
        return False
    if evidence != "text" and len(filled) < len(cells) and _is_blank_form(cells, region):
        return True
    full_rows = sum([count > 1 for count in Counter([cell.row for cell in filled]).values()])
    if full_rows < 2 or not _is_filled(cells, filled, region) or _is_running_text(columns, rows, region):
        return False
    if evidence == "text" and (are_call_outs(region) or all(map(is_narrow_text, columns))):
        return False
    if evidence == "grid":
        # The figures on a chart's bars leave most of its gridlines' places empty, and have no header.
        return not (is_amount(filled[0].fragments[0].text) and 2 * len(filled) <= len(rows) * len(columns))
    if _is_list(columns) or _is_contents(columns):
        return False
    body = filled if evidence == "text" else [cell for cell in filled if not cell.header]
    if (evidence == "text" or full_rows <= MIN_ROWS) and min(
        _share(body, has_maths), _share(filled, has_maths)
    ) >= MIN_FORMULA_SHARE:
        return False
    if evidence == "rulings":
        return 2 * sum(_is_aligned(column[:MAX_SAMPLE]) for column in columns) > len(columns)
    if _are_addresses(columns) and not has_lone_colons(region.lines):
        return False
    is_header_alone = len(rows) <= MIN_ROWS and all(cell.fragments[0].bold for cell in filled)
    return (
        not is_header_alone
        and _are_aligned(columns, region)
        and (_stands_without_rulings(columns, filled, full_rows) or _is_announced(region, rows, free))
    )


def _is_quantity(text: str) -> bool:
    return bool(_has_unit(text) or is_number(text))


def _by_column(filled: list[TableCell]) -> list[Column]:
    columns: dict[int, Column] = defaultdict(list)
    for cell in filled:
        columns[cell.column].append(cell)
    return [columns[index] for index in sorted(columns)]


def _share(cells: list[TableCell], test: Callable[[str], object]) -> float:
    return sum([bool(test(cell.fragments[0].text)) for cell in cells]) / max(len(cells), 1)


def _is_filled(cells: list[TableCell], filled: list[TableCell], region: Region) -> bool:
    share = len(filled) / sum([cell.row_span * cell.column_span for cell in cells])
    # The labels of a diagram's points and axes have a letter or two.
    has_word = _has_long_word if region.evidence == "grid" else _has_word
    if not any(has_word(fragment.text) for cell in filled for fragment in cell.fragments):
        # Nor do a table's figures gather several to a cell.
        share *= sum(len(cell.fragments) == 1 for cell in filled) / len(filled)
        return share >= MIN_FILLED_WORDLESS and len(filled) >= MIN_WORDLESS_CELLS[region.evidence]
    if region.evidence != "text" or not MIN_FILLED_RULED <= share < MIN_FILLED_BORDERLESS:
        return share >= MIN_FILLED_RULED
    # A ledger has a debit or a credit in each row, and lines that only describe.
    return has_flush_amounts(region.lines)


def _is_ladder(cells: list[TableCell], filled: list[TableCell]) -> bool:
    """Tell whether it is one column of short entries under a bold header."""
    is_short = all(len(cell.fragments) <= 2 for cell in filled)
    return len(filled) == len(cells) > MIN_ROWS and is_short and filled[0].fragments[0].bold


def _is_blank_form(cells: list[TableCell], region: Region) -> bool:
    """A table to fill in has a header over each column, and a label for each row or for none."""
    header = [cell for cell in takewhile(lambda cell: not cell.row, cells) if cell.column]
    if not all(cell.fragments for cell in header):
        return False
    body = [cell for cell in cells if cell.row]
    labels = [cell for cell in body if cell.column == 0]
    return (
        len(labels) > 1
        and _share(header, _has_word) > 0
        and 2 * len([cell for cell in body if cell.fragments and cell.column]) < len(body) - len(labels)
        and all(cell.row_span == cell.column_span == 1 for cell in body)
        and (region.evidence == "grid" or all(cell.header for cell in header))
        and len({bool(cell.fragments) for cell in labels}) == 1
    )


def _is_running_text(columns: list[Column], rows: list[Row], region: Region) -> bool:
    """Paragraphs side by side are a table only if rulings make rows of them."""
    for column in reversed(columns):
        lines = [fragment for cell in column for fragment in cell.fragments]
        if 2 * sum(map(is_long, lines)) <= len(lines):
            return False
    return sum(_is_ruled_off(row, region) for row in rows[1:]) < MIN_ROWS - rows[0].is_header


def _is_ruled_off(row: Row, region: Region) -> bool:
    return sum(end - start for _, start, end in row.rulings) > MIN_RULED_SHARE * (
        region.rect[2] - region.rect[0]
    )


def _is_list(columns: list[Column]) -> bool:
    if len(columns) != 2:
        return False
    return _share(columns[0], is_marker) == 1 and _share(columns[1], is_number) < 0.5


def _is_contents(columns: list[Column]) -> bool:
    """Titles, perhaps numbered, each with a page number no lower than the last."""
    ends = [cell.fragments[-1] for cell in columns[-1]]
    pages = [end.text for end in ends if not _is_misread(end)]
    if 2 * len(pages) <= len(ends):
        return False
    if pages[0].lower() in PAGE_WORDS:
        del pages[0]
    elif not _is_page_number(pages[0]):
        return False
    numbers = [int(page) for page in pages if page.isdecimal() and _is_page_number(page)]
    return (
        sum(bool(_is_page_number(page)) for page in pages) >= MIN_PAGE_SHARE * len(pages)
        and sum(a <= b for a, b in pairwise(numbers)) >= MIN_PAGE_SHARE * (len(numbers) - 1)
        and 2 * sum(bool(is_number(cell.fragments[-1].text)) for cell in columns[-2]) < len(columns[-2])
    )


def _is_misread(fragment: Fragment) -> bool:
    """Tell whether OCR was unsure of a word that is as short as a page number."""
    confidence = fragment.words[0].confidence
    return (
        confidence is not None and confidence < MIN_SURE_CONFIDENCE and len(fragment.text) <= MAX_PAGE_DIGITS
    )


def _are_aligned(columns: list[Column], region: Region) -> bool:
    """Beside a column of amounts a few may be out of line, as under an invoice's items the totals are."""
    astray = sum(not _is_aligned(column) for column in columns)
    return not astray or (2 * astray < len(columns) and has_flush_amounts(region.lines))


def _is_aligned(column: Column) -> bool:
    """Flush left, flush right or centred, but for a header and a few indents."""
    lines = [cell.fragments[0] for cell in column if cell.column_span == 1]
    in_line = list(starmap(_are_in_line, pairwise(lines[1:])))
    if 2 * sum(in_line) >= len(in_line):
        return True
    # Labels may take turns at a few indents.
    return not column[0].column and MIN_ROWS * len({round(line.left) for line in lines}) <= len(lines)


def _are_in_line(a: Fragment, b: Fragment) -> bool:
    off = misalignment(a, b)
    return off < MAX_MISALIGNMENT_EM or (off < MAX_HANG_EM and bool(_hangs(a.text)) != bool(_hangs(b.text)))


def _stands_without_rulings(columns: list[Column], filled: list[TableCell], row_count: int) -> bool:
    """Alignment alone needs a column of figures, or a bold header."""
    header = [cell for cell in filled if cell.row == 0]
    body = filled[len(header) :]
    is_headed = len(header) > 1 and all(cell.fragments[0].bold for cell in header)
    is_headed = is_headed and not all(cell.fragments[0].bold for cell in body)
    # A form sets its entries in bold, under plain headers.
    if len(header) > 2 and not any(cell.fragments[0].bold for cell in header):
        is_headed = row_count >= MIN_ROWS and all(cell.fragments[0].bold for cell in body)
    # The figures on a chart's bars wander from column to column.
    if MIN_ROWS * sum(c.column_span > 1 and bool(is_number(c.fragments[0].text)) for c in filled) > row_count:
        return False
    amounts = sum(_share([c for c in column if not c.header], is_amount) > 0.5 for column in columns[1:])
    if row_count < MIN_ROWS:
        is_headed = is_headed or (amounts > 0 and filled[0].header)
        if is_headed and amounts and len(columns) > 2:
            return True
        is_whole_row = len(body) == len(header) == len(columns) and _share(body, _is_figure_or_code) > 0
        return (
            is_headed and len(columns) > 2 and (is_whole_row or _share(body, _is_quantity) >= MIN_KIND_SHARE)
        )
    figures = _count_figure_columns(columns)
    if figures < 2 and _share(columns[0], lambda text: text.endswith(":")) >= MIN_KIND_SHARE:
        return False
    if figures:
        return is_headed or len(columns) > 2 or row_count > MIN_ROWS or amounts > 0
    return is_headed and (len(columns) > 2 or row_count > MIN_ROWS + 1) and not _are_blocks(columns, body)


def _count_figure_columns(columns: list[Column]) -> int:
    count = sum(len(c) >= MIN_ROWS and _share(c[1:], _is_quantity) >= MIN_KIND_SHARE for c in columns[1:])
    if count or (len(columns) <= MIN_ROWS and _share(columns[0], _has_digit) >= 0.5):
        return count
    # Figures among words, such as ranges and dates, count only if several columns have them.
    return int(sum(_share(column, _has_digit) >= MIN_KIND_SHARE for column in columns[1:]) > 1)


def _are_addresses(columns: list[Column]) -> bool:
    """Tell whether an address runs down a column over several rows, as in a letterhead or under "Bill to"."""
    if len(columns) > MAX_ADDRESS_BLOCKS or _share(columns[-1], is_amount) >= MIN_KIND_SHARE / 2:
        return False
    for column in columns:
        texts = [[line.text for line in cell.fragments] for cell in column]
        postal = sum(
            any(_has_digit(t) and " " in t and POSTAL_LINE.search(t) for t in cell) for cell in texts
        )
        # A column of addresses has one in each row but the header.
        if 0 < postal < len(column) - 1 and _share(column, _has_word) >= MIN_KIND_SHARE:
            return True
    return False


def _are_blocks(columns: list[Column], body: list[TableCell]) -> bool:
    """Lists or authors' addresses side by side, each under a bold name."""
    has_addresses = all(any("@" in f.text for cell in column for f in cell.fragments) for column in columns)
    return has_addresses or _share(body, lambda text: is_bullet(text[0])) >= MIN_KIND_SHARE


def _is_announced(region: Region, rows: list[Row], free: FreeText) -> bool:
    """Tell whether a ruling runs under the header, or a caption calls it a table."""
    _, top, _, bottom = region.rect
    for header, row in pairwise(rows):
        if header.is_header and not row.is_header and _is_ruled_off(row, region):
            return len(rows) >= MIN_ROWS or is_amount(row.entries[-1].fragment.text)
    reach = MAX_CAPTION_DISTANCE_EM * region.lines[0][0].size
    nearby = (line for step in (-1, 1) for line in islice(free.beyond(region, step), MAX_CAPTION_LINES))
    return any(names_table(line[0].text) and top - reach < line[0].top < bottom + reach for line in nearby)
