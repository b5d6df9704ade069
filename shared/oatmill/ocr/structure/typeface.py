"""Measure the size, baseline and weight of recognised words in the picture, whichever engine read them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

import cv2
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from oatmill.geometry import Rect, area
from oatmill.ocr.interface import OcrLine
from oatmill.ocr.structure.marks import MIN_FAINT_CONTRAST, Pixels, crop

# As shares of the em in common text faces: ascender to descender, an ascender, a capital, and an x.
LINE_HEIGHT_EM, ASCENDER_EM, CAPITAL_EM, X_HEIGHT_EM = 0.92, 0.715, 0.69, 0.48
# A wider gap, in line heights, parts cells or fields, each of which may have its own type.
MAX_GAP_LINES = 1.2
# Measures of one size differ by this share, and by the second where there are only a few letters.
SIZE_TOLERANCE, SHORT_SIZE_TOLERANCE, MAX_SHORT_LETTERS = 0.105, 0.16, 12
# Runs whose baselines are this near stand on one.
MAX_BASELINE_DRIFT_EM = 0.2
# Bold strokes are 1.4 to 1.7 times as wide as regular ones, and blur narrows the difference.
MIN_BOLD_RATIO = 1.22
# A single word is measured less surely than a run, and needs this much more, or less, to differ from it.
WORD_BOLD_MARGIN, MIN_WEIGHED_LETTERS = 1.1, 3
# The regular weight is that of the lighter part of the text, since a form may be bold for the most part.
REGULAR_QUANTILE = 0.35
# Blur and the spread of ink widen all strokes alike, so their width grows by only this power of the size.
STROKE_GROWTH = 0.75
# A disc covers 0.79 of its bounds, and no letter as much as this.
MIN_BULLET_FILL, MAX_BULLET_ASPECT = 0.72, 1.3
# Engines are surer than this of printed punctuation, and a colon that they doubt is darker than this grey.
MIN_SURE_MARK_CONFIDENCE, MAX_PRINT_GREY = 0.8, 130

_SPECK = re.compile(r"[.,:;'‘’`_|~]{1,2}")
_TALL = re.compile("[A-Z0-9bdfhkl]")
_ASCENDING = re.compile("[bdfhkl]")
_X_HIGH = re.compile("[acegmnopqrsuvwxyz]+[.,:]?")
_DESCENDING = re.compile(r"[gjpqyQJ,;()\[\]{}/|@$_]")


class Run(Struct):
    """Words of one line that no wide gap parts, measured in pixels."""

    words: list[tuple[str, Rect, float]]
    em: float
    baseline: float
    strokes: list[float]  # the width of each word's strokes; 0 if it is unknown
    bold: list[bool] = []

    @property
    def letters(self) -> int:
        return sum(len(text) for text, _, _ in self.words)


class _Ink(Struct):
    """A word's ink."""

    rect: Rect
    baseline: float
    stroke: float
    fill: float  # the share of its bounds that it covers


def measure_type(lines: list[OcrLine], grey: Pixels) -> list[Run]:
    """Return the lines' runs in order, with the few sizes and the shared baselines of a typeset page."""
    lines = [
        replace(line, words=[word for word in line.words if not _is_speck(word, grey)]) for line in lines
    ]
    runs = [_measured(words, line, grey) for line in lines for words in _split(line)]
    _steady_sizes(runs)
    for last, run in pairwise(runs):
        if abs(run.baseline - last.baseline) <= MAX_BASELINE_DRIFT_EM * min(run.em, last.em):
            run.baseline = last.baseline
    _mark_bold(runs)
    return runs


def _is_speck(word: tuple[str, Rect, float], grey: Pixels) -> bool:
    """Tell whether it is a lone mark that the engine doubts, or that is too pale to be print."""
    text, rect, confidence = word
    if not _SPECK.fullmatch(text):
        return False
    piece = crop(grey, *rect)
    is_pale = not piece.size or piece.min() > MAX_PRINT_GREY
    return bool(confidence < MIN_SURE_MARK_CONFIDENCE and (is_pale or text != ":"))


def _split(line: OcrLine) -> Iterator[list[tuple[str, Rect, float]]]:
    words = line.words[:1]
    for last, word in pairwise(line.words):
        if max(word[1][0] - last[1][2], last[1][0] - word[1][2]) > MAX_GAP_LINES * line.height:
            yield words
            words = []
        words.append(word)
    if words:
        yield words


def _measured(words: list[tuple[str, Rect, float]], line: OcrLine, grey: Pixels) -> Run:
    """The engine's own estimates stand where the letters are not Latin, or their ink is not found."""
    inks = [_ink(text, rect, grey) for text, rect, _ in words]
    if len(words) > 1 and inks[0] and inks[1] and _is_bullet(words[0][0], inks[0], inks[1]):
        words[0], inks[0].stroke = ("•", words[0][1], 1.0), 0.0
    latin = [(w[0], ink) for w, ink in zip(words, inks, strict=True) if ink and w[0].isascii()]
    tall = [(text, ink) for text, ink in latin if _TALL.search(text)]
    low = [(text, ink) for text, ink in latin if _X_HIGH.fullmatch(text)]
    ems = [(ink.baseline - ink.rect[1]) / _ascent(text) for text, ink in tall for _ in text]
    ems = ems or [(ink.baseline - ink.rect[1]) / X_HEIGHT_EM for _, ink in low]
    return Run(
        [
            (text, ink.rect if ink else rect, sure)
            for (text, rect, sure), ink in zip(words, inks, strict=True)
        ],
        max(median(ems) if ems else line.height / LINE_HEIGHT_EM, 1.0),
        median(ink.baseline for _, ink in tall + low) if ems else line.baseline,
        [ink.stroke if ink else 0.0 for ink in inks],
    )


