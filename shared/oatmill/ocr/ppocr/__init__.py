"""PP-OCRv6. Its libraries are an extra and slow to import, so they are loaded only once it is to read."""

import time
from typing import TYPE_CHECKING

from PIL import Image

from oatmill.errors import OcrUnavailable, Unreadable
from oatmill.model import Reason
from oatmill.ocr.interface import OcrLine, Output
from oatmill.ocr.ppocr.model import find_model, has_extra
from oatmill.ocr.ppocr.scripts import lacking

if TYPE_CHECKING:
    from oatmill.ocr.ppocr.networks import Networks


def version() -> str:
    """Return the model's digest, since a file does not say which release it is."""
    return find_model().digest


def require(languages: str) -> None:
    if missing := lacking(languages, load_networks().characters):
        raise OcrUnavailable(
            f"PP-OCR's model lacks the script of {', '.join(map(repr, missing))}.",
            "Set ocr_engine to auto or tesseract, or check ocr_language.",
        )


def run(grey: Image.Image, languages: str, dpi: float, deadline: float, *, one_block: bool = False) -> Output:
    loaded = load_networks()

    from oatmill.ocr.ppocr.lines import find_lines, read_line

    lines = []
    for corners in find_lines(loaded, grey, dpi):
        if time.monotonic() > deadline:
            raise Unreadable(Reason.OCR_TIMEOUT)
        if line := read_line(loaded, grey, corners):
            lines.append(line)
    return Output(in_rows(lines))


def load_networks() -> "Networks":
    """Raises `OcrUnavailable` if the model or the extra is missing."""
    model = find_model()
    if not has_extra():
        raise OcrUnavailable(
            "PP-OCR needs the 'ppocr' extra.", 'In the checkout, run: pip install ".[ppocr]"'
        )

    from oatmill.ocr.ppocr.networks import load

    return load(model)


def in_rows(lines: list[OcrLine]) -> list[OcrLine]:
    """Order lines row by row, each from the left, since the detector knows nothing of reading order."""
    rows: list[list[OcrLine]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if not rows or line.baseline - rows[-1][0].baseline > line.height / 2:
            rows.append([])
        rows[-1].append(line)
    return [line for row in rows for line in sorted(row, key=lambda line: line.words[0][1][0])]
