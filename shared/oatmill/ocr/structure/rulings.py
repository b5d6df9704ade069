"""Find a picture's rulings, and take them out without cutting the letters that touch them."""

from collections.abc import Iterator

import cv2
import numpy as np
from msgspec import Struct

from oatmill.geometry import Rect
from oatmill.ocr.structure.marks import MIN_FAINT_CONTRAST, Pixels, block, bounds_of, closed, opened, outlines

# A thicker line is a bar, or the stroke of a headline's letter.
MAX_THICKNESS_LETTERS = 0.4
# The side of a cell is at least this long. One that meets no other ruling is longer than two dashes.
MIN_SIDE_LETTERS, MIN_FREE_LETTERS = 1.4, 3.5
# No letter's stem is this many times as long as it is wide.
MIN_FREE_SLENDERNESS = 18
# A ruling may break off for this long. Lines of print lie further apart.
MAX_BREAK_LETTERS = 0.35
# A short line has paper on both sides for this share of its length, as the headstroke of Devanagari and
# the joins of Arabic have not. One that is longer than any word may be written on from end to end.
MIN_CLEAR_SHARE, MIN_WRITTEN_ON_CLEAR_SHARE, MAX_WORD_LETTERS = 0.8, 0.35, 8
# Serifs that run together leave gaps, or grow pale, over more of their length than this.
MAX_PALE_SHARE = 0.04
# A leader's dots cover less of its length than this, and are wider apart than those of a dotted ruling.
MIN_DASHED_SHARE, MIN_LEADER_PITCH_LETTERS = 0.62, 0.28
# On one side at least, the paper has no more than this share of a ruling's darkness.
MAX_FLANK_SHARE = 0.3
# A shade behind dark print is lighter than this grey.
MIN_SHADE_GREY = 150
# A line shows its own grey at these quantiles. A long one may be dashed, but a short one with gaps is grain.
FREE_QUANTILE, SIDE_QUANTILE = 0.3, 0.7
# A line as wide as this is evenly dark, or else it is a row of tiny letters.
MIN_SMALL_PRINT_PIXELS = 5
# The strokes of such letters follow each other within this many times their height.
MAX_PITCH_THICKNESSES = 2
# A ruling that stops this short of another meets it.
MAX_MISS_LETTERS = 0.4
# A line's edge is blurred or ragged over this width.
BLUR_PIXELS = 2
# More lines that are not free-standing are the grain of a photograph or of hatching.
MAX_SIDES = 2000


class Line(Struct):
    """A ruling, described as if it were level: its first and last row in each column from `start` on."""

    start: int
    tops: Pixels
    bottoms: Pixels
    is_free: bool  # long and slender enough to be a ruling whatever it meets

    @property
    def end(self) -> int:
        return self.start + len(self.tops)

    @property
    def middle(self) -> float:
        return float(self.tops.mean() + self.bottoms.mean() + 1) / 2

    def lies_on(self, other: "Line", reach: float) -> bool:
        column = (self.start + self.end) / 2
        return other.start <= column <= other.end and abs(other.row_at(column) - self.row_at(column)) <= reach

    def row_at(self, column: float) -> float:
        at = min(max(round(column) - self.start, 0), len(self.tops) - 1)
        return float(self.tops[at] + self.bottoms[at] + 1) / 2

    def sample(self, rows: Pixels, pixels: Pixels) -> Pixels:
        """Return the pixel at the given row of each of its columns."""
        columns = np.arange(self.start, self.end)
        return np.asarray(pixels[np.clip(rows, 0, len(pixels) - 1).astype(int), columns])


def find_lines(grey: Pixels, darkness: Pixels, ink: Pixels, letter: int) -> tuple[list[Line], list[Line]]:
    """Return the level rulings, and the upright ones with rows and columns exchanged."""
    level = list(_level_lines(darkness, ink, letter, MIN_SIDE_LETTERS))
    level = [line for line in level if not _is_margin(line, grey)]
    # Short uprights, which take long to tell from letters, count only between level rulings.
    shortest = MIN_SIDE_LETTERS if sum(line.is_free for line in level) > 1 else MIN_FREE_LETTERS
    upright = list(_level_lines(cv2.transpose(darkness), cv2.transpose(ink), letter, shortest))
    upright = [line for line in upright if not _is_margin(line, grey.T)]
    miss = MAX_MISS_LETTERS * letter
    upright = _anchored(upright, [line for line in level if line.is_free], miss)
    return _anchored(level, upright, miss), upright


