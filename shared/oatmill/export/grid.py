"""A table's cells, row by row, for the exports that draw it."""

import re
from collections.abc import Callable, Sequence
from html import escape
from itertools import chain, groupby
from operator import attrgetter

from oatmill.export.links import edges, safe_links
from oatmill.model import Cell, Link
from oatmill.model.grid import count_header_rows
from oatmill.model.strikes import unmarked

Rows = list[list[Cell]]

# What HTML escapes, and what `splitlines` splits at.
_needs_markup = re.compile(r"[&<>\n-\r\x1c-\x1e\x85\u2028\u2029]").search
_TAGS = {"link_end": "</a>", "strike_start": "<del>", "strike_end": "</del>"}


def has_spans(cells: Sequence[Cell]) -> bool:
    return any(cell.row_span > 1 or cell.column_span > 1 for cell in cells)


def to_rows(cells: Sequence[Cell]) -> Rows:
    """Return the cells that start in each row, with an empty one for each place that no cell covers."""
    listed = [list(row) for _, row in groupby(cells, attrgetter("row"))]
    if _is_tiled(listed):
        return listed
    starts = {(cell.row, cell.column): cell for cell in cells}
    covered = {
        (cell.row + down, cell.column + across)
        for cell in cells
        for down in range(cell.row_span)
        for across in range(cell.column_span)
    }
    columns = range(max(column for _, column in covered) + 1)
    return [
        [
            starts.get((row, column)) or Cell(row, column)
            for column in columns
            if (row, column) in starts or (row, column) not in covered
        ]
        for row in range(max(row for row, _ in covered) + 1)
    ]


def header_and_body(cells: Sequence[Cell]) -> tuple[Rows, Rows]:
    rows, depth = to_rows(cells), count_header_rows(cells)
    return rows[:depth], rows[depth:]


def _is_tiled(rows: Rows) -> bool:
    """Tell whether the cells leave no place open, as those of a PDF never do."""
    width = sum([cell.column_span for cell in rows[0]])
    places = sum([cell.row_span * cell.column_span for row in rows for cell in row])
    right = max([row[-1].column + row[-1].column_span for row in rows])
    bottom = max([cell.row + cell.row_span for row in rows for cell in row])
    return places == width * len(rows) and right == width and bottom == len(rows)


def column_names(header: Rows, width: int, text_of: Callable[[Cell], str]) -> list[str]:
    """Return for each column the text of all the header cells over it, from the top down."""
    names: list[list[str]] = [[] for _ in range(width)]
    for cell in chain.from_iterable(header):
        if text := text_of(cell):
            for column in range(cell.column, cell.column + cell.column_span):
                names[column].append(text)
    return [" ".join(levels) for levels in names]


def row_texts(row: Sequence[Cell], width: int, text_of: Callable[[Cell], str]) -> list[str]:
    """Return a text for each column. A spanning cell's is in its first place only, so that sums hold."""
    texts = [""] * width
    for cell in row:
        texts[cell.column] = text_of(cell)
    return texts


def html_rows(rows: Rows) -> str:
    """Write a line for each row and no blank one, which would end the table in Markdown."""
    return "".join(f"<tr>{''.join(map(_html_cell, row))}</tr>\n" for row in rows)


def _html_cell(cell: Cell) -> str:
    tag = "th" if cell.header else "td"
    text = cell.text
    if cell.row_span == cell.column_span == 1 and not (cell.links or cell.strikes or _needs_markup(text)):
        return f"<{tag}>{text.strip()}</{tag}>"
    spans = f' rowspan="{cell.row_span}"' * (cell.row_span > 1)
    spans += f' colspan="{cell.column_span}"' * (cell.column_span > 1)
    markup = _html_text(*unmarked(cell)) if cell.links or cell.strikes else escape(text, False)
    return f"<{tag}{spans}>{'<br>'.join(markup.strip().splitlines())}</{tag}>"


def _html_text(text: str, links: Sequence[Link]) -> str:
    live = list(safe_links(text, links))
    markup, done, waiting = "", 0, iter(live)
    for at, edge in edges(text, live, links):
        markup += escape(text[done:at], False) + (
            _TAGS.get(edge) or f'<a href="{escape(next(waiting).url)}">'
        )
        done = at
    return markup + escape(text[done:], False)
