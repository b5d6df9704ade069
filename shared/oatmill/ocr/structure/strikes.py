"""Find the lines that run through print, and mark the words that they strike."""

from collections.abc import Iterator, Sequence
from statistics import median

import cv2
import numpy as np

from oatmill.geometry import Rect, holds_centre
from oatmill.model import Word
from oatmill.model.sheet import DESCENT_EM
from oatmill.ocr.structure.marks import Pixels, bounds_of, closed, opened, outlines, share
from oatmill.ocr.structure.rulings import BLUR_PIXELS, MIN_SIDE_LETTERS, Line, trace

# A strike is at least as long as two digits, and no thicker than this.
MIN_LENGTH_LETTERS, MAX_THICKNESS_LETTERS = 1.5, 0.22
# Between the strokes that it crosses it stands clear, for this share of its length.
MIN_CLEAR_SHARE = 0.2
# For the first share of its length, no letter is within the second distance above or below it.
MIN_OPEN_SHARE, OPEN_LETTERS = 0.125, 0.3
# There it keeps this share of its usual darkness, and that is the second share of the print's at least.
MIN_EVEN_SHARE, MIN_DEPTH_SHARE = 0.85, 0.45
# A stroke that crosses it shows this far above and below it.
FLANK_LETTERS = 0.14
# So many strokes cross it, and so many for each letter's height of print. A signature has fewer.
MIN_CROSSINGS, MIN_CROSSINGS_A_LETTER = 3, 0.7
# Above the baseline. Lower is an underline, and higher a bar over a small letter.
MIN_HEIGHT_EM, MAX_HEIGHT_EM = 0.13, 0.52
# A strike ends with its words, or takes in the space beside them. A form's blank or a grid's line runs on.
MAX_OVERHANG_EM = 1.0
# It may also stop this short of a word's end. One that spans no whole word is letters that run together.
SLACK_EM = 0.3
# A word that is this many times as large as the body text is a signature on its line.
MAX_SIZE_RATIO = 2.5
# A ruling that lies this near a strike is the same line.
SAME_LINE_PT = 1.5


def find_crossing_lines(darkness: Pixels, ink: Pixels, letter: int) -> Iterator[Line]:
    """Yield the thin, even lines that many strokes run through."""
    runs = opened(ink, MIN_SIDE_LETTERS * letter, 1)
    thickest, reach = max(MAX_THICKNESS_LETTERS * letter, 3), letter // 2
    for outline in outlines(runs) if cv2.countNonZero(runs) else ():
        left, top, right, bottom = bounds_of(outline)
        if right - left < MIN_LENGTH_LETTERS * letter or not reach <= top < bottom <= len(ink) - reach:
            continue
        place = np.s_[top - reach : bottom + reach, left:right]
        own = np.zeros_like(ink[place])
        cv2.drawContours(own, [outline], 0, (1,), cv2.FILLED, offset=(-left, reach - top))
        thin = own & (1 - opened(ink[place], 1, thickest + 2))
        if share(thin.any(axis=0)) >= MIN_CLEAR_SHARE:
            line = trace(thin, left, top - reach, letter)
            is_thin = np.median(line.bottoms - line.tops) + 1 <= thickest
            if is_thin and _is_even(line, darkness, ink, letter) and _is_crossed(line, ink, letter):
                yield line


def _is_even(line: Line, darkness: Pixels, ink: Pixels, letter: int) -> bool:
    """Tell whether it keeps its darkness between letters, where the bars of blurred letters fade."""
    steps = np.arange(BLUR_PIXELS, max(round(OPEN_LETTERS * letter), BLUR_PIXELS) + 1)[:, None]
    beside = line.sample(line.tops - steps, ink) | line.sample(line.bottoms + steps, ink)
    is_open = np.asarray(beside.max(axis=0) == 0)
    rows = (line.tops, (line.tops + line.bottoms) / 2, line.bottoms)
    strength = line.sample(np.array(rows), darkness).max(axis=0)
    is_open[:BLUR_PIXELS] = is_open[-BLUR_PIXELS:] = False
    if share(is_open) < MIN_OPEN_SHARE:
        return False
    palest, usual = np.quantile(strength[is_open], (0.02, 0.5))
    return bool(palest >= MIN_EVEN_SHARE * usual and usual > MIN_DEPTH_SHARE * strength.max())


def _is_crossed(line: Line, ink: Pixels, letter: int) -> bool:
    """Tell whether most of the letters along it run through it."""
    reach = max(round(FLANK_LETTERS * letter), BLUR_PIXELS)
    over, under = (line.sample(rows, ink) > 0 for rows in (line.tops - reach, line.bottoms + reach))
    crossings = np.count_nonzero(np.diff((over & under).astype(int), prepend=0) > 0)
    written = np.count_nonzero(closed((over | under).view(np.uint8)[None], letter, 1))
    return bool(crossings >= max(MIN_CROSSINGS, MIN_CROSSINGS_A_LETTER * written / letter))


def mark_strikes(words: Sequence[Word], crossing: Sequence[Rect], rulings: Sequence[Rect]) -> list[Rect]:
    """Mark the struck words, and return the rulings that are no strikes. All are in points."""
    strikes = [
        (a, y - SAME_LINE_PT, b, y + SAME_LINE_PT) for a, y, b, _ in crossing if _strike(words, a, y, b)
    ]
    return [
        ruling
        for ruling in rulings
        if ruling[1] != ruling[3] or not any(holds_centre(s, ruling) for s in strikes)
    ]


def _strike(words: Sequence[Word], left: float, y: float, right: float) -> bool:
    """Set `struck` on the words that a line runs through, and tell whether it is a strike."""
    own = [
        word
        for word in words
        if word.left < right
        and left < word.right
        and MIN_HEIGHT_EM <= (word.bottom - y) / word.style.size - DESCENT_EM <= MAX_HEIGHT_EM
    ]
    if not any(letter.isalnum() for word in own for letter in word.text):
        return False
    em = max(word.style.size for word in own)
    is_whole = any(left <= word.left + SLACK_EM * em and word.right - SLACK_EM * em <= right for word in own)
    if not is_whole or em > MAX_SIZE_RATIO * median(word.style.size for word in words):
        return False
    overhang = max(min(word.left for word in own) - left, right - max(word.right for word in own))
    if overhang > MAX_OVERHANG_EM * em:
        return False
    for word in own:
        step, slack = (word.right - word.left) / len(word.text), SLACK_EM * word.style.size
        start = word.left if left <= word.left + slack else left
        end = word.right if right >= word.right - slack else right
        word.struck |= sum(
            1 << at for at in range(len(word.text)) if start <= word.left + (at + 0.5) * step <= end
        )
    return True
