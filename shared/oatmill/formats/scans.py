"""What the scanned page of a PDF and a picture share: from what OCR read to a sheet, blocks and a report."""

import time
from statistics import median
from typing import TYPE_CHECKING

from msgspec.structs import replace

from oatmill.geometry import Matrix, compose, quarter_turns, to_box
from oatmill.limits import OCR_PAGE_SECONDS
from oatmill.model import (
    Block,
    Method,
    OcrResult,
    PageReport,
    PlacedWord,
    ReadSettings,
    Reason,
    Sheet,
    TextLayer,
    Word,
)
from oatmill.model.sheet import ASCENT_EM

if TYPE_CHECKING:
    from oatmill.ocr.recognize import Recognizer

# Clean print is read with a confidence above 0.9; below this, one word in ten or more is wrong.
LOW_CONFIDENCE = 0.75
# Long, easy words can hold the mean up while this share and number of words are below that.
MAX_DOUBT_SHARE, MIN_DOUBTS = 0.2, 5
# Tesseract misreads print of fewer pixels to the em than this, and does best near the second figure.
MIN_EM_PIXELS, BEST_EM_PIXELS = 20, 32
# The usual width of a space in text faces.
SPACE_EM = 0.25
OCR_IS_OFF = "it needs OCR, which use_ocr turns off"


def page_recognizer(settings: ReadSettings) -> "Recognizer":
    """Return a recognizer that has the time for one page."""
    from oatmill.ocr.recognize import Recognizer

    return Recognizer(
        settings.ocr_language,
        time.monotonic() + OCR_PAGE_SECONDS,
        settings.ocr_engine,
        chooses_language=settings.chooses_language,
    )


def em_pixels(scan: OcrResult, dpi: float) -> float:
    """Return the usual size of the print in a picture that was read at `dpi`."""
    return median(word.style.size for word in scan.words) * dpi / 72 if scan.words else BEST_EM_PIXELS


def better_reading(first: OcrResult, again: OcrResult) -> OcrResult:
    """Return the one that is sure of more print. A mean confidence says nothing of what was missed."""
    return max(again, first, key=_sure_letters)


def _sure_letters(scan: OcrResult) -> int:
    return sum(len(word.text) for word in scan.words if (word.confidence or 0.0) >= LOW_CONFIDENCE)


def scan_warnings(scan: OcrResult) -> tuple[str, ...]:
    warnings = []
    if not scan.words:
        warnings.append("OCR found no text")
    elif scan.confidence < LOW_CONFIDENCE or _has_many_doubts(scan):
        warnings.append("OCR has low confidence; check ocr_language and the quality of the scan")
    if other := scan.other_language:
        warnings.append(
            f"it seems to be in {other.name}, which it was not read in; try ocr_language={other.code}"
        )
    if scan.unread:
        warnings.append("OCR could not read some of its print; see unread_boxes in the page's report")
    return tuple(warnings)


def _has_many_doubts(scan: OcrResult) -> bool:
    doubts = sum((word.confidence or 0.0) < LOW_CONFIDENCE for word in scan.words)
    return doubts >= max(MIN_DOUBTS, MAX_DOUBT_SHARE * len(scan.words))


def scan_report(
    number: int, method: Method, reason: Reason, scan: OcrResult, shown_to_per_mille: Matrix
) -> PageReport:
    to_per_mille = compose(scan.to_picture, shown_to_per_mille)
    unread = tuple(to_box(rect, to_per_mille) for rect in scan.unread)
    return PageReport(number, method, reason, round(scan.confidence, 3), unread_boxes=unread)


def scan_blocks(scan: OcrResult) -> list[Block]:
    return [(scan.text, None, scan.confidence)] if scan.text else []


def scan_sheet(number: int, scan: OcrResult, shown_to_per_mille: Matrix) -> Sheet:
    to_per_mille = compose(scan.to_picture, shown_to_per_mille)
    sheet = Sheet(number, scan.width, scan.height, to_per_mille, list(scan.words))
    sheet.rulings, sheet.shades, sheet.curves = scan.rulings, scan.shades, scan.curves
    sheet.has_strikes = any(word.struck for word in scan.words)
    return sheet


def scan_layer(
    scan: OcrResult, shown_to_per_mille: Matrix, *, replaces_text: bool = False
) -> TextLayer | None:
    to_per_mille = compose(scan.to_picture, shown_to_per_mille)
    parted = map(_short_of, scan.words, [*scan.words[1:], None])
    words = [PlacedWord(word.text, compose(_place(word), to_per_mille)) for word in parted]
    return TextLayer(words, replaces_text) if words else None


def _short_of(word: Word, following: Word | None) -> Word:
    """Tesseract's box of a word may take in the next one, and readers would then run the two together."""
    if following and word.top == following.top and word.left < following.left < word.right:
        return replace(
            word, right=max(following.left - SPACE_EM * word.style.size, (word.left + following.left) / 2)
        )
    return word


def _place(word: Word) -> Matrix:
    """Return the map from the word's own baseline and em to its box on the sheet."""
    upright: Matrix = (1.0, 0.0, 0.0, -1.0, 0.0, ASCENT_EM)
    turned = compose(upright, quarter_turns(round(word.style.angle / 90), 1.0, 1.0))
    return compose(turned, (word.right - word.left, 0.0, 0.0, word.bottom - word.top, word.left, word.top))
