"""What an export says about itself, and what it is given to write from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from importlib import import_module
from typing import IO, Protocol

from oatmill.model import DocumentInfo, Field, Metadata, PageSummary, Section
from oatmill.options import Options

# The files of an export, each in pieces. One is consumed before the next is taken.
Files = Iterable[Iterable[bytes]]


class Need(Flag):
    """The work that an export depends on. Work that no requested export needs is not done."""

    BLOCKS = auto()  # those of the record
    ELEMENTS = auto()
    WORD_BOXES = auto()  # within the elements: each line's words, and each cell's box
    FIELDS = auto()
    HASHES = auto()
    PROPERTIES = auto()  # and the count of words
    COLUMNS = auto()  # whether the document is set in them
    PAGE_IMAGES = auto()
    THUMBNAIL = auto()
    SOURCE = auto()  # the document's own bytes
    TEXT_LAYER = auto()  # a PDF of the source, with what OCR read laid over its pages


class Contents(Protocol):
    """A document that has been read. Each part is there if the export's needs name it."""

    info: DocumentInfo
    options: Options
    pages: Sequence[PageSummary]  # those that the options chose

    @property
    def metadata(self) -> Metadata: ...
    def sections(self, *, word_boxes: bool = False) -> Iterator[Section]: ...
    def fields(self, page_number: int) -> list[Field]: ...
    def blocks(self, page_number: int) -> bytes: ...
    def image(self, page_number: int) -> bytes: ...
    def source(self) -> IO[bytes]: ...
    def searchable(self) -> IO[bytes] | None: ...


@dataclass(frozen=True)
class Export:
    name: str
    suffix: str
    media_type: str
    needs: Need
    module: str  # has its `write(contents) -> Files`, and is imported only when that is called
    aliases: tuple[str, ...] = ()
    may_be_several: bool = False

    @property
    def is_text(self) -> bool:
        return self.media_type.startswith("text/") or self.media_type.endswith("json")

    def files(self, contents: Contents) -> Iterator[tuple[str, Iterable[bytes]]]:
        """Yield the suffix and content of each file."""
        write: Callable[[Contents], Files] = import_module(self.module).write
        for number, pieces in enumerate(write(contents), 1):
            yield self.suffix_of(number), pieces

    @property
    def may_be_none(self) -> bool:
        """Tell whether it has a file for each of something, so that even the first has a number."""
        return ".1." in self.suffix

    def suffix_of(self, number: int) -> str:
        """Return the suffix of a file. Those after the first are numbered, as in `.oats.2.json`."""
        stem, _, extension = self.suffix.rpartition(".")
        return self.suffix if number == 1 else f"{stem.removesuffix('.1')}.{number}.{extension}"
