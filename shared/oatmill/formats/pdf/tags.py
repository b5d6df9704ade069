"""The roles that a tagged PDF gives its text, where they are named in the page's own content."""

import ctypes
import re
from itertools import repeat

from oatmill.formats.pdf.pdfium import Handle, handle, quick

_count_marks = quick("FPDFPageObj_CountMarks")
_mark_at = quick("FPDFPageObj_GetMark", ctypes.c_size_t)
_mark_name = quick("FPDFPageObjMark_GetName")

_HEADING = re.compile(r"H([1-6])\0")
# Enough for the names of headings; PDFium leaves the buffer alone if a name is longer.
_NAME_BYTES = 6
_OUTERMOST = ctypes.c_ulong(0)


def heading_levels(objects: list[Handle]) -> list[tuple[int, int]]:
    """The index and level of each of these text objects that is marked as part of a heading."""
    marked = [at for at, count in enumerate(map(_count_marks, objects)) if count > 0]
    if not marked:
        return []
    marks = list(map(_mark_at, map(objects.__getitem__, marked), repeat(_OUTERMOST)))
    name, needed = ctypes.create_string_buffer(_NAME_BYTES), ctypes.c_ulong()
    size, to_needed = ctypes.c_ulong(_NAME_BYTES), ctypes.byref(needed)
    levels = {}
    for mark in set(marks):
        _mark_name(handle(mark), name, size, to_needed)
        if needed.value == _NAME_BYTES and (match := _HEADING.match(name.raw.decode("utf-16-le", "replace"))):
            levels[mark] = int(match[1])
    return [(at, levels[mark]) for at, mark in zip(marked, marks, strict=True) if mark in levels]
