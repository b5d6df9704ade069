"""Decide by the document's own spelling whether a hyphen at a line's end belongs to its word."""

import re
from functools import cached_property

from oatmill.layout.lexicon import BEGINNINGS, CONJUNCTIONS, ENDINGS, PREFIXES, SECOND_PARTS, SUFFIX

SOFT_HYPHEN = "\u00ad"
HYPHENS = "-\u2010" + SOFT_HYPHEN
# Enough for the vocabulary of any book, and a bound on memory for a document of codes.
MAX_WORDS = 200_000
# Whether a document is hyphenated at all shows in this many lines, and this many breaks are enough to tell.
MIN_LINES_TO_JUDGE, MAX_BREAKS = 100, 500
# Without hyphenation, few lines end in a hyphen. With it, many of the broken words are found whole elsewhere.
MAX_COMPOUND_BREAK_SHARE, MIN_KNOWN_BREAK_SHARE = 0.03, 0.2
# A shorter word is as likely a syllable.
MIN_WHOLE_WORD_LETTERS = 4

_NOT_OF_WORD = re.compile(r"[^\w-]")
_BREAK = re.compile(r"-\n([^\W\d_]+)")
# A hyphen after an amount is its minus, as bookkeepers write it.
_CENTS = re.compile(r"\d[.,]\d\d$")
_AFTER = re.compile(r"[^\W\d_]+(-\w)?")


def _before(text: str) -> str:
    """Return the word, or compound, that it ends in."""
    return _NOT_OF_WORD.split(text.rpartition(" ")[2].replace("\u2010", "-"))[-1]


def _is_code(head: str, after_tail: str) -> bool:
    """Tell whether capitals touch a digit on either side of the break, as in a part's number."""
    last = head.rpartition("-")[2]
    return last.isupper() and (after_tail.isdecimal() or not last.isalpha())


class Spelling:
    def __init__(self) -> None:
        self._words: set[str] = set()
        self._unsplit = ""  # most short documents never ask for a word, so their text waits until one does
        self._lines = 0
        self._breaks: list[str] = []  # words that a hyphen parts at a line's end, as if they were solid

    def learn(self, lines: list[str]) -> None:
        if len(self._words) >= MAX_WORDS:
            return
        text = "\n".join(lines).lower()
        self._unsplit += text + "\n"
        # A word takes two characters at least, with its space.
        if len(self._words) + len(self._unsplit) / 2 >= MAX_WORDS:
            self._split()
        if len(self._breaks) < MAX_BREAKS:
            self._lines += len(lines)
            for match in _BREAK.finditer(text):
                self._breaks.append(_before(text[max(match.start() - 40, 0) : match.start()]) + match[1])

    @cached_property
    def _breaks_words(self) -> bool:
        """False for a long text in which few lines end in a hyphen, and hardly any within a known word."""
        count = len(self._breaks)
        if self._lines < MIN_LINES_TO_JUDGE or count > MAX_COMPOUND_BREAK_SHARE * self._lines:
            return True
        return sum(map(self._knows, self._breaks)) >= MIN_KNOWN_BREAK_SHARE * count

    def _split(self) -> None:
        self._words.update(self._unsplit.split())
        self._unsplit = ""

    def _knows(self, word: str) -> bool:
        self._split()
        return not self._words.isdisjoint((word, word + ",", word + ".", word + "s"))

    def rejoin(self, line: str, following: str) -> str:
        """Return a line that ends in a hyphen, with whatever should stand between it and the next."""
        stem = line[:-1]
        if line[-1] == SOFT_HYPHEN:
            return stem
        if not stem[-1:].strip() or (following[:1].isupper() and _CENTS.search(stem[-4:])):
            return line + " "
        head = _before(stem[-40:])
        tail = _AFTER.match(following)
        if not tail or "/" in stem.rpartition(" ")[2]:
            return line
        rest = tail[0].partition("-")[0]
        if rest in CONJUNCTIONS and not self._knows(head.lower() + rest):
            return line + " "
        if not head[-1:].isalpha() or _is_code(head, following[len(rest) : len(rest) + 1]):
            return line
        stands_out = head.isupper() and not stem.isupper()
        return line if self._is_compound(head, rest, bool(tail[1]), stands_out) else stem

    def _is_compound(self, head: str, tail: str, goes_on: bool, stands_out: bool) -> bool:
        """A head that `stands_out` is in capitals on a line that is not, as an acronym or a code is."""
        first, second = head.rpartition("-")[2].lower(), tail.lower()
        if self._knows(f"{head.lower()}-{second}"):
            return True
        if self._knows(first + second):
            return False
        is_one_case = tail.isupper() if head.isupper() else not tail[0].isupper()
        if stands_out or not is_one_case or min(len(first), len(second)) == 1:
            return True
        if SUFFIX.fullmatch(second):
            return False
        # Typesetters avoid a second hyphen in a word that has one.
        if "-" in head or not self._breaks_words:
            return True
        if goes_on:
            return self._knows(first) or len(first) <= 2
        if second in SECOND_PARTS or (first in PREFIXES and len(second) >= MIN_WHOLE_WORD_LETTERS + 1):
            return True
        return (
            min(len(first), len(second)) >= MIN_WHOLE_WORD_LETTERS
            and first not in BEGINNINGS
            and second not in ENDINGS
            and self._knows(first)
            and self._knows(second)
        )
