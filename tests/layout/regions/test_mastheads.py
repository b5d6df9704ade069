"""A form's title in a row of boxes, its parts' titles, and the notes in its margin."""

import pytest

from tests.layout.tables.placed import boxed, level, placed
from tests.layout.typeset import block, finished, line, lines, prose, sheet_of, texts

XS = (76, 204, 444)
ROWS = [["Field", "Crop", "Sacks"], ["North", "Oats", "40"], ["South", "Rye", "12"], ["River", "Barley", "5"]]
NOTE = ["Weigh each sack", "before it is dried,", "and enter only the", "whole ones here."]


def page(title_size, walls):
    words = (
        lines(["Form 12", "Grain office"], 76, 60, size=8)
        + line("Yearly Return of Grain", 230, 58, title_size, bold=True)
        + lines(["Give the harvest of each field", "as it was weighed."], 230, 76, size=8)
        + lines(["Version 3", "Keep a copy"], 450, 60, size=8)
        + placed(ROWS, XS, 104, bold_rows=1)
        + block(prose("Sign", 4), y=190)
    )
    rulings = boxed([72, *walls, 540], [54, 100]) + boxed([72, 200, 440, 540], [100, 116, 130, 144, 158])
    return finished(sheet_of(words, rulings=rulings))


def test_a_title_in_a_row_of_boxes_is_a_heading_and_each_box_is_read_whole():
    elements = page(14, [170, 420])
    assert texts(elements, "heading") == ["Yearly Return of Grain"]
    assert " ".join(texts(elements, "heading", "paragraph")).startswith(
        "Form 12 Grain office Yearly Return of Grain Give the harvest of each field as it was weighed. Version 3"
    )
    (table,) = [element for element in elements if element.kind == "table"]
    assert [cell.text for cell in table.cells if not cell.row] == ROWS[0]


@pytest.mark.parametrize(("size", "walls"), [(14, [200, 440]), (11, [170, 420])])
def test_a_header_in_the_tables_own_columns_or_in_small_type_stays_in_the_table(size, walls):
    assert texts(page(size, walls), "heading") == []


@pytest.mark.parametrize(("first", "headings"), [("Part II", ["Part II Stores in hand"]), ("Barn", [])])
def test_a_numbered_part_is_no_row_of_the_grid_under_it(first, headings):
    words = line(first, 76, 86, bold=True) + line("Stores in hand", 130, 86, bold=True)
    words += placed(ROWS, XS, 104) + block(prose("Sign", 4), y=190)
    rulings = boxed([72, 124, 540], [82, 100]) + boxed([72, 200, 440, 540], [100, 116, 130, 144, 158])
    assert texts(finished(sheet_of(words, rulings=rulings)), "heading") == headings


@pytest.mark.parametrize("is_framed", [True, False])
def test_only_a_framed_note_is_read_apart_from_the_lines_beside_it(is_framed):
    words = []
    for at, (label, note) in enumerate(zip(["Oats", "Rye", "Barley", "Wheat"], NOTE, strict=True)):
        y = 100 + 12 * at
        words += line(f"☐ {label} in the barn:", 72, y) + line("12 sacks", 200, y) + line(note, 252, y)
    rulings = boxed([248, 350], [96, 150]) if is_framed else level([300])
    assert (" ".join(NOTE) in texts(finished(sheet_of(words, rulings=rulings)))) == is_framed
