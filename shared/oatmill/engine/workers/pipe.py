"""How a worker's replies reach its parent.

Each reply goes into a pipe at once, so a crash loses none and points to its page. But waking the
parent for every page would cost a twentieth of the work, so it naps until a bell, a second pipe, rings.
"""

import fcntl
import os
import pickle
import select
from contextlib import suppress
from typing import Any

from oatmill.engine import LENGTH_BYTES
from oatmill.errors import Unreadable

# A nap ends after this long anyway, by when the pipe is about to fill with pages.
_NAP_MILLISECONDS = 25
_PIPE_BYTES = 1 << 18
_READ_BYTES = 1 << 16


class Outbox:
    """The worker's ends of the two pipes."""

    def __init__(self, replies: int, bell: int) -> None:
        self._replies, self._bell = replies, bell
        os.set_blocking(replies, False)
        os.set_blocking(bell, False)
        with suppress(AttributeError, OSError):  # only Linux has this, and only up to a quota
            fcntl.fcntl(replies, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def put(self, reply: object) -> None:
        data = pickle.dumps(reply)
        rest = memoryview(len(data).to_bytes(LENGTH_BYTES) + data)
        while rest:
            try:
                rest = rest[os.write(self._replies, rest) :]
            except BlockingIOError:
                self.ring()
                select.select([], [self._replies], [])

    def ring(self) -> None:
        with suppress(BlockingIOError):
            os.write(self._bell, b"!")


class Inbox:
    """The parent's ends of the two pipes."""

    def __init__(self, replies: int, bell: int) -> None:
        self._replies, self._bell, self._received = replies, bell, bytearray()
        self._has_reply, self._has_rung = select.poll(), select.poll()
        self._has_reply.register(replies, select.POLLIN)
        self._has_rung.register(bell, select.POLLIN)

    def get(self, seconds: float) -> Any:
        """Raises `Unreadable` if the worker has died, or is silent for so long."""
        if not self._received and not self._has_reply.poll(0) and self._has_rung.poll(_NAP_MILLISECONDS):
            os.read(self._bell, _READ_BYTES)
        size = int.from_bytes(self._take(LENGTH_BYTES, seconds))
        return pickle.loads(self._take(size, seconds))

    def _take(self, size: int, seconds: float) -> bytearray:
        while len(self._received) < size:
            if not self._has_reply.poll(seconds * 1000):
                raise Unreadable("timeout")
            if not (piece := os.read(self._replies, _READ_BYTES)):
                raise Unreadable("crashed")
            self._received += piece
        taken = self._received[:size]
        del self._received[:size]
        return taken
