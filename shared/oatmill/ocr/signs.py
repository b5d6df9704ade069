"""Put right by their ink the signs that engines take for letters or leave out: dashes, dots, $ and I."""

import re
from collections.abc import Iterator, Sequence
from statistics import median

import cv2
import numpy as np
from msgspec.structs import replace
from PIL import Image

from oatmill.ocr.entries import MIN_DASH_ASPECT, Dash, find_dashes, has_entries
from oatmill.ocr.interface import OcrLine
from oatmill.ocr.merge import OcrWord
from oatmill.ocr.structure.marks import MIN_FAINT_CONTRAST, Bounds, Pixels, bounds_of, crop, outlines

# No letter is as low as this share of the body text's em.
MAX_FLAT_EM = 0.2
# A row of dots has at least this many.
MIN_DOTS = 3
# The stroke of a $ makes it this many times as tall as a digit. An S is 1.04 times as tall.
MIN_DOLLAR_DIGITS = 1.1
# A bar is this many times as tall as the letters beside it, since it reaches below their baseline.
MIN_BAR_ASCENTS = 1.12
# In ems: the widest space within a sentence.
MAX_SPACE_EM = 0.8
# Engines read dots and dashes as words of no more letters than this.
MAX_MISREAD_LETTERS = 4
# Given to what the ink shows.
INK_CONFIDENCE = 0.9

_AMOUNT = re.compile(r"\(?-?\d[\d,.]*\)?")
_FLAT_SIGNS = re.compile("[-‐‑‒–—−_.…·,]+")
_BARRED = re.compile(r"(?=.*\|)(?=.*\w).+")


def mend_signs(grey: Image.Image, lines: Sequence[OcrLine], em: float) -> list[OcrLine]:
    pixels, mended = np.asarray(grey), []
    is_tabular = has_entries(lines)
    for line in lines:
        words = list(line.words)
        if not line.angle:
            words = [part for word in words for part in _parted_from_bars(word)]
            for at, word in enumerate(words):
                if word[0] in ("S", "|"):
                    words[at] = _tall_sign(word, line, lines, pixels, em)
                elif is_tabular and len(word[0]) <= MAX_MISREAD_LETTERS:
                    words[at] = _flat_sign(word, pixels, em)
        mended.append(replace(line, words=words))
    for dash in list(find_dashes(grey, mended, em)) if is_tabular else ():
        _add_dash(mended, dash)
    return mended


def _parted_from_bars(word: OcrWord) -> Iterator[OcrWord]:
    """Part the bars between typed columns from the words that engines join them to."""
    text, (left, top, right, bottom), confidence = word
    if not _BARRED.fullmatch(text):
        yield word
        return
    step = (right - left) / len(text)
    for part in re.finditer(r"\||[^|]+", text):
        yield part[0], (left + part.start() * step, top, left + part.end() * step, bottom), confidence


def _tall_sign(word: OcrWord, line: OcrLine, lines: Sequence[OcrLine], pixels: Pixels, em: float) -> OcrWord:
    """Return a $ for an S that outgrows the amount after it, and an I for a bar of a capital's height."""
    text, rect, confidence = word
    row = (other for other in lines if abs(other.baseline - line.baseline) < em / 2 and not other.angle)
    later = [other for own in row for other in own.words if other[1][0] >= rect[2] - 1 and other != word]
    following = min(later, key=lambda other: other[1][0], default=None)
    own = _marks(word, pixels, em / 6 if text == "S" else 1)
    if not following or not own or not (beside := _marks(following, pixels, 1)):
        return word
    _, top, _, bottom = max(own, key=_height)
    if text == "S":
        tall = [height for height in map(_height, beside) if 2 * height > bottom - top]
        is_dollar = (
            _AMOUNT.fullmatch(following[0]) and tall and bottom - top >= MIN_DOLLAR_DIGITS * median(tall)
        )
        return ("$", rect, confidence) if is_dollar else word
    is_in_sentence = following[0][0].islower() and following[1][0] - rect[2] <= MAX_SPACE_EM * em
    foot = min(mark[3] for mark in beside if 2 * _height(mark) >= max(map(_height, beside)))
    return (
        ("I", rect, confidence) if is_in_sentence and bottom - top < MIN_BAR_ASCENTS * (foot - top) else word
    )


def _flat_sign(word: OcrWord, pixels: Pixels, em: float) -> OcrWord:
    """Return a dash or dots for a word whose ink is too low to be letters."""
    text, rect, _ = word
    marks = [] if _FLAT_SIGNS.fullmatch(text) else _marks(word, pixels, 1)
    if not marks or max(mark[3] for mark in marks) - min(mark[1] for mark in marks) > MAX_FLAT_EM * em:
        return word
    are_long = [mark[2] - mark[0] >= MIN_DASH_ASPECT * _height(mark) for mark in marks]
    if all(are_long):
        return ("-" * len(marks), rect, INK_CONFIDENCE)
    return ("." * len(marks), rect, INK_CONFIDENCE) if len(marks) >= MIN_DOTS else word


def _marks(word: OcrWord, pixels: Pixels, margin: float) -> list[Bounds]:
    """Return the bounds of the marks in a word's box, and up to `margin` above and below it."""
    left, top, right, bottom = word[1]
    top = max(round(top - margin), 0)
    piece = crop(pixels, left - 1, top, right + 1, bottom + margin)
    if not piece.size or int(piece.max()) - int(piece.min()) < MIN_FAINT_CONTRAST:
        return []
    ink = cv2.threshold(piece, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    return [(a, top + b, c, top + d) for a, b, c, d in map(bounds_of, outlines(ink))]


def _height(mark: Bounds) -> int:
    return mark[3] - mark[1]


def _add_dash(lines: list[OcrLine], dash: Dash) -> None:
    text, (_, top, right, bottom), confidence = dash.neighbour
    for line in lines:
        if dash.neighbour in line.words:
            if not dash.is_sign:
                at = sum(word[1][0] < dash.bounds[0] for word in line.words)
                line.words.insert(at, ("-", dash.bounds, INK_CONFIDENCE))
            elif text[0].isalnum() or text[0] in "$€£":
                signed = (f"-{text}", (dash.bounds[0], top, right, bottom), confidence)
                line.words[line.words.index(dash.neighbour)] = signed