def lines_to_rulings(level: list[Line], upright: list[Line], letter: int) -> list[Rect]:
    """Make the lines exactly level and upright, so that those that meet in the picture still do."""
    miss = MAX_MISS_LETTERS * letter
    return [(start, y, end, y) for y, start, end in _squared(level, upright, miss)] + [
        (x, start, x, end) for x, start, end in _squared(upright, level, miss)
    ]


def erase_lines(grey: Pixels, darkness: Pixels, ink: Pixels, level: list[Line], upright: list[Line]) -> None:
    """Put paper in the lines' place, except where a letter's stroke runs into one."""
    across, down = np.zeros_like(grey), np.zeros_like(grey)
    for lines, covered in ((level, across), (upright, down.T)):
        for line in lines:
            place, depth = _strip(line, len(covered))
            covered[place] |= depth <= BLUR_PIXELS
    kept = np.zeros_like(grey)
    for lines, marks, others, keep in ((level, ink, down, kept), (upright, ink.T, across.T, kept.T)):
        for line in lines:
            place, depth = _strip(line, len(marks))
            keep[place] |= _letters_on(line, np.ascontiguousarray(marks[place] & (1 - others[place])), depth)
    cv2.add(grey, darkness, dst=grey, mask=(across | down) & (1 - kept))


def _strip(line: Line, rows: int) -> tuple[tuple[slice, slice], Pixels]:
    """Return the place of a strip along a line, and how far outside the line each of its pixels lies."""
    margin = 3 * BLUR_PIXELS
    top, bottom = max(int(line.tops.min()) - margin, 0), min(int(line.bottoms.max()) + margin + 1, rows)
    row = np.arange(top, bottom)[:, None]
    return (slice(top, bottom), slice(line.start, line.end)), np.maximum(line.tops - row, row - line.bottoms)


def _letters_on(line: Line, ink: Pixels, depth: Pixels) -> Pixels:
    """Return the strokes that lie beside a line, and the line itself where strokes run into it."""
    thickness = np.median(line.bottoms - line.tops) + 1
    beside = cv2.dilate(ink * (depth >= BLUR_PIXELS).view(np.uint8), block(3, 3))
    beside[depth <= 0] = 0
    joined = opened(ink, 1, thickness + BLUR_PIXELS) & cv2.dilate(beside, block(1, 2 * thickness + 1))
    return np.asarray(beside | joined)


def _level_lines(darkness: Pixels, ink: Pixels, letter: int, shortest: float) -> Iterator[Line]:
    thickest = max(MAX_THICKNESS_LETTERS * letter, 5)
    thick = opened(ink, 1, thickest + 2)
    thin = ink - thick
    # Only pieces that stand clear of letters are joined over a break.
    pieces = thin & (1 - cv2.dilate(thick, block(thickest, thickest)))
    joined = ink | closed(pieces, MAX_BREAK_LETTERS * letter, 1)
    runs = opened(joined, MIN_SIDE_LETTERS * letter, 1)
    if not cv2.countNonZero(runs):
        return
    runs &= 1 - opened(runs, 1, 2 * thickest)
    # A slanting line steps from row to row, and a worn one breaks off.
    runs = closed(cv2.dilate(runs, block(1, 3)), MAX_BREAK_LETTERS * letter, 1)
    for outline in outlines(runs):
        left, top, right, bottom = bounds_of(outline)
        if right - left < shortest * letter:
            continue
        own = np.zeros((bottom - top, right - left), np.uint8)
        cv2.drawContours(own, [outline], 0, (1,), cv2.FILLED, offset=(-left, -top))
        place = np.s_[top:bottom, left:right]
        if _is_ruling(darkness[place] * own, ink[place] & own, thin[place] & own, letter):
            line = trace(thin[place] & own, left, top, letter)
            if np.median(line.bottoms - line.tops) < 1.5 * thickest and _stands_out(line, darkness):
                # The tops or feet of italic letters run together into a short line.
                if line.end - line.start < MAX_WORD_LETTERS * letter and _touches_letters(line, darkness):
                    line.is_free = False
                yield line


