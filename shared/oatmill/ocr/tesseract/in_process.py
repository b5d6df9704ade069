"""Run Tesseract's library in this process, which loads a language once and not for each picture."""

import time
from functools import lru_cache

import tesserocr
from PIL import Image

from oatmill.errors import Unreadable
from oatmill.model import Reason
from oatmill.ocr.tesseract.language_data import find_language_data

# Each takes some 30 MB.
MAX_LOADED_LANGUAGES = 3

if not find_language_data().folder:
    raise ImportError("A Tesseract before version 5 does not say where its language data is.")


def version() -> str:
    return str(tesserocr.tesseract_version())


def read(grey: Image.Image, languages: str, settings: dict[str, str], deadline: float) -> bytes:
    api = _load(languages)
    try:
        for name, value in settings.items():
            api.SetVariable(name, value)
        api.SetImageBytes(grey.tobytes(), grey.width, grey.height, 1, grey.width)
        # Tesseract minds the time between words. If it hangs elsewhere, the parent ends this worker.
        if (seconds := deadline - time.monotonic()) > 0 and api.Recognize(int(1000 * seconds) + 1):
            return str(api.GetHOCRText(0)).encode()
    finally:
        api.Clear()
    raise Unreadable(Reason.OCR_TIMEOUT if time.monotonic() >= deadline else Reason.OCR_FAILED)


@lru_cache(MAX_LOADED_LANGUAGES)
def _load(languages: str) -> tesserocr.PyTessBaseAPI:
    try:
        return tesserocr.PyTessBaseAPI(find_language_data().folder, languages)
    except RuntimeError:
        raise Unreadable(Reason.OCR_FAILED) from None
