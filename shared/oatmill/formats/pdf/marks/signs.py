"""Read the ticks and minus signs that are drawn as shapes, and stand among words."""

import re

from oatmill.formats.pdf.marks.closeup import MIN_CONTRAST, Closeup, WordsByHeight, grown, has_ink
from oatmill.formats.pdf.marks.squares import TOUCH_PT, overlap
from oatmill.formats.pdf.page import PdfPage
from oatmill.geometry import Matrix, Rect, holds_centre, intersection
from oatmill.model import Sheet, Style, Word
from oatmill.model.marks import TICKED, UNTICKED
from oatmill.model.sheet import ASCENT_EM, DESCENT_EM

TICK, MINUS = "✓", "−"
# A tick's height, beside the text of its row.
MIN_TICK_EM, MAX_TICK_EM = 0.4, 2.6
# A minus: its length, its thickness, its height above the baseline, and the gap before its number.
MIN_MINUS_EM, MAX_MINUS_EM, MAX_THICKNESS_EM = 0.24, 0.8, 0.2
MIN_HEIGHT_EM, MAX_HEIGHT_EM, MAX_GAP_EM = 0.18, 0.45, 0.25
# Words whose baselines are closer than this are on one line.
MAX_STEP_EM = 0.1

_NUMBER = re.compile(r"[$€£¥]?\.?\d")


def read_ticks(page: PdfPage, sheet: Sheet, to_sheet: Matrix, ticks: list[Rect]) -> None:
    """Give the sheet a word for each tick that is in no check box, as in a table's cell or on a blank."""
    words = WordsByHeight(sheet.words)
    found = [(rect, word) for rect in ticks if (word := _beside_tick(rect, words, sheet.rulings))]
    if not (closeup := Closeup.of(page, to_sheet, [rect for rect, _ in found])):
        return
    for rect, word in found:
        if max(greys := closeup.greys(rect)) - min(greys) < MIN_CONTRAST:
            continue
        at = next(at for at, other in enumerate(sheet.words) if other is word)
        tick = Word(TICK, rect[0], word.top, rect[2], word.bottom, Style(word.style.size))
        sheet.words.insert(at + (word.left < rect[0]), tick)
        sheet.curves = [one for one in sheet.curves if not _is_same(one, rect)]
        sheet.dots = [one for one in sheet.dots if not _is_same(one, rect)]


def _is_same(shape: Rect, tick: Rect) -> bool:
    return intersection(shape, grown(tick, tick[3] - tick[1])) == shape and holds_centre(shape, tick)


def _beside_tick(rect: Rect, words: WordsByHeight, rulings: list[Rect]) -> Word | None:
    """Return the nearest word of a tick's row, unless the tick lies on a word or is a radical sign."""
    left, top, right, bottom = rect
    height = bottom - top
    level = words.between(top - height / 2, bottom + height / 2)
    for word in level:
        is_box = TICKED in word.text or UNTICKED in word.text
        is_under = holds_centre(word.rect, rect) and any(map(str.isalnum, word.text))
        if is_under or (is_box and overlap(word.rect, rect)):
            return None
    if any(
        abs(r[0] - right) <= TOUCH_PT and abs(r[1] - top) <= TOUCH_PT and r[2] - r[0] > r[3] - r[1]
        for r in rulings
    ):
        return None
    row = [word for word in level if MIN_TICK_EM <= height / word.style.size <= MAX_TICK_EM]
    if not any(letter.isalpha() for word in row for letter in word.text):
        return None
    return min(row, key=lambda word: max(word.left - right, left - word.right))


def read_minuses(page: PdfPage, sheet: Sheet, to_sheet: Matrix, dashes: list[Rect]) -> None:
    """Put each short line that stands where a number's sign would into that number."""
    top, bottom = min([rect[1] for rect in dashes]), max([rect[3] for rect in dashes])
    words = WordsByHeight([word for word in sheet.words if top < word.bottom and word.top < bottom])
    found = [(rect, word) for rect in dashes if (word := _signed_by(rect, words)) and _is_free(rect, sheet)]
    if not (closeup := Closeup.of(page, to_sheet, [word.rect for _, word in found])):
        return
    for rect, word in found:
        if has_ink(closeup.greys(rect), closeup.ground(word.rect)) and not word.text.startswith(MINUS):
            word.text, word.left, word.struck = MINUS + word.text, rect[0], word.struck << 1
            sheet.rulings = [ruling for ruling in sheet.rulings if ruling != rect]


def _signed_by(dash: Rect, words: WordsByHeight) -> Word | None:
    """Return the number right after a dash. It needs a label on its line, which an axis's figures lack."""
    left, top, right, bottom = dash
    y = (top + bottom) / 2
    level = [w for w in words.between(y - 2 * (right - left), y + 2 * (right - left)) if w.top < y < w.bottom]
    word = min((w for w in level if w.right > left), key=lambda w: w.left, default=None)
    if word is None or not _NUMBER.match(word.text):
        return None
    em = (word.bottom - word.top) / (ASCENT_EM + DESCENT_EM)
    is_sign = (
        MIN_MINUS_EM * em <= right - left <= MAX_MINUS_EM * em
        and bottom - top <= MAX_THICKNESS_EM * em
        and MIN_HEIGHT_EM * em <= word.bottom - DESCENT_EM * em - y <= MAX_HEIGHT_EM * em
        and -MAX_STEP_EM * em <= word.left - right <= MAX_GAP_EM * em
    )
    labels = (w for w in level if w.right <= left and abs(w.bottom - word.bottom) <= MAX_STEP_EM * em)
    return word if is_sign and any(w.text[0].isalpha() for w in labels) else None


def _is_free(dash: Rect, sheet: Sheet) -> bool:
    """Tell whether it touches no other shape, as the marks on an axis and the dashes of a line do."""
    near, length = grown(dash, TOUCH_PT), dash[2] - dash[0]
    before = (dash[0] - length, near[1], near[2], near[3])
    if any(overlap(rect, before) and rect != dash for rect in (*sheet.rulings, *sheet.dots)):
        return False
    areas = (*sheet.curves, *[rect for rect, _ in sheet.shades], *[one.rect for one in sheet.pictures])
    return all(intersection(rect, near) == near for rect in areas if overlap(rect, near) and rect != dash)
