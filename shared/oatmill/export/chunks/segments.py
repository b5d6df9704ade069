"""A document's body as segments: the headings, paragraphs and table rows that chunks are packed from."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from oatmill.export.grid import to_rows
from oatmill.export.markdown import pipe_row
from oatmill.geometry import Box
from oatmill.model import FURNITURE, Cell, Element, Line, Section

# Where a line starts and ends in its segment's text, and where it is on the page.
Place = tuple[int, int, Box]


class Segment(Struct):
    role: Literal["heading", "prose", "table_header", "row"]
    text: str
    page_number: int
    heading_path: tuple[str, ...]
    places: list[Place]
    gap: str = "\n\n"  # between it and the segment before
    header: "Segment | None" = None  # of a row's table


def read_segments(sections: Iterable[Section]) -> Iterator[list[Segment]]:
    """Yield the segments of each element that is part of the body."""
    headings: list[tuple[int, str]] = []
    path: tuple[str, ...] = ()
    for section in sections:
        for element in section.elements:
            text = element.text.strip()
            if not text or element.kind in FURNITURE:
                continue
            if element.cells:
                yield _table(element, path)
                continue
            if is_heading := element.kind == "heading":
                headings = [outer for outer in headings if outer[0] < element.level]
                headings.append((element.level, " ".join(text.split())))
                path = tuple(title for _, title in headings)
            places = _places(element.lines, -element.text.index(text[0]))
            yield [Segment("heading" if is_heading else "prose", text, element.page_number, path, places)]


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
    text, places = _rows(rows[:depth], width)
    text += "\n" + pipe_row(["---"] * width)
    header = Segment("table_header", text, table.page_number, path, places)
    body = (_rows([row], width) for row in rows[depth:] if any(cell.text for cell in row))
    segments = [Segment("row", text, table.page_number, path, places, "\n", header) for text, places in body]
    if not segments:
        header.role = "prose"
    return [header, *segments]


def _rows(rows: Sequence[Sequence[Cell]], width: int) -> tuple[str, list[Place]]:
    lines: list[str] = []
    places: list[Place] = []
    for row in rows:
        texts, start = [""] * width, sum(map(len, lines)) + len(lines) + len("| ")
        for cell in row:
            text = texts[cell.column] = " ".join(cell.text.split())
            at = start + cell.column * len(" | ")
            size = len(text) + text.count("|")
            places += [(at, at + size, line.box) for line in cell.lines if line.box]
            start += size
        lines.append(pipe_row(texts))
    return "\n".join(lines), places
