"""Confirm running heads and watermarks by their coming back on page after page."""

import re
from collections import Counter, defaultdict

from oatmill.geometry import PER_MILLE
from oatmill.model import Element, Section

# Thousandths of the page's height, at its top and bottom, in which a line that comes back is furniture.
MARGIN = 130
# The same line lies within this many thousandths of its place on other pages.
PLACE_TOLERANCE = 12
MAX_LINES = 3
# A letterhead, with the name of the document or its subject, reaches this far down.
LETTERHEAD = 250
# Left and right pages may have different heads, so each comes back within two pages.
REACH_PAGES = 2
MIN_PAGES = 3
# Upright type that is this many times the body's size, and on most pages, is a watermark.
MIN_WATERMARK_RATIO, MIN_WATERMARK_PT = 3.0, 30.0
MIN_WATERMARK_SHARE = 0.8
# Of the body's size.
SMALL_RATIO = 0.95

_DIGITS = re.compile(r"\d+")
_EDGE_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
_RUNNING = ("header", "footer")
_TEXT = ("paragraph", "heading", "footnote")


class Furniture:
    def __init__(self) -> None:
        self._pages = 0
        # The pages on which a line stands, by the hash of its words and its place.
        self._lines: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
        self._places: Counter[int] = Counter()  # of the lines that their pages took for running ones
        self._numbers: Counter[int] = Counter()  # the places of page numbers
        self._large: Counter[int] = Counter()
        self._titles: set[tuple[int, int]] = set()  # the words and page of headings near the top

    def learn(self, section: Section) -> None:
        self._pages += bool(section.elements)
        found = _in_margins(section)
        for element, place in found:
            self._lines[_words(element), place].add(section.page_number)
        self._places.update({place for element, place in found if element.kind in _RUNNING})
        self._titles.update((_words(element), section.page_number) for element in _titles(section))
        self._numbers.update(_number_places(section))
        if large := {_words(e) for e in section.elements if e.font_size >= MIN_WATERMARK_PT}:
            self._large.update(large)

    def label(self, section: Section, body_size: float) -> None:
        """Confirms or withdraws what the page alone suggested."""
        self._withdraw_stray_numbers(section)
        numbered = _number_places(section)
        for element, place in _in_margins(section):
            words, near = _words(element), (place - 1, place, place + 1)
            pages = [self._lines.get((words, other), set()) for other in near]
            is_small = element.font_size < SMALL_RATIO * body_size
            if element.kind not in _RUNNING:
                if _comes_back(element, pages, is_small):
                    element.kind = "header" if place * PLACE_TOLERANCE < PER_MILLE / 2 else "footer"
                    element.level = 0
            elif (
                sum(map(len, pages)) == 1
                and numbered.isdisjoint(near)
                and not self._runs_alone(element, near, is_small)
            ):
                element.kind = "paragraph"
        self._unmark_letterhead(section)
        if self._large:
            self._label_watermarks(section, body_size)

    def _unmark_letterhead(self, section: Section) -> None:
        """Headings that open a page just as they did the last begin nothing new."""
        for element in _titles(section):
            if (_words(element), section.page_number - 1) not in self._titles:
                return
            element.kind, element.level = "paragraph", 0

    def _withdraw_stray_numbers(self, section: Section) -> None:
        """A number that lies well within the page, where no other page has one, is a total or a year."""
        for element in section.elements:
            if element.kind == "page_number" and element.box and MARGIN < element.box[1] < PER_MILLE - MARGIN:
                place = element.box[1] // PLACE_TOLERANCE
                others = sum(self._numbers[other] for other in (place - 1, place, place + 1)) - 1
                if not others and str(section.page_number) not in _DIGITS.findall(element.lines[0].text):
                    element.kind = "paragraph"

    def _runs_alone(self, element: Element, near: tuple[int, ...], is_small: bool) -> bool:
        """Tell whether a line is a running head though it does not come back, as a short section's title."""
        text = element.lines[0].text
        if text[-1] == ".":
            return False
        has_number = _EDGE_NUMBER.search(text) is not None
        if sum(self._places[place] for place in near) >= max(self._pages / 2, MIN_PAGES):
            return is_small or has_number
        return has_number and "|" in text

    def _label_watermarks(self, section: Section, body_size: float) -> None:
        least = max(MIN_WATERMARK_SHARE * self._pages, MIN_PAGES)
        for element in section.elements:
            if (
                element.font_size >= MIN_WATERMARK_RATIO * body_size
                and element.kind in _TEXT
                and self._large[_words(element)] >= least
            ):
                element.kind, element.level = "watermark", 0


def _titles(section: Section) -> list[Element]:
    """Return the headings that lie where a letterhead may."""
    return [
        element
        for element in section.elements
        if element.kind == "heading" and element.box and element.box[1] < LETTERHEAD
    ]


def _number_places(section: Section) -> set[int]:
    return {e.box[1] // PLACE_TOLERANCE for e in section.elements if e.kind == "page_number" and e.box}


def _comes_back(element: Element, pages: list[set[int]], is_small: bool) -> bool:
    """Tell whether what its page took for text comes back. A title stays one where it first appears."""
    if element.kind == "footnote" or (element.lines[-1].text[-1] == "." and not is_small):
        return False
    steps = range(-REACH_PAGES, 0 if element.kind == "heading" else REACH_PAGES + 1)
    return any(element.page_number + step in some for step in steps if step for some in pages)


def _in_margins(section: Section) -> list[tuple[Element, int]]:
    """Return the short elements near the top or bottom that space sets off from the text, with places."""
    first, last = _extent_of_text(section)
    found = []
    for element in section.elements:
        # Turned text has no size here, and its page has settled what it is.
        if element.box and element.font_size:
            _, top, _, height = element.box
            # What begins within the text is not set off from it.
            if (first < top < last and element.kind not in _RUNNING) or len(element.lines) > MAX_LINES:
                continue
            space = height / len(element.lines)
            is_apart = top + height + space <= first or top - space >= last
            if element.kind in _RUNNING or (is_apart and element.kind in _TEXT):
                found.append((element, top // PLACE_TOLERANCE))
    return found


def _extent_of_text(section: Section) -> tuple[int, int]:
    """Return the top and bottom of all that reaches in between the margins."""
    first, last = PER_MILLE, 0
    for element in section.elements:
        if element.box:
            _, top, _, height = element.box
            if top + height > MARGIN and top < PER_MILLE - MARGIN:
                first = top if top < first else first
                last = top + height if top + height > last else last
    return (first, last) if last else (0, PER_MILLE)


def _words(element: Element) -> int:
    """Page numbers change from page to page; but so do those of "Chapter 1" and "Chapter 2"."""
    text = " ".join([line.text for line in element.lines])
    return hash(text if element.kind == "heading" else _DIGITS.sub("", text).strip())
