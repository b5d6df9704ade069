"""Generated invoices and statements are read with their values in the right cells."""

from collections import Counter

from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.sheet import read_sheet
from oatmill.model import Style
from tests.business.ledgers import Page
from tests.layout.tables.drawn import split

SEEDS = range(150)
FLOORS = {"cells": 0.985, "descriptions": 0.985, "headers": 0.985, "prose": 0.98}


def places_of(table):
    return {
        (cell.row + down, cell.column + across): (" ".join(f.text for f in cell.fragments), cell.header)
        for cell in table.cells
        for down in range(cell.row_span)
        for across in range(cell.column_span)
    }


def has_cell(places, value, label, header):
    """Tell whether a cell is exactly the value, with the label in its row and the header above it."""
    return any(
        any(label in text for (r, _), (text, _) in places.items() if r == row)
        and any(header in text for (r, c), (text, _) in places.items() if c == column and r < row)
        for (row, column), (own, _) in places.items()
        if own == value
    )


def as_if_scanned(sheet, rng):
    """OCR knows no bold type and no shading, and its boxes and sizes vary from word to word."""
    sheet.shades = []
    for word in sheet.words:
        drop, word.style = rng.uniform(-0.6, 0.6), Style(word.style.size * rng.uniform(0.93, 1.07))
        word.top, word.bottom = word.top + drop, word.bottom + drop
        word.left, word.right = word.left + rng.uniform(0, 0.6), word.right - rng.uniform(0, 0.6)


def verdicts(page, folder, is_scanned):
    path = folder / "page.pdf"
    path.write_bytes(page.pdf())
    file = PdfFile(path)
    try:
        with file.page(1) as opened:
            sheet = read_sheet(opened, True, [], None, [])
    finally:
        file.close()
    if is_scanned:
        as_if_scanned(sheet, page.rng)
    tables, rest = split(sheet)
    grids = list(map(places_of, tables))
    headers = [text for grid in grids for text, is_header in grid.values() if is_header]
    for ledger in page.ledgers:
        rows = [row for row in ledger.rows if not row.is_total and any(row.cells[1:])]
        for row in rows:
            label = row.cells[ledger.described]
            for value, header in list(zip(row.cells, ledger.header, strict=True))[ledger.described + 1 :]:
                if value:
                    yield "cells", any(has_cell(grid, value, label, header) for grid in grids)
            whole = " ".join([label, *row.more])
            yield "descriptions", any(text == whole for grid in grids for text, _ in grid.values())
        is_marked = any(ledger.header[-1] in text for text in headers)
        yield "headers", is_marked and not any(row.cells[ledger.described] in headers for row in rows)
    left = " ".join(fragment.text for fragment in rest)
    for line in page.prose:
        yield "prose", line in left


def test_scores_on_generated_pages_stay_above_their_floors(tmp_path):
    counts = Counter(verdict for seed in SEEDS for verdict in verdicts(Page(seed), tmp_path, seed % 4 == 0))
    scores = {kind: counts[kind, True] / (counts[kind, True] + counts[kind, False]) for kind in FLOORS}
    assert all(scores[kind] >= floor for kind, floor in FLOORS.items()), scores
