"""Share pages out among workers, so that a page that kills its worker costs only itself."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from msgspec.structs import replace

from oatmill import limits
from oatmill.engine.store import PageStore
from oatmill.engine.workers.jobs import ReadPages
from oatmill.engine.workers.pool import WorkerPool
from oatmill.errors import Unreadable
from oatmill.model import (
    Method,
    PackedPage,
    PageReport,
    PageSummary,
    PageTask,
    ReadSettings,
    Reason,
    SourceFile,
)

# PDFium holds on to all it has parsed, so a worker opens the file afresh for each stretch.
MAX_STRETCH_PAGES = 250
# Below this, another worker would spend longer opening the file than it saves.
MIN_STRETCH_PAGES = 25


class PageReader:
    """Reads pages of one file into a store, until the `time.monotonic` deadline."""

    def __init__(
        self,
        pool: WorkerPool,
        source: SourceFile,
        settings: ReadSettings,
        pages: PageStore,
        deadline: float | None,
    ) -> None:
        self._pool, self._source, self._settings, self._pages = pool, source, settings, pages
        self._deadline = float("inf") if deadline is None else deadline

    def read(self, tasks: Sequence[PageTask], enough: Callable[[int], bool] | None = None) -> None:
        """With `enough`, go in order and stop at the first page number of which it holds."""
        stretches = self._stretches(tasks, in_order=enough is not None)
        if enough or self._pool.size == 1 or len(stretches) == 1:
            for stretch in stretches:
                if enough and enough(stretch[0].number):
                    return
                self._read_stretch(stretch)
            return
        with ThreadPoolExecutor(self._pool.size) as threads:
            try:
                list(threads.map(self._read_stretch, stretches))
            except KeyboardInterrupt:
                self._pool.cancel()
                raise

    def _stretches(self, tasks: Sequence[PageTask], in_order: bool) -> list[Sequence[PageTask]]:
        fixed = 1 if any(task.ocr for task in tasks) else MIN_STRETCH_PAGES if in_order else 0
        stretches, start = [], 0
        while left := len(tasks) - start:
            # Ever shorter, so that the workers finish together.
            share = left if self._pool.size == 1 else left // (2 * self._pool.size)
            size = min(fixed or min(max(share, MIN_STRETCH_PAGES), MAX_STRETCH_PAGES), left)
            stretches.append(tasks[start : start + size])
            start += size
        return stretches

    def _read_stretch(self, tasks: Sequence[PageTask]) -> None:
        seconds = limits.NATIVE_PAGE_SECONDS + limits.OCR_PAGE_SECONDS * tasks[0].ocr
        done = 0
        while done < len(tasks) and (left := self._deadline - time.monotonic()) > 0:
            results = self._pool.stream(
                ReadPages(self._source, tasks[done:], self._settings), min(seconds, left)
            )
            try:
                with closing(results):
                    for result in results:
                        if isinstance(result, Reason):
                            self._give_up(tasks[done].number, Unreadable(result))
                        else:
                            self._keep(tasks[done], result)
                        done += 1
                        if done < len(tasks) and time.monotonic() > self._deadline:
                            return
            except Unreadable as error:
                if done < len(tasks) and time.monotonic() < self._deadline:
                    self._give_up(tasks[done].number, error)
                done += 1

    def _keep(self, task: PageTask, page: bytes) -> None:
        before = self._pages.summaries.get(task.number)
        is_counted = before is not None and not before.awaits_ocr
        self._pool.pages_read += not (self._pages.add_encoded(page).awaits_ocr or is_counted)

    def _give_up(self, number: int, error: Unreadable) -> None:
        """Keep whatever was read natively, such as a stamp, and say why the rest is missing."""
        report = PageReport(number, Method.UNREAD, error.reason)
        page = self._pages.get(number) if number in self._pages.summaries else PackedPage(PageSummary(report))
        warnings = page.summary.warnings + (f"its reader raised {error.place}",) * bool(error.place)
        if page.summary.check and not page.summary.awaits_ocr:
            report, warnings = page.summary.report, (*warnings, f"not checked with OCR: {error.reason}")
        summary = replace(page.summary, report=report, awaits_ocr=False, check=None, warnings=warnings)
        self._pages.add(replace(page, summary=summary))
