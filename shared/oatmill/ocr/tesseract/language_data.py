"""The system's language data, which the Tesseract program knows how to find."""

import re
import shutil
import subprocess
from functools import cache
from typing import NamedTuple

from oatmill.errors import OcrUnavailable

ASK_SECONDS = 30


class LanguageData(NamedTuple):
    folder: str
    languages: tuple[str, ...]


def find_language_data(*, afresh: bool = False) -> LanguageData:
    """Raises `OcrUnavailable` if Tesseract is not installed."""
    if not (program := shutil.which("tesseract")):
        raise OcrUnavailable(
            "A page needs OCR, but the Tesseract program is not installed or not on the PATH.",
            "Install it (apt-get install tesseract-ocr, or brew install tesseract), "
            "or set use_ocr=false to read only native text.",
        )
    if afresh:
        _ask.cache_clear()
    return _ask(program)


@cache
def _ask(program: str) -> LanguageData:
    # pytesseract's list has neither the folder nor models such as script/Latin.
    try:
        done = subprocess.run(
            [program, "--list-langs"], capture_output=True, text=True, timeout=ASK_SECONDS, check=True
        )
    except (subprocess.SubprocessError, OSError):
        raise OcrUnavailable("A page needs OCR, but the Tesseract program does not start.") from None
    heading, _, codes = done.stdout.partition("\n")
    folder = re.search('"(.*)"', heading)
    return LanguageData(folder[1] if folder else "", tuple(codes.split()))
