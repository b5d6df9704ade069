"""Cut a page's lines into phrases, each of which may be a label or a value, but not both."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from oatmill.geometry import Rect, union
from oatmill.layout.fields.blanks import MAX_LIFT_EM, MIN_BLANK_GAP_EM, blank_under
from oatmill.layout.fields.kinds import (
    COLONS,
    CURRENCY,
    ITEM_NUMBER,
    SUM,
    count_words,
    has_digit,
    has_letter,
    is_figure,
)
from oatmill.layout.lexicon import OPEN_ENDS
from oatmill.layout.tables.rulings import Rulings, between
from oatmill.layout.tables.shading import Ruling
from oatmill.layout.text.fragments import Fragment, fragment_of, words_to_fragments
from oatmill.layout.text.scripts import UNSPACED
from oatmill.model import Word
from oatmill.model.marks import TICKED, UNTICKED

# Wider than a space, so it was put there to part a bold label from its value.
MIN_PARTING_GAP_EM = 0.45
# Entries that are further apart than this are in different blanks.
MAX_ENTRY_GAP_EM = 0.7
# A label that follows a value on its line has no more words than this.
MAX_RUN_IN_WORDS = 4
# A label and its value seldom have so many words together.
MIN_SENTENCE_WORDS = 10
# A number with so many digits is a value, and no part of the label after it.
MIN_CODE_DIGITS = 7
# OCR gives words of one size sizes that differ by this much.
MAX_SIZE_RATIO = 1.2

_SEPARATORS = frozenset("-–—/•·;")
_OPENERS = frozenset(f"(+{CURRENCY}")
_FAMILY = re.compile(r"(?:[A-Z]{6}[^A-Za-z -]+)?([A-Za-z]{0,5})(?:.*(Mono|Courier))?")

# A typeface, whether it is bold, its size in whole points, and whether it was entered.
Look = tuple[str, bool, int, bool]


class Phrase(Struct, eq=False):
    lines: list[Fragment]
    text: str  # with a newline between its lines
    left: float
    top: float
    right: float
    bottom: float
    size: float
    bold: bool
    family: str
    entered: bool
    words: int
    is_figure: bool
    margin: float  # where the printed line begins that it was cut from
    has_colon: bool  # at its end, or in a column of colons to its right
    has_leader: bool = False
    is_in_sentence: bool = False  # it was cut from a long line
    written_on: Ruling | None = None  # the blank under its last line
    asks_for: Ruling | None = None  # the blank that follows its last line, or is filled in under it

    @property
    def rect(self) -> Rect:
        return (self.left, self.top, self.right, self.bottom)

    @property
    def is_box(self) -> bool:
        return self.text in (TICKED, UNTICKED)

    @property
    def is_scanned(self) -> bool:
        return self.lines[0].words[0].confidence is not None

    @property
    def look(self) -> Look:
        return (self.family, self.bold, round(self.size), self.entered)


def phrase_of(lines: list[Fragment]) -> Phrase:
    first, text = lines[0], "\n".join([line.text for line in lines])
    left, top, right, bottom = union(line.rect for line in lines)
    lead = next((word.style for word in first.words if len(word.text) > 2), first.style)
    entered = any(word.style.entered for word in first.words)
    has_colon = (text[-1] in COLONS or _ends_in_misread_colon(first)) and not entered
    family, is_number = family_of(first.style.font), not has_colon and is_figure(text)
    return Phrase(
        lines, text, left, top, right, bottom, first.size, lead.bold, family, entered,
        count_words(text), is_number, left, has_colon,
    )  # fmt: skip


def _ends_in_misread_colon(line: Fragment) -> bool:
    """OCR often takes a colon for a semicolon, which in print seldom ends a few words that begin anew."""
    is_short = len(line.words) <= MAX_RUN_IN_WORDS and line.text[0].isupper()
    return line.text[-1] == ";" and is_short and line.words[-1].confidence is not None


def merged(pieces: list[Phrase], lines: list[Fragment]) -> Phrase:
    """Return one phrase of these lines, which keeps what was known of its pieces."""
    if len(pieces) == 1:
        return pieces[0]
    whole = phrase_of(lines)
    whole.margin, whole.is_in_sentence = pieces[0].margin, pieces[0].is_in_sentence
    whole.entered = any(piece.entered for piece in pieces)
    whole.has_colon = any(piece.has_colon for piece in pieces)
    whole.has_leader, whole.asks_for = pieces[-1].has_leader, pieces[-1].asks_for
    whole.written_on = pieces[-1].written_on
    return whole


def is_set_like(one: Phrase, other: Phrase) -> bool:
    is_same_size = max(one.size, other.size) <= MAX_SIZE_RATIO * min(one.size, other.size)
    return is_same_size and (one.bold, one.family, one.entered) == (other.bold, other.family, other.entered)


@lru_cache(maxsize=256)
def family_of(font: str) -> str:
    """Return the start of a font's name, which its bold and italic share."""
    found = _FAMILY.match(font)
    return (found[1] + (found[2] or "")).lower() if found else ""


