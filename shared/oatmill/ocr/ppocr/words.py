"""From a line's letters to words with boxes.

The recognizer places a letter only roughly, so the ink decides.
"""

import re
import unicodedata
from itertools import pairwise
from statistics import fmean

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from oatmill.ocr.interface import OcrLine
from oatmill.ocr.ppocr.networks import Letter

# The recognizer leaves out some spaces. No gap within a word is as wide as this share of a capital's height.
MIN_SPACE_ASCENTS = 0.9
# A line reaches from its descenders to its ascenders, in heights of the latter.
LINE_ASCENTS = 1.35
# A row of pixels that is fuller than this is an underline.
MAX_ROW_INK = 0.85
# As shares of the fullest row's ink: the least in a row of the line, and in one above its baseline.
MIN_LINE_INK, MIN_BODY_INK = 0.03, 0.35
# The detector's box has a margin, so that tall letters fill this much of its height.
MIN_ASCENT_SHARE, MAX_ASCENT_SHARE = 0.35, 0.85
_EAST_ASIAN = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_FULL_WIDTH = re.compile("[\uff01-\uff5e]")

_Mask = NDArray[np.bool_]


def letters_to_line(letters: list[Letter], picture: Image.Image) -> OcrLine:
    """Return the line, measured on its own picture."""
    ink = _ink(picture)
    top, baseline, bottom = _extent(ink)
    ascent = min(max(baseline - top, MIN_ASCENT_SHARE * picture.height), MAX_ASCENT_SHARE * picture.height)
    inked = np.asarray(ink[top:bottom].any(axis=0))
    is_east_asian = any(_EAST_ASIAN.match(letter.text) for letter in letters)
    groups, edges = [[letters[0]]], [_outer_edge(inked, letters[0].x, -ascent)]
    for before, letter in pairwise(letters):
        start, end = _widest_gap(inked, before.x, letter.x)
        is_wide = end - start > MIN_SPACE_ASCENTS * ascent and before.text.isalnum() and letter.text.isalnum()
        if letter.follows_space or is_wide:
            groups.append([])
            # Between words that are far apart there may be a ruling or a speck.
            edges += [min(start, _outer_edge(inked, before.x, ascent))]
            edges += [max(end, _outer_edge(inked, letter.x, -ascent))]
        groups[-1].append(letter)
    edges.append(_outer_edge(inked, letters[-1].x, ascent))
    words = [
        (
            _text(group, is_east_asian),
            (left, baseline - ascent, max(right, left + 1.0), float(bottom)),
            fmean(letter.confidence for letter in group),
        )
        for group, left, right in zip(groups, edges[::2], edges[1::2], strict=True)
    ]
    return OcrLine(words, LINE_ASCENTS * ascent, baseline, False)


def _text(letters: list[Letter], is_east_asian: bool) -> str:
    """The model takes some colons and brackets for their Chinese forms."""
    text = "".join(letter.text for letter in letters)
    return text if is_east_asian else _FULL_WIDTH.sub(lambda m: unicodedata.normalize("NFKC", m[0]), text)


def _ink(picture: Image.Image) -> _Mask:
    dark = cv2.threshold(np.asarray(picture), 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1] > 0
    is_on_dark = dark.mean() > 0.5 and dark[[0, -1]].mean() > 0.5
    ink = np.asarray(~dark if is_on_dark else dark)
    ink[ink.mean(axis=1) > MAX_ROW_INK] = False
    return ink


def _extent(ink: _Mask) -> tuple[int, int, int]:
    """Return the top, baseline and bottom of the line in the middle, without what its neighbours reach in."""
    rows, third = ink.sum(axis=1), len(ink) // 3
    fullest = third + int(rows[third:-third].argmax())
    bare = np.flatnonzero(rows < MIN_LINE_INK * rows[fullest])
    top = int(bare[bare < fullest].max(initial=-1)) + 1
    bottom = int(bare[bare > fullest].min(initial=len(rows)))
    body = np.flatnonzero(rows[:bottom] >= MIN_BODY_INK * rows[fullest])
    return top, int(body[-1]) + 1, bottom


def _widest_gap(inked: _Mask, left: float, right: float) -> tuple[float, float]:
    """Return the widest run of bare columns between two letters, or their midpoint if they touch."""
    start = int(left)
    columns = np.concatenate([[-1], np.flatnonzero(inked[start : int(right)]), [int(right) - start]])
    widest = int(np.diff(columns).argmax())
    first, last = float(start + columns[widest] + 1), float(start + columns[widest + 1])
    return (first, last) if last > first else ((left + right) / 2,) * 2


def _outer_edge(inked: _Mask, x: float, reach: float) -> float:
    """Return where the ink ends within `reach` of a letter's middle: to its left if that is negative."""
    start, end = sorted((max(int(x + reach), 0), int(x)))
    columns = start + np.flatnonzero(inked[start:end])
    if not len(columns):
        return float(min(x, len(inked)))
    return float(columns[0] if reach < 0 else columns[-1] + 1)
