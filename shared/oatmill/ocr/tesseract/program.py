"""Run the Tesseract program once for each picture."""

import time

import pytesseract
from PIL import Image

from oatmill.errors import Unreadable
from oatmill.model import Reason

# Tesseract asks for 50, which a line or two may not have.
MIN_SCRIPT_LETTERS = 20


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


def detect_script(grey: Image.Image, dpi: int, deadline: float) -> tuple[str, float]:
    """Return the script's name and Tesseract's confidence in it."""
    try:
        found = pytesseract.image_to_osd(
            grey,
            config=f"--dpi {dpi} -c min_characters_to_try={MIN_SCRIPT_LETTERS}",
            output_type=pytesseract.Output.DICT,
            timeout=max(deadline - time.monotonic(), 0.01),
        )
    except (RuntimeError, OSError):  # there are too few letters, or the data for scripts is not installed
        return "", 0.0
    return found.get("script", ""), found.get("script_conf", 0.0)
