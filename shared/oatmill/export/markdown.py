"""Markdown: CommonMark with pipe tables, and HTML tables where cells span."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from oatmill.export.escaping import inline, is_suspect, line_start
from oatmill.export.grid import has_spans, html_table, to_rows
from oatmill.export.interface import Contents, Files
from oatmill.model import Cell, Element, Link, Section
from oatmill.model.marks import BULLETS, TICKED, UNTICKED
from oatmill.model.strikes import struck_phrases, unmarked

MAX_HEADING_LEVEL = 6
MIN_FENCE = 3

# A dash or a letter needs its space to count.
_BULLET = re.compile(rf"\s*(?:[{BULLETS}]\s*|[-‐‑‒–—−*+o→⇒]\s+)(?=\S)")
_NUMBER = re.compile(r"\s*([0-9]{1,9}[.)])\s+(?=\S)")
_CLOSING_HASHES = re.compile(r"(?<!\S)#+$")
_BACKTICKS = re.compile("`+")
_links_of = attrgetter("links")
_LINE_BREAK = re.compile(r"\r\n?|[\v\f\x1c-\x1e\x85\u2028\u2029]")


def write(contents: Contents) -> Files:
    yield map(str.encode, write_markdown(contents.sections(), contents.options.page_markers))


def write_markdown(sections: Iterable[Section], page_markers: bool = False) -> Iterator[str]:
    """Yield a piece for each page that has anything to show."""
    gap = ""
    for section in sections:
        text = "".join([before + own for _, before, own in each_element(section.elements)]).lstrip("\n")
        if page_markers:
            text = f"<!-- page {section.page_number} -->" + "\n\n" * bool(text) + text
        if text:
            yield f"{gap}{text}\n"
            gap = "\n"


def each_element(elements: Iterable[Element]) -> Iterator[tuple[Element, str, str]]:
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
            yield element, "\n\n", _table(element.cells)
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


def _table(cells: Sequence[Cell]) -> str:
    if has_spans(cells):
        return html_table(cells)
    rows = to_rows(cells)
    head, *body = map(_pipe_cells, rows)
    return "\n".join([head, pipe_row(["---"] * len(rows[0])), *body])


def _pipe_cells(row: list[Cell]) -> str:
    # Most rows have nothing to escape, which one look at the whole row shows.
    plain = " | ".join([cell.text.strip() for cell in row])
    is_plain = plain.count("|") == len(row) - 1 and plain.isprintable() and not is_suspect(plain)
    if is_plain and not any(map(_links_of, row)):
        return f"| {plain} |"
    return pipe_row(["<br>".join(_lines(*unmarked(cell))) for cell in row])
