"""Compare two readings of a word by their numbers and signs alone, allowing for what OCR cannot tell."""

import re

_ALIKE = str.maketrans(dict.fromkeys("‐‑‒–—―−－~", "-") | {",": "."})
_AS_DIGITS = str.maketrans("OoIl|i[]!SsBZzgq", "0011111115582299")
# Digits, a point within a number, a sign before one, and signs that stand alone.
_FIGURE = re.compile(r"\d|(?<=\d)\.(?=\d)|[-+](?=[$€£(]?\.?\d)|[<>=%]")
# OCR lacks raised digits, fractions, Greek letters and most of mathematics.
_UNREADABLE = re.compile(r"[^\0-\x7f€£‘’“”\ue000-\uf8ff\ufffd]|[_^]\(")
_NUMERIC = re.compile(r"[\d<>=%+]")


def figures(word: str) -> str:
    """Return the digits and signs of a word."""
    return "".join(_FIGURE.findall(re.sub("-+", "-", word.translate(_ALIKE))))


def is_readable(word: str) -> bool:
    """Tell whether OCR knows all of a word's characters."""
    return not _UNREADABLE.search(word.translate(_ALIKE))


def is_numeric(word: str) -> bool:
    """Tell whether a word has digits or signs, and no more letters than those."""
    count = len(_NUMERIC.findall(word))
    return count > 0 and count >= sum(map(str.isalpha, word))


def disagree(native: str, seen: str) -> bool:
    """Tell whether the readings differ about a number or a sign, and not only as O differs from 0."""
    return (
        (is_numeric(native) or is_numeric(seen))
        and figures(native) != figures(seen)
        and figures(native.translate(_AS_DIGITS)) != figures(seen.translate(_AS_DIGITS))
    )
