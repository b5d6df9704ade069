"""An attempt's life, as pure changes to its document's item: reading, running, ended, released."""

from collections.abc import Mapping
from typing import Any

from oatmill.cloud.steps.retries import next_try
from oatmill.cloud.storage.items import Claim, DocumentItem, Failure
from oatmill.errors import OcrUnavailable, PasswordRequired, SourceMissing


def take(
    document: DocumentItem, claim: Claim, now: int, lease_until: int, again: bool = False
) -> DocumentItem | None:
    """Begin an attempt, if the document needs one or is to be read `again`, and no other is alive."""
    if held := document.claim:
        redelivered = held.owner == claim.owner and held.stage == "reading"
        expired = held.stage == "lapsed" or (document.lease_until or 0) <= now
        if held.token == claim.token or held.stage == "ended" or not (redelivered or expired):
            return None
        failures = document.failures + expired
    elif _worth_reading(document, claim) or (again and document.trigger != claim.trigger):
        failures = document.failures if document.fingerprint == claim.fingerprint else 0
    else:
        return None
    begun = {
        "status": document.status if document.revision else "processing",
        "attempt": document.attempt + 1,
        "correlation_id": claim.token,
        "claim": claim.model_copy(
            update={"replaces": document.revision, "is_first": document.fingerprint is None}
        ),
        "lease_until": lease_until,
        "failures": failures,
        "due": None,
    }
    return document.model_copy(update=begun)


def holder(document: DocumentItem | None, token: str) -> Claim | None:
    """Return the document's claim, if it is this attempt's and the attempt may still publish."""
    claim = document.open_claim() if document else None
    return claim if claim and claim.token == token else None


def revision_of(document: DocumentItem, claim: Claim) -> str:
    return f"{claim.fingerprint}-{document.attempt}"


def hand_over(
    document: DocumentItem | None, token: str, batches: int, pages: int, pages_done: int, lease_until: int
) -> DocumentItem | None:
    """The parts are stored, and the workflow may start."""
    if not document or not (claim := holder(document, token)):
        return None
    running = claim.model_copy(
        update={"stage": "running", "batches": batches, "pages": pages, "pages_done": {"native": pages_done}}
    )
    return document.model_copy(update={"claim": running, "lease_until": lease_until})


def advance(document: DocumentItem | None, token: str, batch: int, pages_done: int) -> DocumentItem | None:
    """A batch has stored so many pages."""
    if not document or not (claim := holder(document, token)):
        return None
    further = claim.model_copy(update={"pages_done": {**claim.pages_done, str(batch): pages_done}})
    return document.model_copy(update={"claim": further})


def publish(
    document: DocumentItem | None, token: str, summary: Mapping[str, Any], retry: bool = False
) -> DocumentItem | None:
    """Point to the attempt's revision, whose files must all exist. With `retry`, another may read more."""
    if not document or not (claim := holder(document, token)):
        return None
    result = {**summary, "revision": revision_of(document, claim), "error": None}
    failures = document.failures + 1 if retry else 0
    return _end(
        document, claim, {**result, "failures": failures, "due": next_try(failures) if retry else None}
    )


def fail(
    document: DocumentItem | None, token: str, error: Failure, retry: bool = True
) -> DocumentItem | None:
    """End without a result. An earlier one stays published. With `retry`, a passing failure is retried."""
    if not document or not (claim := holder(document, token)):
        return None
    status = document.status if document.revision else "failed"
    failures = document.failures + 1
    due = next_try(failures) if retry and error.passing else None
    return _end(document, claim, {"status": status, "error": error, "failures": failures, "due": due})


def release(document: DocumentItem | None, token: str) -> DocumentItem | None:
    """The end has been announced."""
    if not document or not document.claim or document.claim.token != token:
        return None
    return document.model_copy(update={"claim": None, "lease_until": None})


def expire(document: DocumentItem | None) -> DocumentItem | None:
    """The attempt is known to be dead, so the next need not wait for its lease."""
    return document.model_copy(update={"lease_until": 0}) if document and document.claim else None


def lapse(document: DocumentItem | None, token: str, lease_until: int) -> DocumentItem | None:
    """Any notice may take the attempt over. The sweep queues one when this lease runs out."""
    if not document or not (claim := holder(document, token)):
        return None
    lapsed = claim.model_copy(update={"stage": "lapsed"})
    return document.model_copy(update={"claim": lapsed, "lease_until": lease_until})


def _end(document: DocumentItem, claim: Claim, outcome: Mapping[str, Any]) -> DocumentItem:
    ended = claim.model_copy(update={"stage": "ended"})
    origin = claim.model_dump(include={"fingerprint", "baseline", "trigger"})
    return document.model_copy(update={**outcome, **origin, "claim": ended})


def _worth_reading(document: DocumentItem, claim: Claim) -> bool:
    if document.fingerprint != claim.fingerprint:
        return True
    if document.error is None or document.trigger == claim.trigger:
        return False
    # Uploading again is how someone retries, having added a password or a language.
    mendable = (PasswordRequired.code, OcrUnavailable.code, SourceMissing.code)
    return document.error.passing or document.error.code in mendable
