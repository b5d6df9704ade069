"""Give headings their levels, from the outline, their numbers and their type."""

import re
from collections import Counter, defaultdict

from msgspec import Struct

from oatmill.layout.blocks.headings import MAX_HEADING_LINES
from oatmill.layout.blocks.lookalikes import is_sentence, reads_like_title
from oatmill.layout.document.clauses import Clauses
from oatmill.layout.document.numbering import Number, number_of
from oatmill.layout.lexicon import SECTION_NUMBER
from oatmill.model import Element, OutlineEntry, Section

MAX_LEVEL = 6
# Sizes within this ratio are one rank: OCR measures the same type a little differently each time.
SAME_RANK_RATIO = 1.05
# Type of this many times the body's size is a heading even on a page with nothing smaller, such as a cover.
DISPLAY_RATIO = 1.7
MAX_ACRONYM_LETTERS = 6
# Headings whose sizes differ by more are of two series, though their numbers follow each other.
MAX_SIBLING_RATIO = 1.15

_SIGNS = re.compile(r"[\W_]+")
_DIVISION = re.compile(r"(?:[^\W\d]+ )?(?:\d{1,2}|[A-Z]|[IVX]+)[.:]? ")

# Size, weight, and whether it is in capitals: each outranks the next.
Look = tuple[float, bool, bool]


class Trail(Struct):
    """What the headings so far mean for the next."""

    open: list[tuple[int, int]] = []  # the rank and level of those that it falls under
    # For each name and parent, the last number, and its heading's size and rank.
    series: dict[tuple[str, tuple[int, ...]], tuple[Number, float, int]] = {}
    names: set[str] = set()

    def rank_by_number(self, number: Number, size: float, rank: int) -> int:
        """Give a heading the rank of its sibling, or one below its parent's, whatever its type suggests."""
        sibling = self.series.get((number.name, number.parent))
        if (
            sibling
            and sibling[0].place < number.place
            and max(size, sibling[1]) <= MAX_SIBLING_RATIO * min(size, sibling[1])
        ):
            rank = sibling[2]
        elif number.parent:
            parents = [self.series.get((name, number.parent[:-1])) for name in self.names]
            rank = max([rank, *(one[2] + 1 for one in parents if one and one[0].path == number.parent)])
        self.names.add(number.name)
        self.series[number.name, number.parent] = (number, size, rank)
        return rank


class Levels:
    def __init__(self, outline: list[OutlineEntry]) -> None:
        self._outline: defaultdict[int, dict[str, int]] = defaultdict(dict)
        for entry in outline:
            for key in filter(None, _keys(entry.title)):
                self._outline[entry.page_number].setdefault(key, entry.level)
        self._depths: defaultdict[Look, Counter[int]] = defaultdict(Counter)  # of their section numbers
        self._stated: defaultdict[Look, Counter[int]] = defaultdict(Counter)  # by the outline or by tags
        self._ranks: dict[Look, tuple[int, int]] = {}  # with the least depth of a number
        self._sizes: Counter[float] = Counter()
        self._clauses = Clauses()
        self.body_size = 0.0

    def learn(self, section: Section) -> None:
        self._clauses.learn(
            section, lambda element: bool(self._in_outline(element)) and _may_be_heading(element)
        )
        for element in section.elements:
            if element.kind == "heading":
                look = _look(element)
                self._depths[look][_depth(element)] += 1
                if level := self._in_outline(element) or element.level:
                    self._stated[look][level] += 1
            elif element.font_size and element.kind != "footnote":
                self._sizes[element.font_size] += len(element.lines) * len(element.lines[0].text)

    def settle(self) -> None:
        """Ranks the looks, once every page has been learnt."""
        self.body_size = max(self._sizes, key=self._sizes.__getitem__, default=0.0)
        self._clauses.settle()
        rank, last = 0, (float("inf"), False, False)
        for look in sorted(self._depths, reverse=True):
            if last[0] > SAME_RANK_RATIO * look[0] or last[1:] != look[1:]:
                rank, last = rank + 1, look
            if 2 * self._stated[look].total() > self._depths[look].total():
                rank = self._stated[look].most_common(1)[0][0]
            self._ranks[look] = (rank, min(filter(None, self._depths[look]), default=0))

    def label(self, section: Section, trail: Trail) -> None:
        """`trail` comes from the pages before, and is updated."""
        self._clauses.label(section)
        open_headings = trail.open
        has_outline = section.page_number in self._outline
        display_size = DISPLAY_RATIO * self.body_size
        for element in section.elements:
            is_heading = element.kind == "heading"
            if not (is_heading or has_outline or element.font_size >= display_size):
                continue
            stated = self._in_outline(element) if is_heading or _may_be_heading(element) else 0
            if is_heading or stated or (element.font_size >= display_size and _is_display(element)):
                rank = stated or self._rank(element)
                if number := number_of(element.lines[0].text):
                    rank = trail.rank_by_number(number, element.font_size, rank)
                while open_headings and open_headings[-1][0] >= rank:
                    open_headings.pop()
                # No level is skipped, though the document has ranks that this section does not use.
                level = open_headings[-1][1] + 1 if open_headings else rank
                open_headings.append((rank, level))
                element.kind, element.level = "heading", max(min(level, MAX_LEVEL), 1)

    def _rank(self, element: Element) -> int:
        look = _look(element)
        if look not in self._ranks:
            return min((rank for other, (rank, _) in self._ranks.items() if other <= look), default=1)
        rank, least_depth = self._ranks[look]
        return rank + max(_depth(element) - least_depth, 0)

    def _in_outline(self, element: Element) -> int:
        titles = self._outline.get(element.page_number)
        return next((titles[key] for key in _keys(_text(element)) if key in titles), 0) if titles else 0


def _may_be_heading(element: Element) -> bool:
    is_text = element.kind in ("paragraph", "list_item") and element.font_size > 0
    if not is_text or len(element.lines) > MAX_HEADING_LINES:
        return False
    text = _text(element)
    return not is_sentence(text) and reads_like_title(text)


def _is_display(element: Element) -> bool:
    return element.kind == "paragraph" and _may_be_heading(element) and element.lines[-1].text[-1] != "."


def _text(element: Element) -> str:
    return " ".join([line.text for line in element.lines])


def _look(element: Element) -> Look:
    text = element.lines[0].text
    return (element.font_size, element.bold, text.isupper() and len(text) > MAX_ACRONYM_LETTERS)


def _keys(title: str) -> tuple[str, str]:
    """Return a title with its number and without: either the outline or the page may leave that out."""
    number = SECTION_NUMBER.match(title) or _DIVISION.match(title)
    whole = _SIGNS.sub("", title).casefold()
    return whole, _SIGNS.sub("", title[number.end() :]).casefold() if number else whole


def _depth(element: Element) -> int:
    number = SECTION_NUMBER.match(element.lines[0].text)
    return number[1].count(".") + 1 if number else 0
