"""Find the print on a picture without reading it: marks of a letter's size that stand in a row."""

from collections import defaultdict, deque
from collections.abc import Callable

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from oatmill.ocr.strokes import PixelRect, Pixels

Boxes = NDArray[np.int32]  # a row of left, top, right and bottom for each

# Thin strokes reach only this much of the depth of the stems beside them, out of 255.
MIN_INK = 90
MIN_LETTER_EM, MAX_LETTER_EM = 0.28, 3.5
# The share of its box that a letter inks. A hairline curve has less, and a blot more.
MIN_FILL, MAX_FILL = 0.12, 0.88
# Only a mark as thin as an l fills its whole box.
MAX_STEM_EM = 0.25
# Neighbours in a phrase are at most this many of their heights apart, as words of a typewriter are.
MAX_GAP_HEIGHTS = 1.8
# Of their heights: what an x shares with an h, and what a piece of a broken letter shares with its line.
MIN_SHARE_OF_TALLER, MIN_SHARE_OF_LOWER = 0.45, 0.75
# A line is this many times as tall as another on its baseline, or as a piece of one of its letters.
MAX_RATIO_BESIDE, MAX_RATIO_WITHIN = 1.8, 3.5
# In each band of this height, so many rows may be open at once: a line, its broken pieces and some dirt.
BAND_PIXELS, ROWS_TRIED = 16, 6
MIN_ROW_MARKS, MIN_SIDEWAYS_MARKS = 3, 4
# In print: a line's height over its tall letters', and a usual letter's width over its height, and its fill.
MAX_LINE_HEIGHTS, PRINT_ASPECTS, PRINT_FILLS = 1.7, (0.3, 2.5), (0.3, 0.85)
# Letters stand closer than the marks of a dashed line or a row of boxes: they take this share of a phrase.
MIN_MARKED_SHARE = 0.45


class Phrase(Struct, frozen=True):
    """Letters in a row. It is measured in pixels."""

    rect: PixelRect
    letters: int
    letter_height: float
    is_sideways: bool
    is_print: bool  # as even as type is, and as signatures, drawings and photographs are not


class _Row(Struct, eq=False):
    marks: list[int]
    left: int
    top: int
    right: int
    bottom: int

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def shared_height(self, other: "_Row") -> int:
        return min(self.bottom, other.bottom) - max(self.top, other.top)


def find_phrases(even: Pixels, em: float) -> list[Phrase]:
    """Return the phrases among strokes of an even depth, from the top down."""
    stats = cv2.connectedComponentsWithStats((even >= MIN_INK).astype(np.uint8))[2]
    left, top, width, height, inked = stats[1:].astype(np.int32).T
    fill = inked / (width * height)
    is_mark = (fill >= MIN_FILL) & ((fill <= MAX_FILL) | (np.minimum(width, height) < MAX_STEM_EM * em))
    is_level, is_turned = (
        is_mark & (side >= MIN_LETTER_EM * em) & (side <= MAX_LETTER_EM * em) for side in (height, width)
    )
    boxes = np.stack([left, top, left + width, top + height], axis=1)
    rows = _rows(boxes, np.flatnonzero(is_level))
    for row in rows:
        is_turned[row] &= len(row) < MIN_ROW_MARKS
    turned = boxes[:, [1, 0, 3, 2]]
    phrases, taken = [], set[int]()
    for column in _rows(turned, np.flatnonzero(is_turned)):
        # Digits above one another are upright, and so taller than they are wide.
        if len(column) >= MIN_SIDEWAYS_MARKS and np.median(width[column] / height[column]) > 1:
            phrase = _phrase(turned[column], fill[column], is_sideways=True)
            if phrase.is_print:
                phrases.append(phrase)
                taken.update(column)
    rows = _joined(boxes, [row for row in rows if taken.isdisjoint(row)])
    phrases += [
        _phrase(boxes[row], fill[row], is_sideways=False) for row in rows if not _are_bars(boxes[row])
    ]
    return sorted(phrases, key=lambda phrase: phrase.rect[1])


