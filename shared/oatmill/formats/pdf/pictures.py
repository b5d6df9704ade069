"""The pictures on a native page that may hold text."""

import ctypes
import hashlib
from collections.abc import Iterator

from oatmill.formats.pdf.objects import TEXT, Image
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import Rect, area, holds_centre, intersection
from oatmill.limits import MAX_IMAGE_PIXELS

# Bullets and rulings are smaller than a legible word.
MIN_SIDE_POINTS, MIN_PIXELS = 10, 600
# Half an inch.
MAX_ICON_POINTS = 36
# A picture with this much of it under native text is a background, or a scan that has its text already.
MAX_TEXT_COVER = 0.1
# At this size one other letter in a page-wide mask still changes some pixels.
_PROOF_PIXELS = 512


def readable_pictures(page: PdfPage) -> dict[str, Rect]:
    """By digest, where each is first shown."""
    found = dict[str, Rect]()
    for image, rect in _legible(page):
        if not _is_background(page, rect):
            found.setdefault(_digest(page, image), rect)
    return found


def has_unread_pictures(page: PdfPage, ocr_images: bool) -> bool:
    """Tell whether a native page has a picture, other than an icon, that OCR does not read."""
    rects = (
        rect for _, rect in _legible(page) if max(rect[2] - rect[0], rect[3] - rect[1]) > MAX_ICON_POINTS
    )
    return any(not ocr_images or _is_background(page, rect) for rect in rects)


def _legible(page: PdfPage) -> Iterator[tuple[Image, Rect]]:
    for image in page.drawing.images(page.user_to_shown):
        left, top, right, bottom = rect = intersection(image.rect, (0, 0, page.width, page.height))
        if min(right - left, bottom - top) >= MIN_SIDE_POINTS and image.pixels >= MIN_PIXELS:
            yield image, rect


def _is_background(page: PdfPage, rect: Rect) -> bool:
    texts = page.drawing.bounds(TEXT, page.user_to_shown)
    return sum(area(text) for text in texts if holds_centre(rect, text)) > MAX_TEXT_COVER * area(rect)


def _digest(page: PdfPage, image: Image) -> str:
    """Return a name that is the same for each use of one picture with one mask and palette."""
    size = raw.FPDFImageObj_GetImageDataRaw(image.pointer, None, 0)
    data = ctypes.create_string_buffer(size)
    raw.FPDFImageObj_GetImageDataRaw(image.pointer, data, size)
    digest = hashlib.sha256(data)
    if image.pixels <= MAX_IMAGE_PIXELS:
        digest.update(_proof(page, image))
    return digest.hexdigest()[:16]


def _proof(page: PdfPage, image: Image) -> bytes:
    """Draw the picture alone at a fixed size. PDFium has no other way to tell of its mask."""
    placed = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(image.pointer, placed)
    raw.FPDFPageObj_SetMatrix(image.pointer, raw.FS_MATRIX(_PROOF_PIXELS, 0, 0, _PROOF_PIXELS, 0, 0))
    bitmap = raw.FPDFImageObj_GetRenderedBitmap(page.document, page.pointer, image.pointer)
    raw.FPDFPageObj_SetMatrix(image.pointer, placed)
    if not bitmap:
        return b""
    size = raw.FPDFBitmap_GetStride(bitmap) * raw.FPDFBitmap_GetHeight(bitmap)
    pixels = ctypes.string_at(raw.FPDFBitmap_GetBuffer(bitmap), size)
    raw.FPDFBitmap_Destroy(bitmap)
    return pixels
