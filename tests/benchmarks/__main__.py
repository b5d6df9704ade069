"""`make bench`: every figure in the docs, each beside its peers in the same run."""

import importlib
import os
import platform
import sys

from tests.corpus.scoring import DATA

SECTIONS = ("speed", "ids", "scale", "ocr", "quality", "api", "cost")


def main(only):
    if not DATA.is_dir():
        sys.exit("The benchmarks need the public test data in ../shared/data.")
    if unknown := set(only) - set(SECTIONS):
        sys.exit(f"No section {', '.join(unknown)}. Choose from: {', '.join(SECTIONS)}.")
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}\n")
    print("| Measure | Oatmill | Target | Peers |\n|---|---|---|---|", flush=True)
    for name in only or SECTIONS:
        for row in importlib.import_module(f"tests.benchmarks.{name}").rows():
            print(row, flush=True)


main([name for argument in sys.argv[1:] for name in argument.split(",")])
