"""Show in the receipts how many pages of an attempt are done."""

from itertools import islice

from oatmill.cloud.messages import Job
from oatmill.cloud.steps import claims
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.receipts import refresh_receipt

# Each batch rewrites this many stored receipts at most. The API draws any key's afresh.
MAX_RECEIPTS = 10


def note_batch(job: Job, batch: int, pages_done: int, stack: Stack) -> None:
    document = stack.table.change_document(
        job.id, lambda item: claims.advance(item, job.token, batch, pages_done)
    )
    if claims.holder(document, job.token):
        show_progress(job.id, stack)


def show_progress(id: str, stack: Stack) -> None:
    for key in islice(stack.table.linked_keys(id), MAX_RECEIPTS):
        refresh_receipt(key, stack)
