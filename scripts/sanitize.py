"""`make sanitize`: runs the tests of PDFs on a copy of the package whose reader has ASan and UBSan built in.

Zig ships no ASan, so this one check needs GCC.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.build_native import FLAGS, FOLDER, THIS_PLATFORM, WARNINGS, library, sources

SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
# ASan reserves terabytes of address space, which a worker's limit on memory would refuse it.
WITHOUT_LIMITS = "import resource\nresource.setrlimit = lambda *_: None\n"
TESTS = ["tests/formats/pdf", "-q", "-k", "not ocr and not scan and not public"]


def main() -> None:
    package = FOLDER.parents[2]
    with TemporaryDirectory(prefix="oatmill-sanitize-") as name:
        folder = Path(name)
        shutil.copytree(package, folder / package.name, ignore=shutil.ignore_patterns("*.so"))
        (folder / "sitecustomize.py").write_text(WITHOUT_LIMITS)
        target = folder / library(THIS_PLATFORM).relative_to(package.parent)
        subprocess.run(
            ["gcc", "-O1", "-g", *FLAGS, *WARNINGS, *SANITIZERS, *sources(), "-o", target], check=True
        )
        runtimes = [_library(name) for name in ("libasan.so", "libstdc++.so.6")]
        # A worker's output goes nowhere, so reports go to files. Python and PDFium leak at exit by design.
        report = f"log_path={folder / 'report'}"
        # tesserocr gives memory from `new[]` to `free`. The reader is C, which has no second allocator.
        checks = "detect_leaks=0:alloc_dealloc_mismatch=0:allocator_may_return_null=1"
        environment = os.environ | {
            "PYTHONPATH": name,
            "LD_PRELOAD": " ".join(runtimes),
            "ASAN_OPTIONS": f"{checks}:{report}",
            "UBSAN_OPTIONS": f"print_stacktrace=1:{report}",
        }
        status = subprocess.run([sys.executable, "-m", "pytest", *TESTS], env=environment).returncode
        reports = [path.read_text() for path in sorted(folder.glob("report.*"))]
    sys.exit("\n".join(reports) or status)


def _library(name: str) -> str:
    return subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()


if __name__ == "__main__":
    main()
