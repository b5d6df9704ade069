"""Validates and builds the template with the SAM CLI, and imports each zip function as Lambda would."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from oatmill.local.deploy import load_template
from oatmill.local.emulator import CREDENTIALS
from scripts.lambda_python import lambda_python, path_with

MAX_UNZIPPED_BYTES = 262_144_000  # a function and its layers together
OFFLINE = CREDENTIALS | {
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AWS_EC2_METADATA_DISABLED": "true",
    "DOCKER_HOST": "unix:///nonexistent",
    "SAM_CLI_TELEMETRY": "0",
}
# Much is imported only when it is needed, so importing the handler alone would prove little. The modules
# that recognise text run only in the OCR image, which alone has their packages, and no function reads
# from another cloud.
IMPORT_ALL = """
import importlib, pkgutil, handler, oatmill
assert callable(handler.handler)
RECOGNITION = ("oatmill.ocr.", "oatmill.formats.image.scan", "oatmill.formats.pdf.scan")
RECOGNITION += ("oatmill.formats.pdf.verify",)
for module in pkgutil.walk_packages(oatmill.__path__, "oatmill."):
    try:
        if module.name not in ("oatmill.__main__", "oatmill.library.object_stores"):
            importlib.import_module(module.name)
    except ModuleNotFoundError as error:
        is_for_ocr = error.name in ("cv2", "numpy", "pytesseract", "tesserocr")
        if not (is_for_ocr and module.name.startswith(RECOGNITION)):
            raise
"""


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def main(sam: str) -> None:
    python = lambda_python()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    environment |= OFFLINE | {"PATH": path_with(python)}
    resources = load_template()["Resources"]
    zips = [name for name, resource in resources.items() if "CodeUri" in resource.get("Properties", {})]
    layer = Path(resources["Layer"]["Properties"]["ContentUri"]).absolute()
    subprocess.run([sam, "validate", "--lint"], env=environment, check=True)
    with TemporaryDirectory(prefix="oatmill-build-") as built:
        # The image needs Docker to be built by SAM, so check_image builds it.
        build = [sam, "build", "--use-buildkit", "--exclude=OcrFunction", f"--build-dir={built}"]
        subprocess.run(build, env=environment, stdout=subprocess.DEVNULL, check=True)
        for name in zips:
            artifact = Path(built, name)
            # -S leaves out this machine's packages.
            subprocess.run(
                [python, "-S", "-B", "-c", IMPORT_ALL],
                cwd=artifact,
                env=OFFLINE | {"PYTHONPATH": str(layer / "python")},
                check=True,
            )
            size = size_of(artifact) + size_of(layer)
            print(f"{name} imports; with the layer, {size / 1e6:.0f} of {MAX_UNZIPPED_BYTES / 1e6:.0f} MB")
            if size > MAX_UNZIPPED_BYTES:
                sys.exit(f"{name} is too large for Lambda.")


if __name__ == "__main__":
    main(*sys.argv[1:])
