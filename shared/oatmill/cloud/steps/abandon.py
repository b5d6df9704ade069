"""Giving up on a notice or an attempt, so that whoever waits for it gets a named failure."""

from contextlib import suppress
from typing import Literal

from oatmill.cloud.messages import Job, Notice
from oatmill.cloud.steps import claims
from oatmill.cloud.steps.announce import announce
from oatmill.cloud.steps.settle import settle
from oatmill.cloud.storage import objects, uploads
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import DocumentItem, Failure
from oatmill.cloud.telemetry import count_failure, logger
from oatmill.errors import Internal, SourceMissing, Timeout

# What has become of a notice's object. One that is replaced has a notice of its own on the way.
Fate = Literal["held", "replaced", "gone"]

_REMEDY = "See the stack's log. Upload the file again, or run oatmill reprocess."
_DEAD_LETTER = Failure.of(Internal("Every try at taking the upload in failed.", _REMEDY))
_STOPS = {
    "TIMED_OUT": Failure.of(Timeout("The document's workflow ran out of time.", _REMEDY)),
    "ABORTED": Failure.of(Internal("The document's workflow was aborted.", _REMEDY)),
}
_OTHER_STOP = Failure.of(Internal("The document's workflow failed.", _REMEDY))


def end_dead_letter(notice: Notice, message_id: str, stack: Stack) -> None:
    found = []
    with suppress(SourceMissing):
        found = objects.candidates(notice, stack)
    held = [stored for stored in found if stored.matches(notice)]
    fate: Fate = "held" if held else "replaced" if found else "gone"
    for key in [stored.key for stored in held] or [notice.key]:
        if key.endswith("/") and not any(stored.size for stored in held):
            continue  # a folder marker
        own = notice.model_copy(update={"key": key})
        document = abandon(own, message_id, _DEAD_LETTER, fate, stack)
        if document and (claim := document.claim) and claim.owner == message_id:
            job = Job(id=document.id, token=claim.token)
            if claim.stage == "ended" or not stack.workflow_status(job):
                end_attempt(job, _DEAD_LETTER, stack)


def end_execution(job: Job, status: str, stack: Stack) -> None:
    """For an execution that has stopped. Someone who aborts one does not want it started again."""
    end_attempt(job, _STOPS.get(status, _OTHER_STOP), stack, retry=status != "ABORTED")


def end_attempt(job: Job, error: Failure, stack: Stack, retry: bool = True) -> None:
    """Fail the attempt unless it has ended, and finish its announcement either way."""
    logger.set_correlation_id(job.token)
    document = stack.table.change_document(job.id, lambda item: claims.fail(item, job.token, error, retry))
    if document:
        announce(document, stack)


def abandon(notice: Notice, message_id: str, error: Failure, fate: Fate, stack: Stack) -> DocumentItem | None:
    """End what waits for this message. Returns the document of its key, if it has one."""
    before = stack.table.upload(notice.key)
    id = notice.id or (before.id if before else None)
    document = stack.table.document(id) if id else None
    if document and (claim := document.open_claim()):
        is_ours = claim.stage == "reading" and claim.owner == message_id
        if is_ours or (claim.stage == "lapsed" and notice.id):
            _drop_claim(Job(id=document.id, token=claim.token), notice, error, stack)
            document = stack.table.document(document.id)
    if notice.id is None:
        if fate != "replaced":
            uploads.register_unread(notice, error, fate == "held", stack)
        settle(notice.key, stack)
        if (after := stack.table.upload(notice.key)) and after.error and after != before:
            count_failure(after.error)
    return document


def _drop_claim(job: Job, notice: Notice, error: Failure, stack: Stack) -> None:
    """If only this key is gone, the sweep reads the document from another."""
    source = uploads.source_of(job.id, stack) if error.code == SourceMissing.code else None
    if source and source.key != notice.key:
        stack.table.change_document(job.id, lambda item: claims.lapse(item, job.token, 0))
    else:
        end_attempt(job, error, stack)
