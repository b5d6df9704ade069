"""Treat the clauses of a series alike, where some have a heading and others a title run into the text."""

import re
from collections import defaultdict
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from oatmill.layout.blocks.lookalikes import is_title_case
from oatmill.layout.document.numbering import Number, number_of
from oatmill.model import Element, Line, Link, Section

# The numbers of one series begin within this many thousandths of the page's width of each other.
MAX_SHIFT = 15
# A list may interrupt a series, and a list in it that one; what is older has ended.
MAX_OPEN_SERIES = 4
MAX_TITLE_WORDS = 8

_TITLE = re.compile(r"[^.:]+[.:](?= [^a-z]|$)")

# A clause is known by its page and its text's first line.
_Key = tuple[int, str]


class _Series(Struct):
    last: int
    left: int
    size: float
    is_heading: bool  # its last clause is
    headings: list[_Key] = []
    run_in: list[_Key] = []
    untitled: int = 0


class Clauses:
    """Without this, the clauses after "5. Fees." would all be filed under it."""

    def __init__(self) -> None:
        self._open: defaultdict[tuple[str, tuple[int, ...]], list[_Series]] = defaultdict(list)
        self._mixed: dict[int, _Series] = {}
        self._to_split: set[_Key] = set()
        self._to_demote: set[_Key] = set()

    def learn(self, section: Section, is_in_outline: Callable[[Element], bool]) -> None:
        for element in section.elements:
            if (
                element.kind in ("heading", "list_item")
                and element.box
                and (number := number_of(element.lines[0].text))
            ):
                is_heading = element.kind == "heading" or is_in_outline(element)
                series = self._series_of(element, number, element.box[0], is_heading)
                series.last, series.is_heading = number.place, is_heading
                if series.is_heading:
                    series.headings.append(_key(element))
                elif _title_end(element, number):
                    series.run_in.append(_key(element))
                else:
                    series.untitled += 1
                if series.headings and (series.run_in or series.untitled):
                    self._mixed[id(series)] = series

    def settle(self) -> None:
        for series in self._mixed.values():
            if series.untitled > len(series.headings) + len(series.run_in):
                self._to_demote.update(series.headings)
            else:
                self._to_split.update(series.run_in)

    def label(self, section: Section) -> None:
        if not self._mixed:
            return
        elements = []
        for element in section.elements:
            if element.kind == "list_item" and _key(element) in self._to_split:
                elements += _split(element)
                continue
            if element.kind == "heading" and _key(element) in self._to_demote:
                element.kind, element.level = "list_item", 1
            elements.append(element)
        section.elements = elements

    def _series_of(self, element: Element, number: Number, left: int, is_heading: bool) -> _Series:
        known = self._open[number.name, number.parent]
        fitting = [
            series
            for series in reversed(known)
            if series.last + 1 == number.place
            and abs(series.left - left) <= MAX_SHIFT
            and series.size == element.font_size
        ]
        if fitting:
            return max(fitting, key=lambda series: series.is_heading == is_heading)
        known[:] = [*known[1 - MAX_OPEN_SERIES :], _Series(number.place, left, element.font_size, is_heading)]
        return known[-1]


def _key(element: Element) -> _Key:
    return element.page_number, element.lines[0].text


def _title_end(element: Element, number: Number) -> int:
    """Return where a title that is run into the clause's first line ends, or 0."""
    title = _TITLE.match(element.lines[0].text, number.end)
    is_title = title and title[0].count(" ") < MAX_TITLE_WORDS and is_title_case(title[0])
    return title.end() if title and is_title else 0


def _split(clause: Element) -> list[Element]:
    """Return the clause's title as a heading, and its text. Both keep the box of the line that they share."""
    first, number = clause.lines[0], number_of(clause.lines[0].text)
    end = _title_end(clause, number) if number else 0
    if not end or clause.strikes:
        return [clause]
    title, rest = first.text[:end], first.text[end + 1 :]
    count = title.count(" ") + 1
    lines = [Line(rest, first.box, first.words[count:])] * bool(rest) + clause.lines[1:]
    heading = replace(
        clause, kind="heading", level=0, box=first.box, lines=[Line(title, first.box, first.words[:count])]
    )
    heading.links = [
        Link(link.start, min(link.end, end), link.url) for link in clause.links if link.start < end
    ]
    links = [
        Link(max(link.start - end - 1, 0), link.end - end - 1, link.url)
        for link in clause.links
        if link.end > end + 1
    ]
    return (
        [heading, replace(clause, kind="paragraph", level=0, lines=lines, links=links)]
        if lines
        else [heading]
    )
