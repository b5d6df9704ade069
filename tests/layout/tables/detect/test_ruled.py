import pytest

from tests.layout.tables.drawn import (
    SENTENCES,
    STOCK,
    across,
    box,
    cell_boxes,
    down,
    found,
    grid,
    head_rows,
    lines,
    rows,
    shade,
    stroke,
    text,
    unwrapped,
)

XS, YS = [72, 200, 300, 400], [100, 120, 140, 160, 180]
CELLS = cell_boxes(XS, YS)
DRAWINGS = {
    "lines": grid(XS, YS),
    "one path": "".join([stroke(72, y, 400, y) for y in YS] + [stroke(x, 100, x, 180) for x in XS]) + "S\n",
    "outlined cells": "".join(box(*cell) + "S\n" for cell in CELLS),
    "thin fills": "".join(
        shade(a, b, c, b + 0.5, 0)
        + shade(a, d, c, d + 0.5, 0)
        + shade(a, b, a + 0.5, d, 0)
        + shade(c, b, c + 0.5, d, 0)
        for a, b, c, d in CELLS
    ),
    "a fill with holes": box(71, 99, 401, 181)
    + "".join(box(a + 0.5, b + 0.5, c - 0.5, d - 0.5) for a, b, c, d in CELLS)
    + "f*\n",
    "shaded cells": "".join(shade(a + 1, b + 1, c - 1, d - 1) for a, b, c, d in CELLS),
    "inner rulings": across(YS[1:-1], 72, 400) + down(XS[1:-1], 100, 180),
    "uprights": across([100, 120, 180], 72, 400) + down(XS, 100, 180),
    "level rulings": across(YS, 72, 400),
    "three rulings": across([100, 120, 180], 72, 400),
    "a ruling under the head": across([120], 72, 400),
    "stripes": shade(72, 120, 400, 140) + shade(72, 160, 400, 180),
    "a shaded head": shade(72, 100, 400, 120),
    "a frame": box(72, 100, 400, 180) + "S\n",
}


@pytest.mark.parametrize("drawing", DRAWINGS)
def test_table_is_the_same_however_it_is_drawn(drawing):
    prose = lines(SENTENCES[:2], 72, 60) + lines(SENTENCES[2:4], 72, 210)
    assert found(DRAWINGS[drawing] + rows(STOCK, XS) + prose) == [STOCK]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rulings_turn_with_the_page(degrees):
    table = [["Name", "Role"], ["Miller", "Weighs\nthe oats"]]
    content = grid([72, 200, 300], [100, 130, 160]) + rows(table, XS, pitch=30)
    assert found(content, Rotate=degrees) == [unwrapped(table)]


def test_wrapped_lines_stay_in_their_cell():
    table = [["Place", "Duty"], ["North\nDepot", "Stores oats.\nSends carts."], ["Mill", "Grinds"]]
    assert found(grid(XS[:3], [100, 130, 160, 190]) + rows(table, XS, pitch=30)) == [unwrapped(table)]


def test_cells_span_where_rulings_are_missing():
    rulings = across([100, 140, 160, 180], 72, 400) + across([120], 200, 400)
    rulings += down([72, 200, 400], 100, 180) + down([300], 120, 180)
    table = [["Depot", "Sacks", ""], ["", "In", "Out"], ["North", "5", "6"], ["South", "7", "8"]]
    assert found(rulings + rows(table, XS)) == [
        [[("Depot", 2, 1), ("Sacks", 1, 2)], ["In", "Out"], ["North", "5", "6"], ["South", "7", "8"]]
    ]
    assert head_rows(rulings + rows(table, XS)) == [0, 1]


def test_cells_span_in_most_rows_only_if_the_column_is_unused_there():
    rulings = across(YS[:4], 72, 400) + down([72, 200, 400], 100, 160) + down([300], 100, 120)
    head = ["Item", "Debit", "Credit"]
    merged = [head, ["Oats", "see note", ""], ["Rye", "see note", ""]]
    assert found(rulings + rows(merged, XS))[0][1] == ["Oats", ("see note", 1, 2)]
    ledger = [head, ["Oats", "5", ""], ["Rye", "", "6"]]
    assert found(rulings + rows(ledger, XS)) == [ledger]


