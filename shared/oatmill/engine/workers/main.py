"""A worker process: runs the jobs that arrive on its standard input, until that closes."""

import gc
import os
import pickle
import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from oatmill.engine.workers.pipe import Outbox
from oatmill.errors import OatmillError, Unreadable
from oatmill.limits import WORKER_MEMORY_BYTES

# The parent ends a slow worker. The alarm is for one whose parent was killed.
_ALARM_GRACE_SECONDS = 10


def main() -> None:
    outbox = Outbox(replies=os.dup(sys.stdout.fileno()), bell=os.dup(sys.stderr.fileno()))
    # A library that prints must garble neither.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(nowhere, stream.fileno())
    _limit_memory()
    with suppress(ImportError):
        import oatmill.engine.workers.jobs  # noqa: F401  (loaded before the first job arrives)
    # Pages make many objects and no cycles, so frequent collections would find nothing.
    gc.freeze()
    gc.set_threshold(50_000)
    with suppress(EOFError, BrokenPipeError):
        while True:
            job, seconds, arguments = pickle.load(sys.stdin.buffer)
            patience = int(seconds) + _ALARM_GRACE_SECONDS
            signal.alarm(patience)
            for reply in _run(job, arguments):
                signal.alarm(0)
                outbox.put(reply)
                signal.alarm(patience if reply[0] == "item" else 0)
            outbox.ring()


def _run(job: str, arguments: tuple[Any, ...]) -> Iterator[tuple[str, Any]]:
    try:
        from oatmill.engine.workers import jobs
    except ImportError as error:
        yield "broken", f"it cannot import {error.name}"
        return
    try:
        for item in getattr(jobs, job)(*arguments):
            yield "item", item
    except OatmillError as error:
        yield "error", error.as_dict()
    except Unreadable as error:
        yield "unreadable", error.reason
    except MemoryError:
        yield "unreadable", "out_of_memory"
    except Exception as error:
        yield "unreadable", _describe(error)
    else:
        yield "end", None


def _describe(error: Exception) -> str:
    """Where it happened, but not its message, which may quote the document."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = f" in {trace.tb_frame.f_code.co_name}, line {trace.tb_lineno}" if trace else ""
    return f"internal_error ({type(error).__name__}{place})"


def _limit_memory() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or soft > WORKER_MEMORY_BYTES:
        with suppress(ValueError, OSError):  # macOS does not take this limit
            resource.setrlimit(resource.RLIMIT_DATA, (WORKER_MEMORY_BYTES, hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold the document


if __name__ == "__main__":
    main()
