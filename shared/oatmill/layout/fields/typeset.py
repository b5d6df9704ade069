"""Set elements that have no places, as a DOCX's, on sheets, so that the same rules find their fields."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from oatmill.geometry import IDENTITY
from oatmill.layout.fields.kinds import is_figure
from oatmill.model import Cell, Element, Sheet, Style, Word

# Any measures would do that look like print.
EM_PT, LETTER_PT, SPACE_PT, TAB_PT, LINE_PT, PADDING_PT = 10.0, 5.0, 3.0, 30.0, 12.0, 6.0
# So much space keeps a paragraph from reading as the next line of the one before.
PARAGRAPH_SPACE_PT = 10.0
MAX_ADDRESS_LINE_LETTERS = 40

_KINDS = frozenset({"heading", "paragraph", "list_item", "table", "header", "footer"})
_PIECE = re.compile(r"\t| {3,}|[^ \t]+")
_PLAIN, _BOLD = Style(EM_PT), Style(EM_PT, bold=True)


def elements_to_sheets(elements: Sequence[Element]) -> Iterator[Sheet]:
    """Yield a sheet for each table, and for each stretch of text between tables."""
    chosen = (element for element in elements if element.kind in _KINDS)
    for is_table, group in groupby(chosen, lambda element: bool(element.cells)):
        stretch = list(group)
        yield from map(_table_sheet, stretch) if is_table else [_text_sheet(stretch)]


def _text_sheet(elements: list[Element]) -> Sheet:
    sheet = Sheet(elements[0].page_number, 0.0, 0.0, IDENTITY)
    for last, element in pairwise([elements[0], *elements]):
        sheet.height += 0.0 if _is_short(last) and _is_short(element) else PARAGRAPH_SPACE_PT
        for line in element.lines:
            sheet.words += _words(line.text, 0.0, sheet.height, _PLAIN)
            sheet.height += LINE_PT
    return sheet


def _is_short(element: Element) -> bool:
    """Tell whether it may be a line of an address, each of which is often a paragraph."""
    text = " ".join([line.text for line in element.lines])
    return element.kind == "paragraph" and len(text) <= MAX_ADDRESS_LINE_LETTERS and ":" not in text[:-1]


def _table_sheet(table: Element) -> Sheet:
    widths = [0.0] * max(cell.column + cell.column_span for cell in table.cells)
    heights = [0.0] * max(cell.row + cell.row_span for cell in table.cells)
    for cell in table.cells:
        width = max((_width(line.text) for line in cell.lines), default=0.0) + 2 * PADDING_PT
        for column in range(cell.column, cell.column + cell.column_span):
            widths[column] = max(widths[column], width / cell.column_span)
        heights[cell.row] = max(heights[cell.row], max(len(cell.lines), 1) * LINE_PT + PADDING_PT)
    xs, ys = [0.0, *accumulate(widths)], [0.0, *accumulate(heights)]
    sheet = Sheet(table.page_number, xs[-1], ys[-1], IDENTITY)
    # A first row with a figure in it holds values, even if it is taken for a header.
    has_header = not any(is_figure(line.text) for cell in table.cells if cell.header for line in cell.lines)
    for cell in table.cells:
        _set_cell(cell, xs, ys, sheet, _BOLD if cell.header and has_header else _PLAIN)
    return sheet


def _set_cell(cell: Cell, xs: list[float], ys: list[float], sheet: Sheet, style: Style) -> None:
    left, right = xs[cell.column], xs[cell.column + cell.column_span]
    top, bottom = ys[cell.row], ys[cell.row + cell.row_span]
    sheet.rulings += [(left, y, right, y) for y in (top, bottom)] + [
        (x, top, x, bottom) for x in (left, right)
    ]
    for row, line in enumerate(cell.lines):
        y = top + PADDING_PT / 2 + row * LINE_PT
        sheet.words += _words(line.text, left + PADDING_PT, y, style)


def _width(text: str) -> float:
    return max((word.right for word in _words(text, 0.0, 0.0, _PLAIN)), default=0.0)


def _words(text: str, x: float, y: float, style: Style) -> Iterator[Word]:
    for piece in _PIECE.findall(text):
        if piece.isspace():
            x += TAB_PT
        else:
            yield Word(piece, x, y, x + LETTER_PT * len(piece), y + EM_PT, style)
            x += LETTER_PT * len(piece) + SPACE_PT
