"""What is drawn on a page, found by walking its objects and those of its forms."""

import ctypes
import hashlib
from collections.abc import Iterator, Sequence
from itertools import compress, repeat
from typing import Any

from msgspec import Struct

from oatmill.formats.pdf.pdfium import floats_for, handle, quick, raw
from oatmill.geometry import IDENTITY, Matrix, Rect, compose, transform

_page_object = quick("FPDFPage_GetObject", ctypes.c_size_t)
_form_object = quick("FPDFFormObj_GetObject", ctypes.c_size_t, ctypes.c_void_p, ctypes.c_ulong)
_type_of = quick("FPDFPageObj_GetType", ctypes.c_int, ctypes.c_void_p)
_bounds_of = quick("FPDFPageObj_GetBounds")
count_segments = quick("FPDFPath_CountSegments", ctypes.c_int, ctypes.c_void_p)

TEXT, PATH, IMAGE = raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE
SHADING = raw.FPDF_PAGEOBJ_SHADING


# For each kind, the table that turns a string of kinds into a mask of that one.
_ONLY = [bytes(kind) + b"\1" + bytes(255 - kind) for kind in range(raw.FPDF_PAGEOBJ_FORM + 1)]


class Drawing:
    """A page's objects by kind. An object is known by its address."""

    def __init__(self, page: Any) -> None:
        count = raw.FPDFPage_CountObjects(page)
        objects = list(map(_page_object, repeat(handle(page)), range(count)))
        self._groups = list(_groups(objects, IDENTITY))

    def objects(self, kind: int) -> list[int]:
        return [key for objects, kinds, _ in self._groups for key in _of_kind(objects, kinds, kind)]

    def bounds(self, kind: int, from_user: Matrix) -> list[Rect]:
        """The bounds of `objects(kind)`, mapped from user coordinates."""
        return [rect for _, rects, _ in self.placed(kind, from_user) for rect in rects]

    def placed(self, kind: int, from_user: Matrix) -> Iterator[tuple[list[int], list[Rect], Matrix]]:
        """For the page and each form: its objects, their mapped bounds, and the map from its coordinates."""
        for objects, kinds, to_user in self._groups:
            if keys := list(_of_kind(objects, kinds, kind)):
                edges = floats_for(_bounds_of, None, list(map(ctypes.c_void_p.from_param, keys)), "float")
                matrix = compose(to_user, from_user)
                yield keys, _mapped(edges, matrix), matrix

    def images(self, from_user: Matrix) -> list["Image"]:
        found = zip(self.objects(IMAGE), self.bounds(IMAGE, from_user), strict=True)
        return [Image(as_object(key), rect) for key, rect in found]


class Image(Struct):
    pointer: Any
    rect: Rect

    @property
    def pixels(self) -> int:
        width, height = ctypes.c_uint(), ctypes.c_uint()
        raw.FPDFImageObj_GetImagePixelSize(self.pointer, width, height)
        return width.value * height.value

    def digest(self) -> str:
        """Equal for each use of the same picture."""
        size = raw.FPDFImageObj_GetImageDataRaw(self.pointer, None, 0)
        data = ctypes.create_string_buffer(size)
        raw.FPDFImageObj_GetImageDataRaw(self.pointer, data, size)
        return hashlib.sha256(data).hexdigest()[:16]


def as_object(address: int) -> Any:
    return ctypes.cast(address, raw.FPDF_PAGEOBJECT)


def _mapped(edges: Sequence[float], matrix: Matrix) -> list[Rect]:
    found = zip(edges[0::4], edges[1::4], edges[2::4], edges[3::4], strict=True)
    a, b, c, d, e, f = matrix
    if a > 0 > d and b == c == 0:
        # An upright page needs no call for each rectangle.
        return [(a * x0 + e, d * y1 + f, a * x1 + e, d * y0 + f) for x0, y0, x1, y1 in found]
    return list(map(transform, found, repeat(matrix)))


def _of_kind(objects: list[int], kinds: bytes, kind: int) -> Iterator[int]:
    return compress(objects, kinds.translate(_ONLY[kind])) if kind in kinds else iter(())


def _groups(objects: list[int], to_user: Matrix) -> Iterator[tuple[list[int], bytes, Matrix]]:
    kinds = bytes(map(_type_of, objects))
    yield objects, kinds, to_user
    for form in _of_kind(objects, kinds, raw.FPDF_PAGEOBJ_FORM):
        m = raw.FS_MATRIX()
        raw.FPDFPageObj_GetMatrix(as_object(form), m)
        count = raw.FPDFFormObj_CountObjects(as_object(form))
        inner = list(map(_form_object, repeat(form), range(count)))
        yield from _groups(inner, compose((m.a, m.b, m.c, m.d, m.e, m.f), to_user))
