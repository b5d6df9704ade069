"""The events that the stack puts on the default bus. Each comes at least once, and in no fixed order."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from pydantic import BaseModel

from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import DocumentItem, Failure, Status, UploadItem, timestamp
from oatmill.cloud.storage.receipts import draw_receipt
from oatmill.errors import SourceMissing

DOCUMENT_ENDED = "Document Ended"
# Keeps an event small however finely a record is split. `files` counts them all, and the receipt lists them.
MAX_EVENT_KEYS = 200

_REPLACED = Failure.of(
    SourceMissing(
        "The file was replaced before its reading had ended.", "See the result of the newer upload."
    )
)


class Event(BaseModel):
    TYPE: ClassVar[str]

    stack: str = ""
    bucket: str = ""  # of the results

    def send(self, stack: Stack) -> None:
        stack.send_event(self.TYPE, self.model_dump())


class UploadEnded(Event):
    TYPE = "Upload Ended"

    key: str
    source: str
    version: str | None = None
    etag: str | None = None
    filename: str
    tags: dict[str, str] = {}
    uploaded: str | None = None
    status: Status | Literal["replaced"]
    error: Failure | None = None
    id: str | None = None
    sha256: str | None = None
    sha1hex: str | None = None
    revision: str | None = None
    pages: int | None = None
    ocr_page_count: int | None = None
    warnings: list[str] = []
    exports: dict[str, list[str]] = {}
    previous_id: str | None = None


class DocumentErased(Event):
    TYPE = "Document Erased"

    id: str
    sha256: str
    sha1hex: str
    erased: str


def upload_ended(upload: UploadItem, stack: Stack) -> UploadEnded:
    """Describe a stored upload as it stands."""
    return ending_of(upload, stack.table.document(upload.id) if upload.id else None, stack)


def ending_of(upload: UploadItem, document: DocumentItem | None, stack: Stack) -> UploadEnded:
    receipt = draw_receipt(upload, document)
    return UploadEnded(
        **receipt.model_dump(exclude={"exports"}),
        **upload.model_dump(include={"key", "uploaded", "previous_id"}),
        **(document.model_dump(include={"sha256", "sha1hex"}) if document else {}),
        exports=_first_keys(receipt.exports),
        stack=stack.settings.stack_name,
        bucket=stack.settings.results_bucket,
    )


def send_replaced(upload: UploadItem, stack: Stack) -> None:
    """End an upload whose key has been given another file. That one has the key's receipt."""
    outcome = {"status": "replaced", "error": _REPLACED, "id": None}
    ending_of(upload, None, stack).model_copy(update=outcome).send(stack)


def send_document_ended(document: DocumentItem, stack: Stack) -> None:
    fields = document.model_dump(
        include=set(DocumentItem.model_fields) - {"claim", "lease_until", "trigger", "properties"}
    )
    fields["exports"] = _first_keys(document.export_keys())
    fields["reprocessed"] = bool(document.claim and not document.claim.is_first)
    stack.send_event(DOCUMENT_ENDED, fields)


def send_document_erased(id: str, sha1hex: str, stack: Stack) -> None:
    DocumentErased(id=id, sha256=id.partition("-")[0], sha1hex=sha1hex, erased=timestamp()).send(stack)


def _first_keys(exports: Mapping[str, list[str]]) -> dict[str, list[str]]:
    return {name: keys[:MAX_EVENT_KEYS] for name, keys in exports.items()}
