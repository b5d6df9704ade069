"""Start worker processes, send them jobs, and end them.

PDFium is not thread-safe, and a bad page can crash it, hang it or make it eat all memory, so it only
ever runs in a child that can be killed. Lambda has no /dev/shm, hence plain pipes.
"""

import atexit
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, TypeVar

from oatmill.engine.workers.pipe import Inbox
from oatmill.errors import Unreadable, error_from

if TYPE_CHECKING:
    from oatmill.engine.workers.jobs import Job

T = TypeVar("T")

# A worker that was started with other values of these would find another Tesseract or model.
_ENVIRONMENT = ("PATH", "TESSDATA_PREFIX", "OATMILL_MODEL_DIR", "XDG_CACHE_HOME", "HOME")
# Else glibc gives each page's memory back and faults it in again, a quarter of the work on dense pages.
_KEEP_HEAP = {"MALLOC_TRIM_THRESHOLD_": str(64 << 20), "MALLOC_MMAP_THRESHOLD_": str(16 << 20)}
# PDFium follows pointers all over its heap, which is quicker in huge pages. glibc 2.35 can ask for them.
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
# Else NumPy starts a thread for each core, whose buffers count against the worker's memory.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


class Cancelled(BaseException):
    """The pool was told to stop."""


class Worker:
    def __init__(self) -> None:
        self.origin = _origin()
        # A worker that is killed cannot remove its temporary files, such as the pictures for Tesseract.
        self.folder = Path(mkdtemp(prefix="oatmill-worker-"))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "oatmill.engine.workers.main", self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=_KEEP_HEAP
            | _HUGE_PAGES
            | os.environ
            | _ONE_THREAD
            | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,  # so that one signal ends it and its Tesseract, and Ctrl-C is ours
        )
        assert self.process.stdin
        assert self.process.stdout
        assert self.process.stderr
        self._requests, self._pipes = self.process.stdin, (self.process.stdout, self.process.stderr)
        self.inbox = Inbox(replies=self.process.stdout.fileno(), signal=self.process.stderr.fileno())

    def send(self, request: object) -> None:
        # A worker that has died shows as such in its inbox.
        with suppress(BrokenPipeError):
            pickle.dump(request, self._requests)
            self._requests.flush()

    def kill(self) -> None:
        if self.process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)
        for pipe in self._pipes:
            pipe.close()
        with suppress(BrokenPipeError):
            self._requests.close()


# Starting a worker costs as much as forty pages, so they are kept between documents.
_idle: list[Worker] = []
_MAX_IDLE = max(os.cpu_count() or 1, 2)


class WorkerPool:
    """Runs jobs on at most `size` workers at once, for any number of threads."""

    def __init__(self, size: int = 1) -> None:
        self.size = size
        self.pages_read = 0  # for a progress display
        self._places = threading.Semaphore(size)
        self._busy: set[Worker] = set()
        self._cancelled = False

    def stream(self, job: "Job[T]", seconds: float, then: float | None = None) -> Generator[T]:
        """Yield a job's results, waiting `seconds` for the first, and as long or `then` for each other.

        Raises what the job raised, or `Unreadable` if its worker died or was too slow.
        """
        with self._places:
            worker, goes_on, value = _take_worker(), True, None
            self._busy.add(worker)
            try:
                worker.send((seconds, job))
                while not self._cancelled:
                    goes_on, value = worker.inbox.get(seconds)
                    if not goes_on:
                        break
                    yield value
                    seconds = then or seconds
            finally:
                self._busy.discard(worker)
                is_sound = not goes_on and not isinstance(value, Unreadable)
                if is_sound and len(_idle) < _MAX_IDLE and not self._cancelled:
                    _idle.append(worker)
                else:
                    worker.close()
                if self._cancelled:
                    raise Cancelled
        if value:
            raise value if isinstance(value, Unreadable) else error_from(value)

    def cancel(self) -> None:
        """End the jobs under way; their threads get `Cancelled`."""
        self._cancelled = True
        for worker in list(self._busy):
            worker.kill()


def warm_up(count: int = 1) -> None:
    """Start workers now, so that they load PDFium while the caller is busy with other things."""
    _idle.extend(Worker() for _ in range(min(count, _MAX_IDLE) - len(_idle)))


@atexit.register
def dismiss() -> None:
    """End the idle workers."""
    with suppress(IndexError):
        while True:
            _idle.pop().close()


def _origin() -> tuple[object, ...]:
    return tuple(map(os.environ.get, _ENVIRONMENT))


def _take_worker() -> Worker:
    with suppress(IndexError):
        while True:
            worker = _idle.pop()
            # The system may have cleared the folder of a worker that was idle for days.
            if worker.origin == _origin() and worker.process.poll() is None and worker.folder.is_dir():
                return worker
            worker.close()
    return Worker()


# A forked child must not talk to its parent's workers.
os.register_at_fork(after_in_child=_idle.clear)
