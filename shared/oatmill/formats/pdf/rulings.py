"""A page's paths, sorted into what a table is drawn with and what a chart is."""

import ctypes
from itertools import pairwise

from msgspec import Struct

from oatmill.formats.pdf.objects import PATH, Drawing
from oatmill.formats.pdf.pdfium import Handle, quick, raw
from oatmill.geometry import Matrix, Rect, compose, transform

_pointer = ctypes.c_void_p.from_param
_count_segments = quick("FPDFPath_CountSegments")
_segment = quick("FPDFPath_GetPathSegment", ctypes.c_size_t)
_point_of = quick("FPDFPathSegment_GetPoint")
_type_of = quick("FPDFPathSegment_GetType")
_draw_mode = quick("FPDFPath_GetDrawMode")
_fill_colour = quick("FPDFPageObj_GetFillColor")
_matrix_of = quick("FPDFPageObj_GetMatrix")

# The heaviest rule in common use is 3 points; anything thicker is a box.
MAX_RULE_PT = 3.2
# A shape that is shorter than this both ways is a marker, an arrowhead or the corner of a border.
MIN_SHAPE_PT = 8.0
# How far the ends of a level or upright line may differ.
MAX_SLANT_PT = 0.5
# A fill whose red, green and blue all reach this cannot be told from the paper.
MIN_WHITE = 252
BOX_SEGMENTS = 5
# A line with more corners than this is a plot in small steps.
MAX_CORNERS = 64
# After this many curves in a row, small shapes that touch the last are taken for more of the same drawing.
MIN_DRAWING_CURVES, MAX_DETAIL_PT = 16, 40.0
BLACK = 0

_floats, _ints = (ctypes.c_float * 6)(), (ctypes.c_int * 4)()
_FLOATS = [ctypes.byref(_floats, 4 * at) for at in range(6)]
_INTS = [ctypes.byref(_ints, 4 * at) for at in range(4)]

Outline = list[tuple[float, float]]


class Rulings(Struct):
    """See the fields of the same names on a `Sheet`."""

    rules: list[Rect] = []
    shades: list[tuple[Rect, int]] = []
    curves: list[Rect] = []
    dots: list[Rect] = []


def read_rulings(drawing: Drawing, to_sheet: Matrix) -> Rulings:
    found = Rulings()
    rules, curves = found.rules, found.curves
    for keys, rects, matrix in drawing.placed(PATH, to_sheet):
        streak = 0
        # Most paths are told by their bounds alone, which spares the calls for their segments.
        for key, rect in zip(keys, rects, strict=True):
            left, top, right, bottom = rect
            width, height = right - left, bottom - top
            if width <= MAX_RULE_PT or height <= MAX_RULE_PT:
                (rules if width > MAX_RULE_PT or height > MAX_RULE_PT else found.dots).append(rect)
            elif width < MIN_SHAPE_PT and height < MIN_SHAPE_PT:
                found.dots.append(rect)
            elif streak >= MIN_DRAWING_CURVES and width < MAX_DETAIL_PT > height and _touch(rect, curves[-1]):
                curves.append(rect)
            else:
                count = len(curves)
                _add_shape(found, _pointer(key), rect, matrix)
                streak = streak + 1 if len(curves) > count else 0
    return found


def _touch(a: Rect, b: Rect) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


def _add_shape(found: Rulings, path: Handle, bounds: Rect, to_sheet: Matrix) -> None:
    count = _count_segments(path)
    if count == BOX_SEGMENTS:
        _draw_mode(path, _INTS[0], _INTS[1])
        if not _ints[1]:
            # A plain fill, as each shaded cell is: its first corner tells whether it is a box.
            if (colour := _colour_of(path)) is not None:
                if _starts_square(path):
                    found.shades.append((bounds, colour))
                else:
                    found.curves.append(bounds)
            return
    if (outlines := _square_outlines(path, count)) is None:
        found.curves.append(bounds)
    else:
        _add_outlines(found, path, outlines, to_sheet)


def _starts_square(path: Handle) -> bool:
    _point_of(_pointer(_segment(path, 0)), _FLOATS[0], _FLOATS[1])
    _point_of(_pointer(_segment(path, 1)), _FLOATS[2], _FLOATS[3])
    _point_of(_pointer(_segment(path, 2)), _FLOATS[4], _FLOATS[5])
    x0, y0, x1, y1, x2, y2 = _floats[:]
    return abs(y0 - y1) + abs(x1 - x2) <= MAX_SLANT_PT or abs(x0 - x1) + abs(y1 - y2) <= MAX_SLANT_PT


def _add_outlines(found: Rulings, path: Handle, outlines: list[Outline], to_sheet: Matrix) -> None:
    """One path may hold a whole grid, as lines, as thin boxes, or as a fill with a hole for each cell."""
    _draw_mode(path, _INTS[0], _INTS[1])
    is_filled, is_stroked = _ints[:2]
    colour = _colour_of(path) if is_filled else None
    _matrix_of(path, _FLOATS[0])
    a, b, c, d, e, f = _floats[:]
    matrix = compose((a, b, c, d, e, f), to_sheet)
    for outline in outlines:
        xs, ys = zip(*outline, strict=True)
        left, top, right, bottom = box = transform((min(xs), min(ys), max(xs), max(ys)), matrix)
        if min(right - left, bottom - top) <= MAX_RULE_PT:
            if max(right - left, bottom - top) > MAX_RULE_PT:
                found.rules.append(box)
            continue
        is_box = len(outline) <= BOX_SEGMENTS
        if colour is not None and is_box and not (len(outlines) > 1 and colour == BLACK):
            found.shades.append((box, colour))
        elif colour is not None and not is_stroked:
            _add_sides(found, outline, matrix)
        if is_stroked:
            _add_sides(found, outline, matrix)


def _add_sides(found: Rulings, outline: Outline, matrix: Matrix) -> None:
    for (x0, y0), (x1, y1) in pairwise(outline):
        side = transform((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)), matrix)
        is_square = min(side[2] - side[0], side[3] - side[1]) <= MAX_RULE_PT
        (found.rules if is_square else found.curves).append(side)


def _colour_of(path: Handle) -> int | None:
    """None for a fill that does not show."""
    if not _fill_colour(path, *_INTS):
        return BLACK
    red, green, blue, alpha = _ints[:]
    return None if not alpha or min(red, green, blue) >= MIN_WHITE else red << 16 | green << 8 | blue


def _square_outlines(path: Handle, count: int) -> list[Outline] | None:
    """The corners of each part of a path, in its own coordinates; None if a side curves or slants."""
    outlines: list[Outline] = []
    last_x = last_y = 0.0
    for index in range(count):
        segment = _pointer(_segment(path, index))
        _point_of(segment, _FLOATS[0], _FLOATS[1])
        x, y = _floats[0], _floats[1]
        kind = _type_of(segment) if index else raw.FPDF_SEGMENT_MOVETO
        if kind == raw.FPDF_SEGMENT_MOVETO:
            outlines.append([(x, y)])
        elif kind == raw.FPDF_SEGMENT_LINETO and min(abs(x - last_x), abs(y - last_y)) <= MAX_SLANT_PT:
            outlines[-1].append((x, y))
            if len(outlines[-1]) > MAX_CORNERS:
                return None
        else:
            return None
        last_x, last_y = x, y
    return outlines
