"""Tables as data, and the `csv` export. A table that runs over pages is one."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from msgspec import Struct

from oatmill.export.grid import column_names, header_and_body, row_texts
from oatmill.export.interface import Contents, Files
from oatmill.export.table_parts import carries_on
from oatmill.model import Cell, Element, Section
from oatmill.model.grid import count_columns

# A spreadsheet runs a cell that starts with one of these, in their wide forms too.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_CURRENCY = "[$€£¥₹]"
_is_signed_number = re.compile(
    rf"[-+−] ?{_CURRENCY}? ?(?:\d+(?:[.,'’]\d+| \d{{3}})*|[.,]\d+)(?:[eE][-+]?\d+)? ?(?:%|{_CURRENCY})?"
).fullmatch


class Table(Struct, frozen=True):
    """A table's text, with a string for each column in every row."""

    pages: list[int]
    caption: str | None
    header: list[str]  # each column's levels, joined by spaces; empty if the table has no header
    rows: list[list[str]]

    def to_csv(self) -> str:
        """Return what the `csv` export writes for this table."""
        return _as_csv(self)

    def to_pandas(self) -> Any:
        """Return a `pandas.DataFrame` of strings. Raises `ImportError` if pandas is not installed."""
        try:
            pandas = import_module("pandas")
        except ImportError as error:
            message = "to_pandas needs pandas. Install it with 'pip install pandas', or use to_csv or rows."
            raise ImportError(message, name="pandas") from error
        return pandas.DataFrame(self.rows, columns=self.header or None)


def write(contents: Contents) -> Files:
    for parts in _each_table(contents.sections()):
        yield (_as_csv(part).encode() for part in parts)


def read_tables(sections: Iterable[Section]) -> Iterator[Table]:
    for parts in map(list, _each_table(sections)):
        yield Table(
            pages=[page for part in parts for page in part.pages],
            caption=next((part.caption for part in parts if part.caption), None),
            header=parts[0].header,
            rows=[row for part in parts for row in part.rows],
        )


def _each_table(sections: Iterable[Section]) -> Iterator[Iterator[Table]]:
    """Yield the parts of each table, of which only the first has a header."""
    for _, parts in groupby(_numbered_parts(sections), itemgetter(0)):
        yield map(itemgetter(1), parts)


def _numbered_parts(sections: Iterable[Section]) -> Iterator[tuple[int, Table]]:
    number, last = 0, None
    for element in chain.from_iterable(section.elements for section in sections):
        if element.cells and element.kind == "table":
            is_first = not carries_on(last, element)
            number, last = number + is_first, element
            yield number, _part(element, is_first)


def _part(table: Element, is_first: bool) -> Table:
    (header, body), width = header_and_body(table.cells), count_columns(table.cells)
    names = (
        column_names(header, width, lambda cell: " ".join(cell.text.split())) if header and is_first else []
    )
    return Table(
        [table.page_number], table.caption or None, names, [row_texts(row, width, _text) for row in body]
    )


def _text(cell: Cell) -> str:
    return "\n".join(cell.text.strip().splitlines())


def _as_csv(table: Table) -> str:
    rows = [table.header, *table.rows] if table.header else table.rows
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(text: str) -> str:
    """Write a number so that a spreadsheet takes it for one, and a formula so that it does not run."""
    if _is_signed_number(text):
        return text.replace("−", "-")
    # Dashes alone stand for nothing.
    return f"'{text}" if text.startswith(_FORMULA_STARTS) and text.strip("-") else text
