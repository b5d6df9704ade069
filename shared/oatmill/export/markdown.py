"""Markdown: CommonMark with pipe tables or HTML tables."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from oatmill.export.escaping import inline, is_suspect, line_start
from oatmill.export.grid import Rows, column_names, has_spans, header_and_body, html_rows, row_texts
from oatmill.export.interface import Contents, Files
from oatmill.export.table_parts import carries_on, rejoined
from oatmill.model import Cell, Element, Link, Section
from oatmill.model.grid import count_columns
from oatmill.model.marks import BULLETS, TICKED, UNTICKED
from oatmill.model.strikes import struck_phrases, unmarked
from oatmill.options import TableFormat

MAX_HEADING_LEVEL = 6
MIN_FENCE = 3
_TABLE_END = "</table>"

# A dash or a letter needs its space to count.
_BULLET = re.compile(rf"\s*(?:[{BULLETS}]\s*|[-‐‑‒–—−*+o→⇒]\s+)(?=\S)")
_NUMBER = re.compile(r"\s*([0-9]{1,9}[.)])\s+(?=\S)")
_CLOSING_HASHES = re.compile(r"(?<!\S)#+$")
_BACKTICKS = re.compile("`+")
_links_of = attrgetter("links")
_LINE_BREAK = re.compile(r"\r\n?|[\v\f\x1c-\x1e\x85\u2028\u2029]")


def write(contents: Contents) -> Files:
    options = contents.options
    yield map(str.encode, write_markdown(contents.sections(), options.page_markers, options.table_format))


def write_markdown(
    sections: Iterable[Section], page_markers: bool = False, table_format: TableFormat = "auto"
) -> Iterator[str]:
    """Yield pieces of at most a page. A table that runs over pages is one, unless the pages are marked."""
    return _by_page(sections, table_format) if page_markers else _running(sections, table_format)


def _by_page(sections: Iterable[Section], table_format: TableFormat) -> Iterator[str]:
    for position, section in enumerate(sections):
        text = _elements(section.elements, table_format)
        yield "\n" * (position > 0) + f"<!-- page {section.page_number} -->\n" + f"\n{text}\n" * bool(text)


def _running(sections: Iterable[Section], table_format: TableFormat) -> Iterator[str]:
    """A table's first part settles its format, so that no more than a page is ever held."""
    gap, last, is_open_html = "", None, False
    for elements in filter(None, rejoined(sections)):
        if carries_on(last, elements[0]):
            yield _further_rows(elements[0].cells, is_open_html)
        elif text := _elements(elements, table_format):
            yield f"{_TABLE_END}\n" * is_open_html + gap
            is_open_html = elements[-1].runs_on and text.endswith(f"\n{_TABLE_END}")
            yield text.removesuffix(_TABLE_END) if is_open_html else text + "\n"
            gap = "\n"
        last = elements[-1]
    yield f"{_TABLE_END}\n" * is_open_html


def _elements(elements: Iterable[Element], table_format: TableFormat) -> str:
    return "".join([before + own for _, before, own in each_element(elements, table_format)]).lstrip("\n")


def each_element(
    elements: Iterable[Element], table_format: TableFormat = "auto"
) -> Iterator[tuple[Element, str, str]]:
    """Yield each element of a page that has text, the gap before it, and its Markdown."""
    items = _OpenItems()
    for element in elements:
        if not element.text or element.text.isspace():
            continue
        if element.kind == "list_item":
            yield element, *items.add(element)
            continue
        items.close()
        if element.cells:
            yield element, "\n\n", _table(element.cells, table_format)
        elif element.kind == "heading":
            yield element, "\n\n", _heading(element)
        elif element.kind == "code":
            yield element, "\n\n", _fenced(element.text)
        else:
            yield element, "\n\n", _paragraph(*unmarked(element))


def pipe_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join([cell.replace("|", "\\|") for cell in cells]) + " |"


