"""Sort out the small squares and circles that stand where a check box could: free, and on a line of text."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from oatmill.formats.pdf.marks.closeup import WordsByHeight, grown
from oatmill.geometry import Rect, area, holds_centre, intersection
from oatmill.model import Sheet, Word
from oatmill.model.marks import BOXES

# More squares than this are the points of a chart or a map.
MAX_SQUARES = 600
# A bullet is smaller than this beside its text, and a frame or a picture larger.
MIN_SIZE_EM, MAX_SIZE_EM = 0.56, 2.6
# A tab after a box is half an inch at most.
MAX_LABEL_GAP_EM = 3.5
# These are shares of a box's size. The cells of a comb field are closer than the first; a tick overshoots its
# box by less than the second; and the third is clear of its frame, even in a circle.
MIN_GAP, MAX_OVERSHOOT, INSET = 0.5, 0.7, 0.25
# The inner of two fills leaves a rim to be seen only if it is at most this share of the outer.
MAX_RIM_RATIO = 0.97
# Shapes that are closer touch.
TOUCH_PT = 1.2

# A symbol font's tick may have no character of its own.
TYPED_TICK = re.compile("[xXхХ×✓✔✕✖✗✘√∨•●◉■▪◼⬤*🗸🗴🗶\ufffd\ue000-\uf8ff]")


class Square(Struct, eq=False):
    rect: Rect
    is_framed: bool
    label: Word | None = None  # the nearest word on its line
    gap: float = 0.0  # to that word, in points
    inside: list[Word] = []

    @property
    def size(self) -> float:
        return self.rect[3] - self.rect[1]


def labelled_squares(sheet: Sheet, frames: list[Rect], fills: list[Rect]) -> list[list[Square]]:
    """Return them in groups of one size, since a page's check boxes are alike."""
    groups = [group for group in _by_size(_merged(frames, fills)) if any(one.is_framed for one in group)]
    words = WordsByHeight(sheet.words if groups else ())
    return [kept for group in groups if (kept := _labelled(group, sheet.rulings, words))]


def overlap(a: Rect, b: Rect) -> bool:
    """Tell whether two rectangles meet, even if one is a line."""
    return a[1] < b[3] and b[1] < a[3] and a[0] < b[2] and b[0] < a[2]


def _merged(frames: list[Rect], fills: list[Rect]) -> list[Square]:
    """Make one square of those that lie in each other: a fill and its frame, or a ring and its dot."""
    shapes = [Square(rect, True) for rect in frames] + [Square(rect, False) for rect in fills]
    squares: list[Square] = []
    for shape in sorted(shapes, key=lambda one: -area(one.rect)):
        if outer := next((one for one in squares if holds_centre(one.rect, shape.rect)), None):
            outer.is_framed |= shape.is_framed or 1 - 2 * INSET < shape.size / outer.size < MAX_RIM_RATIO
        elif len(squares) == MAX_SQUARES:
            return []
        else:
            squares.append(shape)
    return squares


def _by_size(squares: list[Square]) -> list[list[Square]]:
    groups: list[list[Square]] = []
    for square in sorted(squares, key=lambda one: -one.size):
        if groups and square.size >= (1 - INSET) * groups[-1][0].size:
            groups[-1].append(square)
        else:
            groups.append([square])
    return groups


def _labelled(group: list[Square], rulings: Sequence[Rect], words: WordsByHeight) -> list[Square]:
    """Return none if most have no label, as with a chart's markers."""
    free = [one for one in group if not _is_cell(one, group)]
    for square in free:
        _find_label(square, words)
    free = [
        one for one in free if not one.inside or TYPED_TICK.fullmatch("".join([w.text for w in one.inside]))
    ]
    # A box far from its label stands in a column of such boxes.
    columns = Counter([round(one.rect[0]) for one in free])
    kept = [
        one
        for one in free
        if one.label
        and (one.gap <= MAX_LABEL_GAP_EM * one.label.style.size or columns[round(one.rect[0])] > 1)
    ]
    return (
        [one for one in kept if not _is_ruled_in(one, group, rulings)] if 2 * len(kept) >= len(free) else []
    )


def _is_cell(square: Square, group: list[Square]) -> bool:
    """Tell whether another stands close beside it, as in a comb field."""
    left, top, right, bottom = grown(square.rect, -INSET * square.size)
    reach = (INSET + MIN_GAP) * square.size
    row = (left - reach, top, right + reach, bottom)
    return any(overlap(one.rect, row) and one is not square for one in group)


def _is_ruled_in(square: Square, group: list[Square], rulings: Sequence[Rect]) -> bool:
    """Tell whether it is part of a table or a chart. A check box may sit on a level line, or between two."""
    edge, core = grown(square.rect, TOUCH_PT), grown(square.rect, -INSET * square.size)
    reach = grown(square.rect, MAX_OVERSHOOT * square.size)
    longer = [r for r in rulings if overlap(r, edge) and intersection(r, reach) != r]
    if any(overlap(r, core) or r[3] - r[1] > r[2] - r[0] for r in longer):
        return True
    is_stacked = any(overlap(one.rect, edge) and one is not square for one in group)
    return is_stacked and len({ruling[1] < core[1] for ruling in longer}) > 1


def _find_label(square: Square, words: WordsByHeight) -> None:
    left, top, right, bottom = square.rect
    level = words.between(top - INSET * square.size, bottom + INSET * square.size)
    square.inside = [
        w
        for w in level
        if holds_centre(square.rect, w.rect) or (w.text in BOXES and overlap(w.rect, square.rect))
    ]
    beside = [
        w
        for w in level
        if MIN_SIZE_EM <= square.size / w.style.size <= MAX_SIZE_EM and w not in square.inside
    ]
    if any(letter.isalpha() for word in beside for letter in word.text):
        gaps = [
            (max(w.left - right, left - w.right), at)
            for at, w in enumerate(beside)
            if any(map(str.isalnum, w.text))
        ]
        square.gap, at = min(gaps)
        square.label = beside[at] if square.gap >= -INSET * square.size else None
