"""Reading one source, or many."""

import logging
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeVar, cast, overload

from oatmill.engine.assembly import Assembly
from oatmill.engine.document import open_document
from oatmill.engine.workers.pool import WorkerPool
from oatmill.errors import InvalidOption, OatmillError, system_faults_named
from oatmill.export import parse_exports
from oatmill.library.choice import Choice
from oatmill.library.result import Result
from oatmill.library.sources import Given, Source, expand, one_source
from oatmill.options import Options, parse_options

T = TypeVar("T")

# With these read, every export but fields, textract, html, thumbnail and searchable can be made.
_USUAL_EXPORTS = ("oats", "text", "metadata")


@dataclass(frozen=True)
class Failure:
    """A document that `extract_many` could not read."""

    source: str
    code: str
    message: str
    remedy: str


def extract(
    source: Given, *, exports: str | Iterable[str] = _USUAL_EXPORTS, jobs: int = 1, **options: Any
) -> Result:
    """Read one PDF, DOCX or picture from a path, a URL, a bucket's key, bytes or a binary file.

    Raises `OatmillError`. Naming only the `exports` that you need saves the work for the others.
    `jobs` is the number of processes that share the pages. Safe to call from several threads.
    """
    found, wanted = one_source(source), parse_exports(exports)
    return Result(found.uri, read_source(found, parse_options(options), wanted, _pool(jobs)), wanted)


@overload
def extract_many(
    sources: Given | Iterable[Given],
    *,
    select: Callable[[Result], T],
    on_error: Callable[[Failure], object],
    **more: Any,
) -> Iterator[T]: ...
@overload
def extract_many(
    sources: Given | Iterable[Given], *, select: Callable[[Result], T], **more: Any
) -> Iterator[T | Failure]: ...
@overload
def extract_many(
    sources: Given | Iterable[Given], *, on_error: Callable[[Failure], object], **more: Any
) -> Iterator[Result]: ...
@overload
def extract_many(sources: Given | Iterable[Given], **more: Any) -> Iterator[Result | Failure]: ...
def extract_many(
    sources: Given | Iterable[Given],
    *,
    recursive: bool = False,
    select: Callable[[Result], Any] | None = None,
    on_error: Callable[[Failure], object] | None = None,
    exports: str | Iterable[str] = _USUAL_EXPORTS,
    jobs: int = 1,
    **options: Any,
) -> Iterator[Any]:
    """Read files, folders, URLs and buckets' prefixes, yielding a result for each document, in order.

    A document that fails yields a `Failure`, or is handed to `on_error`, and the rest go on.
    With `select`, what it makes of each result is yielded in the result's place.
    At the end, the logger `oatmill` warns of the files in folders that were passed over.
    """
    parsed, wanted, pool = parse_options(options), parse_exports(exports), _pool(jobs)
    is_one = isinstance(sources, str | bytes | bytearray | memoryview | PathLike) or hasattr(sources, "read")
    choice = Choice()
    found = expand(cast(Iterable[Given], [sources] if is_one else sources), recursive, choice)

    def read(source: Source) -> Result | Failure:
        try:
            return Result(source.uri, read_source(source, parsed, wanted, pool), wanted)
        except OatmillError as error:
            return Failure(source.uri, error.code, error.message, error.remedy)

    def outcomes() -> Iterator[Any]:
        with closing(each_source(found, read, pool)) as ended:
            for outcome in ended:
                if isinstance(outcome, Result):
                    yield select(outcome) if select else outcome
                elif on_error:
                    on_error(outcome)
                else:
                    yield outcome
        if account := choice.account():
            logging.getLogger("oatmill").warning(account)

    return outcomes()


@system_faults_named()
def read_source(source: Source, options: Options, exports: Collection[str], pool: WorkerPool) -> Assembly:
    with (
        source.fetch() as path,
        open_document(path, options, exports, pool=pool, with_metadata=False) as document,
    ):
        try:
            document.read(document.read_native())
            return Assembly(document.info, document.pages, options).prepare(exports, pool)
        except BaseException:
            document.pages.close()
            raise


def each_source(sources: Iterable[Source], work: Callable[[Source], T], pool: WorkerPool) -> Generator[T]:
    """`map`, with as many sources under way as keep the pool busy, and few results waiting."""
    if pool.size == 1:
        yield from map(work, sources)
        return
    waiting = deque[Future[T]]()
    # One thread more than workers, since a thread also spends time on assembling.
    with ThreadPoolExecutor(pool.size + 1) as threads:
        try:
            for source in sources:
                waiting.append(threads.submit(work, source))
                if len(waiting) > 4 * pool.size:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BaseException:
            pool.cancel()
            threads.shutdown(cancel_futures=True)
            raise


def _pool(jobs: int) -> WorkerPool:
    if not isinstance(jobs, int) or jobs < 1:
        raise InvalidOption(f"Bad value {jobs!r} for 'jobs'.", "Give a whole number of 1 or more.")
    return WorkerPool(jobs)