def test_box_around_two_rows_is_one_cell_even_with_a_line_for_each():
    rulings = across([100, 120, 160, 180], 72, 400) + across([140], 200, 400) + down(XS, 100, 180)
    table = [
        ["Depot", "Grain", "Sacks"],
        ["", "Oats", "5"],
        ["", "Rye", "6"],
        ["South", "Oats", "7"],
    ]
    wrapped = text("North", 76, 136) + text("Quay", 76, 150)
    assert found(rulings + wrapped + rows(table, XS))[0][1] == [("North Quay", 2, 1), "Oats", "5"]


def test_label_spans_the_rows_that_its_rulings_gather():
    rulings = across([100, 120, 160, 180], 72, 400) + across([140], 200, 400) + down(XS, 100, 180)
    table = [["Depot", "Grain", "Sacks"], ["North", "Oats", "5"], ["", "Rye", "6"], ["South", "Oats", "7"]]
    assert found(rulings + rows(table, XS))[0][1:3] == [[("North", 2, 1), "Oats", "5"], ["Rye", "6"]]


def test_column_without_rulings_keeps_a_label_for_each_row():
    rulings = across([100, 120, 180], 72, 400) + across([140, 160], 200, 400) + down(XS, 100, 180)
    assert found(rulings + rows(STOCK, XS)) == [STOCK]


def test_ruling_parts_cells_whose_text_nearly_touches():
    table = [["Item", "Unit"], ["Oak panel", "sheet"], ["Oak panel", "pair"]]
    assert found(grid([72, 123, 200], YS[:4]) + rows(table, [72, 121])) == [table]


def test_underline_is_no_row():
    table = [["Place", "Duty"], ["North depot\nAnnex", "Stores oats\nand rye"], ["Mill", "Grinds"]]
    content = grid(XS[:3], [100, 130, 160, 190]) + rows(table, XS, pitch=30) + across([145.5], 204, 254)
    assert found(content) == [unwrapped(table)]


def test_bullets_in_a_cell_are_no_column():
    items = rows([["•", duty] for duty in ("Weigh", "Count", "Mark", "Store")], [200, 218], 134, 12)
    content = grid(XS[:3], [100, 120, 180]) + rows([["Place", "Duty"], ["Mill"]], XS) + items
    assert found(content) == [[["Place", "Duty"], ["Mill", "• Weigh • Count • Mark • Store"]]]


def test_blank_form_keeps_its_empty_rows():
    table = [STOCK[0], *[["", "", ""]] * 3]
    assert found(grid(XS, YS) + rows(table, XS)) == [table]


def test_caption_and_note_inside_the_frame_stay_outside_the_table():
    frame = across([80, 200], 72, 400) + down([72, 400], 80, 200)
    words = text("Table 3. Stock in hand", 76, 94) + text("Source: the ledger", 76, 194)
    assert found(frame + grid(XS, YS) + rows(STOCK, XS) + words) == [STOCK]


def test_table_carried_over_from_the_last_page_has_no_head():
    assert head_rows(grid(XS, YS) + rows([*STOCK[1:], STOCK[1]], XS)) == []
    assert head_rows(grid(XS, YS) + rows(STOCK, XS)) == [0]


def test_tables_side_by_side_stay_apart():
    left, right = [40, 120, 180, 240], [300, 380, 440, 500]
    for draw in (lambda xs: grid(xs, YS), lambda xs: across([100, 120, 180], xs[0], xs[-1])):
        assert found(draw(left) + draw(right) + rows(STOCK, left) + rows(STOCK, right)) == [STOCK, STOCK]


@pytest.mark.parametrize("title", ["Table 2. Stock", "Stock in hand at the southern depot"])
def test_title_parts_two_tables_with_rulings_of_one_length(title):
    rulings = across([100, 120, 180, 220, 240, 300], 72, 400)
    assert found(rulings + rows(STOCK, XS) + text(title, 76, 212) + rows(STOCK, XS, y=234)) == [STOCK, STOCK]


def test_short_rulings_show_which_columns_a_head_spans():
    xs = [72, 160, 220, 280, 340]
    rulings = across([100, 140, 180], 72, 400) + across([120], 162, 270) + across([120], 282, 398)
    heads = text("Spring", 200, 114) + text("Autumn", 325, 114)
    body = [["Depot", "In", "Out", "In", "Out"], ["North", "1", "2", "3", "4"], ["South", "5", "6", "7", "8"]]
    assert found(rulings + heads + rows(body, xs, y=134)) == [
        [[("Depot", 2, 1), ("Spring", 1, 2), ("Autumn", 1, 2)], body[0][1:], *body[1:]]
    ]


