"""Find the blanks that a form has to write on, and take typed blanks and leaders out of its words."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from oatmill.geometry import Rect
from oatmill.layout.tables.rulings import Rulings, between
from oatmill.layout.tables.shading import Ruling
from oatmill.model import Word
from oatmill.model.marks import TICKED, UNTICKED

# Dots and the like are about half as wide as letters.
NARROW_SHARE = 0.5
# A blank is longer than what is written on it, as an underline is not.
MIN_SPARE_EM = 1.0
# An entry is typed at most this far above its line.
MAX_LIFT_EM = 0.7
# Most spaces are narrower, and need not be searched for the start of a blank.
MIN_BLANK_GAP_EM = 0.33

# Where one word may end and the next begin, by their capitals, digits and signs.
_SEAM = re.compile(r"[A-Za-z](?=[A-Z][a-z]|\d)|\d(?=[A-Z]{2})|[a-z](?=[A-Z])|[).#?](?=[A-Z\d$])")
_LEADER = re.compile(r"[.·]{3,}|…+|^\.\.$|^[▶►▸]$")
_BLANK = re.compile(r"_{2,}|^_|_$|^[-=—]{4,}$")
# A colon between digits is part of a time, and one before a slash part of an address.
_CUT = re.compile(
    rf"{_LEADER.pattern}|{_BLANK.pattern}|^\||\|$|(?<=[^\W\d]{{2}}:)(?=[^\W_]|[$€£+(])|(?<=[.#)]:)(?=\w)|(?<=^:)(?=[+\w])|(?<=：)|[{TICKED}{UNTICKED}]"
)


class Print(Struct):
    """What a page says, and the typed lines that it says it on."""

    words: list[Word] = []
    leaders: list[Rect] = []
    rulings: list[Rect] = []


def split_off_blanks(words: Sequence[Word]) -> Print:
    """Also part a label from a value that touches its colon."""
    found = Print()
    parts = [part for word in words for part in _parts(word) if part.text.strip()]
    is_leading = False
    for at, word in enumerate(parts):
        if word.text == ".":
            is_leading = is_leading or _begins_leader(parts, at)
        else:
            is_leading = bool(_LEADER.fullmatch(word.text))
        if is_leading:
            found.leaders.append(word.rect)
        elif _BLANK.fullmatch(word.text):
            found.rulings.append((word.left, word.bottom, word.right, word.bottom))
        elif word.text == "|":
            x = (word.left + word.right) / 2
            found.rulings.append((x, word.top, x, word.bottom))
        else:
            found.words.append(word)
    return found


def blank_under(words: Sequence[Word], rulings: Rulings, lift: float = MAX_LIFT_EM) -> Ruling | None:
    """Return the line that the first of these words is written on, if it leaves room to spare."""
    first = words[0]
    em = first.style.size
    for ruling in between(rulings.horizontal, first.bottom - em / 2, first.bottom + lift * em):
        _, left, right = ruling
        if left <= first.left + em / 2 and first.right <= right + em:
            end = max(word.right for word in words if word.left <= max(right, first.left))
            if right - left >= min(end, right) - first.left + MIN_SPARE_EM * em:
                return ruling
    return None


def cut_at_blanks(words: Sequence[Word], rulings: Rulings) -> list[Word]:
    """Part a label from an entry that OCR read as one word with it, where the entry's line begins or ends."""
    return [part for word in words for part in _cut_at_blank(word, rulings)]


def _cut_at_blank(word: Word, rulings: Rulings) -> list[Word]:
    if word.confidence is None or not (seams := [seam.end() for seam in _SEAM.finditer(word.text)]):
        return [word]
    em, step = word.style.size, (word.right - word.left) / _width(word.text)
    level = between(rulings.horizontal, word.bottom - em / 2, word.bottom + MAX_LIFT_EM * em)
    for x in (edge for line in level for edge in line[1:] if word.left + em < edge < word.right - em / 2):
        for at in seams:
            if abs(word.left + step * _width(word.text[:at]) - x) <= em:
                first, second = word.text[:at], word.text[at:]
                return [
                    replace(word, text=first, right=x - em / 3),
                    replace(word, text=second, left=x + em / 6),
                ]
    return [word]


def _parts(word: Word) -> Iterator[Word]:
    text = word.text
    # Several colons, or one inside a word in lower case, make a path or an identifier.
    is_name = text.count(":") > 1 or (text[0].islower() and ":" in text[:-1] and "):" not in text)
    if (
        text.isalnum()
        or is_name
        or not (edges := {edge for cut in _CUT.finditer(text) for edge in cut.span()})
    ):
        yield word
        return
    step = (word.right - word.left) / _width(text)
    left = word.left
    for start, end in pairwise(sorted({0, len(text), *edges})):
        right = left + step * _width(text[start:end])
        yield replace(word, text=text[start:end], left=left, right=right)
        left = right


def _width(text: str) -> float:
    return len(text) - (1 - NARROW_SHARE) * sum(map(text.count, ".·:|"))


def _begins_leader(words: list[Word], at: int) -> bool:
    """Tell a leader's first dot from a decimal point, and from the dots that mask an account's number."""
    before = words[at - 1].text if at else ""
    after = words[at + 1].text if at + 1 < len(words) else ""
    if before == "." or before.endswith("("):
        return False
    return after == "." or (bool(before) and not before[-1].isdigit())
