"""The copy of PP-OCR's model in the `rapidocr` wheel, which stands in for the hub's in tests and benchmarks."""

from importlib.util import find_spec
from pathlib import Path

from oatmill.ocr.ppocr.model import has_extra


def bundled_model():
    return Path(find_spec("rapidocr").origin).with_name("models") if has_extra() else None
