"""The size, weight, slant and direction in which each text object is set."""

import ctypes
import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any

from msgspec.structs import replace

from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import floats_for, handle, quick
from oatmill.formats.pdf.tags import heading_levels
from oatmill.geometry import Matrix
from oatmill.model import Style

_matrix_at = quick("FPDFText_GetMatrix")
_origin_at = quick("FPDFText_GetCharOrigin")
_size_at = quick("FPDFText_GetFontSize", ctypes.c_double)
_font_of = quick("FPDFTextObj_GetFont", ctypes.c_size_t)
_font_name = quick("FPDFFont_GetBaseFontName", ctypes.c_size_t)
_font_weight = quick("FPDFFont_GetWeight")
_render_mode = quick("FPDFTextObj_GetTextRenderMode")
_font_flags = quick("FPDFFont_GetFlags")
_NAME_BYTES = ctypes.c_size_t(128)
_NameBuffer = ctypes.c_char * _NAME_BYTES.value

# Names say more than descriptors do, which many producers fill with constants.
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?:ital)?$|[-,.]bd?(?:it?|cn)?$|^(?:cm|sf|ec|lm)\w*bx|^cmb\d")
_ITALIC = re.compile(r"ital|obli|[-,.](?:bd?)?it?$|^(?:cm|sf|ec)\w*(?:ti|mi|sl)\d")
# A name such as CIDFont+F2 says nothing, and leaves only the descriptor's weight.
_NAMELESS = re.compile(rb"(?:\w+\+)*(?:[A-Z]{1,2}\d+|TT\w+t00|Font\d+|T3Font_\d+)?")
_BOLD_WEIGHTS = range(600, 1000)
# Word processors embolden a font that has no bold by stroking its outlines.
_FILL_AND_STROKE = 2
_ITALIC_FLAG, _FORCE_BOLD_FLAG = 1 << 6, 1 << 18
# Text within this many degrees of level is level: hidden text follows the skew of its scan.
MAX_SKEW_DEGREES = 6
# No glyph is this many ems tall; a Type 3 font that seems so has its own idea of an em.
MAX_GLYPH_HEIGHT_EM = 4.0


def read_styles(page: PdfPage, samples: Mapping[int, int]) -> tuple[list[Style], Sequence[float]]:
    """For each text object, given with the index of one of its characters, its style and origin.

    Angles are on the page as displayed. The origins are x and y in user coordinates, four apart.
    """
    text_page, indexes = page.text_page, list(samples.values())
    matrices = floats_for(_matrix_at, text_page, indexes, "float", 1)
    objects = list(map(ctypes.c_void_p.from_param, samples))
    keys = zip(
        map(_font_of, objects),
        map(_size_at, repeat(text_page), indexes),
        map(_render_mode, objects),
        *(matrices[field::4] for field in range(4)),
        strict=True,
    )
    # For each object, the first character that is set like it.
    firsts: dict[tuple[Any, ...], int] = {}
    alike = list(map(firsts.setdefault, keys, indexes))
    faces = {font: _face(font) for font in {key[0] for key in firsts}}
    known = {index: _style(page, index, faces[key[0]], *key[1:]) for key, index in firsts.items()}
    styles = list(map(known.__getitem__, alike))
    for at, level in heading_levels(objects):
        styles[at] = _as_heading(styles[at], level)
    return styles, floats_for(_origin_at, text_page, indexes, "double", 2)


def _face(font: int) -> tuple[bytes, int]:
    """A font's name, and its flags for bold and italic."""
    face, name = handle(font), _NameBuffer()
    _font_name(face, name, _NAME_BYTES)
    flags = max(_font_flags(face), 0) & (_ITALIC_FLAG | _FORCE_BOLD_FLAG)
    is_heavy = _NAMELESS.fullmatch(name.value) and _font_weight(face) in _BOLD_WEIGHTS
    return name.value, flags | _FORCE_BOLD_FLAG if is_heavy else flags


def _style(
    page: PdfPage, index: int, face: tuple[bytes, int], size: float, mode: int, *matrix: float
) -> Style:
    (a, b, c, d), (name, flags) = matrix, face
    em = abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1.0)
    if not name:
        left, bottom, right, top = page.letter_boxes(index, index + 1)[0]
        extent = max(top - bottom, right - left)
        if not em / MAX_GLYPH_HEIGHT_EM <= extent <= em * MAX_GLYPH_HEIGHT_EM / 2:
            em = extent / 0.7
    em = round(em * page.user_unit, 1) if math.isfinite(em) else 0.0
    direction = (a, b) if size >= 0 else (-a, -b)
    if mode == _FILL_AND_STROKE:
        flags |= _FORCE_BOLD_FLAG
    return _shared_style(name, flags, em or 0.1, angle_of(direction, page.user_to_shown))


def angle_of(direction: tuple[float, float], to_shown: Matrix) -> int:
    """Degrees clockwise of a mapped direction, snapped to a quarter turn if it is near one."""
    (x, y), (a, b, c, d, _, _) = direction, to_shown
    degrees = math.degrees(math.atan2(b * x + d * y, a * x + c * y)) % 360
    if math.isnan(degrees):
        return 0
    quarter = round(degrees / 90) * 90
    return (quarter if abs(degrees - quarter) <= MAX_SKEW_DEGREES else round(degrees)) % 360


@lru_cache(maxsize=256)
def _as_heading(style: Style, level: int) -> Style:
    return replace(style, heading=level)


@lru_cache(maxsize=1024)
def _shared_style(base_name: bytes, flags: int, size: float, angle: int) -> Style:
    name = base_name.decode("latin-1").rpartition("+")[2]
    bold = bool(flags & _FORCE_BOLD_FLAG or _BOLD.search(name.lower()))
    italic = bool(flags & _ITALIC_FLAG or _ITALIC.search(name.lower()))
    return Style(size, bold, italic, name, angle)
