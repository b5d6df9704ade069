"""What a format says about itself, and what its reader does in a worker."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path
from typing import Self

from oatmill.model import DocumentInfo, PageContent, PageTask, ReadSettings, SourceFile

# On the longer side.
THUMBNAIL_PIXELS, PAGE_IMAGE_PIXELS = 512, 1400


class Detail(StrEnum):
    """What is read of a document besides its pages. Losing one costs nothing else."""

    OUTLINE = auto()
    PROPERTIES = auto()
    THUMBNAIL = auto()


class Reader(ABC):
    """An open file."""

    source: SourceFile  # how to open it again

    @classmethod
    @abstractmethod
    def describe(
        cls, path: Path, passwords: Sequence[str], spare: Path, settings: ReadSettings
    ) -> tuple[Self, DocumentInfo]:
        """Open a file for the first time, repairing it into `spare` if need be. Raises `OatmillError`."""

    @classmethod
    @abstractmethod
    def reopen(cls, source: SourceFile) -> Self: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def add_detail(self, info: DocumentInfo, detail: Detail) -> None: ...

    @abstractmethod
    def read_page(self, task: PageTask, settings: ReadSettings) -> PageContent:
        """Read a page, or raise `Unreadable`. Unless the task is one for OCR, a page may say it awaits it."""

    def write_batch(self, numbers: Sequence[int], target: Path) -> None:
        """Write a file that needs no password, and holds as little besides these pages as the format can."""
        shutil.copyfile(self.source.path, target)

    def write_searchable(self, layers: Mapping[int, bytes], target: Path) -> Iterator[str | None]:
        """Write the file as a PDF, with these pages' encoded `TextLayer`s, or leave `target` missing.

        Yield any warning, and None after each page as a sign of life.
        """
        yield f"There is no searchable PDF: a {self.source.kind.upper()} has no pages to lay text over."


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]  # of the files that a folder run takes
    recognizes: Callable[[bytes], bool]  # given the start of a file
    reader: Callable[[], type[Reader]]  # imports it, which only a worker may do
    takes_password: bool = False
    is_laid_out: bool = True  # its pages go through layout; if not, the file states its own structure
