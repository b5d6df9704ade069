"""Find a picture's check boxes, and tell which are ticked."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np
from msgspec import Struct

from oatmill.geometry import area, holds_centre
from oatmill.ocr.structure.marks import (
    MIN_LETTER_PIXELS,
    Bounds,
    Pixels,
    block,
    bounds_of,
    crop,
    opened,
    outlines,
    share,
)

# A smaller square is a bullet or a part of a letter, and a larger one is a frame.
MIN_SIDE_LETTERS, MAX_SIDE_LETTERS, MIN_SIDE_PIXELS = 0.7, 3.6, 10
# A box may be a little wider than it is high. Letters and digits are higher than they are wide.
MAX_ASPECT, MAX_TALLNESS = 1.35, 1.2
# A box that is taller than the letters around it may be narrow too.
MIN_TALL_LETTERS, MAX_TALL_ASPECT = 1.35, 2.0
# Each side is inked over this share of its length, and is no thicker than this share of it.
MIN_INKED_SHARE, MAX_FRAME_SHARE = 0.88, 0.25
# A frame that blur has not widened to this is no thicker than this share of a side, as a letter's stroke is.
BLURRED_LETTERS, MAX_THIN_SHARE = 0.25, 0.125
# A box fills this share of its bounds, even blurred. The round corners of a D leave it 0.92, and an O 0.85.
MIN_FILLED_SHARE = 0.955
# In sides: the space that a box has on either hand, as the letter of a word has not. A box that is larger
# than the letters needs it on one hand only.
MIN_SPACE_SHARE, MIN_SPACE_PIXELS, MAX_LETTER_LIKE_LETTERS = 0.22, 4, 1.4
# A tick that runs out of its box crosses no more than this share of a side.
MAX_CROSSED_SHARE = 0.3
# A tick covers this share of the inside, and dust less. A mark that covers most of its own bounds is a blot.
MIN_TICK_SHARE, MIN_BLOT_SHARE = 0.06, 0.7
# A mark that is as tall as this share of the inside is no dust. A box of this size has room for a digit.
MIN_MARK_SHARE, MIN_ROOMY_LETTERS = 0.25, 1.6
# In greys: a filled box is this much darker than its paper, as a patch of shading is not.
MIN_BLOT_CONTRAST = 70
# The ends of a tick cover less than these shares of its box: beside it, and above or below. More is a letter.
MAX_BESIDE_SHARE, MAX_BEYOND_SHARE = 0.12, 0.3
# Boxes of one form differ in size by no more than this share.
MAX_SIZE_DRIFT = 0.15
# A worn side is inked over this share, and an empty box has no ink between these shares of its sides.
MIN_WORN_SHARE, _CORE = 0.55, (0.35, 0.65)
# A thicker frame than the first share is a bold C, U or n, unless each side is inked over the second.
MAX_WORN_FRAME_SHARE, MIN_HEAVY_WORN_SHARE = 0.2, 0.72


class CheckBox(Struct):
    bounds: Bounds
    is_ticked: bool
    frame: int = 0  # the width of its sides, if it is no check box but the frame of a letter or digit

    @property
    def is_empty(self) -> bool:
        return not (self.is_ticked or self.frame)


def find_check_boxes(
    darkness: Pixels, ink: Pixels, letter: int, *, has_square_letters: bool
) -> list[CheckBox]:
    """Return the boxes. In a script that `has_square_letters`, a box needs space on both hands."""
    least = max(MIN_SIDE_LETTERS * letter, MIN_SIDE_PIXELS)
    straight = opened(ink, least - 2, 1) | opened(ink, 1, least - 2)
    squares = [
        bounds
        for bounds, is_hole in _squares(straight, ink, least, letter)
        if _stands_free(
            ink, bounds, is_hole, has_square_letters or _side(bounds) <= MAX_LETTER_LIKE_LETTERS * letter
        )
    ]
    boxes: list[CheckBox] = []
    for bounds in squares:
        if _is_square(ink, bounds, MIN_INKED_SHARE) and _is_thin(ink, bounds, letter):
            is_roomy = _side(bounds) >= MIN_ROOMY_LETTERS * letter and not has_square_letters
            _add_box(boxes, ink, bounds, may_frame=is_roomy and not _is_tall(bounds))
    # A worn or blurred frame, or a black square, is a box only on a page with empty boxes of its size.
    empty = [box.bounds for box in boxes if box.is_empty]
    # So is a ticked box that is low or narrow, since a blurred m, B or 8 looks the same.
    boxes = [
        box
        for box in boxes
        if (_side(box.bounds) >= letter and not _is_tall(box.bounds)) or count_alike(box.bounds, empty)
    ]
    for bounds in squares:
        if count_alike(bounds, empty) and _is_worn_box(darkness, ink, bounds, letter):
            _add_box(boxes, ink, bounds)
    return boxes


def _is_worn_box(darkness: Pixels, ink: Pixels, bounds: Bounds, letter: int) -> bool:
    square = crop(ink, *bounds)
    if share(square) > MIN_BLOT_SHARE and np.median(crop(darkness, *bounds)) < MIN_BLOT_CONTRAST:
        return False
    is_hollow = not crop(square, *(round(at * side) for at in _CORE for side in square.shape[::-1])).any()
    # The heavy n or U of a headline is square too, but stands close to the next letter.
    is_plain = free_hands(ink, bounds) == 2 or _is_thin(ink, bounds, letter)
    is_light = _frame_width(square) <= MAX_WORN_FRAME_SHARE * len(square)
    worn = MIN_WORN_SHARE if is_light else MIN_HEAVY_WORN_SHARE
    least = worn if is_hollow and is_plain else MIN_INKED_SHARE
    return (is_hollow or is_plain) and _is_square(ink, bounds, least)


def _add_box(boxes: list[CheckBox], ink: Pixels, bounds: Bounds, *, may_frame: bool = False) -> None:
    if any(holds_centre(box.bounds, bounds) for box in boxes):
        return
    square = crop(ink, *bounds)
    inset = min(_frame_width(square), round(MAX_FRAME_SHARE * len(square))) + 1
    if (is_ticked := state_of(square[inset:-inset, inset:-inset])) is not None:
        boxes.append(CheckBox(bounds, is_ticked))
    elif may_frame:
        boxes.append(CheckBox(bounds, False, inset))


def _is_thin(ink: Pixels, bounds: Bounds, letter: int) -> bool:
    return _frame_width(crop(ink, *bounds)) <= max(MAX_THIN_SHARE * _side(bounds), BLURRED_LETTERS * letter)


def count_alike(bounds: Bounds, others: Iterable[Bounds]) -> int:
    """Count those of about its size and shape."""
    return sum(
        abs(_side(other) - _side(bounds)) <= MAX_SIZE_DRIFT * _side(other)
        and _is_tall(other) == _is_tall(bounds)
        for other in others
    )


def _is_tall(bounds: Bounds) -> bool:
    return _side(bounds) > MAX_TALLNESS * (bounds[2] - bounds[0])


def _side(bounds: Bounds) -> int:
    return bounds[3] - bounds[1]


def _stands_free(ink: Pixels, bounds: Bounds, is_hole: bool, is_letter_like: bool) -> bool:
    """Tell whether a square is a shape of its own, and no part of a word, a letter or a grid."""
    return (
        free_hands(ink, bounds) > (is_letter_like or (_is_tall(bounds) and not is_hole))
        and not _is_part_of_more(ink, bounds, may_touch=is_hole and not is_letter_like)
        and not _is_cell(ink, bounds)
        and not _has_stem(ink, bounds)
    )


def erase_check_box(grey: Pixels, ink: Pixels, box: CheckBox) -> None:
    """Put paper in the place of a box, and of the ends of its tick."""
    left, top, right, bottom = box.bounds
    reach = (bottom - top) // 2
    left, top = max(left - reach, 0), max(top - reach, 0)
    around = (left, top, right + reach, bottom + reach)
    own = np.zeros_like(crop(ink, *around))
    inside = crop(own, box.bounds[0] - left, box.bounds[1] - top, right - left, bottom - top)
    inside[:] = 1
    if box.is_ticked:
        _, marks = cv2.connectedComponents(cv2.bitwise_or(crop(ink, *around), own))
        touching = marks == marks[own > 0][0]
        beside = np.count_nonzero(touching[box.bounds[1] - top : bottom - top]) - inside.size
        beyond = np.count_nonzero(touching) - beside - inside.size
        if beside <= MAX_BESIDE_SHARE * inside.size and beyond <= MAX_BEYOND_SHARE * inside.size:
            own = touching.view(np.uint8)
    mask = cv2.dilate(own, block(5, 5)) > 0
    if box.frame:
        x, y, inset = box.bounds[0] - left, box.bounds[1] - top, box.frame + 1
        crop(mask, x + inset, y + inset, right - left - inset, bottom - top - inset)[:] = False
    crop(grey, *around)[mask] = np.quantile(crop(grey, *around), 0.9)


def _squares(straight: Pixels, ink: Pixels, least: float, letter: int) -> Iterator[tuple[Bounds, bool]]:
    """Yield the bounds of what straight strokes outline, or enclose as a hole, from the largest."""
    found, tree = cv2.findContours(straight, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    squares = []
    for outline, links in zip(found, tree[0] if found else (), strict=True):
        left, top, right, bottom = bounds = bounds_of(outline)
        short, long = sorted((right - left, bottom - top))
        aspect = (
            MAX_TALL_ASPECT if bottom - top >= max(right - left, MIN_TALL_LETTERS * letter) else MAX_ASPECT
        )
        if least * (1 - 2 * MAX_FRAME_SHARE) <= short and long <= min(
            MAX_SIDE_LETTERS * letter, aspect * short
        ):
            # A box that touches a ruling has no outline of its own, but it has a hole.
            squares.append((_with_frame(ink, bounds), True) if links[3] >= 0 else (bounds, False))
    for bounds, is_hole in sorted(squares, key=lambda square: -area(square[0])):
        width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
        tallness = MAX_TALL_ASPECT if height >= MIN_TALL_LETTERS * letter else MAX_TALLNESS
        if min(width, height) >= least and height <= tallness * width:
            yield bounds, is_hole


def _with_frame(ink: Pixels, hole: Bounds) -> Bounds:
    left, top, right, bottom = hole
    most = round(MAX_FRAME_SHARE * (bottom - top))
    sides = (
        crop(ink, left - most, top, left, bottom).T[::-1],
        crop(ink, left, top - most, right, top)[::-1],
        crop(ink, right, top, right + most, bottom).T,
        crop(ink, left, bottom, right, bottom + most),
    )
    west, north, east, south = map(_full_rows, sides)
    return (left - west, top - north, right + east, bottom + south)


def _full_rows(rows: Pixels) -> int:
    return next((at for at, row in enumerate(rows) if share(row) < MIN_INKED_SHARE), len(rows))


def _is_square(ink: Pixels, bounds: Bounds, min_inked: float) -> bool:
    """Tell whether it has four whole sides and four sharp corners."""
    square = crop(ink, *bounds)
    depth = max(round(len(square) / 7), 2)
    if any(share(np.rot90(square, turn)[:depth].max(axis=0)) < min_inked for turn in range(4)):
        return False
    hull = cv2.convexHull(cv2.findNonZero(square))
    return bool(cv2.contourArea(hull) >= MIN_FILLED_SHARE * (square.shape[0] - 1) * (square.shape[1] - 1))


def _is_cell(ink: Pixels, bounds: Bounds) -> bool:
    """Tell whether two facing sides run on past the square, as those of a table's or a comb's cell do."""
    left, top, right, bottom = bounds
    reach, depth = (bottom - top) // 2, max((bottom - top) // 6, 2)
    for pixels, (x0, y0, x1, y1) in ((ink, bounds), (ink.T, (top, left, bottom, right))):
        for start in (x0 - reach, x1):
            sides = (crop(pixels, start, y, start + reach, y + depth) for y in (y0, y1 - depth))
            if all(side.size and side.max(axis=0).all() for side in sides):
                return True
    return False


def _has_stem(ink: Pixels, bounds: Bounds) -> bool:
    """Tell whether an upright side runs on a little way, as that of a p or a d does. A ruling runs far."""
    left, top, right, bottom = bounds
    side = bottom - top
    for x in (left + 1, right - 2):
        for beyond in (
            crop(ink, x, bottom, x + 1, bottom + side),
            crop(ink, x, top - side, x + 1, top)[::-1],
        ):
            if side / 4 <= _full_rows(beyond) < 3 * side / 4:
                return True
    return False


def free_hands(ink: Pixels, bounds: Bounds, sides: float = MIN_SPACE_SHARE) -> int:
    """Count the hands, left and right, on which there is space."""
    left, top, right, bottom = bounds
    space, inset = max(sides * (bottom - top), MIN_SPACE_PIXELS), (bottom - top) / 4
    hands = (crop(ink, x, top + inset, x + space, bottom - inset) for x in (left - 1 - space, right + 1))
    return sum(not hand.any() for hand in hands)


def _is_part_of_more(ink: Pixels, bounds: Bounds, *, may_touch: bool) -> bool:
    """Tell whether ink runs along the outside, as it does round the bowl of a 9. A tick only crosses it."""
    left, top, right, bottom = bounds
    around = crop(ink, left - 2, top - 2, right + 2, bottom + 2)
    far, near = (
        sum(share(np.rot90(around, turn)[at]) > MAX_CROSSED_SHARE for turn in range(4)) for at in (0, 1)
    )
    return far > 2 if may_touch else far > 0 or near > 2


def _frame_width(square: Pixels) -> int:
    """Return the width of the thickest side. The outermost row of each may be ragged."""
    return 1 + max(_full_rows(np.rot90(square, turn)[1:, 2:-2]) for turn in range(4))


def state_of(inside: Pixels) -> bool | None:
    """Tell whether the inside holds a tick, a cross or a blot. Return None if it holds a letter or digit."""
    if share(inside) < MIN_TICK_SHARE:
        # In a large box a whole digit covers as little as dust does in a small one.
        inside = inside[1:-1, 1:-1]
        marks = map(bounds_of, outlines(np.ascontiguousarray(inside))) if inside.any() else ()
        least = max(MIN_MARK_SHARE * len(inside), MIN_LETTER_PIXELS)
        if not any(_side(mark) >= least and mark[0] > 0 and mark[2] < inside.shape[1] for mark in marks):
            return False
    left, top, right, bottom = bounds_of(np.ascontiguousarray(inside))
    mark = inside[top:bottom, left:right]
    height, width = mark.shape
    if share(mark) > MIN_BLOT_SHARE:
        return True if 2 * width > height else None
    # A tick and a cross are open at the top, as few characters are, and a scrawl runs into the frame.
    is_open = share(mark[: max(height // 6, 1), 2 * width // 5 : 3 * width // 5 + 1]) < MIN_TICK_SHARE * 4
    return True if is_open or width == inside.shape[1] else None
