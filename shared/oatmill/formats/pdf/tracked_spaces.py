"""Tells from a content stream whether it may make spaces by tracking, which native/tokens.c then finds."""

import re

# The end of one word and the start of the next, with at most two words of one letter between them.
MAX_LETTERS = 4

_SHORT_STRING = re.compile(rb"Tc\s+(?:[-\d.\s]{3,99}T[dDm]\s+)?\([^()]{2,%d}\)\s*Tj" % MAX_LETTERS)
# The operand of `Tc`, if it is 0.1 or more.
_WIDE = re.compile(rb"\s(?:[1-9]\d*\.?\d*|0?\.[1-9]\d*)\s+\Z")


def may_have_tracked_spaces(content: bytes) -> bool:
    """Tell whether a content stream spaces out a short string. Few do, and only their pages need a look."""
    starts = (match.start() for match in _SHORT_STRING.finditer(content))
    return any(_WIDE.search(content, max(start - 16, 0), start) for start in starts)
