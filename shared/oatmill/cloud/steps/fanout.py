"""Reading a document's scanned pages side by side, in the OCR function, while a client waits."""

import io
import time
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from oatmill.cloud.messages import DirectBatch
from oatmill.cloud.scratch import nameless_file
from oatmill.cloud.steps.ocr_calls import call_ocr
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.telemetry import logger
from oatmill.engine.document import OpenDocument
from oatmill.errors import Corrupt, Internal, Timeout, TooLarge
from oatmill.model import PageTask
from oatmill.options import Options

# At about 2 s a page, a lane can read no more before the gateway gives up.
MAX_PAGES_A_LANE = 12


def read_remotely(
    document: OpenDocument,
    tasks: Sequence[PageTask],
    options: Options,
    exports: Collection[str],
    deadline: float,
    stack: Stack,
) -> None:
    """Add the pages to the document's. One whose call fails stays unread; running out of time raises."""
    lanes, client = stack.settings.ocr_concurrency, stack.functions
    # With a word limit, the first pages may be enough.
    if options.max_words is None and len(tasks) > lanes * MAX_PAGES_A_LANE:
        raise Timeout(f"{len(tasks)} pages need OCR, and there is time for {lanes * MAX_PAGES_A_LANE}.")

    def read(task: PageTask) -> bytes:
        with nameless_file() as path:
            document.write_batch([task], path)
            file = path.read_bytes()
        batch = DirectBatch(
            file=file,
            number=task.number,
            pictures=task.pictures,
            options=options.stored(),
            exports=[*exports],
        )
        return call_ocr(client, stack.settings.ocr_function, batch, deadline)

    threads = ThreadPoolExecutor(lanes)
    calls = {threads.submit(read, task): task.number for task in tasks}
    waiting = {task.number for task in tasks}
    try:
        for call in as_completed(calls, deadline - time.monotonic()):
            try:
                document.pages.load(io.BytesIO(call.result()))
            except TooLarge:
                # A scan that is too large to send for a check has its own text.
                if document.pages.summaries[calls[call]].awaits_ocr:
                    raise
            except (Corrupt, Internal) as error:
                logger.warning("The page stays unread", page=calls[call], code=error.code)
            waiting.remove(calls[call])
            if waiting and _has_enough(document, min(waiting), options.max_words):
                return
    except TimeoutError:
        raise Timeout(f"OCR did not finish {len(waiting)} of {len(tasks)} pages in time.") from None
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _has_enough(document: OpenDocument, before: int, max_words: int | None) -> bool:
    words = sum(summary.words for number, summary in document.pages.summaries.items() if number < before)
    return max_words is not None and words >= max_words
