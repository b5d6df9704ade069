"""Run the Tesseract program once for each picture."""

import time

import pytesseract
from PIL import Image

from oatmill.errors import Unreadable
from oatmill.model import Reason


def version() -> str:
    return str(pytesseract.get_tesseract_version())


def read(grey: Image.Image, languages: str, settings: dict[str, str], deadline: float) -> bytes:
    picture = grey.copy()
    picture.format = "PPM"  # or pytesseract would spend time on compressing a PNG
    config = " ".join(f"-c {name}={value}" for name, value in settings.items())
    # The program overrides a page mode that comes as a variable.
    config += f" --psm {settings['tessedit_pageseg_mode']}"
    seconds = max(deadline - time.monotonic(), 0.01)
    try:
        return bytes(
            pytesseract.image_to_pdf_or_hocr(picture, languages, config, extension="hocr", timeout=seconds)
        )
    except (RuntimeError, OSError):
        raise Unreadable(Reason.OCR_TIMEOUT if time.monotonic() >= deadline else Reason.OCR_FAILED) from None
