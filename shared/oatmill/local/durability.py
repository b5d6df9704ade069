"""Has the emulator put every change on disk before it sends any answer.

ministack alone saves its state only when it is stopped cleanly. Here its event loop commits a journal
before each answer, so what is on disk is always the state between two requests, and nobody has been
told of a later one. A write that fails ends the process, for then memory holds more than the disk.
"""

import errno
import os
import re
import threading
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from oatmill.local.journal import Journal
from oatmill.local.stores import Definitions, Items, Messages, Objects, ministack

# A request to this path says that the stack is deployed: it is saved, and its functions begin to work.
BEGIN_PATH = "/_oatmill/begin"
# The exit status after a failed write is this plus its errno. The log may be on the disk that is full.
WRITE_FAILED = 100

# The services whose definitions are saved as soon as they change, by the start of X-Amz-Target.
_SERVICES = {
    "AmazonSQS": "sqs",
    "AWSEvents": "eventbridge",
    "DynamoDB_20120810": "dynamodb",
    "secretsmanager": "secretsmanager",
}
_CHANGES_DEFINITION = re.compile(
    r"(Create|Delete|Disable|Enable|Put|Remove|Restore|Set|Update)(?!Item|Message|Events)"
)

_Message = dict[str, Any]
_Send = Callable[[_Message], Awaitable[None]]


class DurableEmulator:
    """Takes the place of ministack's ASGI application."""

    def __init__(self, folder: Path, port: int) -> None:
        self._begun = threading.Event()
        try:
            # First, since ministack reads the buckets as soon as it is imported.
            self._journal = Journal(folder)
            self._definitions = Definitions(self._journal, folder / "state", port)
            self._journal.commit()
        except OSError as error:
            _fail(error)
        Objects(self._journal, _fail)
        self._items, self._messages = Items(self._journal), Messages(self._journal)
        self._hold_back(ministack("services.lambda_svc"), "_poll_sqs")
        self._hold_back(ministack("services.eventbridge"), "_tick_scheduled_rules")
        server = ministack("app")
        self._app, server.app = server.app, self
        server._load_persisted_state = self._restore
        server.save_all = lambda _: self._save_last()

    async def __call__(self, scope: _Message, receive: object, send: _Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)  # type: ignore[no-any-return]
        if scope["path"] == BEGIN_PATH:
            self._commit(self._definitions.services())
            self._begun.set()
            await send({"type": "http.response.start", "status": 204, "headers": []})
            return await send({"type": "http.response.body"})
        prefix, _, action = dict(scope["headers"]).get(b"x-amz-target", b"").decode("latin-1").partition(".")
        # Half a deployment is never saved, so a start that is cut short is simply done again.
        defines = self._begun.is_set() and prefix in _SERVICES and _CHANGES_DEFINITION.match(action)

        async def send_once_saved(message: _Message) -> None:
            if message["type"] == "http.response.start":
                self._commit([_SERVICES[prefix]] if defines else [])
            await send(message)

        return await self._app(scope, receive, send_once_saved)  # type: ignore[no-any-return]

    def _restore(self) -> None:
        try:
            self._definitions.restore()
            self._items.restore()
            self._messages.restore()
        except OSError as error:
            _fail(error)
        except Exception as error:  # the server would take it for a lack of start-up steps, and go on
            ministack("app").logger.exception("Cannot restore the state: %s", error)
            os._exit(1)
        # Items and messages that these files still hold move to the journal.
        self._commit({"dynamodb", "sqs"}.intersection(self._definitions.services()))

    def _commit(self, services: Iterable[str] = ()) -> None:
        """Only the event loop calls this. Another thread could commit half of a request."""
        try:
            for service in services:
                self._definitions.record(service)
            self._messages.record_changes()
            self._journal.commit()
        except OSError as error:
            _fail(error)

    def _save_last(self) -> None:
        for service in self._definitions.services() if self._begun.is_set() else ():
            with suppress(RuntimeError):  # a log or an execution that a thread is still adding to
                self._commit([service])

    def _hold_back(self, module: Any, name: str) -> None:
        """Until the stack is up to date and has its sinks, no message or schedule may start a function."""
        start_functions = getattr(module, name)
        setattr(module, name, lambda: self._begun.wait() and start_functions())


def _fail(error: OSError) -> NoReturn:
    with suppress(OSError):
        os.write(2, f"Cannot save the state: {error}\n".encode())
    os._exit(WRITE_FAILED + (error.errno or errno.EIO))
