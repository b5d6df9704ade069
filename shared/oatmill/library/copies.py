"""Temporary local copies of documents that are not files."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from oatmill.errors import Timeout, system_faults_named
from oatmill.limits import check_size

_PIECE_BYTES = 1 << 20


@contextmanager
def scratch_file() -> Iterator[Path]:
    with TemporaryDirectory(prefix="oatmill-") as folder:
        yield Path(folder, "document")


@contextmanager
def copied(stream: IO[bytes]) -> Iterator[Path]:
    with scratch_file() as path:
        fill(path, stream.read)
        yield path


def fill(path: Path, read: Callable[[int], bytes], deadline: float = math.inf) -> None:
    """Gives up as soon as the copy is too large, or the `time.monotonic` deadline has passed."""
    with system_faults_named():
        path.write_bytes(b"")
    size = 0
    while piece := read(_PIECE_BYTES):
        check_size(size := size + len(piece))
        # Only the writing, so that a full disk is not taken for a failed download, nor that for this.
        with system_faults_named(), path.open("ab") as file:
            file.write(piece)
        if time.monotonic() > deadline:
            raise Timeout("The download took too long.", "Download the file yourself, and pass its path.")
