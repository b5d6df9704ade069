"""Whether the API can really use what it depends on."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from time import monotonic

from oatmill.cloud.steps.ocr_calls import OcrNotReady, probe_ocr
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.telemetry import logger

_OCR = "the OCR function"


def unreachable_parts(deadline: float, stack: Stack) -> list[str]:
    """Raises `OcrNotReady` if nothing else is wrong."""
    # Clients are made here: a session is not safe for threads.
    s3, table, functions, settings = stack.s3, stack.table, stack.functions, stack.settings
    probes: dict[str, Callable[[], object]] = {
        "the upload bucket": lambda: s3.head_bucket(Bucket=settings.upload_bucket),
        "the results bucket": lambda: s3.head_bucket(Bucket=settings.results_bucket),
        "the table": lambda: table.document("probe"),
        _OCR: lambda: probe_ocr(functions, settings.ocr_function, deadline),
    }
    threads = ThreadPoolExecutor(len(probes))
    tried = {name: threads.submit(probe) for name, probe in probes.items()}
    wait(tried.values(), deadline - monotonic())
    threads.shutdown(wait=False)
    causes = {name: future.exception() if future.done() else TimeoutError() for name, future in tried.items()}
    failed = {name: repr(cause) for name, cause in causes.items() if cause}
    if len(failed) == 1 and isinstance(cause := causes[_OCR], OcrNotReady):
        raise cause
    if failed:
        logger.error("A probe failed", causes=failed)
    return list(failed)
