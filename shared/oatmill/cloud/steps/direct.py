"""Read one page for a caller who waits."""

import io
import time
from contextlib import closing

from oatmill.cloud.messages import DirectBatch, DirectRequest, DirectResult
from oatmill.cloud.scratch import nameless_file
from oatmill.cloud.storage.items import Failure
from oatmill.engine.document import read_batch
from oatmill.errors import OatmillError, Timeout
from oatmill.model import PageTask
from oatmill.ocr import DEFAULT_ENGINE, ENGINES, installed_languages
from oatmill.options import Options


def answer(request: DirectRequest) -> DirectResult:
    try:
        if request.direct is None:
            ENGINES[DEFAULT_ENGINE].version()
            return DirectResult(languages=[*installed_languages()])
        return DirectResult(pages=_read(request.direct, time.monotonic() + request.seconds))
    except OatmillError as error:
        return DirectResult(error=Failure.of(error))


def _read(batch: DirectBatch, deadline: float) -> bytes:
    tasks, output = [PageTask(batch.number, True, batch.pictures)], io.BytesIO()
    with (
        nameless_file(batch.file) as path,
        closing(read_batch(path, tasks, Options(**batch.options), batch.exports, deadline)) as pages,
    ):
        pages.dump(output)
    if time.monotonic() >= deadline:
        raise Timeout("OCR did not finish in time.")
    return output.getvalue()