def test_ruled_table_in_one_column_leaves_the_other_alone():
    xs = [320, 400, 460, 520]
    content = across([100, 120, 180], 320, 520) + rows(STOCK, xs) + lines(SENTENCES, 72, 102)
    assert found(content) == [STOCK]


def test_rows_of_sentences_between_level_rulings():
    table = [
        ["Stage", "What is done"],
        ["Weighing", "\n".join(SENTENCES[:2])],
        ["Counting", "\n".join(SENTENCES[2:4])],
        ["Storing", "\n".join(SENTENCES[4:6])],
    ]
    content = across([100, 130, 160, 190, 220], 72, 420) + rows(table, XS, pitch=30)
    assert found(content) == [unwrapped(table)]


def test_rows_of_sentences_with_no_ruling_between_them():
    table = [
        ["Stage", "What is done"],
        ["Weighing", "The miller weighed the oats before the\nmorning delivery."],
        ["Counting", "Every sack was counted and marked by\nMr Miller of the North Depot."],
        ["Storing", "The sacks went to the loft."],
    ]
    content = across([100, 120, 192], 72, 420) + rows(table[:1], XS) + rows(table[1:], XS, y=134, pitch=24)
    assert found(content) == [unwrapped(table)]


def test_paragraphs_side_by_side_are_rows_if_rulings_part_them():
    paragraph = "\n".join(SENTENCES[:4])
    table = [["Before", "After"], *[[paragraph, paragraph]] * 2]
    words = rows(table[:1], [72, 300]) + rows(table[1:], [72, 300], y=134, pitch=56)
    assert found(across([100, 120, 176, 232], 72, 520) + words) == [unwrapped(table)]


def test_line_in_the_middle_of_a_sentence_starts_no_row():
    table = [
        ["Place", "What is done"],
        ["North\nDepot", "\n".join(SENTENCES[:2])],
        ["South\nDepot", "\n".join(SENTENCES[:2])],
    ]
    content = across([100, 120, 168], 72, 420) + rows(table[:1], XS) + rows(table[1:], XS, y=130, pitch=24)
    assert found(content) == [unwrapped(table)]


def test_roomy_rows_need_no_ruling_above_the_first_or_below_the_last():
    table = [*STOCK, ["Wire mesh", "metre", "63"]]
    assert found(across([130, 166, 202, 238], 72, 400) + rows(table, XS, y=115, pitch=36)) == [table]


def test_highlighted_word_is_no_cell():
    assert found(shade(97.7, 125, 122.2, 137) + grid(XS, YS) + rows(STOCK, XS)) == [STOCK]


def test_table_on_a_panel_beside_a_sidebar():
    backdrop = shade(0, 0, 612, 60) + shade(0, 60, 50, 792, 0.6) + shade(60, 80, 420, 200, 0.9)
    words = text("Mill", 10, 40) + text("Stock report", 72, 40) + text("Notes", 10, 300)
    assert found(backdrop + words + grid(XS, YS) + rows(STOCK, XS)) == [STOCK]


def test_list_in_a_cell_stays_in_its_row_between_level_rulings():
    def duties(y):
        return rows([["•", SENTENCES[0]], ["•", "Counts"], ["•", "Stores"]], [200, 218], y, 12)

    labels = rows([["Place", "Duty"], ["Mill"]], XS) + text("Depot", 76, 184)
    cell = f"• {SENTENCES[0]} • Counts • Stores"
    assert found(across([100, 120, 170, 220], 72, 420) + labels + duties(134) + duties(184)) == [
        [["Place", "Duty"], ["Mill", cell], ["Depot", cell]]
    ]


def test_figure_centred_on_a_wrapped_neighbour_has_its_own_column():
    def row(number, y):
        return text(number, 76, y + 6) + lines(["Weighs the", "oats"], 110, y) + text("Mill", 204, y + 6)

    head = text("Duties of the staff", 76, 94, "B") + rows(
        [["No.", "Duty", "Place"]], [72, 106, 200], head="B"
    )
    content = across([82, 120, 152, 184], 72, 300) + head + row("1", 134) + row("2", 166)
    assert found(content)[0][-2:] == [["1", "Weighs the oats", "Mill"], ["2", "Weighs the oats", "Mill"]]
