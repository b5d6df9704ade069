"""What kind of file this is, judged by its content and never by its name."""

from pathlib import Path
from typing import Literal

from oatmill.errors import EmptyFile, SourceMissing, UnsupportedType
from oatmill.limits import check_size

# Mail headers, server warnings and print jobs put a few kilobytes before a PDF's header.
HEAD_BYTES = 1 << 16
_OTHER_KINDS = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"II*\x00": "a TIFF image",
    b"MM\x00*": "a TIFF image",
    b"GIF8": "a GIF image",
    b"{\\rtf": "an RTF document",
    b"%!PS": "PostScript",
    b"\x1f\x8b": "a gzip archive",
}


def sniff(path: Path) -> Literal["pdf", "docx"]:
    """Return the reader for a file.

    Zip and OLE containers go to the DOCX reader, which names what they hold.
    """
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
            size = file.seek(0, 2)
    except OSError as error:
        raise SourceMissing(f"The file cannot be read: {error.strerror}.") from None
    if not size:
        raise EmptyFile("The file is empty.")
    check_size(size)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
        return "docx"
    for magic, kind in _OTHER_KINDS.items():
        if head.startswith(magic):
            raise UnsupportedType(f"The file is {kind}, not a PDF or DOCX.")
    is_page = head.lstrip(b"\xef\xbb\xbf \t\r\n")[:9].lower().startswith((b"<!doctype", b"<html"))
    if b"%PDF-" in head and (not is_page or b" obj" in head):
        return "pdf"
    if is_page:
        raise UnsupportedType(
            "The file is a web page, not a PDF or DOCX.",
            "A download may have saved an error or sign-in page in place of the document: fetch it again.",
        )
    raise UnsupportedType("The file is not a PDF or DOCX.")
