"""What the structure tree of a tagged file says of a page."""

from collections.abc import Sequence
from typing import Any

from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import Matrix, transform
from oatmill.model.sheet import Role, Tag

# For each page, PDFium goes through all the children of its elements' ancestors, which in most files are
# all the document's paragraphs. Without a limit the work would grow with the square of the length.
MAX_TAGGED_PAGES = 100


def find_tags(page: PdfPage) -> list[tuple[Any, ...]]:
    """Call this before the words are read, so that their styles know the headings."""
    is_read = (
        raw.FPDFCatalog_IsTagged(page.document) and raw.FPDF_GetPageCount(page.document) <= MAX_TAGGED_PAGES
    )
    return list(page.native.tags()) if is_read else []


def place_tags(found: Sequence[tuple[Any, ...]], to_sheet: Matrix) -> list[Tag]:
    return [
        Tag(
            Role(role),
            parent,
            transform((left, low, right, high), to_sheet) if left < right else None,
            rows,
            columns,
        )
        for left, low, right, high, role, parent, rows, columns in found
    ]
