"""Statements and invoices, whose rulings and shading cover only a part of the table."""

import pytest

from oatmill.layout.tables.wording import is_amount, is_number
from tests.layout.tables.drawn import (
    SENTENCES,
    STOCK,
    across,
    down,
    found,
    grid,
    head_rows,
    lines,
    rows,
    shade,
    text,
)

XS = [72, 300, 400]
YEARS = ["", "2031", "2030"]
BODY = [["Oats", "1,204", "1,377"], ["Rye", "2,860", "2,799"], ["Barley", "3,432", "3,518"]] * 2
PITCH = 14


def stripes(count, y=114, right=460):
    return "".join(shade(72, y - 10 + at * PITCH, right, y + 4 + at * PITCH) for at in range(0, count, 2))


def statement(table=BODY, y=114):
    return stripes(len(table), y) + rows(table, XS, y, PITCH)


@pytest.mark.parametrize("figure", ["1.234,50 €", "CHF 1'234.50", "₹1,17,881", "45.00-", "45.00 CR", "$ —"])
def test_money_is_an_amount_in_any_notation(figure):
    assert is_amount(figure)


@pytest.mark.parametrize("other", ["2031", "12", "01.03.2031", "ISO 9001", "0.5"])
def test_a_year_a_count_or_a_date_is_no_amount(other):
    assert not is_amount(other)


def test_a_power_of_ten_is_a_number():
    assert is_number("2 × 10¹³")


def test_header_above_the_shading_and_a_section_name_is_the_header():
    content = rows([YEARS], XS, y=80) + text("Grain:", 76, 100) + statement()
    assert found(content) == [[YEARS, ["Grain:", "", ""], *BODY]]
    assert head_rows(content) == [0]


def test_a_sentence_above_the_shading_is_no_header_and_neither_is_the_first_row():
    content = text(SENTENCES[0] + " harvest was over and done with.", 76, 98) + statement()
    assert found(content) == [BODY]
    assert head_rows(content) == []


def test_a_group_header_spans_the_pieces_of_its_ruling_but_the_title_stays_outside():
    group = text("Year to June", 346, 84) + across([87], 300, 370) + across([87], 380, 450)
    content = text("Statement of sales", 200, 68, "B") + group + rows([YEARS], XS, y=98) + statement()
    assert found(content) == [[[("", 2, 1), ("Year to June", 1, 2)], YEARS[1:], *BODY]]


def test_a_row_of_amounts_over_a_ruling_is_no_header():
    totals = [["Subtotal", "$10,375"], ["Tax", "3%"], ["Total", "$10,686"]]
    assert head_rows(rows(totals, XS) + grid([72, 300, 400], [100, 120, 140, 160])) == []


def test_rates_over_the_only_inner_ruling_are_a_header():
    assert head_rows(rows([["Rate", "0.25", "0.50"], *BODY[:3]], XS) + across([100, 120, 180], 72, 460)) == [
        0
    ]


def test_a_label_and_its_value_are_no_header():
    fields = rows([["Carrier:", "Mill carts"], ["Driver:", "Ada"], ["Depot:", "North"]], XS)
    assert head_rows(fields + grid([72, 300, 400], [100, 120, 140, 160])) == []


def test_a_statement_goes_on_past_a_blank_row_but_not_past_a_header():
    later = text("Costs", 76, 212) + statement(y=226)
    assert found(statement() + later) == [[*BODY, ["Costs", "", ""], *BODY]]
    header = ["Crop", "Bought", "Sold"]
    assert found(statement() + rows([header], XS, y=212) + statement(y=226)) == [BODY, [header, *BODY]]


def test_a_paragraph_between_ruled_tables_stays_outside_them():
    def table(y):
        return rows([YEARS, *BODY[:2]], XS, y, PITCH) + across([y - 10, y + 4], 72, 460)

    paragraph = lines([f"{SENTENCES[0]} {SENTENCES[1]}", "counted and marked with the date."], 72, 160)
    assert found(table(114) + paragraph + table(196)) == [[YEARS, *BODY[:2]]] * 2


def test_a_table_between_two_of_another_width_is_not_merged_with_them():
    def table(y, right):
        return rows(STOCK, [72, 170, 240], y, PITCH) + across([y - 10, y + 4, y + 46], 72, right)

    assert found(table(100, 340) + table(180, 310) + table(260, 340)) == [STOCK] * 3


def test_a_boxed_header_joins_the_rows_some_way_under_it():
    header = ["Crop", "Bought", "Sold"]
    content = rows([header], XS, y=84) + grid([72, 300, 400, 460], [72, 88]) + rows(BODY, XS, 114, PITCH)
    assert found(content) == [[header, *BODY]]


def test_totals_in_a_box_of_their_own_are_another_table():
    items = [["Crop", "Bought", "Sold"], *BODY[:4]]
    totals = [["Net", "9,100"], ["Tax", "1,000"]]
    content = rows(items, XS) + grid([*XS, 460], range(100, 201, 20))
    content += rows(totals, XS[1:], y=220) + grid([300, 400, 460], [206, 226, 246])
    assert found(content) == [items, totals]


