"""Tesseract: in this process where `tesserocr` is installed, and else as a program, through `pytesseract`."""

import os
import re
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from typing import Protocol

from lxml import etree
from PIL import Image

from oatmill.errors import OcrUnavailable, Unreadable
from oatmill.languages import CODES, NAMES
from oatmill.model import Reason
from oatmill.ocr.interface import Output
from oatmill.ocr.tesseract.hocr import parse
from oatmill.ocr.tesseract.language_data import find_language_data

# Tesseract's search for tables and for a fixed pitch take time, and change no word.
_SETTINGS = {"textord_tabfind_find_tables": "0", "textord_all_prop": "1"}
_WHOLE_PAGE, _ONE_BLOCK = "3", "6"
_MIN_DPI = 70
# On Tesseract's own scale. Worn Latin print passes for other scripts with less.
MIN_SCRIPT_CONFIDENCE = 1.0
# Black print leaves a square of this side lighter than this grey. A band behind white print does not.
BAND_INCHES, MAX_BAND_GREY = 0.1, 120


class _Driver(Protocol):
    def version(self) -> str: ...

    def read(self, grey: Image.Image, languages: str, settings: dict[str, str], deadline: float) -> bytes:
        """Return the picture's hOCR, or raise `Unreadable`."""


@cache
def version() -> str:
    match = re.search(r"\d+\.\d+(\.\d+)?", _driver().version())
    return match[0] if match else "unknown"


def installed_languages() -> tuple[str, ...]:
    return find_language_data().languages


def require(languages: str) -> None:
    """Tesseract goes on without a word if only some of its languages are missing, so ask first."""
    wanted = languages.split("+")
    if set(wanted) <= set(installed_languages()):
        return
    # It may have been installed since this worker last asked.
    installed = find_language_data(afresh=True).languages
    if missing := [code for code in wanted if code not in installed]:
        have = ", ".join(code for code in installed if code != "osd") or "none"
        raise OcrUnavailable(
            f"A page needs OCR, but Tesseract lacks the language {', '.join(map(repr, missing))}.",
            f"{_how_to_get(missing[0])}, or set ocr_language to one that is installed: {have}.",
        )


def _how_to_get(code: str) -> str:
    if code in NAMES:
        return f"Install it (on Debian: apt-get install tesseract-ocr-{code.replace('_', '-')})"
    nearest = get_close_matches(code, CODES, n=1, cutoff=0.7)
    guess = f"Did you mean {CODES[nearest[0]]!r} ({NAMES[CODES[nearest[0]]]})? " if nearest else ""
    return f"{guess}Put {code}.traineddata among Tesseract's language data"


def run(grey: Image.Image, languages: str, dpi: float, deadline: float, *, one_block: bool = False) -> Output:
    settings = _SETTINGS | {
        "tessedit_pageseg_mode": _ONE_BLOCK if one_block else _WHOLE_PAGE,
        "user_defined_dpi": str(max(round(dpi), _MIN_DPI)),
        # This reads each doubtful line a second time, as white on black.
        "tessedit_do_invert": str(int(_has_dark_band(grey, dpi))),
    }
    try:
        return parse(_driver().read(grey, languages, settings, deadline))
    except etree.XMLSyntaxError:
        raise Unreadable(Reason.OCR_FAILED) from None


def find_script(grey: Image.Image, dpi: float, deadline: float) -> str:
    """Return the name of the script that the picture is in, or nothing if Tesseract cannot tell."""
    from oatmill.ocr.tesseract.program import detect_script

    _driver()  # limits the program's threads too
    script, confidence = detect_script(grey, max(round(dpi), _MIN_DPI), deadline)
    return script if confidence >= MIN_SCRIPT_CONFIDENCE else ""


def _has_dark_band(grey: Image.Image, dpi: float) -> bool:
    return any(grey.reduce(max(round(BAND_INCHES * dpi), 1)).histogram()[:MAX_BAND_GREY])


@cache
def _driver() -> _Driver:
    find_language_data()
    # Its threads cost four times the CPU that they save in waiting.
    os.environ["OMP_THREAD_LIMIT"] = "1"
    try:
        return import_module("oatmill.ocr.tesseract.in_process")
    except ImportError:
        return import_module("oatmill.ocr.tesseract.program")
