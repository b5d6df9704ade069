"""The scheduled run: lost attempts, passing failures, missed uploads, stale results and old revisions.

Each chore takes its subject out of the index that found it. So a run keeps no place: the next one goes
on where the budget ran out, and finds nothing once all is done.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from oatmill.cloud.admin.chores import NO_SOURCE, Plan
from oatmill.cloud.admin.erase import discard_revision, erase
from oatmill.cloud.admin.lost import suspect_attempts
from oatmill.cloud.admin.migration import list_old_uploads
from oatmill.cloud.admin.reprocess import request_again
from oatmill.cloud.admin.unseen import unseen_objects
from oatmill.cloud.messages import Cause, Chore, SweepReport, SweepRequest
from oatmill.cloud.recipe import baseline_of
from oatmill.cloud.steps import claims
from oatmill.cloud.storage import uploads
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import DocumentItem
from oatmill.cloud.storage.table import if_unchanged
from oatmill.cloud.telemetry import logger, metrics

RESERVE_SECONDS = 20
# Keeps the report inside Lambda's reply.
MAX_BUDGET = 10_000


def sweep(request: SweepRequest, deadline: float, stack: Stack) -> SweepReport:
    report = SweepReport()
    budget = min(request.budget or len(request.ids) or stack.settings.reprocess_budget, MAX_BUDGET)
    if not (request.ids or request.dry_run):
        with _counting_errors(report):
            report.finished = list_old_uploads((time.monotonic() + deadline) / 2, stack)
    asked = (partial(_asked, id, stack) for id in request.ids)
    for find_plan in asked if request.ids else _suspects(int(time.time()), request.dry_run, stack):
        logger.set_correlation_id(None)
        with _counting_errors(report):
            plan = find_plan()
            if (plan and len(report.chores) == budget) or time.monotonic() > deadline - RESERVE_SECONDS:
                report.finished = False
                break
            if plan:
                chore, act = plan
                if not request.dry_run:
                    act()
                    logger.info("Swept", **chore.model_dump())
                report.chores.append(chore)
    return report


@contextmanager
def _counting_errors(report: SweepReport) -> Iterator[None]:
    """One document must not hold up the rest, run after run."""
    try:
        yield
    except Exception:
        logger.exception("A chore failed")
        metrics.add_metric("Faults", "Count", 1)
        report.errors += 1


def _suspects(now: int, dry_run: bool, stack: Stack) -> Iterator[Callable[[], Plan | None]]:
    table, baseline = stack.table, baseline_of(stack.settings)
    yield from suspect_attempts(now, stack)
    for id in table.half_erased(now):
        yield partial(_half_erased, id, stack)
    for key in table.due_uploads(now):
        yield partial(_due_upload, key, now, stack)
    for id in table.due_documents(now):
        yield partial(_due_document, id, now, stack)
    yield from unseen_objects(now, dry_run, stack)
    for id in table.stale(baseline):
        yield partial(_stale, id, baseline, stack)
    if days := stack.settings.superseded_days:
        for id, revision in table.superseded(now - days * 86400):
            yield partial(_superseded, id, revision, stack)


def _half_erased(id: str, stack: Stack) -> Plan | None:
    if not stack.table.erasures.is_erasing(id):
        return None
    return Chore(cause="erasing", action="delete", subject=id), partial(erase, id, stack)


def _due_upload(key: str, now: int, stack: Stack) -> Plan | None:
    upload = stack.table.upload(key)
    if not upload or upload.due is None or upload.due > now:
        return None

    def act() -> None:
        stack.enqueue(uploads.notice_of(upload))
        stack.table.change_upload(key, partial(if_unchanged, upload, {"due": None}))

    return Chore(cause="retry", action="queue", subject=key), act


def _due_document(id: str, now: int, stack: Stack) -> Plan | None:
    document = stack.table.document(id)
    if not document or document.claim or document.due is None or document.due > now:
        return None
    # Named after the attempt, so that a run that dies before its mark does not cause a second reading.
    return _read_again(document, "retry", f"retry-{document.attempt}", {"due": None}, stack)


def _stale(id: str, baseline: str, stack: Stack) -> Plan | None:
    document = stack.table.document(id)
    if not document or document.claim or document.baseline == baseline:
        return None
    return _read_again(document, "stale", None, {"baseline": baseline}, stack)


def _read_again(
    document: DocumentItem, cause: Cause, again: str | None, mark: dict[str, Any], stack: Stack
) -> Plan:
    notice = uploads.source_of(document.id, stack)

    def act() -> None:
        if notice:
            stack.enqueue(notice.model_copy(update={"again": again}))
        stack.table.change_document(document.id, partial(if_unchanged, document, mark))

    if notice:
        return Chore(cause=cause, action="queue", subject=document.id), act
    return Chore(cause=cause, action="leave", subject=document.id, note=NO_SOURCE), act


def _superseded(id: str, revision: str, stack: Stack) -> Plan:
    def act() -> None:
        # A document that was erased and uploaded again may count its attempts from 1, and have this name.
        document = stack.table.document(id)
        claim = document.open_claim() if document else None
        if document and revision not in (document.revision, claim and claims.revision_of(document, claim)):
            discard_revision(id, revision, stack)
        stack.table.forget_revision(id, revision)

    return Chore(cause="superseded", action="delete", subject=id, note=revision), act


def _asked(id: str, stack: Stack) -> Plan:
    document, chore = stack.table.document(id), partial(Chore, cause="asked", subject=id)
    if document is None:
        note = "no document has this id"
    elif document.open_claim() and (document.lease_until or 0) > time.time():
        note = "it is being read"
    elif not uploads.source_of(id, stack):
        note = NO_SOURCE
    else:
        return chore(action="queue"), partial(request_again, id, stack)
    return chore(action="leave", note=note), lambda: None
