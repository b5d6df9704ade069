"""What a sink is: it takes either a message for each event, or a row for each file."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import IO, Any

# A host that is up accepts a connection well within this.
CONNECT_SECONDS = 5


class SinkError(Exception):
    """The sink did not take it. The message holds no secret and nothing of a document."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        """`retry_after` is how many seconds the sink asked to be left alone."""
        super().__init__(message)
        self.retry_after = retry_after


@dataclass(frozen=True)
class Message:
    id: str  # the same whenever it is sent again
    type: str
    timestamp: str
    data: dict[str, Any]


@dataclass(frozen=True)
class Text:
    """A document's text, in a file because it may not fit in memory."""

    file: IO[bytes]  # UTF-8
    size: int  # in bytes
    export: str  # the one that it was taken from
    urls: Sequence[str]  # of that export's files


@dataclass(frozen=True)
class Row:
    """A file's winning reading."""

    sha1hex: str
    updated: str
    tool_version: str | None
    text_success: bool | None
    text_words: int | None
    info_success: bool | None
    pages: int | None
    pdf_created: str | None
    document_id: str | None
    metadata: dict[str, Any] | None
    id: str
    revision: str
    keys: list[str]


class Sink(ABC):  # noqa: B024
    """Connects when it first sends, and stays connected until it is closed."""

    # Whether it signs with the stack's secret, for want of one in its address.
    uses_stack_secret = False

    def __init__(self, kind: str, label: str, place: str = "") -> None:
        """`label` and `place` tell the sink from others. Neither has a password; only `label` is shown."""
        self.label = label
        self.name = f"{kind}-{sha256((label + place).encode()).hexdigest()[:12]}"

    def close(self) -> None:  # noqa: B027
        """Drop the connection, if there is one."""


class MessageSink(Sink):
    @abstractmethod
    def send(self, message: Message, stack_secret: str) -> None:
        """Return once the message is taken, or raise `SinkError`."""


class RowSink(Sink):
    """Its methods return once the change is durable, or raise `SinkError`."""

    @abstractmethod
    def put(self, row: Row, text: Text | None) -> None:
        """Add the file's row, or replace it."""

    @abstractmethod
    def delete(self, sha1hex: str, id: str) -> None:
        """Remove the file's row, which came from this document."""