def _is_ruling(darkness: Pixels, ink: Pixels, thin: Pixels, letter: int) -> bool:
    inked, clear = ink.max(axis=0) > 0, thin.max(axis=0) > 0
    length, count = len(inked), np.count_nonzero(inked)
    if length < MIN_SIDE_LETTERS * letter or not clear.any():
        return False
    if np.count_nonzero(clear) >= MIN_CLEAR_SHARE * count:
        breaks = np.count_nonzero(inked[:-1] & ~inked[1:])
        return bool(count >= MIN_DASHED_SHARE * length or breaks * MIN_LEADER_PITCH_LETTERS * letter > length)
    if length < MAX_WORD_LETTERS * letter or np.count_nonzero(clear) < MIN_WRITTEN_ON_CLEAR_SHARE * length:
        return False
    strength = darkness.max(axis=0)
    return bool(np.count_nonzero(strength < np.median(strength[clear]) / 2) <= MAX_PALE_SHARE * length)


def trace(thin: Pixels, left: int, top: int, letter: int) -> Line:
    """Follow a line's edges through the stretches where it stands clear."""
    columns = np.flatnonzero(thin.any(axis=0))
    edges = np.stack(
        [columns, thin.argmax(axis=0)[columns], len(thin) - 1 - thin[::-1].argmax(axis=0)[columns]]
    )
    count = max(len(columns) // (3 * letter), 1)
    stretches = edges[:, : len(columns) // count * count].reshape(3, count, -1)
    at, firsts, lasts = np.median(stretches, axis=2)
    length = thin.shape[1]
    tops, bottoms = (top + np.interp(np.arange(length), at, rows).round() for rows in (firsts, lasts))
    thickness = np.median(thin.sum(axis=0)[columns])
    return Line(
        left, tops, bottoms, length >= max(MIN_FREE_LETTERS * letter, MIN_FREE_SLENDERNESS * thickness)
    )


def _stands_out(line: Line, darkness: Pixels) -> bool:
    """Tell a line from a streak in the grain of a tint, which is dark beside it too, and from small print."""
    above, first, middle, last, below = (
        line.sample(rows, darkness)
        for rows in (line.tops - 3, line.tops, (line.tops + line.bottoms) / 2, line.bottoms, line.bottoms + 3)
    )
    own = np.maximum.reduce([first, middle, last])
    thickness = np.median(line.bottoms - line.tops)
    if thickness >= MIN_SMALL_PRINT_PIXELS:
        strokes = np.count_nonzero(np.diff((middle > np.median(own) / 2).astype(int)) > 0)
        if np.quantile(own, 0.15) < np.median(own) / 2 or strokes * MAX_PITCH_THICKNESSES * thickness > len(
            own
        ):
            return False
    return bool(min(above.mean(), below.mean()) <= MAX_FLANK_SHARE * own.mean())


def _is_margin(line: Line, grey: Pixels) -> bool:
    """Tell whether it is only the strip of a shade between its print and its edge, and so of one grey."""
    own = np.quantile(
        line.sample((line.tops + line.bottoms) / 2, grey), FREE_QUANTILE if line.is_free else SIDE_QUANTILE
    )
    if own < MIN_SHADE_GREY:
        return False
    steps = np.arange(BLUR_PIXELS, 3 * BLUR_PIXELS)[:, None]
    flanks = (line.sample(rows, grey) for rows in (line.tops - steps, line.bottoms + steps))
    return any(np.median(flank, axis=1).max() - own < MIN_FAINT_CONTRAST / 2 for flank in flanks)


def _touches_letters(line: Line, darkness: Pixels) -> bool:
    above, middle, below = (
        line.sample(rows, darkness).mean()
        for rows in (line.tops - BLUR_PIXELS, (line.tops + line.bottoms) / 2, line.bottoms + BLUR_PIXELS)
    )
    return bool(max(above, below) > MAX_FLANK_SHARE * middle)


def _anchored(lines: list[Line], across: list[Line], miss: float) -> list[Line]:
    """Keep the free-standing lines, and the short ones that run from one ruling to another."""
    if sum(not line.is_free for line in lines) > MAX_SIDES:
        return [line for line in lines if line.is_free]
    return [
        line
        for line in lines
        if line.is_free or (_met(line, line.start, across, miss) and _met(line, line.end, across, miss))
    ]


def _met(line: Line, column: int, across: list[Line], miss: float) -> Line | None:
    """Return the line across it that a line meets at one of its ends."""
    row = line.row_at(column)
    near = (other for other in across if other.start - miss <= row <= other.end + miss)
    return next((other for other in near if abs(other.row_at(row) - column) <= miss), None)


def _squared(lines: list[Line], across: list[Line], miss: float) -> Iterator[tuple[float, float, float]]:
    for line in lines:
        first, last = (_met(line, column, across, miss) for column in (line.start, line.end))
        yield line.middle, first.middle if first else line.start, last.middle if last else line.end
