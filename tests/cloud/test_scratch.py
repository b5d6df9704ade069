"""Temporary files, with real processes that are killed as Lambda kills them."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from oatmill.local.deploy import ROOT

NAMED = """
import tempfile
from oatmill.cloud.scratch import claim_scratch
claim_scratch()
print(tempfile.mkstemp()[1], flush=True)
input()
"""
# Stops in the middle of a request, with the document open in a worker.
EXTRACT = """
import time
from oatmill.api import reading
from oatmill.options import Options
from tests.pdfs import scan_pdf
reading.read_remotely = lambda *_: (print("reading", flush=True), input())
reading.read(scan_pdf(), Options(), ["text"], time.monotonic() + 600, None)
"""


@pytest.fixture
def start(tmp_path):
    """Runs a program as a function whose /tmp is `tmp_path`. Gives the process, and its first line."""

    def start(program, name="function"):
        environment = (
            os.environ | {"TMPDIR": str(tmp_path)} | ({"AWS_LAMBDA_FUNCTION_NAME": name} if name else {})
        )
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = subprocess.Popen([sys.executable, "-c", program], env=environment, cwd=ROOT, **pipes)
        running.enter_context(process)
        running.callback(process.kill)
        return process, process.stdout.readline().strip()

    with ExitStack() as running:
        yield start


def test_only_the_files_of_a_dead_function_are_removed(start, tmp_path):
    (other := tmp_path / "oatmill-of-the-command-line").mkdir()
    (kept := other / "file").touch()
    (tmp_path / "oatmill-function-link").symlink_to(other)
    (killed, lost), (_, living) = start(NAMED), start(NAMED)
    killed.kill()
    killed.wait()
    assert Path(lost).exists()
    _, new = start(NAMED)
    assert [Path(path).exists() for path in (lost, living, kept, new)] == [False, True, True, True]


def test_function_that_ends_well_leaves_nothing(start, tmp_path):
    process, _ = start(NAMED)
    process.communicate("\n")
    assert list(tmp_path.iterdir()) == []


def test_program_that_is_no_function_keeps_its_temporary_folder(start, tmp_path):
    assert Path(start(NAMED, name=None)[1]).parent == tmp_path


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can open a file that has no name")
def test_killed_extract_leaves_no_file(start, tmp_path):
    process, said = start(EXTRACT)
    process.kill()
    process.wait()
    assert (said, [files for _, _, files in os.walk(tmp_path) if files]) == ("reading", [])
