"""Tell a page of tables or fields from prose, and find the lone digits and dashes that engines pass over."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np
from msgspec import Struct
from PIL import Image

from oatmill.geometry import Rect
from oatmill.ocr.figures import is_numeric
from oatmill.ocr.interface import OcrLine
from oatmill.ocr.merge import OcrWord
from oatmill.ocr.structure.marks import Bounds, Pixels, above, bounds_of, crop, outlines

# A gap of this many line heights parts two entries, and an entry has at most this many words.
MIN_GAP_HEIGHTS, MAX_ENTRY_WORDS = 1.2, 4
# Prose has fewer entries than this, in the last lines of its paragraphs, or a smaller share of its runs.
MIN_ENTRIES, MIN_ENTRY_SHARE = 8, 0.35
# So many runs stand beside another, as the short lines of a poem or a list do not.
MIN_SIDE_BY_SIDE = 4
# Print is darker than this grey, and shades are lighter.
MAX_PRINT_GREY = 170
# In ems: the heights of a digit, and the widths and greatest height of a dash.
DIGIT_HEIGHTS_EM, DASH_WIDTHS_EM, MAX_DASH_HEIGHT_EM = (0.5, 0.9), (0.18, 1.15), 0.17
MIN_DASH_ASPECT = 1.6
# In ems above the baseline of its row: the foot of a digit, and the middle of a dash.
DIGIT_RISES_EM, DASH_RISES_EM = (-0.2, 0.2), (0.12, 0.45)
# In ems: a dash has this much paper beside it, as a piece of a broken line has not, and this much over it.
DASH_SPACE_EM, DASH_LEADING_EM = 0.8, 0.2
# A minus stands no further than this from its number.
MAX_SIGN_GAP_EM = 0.25
# More marks without a word are dirt.
MAX_LONE_MARKS = 2000


class Dash(Struct):
    bounds: Bounds
    neighbour: OcrWord  # the nearest number of its row
    is_sign: bool  # of that number


def has_entries(lines: Sequence[OcrLine]) -> bool:
    """Tell whether much of a page is short runs of words, which no context helps to read."""
    lengths = [length for line in lines for length in _run_lengths(line)]
    if sum(length <= MAX_ENTRY_WORDS for length in lengths) < max(
        MIN_ENTRIES, MIN_ENTRY_SHARE * len(lengths)
    ):
        return False
    # An engine gives the cells of a row as one line or as several.
    ordered = sorted(lines, key=lambda line: line.baseline)
    beside = sum(b.baseline - a.baseline < min(a.height, b.height) / 2 for a, b in pairwise(ordered))
    return beside + len(lengths) - len(lines) >= MIN_SIDE_BY_SIDE


def _run_lengths(line: OcrLine) -> list[int]:
    lengths = [1]
    for last, word in pairwise(line.words):
        if word[1][0] - last[1][2] > MIN_GAP_HEIGHTS * line.height:
            lengths.append(0)
        lengths[-1] += 1
    return lengths


def find_lone_digits(grey: Image.Image, lines: Sequence[OcrLine], em: float) -> list[Rect]:
    """Return the marks of a digit's size that have no word, and stand on the baseline of some line."""
    low, high = (share * em for share in DIGIT_HEIGHTS_EM)
    return [
        (left, top, right, bottom)
        for left, top, right, bottom in _without_words(_ink(grey), lines)
        if low <= bottom - top <= high
        and right - left <= 3 * (bottom - top)
        and any(_rises(line, bottom, em, DIGIT_RISES_EM) for line in lines)
    ]


def find_dashes(grey: Image.Image, lines: Sequence[OcrLine], em: float) -> Iterator[Dash]:
    """Yield the dashes that have no word, in rows that have numbers: empty cells, and minus signs."""
    ink = _ink(grey)
    for bounds in _without_words(ink, lines):
        left, top, right, bottom = bounds
        is_flat = bottom - top <= min(MAX_DASH_HEIGHT_EM * em, (right - left) / MIN_DASH_ASPECT)
        if not (is_flat and DASH_WIDTHS_EM[0] * em <= right - left <= DASH_WIDTHS_EM[1] * em):
            continue
        row = [line for line in lines if _rises(line, (top + bottom) / 2, em, DASH_RISES_EM)]
        if numbers := [word for line in row for word in line.words if is_numeric(word[0])]:
            nearest = min(numbers, key=lambda word: max(word[1][0] - right, left - word[1][2]))
            is_sign = -1 <= nearest[1][0] - right <= MAX_SIGN_GAP_EM * em
            x, y = DASH_SPACE_EM * em, DASH_LEADING_EM * em
            around = crop(ink, left - x, top - y, right + (0 if is_sign else x), bottom + y)
            if np.count_nonzero(around) == np.count_nonzero(crop(ink, *bounds)):
                yield Dash(bounds, nearest, is_sign)


def _rises(line: OcrLine, y: float, em: float, rises: tuple[float, float]) -> bool:
    return not line.angle and rises[0] * em <= line.baseline - y <= rises[1] * em


def _ink(grey: Image.Image) -> Pixels:
    return 1 - above(np.asarray(grey), MAX_PRINT_GREY)


def _without_words(ink: Pixels, lines: Sequence[OcrLine]) -> list[Bounds]:
    """Return the bounds of the marks that lie in no word's box, not even in part."""
    worded = np.zeros_like(ink)
    for line in lines:
        for _, rect, _ in line.words:
            crop(worded, *rect)[:] = 1
    rest = cv2.subtract(ink, worded)
    marks = [bounds_of(outline) for outline in outlines(rest)]
    if len(marks) > MAX_LONE_MARKS:
        return []
    return [(a, b, c, d) for a, b, c, d in marks if not _touches(ink, worded, (a - 1, b - 1, c + 1, d + 1))]


def _touches(ink: Pixels, worded: Pixels, bounds: Bounds) -> bool:
    return bool((crop(ink, *bounds) & crop(worded, *bounds)).any())
