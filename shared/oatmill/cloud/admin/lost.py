"""The sweep's search for attempts that have died without a word."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from oatmill.cloud.admin.chores import NO_SOURCE, Plan
from oatmill.cloud.messages import Chore, Job, Notice
from oatmill.cloud.steps import claims
from oatmill.cloud.steps.abandon import end_attempt, end_execution
from oatmill.cloud.steps.announce import announce
from oatmill.cloud.steps.leases import WORKFLOW_LEASE_SECONDS
from oatmill.cloud.steps.retries import MAX_RETRIES
from oatmill.cloud.storage import uploads
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import Failure
from oatmill.errors import Internal, SourceMissing

# A younger execution is left to its own status event.
WATCH_AFTER_SECONDS = 1200
# Step Functions describes 250 executions in a burst, and then 10 a second.
MAX_WATCHED = 200


def suspect_attempts(now: int, stack: Stack) -> Iterator[Callable[[], Plan | None]]:
    """Yield a check of every attempt whose lease has run out, and of the oldest of the others.

    Thousands may be waiting for OCR. Since they end roughly in order, a dead one becomes the oldest.
    """
    expired = set()
    for id in stack.table.claimed(now + 1):
        expired.add(id)
        yield partial(_check, id, now, stack)
    leased = stack.table.claimed(now + WORKFLOW_LEASE_SECONDS - WATCH_AFTER_SECONDS)
    for id in islice((id for id in leased if id not in expired), MAX_WATCHED):
        yield partial(_check, id, now, stack)


def _check(id: str, now: int, stack: Stack) -> Plan | None:
    document = stack.table.document(id)
    if not document or not (claim := document.claim):
        return None
    job, chore = Job(id=id, token=claim.token), partial(Chore, cause="lost", subject=id)
    lease_left = (document.lease_until or 0) - now
    if claim.stage == "ended":
        return chore(action="announce"), partial(announce, document, stack)
    if lease_left > 0:
        if claim.stage != "running" or lease_left > WORKFLOW_LEASE_SECONDS - WATCH_AFTER_SECONDS:
            return None
        if (status := stack.workflow_status(job)) == "RUNNING":
            return None
        if status:
            return chore(action="fail", note=status), partial(end_execution, job, status, stack)
    if document.failures >= MAX_RETRIES:
        error = Failure.of(Internal("Every attempt to read the document died.", "See the stack's log."))
        return chore(action="fail", note="it died too often"), partial(end_attempt, job, error, stack)
    if notice := uploads.source_of(id, stack):
        return chore(action="queue"), partial(_hand_on, job, notice, now, stack)
    error = Failure.of(
        SourceMissing("The file was deleted or replaced while it was read.", "Upload it again.")
    )
    return chore(action="fail", note=NO_SOURCE), partial(end_attempt, job, error, stack)


def _hand_on(job: Job, notice: Notice, now: int, stack: Stack) -> None:
    stack.table.change_document(job.id, lambda item: claims.lapse(item, job.token, 0))
    stack.enqueue(notice)
    # However long the queue is, the next runs need not add to it.
    stack.table.change_document(
        job.id, lambda item: claims.lapse(item, job.token, now + WORKFLOW_LEASE_SECONDS)
    )
