"""The files that a command writes. A source's files appear together, whole, or not at all."""

import json
import secrets
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from oatmill.cli.extras import stop
from oatmill.errors import Internal, OatmillError
from oatmill.export import EXPORTS

ERROR_SUFFIX = ".error.json"


class Outputs:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            stop(f"Cannot write to {folder}: {error.strerror}. Choose another folder with --out.", 2)

    def write(self, name: str, files: Iterable[tuple[str, Iterable[bytes]]]) -> None:
        """Raises `OatmillError` if they cannot be written."""
        drafts: dict[str, Path] = {}
        try:
            self._path(name, "").parent.mkdir(parents=True, exist_ok=True)
            for suffix, pieces in files:
                drafts[suffix] = self._path(name, suffix).with_name(f".oatmill-{secrets.token_hex(8)}")
                with drafts[suffix].open("wb") as file:
                    file.writelines(pieces)
            # The first file comes last, so that a record's first part shows that the others are there.
            for suffix in reversed(drafts):
                drafts[suffix].replace(self._path(name, suffix))
            self._remove_stale(name, drafts.keys())
        except OSError as error:
            raise Internal(
                f"The output cannot be written: {error.strerror}.",
                "Free some space, or choose another --out.",
            ) from None
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)

    def has(self, name: str, suffixes: Iterable[str]) -> bool:
        found = [self._path(name, suffix).exists() for suffix in (ERROR_SUFFIX, *suffixes)]
        return all(found[1:]) and not found[0]

    def write_error(self, name: str, error: OatmillError) -> None:
        try:
            self.write(name, [(ERROR_SUFFIX, [json.dumps(error.as_dict(), indent=2).encode(), b"\n"])])
        except OatmillError:
            return  # the summary and the exit status still tell

    def _remove_stale(self, name: str, written: Iterable[str]) -> None:
        """What an earlier run left that would now mislead: its error, or further files of an export."""
        suffixes = set(written)
        if ERROR_SUFFIX not in suffixes:
            self._path(name, ERROR_SUFFIX).unlink(missing_ok=True)
        for export in (one for one in EXPORTS.values() if one.may_be_several and one.suffix in suffixes):
            for suffix in map(export.suffix_of, count(2)):
                if not self._path(name, suffix).exists():
                    break
                if suffix not in suffixes:
                    self._path(name, suffix).unlink()

    def _path(self, name: str, suffix: str) -> Path:
        return self._folder / (name + suffix)