def _rows(boxes: Boxes, chosen: NDArray[np.intp]) -> list[list[int]]:
    """Chain the chosen boxes from left to right, each to the one before it that best shares its height."""
    marks = [_Row([index], *boxes[index].tolist()) for index in chosen.tolist()]
    return _chain(marks, _follows, grows=False)


def _joined(boxes: Boxes, rows: list[list[int]]) -> list[list[int]]:
    """Join the rows that lie on one line, which broken letters have kept apart."""
    parts = [
        _Row(row, *boxes[row, :2].min(axis=0).tolist(), *boxes[row, 2:].max(axis=0).tolist()) for row in rows
    ]
    return _chain(parts, _lies_along, grows=True)


def _chain(parts: list[_Row], fit: Callable[[_Row, _Row], float], *, grows: bool) -> list[list[int]]:
    """A row takes the height of its last part, and so follows a slope, unless it `grows` around them all."""
    rows = []
    # Only the rows last seen at a part's height are tried, or a grainy picture would take quadratic time.
    latest = defaultdict[int, deque[_Row]](lambda: deque(maxlen=ROWS_TRIED))
    for part in sorted(parts, key=lambda part: part.left):
        bands = [latest[band] for band in range(part.top // BAND_PIXELS, part.bottom // BAND_PIXELS + 1)]
        fits = ((fit(row, part), row) for band in bands for row in band if _is_near(row, part))
        share, row = max(fits, key=lambda pair: pair[0], default=(0.0, part))
        if share:
            row.marks += part.marks
            row.right = max(row.right, part.right)
            row.top = min(row.top, part.top) if grows else part.top
            row.bottom = max(row.bottom, part.bottom) if grows else part.bottom
        else:
            rows.append(row := part)
        for band in bands:
            if row not in band:
                band.append(row)
    return [row.marks for row in rows]


def _is_near(row: _Row, part: _Row) -> bool:
    return part.left - row.right <= MAX_GAP_HEIGHTS * max(row.height, part.height)


def _follows(row: _Row, mark: _Row) -> float:
    share = row.shared_height(mark) / max(row.height, mark.height)
    return share if share >= MIN_SHARE_OF_TALLER else 0.0


def _lies_along(row: _Row, part: _Row) -> float:
    lower, taller = sorted((row.height, part.height))
    share = row.shared_height(part) / lower
    ratio = MAX_RATIO_WITHIN if part.left < row.right else MAX_RATIO_BESIDE
    return share if share >= MIN_SHARE_OF_LOWER and taller <= ratio * lower else 0.0


def _are_bars(boxes: Boxes) -> bool:
    """Tell whether the marks are those of a bar code, or what is left of upright rulings."""
    lefts, tops, rights, bottoms = boxes.T
    return bool(np.percentile((rights - lefts) / (bottoms - tops), 75) < PRINT_ASPECTS[0])


def _phrase(boxes: Boxes, fill: NDArray[np.float64], *, is_sideways: bool) -> Phrase:
    lefts, tops, rights, bottoms = boxes.T
    widths, heights = rights - lefts, bottoms - tops
    height = float(np.sort(heights)[3 * len(heights) // 4])
    left, top, right, bottom = int(lefts.min()), int(tops.min()), int(rights.max()), int(bottoms.max())
    is_print = (
        len(boxes) >= MIN_ROW_MARKS
        and bottom - top <= MAX_LINE_HEIGHTS * height
        and widths.sum() >= MIN_MARKED_SHARE * (right - left)
        and PRINT_ASPECTS[0] <= np.median(widths / heights) <= PRINT_ASPECTS[1]
        and PRINT_FILLS[0] <= np.median(fill) <= PRINT_FILLS[1]
    )
    rect = (top, left, bottom, right) if is_sideways else (left, top, right, bottom)
    letters = int(np.maximum(np.round(widths / heights), 1).sum())
    return Phrase(rect, letters, height, is_sideways, bool(is_print))
