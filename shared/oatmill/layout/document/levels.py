"""Give headings their levels, from the outline, their numbers and their type."""

import re
from collections import Counter, defaultdict

from oatmill.layout.blocks.headings import MAX_HEADING_LINES, reads_like_title
from oatmill.layout.lexicon import SECTION_NUMBER
from oatmill.model import Element, OutlineEntry, Section

MAX_LEVEL = 6
# Sizes within this ratio are one rank: OCR measures the same type a little differently each time.
SAME_RANK_RATIO = 1.05
# Type of this many times the body's size is a heading even on a page with nothing smaller, such as a cover.
DISPLAY_RATIO = 1.7
MAX_ACRONYM_LETTERS = 6

_SIGNS = re.compile(r"[\W_]+")
_DIVISION = re.compile(r"(?:[^\W\d]+ )?(?:\d{1,2}|[A-Z]|[IVX]+)[.:]? ")

# Size, weight, and whether it is in capitals: each outranks the next.
Look = tuple[float, bool, bool]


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
        self.body_size = 0.0

    def learn(self, section: Section) -> None:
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
        rank, last = 0, (float("inf"), False, False)
        for look in sorted(self._depths, reverse=True):
            if last[0] > SAME_RANK_RATIO * look[0] or last[1:] != look[1:]:
                rank, last = rank + 1, look
            if 2 * self._stated[look].total() > self._depths[look].total():
                rank = self._stated[look].most_common(1)[0][0]
            self._ranks[look] = (rank, min(filter(None, self._depths[look]), default=0))

    def label(self, section: Section, open_headings: list[tuple[int, int]]) -> None:
        """`open_headings` has the rank and level of those that the page falls under, and is updated."""
        has_outline = section.page_number in self._outline
        display_size = DISPLAY_RATIO * self.body_size
        for element in section.elements:
            is_heading = element.kind == "heading"
            if not (is_heading or has_outline or element.font_size >= display_size):
                continue
            stated = self._in_outline(element) if is_heading or _may_be_heading(element) else 0
            if is_heading or stated or (element.font_size >= display_size and _is_display(element)):
                rank = stated or self._rank(element)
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
    return is_text and len(element.lines) <= MAX_HEADING_LINES and reads_like_title(_text(element))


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
    bare = title[number.end() :] if number else title
    return _SIGNS.sub("", title).casefold(), _SIGNS.sub("", bare).casefold()


def _depth(element: Element) -> int:
    number = SECTION_NUMBER.match(element.lines[0].text)
    return number[1].count(".") + 1 if number else 0
