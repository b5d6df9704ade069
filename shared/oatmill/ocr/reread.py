"""Read again the print that OCR missed or doubted, cleaned and pasted line by line into one picture."""

from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np
from msgspec import Struct
from PIL import Image, ImageFilter, ImageOps

from oatmill.geometry import (
    Matrix,
    Rect,
    area,
    compose,
    intersection,
    invert,
    quarter_turns,
    scaling,
    transform,
)
from oatmill.ocr.interface import OcrLine, Output
from oatmill.ocr.merge import merge_lines
from oatmill.ocr.phrases import MIN_INK, Phrase, find_phrases
from oatmill.ocr.strokes import Pixels, even_out, find_strokes, has_plain_ground

# Nearly all words that are read with this confidence are right.
MIN_SURE = 0.85
# A clean page has at most this share of other words: names and stops, which another reading does not change.
MAX_CLEAN_DOUBTS = 0.12
# A phrase is read again if this much of a letter lies outside the words that are sure.
MIN_LEFT_LETTERS = 0.7
# A lone mark that is lower than this is a speck.
MIN_LONE_EM = 0.5
# Tesseract does best with tall letters of this height, but gains nothing from blowing up smaller ones more.
LETTER_PIXELS, MAX_ENLARGEMENT = 24, 2.5
GAP_PIXELS = 16
# Around a phrase, in letter heights: room for a letter too faint to be found, and for accents.
MARGIN_ALONG, MARGIN_ACROSS = 0.9, 0.25
# This radius, in pixels, closes the gaps in the letters of a worn or dotted print.
MENDING_BLUR = 1.0
# Tesseract takes no picture of over 32,767 pixels a side, and the time for a page is limited.
MAX_SIDE_PIXELS, MAX_CUTTINGS = 30_000, 300


class _Cutting(Struct):
    phrase: Phrase
    picture: Image.Image
    to_page: Matrix
    angle: int


def is_doubtful(lines: Sequence[OcrLine]) -> bool:
    """Tell whether more words are in doubt than on a clean page."""
    doubts = [confidence < MIN_SURE for line in lines for _, _, confidence in line.words]
    return sum(doubts) > MAX_CLEAN_DOUBTS * len(doubts)


def doubtful_turned_words(lines: Sequence[OcrLine]) -> list[Rect]:
    """Tesseract takes every sideways line to run upwards, and reads one that runs down on its head."""
    return [rect for line in lines if line.angle for _, rect, sure in line.words if sure < MIN_SURE]


def read_again(
    grey: Image.Image,
    lines: list[OcrLine],
    places: Sequence[Rect],
    em: float,
    read: Callable[[Image.Image], Output],
) -> list[OcrLine]:
    """Return the lines, with the words at these places that a second and a third reading add or improve."""
    pixels = np.asarray(grey)
    strokes = find_strokes(pixels, em)
    even = even_out(strokes, em)
    phrases = [
        phrase
        for phrase in find_phrases(even, em)
        if (phrase.letters > 1 or phrase.letter_height >= MIN_LONE_EM * em)
        and any(area(intersection(phrase.rect, place)) for place in places)
        and has_plain_ground(pixels, strokes, phrase.rect)
    ]
    for source, blur in ((strokes, 0.0), (even, MENDING_BLUR)):
        phrases = _left_over(phrases, even, lines)
        cuttings = [
            _cut(source, phrase, turns, blur)
            for phrase in phrases
            for turns in ((1, 3) if phrase.is_sideways else (0,))
        ]
        if cuttings:
            lines = merge_lines(lines, _read_together(cuttings[:MAX_CUTTINGS], read))
    return lines


def _left_over(phrases: Sequence[Phrase], even: Pixels, lines: Sequence[OcrLine]) -> list[Phrase]:
    ink = even >= MIN_INK
    unsure = ink.copy()
    for line in lines:
        for _, rect, confidence in line.words:
            if confidence >= MIN_SURE:
                left, top, right, bottom = (max(round(edge), 0) for edge in rect)
                unsure[top:bottom, left:right] = False

    def is_left(phrase: Phrase) -> bool:
        left, top, right, bottom = phrase.rect
        place = np.s_[top:bottom, left:right]
        return bool(unsure[place].sum() * phrase.letters >= MIN_LEFT_LETTERS * ink[place].sum())

    return list(filter(is_left, phrases))


def _cut(strokes: Pixels, phrase: Phrase, turns: int, blur: float) -> _Cutting:
    """Return a phrase as black print of the best size on white, turned clockwise by some quarters."""
    x, y = (round(share * phrase.letter_height) for share in (MARGIN_ALONG, MARGIN_ACROSS))
    x, y = (y, x) if phrase.is_sideways else (x, y)
    left, top, right, bottom = phrase.rect
    left, top = max(left - x, 0), max(top - y, 0)
    piece = Image.fromarray(255 - strokes[top : bottom + y, left : right + x])
    scale = min(LETTER_PIXELS / phrase.letter_height, MAX_ENLARGEMENT, MAX_SIDE_PIXELS / max(piece.size))
    sized = piece.resize((round(piece.width * scale), round(piece.height * scale)), Image.Resampling.BICUBIC)
    # Most of a cutting is paper, so its lighter half may all be white.
    clean = ImageOps.autocontrast(sized.filter(ImageFilter.GaussianBlur(blur)), cutoff=(2, 45))
    to_piece = compose(invert(quarter_turns(turns, *sized.size)), scaling(1 / scale, 1 / scale))
    to_page = compose(to_piece, (1, 0, 0, 1, left, top))
    return _Cutting(phrase, clean.rotate(-90 * turns, expand=True), to_page, -90 * turns % 360)


def _read_together(cuttings: Sequence[_Cutting], read: Callable[[Image.Image], Output]) -> list[OcrLine]:
    """Return a line for each cutting that has words, placed on the page."""
    *tops, height = accumulate((c.picture.height + GAP_PIXELS for c in cuttings), initial=GAP_PIXELS)
    width = max(cutting.picture.width for cutting in cuttings) + 2 * GAP_PIXELS
    sheet = Image.new("L", (width, min(height, MAX_SIDE_PIXELS)), 255)
    for cutting, top in zip(cuttings, tops, strict=True):
        sheet.paste(cutting.picture, (GAP_PIXELS, top))
    placed = []
    for line in read(sheet).lines:
        index = max(bisect(tops, line.baseline - line.height / 3) - 1, 0)
        cutting = cuttings[index]
        to_page = compose((1, 0, 0, 1, -GAP_PIXELS, -tops[index]), cutting.to_page)
        words = [(text, transform(rect, to_page), confidence) for text, rect, confidence in line.words]
        _, ascent, _, baseline = transform((0, line.baseline - line.height, 0, line.baseline), to_page)
        height_on_page = cutting.phrase.letter_height if cutting.angle else baseline - ascent
        placed.append(OcrLine(words, height_on_page, baseline, False, cutting.angle))
    return placed
