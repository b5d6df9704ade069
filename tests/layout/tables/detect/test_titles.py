"""Where a table starts and ends among the titles, addresses and other tables around it."""

import pytest

from tests.layout.tables.placed import boxed, level, placed, tables_in
from tests.layout.typeset import line

XS = (76, 172, 272)
ITEMS = [["Item", "Sacks", "Amount"], ["Oats", "2", "12.00"], ["Rye", "4", "48.50"], ["Bran", "1", "17.25"]]
PAYMENTS = [["Date", "Means", "Paid"], ["1 May", "Cash", "10.00"], ["8 May", "Card", "67.75"]]
ADDRESSES = [
    ["Bill to", "Ship to"],
    ["Ada Miller", "Hill Bakery"],
    ["14 Millpond Road", "9 Market Street"],
    ["Oatford, NC 27001", "Oatford, NC 27002"],
    ["Net thirty", "By cart"],
]


def labels(words, rects=()):
    """The first cell of each row of each table."""
    return [[row[0] for row in table] for table in tables_in(words, rects)]


def items(y=100):
    return placed(ITEMS, XS, y, bold_rows=1)


def test_a_title_over_a_new_header_parts_two_tables_but_a_section_does_not():
    def page(second, bold_rows):
        return items() + line("Payments", 72, 166, bold=True) + placed(second, XS, 180, bold_rows=bold_rows)

    rulings = level([97, 112, 177, 192, 222], right=320)
    assert labels(page(PAYMENTS, 1), rulings) == [["Item", "Oats", "Rye", "Bran"], ["Date", "1 May", "8 May"]]
    assert labels(page(PAYMENTS[1:], 0), rulings) == [
        ["Item", "Oats", "Rye", "Bran", "Payments", "1 May", "8 May"]
    ]


@pytest.mark.parametrize(("y", "last"), [(166, "Bran"), (156, "Terms")])
def test_an_underlined_title_after_white_is_not_the_last_row(y, last):
    (found,) = labels(items() + line("Terms", 72, y, bold=True), level([97, 112, y + 12], right=320))
    assert found[-1] == last


def test_a_title_in_a_band_of_its_own_is_no_header_but_a_wrapped_header_is():
    def first(x, rulings):
        return labels(line("Goods", x, 88, bold=True) + items(), level(rulings, right=320))[0][0]

    assert first(72, [85, 99, 112, 155]) == "Item"
    assert first(76, [85, 112, 155]) == "Goods Item"


@pytest.mark.parametrize(("size", "rows"), [(14, 4), (10, 5)])
def test_only_larger_type_makes_a_title_of_a_grids_first_row(size, rows):
    rects = boxed([70, 170, 270, 330], [98, 112, 126, 140, 154]) + boxed([70, 330], [80, 98])
    (table,) = tables_in(line("Goods sold", 74, 82, size, bold=True) + items(), rects)
    assert len(table) == rows


def test_addresses_over_the_header_stay_out_of_the_table():
    words = placed(ADDRESSES, (76, 172), 100, bold_rows=1) + items(184)
    assert tables_in(words) == [ITEMS]


def test_addresses_stay_out_of_a_table_of_two_columns():
    charges = [[row[0], row[2]] for row in ITEMS]
    words = placed(ADDRESSES, (76, 272), 100, bold_rows=1) + placed(charges, (76, 272), 184)
    assert tables_in(words) == [charges]


def test_address_blocks_are_no_table_but_a_column_of_addresses_is():
    offices = [["Office", "Address"], *([name, f"{at} Mill Road"] for at, name in enumerate("ABCD", 1))]
    assert tables_in(placed(ADDRESSES, (76, 272), bold_rows=1)) == []
    assert tables_in(placed(offices, (76, 272), bold_rows=1)) == [offices]


def test_a_sentence_that_leads_to_a_table_is_not_its_first_row():
    words = line("The goods that we sent are these:", 76, 86) + line("Oatford", 172, 72) + items()
    assert tables_in(words) == [ITEMS]


def test_tables_side_by_side_are_two_but_repeated_columns_of_amounts_are_one():
    xs = (72, 152, 232, 312)
    pay = [["Earnings", "Amount"], ["Wages", "900.00"], ["Bonus", "150.00"], ["Travel", "120.00"]]
    taken = [["Deductions", "Amount"], ["Tax", "190.00"], ["Pension", "145.00"]]
    both = placed(pay, xs, bold_rows=1) + placed(taken, xs[2:], bold_rows=1)
    assert tables_in(both) == [pay, taken]
    years = [
        ["Item", "Net", "Tax", "Net", "Tax"],
        *([name, *["12.00"] * 4] for name in ("Oats", "Rye", "Bran")),
    ]
    assert tables_in(placed(years, (*xs, 392), bold_rows=1)) == [years]


def test_a_short_label_left_of_a_centred_header_is_taken_in():
    table = [
        ["Oats from the north field, rolled", "2", "12.00"],
        ["Rye", "4", "48.50"],
        ["Bran", "1", "17.25"],
    ]
    words = placed([ITEMS[0]], (140, 272, 342), bold_rows=1) + placed(table[::-1], (72, 272, 342), 114)
    assert tables_in(words) == [[ITEMS[0], *table[::-1]]]


@pytest.mark.parametrize(
    ("row", "count"), [(["Ethanol", "64-17-5", "Flammable"], 1), (["Mill", "Farm", "Bakery"], 0)]
)
def test_one_row_under_a_bold_header_is_a_table_if_it_has_a_figure_or_a_code(row, count):
    assert len(tables_in(placed([["Name", "Number", "Class"], row], bold_rows=1))) == count


def test_bold_entries_under_plain_headers_are_a_table_but_plain_words_are_not():
    shares = [
        ["Class", "Symbol", "Market"],
        *([name, "OAT", "Leeds"] for name in ("Stock", "Notes", "Bonds")),
    ]
    assert tables_in(placed(shares[:1]) + placed(shares[1:], y=114, bold_rows=3)) == [shares]
    assert tables_in(placed(shares)) == []
