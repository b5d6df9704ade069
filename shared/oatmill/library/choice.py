"""Which files of a folder or a bucket's prefix are documents, and an account of those passed over."""

from collections import Counter
from collections.abc import Callable
from pathlib import PurePosixPath

from oatmill.export import EXPORTS
from oatmill.formats import FORMATS
from oatmill.formats.previews import PREVIEW_HEAD_BYTES, is_thumbnail

DOCUMENT_SUFFIXES = tuple(suffix for one in FORMATS.values() for suffix in one.suffixes)
_THUMBNAIL, _SEARCHABLE = EXPORTS["thumbnail"].suffix, EXPORTS["searchable"].suffix
# The rest are counted together, so that the account stays one line.
MAX_NAMED_TYPES, MAX_SUFFIX_CHARS = 10, 12


class Choice:
    def __init__(self) -> None:
        self._passed_over = Counter[str]()

    def takes(self, name: str, head: Callable[[int], bytes]) -> bool:
        """Tell whether a file is to be read. `head` gives so many of its first bytes."""
        # Hidden files, and the lock files that Word keeps beside an open document, are not worth a word.
        if name.startswith((".", "~$")):
            return False
        if kind := _unwanted_kind(name, head):
            self._passed_over[kind] += 1
        return not kind

    def account(self) -> str | None:
        """Return a sentence about the files that were passed over, if there were any."""
        if not (total := self._passed_over.total()):
            return None
        named = sorted(self._passed_over.items(), key=lambda pair: (-pair[1], pair[0]))[:MAX_NAMED_TYPES]
        if rest := total - sum(count for _, count in named):
            named.append(("of other types", rest))
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in named)
        return f"Passed over {total:,} file{'s' * (total != 1)}: {kinds}."


def _unwanted_kind(name: str, head: Callable[[int], bytes]) -> str | None:
    if name.endswith(_SEARCHABLE):
        return f"{_SEARCHABLE} (Oatmill's own)"
    if name.endswith(_THUMBNAIL):
        is_named_as_one = name.removesuffix(_THUMBNAIL).lower().endswith(DOCUMENT_SUFFIXES)
        if is_thumbnail(head(PREVIEW_HEAD_BYTES), is_named_as_one=is_named_as_one):
            return f"{_THUMBNAIL} (Oatmill's own thumbnails)"
    if name.lower().endswith(DOCUMENT_SUFFIXES):
        return None
    suffix = PurePosixPath(name).suffix.lower()
    return suffix if suffix[1:].isalnum() and len(suffix) <= MAX_SUFFIX_CHARS else "without a type"
