"""Which way the lines of a scan run: rows of print make the sharpest profile when they are level."""

import numpy as np
from numpy.typing import NDArray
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
    # Shifting a few dozen strips stands in for turning the picture, at a fraction of the cost. As waves they
    # shift by parts of a pixel, without a blur that would favour the angle of 0.
    strips = np.asarray(marks.resize((_STRIPS, marks.height), Image.Resampling.BOX), np.float32)
    length = marks.height + marks.width // 4
    waves = np.fft.rfft(strips.T, length)
    phases = 2 * np.pi * np.fft.rfftfreq(length)

    def sharpest(degrees: NDArray[np.float64]) -> tuple[float, float]:
        step = np.exp(1j * np.outer(np.tan(np.radians(degrees)) * marks.width / _STRIPS, phases))
        profiles = np.zeros_like(step)
        for wave in waves[::-1]:
            profiles = profiles * step + wave
        scores = (abs(profiles * np.sin(phases / 2)) ** 2).sum(axis=1) * marks.width / length
        best = max(range(len(degrees)), key=lambda at: (scores[at], -abs(degrees[at])))
        return float(scores[best]), round(float(degrees[best]), 2)

    _, coarse = sharpest(np.arange(-2 * MAX_SKEW_DEGREES, 2 * MAX_SKEW_DEGREES + 1) / 2)
    return sharpest(coarse + np.arange(-8, 9) / 20)
