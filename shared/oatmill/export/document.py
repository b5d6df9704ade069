"""The `document` export: the model itself, which `read_document` opens again."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import replace

from oatmill.errors import Corrupt, UnsupportedType
from oatmill.export.interface import Contents, Files
from oatmill.model import Cell, Section

FORMAT_VERSION = 1
# Far more than a page or a DOCX table holds. The exports walk every place of a table's grid.
MAX_TABLE_PLACES = 5_000_000
_REMEDY = "Make the file again with 'oatmill extract --export document'."


class _Version(msgspec.Struct):
    format_version: int


class StoredDocument(msgspec.Struct):
    sha256: str
    page_count: int
    sections: list[Section]


def write(contents: Contents) -> Files:
    yield write_document(contents.sections(), contents.info.sha256, contents.info.page_count)


def without_blanks(sections: Iterable[Section]) -> Iterator[Section]:
    for section in sections:
        yield replace(section, elements=[element for element in section.elements if element.text.strip()])


def write_document(sections: Iterable[Section], sha256: str, page_count: int) -> Iterator[bytes]:
    """Write a line for each section."""
    frame = {"format_version": FORMAT_VERSION, "sha256": sha256, "page_count": page_count, "sections": []}
    yield msgspec.json.encode(frame).removesuffix(b"]}")
    for position, section in enumerate(without_blanks(sections)):
        yield (b",\n" if position else b"\n") + msgspec.json.encode(section)
    yield b"\n]}\n"


def read_document(data: bytes) -> StoredDocument:
    """Also after an editor or a shell has saved it with a byte order mark, or as UTF-16."""
    try:
        text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
        version = msgspec.json.decode(text, type=_Version).format_version
    except (UnicodeError, msgspec.DecodeError):
        raise Corrupt("The file is cut off, or is not a .document.json.", _REMEDY) from None
    if version > FORMAT_VERSION:
        raise UnsupportedType(
            f"The document has format version {version}, and this Oatmill reads up to {FORMAT_VERSION}.",
            "Upgrade Oatmill.",
        )
    try:
        stored = msgspec.json.decode(text, type=StoredDocument)
    except msgspec.ValidationError as error:
        place = str(error).rpartition(" - at ")[2]
        raise Corrupt(f"The .document.json does not fit its format: {place}.", _REMEDY) from None
    if not all(_is_grid(one.cells) for section in stored.sections for one in section.elements if one.cells):
        raise Corrupt("The .document.json has a table whose cells are out of range.", _REMEDY)
    return stored


def _is_grid(cells: list[Cell]) -> bool:
    rows = max(cell.row + cell.row_span for cell in cells)
    columns = max(cell.column + cell.column_span for cell in cells)
    least = min(min(cell.row, cell.column, cell.row_span - 1, cell.column_span - 1) for cell in cells)
    return least >= 0 and rows * columns <= MAX_TABLE_PLACES
