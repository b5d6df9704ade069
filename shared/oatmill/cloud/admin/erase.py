"""Erasing all that the stack has made of a document."""

import time

from oatmill.cloud.events import send_document_erased
from oatmill.cloud.messages import Job
from oatmill.cloud.steps import claims
from oatmill.cloud.steps.settle import settle
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import UploadItem, timestamp
from oatmill.cloud.storage.keys import document_prefix, revision_prefix, work_key, work_prefix
from oatmill.cloud.storage.receipts import refresh_receipt
from oatmill.errors import Internal

# After this, the sweep takes an erasure for dead and finishes it.
ERASE_SECONDS = 360


def erase(id: str, stack: Stack) -> bool:
    """Says whether there was anything. Called again after a crash, it finishes the work."""
    # The mark comes first and goes last: no attempt can publish or begin while it is there.
    began = timestamp()
    found, sha1hex = stack.table.erasures.begin(id, int(time.time()) + ERASE_SECONDS)
    for key in list(stack.table.linked_keys(id)):
        stack.table.erasures.remove_upload(key, id, began)
        refresh_receipt(key, stack)
        stack.table.unlink(id, key)
        found = True
    for revision in list(stack.table.old_revisions(id)):
        stack.table.forget_revision(id, revision)
    found = any([found, _empty(document_prefix(id), stack), _empty(work_prefix(id), stack)])
    if sha1hex:
        send_document_erased(id, sha1hex, stack)
    stack.table.erasures.end(id)
    return found


def erase_refused(upload: UploadItem, stack: Stack) -> None:
    """Forget an upload that failed before it had a document."""
    stack.table.erasures.remove_refused(upload)
    settle(upload.key, stack)


def discard_revision(id: str, revision: str, stack: Stack) -> None:
    _empty(revision_prefix(id, revision), stack)


def discard_parts(job: Job, stack: Stack) -> None:
    """For an attempt that finds its document erased: it may have written since."""
    _empty(work_key(job.id, job.token, ""), stack)


def discard_unpublished(id: str, stack: Stack) -> None:
    """Delete the files of merges that failed, died, or were overtaken by an erasure.

    The files are listed before the item is read, so those of an attempt that begins meanwhile are safe.
    """
    prefix = document_prefix(id)
    pages = stack.s3.get_paginator("list_objects_v2").paginate(
        Bucket=stack.settings.results_bucket, Prefix=prefix, Delimiter="/"
    )
    written = {
        folder["Prefix"][len(prefix) : -1] for page in pages for folder in page.get("CommonPrefixes", [])
    }
    for revision in written - _revisions_in_use(id, stack):
        discard_revision(id, revision, stack)


def _revisions_in_use(id: str, stack: Stack) -> set[str | None]:
    if (document := stack.table.document(id)) is None:
        return set()
    in_use = {document.revision, *stack.table.old_revisions(id)}
    if document.claim:
        in_use.add(document.claim.replaces)
    if claim := document.open_claim():
        in_use.add(claims.revision_of(document, claim))
    return in_use


def _empty(prefix: str, stack: Stack) -> bool:
    bucket, found = stack.settings.results_bucket, False
    for page in stack.s3.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix):
        if listed := page.get("Contents"):
            found = True
            reply = stack.s3.delete_objects(
                Bucket=bucket, Delete={"Objects": [{"Key": item["Key"]} for item in listed], "Quiet": True}
            )
            if refused := reply.get("Errors"):
                raise Internal(f"S3 did not delete every file: {refused[0].get('Code')}.", "Try again.")
    return found
