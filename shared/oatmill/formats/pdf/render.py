"""Pictures of a page, or of a part of it."""

import ctypes
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PIL import Image

from oatmill.errors import Unreadable
from oatmill.formats import previews
from oatmill.formats.pdf.annotations import annotations, hiding_annotations
from oatmill.formats.pdf.objects import TEXT, as_object
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import Rect, area
from oatmill.limits import MAX_IMAGE_PIXELS, MAX_RENDER_PIXELS, MAX_RENDER_SIDE
from oatmill.model import Reason

# White text is lost on a lighter grey than this. Rulings and print cover less than the rest of a region.
MIN_PAPER_GREY, MIN_PAPER_SHARE = 245, 0.8


def render(page: PdfPage, dpi: float, region: Rect | None = None, *, preview: bool = False) -> Image.Image:
    """Return the displayed page, or a region of it, at `dpi` or at less if that would be too large.

    A `preview` is for people, and has colours and form fields.
    """
    if any(image.pixels > MAX_IMAGE_PIXELS for image in page.drawing.images(page.user_to_shown)):
        raise Unreadable(Reason.IMAGE_TOO_LARGE)
    left, top, right, bottom = region = region or (0.0, 0.0, page.width, page.height)
    if not area(region):
        raise Unreadable(Reason.INVALID_PAGE_SIZE)
    longest = max(right - left, bottom - top)
    scale = min(dpi / 72, math.sqrt(MAX_RENDER_PIXELS / area(region)), MAX_RENDER_SIDE / longest)
    size = (max(round((right - left) * scale), 1), max(round((bottom - top) * scale), 1))
    depth, layout = (3, raw.FPDFBitmap_BGR) if preview else (1, raw.FPDFBitmap_Gray)
    pixels = (ctypes.c_ubyte * (size[0] * size[1] * depth))()
    ctypes.memset(pixels, 0xFF, len(pixels))
    bitmap = raw.FPDFBitmap_CreateEx(*size, layout, pixels, size[0] * depth)
    try:
        place = [round(edge * scale) for edge in (-left, -top, page.width, page.height)]
        raw.FPDF_RenderPageBitmap(bitmap, page.pointer, *place, 0, raw.FPDF_ANNOT)
        if preview and annotations(page, raw.FPDF_ANNOT_WIDGET):
            _draw_fields(bitmap, page, place)
    finally:
        raw.FPDFBitmap_Destroy(bitmap)
    return Image.frombytes("RGB" if preview else "L", size, bytes(pixels), "raw", "BGR" if preview else "L")


def _draw_fields(bitmap: Any, page: PdfPage, place: list[int]) -> None:
    """PDFium draws them only within a form-filling environment, which reads the whole form as it starts."""
    info = raw.FPDF_FORMFILLINFO(version=1)
    if form := raw.FPDFDOC_InitFormFillEnvironment(page.document, info):
        try:
            raw.FORM_OnAfterLoadPage(page.pointer, form)
            raw.FPDF_FFLDraw(form, bitmap, page.pointer, *place, 0, raw.FPDF_ANNOT)
            raw.FORM_OnBeforeClosePage(page.pointer, form)
        finally:
            raw.FPDFDOC_ExitFormFillEnvironment(form)


def is_white(page: PdfPage, region: Rect) -> bool:
    """Tell whether a region of the displayed page is nearly all bare paper. False if it cannot be drawn."""
    try:
        greys = render(page, 72, region).histogram()
    except Unreadable:
        return False
    return sum(greys[MIN_PAPER_GREY:]) >= MIN_PAPER_SHARE * sum(greys)


def jpeg(page: PdfPage, longest_side: int) -> bytes:
    dpi = 72 * longest_side / (max(page.width, page.height) or 1)
    return previews.preview(render(page, dpi, preview=True), longest_side)


@contextmanager
def hiding(page: PdfPage, *, text: bool) -> Iterator[None]:
    """Leave out of renders what is read natively: annotations' text and, if asked, the page's."""
    objects = [as_object(key) for key in page.drawing.objects(TEXT)] if text else []
    for pointer in objects:
        raw.FPDFPageObj_SetIsActive(pointer, False)
    try:
        with hiding_annotations(page, page.noted):
            yield
    finally:
        for pointer in objects:
            raw.FPDFPageObj_SetIsActive(pointer, True)
