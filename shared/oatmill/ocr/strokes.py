"""Lift the strokes of print off a picture, whatever its tint, shadow, fading or dark bands."""

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
PixelRect = tuple[int, int, int, int]

# No stroke of a letter is as thick as this, so what stays dark over this distance is tint or shadow.
MAX_STROKE_EM = 0.6
# Faded print is this many greys darker than its paper. Print that shows through from behind is fainter.
MIN_DEPTH = 44
# Bold print darkens less than half of its line; a band with light print on it is darker than this.
MIN_BAND_SHARE, MAX_BAND_GREY = 0.58, 140
MIN_BAND_EM = MIN_RULING_EM = 2.5
# The paper between letters varies by less than this share of their depth, even where it is stippled.
MAX_GROUND_SPREAD = 0.35
# A blur of this radius joins the dots of a printer or a halftone, and leaves letters apart.
GRAIN_EM = 0.025

# Pages are read side by side in processes, so threads would only contend.
cv2.setNumThreads(0)


def find_strokes(grey: Pixels, em: float) -> Pixels:
    """Return how many greys each pixel of a stroke differs from its ground. Rulings are left out."""
    stroke = _box(MAX_STROKE_EM * em, MAX_STROKE_EM * em)
    depth = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, stroke)
    dark = cv2.inRange(grey, np.array(0), np.array(MAX_BAND_GREY))
    cores = cv2.blur(dark, (round(MIN_BAND_EM * em), round(em))) > 255 * MIN_BAND_SHARE
    if cores.any():
        near = cv2.dilate(cores.astype(np.uint8), _box(MIN_BAND_EM * em, em))
        bands = cv2.bitwise_and(near, cv2.morphologyEx(dark, cv2.MORPH_CLOSE, stroke))
        cv2.copyTo(cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, stroke), bands, depth)
    for shape in (_box(MIN_RULING_EM * em, 1), _box(1, MIN_RULING_EM * em)):
        rulings = cv2.morphologyEx(depth, cv2.MORPH_OPEN, shape)
        depth = cv2.subtract(depth, cv2.dilate(rulings, _box(3, 3)))
    return np.asarray(depth, np.uint8)


def even_out(strokes: Pixels, em: float) -> Pixels:
    """Make each letter as deep as the deepest, so that one threshold suits faded and black print alike."""
    smooth = cv2.GaussianBlur(strokes, (0, 0), GRAIN_EM * em)
    deepest = cv2.blur(cv2.dilate(smooth, _box(1.5 * em, 0.7 * em)), _box(em / 3, em / 3).shape)
    return np.asarray(cv2.divide(smooth, np.maximum(deepest, MIN_DEPTH), scale=255), np.uint8)


def has_plain_ground(grey: Pixels, strokes: Pixels, rect: PixelRect) -> bool:
    """Tell print, which lies on paper of one tint, from the detail of a photograph."""
    left, top, right, bottom = rect
    depths = strokes[top:bottom, left:right]
    deep = np.percentile(depths, 95)
    ground = grey[top:bottom, left:right][depths <= max(deep / 4, depths.min())]
    dark, light = np.percentile(ground, (25, 75))
    return bool(light - dark <= MAX_GROUND_SPREAD * deep)


def _box(width: float, height: float) -> Pixels:
    """Return a kernel with odd sides, since one with even sides shifts the picture."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)
