"""Ends the processes of a local stack and removes their temporary files, whoever has been killed.

The server does so when its emulator has ended, and the next start does so first. For when both are
killed, the emulator runs this module as a program, which waits for its standard input to close.
"""

import hashlib
import os
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

# Names the stack's folder. Every process of the stack inherits it, also in a session of its own.
FOLDER_VARIABLE = "OATMILL_LOCAL_STACK"


def make_scratch(folder: Path) -> Path:
    """Make the temporary folder of a stack, under a name by which `clear_leftovers` finds it."""
    return Path(tempfile.mkdtemp(prefix=_scratch_prefix(folder)))


def clear_leftovers(folder: Path) -> None:
    """Only for whoever knows that no stack is meant to run from the folder."""
    end_processes(folder)
    for scratch in Path(tempfile.gettempdir()).glob(f"{_scratch_prefix(folder)}*"):
        shutil.rmtree(scratch, ignore_errors=True)


def end_processes(folder: Path) -> None:
    # Until none is found, since one may start another meanwhile.
    while found := processes_of(folder):
        for process in found:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        time.sleep(0.02)


def processes_of(folder: Path) -> list[psutil.Process]:
    found = []
    for pid in set(psutil.pids()) - {os.getpid()}:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if process.environ().get(FOLDER_VARIABLE) == str(folder):
                found.append(process)
    return found


def _scratch_prefix(folder: Path) -> str:
    return f"oatmill-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]}-"


def _main() -> None:
    sys.stdin.buffer.read()
    end_processes(Path(os.environ[FOLDER_VARIABLE]))
    for path in sys.argv[1:]:
        shutil.rmtree(path, ignore_errors=True)


if __name__ == "__main__":
    _main()
