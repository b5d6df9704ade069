"""A document's pages while it is read: their summaries in memory, and past a size their content on disk."""

import shutil
import threading
from collections.abc import Iterator
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec

from oatmill.engine import LENGTH_BYTES
from oatmill.errors import system_faults_named
from oatmill.model import PackedPage, PageSummary

# Most documents never reach the disk.
MAX_BYTES_IN_MEMORY = 16 << 20


class _Head(msgspec.Struct, array_like=True):
    """The start of a `PackedPage`, which is decoded without a copy of the rest."""

    summary: PageSummary


encode_page = msgspec.msgpack.encode
_decode = msgspec.msgpack.Decoder(PackedPage).decode
_decode_head = msgspec.msgpack.Decoder(_Head).decode


class PageStore:
    """Safe for several threads. A page replaces an earlier one with its number."""

    def __init__(self) -> None:
        self.summaries: dict[int, PageSummary] = {}
        # Each page as it came, or else where it starts in the file, and its size.
        self._pages: dict[int, bytes | tuple[int, int]] = {}
        self._room = MAX_BYTES_IN_MEMORY
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()
        self.source: IO[bytes] | None = None  # a copy of the document, if an export reads it
        self.searchable: IO[bytes] | None = None  # the document with its text layer, once that is made

    def __reduce__(self) -> tuple[Any, ...]:
        pages = [self._read(number) for number in self.summaries]
        return PageStore, (), (pages, _content(self.source), _content(self.searchable))

    @system_faults_named()
    def __setstate__(self, state: tuple[list[bytes], bytes | None, bytes | None]) -> None:
        pages, source, searchable = state
        for data in pages:
            self.add_encoded(data)
        self.source, self.searchable = (
            None if data is None else BytesIO(data) for data in (source, searchable)
        )

    def add(self, page: PackedPage) -> None:
        self._keep(page.summary, encode_page(page))

    def add_encoded(self, data: bytes) -> PageSummary:
        return self._keep(_decode_head(data).summary, data)

    def get(self, number: int) -> PackedPage:
        return _decode(self._read(number))

    def dump(self, file: IO[bytes]) -> None:
        for number in sorted(self.summaries):
            data = self._read(number)
            file.write(len(data).to_bytes(LENGTH_BYTES) + data)

    def load(self, file: IO[bytes]) -> None:
        for data in _messages(file):
            self.add_encoded(data)

    def keep_source(self, document: IO[bytes]) -> None:
        self.source = TemporaryFile()  # noqa: SIM115  (closed by `close`)
        shutil.copyfileobj(document, self.source)

    def close(self) -> None:
        self._pages.clear()
        for file in filter(None, (self._file, self.source, self.searchable)):
            file.close()

    def _keep(self, summary: PageSummary, data: bytes) -> PageSummary:
        with self._lock:
            self._room -= len(data)
            self._pages[summary.report.page_number] = data if self._room >= 0 else self._spill(data)
            self.summaries[summary.report.page_number] = summary
        return summary

    def _spill(self, data: bytes) -> tuple[int, int]:
        self._file = self._file or TemporaryFile()  # noqa: SIM115  (closed by `close`)
        return self._file.seek(0, 2), self._file.write(data)

    def _read(self, number: int) -> bytes:
        with self._lock:
            if isinstance(page := self._pages[number], bytes):
                return page
            assert self._file
            start, size = page
            self._file.seek(start)
            return self._file.read(size)


def _content(file: IO[bytes] | None) -> bytes | None:
    if file is None:
        return None
    file.seek(0)
    return file.read()


def _messages(file: IO[bytes]) -> Iterator[bytes]:
    while length := _read_exactly(file, LENGTH_BYTES):
        yield _read_exactly(file, int.from_bytes(length))


def _read_exactly(file: IO[bytes], size: int) -> bytes:
    """A network stream may give less than was asked for."""
    data = b""
    while len(data) < size and (piece := file.read(size - len(data))):
        data += piece
    return data
