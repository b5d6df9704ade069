"""Find the check boxes that are known by their number: round ones, shadowed ones, and those ticked by hand.

One alone could be a letter, but a form has several of a kind.
"""

from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np
from msgspec import Struct

from oatmill.geometry import holds_centre
from oatmill.ocr.structure.check_boxes import (
    MAX_SIDE_LETTERS,
    MIN_SIDE_LETTERS,
    MIN_SIDE_PIXELS,
    MIN_TICK_SHARE,
    CheckBox,
    count_alike,
    free_hands,
    state_of,
)
from oatmill.ocr.structure.marks import Bounds, Pixels, block, bounds_of, crop, share

# A round button is larger than an O. It is as wide as it is high, and fills its circle, to these shares.
MIN_ROUND_LETTERS, MAX_ROUND_ASPECT, MIN_ROUND_FILL = 1.15, 1.1, 0.88
# Its hole is this large, and its ring no thicker than this share of the hole.
MIN_HOLE_LETTERS, MAX_RING_SHARE = 0.9, 0.2
# It has this share of its diameter as space on either hand.
MIN_RING_SPACE_SHARE = 0.12
# Its label's letters are lower than this share of it, as those beside a headline's O are not.
MAX_LABEL_SHARE = 0.9
# What lies within this share of its diameter is its mark.
INSIDE_SHARE = 0.42
# A shadowed box has a hole that fills this share of its bounds, which that of a D does not.
MIN_HOLE_FILL, MAX_HOLE_ASPECT, MIN_HOLE_SHARE = 0.9, 1.2, 0.55
MIN_BUTTONS, MIN_SHADOWED = 2, 3
# A box with a tick that runs out of it is at most this many times as large as an empty one.
MAX_TICKED_SIDES = 2.5
# It has this share of an empty box's frame, and no more than the second of the band around that.
MIN_FRAME_SHARE, MAX_AROUND_SHARE = 0.99, 0.35
# Its tick rises above it by this share of a side.
MIN_RISE_SHARE = 0.1


class _Mark(Struct):
    bounds: Bounds
    outline: Pixels
    holes: list[Pixels]


