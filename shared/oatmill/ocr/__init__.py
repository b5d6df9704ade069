"""The registry of OCR engines. `recognize` prepares a picture for any of them."""

from oatmill.ocr import tesseract
from oatmill.ocr.interface import Engine

ENGINES: dict[str, Engine] = {"tesseract": tesseract}
DEFAULT_ENGINE = "tesseract"
