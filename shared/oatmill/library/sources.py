"""Where documents come from. Each source can lend a local file for as long as it is read."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO

from oatmill.errors import OatmillError, SourceMissing
from oatmill.library.buckets import STORES, Bucket, open_bucket
from oatmill.library.choice import Choice
from oatmill.library.copies import copied, fill, scratch_file
from oatmill.library.names import safe_name, unique_names

Given = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]

_ADDRESS = re.compile(rf"\s*(https?|{'|'.join(STORES)})://", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    uri: str  # the path or address, without any signature
    name: str  # what its exports are called, less their suffixes
    fetch: Callable[[], AbstractContextManager[Path]] = field(repr=False)


def find_sources(given: Iterable[str], recursive: bool = False, choice: Choice | None = None) -> list[Source]:
    """Return a source for each document, once however often it is given, and no two with one name."""
    found = {source.uri: source for source in expand(given, recursive, choice or Choice())}.values()
    names = unique_names([(source.name, source.uri) for source in found])
    return [replace(source, name=name) for source, name in zip(found, names, strict=True)]


def expand(given: Iterable[Given], recursive: bool, choice: Choice) -> Iterator[Source]:
    """Folders and prefixes become their documents. What cannot be found fails when it is fetched."""
    for item in given:
        if isinstance(item, str) and _scheme(item) in STORES:
            yield from _or_failure(item, _in_bucket(item, recursive, choice), recursive)
        elif isinstance(item, str | os.PathLike) and item not in ("-", "") and os.path.isdir(_path(item)):  # noqa: PTH112
            yield from _or_failure(
                str(_path(item)), _in_folder(_path(item), _path(item), recursive, choice), recursive
            )
        else:
            yield one_source(item)


def one_source(item: Given) -> Source:
    if isinstance(item, bytes | bytearray | memoryview):
        return Source("<bytes>", "document", lambda: copied(io.BytesIO(item)))
    if not isinstance(item, str | os.PathLike):
        return _from_file(item)
    if item == "-":
        return Source("<stdin>", "stdin", lambda: copied(sys.stdin.buffer))
    if isinstance(item, str) and _scheme(item) in STORES:
        scheme, bucket, key = _parts_of(item)
        return Source(
            item, safe_name(key.rpartition("/")[2]), lambda: _downloaded(open_bucket(scheme, bucket), key)
        )
    if isinstance(item, str) and _scheme(item):
        from oatmill.library.web import downloaded, file_name, public_address

        url = item.strip()
        return Source(public_address(url), safe_name(file_name(url)), partial(downloaded, url))
    path = _path(item)
    return Source(str(path), safe_name(path.name), partial(_local, path))


def _or_failure(uri: str, sources: Iterator[Source], recursive: bool) -> Iterator[Source]:
    try:
        remedy = None if recursive else "Subfolders are read only with --recursive (recursive=True)."
        if (first := next(sources, None)) is None:
            raise SourceMissing("There is no PDF or DOCX file there, and no picture.", remedy)
        yield first
        yield from sources
    except OatmillError as error:
        yield _failing(uri, error)


def _head(path: Path, size: int) -> bytes:
    """A file that cannot be read says so when it is fetched. Opening a pipe would block."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(size)
    return b""


def _in_folder(top: Path, folder: Path, recursive: bool, choice: Choice) -> Iterator[Source]:
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        yield _failing(str(folder), SourceMissing(f"The folder cannot be read: {error.strerror}."))
        return
    for entry in entries:
        path = folder / entry.name
        if entry.is_dir(follow_symlinks=False):
            if recursive and not entry.name.startswith("."):
                yield from _in_folder(top, path, True, choice)
        elif choice.takes(entry.name, partial(_head, path)):
            yield Source(str(path), path.relative_to(top).as_posix(), partial(_local, path))


def _in_bucket(address: str, recursive: bool, choice: Choice) -> Iterator[Source]:
    scheme, name, start = _parts_of(address)
    bucket = open_bucket(scheme, name)
    if start and not start.endswith("/"):
        if bucket.has(start):
            yield replace(one_source(address), fetch=partial(_downloaded, bucket, start))
            return
        # A folder typed without its slash; else the start of some names.
        start += "/" if any(bucket.keys(f"{start}/", recursive=True)) else ""
    for key in bucket.keys(start, recursive):
        if not key.endswith("/") and choice.takes(key.rpartition("/")[2], partial(bucket.head, key)):
            inside = "/".join(map(safe_name, key[start.rfind("/") + 1 :].split("/")))
            yield Source(f"{scheme}://{name}/{key}", inside, partial(_downloaded, bucket, key))


def _parts_of(address: str) -> tuple[str, str, str]:
    scheme, _, rest = address.partition("://")
    bucket, _, key = rest.partition("/")
    return scheme.strip().lower(), bucket, key


@contextmanager
def _downloaded(bucket: Bucket, key: str) -> Iterator[Path]:
    with scratch_file() as path:
        with bucket.open(key) as read:
            fill(path, read)
        yield path


def _scheme(text: str) -> str | None:
    return match[1].lower() if (match := _ADDRESS.match(text)) else None


def _path(item: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(item))  # noqa: PTH111  (pathlib's own raises on an unknown user)


def _from_file(file: IO[bytes]) -> Source:
    if isinstance(file, io.TextIOBase) or not hasattr(file, "read"):
        raise TypeError("A source is a path, an address, bytes, or a file opened in binary mode ('rb').")
    name = getattr(file, "name", None)

    def fetch() -> AbstractContextManager[Path]:
        # A buffer that was just written stands at its end.
        if hasattr(file, "seekable") and file.seekable():
            file.seek(0)
        return copied(file)

    return (
        Source(name, Path(name).name, fetch) if isinstance(name, str) else Source("<file>", "document", fetch)
    )


def _local(path: Path) -> AbstractContextManager[Path]:
    try:
        # Workers cannot open this process's descriptors, nor read a pipe twice.
        if path.is_file() and not str(path).startswith(("/dev/", "/proc/")):
            return nullcontext(path)
        return _copied_and_closed(path.open("rb"))
    except IsADirectoryError:
        raise SourceMissing("This is a folder, not a file.", "Pass folders to extract_many.") from None
    except (OSError, ValueError) as error:
        raise SourceMissing(f"The file cannot be read: {getattr(error, 'strerror', 'bad name')}.") from None


@contextmanager
def _copied_and_closed(file: IO[bytes]) -> Iterator[Path]:
    with file, copied(file) as path:
        yield path


def _failing(uri: str, error: OatmillError) -> Source:
    def fetch() -> AbstractContextManager[Path]:
        raise error

    return Source(uri, safe_name(uri.rstrip("/").rpartition("/")[2]), fetch)
