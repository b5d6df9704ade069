"""A worker process: runs the jobs that arrive on its standard input, until that closes."""

import gc
import os
import pickle
import resource
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from oatmill.engine.workers.pipe import Outbox
from oatmill.errors import Internal, OatmillError, Unreadable
from oatmill.limits import worker_memory
from oatmill.model import Reason

if TYPE_CHECKING:
    from oatmill.engine.workers.jobs import Job

# The parent ends a slow worker. The alarm is for one whose parent was killed.
_ALARM_GRACE_SECONDS = 10


def main(folder: str) -> None:
    os.environ["TMPDIR"] = folder
    outbox = Outbox(replies=os.dup(sys.stdout.fileno()), signal=os.dup(sys.stderr.fileno()))
    # A library that prints must garble neither.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(nowhere, stream.fileno())
    _limit_memory()
    # What most jobs need is loaded before the first arrives. If that fails, the job will say so.
    with suppress(ImportError):
        import oatmill.engine.workers.jobs
        import oatmill.formats.pdf.reader  # noqa: F401
    # Pages make many objects and no cycles, so frequent collections would find nothing.
    gc.freeze()
    gc.set_threshold(50_000)
    with suppress(EOFError, BrokenPipeError):
        while True:
            seconds, job = pickle.load(sys.stdin.buffer)
            patience = int(seconds) + _ALARM_GRACE_SECONDS
            signal.alarm(patience)
            for reply in _run(job):
                signal.alarm(0)
                outbox.put(reply)
                signal.alarm(patience if reply[0] else 0)
            outbox.wake_parent()
    # Its parent is gone, and so cannot do this.
    shutil.rmtree(folder, ignore_errors=True)


def _run(job: "Job[object]") -> Iterator[tuple[bool, object]]:
    """Yield whether more follows, and each result. The last reply holds the job's failure, or None."""
    try:
        for item in job.run():
            yield True, item
    except OatmillError as error:
        yield False, error.as_dict()
    except ImportError as error:
        broken = Internal(
            f"A worker process could not start: it cannot import {error.name}.", "Reinstall Oatmill."
        )
        yield False, broken.as_dict()
    except Unreadable as error:
        yield False, error
    except MemoryError:
        yield False, Unreadable(Reason.OUT_OF_MEMORY)
    except Exception as error:
        yield False, Unreadable(Reason.INTERNAL_ERROR, _place_of(error))
    else:
        yield False, None


def _place_of(error: Exception) -> str:
    """Say where it happened, but not its message, which may quote the document."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = f" in {trace.tb_frame.f_code.co_name}, line {trace.tb_lineno}" if trace else ""
    return f"{type(error).__name__}{place}"


def _limit_memory() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    most = worker_memory()
    if soft == resource.RLIM_INFINITY or soft > most:
        with suppress(ValueError, OSError):  # macOS does not take this limit
            resource.setrlimit(resource.RLIMIT_DATA, (most, hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold the document


if __name__ == "__main__":
    main(sys.argv[1])
