from tests.layout.tables.drawn import SENTENCES, STOCK, across, found, head_rows, lines, rows, text, unwrapped

XS = [72, 200, 300, 400, 480]
SALES = [
    ["Region", "Spring", "Autumn"],
    ["North coast", "1,204", "1,377"],
    ["River plain", "860", "799"],
    ["High moor", "432", "518"],
]


def test_aligned_figures_make_a_table():
    content = lines(SENTENCES[:3], 72, 70) + rows(SALES, XS, pitch=14) + lines(SENTENCES[3:], 72, 176)
    assert found(content) == [SALES]
    assert head_rows(content) == [0]


def test_words_alone_need_a_bold_head_or_a_caption():
    table = [["Name", "Trade", "Town"], *[["Ada", "Miller", "Leeds"], ["Ben", "Carter", "York"]] * 2]
    assert found(rows(table, XS)) == []
    assert found(rows(table, XS, head="B")) == [table]
    assert found(text("Table 1: Staff", 76, 94) + rows(table, XS)) == [table]


def test_head_flush_left_over_figures_flush_right_is_one_column():
    body = rows([row[:2] for row in SALES[1:]], [72, 260], y=134)
    assert found(rows([SALES[0][:2]], XS, head="B") + body) == [[row[:2] for row in SALES]]


def test_wrapped_label_is_one_cell():
    first = rows(SALES[:2], XS, pitch=12)
    wrapped = text("Villages along the", 76, 138) + rows(
        [["upper river", "860", "799"], SALES[3]], XS, 150, 12
    )
    assert found(first + wrapped) == [
        [*SALES[:2], ["Villages along the upper river", "860", "799"], SALES[3]]
    ]


def test_figures_centred_on_a_label_of_two_lines_join_it():
    label = lines(["Villages near", "Upper Weir"], 76, 148) + rows([["", "860", "799"]], XS, y=154)
    content = rows(SALES[:2], XS) + label + rows(SALES[3:], XS, y=178)
    assert found(content) == [[*SALES[:2], ["Villages near Upper Weir", "860", "799"], SALES[3]]]


def test_subheading_is_a_row_of_its_own():
    table = [*SALES[:2], ["Inland", "", ""], *SALES[2:]]
    assert found(rows(table, XS, pitch=14)) == [table]


def test_head_of_two_lines_is_one_row():
    head = [["Region", "Sacks\nbought", "Sacks\nsold"]]
    assert found(rows(head, XS, y=102, head="B") + rows(SALES[1:], XS, y=128, pitch=14)) == [
        unwrapped(head) + SALES[1:]
    ]


def test_currency_sign_stays_with_its_figure():
    signs = "".join(text("$", x, y) for x in (175, 275) for y in (134, 154, 174))
    assert found(rows(SALES, XS) + signs) == [
        [SALES[0], *[[label, f"$ {a}", f"$ {b}"] for label, a, b in SALES[1:]]]
    ]


def test_long_descriptions_are_a_column():
    table = [["Description", "Qty", "Net"]] + [[words.capitalize(), "3", "9.50"] for words in SENTENCES[:4]]
    assert found(rows(table, [72, 320, 400])) == [table]


def test_statement_with_a_debit_or_a_credit_on_each_line():
    table = [
        ["Date", "Details", "Out", "In", "Balance"],
        ["03/01/2031", "Rent for the loft\nat North Depot", "90.00", "", "410.00"],
        ["04/01/2031", "Sale of oats", "", "25.00", "435.00"],
        ["09/01/2031", "Cart hire\nRef 4471", "12.00", "", "423.00"],
        ["11/01/2031", "Sale of rye", "", "7.00", "430.00"],
    ]
    tops = [114, 130, 158, 174, 202]
    content = "".join(rows([row], [72, 150, 300, 360, 420], y) for row, y in zip(table, tops, strict=True))
    assert found(content) == [unwrapped(table)]


def test_totals_under_short_rulings_stay_in_the_table():
    table = [*SALES, ["Total", "2,496", "2,694"]]
    sums = across([181, 200], 200, 240) + across([181, 200], 300, 340)
    assert found(rows(table, XS) + sums) == [table]


def test_table_beside_a_column_of_text_leaves_the_text_alone():
    for prose_x, xs in ((72, [320, 400, 460]), (320, [72, 150, 210])):
        assert found(lines(SENTENCES, prose_x, 90) + rows(SALES, xs, pitch=12)) == [SALES]


def test_two_tables_with_a_paragraph_between_stay_apart():
    content = rows(SALES, XS, pitch=14) + lines(SENTENCES[:2], 76, 176) + rows(STOCK, XS, y=210, pitch=14)
    assert found(content) == [SALES, STOCK]


def test_head_may_be_as_long_as_lines_of_text():
    table = [["Sacks bought in the spring", "Sacks sold in the same autumn"], *[row[1:] for row in SALES[1:]]]
    assert found(rows(table, [72, 250], head="B")) == [table]


def test_bold_head_ends_at_the_first_plain_row():
    table = [["", "Spring", "Autumn"], ["Low", "Under 10", "Under 12"], *SALES[1:]]
    assert found(rows(table, XS, pitch=12, head="B")) == [table]


def test_group_head_without_a_ruling_spans_the_columns_it_is_centred_on():
    body = [["Depot", "Oats", "Rye", "Corn"], ["North", "1", "2", "3"], ["South", "4", "5", "6"]]
    content = text("Sacks", 300, 96, "B") + rows(body, XS, head="B")
    assert found(across([84, 120, 160], 72, 440) + content) == [
        [[("Depot", 2, 1), ("Sacks", 1, 3)], body[0][1:], *body[1:]]
    ]


def test_head_joins_figures_far_to_its_right():
    table = [["Age", "Share"], ["20-29", "0.26"], ["30-39", "0.20"], ["40-49", "0.14"]]
    assert found(rows(table[:1], XS, head="B") + rows(table[1:], [72, 450], y=134)) == [table]
