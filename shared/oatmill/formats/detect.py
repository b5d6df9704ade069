"""Tell a file's format by its content, and never by its name."""

from pathlib import Path

from oatmill.errors import READABLE, EmptyFile, SourceMissing, UnsupportedType
from oatmill.formats import FORMATS
from oatmill.formats.interface import Format
from oatmill.formats.lookalikes import is_web_page, other_kind
from oatmill.limits import check_size

# Mail headers, server warnings and print jobs put a few kilobytes before a PDF's header.
HEAD_BYTES = 1 << 16


def detect(path: Path) -> Format:
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
            size = file.seek(0, 2)
    except OSError as error:
        raise SourceMissing(f"The file cannot be read: {error.strerror}.") from None
    if not size:
        raise EmptyFile("The file is empty.")
    check_size(size)
    for candidate in FORMATS.values():
        if candidate.recognizes(head):
            return candidate
    if kind := other_kind(head):
        raise UnsupportedType(f"The file is {kind}, not {READABLE}.")
    if is_web_page(head):
        raise UnsupportedType(
            f"The file is a web page, not {READABLE}.",
            "A download may have saved an error or sign-in page in place of the document: fetch it again.",
        )
    raise UnsupportedType(f"The file is not {READABLE}.")
