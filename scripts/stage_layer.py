"""Stages the Lambda layer, since `sam build` works in a copy that cannot see shared/."""

import shutil
import subprocess
import sys
from pathlib import Path

from scripts import build_native
from scripts.lambda_python import lambda_python

STAGED = Path("layers", "staged")
# For each of Lambda's architectures, the name that wheels give it.
MACHINES = {"x86_64": "x86_64", "arm64": "aarch64"}
# Lambda's Python 3.13 runs on glibc 2.34. pip does not infer the older tags from the newest.
_TAGS = (*(f"manylinux_2_{minor}" for minor in range(34, 16, -1)), "manylinux2014")


def stage_layer(architecture: str) -> None:
    """Stage the package and its pinned wheels. This machine may be of any kind."""
    if architecture not in MACHINES:
        sys.exit(f"The architecture must be {' or '.join(MACHINES)}.")
    machine, python, target = MACHINES[architecture], lambda_python(), STAGED / "python"
    print(f"Staging the layer for {architecture}.", flush=True)
    shutil.rmtree(STAGED, ignore_errors=True)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    wheels = ["--only-binary=:all:", "--python-version=3.13", *(f"--platform={t}_{machine}" for t in _TAGS)]
    _run(*pip, *wheels, f"--target={target}", "--requirement=requirements/lambda.txt")
    shutil.rmtree(target / "bin", ignore_errors=True)
    # The OCR image copies the reader from the checkout too.
    reader = build_native.build(f"linux-{machine}")
    package = Path("shared", "oatmill")
    shutil.copytree(package, target / "oatmill", ignore=shutil.ignore_patterns("__pycache__", "*.so"))
    shutil.copy(reader, target / "oatmill" / reader.relative_to(package.resolve()))
    for unused in ("cli", "integrations", "local"):
        shutil.rmtree(target / "oatmill" / unused)
    # Lambda cannot write beside the code, so without bytecode every cold start would compile it again.
    as_mounted = ["-s", str(STAGED), "-p", "/opt"]
    _run(
        str(python), "-m", "compileall", "-q", "--invalidation-mode=unchecked-hash", *as_mounted, str(target)
    )


def _run(*command: str) -> None:
    if subprocess.run(command).returncode:
        sys.exit("The layer could not be staged.")


if __name__ == "__main__":
    stage_layer(*sys.argv[1:])
