"""These types hand a table to the rest of layout."""

from msgspec import Struct

from oatmill.geometry import Rect
from oatmill.layout.text.fragments import Fragment


class TableCell(Struct, gc=False):
    row: int
    column: int
    row_span: int = 1
    column_span: int = 1
    header: bool = False
    fragments: list[Fragment] = []  # line by line, each from left to right


class Table(Struct, gc=False):
    rect: Rect
    cells: list[TableCell]  # row by row; they tile the grid, empty ones too
