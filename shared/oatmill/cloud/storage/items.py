"""What the table holds, and the receipt that is drawn from it."""

from datetime import UTC, datetime
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from oatmill.cloud.storage.keys import export_keys, last_part
from oatmill.errors import OatmillError, error_from

FORMAT_VERSION = 1

Status = Literal["processing", "done", "partial", "failed"]


def timestamp(moment: datetime | None = None) -> str:
    """Write a moment, or the present one, so that text order is time order."""
    return (moment or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds")[:-6] + "Z"


class Failure(BaseModel):
    code: str
    message: str
    remedy: str

    @classmethod
    def of(cls, error: OatmillError) -> Self:
        return cls(**error.as_dict())

    @property
    def passing(self) -> bool:
        """Tell whether the fault lay with the stack, so that the same file may yet succeed."""
        return error_from(self.model_dump()).passing


class TableItem(BaseModel):
    # Fields of a later version survive a write by this one.
    model_config = ConfigDict(extra="allow", frozen=True)

    format_version: int = FORMAT_VERSION
    updated: str = ""


class Claim(BaseModel):
    """The one attempt that may publish. It is held until the attempt's end has been announced."""

    model_config = ConfigDict(frozen=True)

    token: str
    owner: str  # the queue message, whose next delivery may take over at once
    trigger: str
    fingerprint: str
    baseline: str
    # A lapsed attempt has died, and a notice that will take it over is in the queue.
    stage: Literal["reading", "running", "lapsed", "ended"] = "reading"
    batches: int = 0
    replaces: str | None = None  # the revision that was published when it began
    is_first: bool = True  # no earlier attempt has ended

    # From the stage `running` on.
    pages: int | None = None
    pages_done: dict[str, int] = {}  # by part: `native`, or a batch's number


class DocumentItem(TableItem):
    """Some bytes under some options."""

    id: str
    sha256: str
    sha1hex: str

    # What is published. A later attempt changes it only by succeeding.
    status: Status = "processing"
    revision: str | None = None
    files: dict[str, int] = {}  # how many each export has: their keys might not fit in an item
    tool_version: str | None = None
    pages: int | None = None
    ocr_page_count: int | None = None
    text_success: bool | None = None
    text_words: int | None = None
    info_success: bool | None = None
    pdf_created: str | None = None
    document_id: str | None = None
    is_multicolumn: bool | None = None
    warnings: list[str] = []
    # Release 0.1.0 stored neither of these.
    published: str | None = None  # when, in the form of `updated`
    cut_short: bool | None = None  # by `pages` or `max_words`
    properties: dict[str, Any] | None = None  # for the sinks, if no `metadata` export has them

    # The last attempt that ended.
    fingerprint: str | None = None
    baseline: str | None = None  # or a later one, once the sweep has dealt with the document under it
    trigger: str | None = None
    error: Failure | None = None
    failures: int = 0  # in a row
    due: int | None = None  # Unix time of the next try, after a passing failure

    # The attempt in progress.
    attempt: int = 0
    correlation_id: str | None = None  # the newest attempt's token, which marks its lines in the log
    claim: Claim | None = None
    lease_until: int | None = None  # Unix time

    def export_keys(self) -> dict[str, list[str]]:
        if self.revision is None:
            return {}
        return {name: export_keys(self.id, self.revision, name, count) for name, count in self.files.items()}

    def open_claim(self) -> Claim | None:
        """Return the claim, unless its attempt has ended."""
        return self.claim if self.claim and self.claim.stage != "ended" else None


class UploadItem(TableItem):
    """The newest version of a key. It has a document's id, or the failure that came before hashing.

    With neither, the key is expected and its file has not been looked at.
    """

    bucket: str
    key: str
    version: str | None = None
    etag: str | None = None
    sequencer: str | None = None
    id: str | None = None
    error: Failure | None = None
    expires: int | None = None  # Unix time at which the table forgets a key that was given out and not used

    given_name: str | None = None  # what the API was told, of which the key has only the plain characters
    tags: dict[str, str] = {}
    modified: int | None = None  # the object's Unix time
    uploaded: str | None = None  # when it was taken in; None on an item of release 0.1.0 until it is listed
    previous_id: str | None = None  # the document that the key held before
    announced: Status | None = None  # what its last event said
    entries: list[tuple[str, str]] = []  # the table keys of its entries in the lists of uploads
    queued: int | None = None  # Unix time at which the key was queued for want of an event

    # With an error.
    status: Literal["refused"] | None = None  # puts it in the indexes, apart from the documents
    failures: int | None = None
    due: int | None = None

    @property
    def filename(self) -> str:
        return self.given_name or last_part(self.key)

    @property
    def is_taken_in(self) -> bool:
        return bool(self.id or self.error)


class ErasedUpload(BaseModel):
    """Which object a key held when its document was erased. It has neither the key nor the id."""

    etag: str | None = None
    modified: int | None = None
    sequencer: str | None = None
    expires: int

    def was(self, etag: str, modified: int) -> bool:
        return self.etag == etag and self.modified in (None, modified)


class Bookmark(TableItem):
    """How far the sweep has come in its walks, which may take several runs."""

    # Through the items of release 0.1.0: the statuses that are finished, and the last time in the next.
    migrated: list[str] = []
    migrated_until: str = ""

    # Through the upload bucket, for objects that raised no event. The times are Unix times.
    last_key: str = ""
    walk_began: int = 0
    seen_until: int = 0


class Receipt(BaseModel):
    """What became of an upload."""

    format_version: int = FORMAT_VERSION
    status: Status
    pending: bool = False  # an attempt is in progress, which may replace this result
    source: str
    filename: str = ""
    tags: dict[str, str] = {}
    version: str | None = None
    etag: str | None = None
    id: str | None = None
    revision: str | None = None
    pages: int | None = None
    pages_done: int | None = None  # while it is pending
    ocr_page_count: int | None = None
    warnings: list[str] = []
    exports: dict[str, list[str]] = {}
    error: Failure | None = None

    @model_validator(mode="after")
    def _name_after_source(self) -> Self:
        """Receipts of release 0.1.0 have no file name."""
        self.filename = self.filename or last_part(self.source)
        return self
