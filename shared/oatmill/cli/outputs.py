"""The files that a command writes. A source's files appear together, whole, or not at all."""

import json
import secrets
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from oatmill.cli.extras import stop
from oatmill.errors import Internal, OatmillError
from oatmill.export import EXPORTS
from oatmill.export.interface import Export

ERROR_SUFFIX = ".error.json"


class Outputs:
    def __init__(self, folder: Path, exports: Iterable[str]) -> None:
        self._folder, self._exports = folder, [EXPORTS[name] for name in exports]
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

    def missing(self, name: str) -> list[Export]:
        """Return the exports whose first file is not there; after a failure, all."""
        failed = self._path(name, ERROR_SUFFIX).exists()
        return [export for export in self._exports if failed or not self._path(name, export.suffix).exists()]

    def write_error(self, name: str, error: OatmillError) -> None:
        try:
            self.write(name, [(ERROR_SUFFIX, [json.dumps(error.as_dict(), indent=2).encode(), b"\n"])])
        except OatmillError:
            return  # the summary and the exit status still tell

    def _remove_stale(self, name: str, written: Iterable[str]) -> None:
        """Remove what an earlier run left that would now mislead: its error, or an export's other files."""
        suffixes = set(written)
        if ERROR_SUFFIX in suffixes:
            return
        self._path(name, ERROR_SUFFIX).unlink(missing_ok=True)
        for export in (one for one in self._exports if one.may_be_several):
            for suffix in map(export.suffix_of, count(1)):
                if not self._path(name, suffix).exists():
                    break
                if suffix not in suffixes:
                    self._path(name, suffix).unlink()

    def _path(self, name: str, suffix: str) -> Path:
        return self._folder / (name + suffix)
