"""What a command says as it works: a bar and a summary on a terminal, and in a pipe only what went wrong."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

from oatmill.errors import OatmillError
from oatmill.library.choice import Choice
from oatmill.library.sources import Source, find_sources
from oatmill.model.metadata import NOT_READ, PORTFOLIO_WARNING, UNREAD_XFA_WARNING

if TYPE_CHECKING:
    from rich.progress import Progress

DONE, FAILED, PARTIAL = 0, 1, 3


def find_and_account(paths: Iterable[str], recursive: bool) -> list[Source]:
    """Return the documents, and say what else their folders hold."""
    choice = Choice()
    sources = find_sources(paths, recursive, choice)
    if account := choice.account():
        print(account, file=sys.stderr)
    return sources


class Outcome(NamedTuple):
    status: str
    pages: int
    ocr_pages: int
    warnings: Sequence[str] = ()

    @property
    def has_lost_pages(self) -> bool:
        """Tell whether the file is partial for another reason than that its pages are only a cover."""
        if PORTFOLIO_WARNING in self.warnings or UNREAD_XFA_WARNING in self.warnings:
            return any(NOT_READ in warning for warning in self.warnings if warning.startswith("Page"))
        return self.status != "done"


class Tally:
    """Safe for several threads."""

    def __init__(self, total: int, pages_read: Callable[[], int] | None = None, *, bar: bool = True) -> None:
        self._wants_bar = bar
        self._pages_read = pages_read
        self._total, self._started = total, time.monotonic()
        self._outcomes: list[Outcome] = []
        self._notices: list[str] = []
        self._failed = self._skipped = 0
        self._bar: Progress | None = None
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        if self._wants_bar and sys.stderr.isatty():
            self._bar = _start_bar(self._total, self._pages_read)
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
        if self._bar or self._notices:
            print(*self._notices, self._summary(), sep="\n", file=sys.stderr)

    def done(self, source: Source, outcome: Outcome) -> None:
        with self._lock:
            self._outcomes.append(outcome)
            if outcome.status != "done" or (outcome.warnings and self._bar):
                label = "warning" if outcome.status == "done" else outcome.status
                self._notice(source, f"{label}: {' '.join(outcome.warnings)}")
            self._advance()

    def failed(self, source: Source, error: OatmillError) -> None:
        with self._lock:
            self._failed += 1
            self._notice(source, f"{error.code}: {error}")
            self._advance()

    def skipped(self) -> None:
        with self._lock:
            self._skipped += 1
            self._advance()

    @property
    def exit_status(self) -> int:
        has_lost_pages = any(outcome.has_lost_pages for outcome in self._outcomes)
        return FAILED if self._failed else PARTIAL if has_lost_pages else DONE

    @property
    def _partial(self) -> int:
        return sum(outcome.status != "done" for outcome in self._outcomes)

    def _notice(self, source: Source, text: str) -> None:
        # A file's name must not drive the terminal.
        self._notices.append("".join(c if c.isprintable() else "?" for c in f"{source.uri}: {text}"))

    def _advance(self) -> None:
        if self._bar:
            self._bar.advance(self._bar.task_ids[0])

    def _summary(self) -> str:
        pages = sum(outcome.pages for outcome in self._outcomes)
        by_ocr = sum(outcome.ocr_pages for outcome in self._outcomes)
        counts = {"partial": self._partial, "failed": self._failed, "skipped": self._skipped}
        rest = "".join(f", {count} {label}" for label, count in counts.items() if count)
        seconds = time.monotonic() - self._started
        return (
            f"Read {len(self._outcomes)} of {self._total} file{'s' * (self._total != 1)}{rest}: "
            f"{pages:,} page{'s' * (pages != 1)}, {by_ocr:,} by OCR, in {seconds:.1f} s."
        )


def _start_bar(total: int, pages_read: Callable[[], int] | None) -> "Progress":
    from rich import progress
    from rich.console import Console
    from rich.text import Text

    class Pages(progress.ProgressColumn):
        def render(self, task: progress.Task) -> Text:
            return Text(f"{pages_read():,} pages" if pages_read else "")

    counts = (progress.MofNCompleteColumn(), "files", Pages(), progress.TimeElapsedColumn())
    console = Console(stderr=True)
    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(),
        *counts,
        console=console,
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=total)
    bar.start()
    return bar
