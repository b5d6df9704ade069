"""Having pages read by a pool, so that a page that kills its worker costs only itself."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from oatmill import limits
from oatmill.engine.store import PageStore
from oatmill.engine.workers.pool import WorkerPool
from oatmill.errors import Unreadable
from oatmill.model import PackedPage, PageReport, PageSummary, PageTask, ReadSettings, SourceFile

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
            job = self._pool.stream(
                "read_pages", min(seconds, left), self._source, tasks[done:], self._settings
            )
            try:
                with closing(job):
                    for data in job:
                        page = self._pages.add_encoded(data)
                        self._pool.pages_read += not page.awaits_ocr
                        done += 1
                        if done < len(tasks) and time.monotonic() > self._deadline:
                            return
            except Unreadable as error:
                if done < len(tasks) and time.monotonic() < self._deadline:
                    self._give_up(tasks[done].number, error.reason)
                done += 1

    def _give_up(self, number: int, reason: str) -> None:
        """Keep whatever was read natively, such as a stamp, and say why the rest is missing."""
        report = PageReport(number, "unread", reason)
        part = self._pages.get(number) if number in self._pages.heads else PackedPage(PageSummary(report))
        part.page.report, part.page.awaits_ocr = report, False
        self._pages.add(part)
