"""Find a picture's shaded boxes: the pale ones behind dark print, and the dark ones behind light print."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from oatmill.geometry import holds_centre
from oatmill.ocr.structure.marks import (
    Bounds,
    Pixels,
    above,
    block,
    bounds_of,
    closed,
    crop,
    opened,
    outlines,
    share,
)

# A shade holds a line of print at least, and fills this share of its bounds.
MIN_HEIGHT_LETTERS, MIN_WIDTH_LETTERS, MIN_FILLED_SHARE = 1.1, 2.5, 0.85
# One that slants takes up this share of its upright bounds at least.
MIN_LEVEL_SHARE = 0.7
# In greys: how much darker than the paper beside it a shade is, and how little it changes from pixel to
# pixel.
MIN_SHADE_CONTRAST, MAX_SHADE_STEP = 8, 4
# Its print and its grain leave this share of it within so many greys of its own.
MIN_BARE_SHARE, MAX_SHADE_SPREAD = 0.4, 20
# Its bounds are known to this.
EDGE_PIXELS = 3
# Shades are sought in a picture that is reduced to letters of this height.
SMALL_LETTER_PIXELS = 8
# A band behind light print is darker than this grey, over this share of its area.
MAX_DARK_GREY, MIN_DARK_SHARE = 140, 0.55
# It is dark along this share of the top and the bottom of each stretch.
MIN_MARGIN_SHARE, STRETCH_LETTERS = 0.97, 8
# A photograph's greys spread further than this about their median.
MAX_DARK_SPREAD = 12
# A band is this much taller than its own print.
MIN_BAND_LETTERS = 1.1
# A band is no taller than this. What is taller is a panel, a photograph or the table under the sheet.
MAX_BAND_LETTERS = 12
# Engines read dark print on a lighter panel than this as it is. On black, less than the second is grain.
MAX_PANEL_GREY, MIN_PANEL_CONTRAST = 165, 100
# A panel has at least this area, and so many marks that are no larger than a headline's letters.
MIN_PANEL_SQUARE_LETTERS, MIN_PANEL_PRINT, MAX_PRINT_LETTERS = 12, 4, 4
# This share of a panel's letters, among so many, have a neighbour on their line.
MIN_IN_ROW_SHARE, MAX_COMPARED = 0.7, 500


def find_shades(grey: Pixels, letter: int) -> Iterator[tuple[Bounds, int]]:
    """Yield each evenly shaded box with its grey. A shadow has no sharp, straight edges."""
    step = max(min(letter // SMALL_LETTER_PIXELS, *grey.shape), 1)
    small = cv2.resize(grey, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    size = letter / step
    paper = cv2.medianBlur(opened(closed(small, size, size), 2 * size, size / 2), 5)
    even = 1 - above(cv2.morphologyEx(paper, cv2.MORPH_GRADIENT, block(3, 3)), MAX_SHADE_STEP)
    found: list[Bounds] = []
    for outline in outlines(opened(even, 3, 3)):
        left, top, right, bottom = bounds = bounds_of(outline)
        if _is_box(outline, size - 2) and not any(holds_centre(other, bounds) for other in found):
            tint = int(np.median(paper[top:bottom, left:right]))
            # The strokes of a headline run together into a patch too, but one with no grey of its own.
            if (
                share(abs(small[top:bottom, left:right].astype(int) - tint) <= MAX_SHADE_SPREAD)
                < MIN_BARE_SHARE
            ):
                continue
            beside = [crop(paper, left, y, right, y + 1) for y in (top - 4, bottom + 3)]
            if any(row.size and np.quantile(row, 0.2) >= tint + MIN_SHADE_CONTRAST for row in beside):
                # Print may part a band into pieces, which its grey joins again.
                steps = np.abs(np.median(paper[top:bottom], axis=0) - tint) > MAX_SHADE_SPREAD / 2
                left = int(np.flatnonzero(steps[:left]).max()) + 1 if steps[:left].any() else left
                right += int(steps[right:].argmax()) if steps[right:].any() else 0
                found.append((left, top, right, bottom))
                yield (left * step, (top - 1) * step, right * step, (bottom + 1) * step), tint


def without_shades(grey: Pixels, shades: Iterable[tuple[Bounds, int]]) -> Pixels:
    """Return a copy in which pale shades are white, since Tesseract takes their print for a picture."""
    plain = grey.copy()
    for (left, top, right, bottom), tint in shades:
        if tint > MAX_PANEL_GREY:
            around = (left - EDGE_PIXELS, top - EDGE_PIXELS, right + EDGE_PIXELS, bottom + EDGE_PIXELS)
            place = crop(plain, *around)
            place[:] = np.maximum(place, cv2.convertScaleAbs(crop(grey, *around), alpha=255 / tint))
    return plain


def find_dark_bands(grey: Pixels, letter: int) -> Iterator[tuple[Bounds, int]]:
    """Yield each dark box that has light print on it, with its grey."""
    dark = 1 - above(grey, MAX_DARK_GREY)
    # The rulings that run into a band are thinner than its margins.
    cores = opened(closed(opened(dark, 3, 3), letter / 3, 1), MIN_WIDTH_LETTERS * letter, 1)
    solid = opened(closed(cores, 1, 2 * letter) & closed(dark, letter / 2, letter / 2), letter, letter)
    for outline in outlines(solid):
        bounds = bounds_of(outline)
        if _is_box(outline, letter) and bounds[3] - bounds[1] <= MAX_BAND_LETTERS * letter:
            band, mask = crop(grey, *bounds), crop(dark, *bounds)
            if _has_light_print(mask, letter):
                greys = band[mask > 0]
                tint = int(np.median(greys))
                if np.median(np.abs(greys.astype(int) - tint)) <= MAX_DARK_SPREAD:
                    yield bounds, tint


def invert_band(grey: Pixels, bounds: Bounds, tint: int, letter: int) -> None:
    """Turn a band's light print into dark print on white."""
    left, top, right, bottom = bounds
    band = crop(grey, left - 2, top - 2, right + 2, bottom + 2)
    dark = band <= MAX_DARK_GREY
    # A band may slant, and its blurred edge would stay as a frame.
    inside = np.logical_or.accumulate(dark) & np.logical_or.accumulate(dark[::-1])[::-1]
    # The tail of a p may reach that edge.
    between = np.logical_or.accumulate(dark, 1) & np.logical_or.accumulate(dark[:, ::-1], 1)[:, ::-1]
    inside |= (closed(inside.view(np.uint8), letter / 2, 1) > 0) & between & dark.any(axis=0)
    is_print = cv2.erode(inside.view(np.uint8), block(5, 3)) > 0
    light = (
        (band.astype(int) - tint - MAX_DARK_SPREAD) * 255 // max(int(band.max()) - tint - MAX_DARK_SPREAD, 1)
    )
    band[:] = 255 - np.clip(light, 0, 255) * is_print


