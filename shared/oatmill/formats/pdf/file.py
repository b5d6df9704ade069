"""An open PDF: passwords, repair, and the loading of pages."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oatmill.errors import Corrupt, PasswordRequired, UnsupportedType
from oatmill.formats.pdf.glyphs import Shapes
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw

if TYPE_CHECKING:
    from oatmill.formats.pdf.structure import Structure

# PDFium asks the system for a file half a kilobyte at a time, so a small one is read for it whole.
MAX_BYTES_READ_WHOLE = 8 << 20


class PdfFile:
    """Raises `PasswordRequired` if none of the passwords opens it, and `Corrupt` if PDFium cannot."""

    def __init__(self, path: Path, passwords: Sequence[str] = ()) -> None:
        self.path = path
        self.shapes: Shapes = {}
        self._content = _content_if_small(path)  # PDFium goes on reading it until it is closed
        self.pointer, self.password = _load(path, self._content, passwords)
        self.page_count: int = raw.FPDF_GetPageCount(self.pointer)

    def close(self) -> None:
        if "structure" in vars(self):
            self.structure.close()
        raw.FPDF_CloseDocument(self.pointer)

    @property
    def was_rebuilt(self) -> bool:
        """Tell whether PDFium had to find the objects without the file's cross-reference table."""
        return not raw.FPDF_DocumentHasValidCrossReferenceTable(self.pointer)

    @cached_property
    def structure(self) -> "Structure":
        """Return the file as pikepdf sees it. Importing that takes as long as reading fifty pages."""
        from oatmill.formats.pdf.structure import Structure

        return Structure(self.path, self.password)

    @property
    def is_encrypted(self) -> bool:
        return bool(raw.FPDF_GetSecurityHandlerRevision(self.pointer) >= 0)

    @contextmanager
    def page(self, number: int, user_unit: float = 1.0) -> Iterator[PdfPage]:
        page = PdfPage(self.pointer, number, user_unit)
        try:
            yield page
        finally:
            page.close()


def _content_if_small(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.stat().st_size <= MAX_BYTES_READ_WHOLE else None
    except OSError:
        return None  # PDFium will fail on it too, and say so


def _load(path: Path, content: bytes | None, passwords: Sequence[str]) -> tuple[Any, str]:
    # The empty password comes last: it opens most files, but so does any other if they are not encrypted.
    for password in (*passwords, ""):
        secret = password.encode("utf-8", "surrogateescape")
        if content:
            pointer = raw.FPDF_LoadMemDocument64(content, len(content), secret)
        else:
            pointer = raw.FPDF_LoadDocument(os.fsencode(path), secret)
        if pointer:
            return pointer, password
        error = raw.FPDF_GetLastError()
        if error == raw.FPDF_ERR_SECURITY:
            raise UnsupportedType(
                "The PDF is locked with a certificate or rights management, not a password.",
                "Open it in the program that can unlock it, and save a copy without protection.",
            )
        if error != raw.FPDF_ERR_PASSWORD:
            raise Corrupt("The PDF is damaged beyond repair.")
    raise PasswordRequired("The PDF is locked with a password.")
