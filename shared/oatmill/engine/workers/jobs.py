"""All that a worker can be asked to do. A job is sent to it whole, and yields its results as it gets them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from msgspec.structs import replace

from oatmill.engine.packing import pack
from oatmill.engine.store import encode_page
from oatmill.errors import Unreadable
from oatmill.export.blocks import Stems
from oatmill.formats import FORMATS
from oatmill.formats.interface import Detail, Reader
from oatmill.layout.document.multicolumn import COLUMN_SAMPLE_PAGES
from oatmill.model import DocumentInfo, PageTask, ReadSettings, Reason, SourceFile
from oatmill.model.page import COLUMN_SAMPLE_WORDS

T = TypeVar("T")

# The last file described, by its token: the next job is most likely to read its pages.
_left_open: dict[bytes, Reader] = {}


class Job(ABC, Generic[T]):
    @abstractmethod
    def run(self) -> Iterator[T]: ...


@dataclass(frozen=True, repr=False)
class Describe(Job[tuple[SourceFile, DocumentInfo]]):
    """Open a file, and say how to open it again. The answer comes again with each detail that is added."""

    kind: str
    path: str
    passwords: Sequence[str]
    spare: str
    settings: ReadSettings
    details: Sequence[Detail]

    def run(self) -> Iterator[tuple[SourceFile, DocumentInfo]]:
        opener = FORMATS[self.kind].reader()
        reader, info = opener.describe(Path(self.path), self.passwords, Path(self.spare), self.settings)
        _leave_open(reader)
        yield reader.source, info
        yield from AddDetails(reader.source, info, self.details).run()


@dataclass(frozen=True)
class AddDetails(Job[tuple[SourceFile, DocumentInfo]]):
    source: SourceFile
    info: DocumentInfo
    details: Sequence[Detail]

    def run(self) -> Iterator[tuple[SourceFile, DocumentInfo]]:
        with _opened(self.source, leave_open=True) as reader:
            for detail in self.details:
                reader.add_detail(self.info, detail)
                yield self.source, self.info


@dataclass(frozen=True)
class ReadPages(Job[bytes | Reason]):
    """Yield each page as the store keeps it, or the reason why it cannot be read."""

    source: SourceFile
    tasks: Sequence[PageTask]
    settings: ReadSettings

    def run(self) -> Iterator[bytes | Reason]:
        settings, sampled, stems = self.settings, 0, Stems()
        with _opened(self.source) as reader:
            for task in self.tasks:
                try:
                    page = pack(reader.read_page(task, settings), settings, stems)
                except Unreadable as error:
                    yield error.reason
                    continue
                sampled += page.summary.words >= COLUMN_SAMPLE_WORDS
                if sampled >= COLUMN_SAMPLE_PAGES and settings.columns:
                    settings = replace(settings, columns=False)
                yield encode_page(page)


@dataclass(frozen=True)
class WriteBatch(Job[None]):
    source: SourceFile
    numbers: Sequence[int]
    target: str

    def run(self) -> Iterator[None]:
        with _opened(self.source) as reader:
            reader.write_batch(self.numbers, Path(self.target))
        yield None


@dataclass(frozen=True)
class WriteSearchable(Job[str | None]):
    """Yield each warning, and None after each page."""

    source: SourceFile
    layers: Mapping[int, bytes]
    target: str

    def run(self) -> Iterator[str | None]:
        with _opened(self.source) as reader:
            yield from reader.write_searchable(self.layers, Path(self.target))


@contextmanager
def _opened(source: SourceFile, *, leave_open: bool = False) -> Iterator[Reader]:
    reader = _left_open.pop(source.token, None) or FORMATS[source.kind].reader().reopen(source)
    reader.source = source
    try:
        yield reader
    finally:
        if leave_open:
            _leave_open(reader)
        else:
            reader.close()


def _leave_open(reader: Reader) -> None:
    while _left_open:
        _left_open.popitem()[1].close()
    _left_open[reader.source.token] = reader
