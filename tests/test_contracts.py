"""Each import contract breaks on an import that it is meant to forbid."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
# For each contract, modules and what each must not import.
FORBIDDEN = {
    "Imports point one way": {"layout.arrange": "oatmill.export.text", "model.page": "oatmill.cli.app"},
    "Only formats.pdf imports PDFium": {"layout.passage": "pypdfium2", "engine.store": "pypdfium2_raw"},
    "Only cloud and local import boto3": {"library.web": "boto3", "api.app": "botocore"},
    "Only formats.pdf calls the compiled reader": {"engine.packing": "oatmill.formats.pdf.native"},
    "Only the registry names an OCR engine": {"formats.pdf.scan": "oatmill.ocr.tesseract"},
    "The API's modules do not import each other in a circle": {"api.openapi": "oatmill.api.routes"},
}


def test_every_contract_catches_its_forbidden_imports(tmp_path):
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    assert [contract["name"] for contract in contracts] == list(FORBIDDEN)
    shutil.copytree(ROOT / "shared/oatmill", tmp_path / "oatmill")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for imports in FORBIDDEN.values():
        for module, imported in imports.items():
            with (tmp_path / "oatmill" / f"{module.replace('.', '/')}.py").open("a") as file:
                file.write(f"import {imported}\n")
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "COLUMNS": "500"}
    report = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    assert re.findall(r"^(.+) BROKEN", report, re.MULTILINE) == list(FORBIDDEN)
    for imports in list(FORBIDDEN.values())[:-1]:
        assert [pair for pair in imports.items() if "oatmill.{} -> {} ".format(*pair) not in report] == []
