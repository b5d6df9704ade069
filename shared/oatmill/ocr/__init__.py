"""The registry of OCR engines. `recognize` prepares a picture for any of them."""

from oatmill.ocr import ppocr, tesseract
from oatmill.ocr.interface import Engine

ENGINES: dict[str, Engine] = {"tesseract": tesseract, "ppocr": ppocr}
# It reads first under `ocr_engine=auto`.
DEFAULT_ENGINE = "tesseract"


def installed_languages() -> tuple[str, ...]:
    """Return the codes of the default engine's languages."""
    return tesseract.installed_languages()
