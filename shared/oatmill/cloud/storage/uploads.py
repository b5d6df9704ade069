"""The item of each key in the upload bucket: which version it describes, and which document that is."""

import time
from collections.abc import Iterator
from contextlib import suppress

from oatmill.cloud.messages import Notice
from oatmill.cloud.metadata import tags_in
from oatmill.cloud.steps.retries import next_try
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.erasures import REMEMBER_SECONDS
from oatmill.cloud.storage.items import ErasedUpload, Failure, UploadItem, timestamp
from oatmill.cloud.storage.objects import Stored, candidates, head
from oatmill.cloud.storage.table import StateTable
from oatmill.errors import SourceMissing


def expected(key: str, stack: Stack, given_name: str | None = None) -> UploadItem:
    """Return the item of a key whose file has not been looked at, which differs from one that was erased."""
    expires = int(time.time()) + REMEMBER_SECONDS
    return UploadItem(bucket=stack.settings.upload_bucket, key=key, given_name=given_name, expires=expires)


def register(stored: Stored, notice: Notice, outcome: str | Failure, stack: Stack) -> None:
    """Record the key's document id or early failure, unless a newer version has the key."""
    upload = describe(stored, notice).model_copy(
        update={"id": outcome} if isinstance(outcome, str) else {"error": outcome, "status": "refused"}
    )

    def edit(current: UploadItem | None) -> UploadItem | None:
        # Asking the bucket between the read and the conditional write orders any two versions,
        # even those that come without a sequencer.
        if current:
            newest = head(stored.bucket, stored.key, stack)
            if newest != stored and not (newest is None and is_later(upload, current)):
                return None
        return _following(current, upload)

    if upload.id:
        stack.table.link(upload.id, stored.key)
    stack.table.change_upload(stored.key, edit)


def register_unread(notice: Notice, error: Failure, is_held: bool, stack: Stack) -> None:
    """Record why the notice's object was not read, unless its key has a better answer.

    `is_held` says that the key still holds that object.
    """
    failures = notice.failures + 1
    due = next_try(failures) if error.passing else None
    upload = describe(_held(notice, stack) if is_held else None, notice).model_copy(
        update={"error": error, "status": "refused", "failures": failures, "due": due}
    )

    def is_news(current: UploadItem | None) -> bool:
        if current is None or not current.is_taken_in or is_later(upload, current):
            return True
        if current.etag != upload.etag:
            return is_held
        if current.error:
            return current.error.passing and (current.failures or 0) < failures
        # Without a document, the key was registered by a delivery that got no further.
        return not stack.table.document(current.id or "")

    stack.table.change_upload(
        notice.key, lambda current: _following(current, upload) if is_news(current) else None
    )


def describe(stored: Stored | None, notice: Notice) -> UploadItem:
    """Return what is known of an upload before it is read: from its object, or else its notice alone."""
    if stored is None:
        return UploadItem(**notice.model_dump(include={"bucket", "key", "version", "etag", "sequencer"}))
    return UploadItem(
        bucket=stored.bucket,
        key=stored.key,
        version=stored.version,
        etag=stored.etag,
        sequencer=notice.sequencer,
        modified=stored.modified,
        tags=tags_in(stored.metadata),
    )


def is_same_upload(current: UploadItem, upload: UploadItem) -> bool:
    """Tell another notice of one upload from another upload, which may have the same bytes."""
    pairs = [(getattr(current, name), getattr(upload, name)) for name in ("version", "etag", "modified")]
    agree = all(ours == theirs for ours, theirs in pairs if ours and theirs)
    return current.is_taken_in and agree and not (current.sequencer and is_later(upload, current))


def was_erased(stored: Stored, notice: Notice, table: StateTable) -> bool:
    """Tell a late event of an upload that has been erased from a new upload, or from a backfill."""
    if not (notice.sequencer or notice.unseen) or not (erased := table.erasures.erased_upload(stored.key)):
        return False
    is_new = erased.sequencer and is_later(notice, erased)
    return erased.was(stored.etag, stored.modified) and not is_new


def is_later(upload: UploadItem | Notice, other: UploadItem | ErasedUpload) -> bool:
    return int(upload.sequencer or "0", 16) > int(other.sequencer or "0", 16)


def holders(id: str, table: StateTable) -> Iterator[UploadItem]:
    """Yield the uploads that now hold a document."""
    return (upload for upload in map(table.upload, table.linked_keys(id)) if upload and upload.id == id)


def source_of(id: str, stack: Stack) -> Notice | None:
    """Return a notice to read the document once more, from a key that still holds it."""
    return next((notice for notice in map(notice_of, holders(id, stack.table)) if _held(notice, stack)), None)


def notice_of(upload: UploadItem) -> Notice:
    source = upload.model_dump(include={"bucket", "key", "version", "etag", "sequencer", "id"})
    return Notice(**source, exact=True, failures=upload.failures or 0)


def _held(notice: Notice, stack: Stack) -> Stored | None:
    with suppress(SourceMissing):
        return next((stored for stored in candidates(notice, stack) if stored.matches(notice)), None)
    return None


def _following(current: UploadItem | None, upload: UploadItem) -> UploadItem:
    """Return the item that takes the place of the key's current one, with what it keeps of that."""
    if current is None:
        return upload.model_copy(update={"uploaded": timestamp()})
    kept = {"given_name": current.given_name, "entries": current.entries, "previous_id": current.previous_id}
    if current.id and current.id != upload.id:
        kept["previous_id"] = current.id
    # The highest sequencer stays, so that no repeat of an old event passes for a new one.
    if not is_later(upload, current):
        kept["sequencer"] = current.sequencer
    if not is_same_upload(current, upload):
        return upload.model_copy(update={**kept, "uploaded": timestamp()})
    known = current.model_dump(include={"uploaded", "announced"})
    return upload.model_copy(update={**kept, **known, "tags": upload.tags or current.tags})
