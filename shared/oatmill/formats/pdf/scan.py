"""Reading a page, or the pictures on it, with OCR."""

import math
import re
from collections.abc import Sequence

from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.render import hiding, render
from oatmill.formats.scans import BEST_EM_PIXELS, MIN_EM_PIXELS, better_reading, em_pixels
from oatmill.geometry import Rect
from oatmill.model import Area, OcrResult
from oatmill.ocr.ink import is_blank
from oatmill.ocr.recognize import Recognizer

DPI, PICTURE_DPI = 200, 250
# Some scanners call a pixel a point. Their pages are drawn no larger than their pictures, or than this.
USUAL_PAGE_PIXELS = 6_000_000
# OCR of clean print gets nearly all words right, and garbled text shares next to none with it.
MIN_SHARED_WORDS = 0.5


def read_scan(page: PdfPage, recognizer: Recognizer, *, hide_text: bool) -> OcrResult | None:
    """Read the page, or return None if it has no ink."""
    with hiding(page, text=hide_text):
        grey = render(page, _first_dpi(page))
        if is_blank(grey):
            return None
        dpi = 72 * grey.width / page.width
        reading = recognizer.recognize(grey, dpi)
        if (em := em_pixels(reading, dpi)) < MIN_EM_PIXELS:
            larger = render(page, dpi * BEST_EM_PIXELS / em)
            if larger.width > 1.2 * grey.width:
                again = recognizer.recognize(larger, 72 * larger.width / page.width)
                return better_reading(reading, again)
    return reading


def read_strip(page: PdfPage, strip: Rect, recognizer: Recognizer) -> OcrResult | None:
    """Read a part of the page as it shows, or return None if it has no ink."""
    grey = render(page, _first_dpi(page), strip)
    return None if is_blank(grey) else recognizer.recognize(grey, 72 * grey.width / (strip[2] - strip[0]))


def _first_dpi(page: PdfPage) -> float:
    images = page.drawing.images(page.user_to_shown)
    if not images or not page.has_area:
        return DPI
    pixels = max(sum(image.pixels for image in images), USUAL_PAGE_PIXELS)
    return min(DPI, 72 * math.sqrt(pixels / (page.width * page.height)))


def read_pictures(page: PdfPage, rects: Sequence[Rect], recognizer: Recognizer) -> list[Area]:
    """Return the pictures that have text, with their places on the displayed page."""
    areas = []
    with hiding(page, text=True):
        for rect in rects:
            grey = render(page, PICTURE_DPI, rect)
            if reading := recognizer.read_picture(grey, 72 * grey.width / (rect[2] - rect[0])):
                areas.append(Area(rect, reading.text, reading.confidence))
    return areas


def agrees(scan: OcrResult, native_text: str) -> bool:
    """Tell whether the native text says what OCR sees, judged by their runs of three letters."""
    seen, claimed = (set(re.findall(r"(?=(\w{3}))", text.lower())) for text in (scan.text, native_text))
    return len(seen & claimed) > MIN_SHARED_WORDS * len(seen | claimed)
