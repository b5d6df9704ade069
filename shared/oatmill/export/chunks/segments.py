"""A document's body as segments: the headings, paragraphs and table rows that chunks are packed from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Literal

from msgspec import Struct

from oatmill.export.grid import to_rows
from oatmill.export.markdown import pipe_row
from oatmill.geometry import Box
from oatmill.model import FURNITURE, Cell, Element, Line, Section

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


def read_segments(sections: Iterable[Section]) -> Iterator[list[Segment]]:
    """Yield the segments of each element that is part of the body."""
    headings: list[tuple[int, str]] = []
    path: tuple[str, ...] = ()
    for section in sections:
        for element in section.elements:
            is_code = element.kind == "code"
            text = element.text.rstrip().lstrip("\n") if is_code else element.text.strip()
            if not text or element.kind in FURNITURE:
                continue
            if element.cells:
                yield _table(element, path)
                continue
            if is_heading := element.kind == "heading":
                headings = [outer for outer in headings if outer[0] < element.level]
                headings.append((element.level, " ".join(text.split())))
                path = tuple(title for _, title in headings)
            role: Role = "heading" if is_heading else "code" if is_code else "prose"
            cut = element.text.index(text[0])
            strikes = [(start - cut, end - cut) for start, end in element.strikes]
            yield [
                Segment(role, text, element.page_number, path, _places(element.lines, -cut), strikes=strikes)
            ]


def _places(lines: Sequence[Line], start: int) -> list[Place]:
    places = []
    for line in lines:
        if line.box:
            places.append((start, start + len(line.text.rstrip()), line.box))
        start += len(line.text)
    return places


def _table(table: Element, path: tuple[str, ...]) -> list[Segment]:
    """Write a pipe table, in which a spanning cell's text is in the first place that it covers."""
    rows = to_rows(table.cells)
    width = max(cell.column + cell.column_span for cell in table.cells)
    depth = next((n for n, row in enumerate(rows) if not all(c.header for c in row if c.text)), 0) or 1
    text, places, strikes = _rows(rows[:depth], width)
    text += "\n" + pipe_row(["---"] * width)
    header = Segment("table_header", text, table.page_number, path, places, strikes=strikes)
    body = (_rows([row], width) for row in rows[depth:] if any(cell.text for cell in row))
    segments = [
        Segment("row", text, table.page_number, path, places, "\n", header, strikes)
        for text, places, strikes in body
    ]
    if not segments:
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
