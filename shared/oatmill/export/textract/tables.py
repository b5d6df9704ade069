"""The blocks of a table: a cell for every place of its grid, and a merged cell over those that one spans."""

from collections.abc import Iterator, Sequence
from itertools import chain, product

from oatmill.export.grid import to_rows
from oatmill.export.textract.blocks import Block, around, as_rect, part_of
from oatmill.export.textract.words import PageWords
from oatmill.geometry import Rect
from oatmill.model import Cell, Element
from oatmill.model.grid import count_columns, count_header_rows


def table_block(table: Element, frame: Rect, words: PageWords) -> Block:
    """Return the table, and add its lines to the page's."""
    rows, width, depth = to_rows(table.cells), count_columns(table.cells), count_header_rows(table.cells)
    places: dict[tuple[int, int], Block] = {}
    merged = []
    for cell in chain.from_iterable(rows):
        across = cell.column / width, (cell.column + cell.column_span) / width
        down = cell.row / len(rows), (cell.row + cell.row_span) / len(rows)
        rect = as_rect(cell.box) if cell.box else part_of(frame, across, down)
        _, marks = words.add(cell.lines, rect)
        own = dict(_places(cell, rect, marks, cell.row < depth))
        places |= own
        if len(own) > 1:
            merged.append(around("MERGED_CELL", list(own.values()), rect))
            merged[-1].details = _position(
                cell.row, cell.column, cell.row < depth, cell.row_span, cell.column_span
            )
    block = around("TABLE", [places[place] for place in sorted(places)], frame)
    block.details = {
        "EntityTypes": ["STRUCTURED_TABLE" if depth or table.continues else "SEMI_STRUCTURED_TABLE"]
    }
    block.related = {"MERGED_CELL": merged}
    return block


def _places(
    cell: Cell, rect: Rect, marks: Sequence[Block], is_header: bool
) -> Iterator[tuple[tuple[int, int], Block]]:
    """Yield a block for each place that a cell covers. The first has the text."""
    for down, across in product(range(cell.row_span), range(cell.column_span)):
        share = part_of(
            rect,
            (across / cell.column_span, (across + 1) / cell.column_span),
            (down / cell.row_span, (down + 1) / cell.row_span),
        )
        block = around("CELL", () if down or across else marks, share)
        place = cell.row + down, cell.column + across
        block.details = _position(*place, is_header)
        yield place, block


def _position(row: int, column: int, is_header: bool, rows: int = 1, columns: int = 1) -> dict[str, object]:
    position = {"RowIndex": row + 1, "ColumnIndex": column + 1, "RowSpan": rows, "ColumnSpan": columns}
    return {**position, "EntityTypes": ["COLUMN_HEADER"]} if is_header else {**position}
