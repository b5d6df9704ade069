"""Make the words that layout expects from an engine's lines and the check boxes between them."""

import re
from itertools import pairwise
from statistics import median

import numpy as np

from oatmill.model import Style, Word
from oatmill.model.marks import TICKED, UNTICKED
from oatmill.model.sheet import ASCENT_EM, DESCENT_EM
from oatmill.ocr.interface import OcrLine
from oatmill.ocr.structure.check_boxes import CheckBox
from oatmill.ocr.structure.drawing import Drawing
from oatmill.ocr.structure.typeface import ASCENDER_EM, Run, measure_type

# A typewriter's space, from ink to ink, is up to this many of its letters wide.
MAX_SPACE_PITCHES = 1.9
# Layout takes a gap of this width for a space, and one of 0.8 em for the end of a cell.
MAX_SPACE_EM = 0.7
# Letters of proportional faces are narrower than this on average.
MIN_TYPED_PITCH_EM = 0.58
# A box takes the type of a word on its line that is no further away than this.
MAX_LABEL_GAP_EM = 6

# PP-OCR reads a box that was not found as a like ideograph, which on a page without others is no word.
_READ_BOXES = dict.fromkeys("区図凶囚", TICKED) | dict.fromkeys("口□", UNTICKED)
_IDEOGRAPH = re.compile("[\u3040-\u9fff]")


def set_words(lines: list[OcrLine], drawing: Drawing, unit: float) -> list[Word]:
    """Return the words in the engine's order, in points, of which a pixel has `unit`."""
    styles: dict[Style, Style] = {}
    words = [
        word for run in measure_type(lines, np.asarray(drawing.writing)) for word in _words(run, unit, styles)
    ]
    if not any(_IDEOGRAPH.search(word.text) and word.text not in _READ_BOXES for word in words):
        for word in words:
            word.text = _READ_BOXES.get(word.text, word.text)
    for box in drawing.boxes:
        _insert_box(words, box, unit)
    return words


def _words(run: Run, unit: float, styles: dict[Style, Style]) -> list[Word]:
    size, baseline = max(round(run.em * unit, 1), 1.0), run.baseline * unit
    top, bottom = baseline - ASCENT_EM * size, baseline + DESCENT_EM * size
    words = []
    for (text, (left, _, right, _), confidence), is_bold in zip(run.words, run.bold, strict=True):
        style = Style(size, is_bold)
        words.append(
            Word(text, left * unit, top, right * unit, bottom, styles.setdefault(style, style), confidence)
        )
    pitch = median((word.right - word.left) / len(word.text) for word in words)
    for last, word in pairwise(words) if pitch >= MIN_TYPED_PITCH_EM * size else ():
        gap = word.left - last.right
        if MAX_SPACE_EM * size < gap <= MAX_SPACE_PITCHES * pitch:
            bearing = (gap - MAX_SPACE_EM * size) / 2
            last.right, word.left = last.right + bearing, word.left - bearing
    return words


def _insert_box(words: list[Word], box: CheckBox, unit: float) -> None:
    """Set a box beside the nearest word of its line, and in that word's type."""
    left, top, right, bottom = (edge * unit for edge in box.bounds)
    middle = (top + bottom) / 2
    gaps = [
        (max(word.left - right, left - word.right) / word.style.size, at)
        for at, word in enumerate(words)
        if word.top < middle < word.bottom
    ]
    gap, at = min(gaps, default=(MAX_LABEL_GAP_EM, 0))
    if gap < MAX_LABEL_GAP_EM:
        near = words[at]
        style, top, bottom, at = near.style, near.top, near.bottom, at + (near.left < left)
    else:
        size = median(word.style.size for word in words) if words else (bottom - top) / ASCENDER_EM
        style, top, bottom = Style(size), middle - size / 2, middle + size / 2
        at = next((at for at, word in enumerate(words) if word.top > middle), len(words))
    words.insert(at, Word(TICKED if box.is_ticked else UNTICKED, left, top, right, bottom, style, 1.0))
