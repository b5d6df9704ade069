"""A table among the headings, boxes, notes and other tables of a dense page."""

import pytest

from tests.layout.tables.placed import boxed, level, placed, tables_in
from tests.layout.typeset import line, lines

XS = (76, 200, 300, 400)
ITEMS = [
    ["Item", "Sacks", "Price", "Amount"],
    ["Oats", "2", "6.00", "12.00"],
    ["Rye", "4", "12.10", "48.40"],
    ["Bran", "1", "17.25", "17.25"],
]
FEES = [["Carting", "3.00"], ["Drying", "4.50"], ["Storage", "1.25"]]
TOTALS = [["Net", "77.65"], ["Tax", "7.77"], ["Due", "85.42"]]


def labels(words, rects=()):
    return [
        [row[0] if isinstance(row[0], str) else row[0][0] for row in table]
        for table in tables_in(words, rects)
    ]


@pytest.mark.parametrize(("size", "count"), [(12, 2), (16, 1)])
def test_a_line_set_like_the_heading_above_the_table_ends_it(size, count):
    words = line("Goods", 76, 76, size, bold=True) + placed(ITEMS, XS, 100, bold_rows=1)
    words += line("Fees", 76, 162, 11.5 if size > 12 else 12, bold=True) + placed(FEES, (76, 400), 180)
    assert len(tables_in(words, level([97, 112, 177, 222], right=440))) == count


def test_headings_side_by_side_each_have_their_own_table():
    words = line("Goods", 76, 76, 12, bold=True) + placed(ITEMS, XS, 100, bold_rows=1)
    words += line("Fees", 76, 164, 12, bold=True) + line("Totals", 300, 164, 12, bold=True)
    words += placed(FEES, (76, 200), 182) + placed(TOTALS, (300, 400), 182)
    assert tables_in(words, level([97, 112, 226], right=440)) == [ITEMS, FEES, TOTALS]


def test_a_header_in_larger_type_stays_though_a_heading_is_set_like_it():
    words = (
        line("Goods", 76, 60, 12, bold=True)
        + line("Fee", 76, 98, 12, bold=True)
        + line("Sum", 400, 98, 12, bold=True)
    )
    assert tables_in(words + placed(FEES, (76, 400), 116), level([95, 113, 160], right=440)) == [
        [["Fee", "Sum"], *FEES]
    ]


def test_the_rulings_of_the_totals_do_not_cut_the_items_descriptions_off():
    words = placed(ITEMS, XS, 100, pitch=26) + placed(TOTALS, (196, 400), 204)
    words += [word for at in (1, 2) for word in line("Sold in May", 76, 111 + 26 * at)]
    rulings = level([113], 72, 440) + level([201, 216, 230], 194, 440)
    assert labels(words, rulings)[0][:4] == ["Item", "Oats Sold in May", "Rye Sold in May", "Bran"]


@pytest.mark.parametrize(
    ("gap", "header"), [(6, ["Item", "Count", "Unit", "Amount"]), (3, ["Item", "Count Unit", "Amount"])]
)
def test_a_narrow_gap_that_runs_down_from_the_header_parts_two_columns(gap, header):
    words = []
    rows = [
        ("Item", "Count", "Unit", "Amount"),
        ("Oats", "120", "kg", "12.00"),
        ("Rye", "4", "sacks", "48.40"),
        ("Bran", "15", "bags", "17.25"),
    ]
    for at, (item, count, unit, amount) in enumerate(rows):
        y = 100 + 14 * at
        words += (
            line(item, 76, y)
            + line(count, 220 - 5 * len(count), y)
            + line(unit, 220 + gap, y)
            + line(amount, 400, y)
        )
    # Letters differ in width, as a typewriter's do not.
    words[2].right += 1
    assert tables_in(words, level([97, 112, 155], right=440))[0][0] == header


@pytest.mark.parametrize(("walls", "count"), [([250], 2), ([196], 1)])
def test_items_are_parted_from_boxes_of_other_columns_in_their_frame(walls, count):
    words = placed([["Seller", "Buyer"], ["Oat Mill", "Hill Bakery"]], (76, walls[0] + 4), 62, pitch=18)
    words += placed(ITEMS, XS, 100, pitch=18, bold_rows=1)
    rulings = boxed([72, *walls, 460], [58, 76, 96]) + boxed(
        [72, 196, 296, 396, 460], [96, 114, 132, 150, 168]
    )
    assert len(tables_in(words, rulings)) == count


def test_a_grid_takes_no_lines_from_the_grid_under_it():
    above = placed([["Order", "Date", "Terms"], ["2041", "3 May", "Net 30"]], (76, 204, 334), 62, pitch=16)
    below = placed([["Seller", "Buyer"], ["Oat Mill", "Hill Bakery"]], (76, 274), 98, pitch=16)
    rulings = boxed([72, 200, 330, 460], [59, 75, 91]) + boxed([72, 270, 460], [95, 111, 127])
    assert labels(above + below, rulings) == [["Order", "2041"], ["Seller", "Oat Mill"]]


@pytest.mark.parametrize(("start", "is_apart"), [("growing", True), ("Growing", False)])
def test_a_note_beside_the_totals_is_no_cell(start, is_apart):
    words = placed(ITEMS, XS, 100, bold_rows=1) + placed(TOTALS, (300, 400), 160)
    words += lines(["Thank you. All seed is sold for one", f"{start} season only."], 76, 160, leading=1.4)
    assert ("Thank you" not in str(tables_in(words))) == is_apart


def test_a_row_of_fields_over_the_header_is_no_level_of_it():
    words = placed([["Order", "Clerk"], ["A-2041", "Ada"]], (76, 200), 58, pitch=12, bold_rows=1)
    found = labels(words + placed(ITEMS, XS, 100, bold_rows=1), level([50, 97, 112, 156], right=440))
    assert ["Item", "Oats", "Rye", "Bran"] in found


def test_group_headers_join_a_table_whose_header_has_a_ruling_above_it():
    years = [
        ["", "2031", "2030", "2031", "2030"],
        *([name, "1,204", "1,100", "3,610", "3,290"] for name in ("Oats", "Rye", "Bran")),
    ]
    words = line("Three months", 200, 87, bold=True) + line("Nine months", 340, 87, bold=True)
    words += placed(years, (76, 190, 250, 330, 390), 100, bold_rows=1)
    (table,) = tables_in(words, level([98, 112, 155], right=420))
    assert "Three months" in str(table[0])


@pytest.mark.parametrize(("title", "count"), [("PAYMENTS", 2), ("Payments", 1)])
def test_a_typed_title_in_capitals_parts_two_tables(title, count):
    paid = [
        ["Date", "Means", "Bank", "Paid"],
        ["1 May", "Cash", "None", "10.00"],
        ["8 May", "Card", "Hill", "67.75"],
    ]
    words = placed(ITEMS, XS, 100) + line(title, 230, 162) + placed(paid, XS, 176)
    assert len(tables_in(words, level([97, 158, 218], right=440))) == count


def test_a_coloured_heading_no_larger_than_the_cells_ends_a_table_too():
    words = line("Goods", 76, 76, bold=True, colour=0x336699) + placed(ITEMS, XS, 100, bold_rows=1)
    words += line("Fees", 76, 162, bold=True, colour=0x336699) + placed(FEES, (76, 400), 180)
    assert len(tables_in(words, level([97, 112, 177, 222], right=440))) == 2
