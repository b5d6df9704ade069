"""Find the bars, curves and photographs that tell layout where a figure is."""

from collections.abc import Sequence

import numpy as np

from oatmill.geometry import Rect, area, holds_centre, scaling, transform
from oatmill.model import Word
from oatmill.ocr.structure.marks import Bounds, Pixels, above, bounds_of, crop, outlines, share
from oatmill.ocr.structure.rulings import MAX_MISS_LETTERS, MIN_SHADE_GREY

# In greys: a shape is this much darker than the paper.
MIN_SHAPE_CONTRAST = 30
# A shape is taller than a headline's letters, and wider than what is left of a ruling.
MIN_HEIGHT_LETTERS, MIN_WIDTH_LETTERS = 3.5, 0.8
# Words that OCR is sure of cover more than this share of a shaded cell or panel.
MAX_WRITTEN_SHARE, MIN_SURE_CONFIDENCE = 0.06, 0.8
# A shaded cell has its own grey over this share of its bounds.
MIN_EVEN_SHARE = 0.7
MAX_SHAPES = 300


def find_shapes(grey: Pixels, letter: int) -> list[Bounds]:
    """Return the bounds of the large marks in a picture whose rulings are gone."""
    small = np.ascontiguousarray(grey[::2, ::2])
    marks = 1 - above(small, float(np.median(small[::4, ::4])) - MIN_SHAPE_CONTRAST)
    return [
        (2 * left, 2 * top, 2 * right, 2 * bottom)
        for left, top, right, bottom in map(bounds_of, outlines(marks))
        if 2 * (bottom - top) >= MIN_HEIGHT_LETTERS * letter
        and 2 * (right - left) >= MIN_WIDTH_LETTERS * letter
    ][:MAX_SHAPES]


def is_shaded_cell(shape: Bounds, grey: Pixels, rulings: Sequence[Rect], letter: int) -> bool:
    """Tell whether it is a pale box from one level ruling to another, as a chart's bar does not."""
    left, top, right, bottom = shape
    reach = MAX_MISS_LETTERS * letter
    over = [
        y for start, y, end, other in rulings if y == other and start - reach <= left and right <= end + reach
    ]
    is_ruled = all(any(abs(y - edge) <= reach for y in over) for edge in (top, bottom))
    if not is_ruled:
        return False
    inside = crop(grey, *shape).astype(int)
    tint = np.median(inside)
    is_tinted = MIN_SHADE_GREY <= tint <= 255 - MIN_SHAPE_CONTRAST
    return bool(is_tinted and share(abs(inside - tint) < MIN_SHAPE_CONTRAST) >= MIN_EVEN_SHARE)


def shapes_to_curves(shapes: Sequence[Bounds], words: Sequence[Word], unit: float) -> list[Rect]:
    """Return, in points, the shapes that are neither letters nor the background of text."""
    sure = [word.rect for word in words if (word.confidence or 0) >= MIN_SURE_CONFIDENCE]
    rects = [transform(shape, scaling(unit, unit)) for shape in shapes]
    return [
        rect
        for rect in rects
        if sum(area(word) for word in sure if holds_centre(rect, word) or holds_centre(word, rect))
        <= MAX_WRITTEN_SHARE * area(rect)
    ]
