"""A document's body as segments: the headings, paragraphs and table rows that chunks are packed from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Literal

from msgspec import Struct

from oatmill.export.grid import header_and_body
from oatmill.export.markdown import pipe_row
from oatmill.export.table_parts import carries_on
from oatmill.geometry import Box
from oatmill.model import FURNITURE, Cell, Element, Line
from oatmill.model.grid import count_columns

# Where a line starts and ends in its segment's text, and where it is on the page.
Place = tuple[int, int, Box]
Role = Literal["heading", "prose", "code", "table_header", "row"]

_SPACES = re.compile(r"\s+")


class Segment(Struct):
    role: Role
    text: str
    page_number: int
    heading_path: tuple[str, ...]
    places: list[Place]
    gap: str = "\n\n"  # between it and the segment before
    header: "Segment | None" = None  # of a row's table
    strikes: Sequence[tuple[int, int]] = ()  # as an element's
    table: int = 0  # the same number for the header and rows of one table, over all its pages
    is_stand_in: bool = False  # a header that its page does not print: an earlier page's, or an empty one


def read_segments(elements: Iterable[Element]) -> Iterator[list[Segment]]:
    """Yield the segments of each element that is part of the body."""
    headings: list[tuple[int, str]] = []
    path: tuple[str, ...] = ()
    tables = _Tables()
    for element in elements:
        is_code = element.kind == "code"
        text = element.text.rstrip().lstrip("\n") if is_code else element.text.strip()
        if not text or element.kind in FURNITURE:
            continue
        if element.cells:
            yield tables.segments(element, path)
            continue
        if is_heading := element.kind == "heading":
            headings = [outer for outer in headings if outer[0] < element.level]
            headings.append((element.level, " ".join(text.split())))
            path = tuple(title for _, title in headings)
        role: Role = "heading" if is_heading else "code" if is_code else "prose"
        cut = element.text.index(text[0])
        strikes = [(start - cut, end - cut) for start, end in element.strikes]
        yield [Segment(role, text, element.page_number, path, _places(element.lines, -cut), strikes=strikes)]


def _places(lines: Sequence[Line], start: int) -> list[Place]:
    places = []
    for line in lines:
        if line.box:
            places.append((start, start + len(line.text.rstrip()), line.box))
        start += len(line.text)
    return places


class _Tables:
    """Writes pipe tables, and remembers the header of one that runs over pages."""

    def __init__(self) -> None:
        self._count = 0
        self._last: Element | None = None
        self._header: Segment | None = None

    def segments(self, table: Element, path: tuple[str, ...]) -> list[Segment]:
        """Return the header and the rows. A spanning cell's text is in the first place that it covers."""
        (head, body), width = header_and_body(table.cells), count_columns(table.cells)
        page, is_first = table.page_number, not carries_on(self._last, table)
        self._count, self._last = self._count + is_first, table
        text, places, strikes = _rows(head or [[]], width)
        text += "\n" + pipe_row(["---"] * width)
        if self._header and not is_first:
            # Only what this page prints of the header is cited.
            text, strikes = self._header.text, list(self._header.strikes)
            places = [(0, len(text), box) for _, _, box in places]
        header = self._header = Segment(
            "table_header", text, page, path, places, strikes=strikes, table=self._count, is_stand_in=not head
        )
        rows = (_rows([row], width) for row in body if any(cell.text for cell in row))
        segments = [
            Segment("row", text, page, path, places, "\n", header, strikes, self._count)
            for text, places, strikes in rows
        ]
        if not segments and not table.runs_on:
            header.role = "prose"
        return [header, *segments]


def _rows(rows: Sequence[Sequence[Cell]], width: int) -> tuple[str, list[Place], list[tuple[int, int]]]:
    lines: list[str] = []
    places: list[Place] = []
    strikes: list[tuple[int, int]] = []
    for row in rows:
        texts, start = [""] * width, sum(map(len, lines)) + len(lines) + len("| ")
        for cell in row:
            text = texts[cell.column] = " ".join(cell.text.split())
            at = start + cell.column * len(" | ")
            size = len(text) + text.count("|")
            places += [(at, at + size, line.box) for line in cell.lines if line.box]
            if cell.strikes:
                strikes += _strikes_in_row(cell, at)
            start += size
        lines.append(pipe_row(texts))
    return "\n".join(lines), places, strikes


def _strikes_in_row(cell: Cell, at: int) -> list[tuple[int, int]]:
    """Return where a cell's strikes are once written from `at`, with single spaces and escaped pipes."""
    cuts = [0, *(edge for strike in cell.strikes for edge in strike)]
    pieces = [_SPACES.sub(" ", cell.text[start:end]).replace("|", "\\|") for start, end in pairwise(cuts)]
    pieces[0] = pieces[0].lstrip()
    edges = list(accumulate(map(len, pieces), initial=at))
    return list(zip(edges[1::2], edges[2::2], strict=True))
