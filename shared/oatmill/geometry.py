"""Rectangles and maps of the plane. Unless a name says otherwise, y grows downwards."""

import math
from collections.abc import Iterable, Sequence
from operator import mul
from typing import Self

# left, top, right, bottom
Rect = tuple[float, float, float, float]
# (a, b, c, d, e, f) takes (x, y) to (a*x + c*y + e, b*x + d*y + f), as in PDF.
Matrix = tuple[float, float, float, float, float, float]
# x, y, width, height: whole thousandths of the displayed page, from its top left.
Box = tuple[int, int, int, int]
# The 3 by 3 matrix of a projection.
_Rows = Sequence[Sequence[float]]

IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
PER_MILLE = 1000


class Projection(Matrix):
    """A map in perspective, as from a flat sheet to a photograph of it. It serves wherever a matrix does.

    Its six numbers are the matrix that agrees with it at three corners of the unit square.
    """

    rows: _Rows

    def __new__(cls, rows: _Rows) -> Self:
        (e, f), (a, b), (c, d) = (_project(rows, x, y) for x, y in ((0, 0), (1, 0), (0, 1)))
        projection = super().__new__(cls, (a - e, b - f, c - e, d - f, e, f))
        projection.rows = rows
        return projection

    def __reduce__(self) -> tuple[type[Self], tuple[_Rows]]:
        return type(self), (self.rows,)


def _project(rows: _Rows, x: float, y: float) -> tuple[float, float]:
    across, down, weight = (row[0] * x + row[1] * y + row[2] for row in rows)
    return across / weight, down / weight


def _rows(matrix: Matrix) -> _Rows:
    return matrix.rows if type(matrix) is Projection else (matrix[::2], matrix[1::2], (0.0, 0.0, 1.0))


def compose(first: Matrix, then: Matrix) -> Matrix:
    if type(first) is Projection or type(then) is Projection:
        columns = list(zip(*_rows(first), strict=True))
        return Projection([[math.fsum(map(mul, row, column)) for column in columns] for row in _rows(then)])
    a, b, c, d, e, f = first
    g, h, i, j, k, m = then
    return (a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m)


def invert(matrix: Matrix) -> Matrix:
    if type(matrix) is Projection:
        # A factor makes no difference to a projection, so the adjugate serves as its inverse.
        (a, b, c), (d, e, f), (g, h, i) = matrix.rows
        return Projection(
            [
                (e * i - f * h, c * h - b * i, b * f - c * e),
                (f * g - d * i, a * i - c * g, c * d - a * f),
                (d * h - e * g, b * g - a * h, a * e - b * d),
            ]
        )
    a, b, c, d, e, f = matrix
    det = a * d - b * c
    return (d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det)


def scaling(x: float, y: float) -> Matrix:
    return (x, 0.0, 0.0, y, 0.0, 0.0)


def quarter_turns(turns: int, width: float, height: float) -> Matrix:
    """Turn a page of this size clockwise, keeping its top left corner at the origin."""
    return (
        IDENTITY,
        (0.0, 1.0, -1.0, 0.0, height, 0.0),
        (-1.0, 0.0, 0.0, -1.0, width, height),
        (0.0, -1.0, 1.0, 0.0, 0.0, width),
    )[turns % 4]


def rotation(degrees: float, x: float, y: float) -> Matrix:
    """Turn clockwise about the point (x, y)."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return (cos, sin, -sin, cos, x - x * cos + y * sin, y - x * sin - y * cos)


def transform(rect: Rect, matrix: Matrix) -> Rect:
    """Return the upright rectangle around a mapped one."""
    # Branches in place of min and max, which cost several times as much: this runs for every line.
    left, top, right, bottom = rect
    if type(matrix) is Projection:
        corners = (_project(matrix.rows, x, y) for x in (left, right) for y in (top, bottom))
        return union((x, y, x, y) for x, y in corners)
    a, b, c, d, e, f = matrix
    x0, x1 = (a * left, a * right) if a >= 0.0 else (a * right, a * left)
    x2, x3 = (c * top, c * bottom) if c >= 0.0 else (c * bottom, c * top)
    y0, y1 = (b * left, b * right) if b >= 0.0 else (b * right, b * left)
    y2, y3 = (d * top, d * bottom) if d >= 0.0 else (d * bottom, d * top)
    return (x0 + x2 + e, y0 + y2 + f, x1 + x3 + e, y1 + y3 + f)


def to_box(rect: Rect, to_per_mille: Matrix) -> Box:
    """Map a rectangle onto the page, cutting off what lies outside."""
    left, top, right, bottom = transform(rect, to_per_mille)
    if 0.0 <= left <= right <= 1000.0 and 0.0 <= top <= bottom <= 1000.0:
        x, y = math.floor(left), math.floor(top)
        return (x, y, math.floor(right) - x, math.floor(bottom) - y)
    x, y, x1, y1 = (int(min(edge, PER_MILLE)) if edge > 0 else 0 for edge in (left, top, right, bottom))
    return (x, y, max(x1 - x, 0), max(y1 - y, 0))


def union(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return (min(lefts), min(tops), max(rights), max(bottoms))


def area(rect: Rect) -> float:
    width, height = rect[2] - rect[0], rect[3] - rect[1]
    return 0.0 if width < 0.0 or height < 0.0 else width * height


def intersection(a: Rect, b: Rect) -> Rect:
    """Return what two rectangles share; its `area` is 0 if they are apart."""
    return (max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3]))


def holds_centre(outer: Rect, inner: Rect) -> bool:
    x, y = (inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2
    return outer[0] <= x <= outer[2] and outer[1] <= y <= outer[3]
