"""Fetch PP-OCR's model from its makers' repositories on the Hugging Face hub."""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

from oatmill.errors import InvalidOption, OatmillError, SourceMissing
from oatmill.library.web import downloaded
from oatmill.ocr.ppocr.model import CHARACTERS, DETECTOR, MODEL_VARIABLE, RECOGNIZER, networks_in

HUB = "https://huggingface.co"
_FILES = {
    CHARACTERS: "PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/main/inference.yml",
    RECOGNIZER: "PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/main/inference.onnx",
    DETECTOR: "PaddlePaddle/PP-OCRv6_small_det_onnx/resolve/main/inference.onnx",
}


def pull_model(folder: Path) -> None:
    """Save the model's files once all have arrived. Raises `OatmillError`, or `OSError` about the folder."""
    if any(path.name not in _FILES for paths in networks_in(folder) for path in paths):
        raise InvalidOption("The folder holds another model.", f"Set {MODEL_VARIABLE} to an empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    hub = (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/")
    with ExitStack() as stack:
        try:
            files = {name: stack.enter_context(downloaded(f"{hub}/{path}")) for name, path in _FILES.items()}
        except OatmillError as error:
            raise SourceMissing(
                f"PP-OCR's model could not be fetched. {error.message}",
                f"Try again, name a mirror of the hub in HF_ENDPOINT, or set {MODEL_VARIABLE} to a copy.",
            ) from None
        # A worker that starts meanwhile must not find half a file.
        parts = {name: shutil.copyfile(path, folder / f"{name}.part") for name, path in files.items()}
    for name, part in parts.items():
        part.replace(folder / name)
