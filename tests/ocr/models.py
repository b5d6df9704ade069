"""The copy of PP-OCR's model in the `rapidocr` wheel, which stands in for the hub's in tests and benchmarks."""

from importlib.util import find_spec
from pathlib import Path


def bundled_model():
    spec = find_spec("rapidocr")
    return Path(spec.origin).with_name("models") if spec else None
