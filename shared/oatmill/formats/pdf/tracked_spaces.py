"""Spaces that are made by spacing out the two letters beside them, as PostScript's `ashow` does.

PDFium takes all such spacing for tracking, and reports the two words as one.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.runs import object_spans

# The end of one word and the start of the next, with at most two words of one letter between them.
MAX_LETTERS = 4
# Of the height of a letter's box.
MIN_SPACE, MAX_TOUCHING = 0.17, 0.08

_SHORT_STRING = re.compile(rb"Tc\s+(?:[-\d.\s]{3,99}T[dDm]\s+)?\([^()]{2,%d}\)\s*Tj" % MAX_LETTERS)
# The operand of `Tc`, if it is 0.1 or more.
_WIDE = re.compile(rb"\s(?:[1-9]\d*\.?\d*|0?\.[1-9]\d*)\s+\Z")


def may_have_tracked_spaces(content: bytes) -> bool:
    """Whether a content stream spaces out a short string. Few do, and only their pages need a look."""
    starts = (match.start() for match in _SHORT_STRING.finditer(content))
    return any(_WIDE.search(content, max(start - 16, 0), start) for start in starts)


def tracked_spaces(page: PdfPage) -> Iterator[int]:
    """The index of each character before which a space is missing."""
    text = page.text
    for start, end in object_spans(page):
        if not 1 < end - start <= MAX_LETTERS:
            continue
        first, last = max(start - 1, 0), min(end + 1, len(text))
        pairs = enumerate(pairwise(page.letter_boxes(first, last)), first + 1)
        gaps = {
            at: (b[0] - a[2]) / (a[3] - a[1])
            for at, (a, b) in pairs
            if a[3] > a[1] and not (text[at - 1].isspace() or text[at].isspace())
        }
        # In a word that is tracked as a whole, no letter touches another.
        if any(abs(gaps.get(at, 1.0)) <= MAX_TOUCHING for at in (start, end)):
            yield from (at for at in range(start + 1, end) if gaps.get(at, 0.0) >= MIN_SPACE)
