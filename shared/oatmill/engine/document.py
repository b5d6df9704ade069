"""The steps of reading a document. The stack spreads them over functions; the library runs them in a row."""

import hashlib
import os
import shutil
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir

from msgspec.structs import replace

from oatmill import limits
from oatmill.engine.needs import needs_hashes, settings_for
from oatmill.engine.reading import PageReader
from oatmill.engine.store import PageStore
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
from oatmill.formats.sniff import sniff
from oatmill.model import (
    DocumentInfo,
    PackedPage,
    PageReport,
    PageSummary,
    PageTask,
    ReadSettings,
    SourceFile,
)
from oatmill.options import Options

_NO_TIME = "out_of_time"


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
        heads = self.pages.heads
        if all(number in heads and _is_lost(heads[number]) for number in self._numbers):
            raise Corrupt("The document is damaged or cut off, and none of its pages can be read.")
        tasks, seen, words = [], set[str](), 0
        for number in self._numbers:
            if self._options.max_words and words >= self._options.max_words:
                break
            if number not in heads:
                self.pages.add(PackedPage(PageSummary(PageReport(number, "unread", _NO_TIME))))
                tasks.append(PageTask(number))
                continue
            head = heads[number]
            words += head.words
            new = tuple(digest for digest in head.pictures if digest not in seen)
            seen.update(new)
            if head.awaits_ocr and head.pictures and not new:
                part = self.pages.get(number)
                part.page.awaits_ocr = False
                self.pages.add(part)
            elif head.awaits_ocr:
                tasks.append(PageTask(number, ocr=True, pictures=new or None))
        return tasks

    def read(self, tasks: Sequence[PageTask], deadline: float | None = None) -> None:
        reader = PageReader(self._pool, self._source, self._settings, self.pages, deadline)
        reader.read(tasks, self._word_limit())

    def write_batch(self, tasks: Sequence[PageTask], target: Path) -> None:
        """A file for `read_batch` that needs no password and holds little more than these pages."""
        if self.info.kind == "docx":
            shutil.copyfile(self._source.path, target)
            return
        numbers = [task.number for task in tasks]
        try:
            self._pool.call("write_pages", limits.OPEN_SECONDS, self._source, numbers, str(target.absolute()))
        except Unreadable as error:
            raise _failure("copying its pages", error) from None

    def _word_limit(self) -> Callable[[int], bool] | None:
        limit, heads = self._options.max_words, self.pages.heads
        if limit is None:
            return None
        return lambda number: sum(head.words for other, head in heads.items() if other < number) >= limit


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
    pool, exports = pool or WorkerPool(), {*exports, "metadata"} if with_metadata else exports
    with _spare_file() as spare:
        settings = settings_for(options, exports)
        source, info = _describe(pool, path, options.password, passwords, spare, settings)
        info.properties.file_size = path.stat().st_size
        if needs_hashes(exports):
            info.sha256, info.sha1hex = _hashes(path)
        details = {
            "outline": settings.elements and info.kind == "pdf",
            "properties": "metadata" in exports or "html" in exports,
            "thumbnail": "thumbnail" in exports,
        }
        for detail in filter(details.get, details):
            try:
                info = pool.call("add_details", limits.NATIVE_PAGE_SECONDS, source, info, detail)
            except Unreadable as error:
                info.info_success &= detail != "properties"
                info.warnings.append(f"The document's {detail} could not be read: {error.reason}.")
        yield OpenDocument(pool, source, info, options, settings)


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
        settings = settings_for(options, {*exports, "metadata"})
        source, _ = _describe(pool, path, None, (), spare, settings)
        source.numbers = tuple(task.number for task in tasks)
        reader = PageReader(pool, replace(source, damaged=False), settings, pages, deadline)
        # Natively first, as the whole document was, so that a page whose OCR fails keeps its stamp.
        reader.read([replace(task, ocr=False) for task in tasks if task.ocr])
        # Pages that there was no time for have yet to be checked for damage.
        PageReader(pool, source, settings, pages, deadline).read([task for task in tasks if not task.ocr])
        waiting = [
            task for task in tasks if task.number in pages.heads and pages.heads[task.number].awaits_ocr
        ]
        reader.read([replace(task, ocr=True) for task in waiting])
    return pages


@contextmanager
def _spare_file() -> Iterator[Path]:
    """Where a repaired copy may go. Its folder is made only then, which spares most documents the cost."""
    folder = Path(gettempdir(), f"oatmill-{os.urandom(12).hex()}")
    try:
        yield folder / "repaired.pdf"
    finally:
        if folder.exists():
            shutil.rmtree(folder)


def _describe(
    pool: WorkerPool,
    path: Path,
    password: str | None,
    others: Sequence[str],
    spare: Path,
    settings: ReadSettings,
) -> tuple[SourceFile, DocumentInfo]:
    given = SourceFile(sniff(path), str(path.absolute()))
    typed = [password, *others] if password else others
    # The same accented password has different bytes on different systems.
    forms = [
        form for one in typed for form in (one, *(unicodedata.normalize(f, one) for f in ("NFC", "NFD")))
    ]
    try:
        opened: tuple[SourceFile, DocumentInfo] = pool.call(
            "describe",
            limits.OPEN_SECONDS,
            given,
            list(dict.fromkeys(forms)),
            str(spare),
            settings.keeps_words,
        )
    except PasswordRequired:
        if password and given.kind == "pdf":
            raise WrongPassword("The password does not open the PDF.") from None
        raise
    except Unreadable as error:
        raise _failure("opening it", error) from None
    return opened


def _failure(step: str, error: Unreadable) -> OatmillError:
    if error.reason == "timeout":
        return Timeout(
            f"The document took too long: {step} needs more than {limits.OPEN_SECONDS:.0f} seconds."
        )
    if error.reason == "out_of_memory":
        return TooLarge(f"The document is too large: {step} needs more memory than a worker has.")
    return Internal(f"The document's reader failed while {step}: {error.reason}.")


def _is_lost(page: PageSummary) -> bool:
    return page.report.reason == "damaged" and not page.words


def _hashes(path: Path) -> tuple[str, str]:
    sha256, sha1 = hashlib.sha256(), hashlib.sha1(usedforsecurity=False)
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            sha256.update(piece)
            sha1.update(piece)
    return sha256.hexdigest(), sha1.hexdigest()