def _ascent(text: str) -> float:
    return ASCENDER_EM if _ASCENDING.search(text) else CAPITAL_EM


def _is_bullet(text: str, ink: _Ink, following: _Ink) -> bool:
    """Tell whether it is a solid dot halfway up the line, which engines read as e, @ or ¢."""
    left, top, right, bottom = ink.rect
    height, line = bottom - top, following.baseline - following.rect[1]
    is_round = max(right - left, height) <= MAX_BULLET_ASPECT * min(right - left, height)
    is_raised = following.rect[1] < (top + bottom) / 2 < following.baseline - line / 4
    return len(text) <= 2 and is_round and is_raised and ink.fill >= MIN_BULLET_FILL and height >= line / 4


def _ink(text: str, rect: Rect, grey: Pixels) -> _Ink | None:
    left, top = max(round(rect[0]) - 1, 0), max(round(rect[1]) - 1, 0)
    piece = crop(grey, left, top, rect[2] + 1, rect[3] + 1)
    darkest, lightest = cv2.minMaxLoc(piece)[:2] if piece.size else (0, 0)
    if (contrast := lightest - darkest) < MIN_FAINT_CONTRAST:
        return None
    # Stretched about the middle grey, so that neither the paper's grain nor the ink's shade counts.
    cover = np.minimum(np.maximum((lightest - piece.astype(np.float32)) * (2 / contrast) - 0.5, 0), 1)
    inked = cover > 0.3
    rows = inked.sum(axis=1).tolist()
    first, last = _fullest_run(rows)
    cover, rows = cover[first:last], rows[first:last]
    columns = np.nonzero(inked[first:last].any(axis=0))[0]
    foot = len(rows)
    if _DESCENDING.search(text):
        # Ink thins out most sharply at the baseline.
        padded = [*rows, 0, 0]
        foot = 1 + max(range(len(rows) // 2, len(rows)), key=lambda at: padded[at] - padded[at + 2])
    # A stroke's area is its width times half of its outline.
    down, across = cover.copy(), cover.copy()
    down[1:] -= cover[:-1]
    across[:, 1:] -= cover[:, :-1]
    outline, covered = cv2.sumElems(cv2.magnitude(down, across))[0], cv2.sumElems(cover)[0]
    bounds = (left + int(columns[0]), top + first, left + int(columns[-1]) + 1, top + last)
    return _Ink(bounds, top + first + foot, 2 * covered / outline, covered / area(bounds))


def _fullest_run(rows: list[int]) -> tuple[int, int]:
    """Return the inked rows with most ink, since a loose box takes in the tips of the lines around it."""
    # A plain loop, since NumPy takes longer to start than to go through so few.
    best, most, start, total = (0, 0), 0, 0, 0
    for at, count in enumerate(rows, 1):
        start, total = (start, total + count) if count else (at, 0)
        if total > most:
            best, most = (start, at), total
    return best


def _steady_sizes(runs: list[Run]) -> None:
    """Give the commonest size to all runs that measure about the same, and so on with the rest."""
    rest = runs
    while rest:
        letters = Counter[float]()
        for run in rest:
            letters[round(run.em, 1)] += run.letters
        near = {em: [e for e in letters if abs(e - em) <= SIZE_TOLERANCE * em] for em in letters}
        commonest = max(near.values(), key=lambda ems: sum(letters[em] for em in ems))
        size = median(em for em in commonest for _ in range(letters[em]))
        others = []
        for run in rest:
            tolerance = SHORT_SIZE_TOLERANCE if run.letters <= MAX_SHORT_LETTERS else SIZE_TOLERANCE
            if abs(round(run.em, 1) - size) <= tolerance * size:
                run.em = size
            else:
                others.append(run)
        rest = others


def _mark_bold(runs: list[Run]) -> None:
    weights = [[stroke / run.em**STROKE_GROWTH for stroke in run.strokes] for run in runs]
    by_letter = [
        [weight for weight, (text, _, _) in zip(own, run.words, strict=True) if weight for _ in text]
        for run, own in zip(runs, weights, strict=True)
    ]
    known = [weight for own in by_letter for weight in own]
    limit = MIN_BOLD_RATIO * float(np.quantile(known, REGULAR_QUANTILE)) if known else 0.0
    for run, own, letters in zip(runs, weights, by_letter, strict=True):
        is_bold = bool(letters) and median(letters) > limit
        own_limit = limit / WORD_BOLD_MARGIN if is_bold else limit * WORD_BOLD_MARGIN
        run.bold = [
            weight > own_limit if weight and sum(map(str.isalnum, text)) >= MIN_WEIGHED_LETTERS else is_bold
            for weight, (text, _, _) in zip(own, run.words, strict=True)
        ]
