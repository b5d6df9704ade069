"""Compare the words that OCR found with the print on the picture."""

from collections.abc import Iterable

import numpy as np
from PIL import Image

from oatmill.geometry import Rect, scaling, transform
from oatmill.ocr.interface import OcrLine
from oatmill.ocr.phrases import find_phrases
from oatmill.ocr.strokes import even_out, find_strokes, has_plain_ground

# Letters are still apart at this size, and a page is surveyed in a few hundredths of a second.
SURVEY_EM_PIXELS = 18
# Below this confidence a word is seldom right, so its print is as good as unread.
MIN_LEGIBLE = 0.3
# Beside a word of this confidence, though, it is a name or small capitals, read right or nearly.
MIN_LEGIBLE_LINE = 0.75
# Fewer letters are as often a logo, a tick or some dirt.
MIN_UNREAD_LETTERS = 4
# An engine's box may leave out a word's accents and stops.
WORD_MARGIN_EM = 0.15


def find_unread(grey: Image.Image, lines: Iterable[OcrLine], em: float) -> list[Rect]:
    """Return the boxes, in pixels, of the print that no legible word accounts for."""
    scale = min(SURVEY_EM_PIXELS / em, 1.0)
    size = (max(round(grey.width * scale), 1), max(round(grey.height * scale), 1))
    small = np.asarray(grey.resize(size, Image.Resampling.BOX))
    strokes = find_strokes(small, em * scale)
    even = even_out(strokes, em * scale)
    margin = round(WORD_MARGIN_EM * em * scale)
    for line in lines:
        is_legible = any(len(text) > 1 and sure >= MIN_LEGIBLE_LINE for text, _, sure in line.words)
        for _, rect, confidence in line.words:
            if confidence >= MIN_LEGIBLE or is_legible:
                left, top, right, bottom = map(round, transform(rect, scaling(scale, scale)))
                even[max(top - margin, 0) : bottom + margin, max(left - margin, 0) : right + margin] = 0
    return [
        transform(phrase.rect, scaling(1 / scale, 1 / scale))
        for phrase in find_phrases(even, em * scale)
        if phrase.is_print
        and phrase.letters >= MIN_UNREAD_LETTERS
        and has_plain_ground(small, strokes, phrase.rect)
    ]