class _OpenItems:
    """The list items that the next one may be nested in."""

    def __init__(self) -> None:
        self._open: list[tuple[int, str]] = []  # each one's level and marker
        self._after_item = False

    def close(self) -> None:
        self._open, self._after_item = [], False

    def add(self, item: Element) -> tuple[str, str]:
        """Return the gap before an item, and its Markdown. With a label such as (a), it is a paragraph."""
        text, links = unmarked(item)
        marker, start = _marker(text)
        # A struck number before its successor is part of the text.
        if item.strikes and any(end <= start for _, end in struck_phrases(text, links)):
            marker, start = "", 0
        sibling = ""
        while self._open and self._open[-1][0] >= item.level:
            sibling = self._open.pop()[1]
        indent = " " * sum(len(outer) for _, outer in self._open)
        # A numbered list that starts right under a line of text must start at 1.
        tight = self._after_item and marker and (marker in ("- ", "1. ") or marker[-2:] == sibling[-2:])
        self._after_item = bool(marker)
        if marker:
            self._open.append((item.level, marker))
        links = [Link(max(link.start - start, 0), max(link.end - start, 0), link.url) for link in links]
        text = _paragraph(text[start:], links).replace("\n", "\n" + indent + " " * len(marker))
        return "\n" if tight else "\n\n", indent + marker + text


def _marker(text: str) -> tuple[str, int]:
    """Return an item's marker in Markdown, and where its own text starts."""
    if found := _BULLET.match(text):
        return "- ", found.end()
    if text.startswith((TICKED, UNTICKED)):
        return "- ", 0
    if found := _NUMBER.match(text):
        return f"{found[1]} ", found.end()
    return "", 0


def _lines(text: str, links: Sequence[Link]) -> list[str]:
    if text.isprintable():
        return [inline(text, links).strip()]
    text = _LINE_BREAK.sub(lambda found: "\n".rjust(len(found[0])), text)
    return [line for line in map(str.strip, inline(text, links).split("\n")) if line]


def _paragraph(text: str, links: Sequence[Link]) -> str:
    return "  \n".join(map(line_start, _lines(text, links)))


def _heading(element: Element) -> str:
    text = " ".join(_lines(*unmarked(element)))
    if text.endswith("#"):
        text = _CLOSING_HASHES.sub(r"\\\g<0>", text)
    return f"{'#' * min(max(element.level, 1), MAX_HEADING_LEVEL)} {text}"


def _fenced(code: str) -> str:
    fence = "`" * max(MIN_FENCE, max(map(len, _BACKTICKS.findall(code)), default=0) + 1)
    return "\n".join([fence, _LINE_BREAK.sub("\n", code).strip("\n"), fence])


def _table(cells: Sequence[Cell], table_format: TableFormat) -> str:
    header, body = header_and_body(cells)
    if table_format == "html" or (table_format == "auto" and has_spans(cells)):
        return f"<table>\n{html_rows(header + body)}{_TABLE_END}"
    if table_format == "auto":
        header, body = header[:1], header[1:] + body
    # A pipe table has exactly one row of header: an empty one, rather than a row of data.
    width = count_columns(cells)
    head = pipe_row(column_names(header, width, _pipe_cell))
    return "\n".join([head, pipe_row(["---"] * width), *_pipe_rows(body, width)])


def _further_rows(cells: Sequence[Cell], is_html: bool) -> str:
    _, body = header_and_body(cells)
    return (
        html_rows(body)
        if is_html
        else "".join([f"{row}\n" for row in _pipe_rows(body, count_columns(cells))])
    )


def _pipe_rows(rows: Rows, width: int) -> list[str]:
    return [_pipe_cells(row, width) for row in rows]


def _pipe_cells(row: list[Cell], width: int) -> str:
    # Most rows have nothing to escape, which one look at the whole row shows.
    plain = " | ".join([cell.text.strip() for cell in row])
    is_plain = plain.count("|") == len(row) - 1 and plain.isprintable() and not is_suspect(plain)
    if is_plain and len(row) == width and not any(map(_links_of, row)):
        return f"| {plain} |"
    return pipe_row(row_texts(row, width, _pipe_cell))


def _pipe_cell(cell: Cell) -> str:
    return "<br>".join(_lines(*unmarked(cell)))
