"""Headers, totals, leaders and descriptions that do not keep to a table's columns and rows."""

import pytest

from tests.layout.tables.drawn import split
from tests.layout.tables.placed import level, placed, tables_in, upright
from tests.layout.typeset import line, lines, sheet_of

HEADER = ["Item", "Qty", "Price", "Amount"]
ITEMS = [["Oats", "2", "6.00", "12.00"], ["Rye", "4", "9.25", "37.00"], ["Bran", "1", "7.25", "17.25"]]


@pytest.mark.parametrize("xs", [(72, 200, 290, 350), (72, 232, 290, 350)])
def test_a_header_flush_left_heads_the_figures_flush_right_in_its_column(xs):
    words = placed([HEADER], (72, 200, 245, 350), bold_rows=1) + placed(ITEMS, xs, 114)
    assert tables_in(words) == [[HEADER, *ITEMS]]


def test_an_empty_column_keeps_its_header():
    table = [HEADER, *([name, "", price, amount] for name, _, price, amount in ITEMS)]
    assert tables_in(placed(table, (72, 200, 245, 350), bold_rows=1)) == [table]


def test_the_labels_of_totals_do_not_fuse_the_columns_above_them():
    totals = [
        [label, "12.00"] for label in ("Sum before all tax", "Tax at the low rate", "Sum that is now due")
    ]
    words = placed([HEADER, ITEMS[0]], (72, 200, 245, 350), bold_rows=1) + placed(totals, (195, 350), 128)
    (table,) = tables_in(words)
    assert table[:2] == [HEADER, ITEMS[0]]


def test_a_blank_total_is_a_row_but_a_line_under_an_item_describes_it():
    xs = (72, 200, 290, 350)
    rest = [["", "", "Net", "66.25"], ["", "", "Freight"], ["", "", "Due", "66.25"]]
    (table,) = tables_in(placed([HEADER, *ITEMS, *rest], xs, bold_rows=1))
    assert [row[2] for row in table[-3:]] == ["Net", "Freight", "Due"]
    (table,) = tables_in(placed([HEADER, ITEMS[0], ["", "", "net"], *ITEMS[1:]], xs, bold_rows=1))
    assert len(table) == 4


@pytest.mark.parametrize(("bold", "first"), [(False, "Oats Rolled Lot 7"), (True, "Oats")])
def test_figures_centred_on_three_lines_are_one_row_unless_the_first_names_a_section(bold, first):
    xs, words = (72, 200, 290, 350), []
    for y, name in ((118, "Oats"), (158, "Rye")):
        words += line(name, y=y, bold=bold) + placed([["Rolled", *ITEMS[0][1:]], ["Lot 7"]], xs, y + 11, 11)
    (table,) = tables_in(placed([HEADER], xs, bold_rows=1) + words)
    assert table[1][0] == first


def test_spaced_dots_are_a_leader_but_a_dot_in_a_column_is_a_cell():
    def row(dots):
        words = placed([[name, amount] for name, *_, amount in ITEMS], (72, 200))
        words += [word for y in (100, 114, 128) for x in dots for word in line(".", x, y)]
        return tables_in(words, level([97, 112, 126, 140]))[0][0]

    assert row(range(100, 180, 16)) == ["Oats . . . . .", "12.00"]
    assert row([150]) == ["Oats", ".", "12.00"]


def test_a_spaced_per_cent_sign_may_hang_past_the_amounts():
    words = []
    for y in (100, 128, 156):
        words += placed([["Sales", "1,200", "1,300"]], y=y) + placed(
            [["Share", "8 %", "7 %"]], (72, 195, 295), y + 14
        )
    assert [len(table) for table in tables_in(words)] == [6]


def test_a_label_underlined_with_its_trailing_space_does_not_cut_its_row():
    words, rects = [], level([90, 200], right=400)
    for y, label in ((100, "Eyes"), (130, "Skin"), (160, "Nose")):
        words += line(label, y=y, bold=True) + lines(["Rinse it with", "cold water"], 200, y)
        rects.append((72, y + 10, 97, y + 10))
    (table,) = tables_in(words, rects + level([127, 157], right=400))
    assert [row[1] for row in table] == ["Rinse it with cold water"] * 3


@pytest.mark.parametrize(("colon", "is_header"), [(":", False), ("", True)])
def test_two_labels_with_their_values_are_no_header(colon, is_header):
    table = [
        [f"{a}{colon}", "Oats", f"{b}{colon}", "Rye"]
        for a, b in (("Crop", "Next"), ("Seed", "Feed"), ("Bin", "Bag"))
    ]
    sheet = sheet_of(placed(table, (72, 150, 230, 310)), rulings=level([97, 112, 126, 140], right=350))
    assert split(sheet)[0][0].cells[0].header is is_header


@pytest.mark.parametrize("drawn", ["a piece under each column", "uprights under the header"])
def test_a_group_header_spans_the_columns_on_which_it_is_centred(drawn):
    xs = (72, 150, 200, 250, 320, 370, 420)
    body = [[name, *["12.00"] * 6] for name in ("Oats", "Rye", "Bran")]
    words = placed([["Spring", "Autumn"]], (198, 368), 80, bold_rows=1)
    words += placed([["Crop", *["Sacks"] * 6], *body], xs, bold_rows=1)
    rects = level([77, 112, 156], right=450)
    if drawn == "a piece under each column":
        rects += [(x - 3, 98, x + 30, 98) for x in xs[1:]]
    else:
        rects += upright([300], 117, 151)
    (table,) = tables_in(words, rects)
    assert table[0][1:] == [("Spring", 1, 3), ("Autumn", 1, 3)]


def test_a_unit_beside_the_name_of_a_section_does_not_part_the_header_from_its_figures():
    words = placed([["2023", "2024"]], (300, 380), 72, bold_rows=1)
    words += line("Accrued and other current debts:", y=86, bold=True) + line("(Euros)", 300, 86)
    words += placed([[name, "1,200", "1,300"] for name in ("Tax", "Rent", "Wages")], (72, 300, 380))
    (table,) = tables_in(words, level([98, 112, 126, 140], right=410))
    assert table[0][1:] == ["2023 (Euros)", "2024"]
