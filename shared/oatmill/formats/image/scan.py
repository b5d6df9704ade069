"""Read a picture with OCR, at the scale that suits its print. The resolution that it states is not asked."""

import math

from PIL import Image

from oatmill.formats.image.file import Frame
from oatmill.formats.image.print_size import assumed_dpi, estimate_em
from oatmill.formats.scans import BEST_EM_PIXELS, MIN_EM_PIXELS, better_reading, em_pixels
from oatmill.limits import MAX_RENDER_PIXELS, MAX_RENDER_SIDE
from oatmill.model import OcrResult
from oatmill.ocr.ink import is_blank
from oatmill.ocr.recognize import Recognizer

# Print of this many pixels to the em is read as it is, since scaling blurs it.
GOOD_EM_PIXELS = (24, 44)
# Beyond this, enlarging adds only blur.
MAX_ENLARGEMENT = 4.0
# A photograph's texture may pass for print of any size, so the estimate alone neither shrinks a picture
# below the first of these numbers of pixels, nor enlarges it beyond the second.
TRUSTED_PIXELS = (2_000_000, 9_000_000)


def read_scan(grey: Image.Image, frame: Frame, recognizer: Recognizer) -> tuple[OcrResult, float] | None:
    """Return what was read, and the resolution that its points assume; or None if there is no ink."""
    em = estimate_em(grey)
    em = em and em * frame.height / grey.height
    dpi, scale = assumed_dpi(frame, em), _possible(_first_scale(frame, em), frame)
    scaled = _scaled(grey, frame, scale)
    # Enlarging softens the edges by which faint ink is known.
    if is_blank(scaled) and (scale <= 1 or is_blank(grey)):
        return None
    reading = recognizer.recognize(scaled, dpi * scale)
    if (measured := em_pixels(reading, dpi * scale)) < MIN_EM_PIXELS:
        larger = _possible(scale * BEST_EM_PIXELS / measured, frame)
        if larger > 1.2 * scale:
            again = recognizer.recognize(_scaled(grey, frame, larger), dpi * larger)
            reading = better_reading(reading, again)
    return reading, dpi


def _first_scale(frame: Frame, em: float | None) -> float:
    if em is None or GOOD_EM_PIXELS[0] <= em <= GOOD_EM_PIXELS[1]:
        return 1.0
    least, most = (math.sqrt(pixels / (frame.width * frame.height)) for pixels in TRUSTED_PIXELS)
    return min(max(BEST_EM_PIXELS / em, min(least, 1.0)), max(most, 1.0))


def _possible(scale: float, frame: Frame) -> float:
    by_area = math.sqrt(MAX_RENDER_PIXELS / (frame.width * frame.height))
    return min(scale, MAX_ENLARGEMENT, by_area, MAX_RENDER_SIDE / max(frame.width, frame.height))


def _scaled(grey: Image.Image, frame: Frame, scale: float) -> Image.Image:
    size = (max(round(frame.width * scale), 1), max(round(frame.height * scale), 1))
    return grey.resize(size, Image.Resampling.BICUBIC)
