"""Find a picture's check boxes, and tell which are ticked."""

from collections.abc import Iterator

import cv2
import numpy as np
from msgspec import Struct

from oatmill.geometry import area, holds_centre
from oatmill.ocr.structure.marks import Bounds, Pixels, block, bounds_of, crop, opened, share

# A smaller square is a bullet or a part of a letter, and a larger one is a frame.
MIN_SIDE_LETTERS, MAX_SIDE_LETTERS, MIN_SIDE_PIXELS = 0.7, 3.6, 10
# A box may be a little wider than it is high. Letters and digits are higher than they are wide.
MAX_ASPECT, MAX_TALLNESS = 1.35, 1.2
# Each side is inked over this share of its length, and is no thicker than this share of it.
MIN_INKED_SHARE, MAX_FRAME_SHARE = 0.88, 0.25
# A frame that blur has not widened to this is no thicker than this share of a side, as a letter's stroke is.
BLURRED_PIXELS, MAX_THIN_SHARE = 5, 0.125
# A box fills this share of its bounds, even blurred. The round corners of a D leave it 0.92, and an O 0.85.
MIN_FILLED_SHARE = 0.955
# In sides: the space that a box has on either hand, as the letter of a word has not. A box that is larger
# than the letters needs it on one hand only.
MIN_SPACE_SHARE, MAX_LETTER_LIKE_LETTERS = 0.22, 1.4
# A tick that runs out of its box crosses no more than this share of a side.
MAX_CROSSED_SHARE = 0.3
# A tick covers this share of the inside, and dust less. A mark that covers most of its own bounds is a blot.
MIN_TICK_SHARE, MIN_BLOT_SHARE = 0.06, 0.7
# Boxes of one form differ in size by no more than this share.
MAX_SIZE_DRIFT = 0.15


class CheckBox(Struct):
    bounds: Bounds
    is_ticked: bool


def find_check_boxes(ink: Pixels, letter: int, *, has_square_letters: bool) -> list[CheckBox]:
    """Return the boxes. In a script that `has_square_letters`, a box needs space on both hands."""
    least = max(MIN_SIDE_LETTERS * letter, MIN_SIDE_PIXELS)
    straight = opened(ink, least - 2, 1) | opened(ink, 1, least - 2)
    boxes: list[CheckBox] = []
    blots = []
    for bounds, is_hole in _squares(straight, ink, least, MAX_SIDE_LETTERS * letter):
        if not _is_square(ink, bounds) or _is_cell(ink, bounds) or _has_stem(ink, bounds):
            continue
        is_letter_like = has_square_letters or bounds[3] - bounds[1] <= MAX_LETTER_LIKE_LETTERS * letter
        if _spaces(ink, bounds) < 1 + is_letter_like or any(holds_centre(b.bounds, bounds) for b in boxes):
            continue
        if (is_letter_like or not is_hole) and _is_part_of_more(ink, bounds):
            continue
        square = crop(ink, *bounds)
        frame = _frame_width(square)
        if frame > min(
            MAX_FRAME_SHARE * len(square) + 0.5, max(MAX_THIN_SHARE * len(square), BLURRED_PIXELS)
        ):
            blots += [bounds] if share(square) > MIN_INKED_SHARE else []
        elif (is_ticked := _state(square[frame + 1 : -frame - 1, frame + 1 : -frame - 1])) is not None:
            boxes.append(CheckBox(bounds, is_ticked))
    # A black square is a bullet or a chart's key, unless the page has empty boxes of its size.
    sizes = {box.bounds[3] - box.bounds[1] for box in boxes if not box.is_ticked}
    return boxes + [
        CheckBox(blot, True)
        for blot in blots
        if any(abs(blot[3] - blot[1] - size) <= MAX_SIZE_DRIFT * size for size in sizes)
    ]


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
        if not (touching[[0, -1]].any() or touching[:, [0, -1]].any()):
            own = touching.view(np.uint8)
    mask = cv2.dilate(own, block(5, 5)) > 0
    crop(grey, *around)[mask] = np.quantile(crop(grey, *around), 0.9)


def _squares(straight: Pixels, ink: Pixels, least: float, most: float) -> Iterator[tuple[Bounds, bool]]:
    """Yield the bounds of what straight strokes outline, or enclose as a hole, from the largest."""
    found, tree = cv2.findContours(straight, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    squares = []
    for outline, links in zip(found, tree[0] if found else (), strict=True):
        left, top, right, bottom = bounds = bounds_of(outline)
        short, long = sorted((right - left, bottom - top))
        if least * (1 - 2 * MAX_FRAME_SHARE) <= short and long <= min(most, MAX_ASPECT * short):
            # A box that touches a ruling has no outline of its own, but it has a hole.
            squares.append((_with_frame(ink, bounds), True) if links[3] >= 0 else (bounds, False))
    for bounds, is_hole in sorted(squares, key=lambda square: -area(square[0])):
        width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
        if min(width, height) >= least and height <= MAX_TALLNESS * width:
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


def _is_square(ink: Pixels, bounds: Bounds) -> bool:
    """Tell whether it has four whole sides and four sharp corners."""
    square = crop(ink, *bounds)
    depth = max(round(len(square) / 7), 2)
    if any(share(np.rot90(square, turn)[:depth].max(axis=0)) < MIN_INKED_SHARE for turn in range(4)):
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


def _spaces(ink: Pixels, bounds: Bounds) -> int:
    """Count the hands, left and right, on which there is space."""
    left, top, right, bottom = bounds
    space, inset = MIN_SPACE_SHARE * (bottom - top), (bottom - top) / 4
    hands = (crop(ink, x, top + inset, x + space, bottom - inset) for x in (left - 1 - space, right + 1))
    return sum(not hand.any() for hand in hands)


def _is_part_of_more(ink: Pixels, bounds: Bounds) -> bool:
    """Tell whether ink runs along the outside, as it does round the bowl of a 9. A tick only crosses it."""
    left, top, right, bottom = bounds
    around = crop(ink, left - 2, top - 2, right + 2, bottom + 2)
    far, near = (
        sum(share(np.rot90(around, turn)[at]) > MAX_CROSSED_SHARE for turn in range(4)) for at in (0, 1)
    )
    return far > 0 or near > 2


def _frame_width(square: Pixels) -> int:
    """Return the width of the thickest side. The outermost row of each may be ragged."""
    return 1 + max(_full_rows(np.rot90(square, turn)[1:, 2:-2]) for turn in range(4))


def _state(inside: Pixels) -> bool | None:
    """Tell whether the inside holds a tick, a cross or a blot. Return None if it holds a letter or digit."""
    if share(inside) < MIN_TICK_SHARE:
        return False
    left, top, right, bottom = bounds_of(np.ascontiguousarray(inside))
    mark = inside[top:bottom, left:right]
    height, width = mark.shape
    if share(mark) > MIN_BLOT_SHARE:
        return True if 2 * width > height else None
    # A tick and a cross are open at the top, as few characters are, and a scrawl runs into the frame.
    is_open = share(mark[: max(height // 6, 1), 2 * width // 5 : 3 * width // 5 + 1]) < MIN_TICK_SHARE * 4
    return True if is_open or width == inside.shape[1] else None
