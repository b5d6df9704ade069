"""The rows and headers of an invoice's items and of a data sheet's fields."""

import pytest

from tests.layout.tables.drawn import as_rows, grid, head_rows, rows, split
from tests.layout.tables.placed import boxed, level, placed, tables_in
from tests.layout.typeset import line, sheet_of

XS = (72, 122, 222, 322)
HEADER = ["Pos", "Code", "Item", "Amount"]


def test_an_item_goes_on_in_several_columns_until_a_line_has_an_amount():
    def body(amount):
        items = [["1", "A-1", "Oats", "12.00"], ["", "Lot K", "Rolled", amount], ["2", "B-2", "Rye", "48.50"]]
        (table,) = tables_in(placed([HEADER, *items], XS, bold_rows=1))
        return table[1:-1]

    assert body("") == [["1", "A-1 Lot K", "Oats Rolled", "12.00"]]
    assert body("10.00") == [["1", "A-1", "Oats", "12.00"], ["", "Lot K", "Rolled", "10.00"]]


def test_headers_a_space_apart_are_parted_but_not_a_name_for_both_columns():
    def header(text):
        words = placed([["Item"]], bold_rows=1) + line(text, 172, bold=True)
        items = placed(
            [["Oats", "2", "12.00"], ["Rye", "4", "48.50"], ["Bran", "1", "17.25"]], (72, 172, 215), 114
        )
        (table,) = tables_in(words + items)
        return table[0]

    assert header("Quantity Total") == ["Item", "Quantity", "Total"]
    assert header("Quantity total") == ["Item", ("Quantity total", 1, 2)]


def test_each_of_the_colons_in_line_starts_a_row():
    fields = [["Colour", ":", "Brown"], ["Storage", ":", "Keep dry"], ["Class", "", "Keep cool"]]
    words = placed([*fields, ["Smell", ":", "Faint"], ["Form", ":", "Flakes"]])
    assert tables_in(words, level([96, 154, 170], right=340)) == [
        [
            fields[0],
            ["Storage Class", ":", "Keep dry Keep cool"],
            ["Smell", ":", "Faint"],
            ["Form", ":", "Flakes"],
        ]
    ]


def test_a_plain_first_row_with_a_code_like_the_next_is_no_header():
    def header_with(first, font="F"):
        table = [["Skin", first], ["Eyes", "Class 2A"], ["Fire", "Class 4"]]
        return head_rows(rows(table, [72, 220], head=font) + grid([72, 220, 370], [100, 120, 140, 160]))

    assert header_with("Class 2") == []
    assert header_with("Class") == header_with("Class 2", "B") == [0]


def test_two_labels_in_one_box_are_two_rows_and_the_first_is_no_header():
    rows = [
        ("Miller:", "Ada Reed"),
        ("Town:", "Oatford"),
        ("Note:", "Closed in winter"),
        ("Hours:", "Eight to five"),
    ]
    words = [
        w
        for at, (label, value) in enumerate(rows)
        for w in line(label, 76, 103 + 16 * at, bold=True) + line(value, 160, 103 + 16 * at)
    ]
    words += line("Date:", 240, 103, bold=True) + line("3 May", 280, 103)
    (table,) = split(sheet_of(words, rulings=boxed([72, 156, 330], [100, 116, 132, 164])))[0]
    assert [row[0] for row in as_rows(table)] == [label for label, _ in rows]
    assert not any(cell.header for cell in table.cells)


@pytest.mark.parametrize(("start", "rows"), [("sources.", 5), ("Sources:", 3)])
def test_a_wrapped_word_is_not_the_note_that_ends_a_table(start, rows):
    items = [["Item", "Care", "Count"], ["Oats", "Keep dry", "12"], ["Rye", "Keep from heat", "4"]]
    words = (
        placed(items, bold_rows=1)
        + line(start, 172, 139)
        + placed([["Bran", "Keep cool", "7"], ["Meal", "Keep shut", "9"]], y=153)
    )
    assert len(tables_in(words)[0]) == rows