def test_brackets_may_hang_past_the_figures():
    table = [
        ["Sales", "18,204"],
        ["Costs", "(11,090)"],
        ["Interest", "44"],
        ["Other", "(7)"],
        ["Net", "7,151"],
    ]
    lefts = [304, 300.7, 323.5, 325.7, 309.5]
    content = "".join(
        rows([row], [72, x], 114 + 14 * at) for at, (row, x) in enumerate(zip(table, lefts, strict=True))
    )
    assert found(content) == [table]


def test_a_sign_close_to_the_figure_before_it_goes_with_its_own():
    signs = "".join(text("$", x, 114) for x in (270, 335))
    assert found(statement() + signs)[0][0] == ["Oats", "$ 1,204", "$ 1,377"]


def test_rows_far_apart_are_a_table_if_each_is_full():
    table = [["Crop", "Bought", "Sold"], *[["Oats", "12", "14"]] * 3]
    assert found(rows(table, XS, pitch=44)) == [table]
    assert found(rows(table, XS, pitch=56)) == []


def test_a_sidebar_in_small_type_is_no_column():
    sidebar = "".join(text("Pay by post", 10, 114 + PITCH * at, size=7) for at in range(6))
    assert found(sidebar + rows(BODY, XS, pitch=PITCH)) == [BODY]


def test_text_too_small_to_read_is_in_no_cell():
    assert found(statement() + text("0", 380, 126, size=1)) == [BODY]


def test_a_description_stays_with_its_item_and_out_of_the_figures():
    xs = [72, 100, 200, 300]
    items = [["No.", "Item", "Qty", "Net"], ["1", "Oak", "2", "90.00"], ["2", "Felt", "3", "12.00"]]
    note = "Delivered to the north depot"
    content = rows(items[:2], xs, pitch=12) + text(note, 104, 138) + rows(items[2:] * 2, xs, 150, 12)
    assert found(content) == [[items[0], ["1", f"Oak {note}", "2", "90.00"], items[2], items[2]]]


def test_a_figure_close_to_its_label_is_a_cell():
    table = [["Crop", "Bought", "Sold"], *[["Winter oats", "0.82", "0.70"]] * 3]
    xs = [72, 129.5, 200]
    assert found(rows(table, xs) + across([100, 120, 180], 72, 260)) == [table]


def test_two_columns_of_amounts_may_share_a_ruled_column():
    table = [["Item", "Price", "Off"], ["Oak", "4.55", "10%"], ["Felt", "3.20", ""]]
    assert found(rows(table, [72, 200, 250]) + grid([72, 200, 300], [100, 120, 140, 160])) == [table]


def test_lines_of_words_between_rulings_are_rows_unless_they_wrap():
    def table(first, second):
        band = lines(first, 76, 134) + lines(second, 204, 134)
        rest = rows([["Crop", "Depot"]], [72, 200]) + rows([["Hay", "West"]] * 2, [72, 200], y=178)
        return found(rest + band + across([100, 120, 164, 184, 204], 72, 400))[0]

    assert table(["Oats", "Rye", "Corn"], ["North", "South", "East"])[1] == ["Oats", "North"]
    assert len(table(["Oats", "(rolled)", "Corn"], ["North and", "South", "East"])) == 4


def test_a_centred_section_name_spans_the_table():
    table = rows([["Crop", "Bought", "Sold"], BODY[0], [], *BODY[1:3]], [72, 200, 300])
    content = table + text("Winter", 195, 154, "B") + across([100, 120, 140, 160, 200], 72, 350)
    assert found(content)[0][2] == [("Winter", 1, 3)]


def test_rows_of_a_table_are_not_fused_by_the_lines_of_text_beside_it():
    table = [["Crop", "Bought", "Sold"], *BODY[:3]]
    beside = text("Large print", 400, 131, size=17)
    content = rows(table, [72, 150, 220], pitch=10) + down([146], 105, 147) + across([105, 116, 147], 72, 290)
    assert found(content + beside) == [table]


def test_a_header_out_of_line_with_the_one_under_it_heads_a_group():
    def levels(x):
        table = rows([["Crop", "Bought", "Sold"], *BODY[:3]], [72, 200, 280], y=114)
        return head_rows(text("Sacks", x, 102) + table + across([90, 120, 180], 72, 340))

    assert levels(204) == [0]
    assert levels(232) == [0, 1]


def test_a_title_and_two_rows_between_three_rulings_are_a_table():
    content = text("Sacks in store", 96, 104) + rows([["Oats", "1,204"], ["Rye", "860"]], [72, 140], y=134)
    assert found(content + across([85, 115, 162], 72, 190))[0][1:] == [["Oats", "1,204"], ["Rye", "860"]]


def test_a_numbered_heading_under_the_last_row_is_not_the_tables():
    heading = text("Item 2.", 76, 204, "B") + text("Risks", 136, 204, "B")
    assert found(rows(STOCK, XS) + heading + across([100, 120, 140, 160, 700], 72, 460)) == [STOCK]
