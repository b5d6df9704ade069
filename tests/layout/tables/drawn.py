"""Pages with tables, and the tables found on them. Positions are points from the top left."""

import tempfile
from itertools import pairwise
from pathlib import Path

from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.sheet import read_sheet
from oatmill.layout.tables import split_off_tables
from oatmill.layout.text.fragments import words_to_fragments
from tests.pdfs import content_pdf, show

PAGE_HEIGHT = 792
SIZE = 10

STOCK = [
    ["Item", "Unit", "Count"],
    ["Oak panel", "sheet", "12"],
    ["Brass hinge", "pair", "48"],
    ["Roof felt", "roll", "7"],
]
SENTENCES = [
    "The miller weighed the oats before the",
    "morning delivery, and every sack was",
    "counted and marked with the date of its",
    "harvest. A second inspection followed",
    "after the storm, when the river road was",
    "open again and the carts could get by",
    "without being unloaded at the low ford,",
    "as the ledger for that winter shows us.",
]


def text(words, x, y, font="F", size=SIZE):
    """`y` is the baseline."""
    return show(words, x, PAGE_HEIGHT - y, size, font) if words else ""


def lines(texts, x, y, leading=12, font="F"):
    return "".join(text(words, x, y + row * leading, font) for row, words in enumerate(texts))


def rows(table, xs, y=114, pitch=20, head="F"):
    """A line break in a cell starts a new line in it."""
    return "".join(
        lines(cell.split("\n"), x + 4, y + index * pitch, font="F" if index else head)
        for index, row in enumerate(table)
        for cell, x in zip(row, xs, strict=False)
    )


def stroke(x0, y0, x1, y1):
    return f"{x0} {PAGE_HEIGHT - y0} m {x1} {PAGE_HEIGHT - y1} l "


def across(ys, left, right):
    return "0.5 w " + "".join(stroke(left, y, right, y) + "S\n" for y in ys)


def down(xs, top, bottom):
    return "0.5 w " + "".join(stroke(x, top, x, bottom) + "S\n" for x in xs)


def grid(xs, ys):
    return across(ys, xs[0], xs[-1]) + down(xs, ys[0], ys[-1])


def box(left, top, right, bottom):
    return f"{left} {PAGE_HEIGHT - bottom} {right - left} {bottom - top} re "


def shade(left, top, right, bottom, grey=0.8):
    return f"q {grey} g {box(left, top, right, bottom)} f Q\n"


def cell_boxes(xs, ys):
    return [(x0, y0, x1, y1) for y0, y1 in pairwise(ys) for x0, x1 in pairwise(xs)]


def sheet_of(content, **page_keys):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "page.pdf")
        path.write_bytes(content_pdf(content, **page_keys))
        file = PdfFile(path)
        try:
            with file.page(1) as page:
                return read_sheet(page, True, [], None, [])
        finally:
            file.close()


def split(sheet):
    return split_off_tables(words_to_fragments(sheet.words), sheet)


def tables_on(content, **page_keys):
    return sorted(split(sheet_of(content, **page_keys))[0], key=lambda table: table.rect[1::-1])


def found(content, **page_keys):
    """Each table as rows of texts. A cell that spans is `(text, rows, columns)`."""
    return list(map(as_rows, tables_on(content, **page_keys)))


def as_rows(table):
    result = [[] for _ in range(max(cell.row + cell.row_span for cell in table.cells))]
    for cell in table.cells:
        words = " ".join(fragment.text for fragment in cell.fragments)
        spans = (cell.row_span, cell.column_span)
        result[cell.row].append(words if spans == (1, 1) else (words, *spans))
    return result


def unwrapped(table):
    return [[cell.replace("\n", " ") for cell in row] for row in table]


def head_rows(content):
    (table,) = tables_on(content)
    return sorted({cell.row for cell in table.cells if cell.header})