def find_repeated_boxes(ink: Pixels, letter: int, known: Sequence[CheckBox]) -> list[CheckBox]:
    """Return the boxes that are not among the `known` ones."""
    shapes, tree = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    links = tree[0].tolist() if shapes else []
    marks = [
        mark
        for mark in _marks(shapes, links, letter)
        if not any(holds_centre(mark.bounds, box.bounds) for box in known)
    ]
    holes = (shape for shape, (_, _, _, parent) in zip(shapes, links, strict=True) if parent >= 0)
    buttons = [
        button
        for button in _buttons(holes, ink, letter)
        if not any(holds_centre(box.bounds, button.bounds) for box in known)
    ]
    shadowed = _shadowed(marks, ink)
    empty = [box.bounds for box in (*known, *shadowed) if box.is_empty]
    found = [*buttons, *shadowed]
    if empty:
        model = crop(ink, *sorted(empty, key=_side)[len(empty) // 2])
        rest = [mark for mark in marks if not any(holds_centre(mark.bounds, box.bounds) for box in found)]
        found += filter(None, (_ticked(mark, model, ink) for mark in rest))
    return found


def _marks(found: Sequence[Pixels], links: list[list[int]], letter: int) -> Iterator[_Mark]:
    """Yield the marks of a box's size that have a hole."""
    least, most = max(MIN_SIDE_LETTERS * letter, MIN_SIDE_PIXELS), MAX_SIDE_LETTERS * letter
    for outline, (_, _, hole, parent) in zip(found, links, strict=True):
        if parent < 0 <= hole:
            left, top, right, bottom = bounds = bounds_of(outline)
            if least <= right - left <= most and least <= bottom - top <= most:
                holes = []
                while hole >= 0:
                    holes.append(found[hole])
                    hole = links[hole][0]
                yield _Mark(bounds, outline, holes)


def _side(bounds: Bounds) -> int:
    return bounds[3] - bounds[1]


def _aspect(bounds: Bounds) -> float:
    short, long = sorted((bounds[2] - bounds[0], _side(bounds)))
    return long / short


def _buttons(holes: Iterable[Pixels], ink: Pixels, letter: int) -> list[CheckBox]:
    """Return the round option buttons, of which one at least is empty. Their rings may touch each other."""
    buttons = []
    for bounds in filter(None, (_ring(hole, ink, letter) for hole in holes)):
        if free_hands(ink, bounds, MIN_RING_SPACE_SHARE) == 2 and _outgrows_label(bounds, ink):
            inset = round(_side(bounds) * (1 - INSIDE_SHARE) / 2)
            if (is_ticked := state_of(crop(ink, *bounds)[inset:-inset, inset:-inset])) is not None:
                buttons.append(CheckBox(bounds, is_ticked))
    every, empty = [box.bounds for box in buttons], [box.bounds for box in buttons if not box.is_ticked]
    return [
        box
        for box in buttons
        if count_alike(box.bounds, every) >= MIN_BUTTONS and count_alike(box.bounds, empty)
    ]


def _ring(hole: Pixels, ink: Pixels, letter: int) -> Bounds | None:
    """Return the bounds of the thin ring around a round hole."""
    left, top, right, bottom = bounds = bounds_of(hole)
    if not MIN_HOLE_LETTERS * letter <= _side(bounds) <= MAX_SIDE_LETTERS * letter:
        return None
    circle = np.pi * cv2.minEnclosingCircle(hole)[1] ** 2
    if _aspect(bounds) > MAX_ROUND_ASPECT or cv2.contourArea(hole) < MIN_ROUND_FILL * circle:
        return None
    middle = (top + bottom) // 2
    rim = ink[middle, right : right + round(MAX_RING_SHARE * _side(bounds)) + 1]
    if rim.all():
        return None
    width = int(rim.argmin()) + 1
    is_large = _side(bounds) + 2 * (width - 1) >= MIN_ROUND_LETTERS * letter
    return (max(left - width, 0), max(top - width, 0), right + width, bottom + width) if is_large else None


def _outgrows_label(bounds: Bounds, ink: Pixels) -> bool:
    """Tell whether it has print on one hand at least, and that is lower than itself."""
    left, top, right, bottom = bounds
    side = _side(bounds)
    hands = (crop(ink, x, top, x + 2 * side, bottom) for x in (left - 2 * side - 1, right + 1))
    heights = [share(hand.max(axis=1)) for hand in hands if hand.any()]
    return not heights or min(heights) <= MAX_LABEL_SHARE


def _shadowed(marks: Sequence[_Mark], ink: Pixels) -> list[CheckBox]:
    """Return the empty boxes whose inside is square, whatever their outside."""
    hands = {mark.bounds: free_hands(ink, mark.bounds) for mark in marks if _has_square_hole(mark, ink)}
    free = [bounds for bounds, count in hands.items() if count == 2]
    return [
        CheckBox(bounds, False)
        for bounds, count in hands.items()
        if count and count_alike(bounds, free) >= MIN_SHADOWED
    ]


def _has_square_hole(mark: _Mark, ink: Pixels) -> bool:
    hole = max(mark.holes, key=cv2.contourArea)
    left, top, right, bottom = bounds = bounds_of(hole)
    return (
        max(_aspect(bounds), _aspect(mark.bounds)) <= MAX_HOLE_ASPECT
        and _side(bounds) >= MIN_HOLE_SHARE * _side(mark.bounds)
        and cv2.contourArea(hole) >= MIN_HOLE_FILL * (right - left - 1) * (bottom - top - 1)
        and share(crop(ink, left + 2, top + 2, right - 2, bottom - 2)) < MIN_TICK_SHARE
    )


def _ticked(mark: _Mark, model: Pixels, ink: Pixels) -> CheckBox | None:
    """Return the box, if the mark is the frame of an empty one with a stroke through it."""
    (height, width), (left, top, right, bottom) = model.shape, mark.bounds
    if not (
        width - 1 <= right - left <= MAX_TICKED_SIDES * width
        and height - 1 <= bottom - top <= MAX_TICKED_SIDES * height
    ):
        return None
    pad = 4
    own = np.zeros((bottom - top + 2 * pad, right - left + 2 * pad), np.uint8)
    cv2.drawContours(own, [mark.outline], 0, (1,), cv2.FILLED, offset=(pad - left, pad - top))
    own[pad:-pad, pad:-pad] &= crop(ink, *mark.bounds)
    x, y = cv2.minMaxLoc(cv2.matchTemplate(own, model, cv2.TM_CCORR))[3]
    # Two prints of one frame differ by a pixel here and there.
    near = cv2.dilate(own, block(3, 3))[y : y + height, x : x + width]
    if share(near[model > 0]) < MIN_FRAME_SHARE:
        return None
    bounds = (left - pad + x, top - pad + y, left - pad + x + width, top - pad + y + height)
    around = crop(own, x - 3, y - 3, x + width + 3, y + height + 3)
    is_lone = all(share(np.rot90(around, turn)[0]) <= MAX_AROUND_SHARE for turn in range(4))
    rises = bounds[1] - top >= MIN_RISE_SHARE * height
    inside = cv2.dilate(model, block(3, 3)) == 0
    is_marked = share(own[y : y + height, x : x + width][inside]) >= MIN_TICK_SHARE
    is_apart = free_hands(ink, mark.bounds) >= 1
    return CheckBox(bounds, True) if is_lone and rises and is_marked and is_apart else None
