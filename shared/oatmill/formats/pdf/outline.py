"""The bookmarks of a PDF, which name its headings and their levels."""

import ctypes

from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.page import clean
from oatmill.formats.pdf.pdfium import raw, wide_string
from oatmill.model import OutlineEntry

MAX_ENTRIES = 20_000


def read_outline(file: PdfFile) -> list[OutlineEntry]:
    entries: list[OutlineEntry] = []
    seen: set[int] = set()  # a damaged outline can run in a circle
    pending = [(raw.FPDFBookmark_GetFirstChild(file.pointer, None), 1)]
    while pending and len(seen) < MAX_ENTRIES:
        bookmark, level = pending.pop()
        if not bookmark or (address := ctypes.addressof(bookmark.contents)) in seen:
            continue
        seen.add(address)
        target = raw.FPDFBookmark_GetDest(file.pointer, bookmark)
        if target and (index := raw.FPDFDest_GetDestPageIndex(file.pointer, target)) >= 0:
            entries.append(
                OutlineEntry(clean(wide_string(raw.FPDFBookmark_GetTitle, bookmark)), level, index + 1)
            )
        pending.append((raw.FPDFBookmark_GetNextSibling(file.pointer, bookmark), level))
        pending.append((raw.FPDFBookmark_GetFirstChild(file.pointer, bookmark), level + 1))
    return entries
