"""A document's pages while it is being read: their heads in memory, their content on disk."""

import threading
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import IO

import msgspec

from oatmill.engine import LENGTH_BYTES
from oatmill.model import PackedPage, PageSummary

# Most documents never reach the disk.
MAX_BYTES_IN_MEMORY = 16 << 20

encode_part = msgspec.msgpack.encode
_decode = msgspec.msgpack.Decoder(PackedPage).decode


class PageStore:
    """Safe for several threads. A page replaces an earlier one with its number."""

    def __init__(self) -> None:
        self.heads: dict[int, PageSummary] = {}
        self._places: dict[int, tuple[int, int]] = {}
        self._file = SpooledTemporaryFile(MAX_BYTES_IN_MEMORY)  # noqa: SIM115  (closed by `close`)
        self._lock = threading.Lock()

    def add(self, part: PackedPage) -> None:
        self.add_encoded(encode_part(part))

    def add_encoded(self, data: bytes) -> PageSummary:
        page = _decode(data).page
        with self._lock:
            self._places[page.report.page_number] = (self._file.seek(0, 2), len(data))
            self._file.write(data)
            self.heads[page.report.page_number] = page
        return page

    def get(self, number: int) -> PackedPage:
        return _decode(self._read(number))

    def dump(self, file: IO[bytes]) -> None:
        for number in sorted(self.heads):
            data = self._read(number)
            file.write(len(data).to_bytes(LENGTH_BYTES) + data)

    def load(self, file: IO[bytes]) -> None:
        for data in _messages(file):
            self.add_encoded(data)

    def close(self) -> None:
        self._file.close()

    def _read(self, number: int) -> bytes:
        with self._lock:
            start, size = self._places[number]
            self._file.seek(start)
            return self._file.read(size)


def _messages(file: IO[bytes]) -> Iterator[bytes]:
    while length := _read_exactly(file, LENGTH_BYTES):
        yield _read_exactly(file, int.from_bytes(length))


def _read_exactly(file: IO[bytes], size: int) -> bytes:
    """A network stream may give less than was asked for."""
    data = b""
    while len(data) < size and (piece := file.read(size - len(data))):
        data += piece
    return data
