"""Carry a worker's replies to its parent.

Each reply goes into a pipe at once, so a crash loses none and points to its page. But waking the
parent for every page would cost a twentieth of the work, so it sleeps until the worker signals, on a second
pipe, that a batch is ready.
"""

import fcntl
import os
import pickle
import select
from contextlib import suppress
from typing import Any

from oatmill.engine import LENGTH_BYTES
from oatmill.errors import Unreadable
from oatmill.model import Reason

# The parent wakes after this long anyway, by when the pipe is about to fill with pages.
_SLEEP_MILLISECONDS = 25
_PIPE_BYTES = 1 << 18
_READ_BYTES = 1 << 16


class Outbox:
    """The worker's ends of the two pipes."""

    def __init__(self, replies: int, signal: int) -> None:
        self._replies, self._signal = replies, signal
        os.set_blocking(replies, False)
        os.set_blocking(signal, False)
        with suppress(AttributeError, OSError):  # only Linux has this, and only up to a quota
            fcntl.fcntl(replies, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def put(self, reply: object) -> None:
        data = pickle.dumps(reply)
        rest = memoryview(len(data).to_bytes(LENGTH_BYTES) + data)
        while rest:
            try:
                rest = rest[os.write(self._replies, rest) :]
            except BlockingIOError:
                self.wake_parent()
                select.select([], [self._replies], [])

    def wake_parent(self) -> None:
        with suppress(BlockingIOError):
            os.write(self._signal, b"!")


class Inbox:
    """The parent's ends of the two pipes."""

    def __init__(self, replies: int, signal: int) -> None:
        self._replies, self._signal, self._received = replies, signal, bytearray()
        self._has_reply, self._has_signal = select.poll(), select.poll()
        self._has_reply.register(replies, select.POLLIN)
        self._has_signal.register(signal, select.POLLIN)

    def get(self, seconds: float) -> Any:
        """Raises `Unreadable` if the worker has died, or is silent for so long."""
        if not self._received and not self._has_reply.poll(0) and self._has_signal.poll(_SLEEP_MILLISECONDS):
            os.read(self._signal, _READ_BYTES)
        size = int.from_bytes(self._take(LENGTH_BYTES, seconds))
        return pickle.loads(self._take(size, seconds))

    def _take(self, size: int, seconds: float) -> bytearray:
        while len(self._received) < size:
            if not self._has_reply.poll(seconds * 1000):
                raise Unreadable(Reason.TIMEOUT)
            if not (piece := os.read(self._replies, _READ_BYTES)):
                raise Unreadable(Reason.CRASHED)
            self._received += piece
        taken = self._received[:size]
        del self._received[:size]
        return taken
