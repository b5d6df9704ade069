"""Naming the files that come in the same containers as a DOCX."""

import mmap
from collections.abc import Collection
from pathlib import Path

from oatmill.errors import READABLE, OatmillError, PasswordRequired, UnsupportedType

OLE_MAGIC = b"\xd0\xcf\x11\xe0"
_SAVE_AS = "Open it and save it as DOCX or PDF."
_OLE_STREAMS = {
    "__properties_version1.0": "an Outlook message",
    "PowerPoint Document": "an old PowerPoint presentation (.ppt)",
    "WordDocument": "an old Word document (.doc)",
    "Workbook": "an old Excel workbook (.xls)",
}
_ZIP_FOLDERS = {
    "xl/": "an Excel workbook (.xlsx)",
    "ppt/": "a PowerPoint presentation (.pptx)",
    "visio/": "a Visio drawing (.vsdx)",
    "index/document.iwa": "an Apple Pages, Numbers or Keynote file",
    "fixeddoc": "an XPS document",
}
_MEDIA_TYPES = {
    b"opendocument.text": "an OpenDocument text (.odt)",
    b"opendocument.spreadsheet": "an OpenDocument spreadsheet (.ods)",
    b"opendocument.presentation": "an OpenDocument presentation (.odp)",
    b"epub": "an EPUB book",
}


def encrypted() -> OatmillError:
    return PasswordRequired(
        "The file is an encrypted Office document, and the 'password' option opens only PDFs.",
        "Save a copy without its password or protection, or export it as PDF.",
    )


def refuse_ole(path: Path) -> OatmillError:
    """Judged by the names of its streams, which its directory spells in UTF-16."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:

        def has(stream: str) -> bool:
            return data.find(f"{stream}\0".encode("utf-16-le"), 0) >= 0

        if has("EncryptedPackage"):
            return encrypted()
        kind = next((kind for stream, kind in _OLE_STREAMS.items() if has(stream)), "an old Office file")
    return UnsupportedType(f"The file is {kind}, not {READABLE}.", _SAVE_AS)


def refuse_zip(names: Collection[str], media_type: bytes) -> OatmillError:
    kinds = [kind for part, kind in _MEDIA_TYPES.items() if part in media_type]
    kinds += [kind for start, kind in _ZIP_FOLDERS.items() if any(name.startswith(start) for name in names)]
    if kinds:
        return UnsupportedType(f"The file is {kinds[0]}, not {READABLE}.", _SAVE_AS)
    return UnsupportedType(
        f"The file is a zip archive, not {READABLE}.", "Unpack it, and give the documents in it one by one."
    )
