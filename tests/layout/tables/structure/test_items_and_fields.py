"""The rows and headers of an invoice's items and of a data sheet's fields."""

from tests.layout.tables.drawn import grid, head_rows, rows
from tests.layout.tables.placed import level, placed, tables_in
from tests.layout.typeset import line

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
