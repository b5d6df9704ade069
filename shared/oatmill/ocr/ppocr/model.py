"""Where PP-OCR's model lies, and what tells one model from another. Nothing here loads or downloads it."""

import hashlib
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from oatmill.errors import OcrUnavailable

MODEL_VARIABLE = "OATMILL_MODEL_DIR"
DETECTOR, RECOGNIZER, CHARACTERS = "det.onnx", "rec.onnx", "rec.yml"
PULL_REMEDY = (
    f"Run 'oatmill models pull', or set {MODEL_VARIABLE} to a folder with one *det*.onnx and one *rec*.onnx. "
    "A stack gets the model when it is deployed with OcrModel=ppocr."
)
_PATTERNS = ("*det*.onnx", "*rec*.onnx")


class Model(NamedTuple):
    detector: Path
    recognizer: Path
    characters: Path | None  # without this file they come from the recognizer's own metadata
    digest: str


def model_folder() -> Path:
    if named := os.environ.get(MODEL_VARIABLE):
        return Path(named).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path("~/.cache").expanduser(), "oatmill", "models")


def networks_in(folder: Path) -> list[list[Path]]:
    """Return the files that pass for the detector, and those that pass for the recognizer."""
    return [sorted(folder.glob(pattern)) for pattern in _PATTERNS]


def has_extra() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def is_installed() -> bool:
    """Tell whether the extra and some model are there. A model that is unfit is an error once it is used."""
    try:
        return all(networks_in(model_folder())) and has_extra()
    except OSError:
        return False


def find_model() -> Model:
    """Raises `OcrUnavailable`, with the remedy."""
    folder = model_folder()
    try:
        detectors, recognizers = networks_in(folder)
        if not detectors or not recognizers:
            raise OcrUnavailable("PP-OCR's model is not installed.", PULL_REMEDY)
        if len(detectors) > 1 or len(recognizers) > 1:
            raise OcrUnavailable("The folder of PP-OCR's model holds more than one model.", PULL_REMEDY)
        characters = folder / CHARACTERS if (folder / CHARACTERS).is_file() else None
        files = filter(None, (*detectors, *recognizers, characters))
        digest = _digest(tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in files))
    except OSError as error:
        raise OcrUnavailable(f"PP-OCR's model cannot be read: {error.strerror}.", PULL_REMEDY) from None
    return Model(detectors[0], recognizers[0], characters, digest)


@cache
def _digest(files: tuple[tuple[Path, int, int], ...]) -> str:
    """Hash the files. Their times and sizes are given so that a changed one is hashed again."""
    digest = hashlib.sha256()
    for path, _, _ in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]