def whiten_panels(grey: Pixels, letter: int) -> None:
    """Turn the print on dark panels of any shape, light or dark, into dark print on white."""
    small = np.ascontiguousarray(grey[::2, ::2])
    even = 1 - above(cv2.morphologyEx(small, cv2.MORPH_GRADIENT, block(3, 3)), MAX_DARK_SPREAD)
    found, tree = cv2.findContours(
        even & (1 - above(small, MAX_PANEL_GREY)), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE
    )
    for outline, (_, _, hole, parent) in zip(found, tree[0] if found else (), strict=True):
        if parent >= 0 or hole < 0 or 4 * cv2.contourArea(outline) < MIN_PANEL_SQUARE_LETTERS * letter**2:
            continue
        left, top, right, bottom = bounds_of(outline)
        own = np.zeros((bottom - top, right - left), np.uint8)
        cv2.drawContours(own, [outline], 0, (1,), cv2.FILLED, offset=(-left, -top))
        greys = small[top:bottom, left:right][own > 0]
        tint = int(np.median(greys))
        # A thick frame encloses paper, and is no panel.
        if (
            tint <= MAX_PANEL_GREY
            and share(abs(greys.astype(int) - tint) <= MAX_SHADE_STEP) >= MIN_DARK_SHARE
        ):
            _whiten_panel(crop(grey, 2 * left - 4, 2 * top - 4, 2 * right + 4, 2 * bottom + 4), tint, letter)


def _whiten_panel(grey: Pixels, tint: int, letter: int) -> None:
    contrast = cv2.absdiff(grey, np.full_like(grey, tint))
    bare = 1 - above(contrast, 2 * MAX_DARK_SPREAD)
    found, tree = cv2.findContours(bare, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [hole for hole, links in zip(found, tree[0], strict=True) if links[3] >= 0]
    holes = [hole for hole in holes if cv2.boundingRect(hole)[3] <= MAX_PRINT_LETTERS * letter]
    if not _are_in_rows(
        [bounds for bounds in map(bounds_of, holes) if 2 * (bounds[3] - bounds[1]) >= letter]
    ):
        return
    for hole in holes:
        cv2.drawContours(bare, [hole], 0, (1,), cv2.FILLED)
    inside = opened(bare, letter, letter) > 0
    gain = np.where(grey > tint, 255 / (255 - tint), 255 / max(tint, MIN_PANEL_CONTRAST))
    grey[inside] = 255 - np.minimum(contrast * gain, 255)[inside]


def _are_in_rows(marks: list[Bounds]) -> bool:
    """Tell whether most marks stand on one line with a near neighbour, as those of a photograph do not."""
    if len(marks) < MIN_PANEL_PRINT:
        return False
    left, top, right, bottom = np.array(sorted(marks, key=lambda mark: mark[3])[:MAX_COMPARED]).T[:, :, None]
    height = bottom - top
    is_level = (abs(bottom - bottom.T) <= height / 8) | (abs(top - top.T) <= height / 8)
    is_beside = is_level & (left < left.T) & (abs(left.T - right) <= height / 2)
    return share((is_beside | is_beside.T).max(axis=0)) >= MIN_IN_ROW_SHARE


def _has_light_print(dark: Pixels, letter: int) -> bool:
    """Tell it from bold print, which has no dark margins, and from a redaction, which has no letters."""
    # A band may slant, so each stretch of it has margins of its own.
    stretches = np.array_split(dark, max(dark.shape[1] // (STRETCH_LETTERS * letter), 1), axis=1)
    rows, margin = np.array([stretch.mean(axis=1) for stretch in stretches]), max(len(dark) // 3, 4)
    margins = np.minimum(rows[:, :margin].max(axis=1), rows[:, -margin:].max(axis=1))
    if share(dark) < MIN_DARK_SHARE or np.median(margins) < MIN_MARGIN_SHARE:
        return False
    marks = map(bounds_of, outlines(1 - dark))
    inner = [bottom - top for _, top, _, bottom in marks if top > 1 and bottom < len(dark) - 1]
    return any(2 * height > letter for height in inner) and len(dark) > MIN_BAND_LETTERS * max(inner)


def _is_box(outline: Pixels, letter: float) -> bool:
    _, _, width, height = cv2.boundingRect(outline)
    _, sides, _ = cv2.minAreaRect(outline)
    return (
        height >= MIN_HEIGHT_LETTERS * letter
        and width >= MIN_WIDTH_LETTERS * letter
        and cv2.contourArea(outline)
        >= MIN_FILLED_SHARE * max(sides[0] * sides[1], MIN_LEVEL_SHARE * width * height)
    )
