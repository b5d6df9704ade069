"""What is drawn on a page, found by walking its objects and those of its forms."""

import ctypes
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from oatmill.formats.pdf.native import NativePage
from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import Matrix, Rect

TEXT, PATH, IMAGE = raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE
SHADING = raw.FPDF_PAGEOBJ_SHADING


class Drawing:
    """Lists a page's objects by kind. An object is known by its address."""

    def __init__(self, page: NativePage) -> None:
        self._page = page

    def objects(self, kind: int) -> Sequence[int]:
        return self._page.objects(kind)

    def bounds(self, kind: int, from_user: Matrix) -> list[Rect]:
        """Return the bounds of `objects(kind)`, mapped from user coordinates."""
        return self._page.bounds(kind, from_user)

    def images(self, from_user: Matrix) -> list["Image"]:
        found = zip(self.objects(IMAGE), self.bounds(IMAGE, from_user), strict=True)
        return [Image(as_object(address), rect) for address, rect in found]


class Image(Struct):
    pointer: Any
    rect: Rect

    @property
    def pixels(self) -> int:
        width, height = ctypes.c_uint(), ctypes.c_uint()
        raw.FPDFImageObj_GetImagePixelSize(self.pointer, width, height)
        return width.value * height.value


def as_object(address: int) -> Any:
    return ctypes.cast(address, raw.FPDF_PAGEOBJECT)
