"""Find a picture's lines with PP-OCR, cut each out, and read it."""

import math
from statistics import fmean

import numpy as np
from PIL import Image, ImageChops

from oatmill.geometry import Matrix, Rect, transform
from oatmill.ocr.interface import OcrLine, Output
from oatmill.ocr.ppocr.networks import LINE_PIXELS, Corners, Letter, Networks
from oatmill.ocr.ppocr.words import letters_to_line

# The detector finds print of 6 points at this resolution, and its time and memory grow with the pixels.
DETECTION_DPI = 120
# It does poorly on a tiny picture, and takes some 300 bytes for each pixel of a large one.
MIN_DETECTION_PIXELS, MAX_DETECTION_PIXELS = 700_000, 2_500_000
# The recognizer gives 18,000 numbers for every 8 pixels of a line, so a longer one is squeezed.
MAX_LINE_PIXELS = 6400
# What is read with less confidence is a logo, a bar code or a smudge.
MIN_LINE_CONFIDENCE = 0.5
# A box that is this much higher than wide may hold a turned line; a lone digit's is less so.
MIN_TURNED_RATIO = 2.2
# Of a box's readings the longest wins, where a letter counts as its confidence to this power.
SURENESS_POWER = 4
# A ruling ran through a line if this share of its pixels was darker by this much. Less is only its blur.
MIN_ERASED_SHARE, MIN_ERASED_GREYS = 0.003, 60


def find_lines(
    networks: Networks, grey: Image.Image, dpi: float, band: tuple[int, int] | None = None
) -> list[Corners]:
    """Return the lines of the whole picture, or of the band between two of its rows."""
    pixels = grey.width * grey.height
    least, most = (math.sqrt(limit / pixels) for limit in (MIN_DETECTION_PIXELS, MAX_DETECTION_PIXELS))
    scale = min(max(DETECTION_DPI / dpi, min(least, 1.0)), most)
    top, bottom = band or (0, grey.height)
    shift = np.array((0, top), np.float32)
    return [
        corners + shift for corners in networks.find_lines(grey.crop((0, top, grey.width, bottom)), scale)
    ]


def rect_of(corners: Corners) -> Rect:
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return (left, top, right, bottom)


def read_line(
    networks: Networks, grey: Image.Image, corners: Corners, lined: Image.Image | None = None
) -> OcrLine | None:
    """Return the line in the picture's pixels, or None if it is not legible.

    `lined` is the picture before its level rulings were taken out. The surer of the two readings counts.
    """
    left, top, right, bottom = rect_of(corners)
    turns = (0, 1, 3) if bottom - top > MIN_TURNED_RATIO * (right - left) else (0,)
    lines = filter(None, (_read_turned(networks, grey, corners, turn, lined) for turn in turns))
    legible = (line for line in lines if Output([line]).confidence >= MIN_LINE_CONFIDENCE)
    return max(
        legible,
        key=lambda line: sum(len(text) * sure**SURENESS_POWER for text, _, sure in line.words),
        default=None,
    )


def _read_turned(
    networks: Networks, grey: Image.Image, corners: Corners, turns: int, lined: Image.Image | None
) -> OcrLine | None:
    """Read a line that lies turned clockwise by some quarters."""
    picture, to_grey = _cut(grey, np.roll(corners, -turns, axis=0))
    letters = networks.read_line(picture)
    if lined and not turns:
        letters = max(letters, _read_lined(networks, _cut(lined, corners)[0], picture), key=_sureness)
    if not letters:
        return None
    line = letters_to_line(letters, picture)
    middle = (picture.width / 2, line.baseline)
    return OcrLine(
        [(text, transform(rect, to_grey), confidence) for text, rect, confidence in line.words],
        line.height * math.hypot(*to_grey[2:4]),
        transform((*middle, *middle), to_grey)[1],
        starts_paragraph=False,
        angle=90 * turns,
    )


def _read_lined(networks: Networks, lined: Image.Image, plain: Image.Image) -> list[Letter]:
    """Read a line with the ruling that it stands on, whose removal may have cut the feet off its letters."""
    erased = np.asarray(ImageChops.subtract(plain, lined)) > MIN_ERASED_GREYS
    letters = networks.read_line(lined) if erased.mean() > MIN_ERASED_SHARE else []
    return [letter for letter in letters if letter.text != "_"]


def _sureness(letters: list[Letter]) -> float:
    return fmean(letter.confidence for letter in letters) if letters else 0.0


def _cut(grey: Image.Image, corners: Corners) -> tuple[Image.Image, Matrix]:
    """Return a line's picture, level and as high as the recognizer takes it, and the map back from it."""
    origin, along, down = corners[0], corners[1] - corners[0], corners[3] - corners[0]
    width, height = (max(round(float(np.hypot(*side))), 1) for side in (along, down))
    (a, b), (c, d), (e, f) = (along / width).tolist(), (down / height).tolist(), origin.tolist()
    level = grey.transform(
        (width, height), Image.Transform.AFFINE, (a, c, e, b, d, f), Image.Resampling.BICUBIC, fillcolor=255
    )
    length = min(math.ceil(width * LINE_PIXELS / height), MAX_LINE_PIXELS)
    x, y = width / length, height / LINE_PIXELS
    return level.resize((length, LINE_PIXELS), Image.Resampling.BILINEAR), (a * x, b * x, c * y, d * y, e, f)
