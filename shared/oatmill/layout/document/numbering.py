"""Read the number that opens a heading or a clause."""

import re
from typing import NamedTuple

from oatmill.layout.lexicon import NAMED_NUMBER, SECTION_NUMBER

_ROMAN = {"I": 1, "V": 5, "X": 10}
_DIGITS = re.compile(r"\d+")


class Number(NamedTuple):
    """The number "Section 2.3" has the name "section", the parent (2,) and the place 3."""

    name: str
    parent: tuple[int, ...]
    place: int
    end: int  # where the title begins

    @property
    def path(self) -> tuple[int, ...]:
        return (*self.parent, self.place)


def number_of(text: str) -> Number | None:
    if found := NAMED_NUMBER.match(text):
        name, parts = found[1].casefold(), found[2].split(".")
    elif found := SECTION_NUMBER.match(text):
        name, parts = "", found[1].split(".")
    else:
        return None
    if not parts[0][0].isdigit():
        name += " roman" if set(parts[0]) <= _ROMAN.keys() else " letter"
    *parent, place = map(_value, parts)
    return Number(name, tuple(parent), place, found.end())


def _value(part: str) -> int:
    if digits := _DIGITS.match(part):
        return int(digits[0])
    if not set(part) <= _ROMAN.keys():
        return ord(part) - ord("A") + 1
    values = [_ROMAN[letter] for letter in part]
    return sum(-one if one < then else one for one, then in zip(values, [*values[1:], 0], strict=True))
