"""Run the Tesseract program once for each picture."""

import re
import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytesseract
from PIL import Image

from oatmill.errors import Unreadable
from oatmill.model import Reason

# Tesseract asks for 50, which a line or two may not have.
MIN_SCRIPT_LETTERS = 20


def version() -> str:
    return str(pytesseract.get_tesseract_version())


@contextmanager
def _sharing_memory() -> Iterator[None]:
    """Leave the program only what this process has not used of its limit, which it would inherit whole."""
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    status = Path("/proc/self/status")
    if soft == resource.RLIM_INFINITY or not status.exists():
        yield
        return
    used = int(re.findall(rb"VmData:\s*(\d+) kB", status.read_bytes())[0]) << 10
    if used > soft - used:  # the lower limit binds this process too
        raise MemoryError
    resource.setrlimit(resource.RLIMIT_DATA, (soft - used, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


@_sharing_memory()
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


@_sharing_memory()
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
