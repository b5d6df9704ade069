"""Items whose further lines run under their figures, and what follows an invoice's tables."""

import pytest

from tests.layout.tables.placed import boxed, level, placed, tables_in
from tests.layout.typeset import line, lines

XS = (72, 130, 260, 330, 420)
HEADER = ["Code", "Goods", "Sacks", "Price", "Amount"]
ITEMS = [
    ["A100", "Rolled oats", "10", "1.50", "15.00"],
    ["B220", "Rye flour", "20", "2.45", "49.00"],
    ["C310", "Bran", "30", "1.20", "36.00"],
]
DETAILS = [
    ["Rebate 1: 2.00%", "Basis: 75.00", "Off: -0.03 a sack"],
    ["List price: 1.53", "All rebates: -0.30"],
]


def test_details_with_figures_of_their_own_go_with_the_description():
    words, y = placed([HEADER], XS, 100, bold_rows=1), 118
    for item in ITEMS:
        words += placed([item], XS, y) + line(f"ours {item[0][1:]}", 72, y + 11)
        words += placed(DETAILS, (130, 225, 315), y + 11, pitch=11)
        y += 44
    (table,) = tables_in(words)
    details = " ".join(text for row in DETAILS for text in row)
    assert table == [HEADER, *([f"{a} ours {a[1:]}", f"{b} {details}", *rest] for a, b, *rest in ITEMS)]


def test_a_section_between_two_items_is_no_detail():
    words = placed([HEADER, ITEMS[0]], XS, 100, bold_rows=1)
    words += line("Flours and meals from the upper mill, in sacks", 72, 136, bold=True)
    (table,) = tables_in(words + placed(ITEMS[1:], XS, 150), level([97, 112, 178], right=460))
    assert table[1] == ITEMS[0]
    assert "Flours and meals" in str(table[2])


@pytest.mark.parametrize(("x", "count"), [(260, 2), (80, 1)])
def test_a_title_parts_totals_from_the_table_above_but_not_a_section_of_it(x, count):
    totals = [["Net", "100.00"], ["Tax", "20.00"], ["Due", "120.00"]]
    words = placed([HEADER, *ITEMS], XS, 100, bold_rows=1) + line("Totals", 72, 168, bold=True)
    assert len(tables_in(words + placed(totals, (x, 415), 182))) == count


@pytest.mark.parametrize(("size", "rows"), [(8, 4), (10, 6)])
def test_small_print_at_the_foot_of_the_frame_is_no_row(size, rows):
    words = placed([HEADER, *ITEMS], XS, 100, bold_rows=1)
    for x, texts in ((72, ["Oat Mill", "Low Ford"]), (260, ["Bank", "Branch"]), (420, ["Court", "Register"])):
        words += lines(texts, x, 166, size)
    (table,) = tables_in(words, [*boxed([68, 480], [97, 112, 192]), *level([140], 68, 480)])
    assert len(table) == rows


@pytest.mark.parametrize(("start", "count"), [("if", 1), ("If", 2)])
def test_a_sentence_in_a_tall_box_runs_on_past_the_rulings_beside_it(start, count):
    words = placed([["Name", "Ada"], ["Town", "Oatford"], ["Mill", "Low Ford"]], (76, 160), 104, pitch=24)
    words += lines(
        ["Tick the box below", "to have it sent", f"{start} you cannot", "come to the mill"], 304, 102
    )
    words += line("Yes or no", 304, 160)
    rulings = boxed([72, 156, 300], [100, 125, 149, 174]) + boxed([300, 420], [100, 174])
    (table,) = tables_in(words, rulings)
    assert sum("sent" in str(cell) or "cannot" in str(cell) for row in table for cell in row) == count
