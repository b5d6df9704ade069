"""Look at the squares that may be check boxes or radio buttons, and see which are, and which are ticked."""

import re
from collections import defaultdict
from itertools import islice
from typing import Literal, NamedTuple

from oatmill.formats.pdf.marks.closeup import MIN_CONTRAST, Closeup, grown, has_ink
from oatmill.formats.pdf.marks.squares import INSET, MAX_OVERSHOOT, Square, labelled_squares, overlap
from oatmill.formats.pdf.page import PdfPage
from oatmill.geometry import Matrix, Rect, area, holds_centre
from oatmill.model import Sheet, Style, Word
from oatmill.model.marks import TICKED, UNTICKED

# Of the inside: less ink is a speck.
MIN_TICK_SHARE = 0.04
# Of 255 greys. An empty box may be tinted, and a form's are tinted alike.
WHITE, MIN_TINT, MAX_TINT_DRIFT = 255, 190, 6
# A tick, a cross or a ring is met twice along a line, and hatching more often.
MAX_TICK_STROKES = 2
# A frame lies within this share of a box's size from its edge.
RIM = 0.2
# A larger frame with a drawing in it, and no empty one beside it, is an icon.
MAX_LONE_BOX_EM = 2.0
# A legend lies within this many of its swatches from the chart, whose bars are this many times as large.
LEGEND_REACH, MIN_BAR_RATIO = 12, 4
MAX_BARS = 8

_INK = re.compile(b"\x01+")


class _Seen(NamedTuple):
    square: Square
    state: Literal["empty", "ticked", "filled"]
    grey: int  # of most of its inside
    paper: int  # the grey around it


def read_check_boxes(
    page: PdfPage, sheet: Sheet, to_sheet: Matrix, frames: list[Rect], fills: list[Rect]
) -> None:
    """Give the sheet a word for each check box, in place of its shapes and its typed tick."""
    groups = labelled_squares(sheet, frames, fills)
    if not (closeup := Closeup.of(page, to_sheet, [one.rect for group in groups for one in group])):
        return
    boxes = []
    for group in groups:
        seen = [found for square in group if (found := _look_at(square, closeup))]
        if 2 * len(seen) > len(group) and not _is_legend(seen, sheet):
            boxes += _check_boxes(seen, closeup)
    if boxes:
        _write(boxes, sheet)


