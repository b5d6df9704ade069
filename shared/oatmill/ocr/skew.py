"""Which way the lines of a scan run: rows of print make the sharpest profile when they are level."""

import math
from itertools import pairwise

from PIL import Image

from oatmill.ocr.ink import ink

MAX_SKEW_DEGREES = 10
WORKING_SIDE_PIXELS = 900
_STRIPS = 32
# Tables have sharp columns too, so the page is taken to be sideways only on clear evidence.
MIN_SIDEWAYS_RATIO = 1.3


def find_lines(grey: Image.Image) -> tuple[bool, float]:
    """Tell whether the lines run up and down, and by how many degrees clockwise they are off."""
    small = ink(grey.reduce(max(round(max(grey.size) / WORKING_SIDE_PIXELS), 1)))
    # The edge of the paper, or of the scanner's lid, need not be parallel to the print.
    x, y = small.width // 25, small.height // 25
    small = small.crop((x, y, small.width - x, small.height - y))
    level, level_angle = _sharpest(small)
    sideways, sideways_angle = _sharpest(small.transpose(Image.Transpose.ROTATE_90))
    return (True, sideways_angle) if sideways > MIN_SIDEWAYS_RATIO * level else (False, level_angle)


def _sharpest(marks: Image.Image) -> tuple[float, float]:
    # Shearing a few dozen strips stands in for turning the picture, at a fraction of the cost.
    strips = marks.resize((_STRIPS, marks.height), Image.Resampling.BOX)

    def sharpness(degrees: float) -> tuple[float, float, float]:
        rise = math.tan(math.radians(degrees)) * marks.width / _STRIPS
        shear = (1, 0, 0, rise, 1, -rise * _STRIPS / 2)
        sheared = strips.transform(strips.size, Image.Transform.AFFINE, shear)
        rows = sheared.resize((1, marks.height), Image.Resampling.BOX).tobytes()
        return sum((a - b) ** 2 for a, b in pairwise(rows)) * marks.width, -abs(degrees), degrees

    *_, coarse = max(sharpness(step / 2) for step in range(-2 * MAX_SKEW_DEGREES, 2 * MAX_SKEW_DEGREES + 1))
    score, _, angle = max(sharpness(coarse + step / 10) for step in range(-4, 5))
    return score, angle
