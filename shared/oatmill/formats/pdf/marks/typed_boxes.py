"""Tick the boxes that are characters of a font, where a tick was drawn or typed over them."""

import re
from itertools import pairwise

from oatmill.formats.pdf.marks.closeup import WordsByHeight, grown
from oatmill.formats.pdf.marks.squares import MAX_SQUARES, TYPED_TICK, overlap
from oatmill.geometry import Rect, holds_centre
from oatmill.model import Sheet, Word
from oatmill.model.marks import HOLLOW_BULLETS, TICKED, UNTICKED

# The advance of a box in most fonts, and the margin within that and its line, which its frame leaves.
BOX_WIDTH_EM, MARGIN_EM = 0.85, 0.15
# A tick by hand is up to three times its box.
MIN_TICK_EM, MAX_TICK_EM = 0.3, 3.0

EMPTY_BOXES = UNTICKED + HOLLOW_BULLETS + "○◯❍"
EMPTY_BRACKETS = ("[ ]", "( )")
_EMPTY_BOX = re.compile(f"[{EMPTY_BOXES}]")


def tick_typed_boxes(sheet: Sheet) -> None:
    """Change each empty box that has a tick on it, and take a typed tick off the sheet."""
    boxes = [
        (w, found.start()) for w in sheet.words if not w.style.angle for found in _EMPTY_BOX.finditer(w.text)
    ]
    words, gone = WordsByHeight(sheet.words), set[int]()
    shapes = [*sheet.curves, *sheet.dots, *[picture.rect for picture in sheet.pictures]]
    for word, at in boxes[:MAX_SQUARES]:
        rect, em = _rect_of(word, at), word.style.size
        over = [w for w in words.between(rect[1], rect[3]) if w is not word and holds_centre(rect, w.rect)]
        over = [w for w in over if TYPED_TICK.fullmatch(w.text)]
        core = grown(rect, -2 * MARGIN_EM * em)
        is_drawn = any(overlap(shape, core) and _is_tick(shape, em) for shape in shapes)
        if is_drawn or over:
            word.text = word.text[:at] + TICKED + word.text[at + 1 :]
            gone.update(map(id, over))
    sheet.words = [word for word in sheet.words if id(word) not in gone]


def tick_brackets(sheet: Sheet) -> None:
    """Make a ticked box of each empty pair of brackets that a tick was later typed into."""
    pairs = [(a, b) for a, b in pairwise(sheet.words) if f"{a.text} {b.text}" in EMPTY_BRACKETS]
    ticks = [word for word in sheet.words if TYPED_TICK.fullmatch(word.text)] if pairs else []
    gone = set[int]()
    for first, last in pairs[:MAX_SQUARES]:
        rect = (first.left, first.top, last.right, first.bottom)
        if last.right - first.left > MAX_TICK_EM * first.style.size:
            continue
        if over := [tick for tick in ticks[:MAX_SQUARES] if holds_centre(rect, tick.rect)]:
            first.text, first.right = TICKED, last.right
            gone.update(map(id, (last, *over)))
    if gone:
        sheet.words = [word for word in sheet.words if id(word) not in gone]


def _rect_of(word: Word, at: int) -> Rect:
    width = min(BOX_WIDTH_EM * word.style.size, word.right - word.left)
    left = word.left + (word.right - word.left - width) * (
        at / (len(word.text) - 1) if len(word.text) > 1 else 0.5
    )
    return (left, word.top, left + width, word.bottom)


def _is_tick(shape: Rect, em: float) -> bool:
    width, height = shape[2] - shape[0], shape[3] - shape[1]
    return MIN_TICK_EM * em <= min(width, height) and max(width, height) <= MAX_TICK_EM * em
