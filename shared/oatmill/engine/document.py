"""The steps of reading a document. The stack spreads them over functions; the library runs them in a row."""

import hashlib
import os
import shutil
import unicodedata
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir

from msgspec.structs import replace

from oatmill import limits
from oatmill.engine.needs import details_for, settings_for
from oatmill.engine.sampling import in_rounds, sampled
from oatmill.engine.scheduling import PageReader
from oatmill.engine.store import PageStore
from oatmill.engine.workers.jobs import AddDetails, Describe, WriteBatch
from oatmill.engine.workers.pool import WorkerPool
from oatmill.errors import (
    Corrupt,
    Internal,
    InvalidOption,
    OatmillError,
    PasswordRequired,
    Timeout,
    TooLarge,
    Unreadable,
    WrongPassword,
)
from oatmill.export import needs_of
from oatmill.export.interface import Need
from oatmill.formats.detect import detect
from oatmill.formats.interface import Detail
from oatmill.model import (
    DocumentInfo,
    Method,
    PackedPage,
    PageReport,
    PageSummary,
    PageTask,
    ReadSettings,
    Reason,
    SourceFile,
)
from oatmill.options import Options


class OpenDocument:
    def __init__(
        self,
        pool: WorkerPool,
        source: SourceFile,
        info: DocumentInfo,
        options: Options,
        settings: ReadSettings,
    ) -> None:
        self.info, self.pages = info, PageStore()
        self._pool, self._source, self._options, self._settings = pool, source, options, settings
        self._numbers = options.page_numbers(info.page_count)
        if not self._numbers:
            raise InvalidOption(
                f"The option 'pages' is {options.pages!r}, but the last page is {info.page_count}.",
                "Choose pages that the document has.",
            )

    def read_native(self, deadline: float | None = None) -> list[PageTask]:
        """Read what needs no OCR, and return what is left. Until those pages are read, they are unread."""
        self.read([PageTask(number) for number in self._numbers], deadline)
        summaries = self.pages.summaries
        if all(number in summaries and _is_lost(summaries[number]) for number in self._numbers):
            raise Corrupt("The document is damaged or cut off, and none of its pages can be read.")
        tasks, seen, words = [], set[str](), 0
        for number in self._numbers:
            if self._options.max_words and words >= self._options.max_words:
                break
            if number not in summaries:
                self.pages.add(PackedPage(PageSummary(PageReport(number, Method.UNREAD, Reason.OUT_OF_TIME))))
                tasks.append(PageTask(number))
                continue
            summary = summaries[number]
            words += summary.words
            new = tuple(digest for digest in summary.pictures if digest not in seen)
            seen.update(new)
            if summary.awaits_ocr and summary.pictures and not new:
                summary = replace(summary, awaits_ocr=False)
                self.pages.add(replace(self.pages.get(number), summary=summary))
            if summary.is_waiting:
                tasks.append(PageTask(number, ocr=True, pictures=new if summary.pictures else None))
        return sampled(tasks, summaries)

    def read(self, tasks: Sequence[PageTask], deadline: float | None = None) -> None:
        reader = PageReader(self._pool, self._source, self._settings, self.pages, deadline)
        for some in in_rounds(tasks, self.pages):
            reader.read(some, self._word_limit())

    def write_batch(self, tasks: Sequence[PageTask], target: Path) -> None:
        """Write a file for `read_batch` that needs no password and holds little more than these pages."""
        job = WriteBatch(self._source, [task.number for task in tasks], str(target.absolute()))
        try:
            list(self._pool.stream(job, limits.OPEN_SECONDS))
        except Unreadable as error:
            raise _failure("copying its pages", error) from None

    def _word_limit(self) -> Callable[[int], bool] | None:
        limit, summaries = self._options.max_words, self.pages.summaries
        if limit is None:
            return None
        return lambda number: (
            sum(summary.words for other, summary in summaries.items() if other < number) >= limit
        )


@contextmanager
def open_document(
    path: Path,
    options: Options,
    exports: Collection[str],
    passwords: Sequence[str] = (),
    pool: WorkerPool | None = None,
    with_metadata: bool = True,
) -> Iterator[OpenDocument]:
    """`passwords` are tried besides the options' own. The document's `pages` outlive the block.

    The stack reports on each document, so metadata is read unless the caller says it has no use for it.
    """
    pool, needs = pool or WorkerPool(), needs_of([*exports, "metadata"] if with_metadata else exports)
    with _spare_file() as spare:
        settings, details = settings_for(options, needs), details_for(needs)
        source, info = describe(pool, path, options.password, passwords, spare, settings, details)
        info.properties.file_size = path.stat().st_size
        if Need.HASHES in needs:
            info.sha256, info.sha1hex = _hashes(path)
        document = OpenDocument(pool, source, info, options, settings)
        if Need.SOURCE in needs:
            with path.open("rb") as file:
                document.pages.keep_source(file)
        yield document