def words_to_phrases(words: list[Word], rulings: Rulings) -> list[Phrase]:
    """Return phrases of one line each, row by row."""
    phrases = []
    for line in words_to_fragments(words):
        pieces = [piece for run in _runs(line, rulings) for piece in _cut_at_colons(run, rulings)]
        is_cut_sentence = len(pieces) > 1 and count_words(line.text) >= MIN_SENTENCE_WORDS
        for piece in pieces:
            phrases.append(phrase := phrase_of([fragment_of(piece)]))
            phrase.margin, phrase.is_in_sentence = line.left, is_cut_sentence
    return phrases


def _runs(line: Fragment, rulings: Rulings) -> Iterator[list[Word]]:
    """Cut a line at rulings, check boxes, and changes of type that begin or end a value."""
    middle, words = (line.top + line.bottom) / 2, line.words
    walls = [
        x for x, top, bottom in between(rulings.vertical, line.left, line.right) if top < middle < bottom
    ]
    start = said = 0  # where the run begins, and its last word that is more than a sign
    for at, (last, word) in enumerate(pairwise(words), 1):
        said = at - 1 if any(map(str.isalnum, last.text)) else max(said, start)
        if (
            last.text in (TICKED, UNTICKED)
            or word.text in (TICKED, UNTICKED)
            or (word.style.entered and word.left - last.right > word.style.size * MAX_ENTRY_GAP_EM)
            or _begins_blank(words, at, rulings)
            or _ends_blank(words[start:at], word, rulings)
            or (at - start > 1 and _ends_bold_label(words[at - 2], last, word))
            or any(last.right - 1 <= x <= word.left + 1 for x in walls)
        ):
            yield words[start:at]
            start = at
        elif words[said].style != word.style and _changes_role(words[said], words[at:]):
            cut = at - (last.text in _OPENERS and at - 1 > start)
            yield words[start:cut]
            start = cut
    yield words[start:]


def _begins_blank(words: list[Word], at: int, rulings: Rulings) -> bool:
    last, word = words[at - 1], words[at]
    if word.left - last.right < MIN_BLANK_GAP_EM * word.style.size or not (
        has_letter(last.text) or last.text == "#"
    ):
        return False
    blank = blank_under(words[at:], rulings)
    return blank is not None and blank[1] >= last.right - word.style.size / 2


def _ends_blank(run: list[Word], word: Word, rulings: Rulings) -> bool:
    """Tell whether the run is on a line that ends in the space before the word."""
    em, last = word.style.size, run[-1]
    blank = blank_under(run, rulings) if word.left - last.right >= MIN_PARTING_GAP_EM * em else None
    return blank is not None and last.right + em / 4 <= blank[2] <= word.left + em / 4


def _ends_bold_label(first: Word, last: Word, word: Word) -> bool:
    """Tell whether two bold words give way to plain ones that begin anew, with a capital."""
    is_step = first.style.bold and last.style.bold and not word.style.bold
    return is_step and last.text[-1].isalpha() and word.text[0].isupper()


