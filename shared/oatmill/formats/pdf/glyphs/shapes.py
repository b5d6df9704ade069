"""Recognise common signs, bullets and check boxes by drawing a glyph, and comparing it with their strokes."""

import ctypes
import math
from functools import cache

from PIL import Image, ImageDraw

from oatmill.formats.pdf.native import Glyph
from oatmill.formats.pdf.objects import TEXT, as_object
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw

# A glyph is stretched to a square of this many pixels, and its ink may lie this many from a stroke.
SIDE, REACH = 32, 3
# A mask is an integer with a bit for each pixel. Its rows have a margin, so that a shift stays in its row.
_ROW_BITS = SIDE + 16
DRAWN_PIXELS, MAX_BITMAP_PIXELS = 64, 4_000_000
# So much of the ink must lie along the strokes, and so much of the strokes must have ink beside them.
MIN_MATCH = 0.96
# A solid shape differs from its model in at most this share of the square.
MAX_SOLID_MISMATCH = 0.09
# A ring that is smaller, and lies higher above the baseline, is a degree sign. A smaller disc there is a
# stop.
MAX_DEGREE_EM, MIN_DEGREE_FOOT_EM, MAX_STOP_EM = 0.4, 0.3, 0.2

_INKED = [255 * (alpha >= 100) for alpha in range(256)]

Stroke = list[tuple[float, float]]
_RING: Stroke = [
    (0.5 + 0.5 * math.cos(step * math.pi / 8), 0.5 + 0.5 * math.sin(step * math.pi / 8)) for step in range(17)
]
_FRAME: Stroke = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]
_CROSS: list[Stroke] = [[(0, 0), (1, 1)], [(1, 0), (0, 1)]]
_BASE: Stroke = [(0, 1), (1, 1)]
# Each sign, the least and most width that it has for its height, and its strokes in a unit square.
_SIGNS: list[tuple[str, float, float, list[Stroke]]] = [
    ("=", 1.4, 4.5, [[(0, y), (1, y)] for y in (0.03, 0.15, 0.85, 0.97)]),
    ("+", 0.8, 1.25, [[(0, 0.5), (1, 0.5)], [(0.5, 0), (0.5, 1)]]),
    ("±", 0.7, 1.3, [[(0, 0.38), (1, 0.38)], [(0.5, 0), (0.5, 0.75)], _BASE]),
    ("×", 0.85, 1.2, _CROSS),
    ("<", 0.7, 1.5, [[(1, 0), (0, 0.5), (1, 1)]]),
    (">", 0.7, 1.5, [[(0, 0), (1, 0.5), (0, 1)]]),
    ("≤", 0.6, 1.3, [[(1, 0), (0, 0.37), (1, 0.75)], _BASE]),
    ("≥", 0.6, 1.3, [[(0, 0), (1, 0.37), (0, 0.75)], _BASE]),
    ("☐", 0.85, 1.18, [_FRAME]),
    ("☒", 0.85, 1.18, [_FRAME, *_CROSS]),
    ("☒", 0.85, 1.18, [_FRAME, [(0.25, 0.55), (0.4, 0.75), (0.78, 0.22)]]),
    ("○", 0.92, 1.08, [_RING]),
    ("[", 0.12, 0.4, [[(1, 0), (x, 0), (x, 1), (1, 1)] for x in (0.03, 0.25)]),
    ("]", 0.12, 0.4, [[(0, 0), (x, 0), (x, 1), (0, 1)] for x in (0.75, 0.97)]),
    ("(", 0.15, 0.4, [[(1, 0), (0.3, 0.22), (0.08, 0.5), (0.3, 0.78), (1, 1)]]),
    (")", 0.15, 0.4, [[(0, 0), (0.7, 0.22), (0.92, 0.5), (0.7, 0.78), (0, 1)]]),
    ("✓", 0.7, 1.5, [[(0.05, 0.5), (0.22, 0.95), (0.55, 0.45), (1, 0.05)]]),
    ("✓", 0.7, 1.5, [[(0, 0.6), (0.25, 1), (0.55, 0.45), (1, 0)]]),
]
_SOLIDS: dict[str, Stroke] = {
    "■": _FRAME,
    "•": _RING,
    "◆": [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)],
    "▶": [(0, 0), (1, 0.5), (0, 1)],
    "◀": [(1, 0), (0, 0.5), (1, 1)],
    "▲": [(0.5, 0), (1, 1), (0, 1)],
    "▼": [(0, 0), (1, 0), (0.5, 1)],
}