def read_batch(
    path: Path,
    tasks: Sequence[PageTask],
    options: Options,
    exports: Collection[str],
    deadline: float | None = None,
) -> PageStore:
    """Read the file that `write_batch` made. Pages that there was no time for are left out."""
    pool, pages = WorkerPool(), PageStore()
    with _spare_file() as spare:
        settings = settings_for(options, needs_of([*exports, "metadata"]))
        source, _ = describe(pool, path, None, (), spare, settings, ())
        source.numbers = tuple(task.number for task in tasks)
        reader = PageReader(pool, replace(source, damaged=False), settings, pages, deadline)
        # Natively first, as the whole document was, so that a page whose OCR fails keeps its stamp.
        reader.read([replace(task, ocr=False) for task in tasks if task.ocr])
        # Pages that there was no time for have yet to be checked for damage.
        PageReader(pool, source, settings, pages, deadline).read([task for task in tasks if not task.ocr])
        waiting = [
            task
            for task in tasks
            if task.number in pages.summaries and pages.summaries[task.number].is_waiting
        ]
        for some in in_rounds([replace(task, ocr=True) for task in waiting], pages):
            reader.read(some)
    return pages


@contextmanager
def _spare_file() -> Iterator[Path]:
    """Name the place where a repaired copy may go.

    Its folder is made only then, which spares most documents the cost.
    """
    folder = Path(gettempdir(), f"oatmill-{os.urandom(12).hex()}")
    try:
        yield folder / "repaired.pdf"
    finally:
        if folder.exists():
            shutil.rmtree(folder)


def describe(
    pool: WorkerPool,
    path: Path,
    password: str | None,
    others: Sequence[str],
    spare: Path,
    settings: ReadSettings,
    details: Sequence[Detail],
) -> tuple[SourceFile, DocumentInfo]:
    found = detect(path)
    typed = [password, *others] if password else others
    # The same accented password has different bytes on different systems.
    forms = [
        form for one in typed for form in (one, *(unicodedata.normalize(f, one) for f in ("NFC", "NFD")))
    ]
    job = Describe(
        found.name, str(path.absolute()), list(dict.fromkeys(forms)), str(spare), settings, details
    )
    try:
        return _follow(job, pool)
    except PasswordRequired:
        if password and found.takes_password:
            raise WrongPassword(f"The password does not open the {found.name.upper()}.") from None
        raise


def _follow(first: Describe, pool: WorkerPool) -> tuple[SourceFile, DocumentInfo]:
    """Run the job. If a detail costs the worker its life, warn of it, and have another read the rest."""
    job: Describe | AddDetails = first
    known: tuple[SourceFile, DocumentInfo] | None = None
    waiting = deque(first.details)
    while True:
        try:
            for answer in pool.stream(job, limits.OPEN_SECONDS, limits.NATIVE_PAGE_SECONDS):
                if known:
                    waiting.popleft()
                known = answer
        except Unreadable as error:
            if known is None:
                raise _failure("opening it", error) from None
            if waiting:
                lost = waiting.popleft()
                known[1].info_success &= lost is not Detail.PROPERTIES
                known[1].warnings.append(f"The document's {lost} could not be read: {error}.")
        assert known
        if not waiting:
            return known
        job = AddDetails(*known, tuple(waiting))


def _failure(step: str, error: Unreadable) -> OatmillError:
    if error.reason is Reason.TIMEOUT:
        return Timeout(
            f"The document took too long: {step} needs more than {limits.OPEN_SECONDS:.0f} seconds."
        )
    if error.reason is Reason.OUT_OF_MEMORY:
        return TooLarge(f"The document is too large: {step} needs more memory than a worker has.")
    return Internal(f"The document's reader failed while {step}: {error}.")


def _is_lost(page: PageSummary) -> bool:
    return page.report.reason is Reason.DAMAGED and not page.words


def _hashes(path: Path) -> tuple[str, str]:
    sha256, sha1 = hashlib.sha256(), hashlib.sha1(usedforsecurity=False)
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            sha256.update(piece)
            sha1.update(piece)
    return sha256.hexdigest(), sha1.hexdigest()
