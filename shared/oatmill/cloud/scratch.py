"""A function's temporary files. Lambda keeps /tmp when it ends a process that timed out or crashed."""

import atexit
import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

_PREFIX = "oatmill-function-"


@cache
def claim_scratch() -> None:
    """Remove what dead functions left, and give this process and its workers a temporary folder of their own.

    A folder's owner holds a lock on it, which the system drops however the owner ends. So functions may
    share a temporary folder, as on the local stack. A program that only imports a handler is left as it is.
    """
    if "AWS_LAMBDA_FUNCTION_NAME" not in os.environ:
        return
    shared = Path(tempfile.gettempdir())
    for other in shared.glob(f"{_PREFIX}*"):
        with suppress(OSError):  # its owner lives, it is another user's, or it has just been removed
            lock = _lock(other)
            shutil.rmtree(other, ignore_errors=True)
            os.close(lock)
    # It gets its name only once it is locked, or a function that starts now could take it for abandoned.
    draft = Path(tempfile.mkdtemp(dir=shared))
    _lock(draft)
    folder = draft.rename(shared / f"{_PREFIX}{os.urandom(8).hex()}")
    os.environ["TMPDIR"] = tempfile.tempdir = str(folder)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)


def _lock(folder: Path) -> int:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


@contextmanager
def nameless_file(content: bytes = b"") -> Iterator[Path]:
    """Yield a path by which a worker can open a file that is in no folder, and so ends with its processes.

    That takes Linux's /proc. Elsewhere the file has a name until the block ends.
    """
    descriptors = Path("/proc", str(os.getpid()), "fd")
    # The folder is root's if the system bars other processes from it.
    is_open = descriptors.exists() and descriptors.stat().st_uid == os.geteuid()
    with tempfile.TemporaryFile() if is_open else tempfile.NamedTemporaryFile() as file:
        file.write(content)
        file.flush()
        yield descriptors / str(file.fileno()) if is_open else Path(file.name)
