"""A page's annotations as PDFium has them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from oatmill.formats.pdf.page import PdfPage, clean
from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import Rect

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


class Annotation(NamedTuple):
    position: int  # in the page's /Annots
    subtype: int
    rect: Rect  # in user coordinates


def annotations(page: PdfPage, *subtypes: int) -> list[Annotation]:
    """Return the annotations of these subtypes that no flag hides."""
    if not page.has_annotations:
        return []
    found, box = [], raw.FS_RECTF()
    for position in page.native.annotations(subtypes):
        with opened(page, position) as handle:
            if not raw.FPDFAnnot_GetFlags(handle) & _UNSEEN and raw.FPDFAnnot_GetRect(handle, box):
                found.append(Annotation(position, raw.FPDFAnnot_GetSubtype(handle), ordered(box)))
    return found


@contextmanager
def opened(page: PdfPage, position: int) -> Iterator[Any]:
    handle = raw.FPDFPage_GetAnnot(page.pointer, position)
    try:
        yield handle
    finally:
        raw.FPDFPage_CloseAnnot(handle)


def hide(page: PdfPage, position: int) -> int:
    """Keep an annotation out of renders for as long as the file is open. Return the flags that it had."""
    with opened(page, position) as handle:
        flags: int = raw.FPDFAnnot_GetFlags(handle)
        raw.FPDFAnnot_SetFlags(handle, flags | raw.FPDF_ANNOT_FLAG_HIDDEN)
    return flags


@contextmanager
def hiding_annotations(page: PdfPage, positions: Iterable[int]) -> Iterator[None]:
    flags = {position: hide(page, position) for position in positions}
    try:
        yield
    finally:
        for position, old in flags.items():
            with opened(page, position) as handle:
                raw.FPDFAnnot_SetFlags(handle, old)


def ordered(box: Any) -> Rect:
    (left, right), (low, high) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
    return (left, low, right, high)


def quad_bounds(quad: Any) -> Rect:
    xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
    return (min(xs), min(ys), max(xs), max(ys))


def clean_lines(text: str) -> str:
    """Return typed text with one kind of line break, and no other control characters."""
    return "\n".join(clean(line.expandtabs(1)) for line in text.splitlines()).strip()
