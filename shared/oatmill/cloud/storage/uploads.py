"""The upload bucket: which object a notice means, its bytes, and its key's item."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote_plus

from botocore.exceptions import ClientError

from oatmill.cloud.messages import Notice
from oatmill.cloud.steps.retries import next_try
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import Failure, UploadItem
from oatmill.cloud.storage.keys import MAX_KEY_BYTES
from oatmill.errors import SourceMissing

_CHUNK_BYTES = 1 << 20
# Longer than a notice can wait in the queue.
EXPECT_SECONDS = 15 * 86400


@dataclass(frozen=True)
class Stored:
    """What a key holds."""

    bucket: str
    key: str
    version: str | None
    etag: str
    size: int
    metadata: dict[str, str]

    def matches(self, notice: Notice) -> bool:
        if notice.version and self.version:
            return notice.version == self.version
        return notice.etag is None or notice.etag.strip('"') == self.etag


def candidates(notice: Notice, stack: Stack) -> list[Stored]:
    """Return the objects under the notice's key as given and as decoded, since an event may have either."""
    keys = dict.fromkeys([notice.key] if notice.exact else [notice.key, unquote_plus(notice.key)])
    with _refusals_named():
        found = [head(notice.bucket, key, stack) for key in keys if len(key.encode()) <= MAX_KEY_BYTES]
    return list(filter(None, found))


def download(stored: Stored, target: Path, stack: Stack) -> tuple[str, str]:
    """Fetch exactly these bytes, and return their SHA-256 and SHA-1.

    If the key has changed meanwhile S3 refuses, and the notice's next delivery finds out how.
    """
    with _refusals_named():
        body = stack.s3.get_object(Bucket=stored.bucket, Key=stored.key, IfMatch=f'"{stored.etag}"')["Body"]
    sha256, sha1 = hashlib.sha256(), hashlib.sha1(usedforsecurity=False)
    with target.open("wb") as file:
        for chunk in body.iter_chunks(_CHUNK_BYTES):
            sha256.update(chunk)
            sha1.update(chunk)
            file.write(chunk)
    return sha256.hexdigest(), sha1.hexdigest()


def expect(key: str, stack: Stack) -> None:
    """Note a key that is about to be filled, so that a file that waits differs from one that was erased."""
    upload = UploadItem(
        bucket=stack.settings.upload_bucket, key=key, expires=int(time.time()) + EXPECT_SECONDS
    )
    stack.table.change_upload(key, lambda current: None if current else upload)


def register(stored: Stored, notice: Notice, outcome: str | Failure, stack: Stack) -> None:
    """Record the key's document id or early failure, unless a newer version has the key."""
    upload = UploadItem(
        bucket=stored.bucket,
        key=stored.key,
        version=stored.version,
        etag=stored.etag,
        sequencer=notice.sequencer,
        id=outcome if isinstance(outcome, str) else None,
        error=outcome if isinstance(outcome, Failure) else None,
        status="refused" if isinstance(outcome, Failure) else None,
    )

    def edit(current: UploadItem | None) -> UploadItem | None:
        if current is None:
            return upload
        # Asking the bucket between the read and the conditional write orders any two versions,
        # even those that come without a sequencer.
        newest = head(stored.bucket, stored.key, stack)
        if newest != stored and not (newest is None and _is_later(notice, current)):
            return None
        # The highest sequencer stays, so that no repeat of an old event passes for a new one.
        return (
            upload
            if _is_later(notice, current)
            else upload.model_copy(update={"sequencer": current.sequencer})
        )

    if upload.id:
        stack.table.link(upload.id, stored.key)
    stack.table.change_upload(stored.key, edit)


def register_unread(notice: Notice, error: Failure, is_held: bool, stack: Stack) -> None:
    """Record why the notice's object was not read, unless its key has a better answer.

    `is_held` says that the key still holds that object.
    """
    failures = notice.failures + 1
    upload = UploadItem(
        **notice.model_dump(include={"bucket", "key", "version", "etag", "sequencer"}),
        error=error,
        status="refused",
        failures=failures,
        due=next_try(failures) if error.passing else None,
    )

    def edit(current: UploadItem | None) -> UploadItem | None:
        if current is None or not (current.id or current.error) or _is_later(notice, current):
            return upload
        if current.etag != notice.etag:
            return upload if is_held else None
        if current.error:
            return upload if current.error.passing and (current.failures or 0) < failures else None
        # Without a document, the key was registered by a delivery that got no further.
        return None if stack.table.document(current.id or "") else upload

    stack.table.change_upload(notice.key, edit)


def source_of(id: str, stack: Stack) -> Notice | None:
    """Return a notice to read the document once more, from a key that still holds it."""
    for key in stack.table.linked_keys(id):
        upload = stack.table.upload(key)
        if upload and upload.id == id:
            notice = notice_of(upload)
            with suppress(SourceMissing):
                if any(stored.matches(notice) for stored in candidates(notice, stack)):
                    return notice
    return None


def notice_of(upload: UploadItem) -> Notice:
    source = upload.model_dump(include={"bucket", "key", "version", "etag", "sequencer", "id"})
    return Notice(**source, exact=True, failures=upload.failures or 0)


@contextmanager
def _refusals_named() -> Iterator[None]:
    """These answers of S3's would be the same on every try."""
    try:
        yield
    except ClientError as error:
        code = error.response["Error"]["Code"]
        if code in ("403", "AccessDenied"):
            remedy = (
                "Check the bucket's policy and the ExistingBucketKey parameter, then run oatmill backfill."
            )
            raise SourceMissing("The stack is not allowed to read the file.", remedy) from error
        if code == "InvalidObjectState":
            raise SourceMissing("The file is archived.", "Restore it, then run oatmill backfill.") from error
        raise


def _is_later(notice: Notice, upload: UploadItem) -> bool:
    return int(notice.sequencer or "0", 16) > int(upload.sequencer or "0", 16)


def head(bucket: str, key: str, stack: Stack) -> Stored | None:
    try:
        found = stack.s3.head_object(Bucket=bucket, Key=key)
    except ClientError as error:
        if error.response["Error"]["Code"] in ("404", "NoSuchKey"):
            return None
        raise
    etag = found["ETag"].strip('"')
    return Stored(bucket, key, found.get("VersionId"), etag, found["ContentLength"], found["Metadata"])
