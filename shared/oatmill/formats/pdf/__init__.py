"""The PDF format, and the only code that uses PDFium."""

from oatmill.formats.interface import Format, Reader
from oatmill.formats.lookalikes import is_web_page, other_kind


def _recognizes(head: bytes) -> bool:
    return b"%PDF-" in head and not other_kind(head) and (not is_web_page(head) or b" obj" in head)


def _reader() -> type[Reader]:
    from oatmill.formats.pdf.reader import PdfReader

    return PdfReader


PDF = Format("pdf", (".pdf",), _recognizes, _reader, takes_password=True)
