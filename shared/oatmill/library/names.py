"""Names for exports, such that two sources never overwrite each other."""

import hashlib
import os
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

# File systems allow 255 bytes; this leaves room for a suffix.
MAX_NAME_BYTES = 230
_TAG_CHARS = 8


def safe_name(name: str) -> str:
    """Return one step of a path, which stays inside its folder whatever a key or address holds."""
    return "document" if name in ("", ".", "..") else name.replace("\0", "_")


def unique_names(named: Sequence[tuple[str, str]]) -> list[str]:
    """For each (name, uri), return the name, tagged with a hash of the uri if it is taken or too long.

    All who share a name get a tag, so the result does not depend on the order of the sources.
    """
    counts = Counter(_key(name) for name, _ in named)
    names = []
    for name, uri in named:
        folder, slash, leaf = name.rpartition("/")
        if counts[_key(name)] > 1 or len(os.fsencode(leaf)) > MAX_NAME_BYTES:
            tag = hashlib.sha256(os.fsencode(uri)).hexdigest()[:_TAG_CHARS]
            stem, suffix = os.path.splitext(leaf)  # noqa: PTH122
            stem = os.fsencode(stem)[: MAX_NAME_BYTES - 2 * _TAG_CHARS - 4].decode(errors="ignore")
            leaf = f"{stem}-{tag}{suffix[:_TAG_CHARS]}"
        names.append(folder + slash + leaf)
    return names


def _key(name: str) -> str:
    """Some file systems ignore case and the form of accents."""
    return unicodedata.normalize("NFC", name).casefold()


def source_name(uri: str) -> str:
    """Return the file name at the end of a path or an address."""
    is_url = uri.lower().startswith(("http://", "https://"))
    return PurePath(unquote(urlsplit(uri).path) if is_url else uri).name
