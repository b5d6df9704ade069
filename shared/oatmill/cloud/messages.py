"""What passes between the queue, the functions and the state machine, whose state never holds pages."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from oatmill.cloud.storage.items import Failure
from oatmill.cloud.storage.keys import digest


class Notice(BaseModel):
    """A request to read an object. With neither version nor ETag, it means whatever the key now holds."""

    bucket: str
    key: str
    version: str | None = None
    etag: str | None = None
    sequencer: str | None = None
    again: str | None = None  # names a request to read the object even if its result is up to date

    # S3's events have none of these.
    exact: bool = False  # the key is known not to be URL-encoded
    unseen: bool = False  # it stands for an event that never came
    id: str | None = None  # the document to read once more, which the notice must not bring back if erased
    failures: int = 0  # how often the upload has been dead-lettered

    @classmethod
    def from_event(cls, event: Mapping[str, Any]) -> Self:
        """Make one from the "Object Created" event that S3 sends to EventBridge, or from `as_event`."""
        if "notice" in event:
            return cls.model_validate(event["notice"])
        item = event["detail"]["object"]
        return cls(
            bucket=event["detail"]["bucket"]["name"],
            key=item["key"],
            version=item.get("version-id"),
            etag=item.get("etag"),
            sequencer=item.get("sequencer"),
        )

    def as_event(self) -> dict[str, Any]:
        return {"notice": self.model_dump(exclude_defaults=True)}

    @property
    def trigger(self) -> str:
        """Return a name that is the same for each repeat of one event."""
        return digest(self.model_dump_json())[:16]


class Delivery(BaseModel):
    """One handing of a notice to the extract function."""

    message_id: str
    tries: int
    deadline: float  # on the clock of time.monotonic


class Job(BaseModel):
    """One attempt at one document."""

    id: str
    token: str


class BatchRequest(BaseModel):
    job: Job
    number: int


class BatchResult(BaseModel):
    stored: bool
    error: Failure | None = None  # fails the whole document


class _WithBytes(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", hide_input_in_errors=True)


class DirectBatch(_WithBytes):
    """One page, as a file of its own."""

    file: bytes
    number: int
    pictures: tuple[str, ...] | None
    options: dict[str, Any]
    exports: list[str]


class DirectRequest(_WithBytes):
    """From the API to the OCR function, with no state machine between. Without a page it is a probe."""

    direct: DirectBatch | None
    seconds: float


class DirectResult(_WithBytes):
    pages: bytes = b""  # as a `PageStore` dumps them
    languages: list[str] = []  # in answer to a probe: the codes of those that Tesseract has
    error: Failure | None = None


class MergeRequest(BaseModel):
    job: Job
    results: list[BatchResult] = []  # in the order of the batches
    give_up: bool = False


class SweepRequest(BaseModel):
    """The schedule's event has none of these fields, and so asks for the defaults."""

    dry_run: bool = False
    budget: int | None = Field(None, ge=1)
    ids: list[str] = []  # read just these again, stale or not


Cause = Literal["lost", "retry", "stale", "asked", "superseded", "erasing"]


class Chore(BaseModel):
    """One thing that a sweep does."""

    cause: Cause
    action: Literal["queue", "fail", "announce", "leave", "delete"]
    subject: str
    note: str = ""


class SweepReport(BaseModel):
    chores: list[Chore] = []
    errors: int = 0
    finished: bool = True  # or else the budget or the time ran out, and the next run goes on
