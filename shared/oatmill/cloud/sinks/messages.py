"""What a parcel says by the time it is sent, which may be after a newer revision or an erasure."""

import json
from collections.abc import Iterator
from typing import Any

from oatmill.cloud.events import ending_of
from oatmill.cloud.sinks.interface import Message
from oatmill.cloud.sinks.parcels import MessageParcel
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import DocumentItem, UploadItem
from oatmill.cloud.storage.keys import digest
from oatmill.cloud.storage.uploads import holders

# The fields of an upload's ending that a new revision changes.
_RESULT = {"status", "error", "revision", "pages", "ocr_page_count", "warnings", "exports"}


def messages_of(parcel: MessageParcel, stack: Stack) -> Iterator[Message]:
    """Yield nothing that would bring an erased document back, or put an older revision over a newer one."""
    data = parcel.data
    document = stack.table.document(data["id"]) if data.get("id") else None
    if parcel.type == "document.erased":
        yield _message(parcel.type, parcel.time, data, data)
        # The same bytes have been uploaded since, and the receiver may have heard of that first.
        if document and document.status != "processing":
            for upload in holders(document.id, stack.table):
                ending = ending_of(upload, document, stack).model_dump()
                yield _message("upload.ended", upload.updated, ending, [ending, data["erased"]])
    elif parcel.type == "document.reprocessed":
        if document and document.revision == data["revision"]:
            yield _message(parcel.type, parcel.time, data, [data["stack"], document.id, document.revision])
    elif not data.get("id"):
        yield _message(parcel.type, parcel.time, data, data)
    elif document and _stands(data, document, stack):
        if document.revision != data.get("revision"):
            holder = UploadItem(bucket="", key=data["key"], id=document.id)
            data = data | ending_of(holder, document, stack).model_dump(include=_RESULT)
        yield _message(parcel.type, parcel.time, data, data)


def _stands(ending: dict[str, Any], document: DocumentItem, stack: Stack) -> bool:
    """Tell an upload of this document from one that was erased before the same bytes came again."""
    has_lost_revision = bool(ending.get("revision") and not document.revision)
    return not has_lost_revision and stack.table.is_linked(document.id, ending["key"])


def _message(type: str, time: str, data: dict[str, Any], identity: object) -> Message:
    """The id comes from what happened, not from the event, which may itself be sent twice."""
    return Message(f"msg_{digest(json.dumps([type, identity], sort_keys=True))[:32]}", type, time, data)
