"""Words of which a part was painted over and typed anew, as when one digit of an amount is corrected."""

from bisect import bisect_left
from itertools import pairwise

from oatmill.formats.pdf.page import PdfPage
from oatmill.geometry import Matrix, transform, union
from oatmill.model import Word

# Less than a space, and more than a correction that is placed by eye is off.
MAX_JOINT_EM = 0.2


def join_typed_pieces(words: list[Word], page: PdfPage, to_sheet: Matrix) -> list[Word]:
    """Make one word of the pieces that touch where a cover cuts into a word."""
    if not page.cuts:
        return words
    upright = sorted((word for word in words if not word.style.angle), key=_middle)
    for cut in page.cuts:
        left, top, right, bottom = transform(union(page.letter_boxes(cut.start, cut.stop)), to_sheet)
        line = upright[bisect_left(upright, top, key=_middle) : bisect_left(upright, bottom, key=_middle)]
        pieces = sorted((word for word in line if word.text), key=lambda word: word.left)
        for last, word in reversed(list(pairwise(pieces))):
            reach = MAX_JOINT_EM * word.style.size
            if abs(word.left - last.right) <= reach and left - reach <= word.left <= right + reach:
                last.text, last.right, word.text = last.text + word.text, word.right, ""
    return [word for word in words if word.text]


def _middle(word: Word) -> float:
    return (word.top + word.bottom) / 2
