"""These types hand a table to the rest of layout."""

from itertools import takewhile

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
    xs: list[float]  # the edges of its columns, with its two sides
    ys: list[float]  # and of its rows

    @property
    def starts_bold(self) -> bool:
        first_row = takewhile(lambda cell: not cell.row, self.cells)
        return {fragment.bold for cell in first_row for fragment in cell.fragments} == {True}

    def rect_of(self, cell: TableCell) -> Rect:
        right, bottom = self.xs[cell.column + cell.column_span], self.ys[cell.row + cell.row_span]
        return (self.xs[cell.column], self.ys[cell.row], right, bottom)
