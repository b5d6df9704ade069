"""The shape of a table, as its cells give it."""

from collections.abc import Sequence

from oatmill.model.elements import Cell


def count_columns(cells: Sequence[Cell]) -> int:
    return max([cell.column + cell.column_span for cell in cells])


def count_header_rows(cells: Sequence[Cell]) -> int:
    """Count the rows at the top in which only header cells have text, and those that they reach into."""
    depth = 0
    for at, cell in enumerate(cells):
        if not cell.header and (cell.lines or cell.text):
            reaches = (
                above.row + above.row_span for above in cells[:at] if above.header and above.row < cell.row
            )
            return min(max(reaches, default=0), cell.row)
        if cell.header:
            depth = max(depth, cell.row + cell.row_span)
    return depth
