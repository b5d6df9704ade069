"""Where a table ends and begins on a page whose own rulings enclose much else."""

from tests.layout.tables.placed import level, placed, tables_in
from tests.layout.typeset import line

FIELDS = [["Colour", ":", "Pale brown"], ["Smell", ":", "Faint"], ["Form", ":", "Flakes"]]
HEADER = ["Code", "Item", "Count", "Amount"]
ITEMS = [["A1", "Oats", "2", "12.00"], ["B2", "Rye", "4", "48.50"], ["C3", "Bran", "1", "17.25"]]
XS = (72, 172, 272, 372)


def test_a_numbered_heading_between_a_pages_rulings_is_no_row():
    words = placed(FIELDS) + line("5. Storage", y=150, bold=True) + placed(FIELDS, y=164)
    assert tables_in(words, level([96, 144, 206], right=340)) == [FIELDS, FIELDS]


def test_a_numbered_section_of_a_statement_stays_in_it():
    rows = [["Oats", "10.00", "12.00"], ["Rye", "20.00", "48.50"], ["Bran", "30.00", "17.25"]]
    words = placed(rows) + line("5. Storage", y=150, bold=True) + placed(rows, y=164)
    assert tables_in(words, level([96, 144, 206], right=340)) == [[*rows, ["5. Storage", "", ""], *rows]]


def test_a_remark_may_part_the_items_from_a_bold_header_but_not_from_plain_words():
    def first_row(bold_rows):
        remark = line("Orders that reach us by Monday are sent out within the same week, by road.", y=118)
        (table,) = tables_in(placed([HEADER], XS, bold_rows=bold_rows) + remark + placed(ITEMS, XS, y=136))
        return table[0]

    assert first_row(1) == HEADER
    assert first_row(0) == ITEMS[0]


def test_the_addresses_in_a_frame_do_not_take_the_header_of_the_items():
    addresses = placed([["Mill Lane", "Ford Road"]] * 10, (72, 272))
    words = addresses + placed([HEADER], XS, y=244, bold_rows=1) + placed(ITEMS, XS, y=262)
    assert [HEADER, *ITEMS] in tables_in(words, level([96, 240, 258, 304], right=420))
