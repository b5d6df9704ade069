"""A form's lines, which a leader joins to their numbers and amounts."""

import pytest

from oatmill.layout.fields import find_fields
from tests.layout.tables.placed import boxed
from tests.layout.typeset import finished, line, sheet_of, texts

LINES = [
    ("1", "Oats sold at the market", "1,204"),
    ("2a", "Rye sold to the bakery", "310"),
    ("", "Barley sold to the brewery, less what came back", None),
    ("3", "unsold at the end of the year", ""),
    ("4", "Add the lines above", "1,514"),
]


def leader(start, stop, y):
    return [word for x in range(int(start) // 12 * 12 + 24, stop, 12) for word in line(".", x, y, 8)]


def form():
    words = []
    for at, (number, label, amount) in enumerate(LINES):
        y = 100 + 12 * at
        opening = {"": "3", "3": ""}.get(number, number)
        words += line(opening, 72, y, 8) + line(label, 96, y, 8)
        if amount is not None:
            words += leader(words[-1].right, 440, y) + line(number, 452, y, 8) + line(amount, 500, y, 8)
    return finished(sheet_of(words, rulings=boxed([446, 466, 540], [98, 110, 122, 146, 158])))


def rows(table):
    cells = [cell.text.rstrip(". ") for cell in table.cells]
    return [cells[at : at + 3] for at in range(0, len(cells), 3)]


def test_each_amount_is_in_the_row_of_its_label_though_only_the_amounts_are_ruled():
    (table,) = form()
    assert rows(table) == [
        ["1 Oats sold at the market", "1", "1,204"],
        ["2a Rye sold to the bakery", "2a", "310"],
        ["3 Barley sold to the brewery, less what came back unsold at the end of the year", "3", ""],
        ["4 Add the lines above", "4", "1,514"],
    ]


def test_contents_in_a_frame_are_no_table():
    words = []
    for at, (title, page) in enumerate(
        [("The harvest", "3"), ("The mill", "9"), ("The stores", "14"), ("Prices", "20")]
    ):
        y = 100 + 12 * at
        words += line(str(at + 1), 72, y, 8) + line(title, 96, y, 8)
        words += leader(words[-1].right, 440, y) + line(page, 452, y, 8)
    found = finished(sheet_of(words, rulings=boxed([60, 540], [90, 160])))
    assert [element.text.split()[-1] for element in found] == ["3", "9", "14", "20"]
    assert "table" not in {element.kind for element in found}


@pytest.mark.parametrize(("point_x", "value"), [(316, "1,204.50"), (400, "1,204 50")])
def test_units_and_cents_on_either_side_of_a_printed_point_are_one_amount(point_x, value):
    words = line("Grain sold:", 200, 100) + line(".", point_x, 104, 10, bold=True, font="Form")
    words[-1].top, words[-1].right = 107, point_x + 3
    words += line("1,204", 290, 100, entered=True) + line("50", 321, 100, entered=True)
    assert value in " ".join(texts(finished(words)))
    assert find_fields(sheet_of(words), [])[0].value.rstrip(" .") == value
