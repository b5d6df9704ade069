"""What the delivery queue holds: events, and the parcel that each becomes for each sink."""

from collections.abc import Collection, Iterator
from typing import Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from oatmill.cloud.events import DOCUMENT_ENDED, DocumentErased, UploadEnded, ending_of
from oatmill.cloud.sinks.interface import MessageSink, RowSink, Sink
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import timestamp
from oatmill.cloud.storage.uploads import holders


class Envelope(BaseModel):
    """An event, as EventBridge queues it."""

    type: str = Field(alias="detail-type")
    time: str = Field(default_factory=timestamp)
    detail: dict[str, Any]


class Repeat(BaseModel):
    """The operator's request to send a document, or an upload that has none, to some sinks again."""

    sinks: list[str]
    id: str | None = None
    key: str | None = None


class MessageParcel(BaseModel):
    sink: str  # its name
    type: Literal["upload.ended", "document.reprocessed", "document.erased"]
    time: str
    data: dict[str, Any]


class RowParcel(BaseModel):
    """Says only which file to look at: the row is drawn from the table when it is sent."""

    sink: str
    sha1hex: str
    id: str
    cause: Literal["changed", "erased", "repeat"] = "changed"


Parcel = MessageParcel | RowParcel
QUEUED: TypeAdapter[Envelope | Repeat | Parcel] = TypeAdapter(Envelope | Repeat | Parcel)


def parcels_of(queued: Envelope | Repeat, sinks: Collection[Sink], stack: Stack) -> Iterator[Parcel]:
    """Yield a parcel for each sink that it concerns, so that each sink is retried by itself."""
    unaddressed = _repeated(queued, stack) if isinstance(queued, Repeat) else _announced(queued, stack)
    for parcel in unaddressed:
        taker = RowSink if isinstance(parcel, RowParcel) else MessageSink
        yield from (
            parcel.model_copy(update={"sink": sink.name}) for sink in sinks if isinstance(sink, taker)
        )


def _announced(event: Envelope, stack: Stack) -> Iterator[Parcel]:
    detail = event.detail
    if event.type == DocumentErased.TYPE:
        yield MessageParcel(sink="", type="document.erased", time=event.time, data=detail)
        yield RowParcel(sink="", sha1hex=detail["sha1hex"], id=detail["id"], cause="erased")
        return
    if event.type == UploadEnded.TYPE:
        yield MessageParcel(sink="", type="upload.ended", time=event.time, data=detail)
        # The row of the file that the key held before has lost a key.
        if detail.get("previous_id") and (previous := stack.table.document(detail["previous_id"])):
            yield RowParcel(sink="", sha1hex=previous.sha1hex, id=previous.id)
    elif event.type == DOCUMENT_ENDED and detail.get("reprocessed") and not detail.get("error"):
        yield MessageParcel(sink="", type="document.reprocessed", time=event.time, data=detail)
    if detail.get("revision"):
        yield RowParcel(sink="", sha1hex=detail["sha1hex"], id=detail["id"])


def _repeated(repeat: Repeat, stack: Stack) -> Iterator[Parcel]:
    document = stack.table.document(repeat.id) if repeat.id else None
    if document and document.revision:
        yield RowParcel(sink="", sha1hex=document.sha1hex, id=document.id, cause="repeat")
    refused = stack.table.upload(repeat.key) if repeat.key else None
    for upload in holders(document.id, stack.table) if document else filter(None, [refused]):
        ending = ending_of(upload, document, stack)
        if ending.status != "processing":
            yield MessageParcel(sink="", type="upload.ended", time=upload.updated, data=ending.model_dump())
