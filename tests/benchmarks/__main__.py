"""`make bench`: every figure in the docs, each beside its peers in the same run."""

import importlib
import os
import platform
import sys

from oatmill.ocr.ppocr.model import is_installed
from tests.corpus.scoring import DATA
from tests.ocr.models import bundled_model

SECTIONS = ("speed", "ids", "scale", "ocr", "pictures", "quality", "api", "cost")


def main(only):
    if not DATA.is_dir():
        sys.exit("The benchmarks need the public test data in ../shared/data.")
    if unknown := set(only) - set(SECTIONS):
        sys.exit(f"No section {', '.join(unknown)}. Choose from: {', '.join(SECTIONS)}.")
    # Some peers load onnxruntime too, which reports to its maker unless told not to.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    if not is_installed():
        os.environ["OATMILL_MODEL_DIR"] = str(bundled_model())
        print("No model is pulled, so PP-OCR's is the copy in the rapidocr wheel.")
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}\n")
    print("| Measure | Oatmill | Target | Peers |\n|---|---|---|---|", flush=True)
    for name in only or SECTIONS:
        for row in importlib.import_module(f"tests.benchmarks.{name}").rows():
            print(row, flush=True)


main([name for argument in sys.argv[1:] for name in argument.split(",")])
