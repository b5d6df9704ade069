"""Changes to records and to files, which reach the disk all together or not at all."""

import errno
import json
import os
import shutil
import sqlite3
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# The kind of the one record that lists the files of the latest commit.
_FILES = "files"


class Journal:
    """Holds changes back until `commit`. Every failure is an OSError, after which it must not be used.

    Records are rows in SQLite. A file is written as a draft, named in the same transaction, and then
    moved into its place; if the process dies first, the next journal of that folder moves it.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._drafts = folder, folder / "drafts"
        self._lock = threading.Lock()
        self._records: dict[tuple[str, str], str | None] = {}
        self._files: dict[str, str | None] = {}  # a path in the folder, and its draft or None to remove it
        with _as_os_error():
            self._database = sqlite3.connect(folder / "journal.sqlite", check_same_thread=False)
            self._database.executescript("""
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = FULL;
                PRAGMA secure_delete = ON;
                CREATE TABLE IF NOT EXISTS records (kind, key, value, UNIQUE (kind, key));
            """)
        for _, files in self.records(_FILES):
            self._place(json.loads(files))
        shutil.rmtree(self._drafts, ignore_errors=True)
        self._drafts.mkdir(exist_ok=True)

    def records(self, kind: str) -> list[tuple[str, str]]:
        """Return the committed keys and values of a kind, in the order of their writing."""
        with self._lock, _as_os_error():
            query = "SELECT key, value FROM records WHERE kind = ? ORDER BY rowid"
            return self._database.execute(query, (kind,)).fetchall()

    def set_record(self, kind: str, key: str, value: str | None) -> None:
        """Store a record, or with None remove it."""
        with self._lock:
            self._records[kind, key] = value

    def set_file(self, path: Path, content: bytes | None) -> None:
        """Store a file, or with None remove it."""
        name, draft = str(path.relative_to(self._folder)), None
        if content is not None:
            # A path that the file system refuses must fail now, since a commit cannot be taken back.
            path.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileNotFoundError):
                path.lstat()
            draft = uuid.uuid4().hex
            (self._drafts / draft).write_bytes(content)
            _sync(self._drafts / draft)
        with self._lock:
            if replaced := self._files.get(name):
                (self._drafts / replaced).unlink()
            self._files[name] = draft

    def commit(self) -> None:
        with self._lock, _as_os_error():
            if self._files:
                _sync(self._drafts)
                self._records[_FILES, ""] = json.dumps(self._files)
            with self._database:
                for (kind, key), value in self._records.items():
                    if value is None:
                        self._database.execute("DELETE FROM records WHERE kind = ? AND key = ?", (kind, key))
                    else:
                        self._database.execute("REPLACE INTO records VALUES (?, ?, ?)", (kind, key, value))
            self._place(self._files)
            self._records, self._files = {}, {}

    def close(self) -> None:
        """Drop what is not committed."""
        self._database.close()

    def _place(self, files: dict[str, str | None]) -> None:
        """Doing this twice is harmless: no later commit has touched these files."""
        folders = set()
        for name, draft in files.items():
            path = self._folder / name
            with suppress(FileNotFoundError):
                if draft:
                    (self._drafts / draft).replace(path)
                else:
                    path.unlink()
                folders.add(path.parent)
        for folder in folders:
            _sync(folder)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        is_full = error.sqlite_errorname in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
        number = errno.ENOSPC if is_full else errno.EIO
        raise OSError(number, f"journal.sqlite: {error}") from error
