"""Say where the struck characters of some lines stand in their text."""

import re
from collections.abc import Iterator, Sequence

from oatmill.layout.text.bidi import in_logical_order
from oatmill.layout.text.fragments import Fragment
from oatmill.model import Line, Link
from oatmill.model.strikes import strike

_SET_BITS = re.compile("1+")


def strikes_in(fragments: Sequence[Fragment], lines: Sequence[Line]) -> Iterator[Link]:
    """Yield the strikes of a draft, whose `lines` were made from these fragments, blank lines aside."""
    offset, waiting = 0, iter(fragments)
    for line in lines:
        at = 0
        for word in in_logical_order(next(waiting).words) if line.text else ():
            at = max(line.text.find(word.text, at), at)
            for bits in _SET_BITS.finditer(f"{word.struck:b}"[::-1]) if word.struck else ():
                yield strike(offset + at + bits.start(), offset + at + bits.end())
            at += len(word.text)
        offset += len(line.text) + 1
