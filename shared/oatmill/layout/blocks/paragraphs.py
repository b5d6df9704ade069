"""Gather the lines of each flow into paragraphs and list items."""

import re
from collections import Counter
from itertools import pairwise
from operator import attrgetter

from oatmill.layout.lexicon import (
    BULLET,
    CAPTION,
    COMPANY_WORDS,
    LEADER,
    NAMED_NUMBER,
    NOTE_MARK,
    SECTION_NUMBER,
    SOURCE,
    WEAK_MARKER,
)
from oatmill.layout.passage import FlowItem, Passage, passage_of
from oatmill.layout.tables.wording import carries_on
from oatmill.layout.text.fragments import Fragment
from oatmill.layout.text.lines import lines_of
from oatmill.layout.text.markers import has_tab_after_marker
from oatmill.layout.text.scripts import UNSPACED, ends_sentence, runs_right_to_left
from oatmill.model import Kind

# From baseline to baseline, where a page shows no habit of its own.
DEFAULT_LEADING_EM = 1.35
# Double spacing.
MAX_LEADING_EM = 2.6
# A step that is this much more than the leading has space in it.
MIN_EXTRA_SPACE_EM = 0.28
# Sizes that differ by less are the same type, scaled to fit; OCR measures each line afresh.
MAX_SIZE_DRIFT, MAX_OCR_SIZE_DRIFT = 0.06, 0.3
# A second typeface, for code or another script, is scaled by up to this to match the first.
MAX_MATCHED_FACE_DRIFT = 0.12
MIN_INDENT_EM = 0.7
# A ragged line may end this short of where the next word would have fitted.
RAG_SLACK_EM = 1.5
# A gap that no justification makes: the line is tabbed, and stands alone.
MIN_TAB_EM = 4.0
# A shorter line may be an entry, and shows nothing of the leading.
MIN_WRAPPED_LETTERS, MIN_WRAPPED_IDEOGRAPHS = 20, 10
# Lines are never set closer than this.
MIN_LEADING_EM = 0.9
# A formula in a sentence pushes its lines apart by up to this.
MAX_SPACE_IN_SENTENCE_EM = 0.7
# A title is broken by hand for sense, and leaves up to this share of its column empty.
MAX_TITLE_RAG = 0.4
# A line that fills less of its column than this ends there, whatever its neighbours do.
MAX_STUB_SHARE = 0.4
MAX_MARK_SIZE_RATIO = 0.85
# More words before a colon are the end of a sentence.
MAX_LABEL_WORDS = 6

_top = attrgetter("top")
_has_marker = re.compile(f"{BULLET.pattern}|{WEAK_MARKER.pattern}").match
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+$")


def flows_to_passages(flows: list[list[FlowItem]]) -> list[Passage]:
    """Return the paragraphs and list items of each flow, with its insets among them."""
    insets = [[item for item in flow if type(item) is Passage] for flow in flows]
    columns = [lines_of([item for item in flow if type(item) is Fragment]) for flow in flows]
    leadings = _leadings(columns)
    passages = []
    for lines, own in zip(columns, insets, strict=True):
        found = _Column(lines, leadings).paragraphs() if lines else []
        if own:
            found = sorted(found + own, key=_top)
        for above, below in pairwise(found):
            above.space_below = below.space_above = below.top - above.bottom
        passages += found
    return passages


def _leadings(columns: list[list[Fragment]]) -> dict[float, float]:
    """For each size of type, return the usual step between two lines of one sentence."""
    steps: Counter[tuple[float, float]] = Counter(
        [
            (line.size, round(line.bottom - last.bottom))
            for lines in columns
            for last, line in pairwise(lines)
            if line.size == last.size
            and not line.text[0].isupper()
            and MIN_LEADING_EM * line.size <= line.bottom - last.bottom <= MAX_LEADING_EM * line.size
            and (len(last.text) >= MIN_WRAPPED_LETTERS or _is_line_of_ideographs(last))
            and (line.text[0].islower() or (line.text[0].isalpha() and not ends_sentence(last.text)))
        ]
    )
    # The most common comes last, and stays.
    return {size: step for (size, step), _ in reversed(steps.most_common())}


def _is_line_of_ideographs(line: Fragment) -> bool:
    return len(line.text) >= MIN_WRAPPED_IDEOGRAPHS and UNSPACED.match(line.text) is not None


