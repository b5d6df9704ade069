"""Read one batch of pages."""

import json
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from oatmill.cloud.messages import BatchRequest, BatchResult
from oatmill.cloud.steps.progress import note_batch
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import Failure
from oatmill.cloud.storage.parts import Batch, Parts
from oatmill.cloud.telemetry import logger
from oatmill.engine.document import open_document, read_batch
from oatmill.engine.store import PageStore
from oatmill.errors import InvalidPageSize, OatmillError, OcrUnavailable, Timeout
from oatmill.limits import NATIVE_PAGE_SECONDS, OCR_PAGE_SECONDS
from oatmill.model import PageTask
from oatmill.options import Options

# Time to finish the page in hand and store the part.
RESERVE_SECONDS = NATIVE_PAGE_SECONDS + OCR_PAGE_SECONDS + 20
# Every batch may return an error, and 250 share 256 KiB of state.
MAX_ERROR_BYTES = 350


def recognize(request: BatchRequest, deadline: float, stack: Stack) -> BatchResult:
    """Store the batch's pages. A failure that another try would not mend is returned, not raised.

    If time runs out, what was read is stored before `Timeout` is raised, and the next try reads the rest.
    """
    parts = Parts(request.job, stack)
    with TemporaryDirectory() as folder, closing(PageStore()) as pages:
        path = Path(folder, "batch")
        batch = parts.batch(request.number, path)
        parts.load_any_pages(request.number, pages)
        try:
            _read_rest(path, batch, pages, deadline - RESERVE_SECONDS)
        except (OcrUnavailable, InvalidPageSize) as error:
            return BatchResult(stored=False, error=_brief(error))
        except OatmillError as error:
            if error.passing:
                raise
            logger.warning("The batch stays unread", batch=request.number, code=error.code)
            return BatchResult(stored=False)
        parts.put_pages(request.number, pages)
        left = {task.number for task in batch.tasks if _is_waiting(task, pages)}
        note_batch(request.job, request.number, len({task.number for task in batch.tasks} - left), stack)
        if left:
            raise Timeout("The batch ran out of time.", "Its next try goes on from here.")
    return BatchResult(stored=True)


def _read_rest(path: Path, batch: Batch, pages: PageStore, deadline: float) -> None:
    left = {place: task for place, task in enumerate(batch.tasks, 1) if _is_waiting(task, pages)}
    if not left:
        return
    if len(left) < len(batch.tasks):
        with open_document(path, Options(), ()) as whole:
            path = path.with_name("rest")
            whole.write_batch([PageTask(place) for place in left], path)
    options = Options(**batch.options)
    with closing(read_batch(path, list(left.values()), options, batch.exports, deadline)) as read:
        for number in read.summaries:
            pages.add(read.get(number))


def _is_waiting(task: PageTask, pages: PageStore) -> bool:
    return task.number not in pages.summaries or pages.summaries[task.number].is_waiting


def _brief(error: OatmillError) -> Failure:
    def cut(text: str) -> str:
        text = text[:MAX_ERROR_BYTES]
        while len(json.dumps(text)) > MAX_ERROR_BYTES:
            text = text[:-1]
        return text

    return Failure(code=error.code, message=cut(error.message), remedy=cut(error.remedy))