def _changes_role(last: Word, rest: list[Word]) -> bool:
    word = rest[0]
    if not any(map(str.isalnum, word.text)) or not any(map(str.isalnum, last.text)):
        return False
    if last.style.entered != word.style.entered:
        return True
    if (word.text[0] == "(" and has_letter(word.text)) or abs(
        last.bottom - word.bottom
    ) > last.style.size / 2:
        return False
    is_apart = word.left - last.right >= MIN_PARTING_GAP_EM * last.style.size
    if family_of(last.style.font) != family_of(word.style.font):
        is_start = word.text[0].isdigit() or (len(word.text) > 1 and word.text[0].isupper())
        return is_apart or (is_start and len(last.text) > 1 and not UNSPACED.search(last.text + word.text))
    if last.style.bold == word.style.bold or word.text[0].islower() or ITEM_NUMBER.fullmatch(last.text):
        return False
    if word.style.bold and last.text[-1] == ".":
        return True
    return is_apart or (len(rest) <= MAX_RUN_IN_WORDS and is_figure(" ".join([one.text for one in rest])))


def _cut_at_colons(words: list[Word], rulings: Rulings) -> Iterator[list[Word]]:
    start = 0
    for end in range(1, len(words) + 1):
        if _ends_label(words, end):
            follows_label = start > 0 and not _is_all_label(words[start:end], rulings)
            label = start + _label_start(words[start:end], follows_label)
            if value := words[start:label]:
                yield from _cut_after_sum(
                    value[:-1] if len(value) > 1 and value[-1].text in _SEPARATORS else value
                )
            yield words[label:end]
            start = end
    if start < len(words):
        yield from _cut_after_sum(words[start:]) if start else [words]


def _cut_after_sum(value: list[Word]) -> list[list[Word]]:
    """A sum with a comma after it is a whole value, where a line lists several."""
    first = value[0]
    if (
        first.text[-1] != ","
        or not SUM.fullmatch(first.text[:-1])
        or not (value[1:] and value[1].text[0].isupper())
    ):
        return [value]
    return [[replace(first, text=first.text[:-1])], value[1:]]


def _is_all_label(words: list[Word], rulings: Rulings) -> bool:
    """Where values go on blanks, words that have a blank after them and none under them are no value."""
    last, em = words[-1], words[-1].style.size
    level = between(rulings.horizontal, last.bottom - em / 2, last.bottom + MAX_LIFT_EM * em)
    is_asking = any(abs(left - last.right) <= em for _, left, _ in level)
    is_on_line = any(left < words[0].right < right for _, left, right in level)
    return is_asking and not is_on_line and not any(has_digit(word.text) for word in words)


def _ends_label(words: list[Word], end: int) -> bool:
    """A number sign does so too, if its number follows."""
    word = words[end - 1]
    if word.text[-1] == "#":
        return end < len(words) and has_digit(words[end].text) and has_letter(words[0].text)
    return word.text[-1] in COLONS and not word.style.entered and not word.text[:-1].isdigit()


def _label_start(words: list[Word], follows_label: bool) -> int:
    """Return where the label begins that ends these words. After another label they begin with a value."""
    last = len(words) - 1 - (words[-1].text in (*COLONS, "#"))
    depth = 0
    for at in range(last, 0, -1):
        before, word = words[at - 1], words[at]
        depth += word.text.count(")") - word.text.count("(")
        if depth > 0 or not word.text[0].isalpha():
            continue
        is_after_figure = has_digit(before.text) and word.text[0].isupper()
        if follows_label and (
            is_after_figure
            or before.text in _SEPARATORS
            or before.text[-1] in ",;"
            or before.style.bold != word.style.bold
            or word.left - before.right
            >= MIN_PARTING_GAP_EM * word.style.size
            > words[-1].left - words[-2].right
        ):
            return at
        is_long = (
            len(before.text) > len("10.1.")
            if at == 1
            else sum(map(str.isdigit, before.text)) >= MIN_CODE_DIGITS
        )
        if is_after_figure and is_figure(before.text) and (is_long or before.text[-1] in ",%"):
            return at
    if not follows_label:
        return 0
    capitals = [
        at for at in range(max(last - MAX_RUN_IN_WORDS, 0) + 1, last + 1) if words[at].text[0].isupper()
    ]
    return next((at for at in reversed(capitals) if words[at - 1].text not in OPEN_ENDS), 0)
