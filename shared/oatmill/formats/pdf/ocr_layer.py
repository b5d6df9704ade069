"""The text that an earlier OCR program left on a scan: find it, and tell whether it is poor."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from typing import TYPE_CHECKING

from oatmill.formats.garbled import is_in_other_script
from oatmill.formats.pdf.objects import IMAGE, TEXT
from oatmill.formats.pdf.page import PdfPage, clean
from oatmill.geometry import Rect, area, holds_centre, intersection, transform, union
from oatmill.model import Check, OcrResult

if TYPE_CHECKING:
    from oatmill.ocr.recognize import Recognizer

# A receipt that was scanned onto a larger sheet covers this much of it.
MIN_SCAN_COVER = 0.1
# A picture that hides text is a scan or a strip of one, with at least this share of the page.
MIN_STRIP_COVER = 0.003
# The rest may be stamps and headers that were added later.
MIN_UNSEEN_SHARE = 0.5
# Some eight lines of a book's page.
SAMPLE_SHARE = 1 / 6
MIN_WORD_CONFIDENCE, MIN_SAMPLE_CONFIDENCE = 0.8, 0.7
# Two good readings differ in a word or two of a hundred.
MAX_MISREAD_SHARE, MIN_MISREAD_WORDS = 0.1, 3
MAX_ODD_SHARE, MIN_ODD_WORDS = 0.02, 3
# A digit, a capital or a stray mark among small letters.
_ODD = re.compile(r"[a-z](?:[a-z]\d\b|[\dA-Z!^~|\\;{}<>*][a-z])")
_WORD = re.compile(r"\w{3,}")
# Readers differ over spaces, so a word of this length may also stand within another.
_MIN_PART_LETTERS = 5


def layer_check(page: PdfPage) -> Check | None:
    """Return the check that the page's old OCR layer calls for, or None if it has none."""
    if not _has_layer(page):
        return None
    odd = len(_ODD.findall(page.text))
    is_odd = odd >= max(MIN_ODD_WORDS, MAX_ODD_SHARE * len(page.text.split()))
    return Check.ODD_LAYER if is_odd else Check.LAYER


def is_poor(page: PdfPage, recognizer: "Recognizer") -> bool:
    """Read a strip of the page, and tell whether the layer lacks many words of which OCR is sure."""
    from oatmill.formats.pdf.scan import read_strip

    strip = _middle_strip(page)
    if not area(strip):
        return False
    # The strip runs through the layer's text, so a true layer has print there.
    if (sample := read_strip(page, strip, recognizer)) is None:
        return True
    if sample.confidence < MIN_SAMPLE_CONFIDENCE:
        return False
    layer = unicodedata.normalize("NFKC", " ".join(map(clean, page.text.split()))).lower()
    if is_in_other_script(layer) and not is_in_other_script(sample.text):
        return False
    known, joined = set(_WORD.findall(layer)), layer.replace(" ", "")
    # OCR in the wrong language misreads the words that have letters of their own.
    foreign = [word for word in known if not word.isascii()]
    seen = list(_sure_words(sample, strip))
    misread = sum(
        word not in known
        and not ((len(word) >= _MIN_PART_LETTERS or not word.isascii()) and word in joined)
        and not get_close_matches(word, foreign, n=1, cutoff=0.5)
        for word in seen
    )
    return misread >= max(MIN_MISREAD_WORDS, MAX_MISREAD_SHARE * len(seen))


def _has_layer(page: PdfPage) -> bool:
    """Tell whether most of the text lies on large pictures, and is invisible or drawn before them."""
    shown = (0.0, 0.0, page.width, page.height)
    pictures = page.drawing.bounds(IMAGE, page.user_to_shown)
    covered = sum(area(intersection(rect, shown)) for rect in pictures)
    if not pictures or covered < MIN_SCAN_COVER * area(shown):
        return False
    # A scan may come in strips, so pictures count as one.
    share = page.native.unseen_share(page.user_to_shown, union(pictures), MIN_STRIP_COVER * area(shown))
    return share > MIN_UNSEEN_SHARE


def _middle_strip(page: PdfPage) -> Rect:
    """Return a strip along the lines, through the middle of the text."""
    shown = (0.0, 0.0, page.width, page.height)
    rects = [rect for rect in page.drawing.bounds(TEXT, page.user_to_shown) if holds_centre(shown, rect)] or [
        shown
    ]
    if sum(right - left for left, _, right, _ in rects) >= sum(bottom - top for _, top, _, bottom in rects):
        y, half = sorted(rect[1] for rect in rects)[len(rects) // 2], page.height * SAMPLE_SHARE / 2
        return intersection(shown, (0.0, y - half, page.width, y + half))
    x, half = sorted(rect[0] for rect in rects)[len(rects) // 2], page.width * SAMPLE_SHARE / 2
    return intersection(shown, (x - half, 0.0, x + half, page.height))


def _sure_words(sample: OcrResult, strip: Rect) -> Iterator[str]:
    """Yield the words that OCR is sure of, and that the strip's edges do not cut."""
    for word in sample.words:
        left, top, right, bottom = transform(word.rect, sample.to_picture)
        is_inside = min(left, top, strip[2] - strip[0] - right, strip[3] - strip[1] - bottom) > 0
        if is_inside and (word.confidence or 0) >= MIN_WORD_CONFIDENCE:
            yield from _WORD.findall(unicodedata.normalize("NFKC", word.text).lower())