def shape_of(page: PdfPage, glyph: Glyph) -> str | None:
    """Return the sign that an upright glyph looks like, or None."""
    drawn, ratio = _ink(page, glyph), glyph.width / glyph.height
    if drawn is None or not (ink := _mask(drawn)):
        return None
    for sign in _SOLIDS if 0.7 < ratio < 1.4 else ():
        if (ink ^ _solid(sign)).bit_count() < MAX_SOLID_MISMATCH * SIDE**2:
            is_stop = glyph.foot < MIN_DEGREE_FOOT_EM / 3
            return sign if glyph.height >= MAX_STOP_EM else "." if is_stop else "·"
    near_ink = _widened(ink, REACH)
    scores = [
        (min(_share(ink, _widened(_strokes(at), REACH)), _share(_strokes(at), near_ink)), sign)
        for at, (sign, least, most, _) in enumerate(_SIGNS)
        if least <= ratio <= most
    ]
    score, sign = max(scores, default=(0.0, ""))
    if score < MIN_MATCH or (sign in "☐☒" and _share(_edge(), _widened(ink, 1)) < MIN_MATCH):
        return None
    return "°" if sign == "○" and glyph.height < MAX_DEGREE_EM and glyph.foot > MIN_DEGREE_FOOT_EM else sign


def _ink(page: PdfPage, glyph: Glyph) -> Image.Image | None:
    """Draw the glyph's text object alone, and cut the glyph out of it."""
    pointer = raw.FPDFText_GetTextObject(page.text_pointer, glyph.position)
    address = ctypes.addressof(pointer.contents)
    left, low, right, high = page.native.bounds_of(address, TEXT)
    ((x0, y0, x1, y1),) = page.native.boxes(glyph.position, glyph.position + 1, tight=True)
    edges = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(pointer, *edges)
    own_width = edges[2].value - edges[0].value
    is_upright = abs((x1 - x0) * glyph.height - (y1 - y0) * glyph.width) < 0.05 * (x1 - x0) * glyph.height
    if not (is_upright and own_width > 0 and right > left and high > low):
        return None
    pixels = DRAWN_PIXELS / max(x1 - x0, y1 - y0)
    if (right - left) * (high - low) * pixels**2 > MAX_BITMAP_PIXELS:
        return None
    bitmap = raw.FPDFTextObj_GetRenderedBitmap(
        page.document, None, as_object(address), pixels * (right - left) / own_width
    )
    if not bitmap:
        return None
    try:
        size, stride = (
            (raw.FPDFBitmap_GetWidth(bitmap), raw.FPDFBitmap_GetHeight(bitmap)),
            raw.FPDFBitmap_GetStride(bitmap),
        )
        data = ctypes.string_at(raw.FPDFBitmap_GetBuffer(bitmap), stride * size[1])
    finally:
        raw.FPDFBitmap_Destroy(bitmap)
    whole = Image.frombytes("RGBA", size, data, "raw", "BGRA", stride).getchannel("A").point(_INKED)
    # The bitmap is padded to whole points, so its ink is what matches the object's bounds.
    if not (inked := whole.getbbox()):
        return None
    whole = whole.crop(inked)
    across, down = whole.width / (right - left), whole.height / (high - low)
    own = whole.crop(((x0 - left) * across, (high - y1) * down, (x1 - left) * across, (high - y0) * down))
    return (
        own.crop(box).resize((SIDE, SIDE), Image.Resampling.BOX).point(_INKED)
        if (box := own.getbbox())
        else None
    )


def _placed(points: Stroke, margin: float) -> Stroke:
    return [(margin + x * (SIDE - 1 - 2 * margin), margin + y * (SIDE - 1 - 2 * margin)) for x, y in points]


@cache
def _strokes(sign: int) -> int:
    image = Image.new("L", (SIDE, SIDE))
    for stroke in _SIGNS[sign][3]:
        ImageDraw.Draw(image).line(_placed(stroke, 1.5), 255)
    return _mask(image)


@cache
def _solid(sign: str) -> int:
    image = Image.new("L", (SIDE, SIDE))
    ImageDraw.Draw(image).polygon(_placed(_SOLIDS[sign], 0), 255)
    return _mask(image)


@cache
def _edge() -> int:
    image = Image.new("L", (SIDE, SIDE))
    ImageDraw.Draw(image).line(_placed(_FRAME, 0), 255)
    return _mask(image)


def _mask(image: Image.Image) -> int:
    padded = image.crop((-8, 0, _ROW_BITS - 8, SIDE))
    return int.from_bytes(padded.convert("1", dither=Image.Dither.NONE).tobytes())


def _widened(mask: int, pixels: int) -> int:
    for _ in range(pixels):
        mask |= mask << 1 | mask >> 1
        mask |= mask << _ROW_BITS | mask >> _ROW_BITS
    return mask


def _share(part: int, within: int) -> float:
    return (part & within).bit_count() / part.bit_count()
