"""Part a picture's marks from its paper, and measure its letters."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

# Greys, or a mask of 0 and 1, by row and column.
Pixels = NDArray[Any]
# Left, top, right and bottom, in whole pixels.
Bounds = tuple[int, int, int, int]

# In greys. A hairline that was drawn between two rows of pixels is this much darker than its paper.
MIN_FAINT_CONTRAST = 22
# A stroke ends where it has faded to this share of its darkness.
MIN_INK_SHARE = 0.42
# No stroke of body text is this wide, at the resolutions that OCR reads.
MAX_STROKE_PIXELS = 15
# Smaller marks are dust or dots, and larger ones are drawings.
MIN_LETTER_PIXELS, MAX_LETTER_PIXELS = 7, 120
# Capitals of 10 points at 200 dpi. They stand in where a picture has too few letters to measure.
USUAL_LETTER_PIXELS, MIN_LETTERS = 20, 5
# Of a larger picture a part is measured, if it has so many letters.
MAX_WHOLE_PIXELS, MIN_SAMPLE_LETTERS = 1_000_000, 400
# Capitals, digits and ascenders make up the tallest third of a text.
TALL_QUANTILE = 0.7

# Each worker has one core.
cv2.setNumThreads(0)


def block(width: float, height: float) -> Pixels:
    """Return a kernel with odd sides, since an even one would shift the picture."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def opened(pixels: Pixels, width: float, height: float) -> Pixels:
    """Keep the light areas that a block of this size fits into."""
    return cv2.morphologyEx(pixels, cv2.MORPH_OPEN, block(width, height))


def closed(pixels: Pixels, width: float, height: float) -> Pixels:
    """Fill the dark gaps that a block of this size does not fit into."""
    return cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, block(width, height))


def above(pixels: Pixels, limit: float) -> Pixels:
    return cv2.threshold(pixels, limit, 1, cv2.THRESH_BINARY)[1]


def darkness_of(grey: Pixels, reach: float = MAX_STROKE_PIXELS) -> Pixels:
    """Return how much darker each pixel is than the paper within `reach`."""
    return cv2.subtract(closed(grey, reach, reach), grey)


def ink_of(darkness: Pixels) -> Pixels:
    """Return the pixels that are nearly as dark as the stroke that they belong to, however faint it is."""
    limit = cv2.convertScaleAbs(cv2.dilate(darkness, block(5, 5)), alpha=MIN_INK_SHARE)
    return above(cv2.subtract(darkness, limit), 0) & above(darkness, MIN_FAINT_CONTRAST)


def outlines(mask: Pixels) -> list[Pixels]:
    """Return the outline of each connected mark."""
    found, tree = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    return [outline for outline, links in zip(found, tree[0], strict=True) if links[3] < 0] if found else []


def bounds_of(outline: Pixels) -> Bounds:
    left, top, width, height = cv2.boundingRect(outline)
    return (left, top, left + width, top + height)


def crop(pixels: Pixels, left: float, top: float, right: float, bottom: float) -> Pixels:
    """Return a view of the part that lies within the picture."""
    return pixels[max(round(top), 0) : max(round(bottom), 0), max(round(left), 0) : max(round(right), 0)]


def share(mask: Pixels) -> float:
    return np.count_nonzero(mask) / (mask.size or 1)


def letter_height(darkness: Pixels) -> int:
    """Return the height of the capitals of most of the print."""
    # The middle of a page has letters enough.
    middle = darkness[:, darkness.shape[1] // 4 : -darkness.shape[1] // 4]
    heights = _heights(middle) if darkness.size > MAX_WHOLE_PIXELS else []
    heights = heights if len(heights) >= MIN_SAMPLE_LETTERS else _heights(darkness)
    if len(heights) < MIN_LETTERS:
        return USUAL_LETTER_PIXELS
    # Weighed by height, so that grain does not outvote the letters.
    weights = np.cumsum(heights)
    return heights[int(np.searchsorted(weights, TALL_QUANTILE * weights[-1]))]


def _heights(darkness: Pixels) -> list[int]:
    strong = cv2.threshold(darkness, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
    sizes = (cv2.boundingRect(outline)[2:] for outline in outlines(strong))
    return sorted(h for w, h in sizes if MIN_LETTER_PIXELS <= h <= MAX_LETTER_PIXELS and w < 5 * h)
