"""Tell everyone who waits that an attempt has ended."""

import time

from oatmill.cloud.steps import claims
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import DocumentItem
from oatmill.cloud.storage.receipts import refresh_receipt
from oatmill.cloud.telemetry import count_failure, logger, metrics


def announce(document: DocumentItem, stack: Stack) -> None:
    """Write the receipts and send the event. The claim goes last, so an unfinished announcement shows."""
    claim = document.claim
    if claim is None or claim.stage != "ended":
        return
    for key in stack.table.linked_keys(document.id):
        refresh_receipt(key, stack)
    if claim.replaces and claim.replaces != document.revision:
        stack.table.note_superseded(document.id, claim.replaces, int(time.time()))
    stack.send_event(document)
    stack.table.change_document(document.id, lambda item: claims.release(item, claim.token))

    code = document.error.code if document.error else None
    logger.info("Ended", id=document.id, status=document.status, revision=document.revision, code=code)
    if document.error:
        count_failure(document.error)
    else:
        metrics.add_metric(document.status.capitalize(), "Count", 1)
        metrics.add_metric("Pages", "Count", document.pages or 0)
        metrics.add_metric("OcrPages", "Count", document.ocr_page_count or 0)
