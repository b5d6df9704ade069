"""Reading a document while its sender waits, and giving its exports as JSON values."""

import time
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from threading import Timer
from typing import Any, NamedTuple

from msgspec import Raw

from oatmill.api.replies import MAX_REPLY_BYTES, USE_UPLOADS, reply_too_large
from oatmill.cloud.scratch import nameless_file
from oatmill.cloud.steps.fanout import read_remotely
from oatmill.cloud.storage.clients import Stack
from oatmill.engine.assembly import Assembly
from oatmill.engine.document import open_document
from oatmill.engine.sampling import in_rounds
from oatmill.engine.workers.pool import Cancelled, WorkerPool
from oatmill.errors import Timeout, TooLarge
from oatmill.export import EXPORTS, JSON, JSON_LINES
from oatmill.export.interface import Export
from oatmill.model import Metadata
from oatmill.options import Options

_NO_TIME = "The document needs more time than this route has."


class Reading(NamedTuple):
    metadata: Metadata
    exports: dict[str, Any]
    pages_with_columns: list[int]


def read(
    content: bytes, options: Options, exports: Collection[str], deadline: float, stack: Stack
) -> Reading:
    with (
        nameless_file(content) as path,
        _pool_until(deadline) as pool,
        open_document(path, options, exports, pool=pool) as document,
        closing(document.pages),
    ):
        for tasks in filter(None, in_rounds(document.read_native(), document.pages)):
            try:
                read_remotely(document, tasks, options, exports, deadline, stack)
            except (Timeout, TooLarge) as error:
                raise type(error)(error.message, USE_UPLOADS) from None
        assembly = Assembly(document.info, document.pages, options).prepare(exports, pool)
        values = {name: _as_value(EXPORTS[name], _files(assembly, name, deadline)) for name in exports}
        in_columns = [page.report.page_number for page in assembly.pages if page.has_columns]
        return Reading(assembly.metadata, values, in_columns)


@contextmanager
def _pool_until(deadline: float) -> Iterator[WorkerPool]:
    """The engine's own limits are longer than the gateway's patience, so its workers are stopped."""
    pool = WorkerPool()
    timer = Timer(deadline - time.monotonic(), pool.cancel)
    timer.start()
    try:
        yield pool
    except Cancelled:
        raise Timeout(_NO_TIME, USE_UPLOADS) from None
    finally:
        timer.cancel()
        # A page may still be on its way to OCR, and the file's path will soon be another request's.
        pool.cancel()


def _files(assembly: Assembly, export: str, deadline: float) -> list[bytearray]:
    files, size = [], 0
    for _, pieces in assembly.files(export):
        files.append(file := bytearray())
        for piece in pieces:
            file += piece
            size += len(piece)
            if size > MAX_REPLY_BYTES:
                raise reply_too_large()
            if time.monotonic() > deadline:
                raise Timeout(_NO_TIME, USE_UPLOADS)
    return files


def _as_value(export: Export, files: list[bytearray]) -> Any:
    values = [_file_as_value(export, bytes(file)) for file in files]
    return values if export.may_be_several else values[0] if values else None


def _file_as_value(export: Export, content: bytes) -> Any:
    """JSON goes into the reply as it was written, and a binary file in base64."""
    if export.media_type == JSON_LINES:
        return [Raw(line) for line in content.splitlines()]
    if export.media_type == JSON:
        return Raw(content)
    return content.decode() if export.is_text else content