class _Column:
    """Lines that are read from the top. Where they run right to left, start and end are mirrored."""

    def __init__(self, lines: list[Fragment], leadings: dict[float, float]) -> None:
        self.lines, self.leadings = lines, leadings
        self.mirrored = runs_right_to_left([line.text for line in lines])
        lefts, rights = [line.left for line in lines], [line.right for line in lines]
        self.edges = (min(lefts), max(rights))
        self.starts, self.ends = (
            ([-x for x in rights], [-x for x in lefts]) if self.mirrored else (lefts, rights)
        )
        self.end = -self.edges[0] if self.mirrored else self.edges[1]

    def paragraphs(self) -> list[Passage]:
        lines, passages = self.lines, []
        first, kind = 0, _kind(lines[0])
        for at in range(1, len(lines)):
            if self._breaks(first, at, kind):
                passages.append(passage_of(lines[first:at], kind))
                first, kind = at, _kind(lines[at])
        passages.append(passage_of(lines[first:], kind))
        for passage in passages:
            passage.column = self.edges
        return passages

    def _breaks(self, first: int, at: int, kind: Kind) -> bool:
        """Tell whether line `at` begins anew, after a paragraph of this kind that began at `first`."""
        last, line = self.lines[at - 1], self.lines[at]
        size, text = line.size, line.text
        if size != last.size and abs(size - last.size) > MAX_SIZE_DRIFT * size and not self._shares_type(at):
            return True
        if last.style.heading != line.style.heading:
            return True
        runs_on = text[0].islower() and not ends_sentence(last.text) and not _ADDRESS.match(text)
        leading = self.leadings.get(size) or self.leadings.get(last.size) or DEFAULT_LEADING_EM * size
        extra = (line.bottom - last.bottom - leading) / size
        if extra > MIN_EXTRA_SPACE_EM and not (
            runs_on and extra < MAX_SPACE_IN_SENTENCE_EM and not self._is_short(first, at)
        ):
            return True
        if line.has_drawn_bullet or _ends_entry(last.text):
            return True
        if _has_marker(text) and (BULLET.match(text) or self._begins_item(first, at, kind)):
            return True
        if kind == "caption" and line.bold and last.style is line.style:
            return False
        is_tabbed = last.gap > MIN_TAB_EM * size or line.gap > MIN_TAB_EM * size
        if runs_on:
            return is_tabbed and self._is_short(first, at)
        if is_tabbed or self._changes_type(first, at):
            return True
        if (text[-1] == ":" or line.words[0].style.bold) and self._begins_with_label(at):
            return True
        return self._is_short(first, at) or self._is_indented(first, at, kind) or self._is_announced(at)

    def _begins_with_label(self, at: int) -> bool:
        """Tell whether a label opens the line, and would have had room on the one before."""
        last, line = self.lines[at - 1], self.lines[at]
        word = line.words[0]
        is_label = (word.style.bold and not last.words[-1].style.bold) or (
            line.text[-1] == ":" and len(line.words) <= MAX_LABEL_WORDS
        )
        return (
            is_label
            and line.text[0].isupper()
            and not carries_on(last.text, line.text)
            and abs(self.starts[at] - self.starts[at - 1]) < MIN_TAB_EM * line.size
            and self.end - self.ends[at - 1] > RAG_SLACK_EM * line.size + word.right - word.left
        )

    def _shares_type(self, at: int) -> bool:
        """Tell whether a line only seems of another size: for small capitals, a formula, code or a slip of
        OCR.
        """
        last, line = self.lines[at - 1], self.lines[at]
        if line.words[0].confidence is None:
            if last.words[-1].style.size == line.words[0].style.size and len(last.words) > 3:
                return True
            return abs(line.size - last.size) <= MAX_MATCHED_FACE_DRIFT * line.size and (
                _has_words_like(last, line) or _has_words_like(line, last)
            )
        is_near = abs(line.size - last.size) <= MAX_OCR_SIZE_DRIFT * max(line.size, last.size)
        return (
            is_near
            and not ends_sentence(last.text)
            and self.end - self.ends[at - 1] < RAG_SLACK_EM * line.size
        )

    def _changes_type(self, first: int, at: int) -> bool:
        last, line = self.lines[at - 1], self.lines[at]
        if last.style is line.style and last.bold == line.bold:
            return at - first <= 2 and (changes_case(last, line) or (last.bold and names_firm(last.text)))
        ends_early = self.end - self.ends[at - 1] > 2 * RAG_SLACK_EM * last.size
        if last.style.colour != line.style.colour and at - first <= 2 and ends_early and _is_one_colour(last):
            return True
        if last.bold != line.bold:
            if line.bold:
                return ends_sentence(last.text)
            return self.lines[first].bold and not line.words[0].style.bold
        return (
            last.style.font != line.style.font
            and at - first <= 2
            and all(word.style.font == last.style.font for word in last.words)
            and line.words[0].style.font != last.style.font
            and ends_early
        )

    def _is_short(self, first: int, at: int) -> bool:
        """Tell whether the line before ended although this line's first word had room on it."""
        last, line = self.lines[at - 1], self.lines[at]
        end = self.ends[at - 1]
        room, slack = self.end - end, RAG_SLACK_EM * line.size
        if room < slack:
            return False
        word = line.words[-1 if self.mirrored else 0]
        need = slack + (line.size if UNSPACED.match(word.text) else word.right - word.left)
        if ends_sentence(last.text) or (last.text[-1] + line.text[-1]).isdigit():
            return room > need
        is_title = last.bold and line.bold and room < MAX_TITLE_RAG * (self.edges[1] - self.edges[0])
        if is_title or last.text[-1] in ",-–—&" or self._are_centred(at):
            return False
        # A quotation or a caption has a narrower measure of its own.
        if max(self.ends[max(first, at - 3) : at + 2]) - end > need:
            return True
        is_stub = end - self.starts[at - 1] < MAX_STUB_SHARE * (self.end - self.starts[at - 1])
        return is_stub and room > need and not line.text[0].islower()

    def _are_centred(self, at: int) -> bool:
        shift, size = self.starts[at] - self.starts[at - 1], self.lines[at].size
        return abs(shift) > size / 10 and abs(shift + self.ends[at] - self.ends[at - 1]) < size

    def _is_indented(self, first: int, at: int, kind: Kind) -> bool:
        starts, last = self.starts, self.lines[at - 1]
        shift = (starts[at] - starts[at - 1]) / last.size
        if abs(shift) < MIN_INDENT_EM or self._are_centred(at):
            return False
        if shift < -MIN_TAB_EM and last.text.isupper() and NAMED_NUMBER.match(last.text):
            return True
        if shift < 0:
            # After a first line, that is the end of an indent; later, the start of a hanging one.
            return at - first > 1 and (ends_sentence(last.text) or kind == "list_item")
        if at - first > 1:
            return ends_sentence(last.text)
        comes_back = at + 1 < len(starts) and starts[at] - starts[at + 1] > MIN_INDENT_EM * last.size
        return (
            kind == "paragraph" and ends_sentence(last.text) and comes_back and not NOTE_MARK.match(last.text)
        )

    def _begins_item(self, first: int, at: int, kind: Kind) -> bool:
        last, line = self.lines[at - 1], self.lines[at]
        if self.end - self.ends[at - 1] > MIN_TAB_EM * line.size or has_tab_after_marker(line):
            return True
        if kind == "list_item" and self.starts[at] - self.starts[first] < MIN_INDENT_EM * line.size:
            return line.text[0].isdigit() == self.lines[first].text[0].isdigit()
        # Where the lines are all short, the longest is no measure of the column.
        is_brief_item = kind == "list_item" and at - first == 1 and len(last.text) < MIN_WRAPPED_LETTERS
        return is_brief_item or last.text[-1] in ":;" or self._is_short(first, at)

    def _is_announced(self, at: int) -> bool:
        """Tell whether a label or a number begins the line, after a sentence has ended."""
        last, line = self.lines[at - 1], self.lines[at]
        is_small = line.words[0].style.size < MAX_MARK_SIZE_RATIO * line.size
        if line.text[0].isdigit() and (is_small or not line.text[0].isdecimal()):
            return True
        if SOURCE.match(line.text):
            return True
        return ends_sentence(last.text) and bool(
            CAPTION.match(line.text) or (SECTION_NUMBER.match(line.text) and has_tab_after_marker(line))
        )


def _has_words_like(line: Fragment, other: Fragment) -> bool:
    return any(word.style is other.style and len(word.text) > 1 for word in line.words)


def changes_case(last: Fragment, line: Fragment) -> bool:
    """Tell whether a title in capitals, bold or numbered, has ended above a line in ordinary case."""
    return (
        last.text.isupper()
        and len(last.words) > 1
        and (last.bold or NAMED_NUMBER.match(last.text) is not None)
        and any(map(str.islower, line.text))
    )


def names_firm(text: str) -> bool:
    return text.rpartition(" ")[2].rstrip(".").lower() in COMPANY_WORDS


def _is_one_colour(line: Fragment) -> bool:
    return line.style.colour != 0 and all(word.style.colour == line.style.colour for word in line.words)


def _ends_entry(text: str) -> bool:
    return text[-1] in "0123456789ivx" and LEADER.search(text[-16:]) is not None


def _kind(line: Fragment) -> Kind:
    text = line.text
    if line.has_drawn_bullet or _has_marker(text):
        return "list_item"
    return "caption" if CAPTION.match(text) else "paragraph"
