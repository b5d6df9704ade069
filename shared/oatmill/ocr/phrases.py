"""Find the print on a picture without reading it: marks of a letter's size that stand in a row."""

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
    rows: list[list[int]] = []
    ends = np.empty((len(chosen), 3))
    for index in chosen[np.argsort(boxes[chosen, 0], kind="stable")].tolist():
        left, top, right, bottom = boxes[index].tolist()
        tops, rights, bottoms = ends[: len(rows)].T
        taller = np.maximum(bottoms - tops, bottom - top)
        shared = (np.minimum(bottoms, bottom) - np.maximum(tops, top)) / taller
        shared[left - rights > MAX_GAP_HEIGHTS * taller] = 0
        if rows and shared[best := shared.argmax()] >= MIN_SHARE_OF_TALLER:
            rows[best].append(index)
            ends[best] = top, max(right, rights[best]), bottom
        else:
            ends[len(rows)] = top, right, bottom
            rows.append([index])
    return rows


def _joined(boxes: Boxes, rows: list[list[int]]) -> list[list[int]]:
    """Join the rows that lie on one line, which broken letters have kept apart."""
    joined: list[list[int]] = []
    ends = np.empty((len(rows), 3))
    for row in rows:
        (left, top), (right, bottom) = boxes[row, :2].min(axis=0), boxes[row, 2:].max(axis=0)
        tops, rights, bottoms = ends[: len(joined)].T
        lower, taller = np.minimum(bottoms - tops, bottom - top), np.maximum(bottoms - tops, bottom - top)
        shared = (np.minimum(bottoms, bottom) - np.maximum(tops, top)) / lower
        shared[left - rights > MAX_GAP_HEIGHTS * taller] = 0
        shared[taller > np.where(left < rights, MAX_RATIO_WITHIN, MAX_RATIO_BESIDE) * lower] = 0
        if joined and shared[best := shared.argmax()] >= MIN_SHARE_OF_LOWER:
            joined[best] += row
            ends[best] = min(top, tops[best]), max(right, rights[best]), max(bottom, bottoms[best])
        else:
            ends[len(joined)] = top, right, bottom
            joined.append(row)
    return joined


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