def _look_at(square: Square, closeup: Closeup) -> _Seen | None:
    """Return None unless it shows a frame or a fill on all four sides, and is not hatched."""
    left, top, right, bottom = square.rect
    x, y, rim = (left + right) / 2, (top + bottom) / 2, RIM * min(square.size, right - left)
    flanks = _flanks(square)
    paper = max(map(closeup.ground, flanks))
    sides = [(edge - rim, y - rim / 2, edge + rim, y + rim / 2) for edge in (left, right)]
    sides += [(x - rim / 2, edge - rim, x + rim / 2, edge + rim) for edge in (top, bottom)]
    if not all(has_ink(closeup.greys(side), paper) for side in sides):
        return None
    # A line that goes in on one side and out at the other joins a chart's markers.
    if square.gap > 3 * rim and all(
        has_ink(column, paper) for one in flanks for column in closeup.columns(one)
    ):
        return None
    inset = INSET * (right - left)
    columns = closeup.columns(
        (left + inset, top + INSET * square.size, right - inset, bottom - INSET * square.size)
    )
    greys = sorted(b"".join(columns))
    speck = int(MIN_TICK_SHARE * len(greys))
    darkest, grey, lightest = greys[speck], greys[len(greys) // 2], greys[-1 - speck]
    if lightest - darkest >= MIN_CONTRAST:
        is_dark = bytes([2 * one < darkest + lightest for one in range(WHITE + 1)])
        strokes = sorted([len(_INK.findall(column.translate(is_dark))) for column in columns])
        is_tick = square.inside or strokes[len(strokes) // 2] <= MAX_TICK_STROKES
        return _Seen(square, "ticked", grey, paper) if is_tick else None
    if square.inside and not square.inside[0].style.invisible:
        return _Seen(square, "ticked", grey, paper)
    return _Seen(square, "empty" if grey >= min(MIN_TINT, paper - MIN_CONTRAST) else "filled", grey, paper)


def _flanks(square: Square) -> tuple[Rect, Rect]:
    """Return the strips just left and right of it, clear of a line on which it may sit."""
    left, top, right, bottom = square.rect
    rim, inset = RIM * min(square.size, right - left), INSET * square.size
    return (left - 3 * rim, top + inset, left - rim, bottom - inset), (
        right + rim,
        top + inset,
        right + 3 * rim,
        bottom - inset,
    )


def _is_legend(seen: list[_Seen], sheet: Sheet) -> bool:
    """Tell whether they are swatches: in several colours, or in one and beside a chart."""
    greys = [one.grey for one in seen if one.state != "ticked" and one.grey < WHITE - MAX_TINT_DRIFT]
    if not greys:
        return False
    tints, fills = [g for g in greys if g >= MIN_TINT], [g for g in greys if g < MIN_TINT]
    if any(max(some) - min(some) > MAX_TINT_DRIFT for some in (tints, fills) if some):
        return True
    return _is_by_chart(seen[0].square, sheet)


def _is_by_chart(square: Square, sheet: Sheet) -> bool:
    """Tell whether bars, slices or a map lie near it: shapes that are larger, and have no words on them."""
    reach, least = grown(square.rect, LEGEND_REACH * square.size), MIN_BAR_RATIO * area(square.rect)
    shapes = [
        *sheet.curves,
        *[rect for rect, _ in sheet.shades],
        *[picture.rect for picture in sheet.pictures],
    ]
    near = (r for r in shapes if area(r) > least and overlap(r, reach) and not holds_centre(r, square.rect))
    words = [word.rect for word in sheet.words if word.text[0].isalpha()]
    return any(not any(holds_centre(rect, word) for word in words) for rect in islice(near, MAX_BARS))


def _check_boxes(seen: list[_Seen], closeup: Closeup) -> list[_Seen]:
    if len(seen) > 1 and any(one.state == "empty" for one in seen):
        return [one for one in seen if one.square.is_framed or one.state != "empty"]
    return [one for one in seen if _stands_alone(one, closeup)]


def _stands_alone(seen: _Seen, closeup: Closeup) -> bool:
    """Tell a check box that has no empty one beside it from a bullet or an icon, which is round or filled."""
    square, label = seen.square, seen.square.label
    left, top, right, _ = square.rect
    if not (square.is_framed and label) or seen.state == "filled" or right - left > (1 + RIM) * square.size:
        return False
    # An empty square at the end of a line ends a proof.
    if seen.state == "empty" and label.left < left and label.text[-1] not in ":?":
        return False
    if seen.state == "ticked" and not square.inside and square.size > MAX_LONE_BOX_EM * label.style.size:
        return False
    rim = RIM * square.size
    far_side = _flanks(square)[label.left < left]
    is_patterned = all(has_ink(column, seen.paper) for column in closeup.columns(far_side))
    has_corner = has_ink(closeup.greys(grown((left, top, left, top), rim / 2)), seen.paper)
    is_hollow = max(closeup.greys(grown(square.rect, -rim))) >= min(seen.paper, MIN_TINT)
    return has_corner and is_hollow and not is_patterned


def _write(boxes: list[_Seen], sheet: Sheet) -> None:
    """A box goes before its label in the order of drawing too."""
    before: defaultdict[int, list[Word]] = defaultdict(list)
    for square, state, *_ in sorted(boxes, key=lambda box: box.square.rect):
        before[id(square.label)].append(
            Word(UNTICKED if state == "empty" else TICKED, *square.rect, Style(square.size))
        )
    ticks = {id(word) for box in boxes for word in box.square.inside}
    sheet.words = [one for w in sheet.words for one in (*before.get(id(w), ()), w) if id(one) not in ticks]
    frames = [grown(box.square.rect, RIM * box.square.size) for box in boxes]
    reaches = [grown(box.square.rect, MAX_OVERSHOOT * box.square.size) for box in boxes]
    sheet.rulings = [rect for rect in sheet.rulings if not _lies_in(rect, frames)]
    sheet.shades = [shade for shade in sheet.shades if not _lies_in(shade[0], frames)]
    sheet.curves = [rect for rect in sheet.curves if not _lies_in(rect, reaches)]
    sheet.dots = [rect for rect in sheet.dots if not _lies_in(rect, reaches)]
    sheet.pictures = [picture for picture in sheet.pictures if not _lies_in(picture.rect, reaches)]


def _lies_in(rect: Rect, places: list[Rect]) -> bool:
    left, top, right, bottom = rect
    return any(b <= top and bottom <= d and a <= left and right <= c for a, b, c, d in places)
