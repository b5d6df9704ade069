"""Tell everyone who waits that an attempt has ended."""

import time

from oatmill.cloud.admin.erase import discard_unpublished
from oatmill.cloud.events import send_document_ended
from oatmill.cloud.steps import claims
from oatmill.cloud.steps.settle import settle
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import DocumentItem
from oatmill.cloud.telemetry import count_failure, logger, metrics


def announce(document: DocumentItem, stack: Stack) -> None:
    """Write the receipts and send the events. The claim goes last, so an unfinished announcement shows."""
    claim = document.claim
    if claim is None or claim.stage != "ended":
        return
    for key in stack.table.linked_keys(document.id):
        settle(key, stack)
    if claim.replaces and claim.replaces != document.revision:
        stack.table.note_superseded(document.id, claim.replaces, int(time.time()))
    if document.error or document.attempt > 1:
        discard_unpublished(document.id, stack)
    send_document_ended(document, stack)
    stack.table.change_document(document.id, lambda item: claims.release(item, claim.token))

    code = document.error.code if document.error else None
    logger.info("Ended", id=document.id, status=document.status, revision=document.revision, code=code)
    if document.error:
        count_failure(document.error)
    else:
        metrics.add_metric(document.status.capitalize(), "Count", 1)
        metrics.add_metric("Pages", "Count", document.pages or 0)
        metrics.add_metric("OcrPages", "Count", document.ocr_page_count or 0)
