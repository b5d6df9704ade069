"""Put PP-OCR's model where the OCR image's Dockerfile takes it from."""

import shutil
from pathlib import Path

from oatmill.library.models import pull_model
from oatmill.ocr.ppocr.model import CHARACTERS, DETECTOR, RECOGNIZER, find_model, model_folder, networks_in

STAGED = Path("build", "ocr-model")


def stage_model(*, is_wanted: bool) -> str:
    """Copy this machine's model, pulling it first if need be, and return its digest.

    Raises `OatmillError`.
    """
    shutil.rmtree(STAGED, ignore_errors=True)
    STAGED.mkdir(parents=True)
    if not is_wanted:
        return ""
    if not all(networks_in(model_folder())):
        print(f"Pulling PP-OCR's model into {model_folder()}.", flush=True)
        pull_model(model_folder())
    model = find_model()
    files = {DETECTOR: model.detector, RECOGNIZER: model.recognizer, CHARACTERS: model.characters}
    for name, path in files.items():
        if path:
            shutil.copyfile(path, STAGED / name)
    return model.digest
