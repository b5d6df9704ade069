import pytest

from tests.layout.fields.found import fields_of, pairs_on
from tests.layout.tables.drawn import SENTENCES, STOCK, across, grid, lines, rows, text


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Town: Leeds", [("Town:", "Leeds")]),
        ("Town:Leeds", [("Town:", "Leeds")]),
        ("Opens: 08:30", [("Opens:", "08:30")]),
        ("IBAN : FR20 1242 - BIC : FIDCFR21", [("IBAN :", "FR20 1242"), ("BIC :", "FIDCFR21")]),
        (
            "Period: May 1, 2031 Pay day: May 7, 2031",
            [("Period:", "May 1, 2031"), ("Pay day:", "May 7, 2031")],
        ),
        ("Revision date 22 May 2031", [("Revision date", "22 May 2031")]),
        ("Rechnung Nr. 42 vom 01.02.2031", [("Rechnung Nr.", "42")]),
        ("OP# 19280104 TR# 21772", [("OP#", "19280104"), ("TR#", "21772")]),
        ("Pages (with cover):2", [("Pages (with cover):", "2")]),
        ("TEL: +44 113 5428; FAX :+44 113 5429", [("TEL:", "+44 113 5428"), ("FAX :", "+44 113 5429")]),
        ("File Number - 001-37845", [("File Number", "001-37845")]),
        ("Balance: - 12.50", [("Balance:", "- 12.50")]),
        ("Base: 280,00, Rate 19,0, Rebate: -5,60", [("Base:", "280,00"), ("Rebate:", "-5,60")]),
        ("Base: 280,00, or less", [("Base:", "280,00, or less")]),
        ("Seattle, WA 98109-5210", []),
        ("Page 2 of 9", []),
        ("Part 2: The harvest", []),
        ("Figure 3: Oats by year", []),
        ("urn:mill.example:oats:2031", []),
    ],
)
def test_one_line_is_cut_into_labels_and_values(line, expected):
    assert pairs_on(text(line, 72, 100)) == expected


def test_bold_label_needs_no_colon_and_two_plain_words_are_no_pair():
    assert pairs_on(
        text("Town", 72, 100, "B"),
        text("Leeds", 130, 100),
        text("Ada", 130, 114),
        text("Clerk", 72, 114, "B"),
    ) == [
        ("Town", "Leeds"),
        ("Clerk", "Ada"),
    ]
    assert pairs_on(text("Town", 72, 100), text("Leeds", 130, 100)) == []


def test_plain_list_is_known_by_the_mixed_kinds_of_its_values():
    table = [["Order", "K-40721"], ["Clerk", "Ada Thorne"], ["Sent", "03.05.2031"]]
    assert pairs_on(rows(table, [72, 180])) == list(map(tuple, table))


def test_cells_of_a_table_are_no_fields_but_its_total_is():
    table = [["Item", "Count", "Sum"], ["Oats", "12", "4.50"], ["Rye", "7", "5.50"], ["", "Total", "10.00"]]
    assert pairs_on(rows(table, [72, 200, 300], head="B")) == [("Total", "10.00")]
    assert pairs_on(grid([100, 200, 300, 400], [100, 120, 140, 160, 180]), rows(STOCK, [100, 200, 300])) == []


def test_leader_leads_to_a_value_past_the_number_of_its_line():
    line = [text("7", 60, 100, "B"), text("Wages " + ". " * 40, 72, 100), text("7", 340, 100, "B")]
    assert pairs_on(*line, text("3,908.00", 400, 100)) == [("7 Wages", "3,908.00")]
    assert pairs_on(*line) == []


def test_table_of_contents_has_no_fields():
    entries = [["The harvest", "3"], ["The mill", "17"], ["The river road", "42"]]
    assert pairs_on(rows(entries, [72, 200])) == []
    assert pairs_on(lines([f"{title} {'.' * 50} {page}" for title, page in entries], 72, 100)) == []


def test_value_takes_its_further_lines_up_to_the_next_label():
    content = [
        text("Goods:", 72, 100),
        lines(["Rolled oats", "Rye flour", "Leeds"], 150, 100),
        text("Town:", 72, 124),
    ]
    assert pairs_on(*content) == [("Goods:", "Rolled oats\nRye flour"), ("Town:", "Leeds")]


def test_label_wraps_beside_a_column_of_colons():
    content = [lines(["Intended use of", "the product"], 72, 100), text(": Baking", 200, 100)]
    assert pairs_on(*content) == [("Intended use of the product", "Baking")]


def test_label_without_a_value_stays_out_of_the_next():
    content = [lines(["Deposit", "Amount due"], 72, 100), text("235.62", 200, 112)]
    assert pairs_on(*content) == [("Amount due", "235.62")]


def test_entry_on_a_blank_needs_no_colon_and_an_underlined_word_is_no_entry():
    words = [text("Street", 72, 100), text("Quay Lane", 103, 100)]
    assert pairs_on(*words, across([102], 101, 300)) == [("Street", "Quay Lane")]
    assert pairs_on(*words, across([102], 103, 151)) == []


def test_digits_in_a_comb_are_one_value():
    digits = [text(digit, 150 + 16 * at, 100) for at, digit in enumerate("40721")]
    assert pairs_on(text("Postcode:", 72, 100), *digits) == [("Postcode:", "4 0 7 2 1")]


def test_prose_has_no_fields_even_with_a_colon_in_it():
    sentences = [*SENTENCES[:3], "harvest. He said: Another inspection is", *SENTENCES[4:]]
    assert pairs_on(lines(sentences, 72, 100), lines(SENTENCES, 320, 100)) == []


def test_confidence_rises_with_the_evidence():
    (sure,) = fields_of(text("Total:", 72, 100, "B"), text("12.50", 110, 100))
    (unsure,) = fields_of(text("Total", 72, 100), text("12.50", 200, 100))
    assert 0.5 < unsure.confidence < 0.7 < 0.9 < sure.confidence <= 1


def test_poster_has_the_fields_of_a_page():
    content = [text("Amount", 40, 100, "B", 70), text("12.50", 40, 240, size=90)]
    (field,) = fields_of(*content)
    assert (field.key, field.value) == ("Amount", "12.50")
    assert field.value_box == pytest.approx((65, 212, 367, 114), abs=4)


def test_sentence_beside_a_label_goes_on_at_the_margin_and_ends_there():
    first = text("If on skin: Take off all the wet", 72, 100)
    assert pairs_on(first, lines(["clothing at once.", "Keep the store locked."], 72, 112)) == [
        ("If on skin:", "Take off all the wet\nclothing at once.")
    ]
    assert pairs_on(first, text("Keep the store locked.", 72, 112)) == [
        ("If on skin:", "Take off all the wet")
    ]


@pytest.mark.parametrize(
    ("label", "expected"), [("Tax in", ("Tax in EUR", "1,54")), ("Tax due", ("Tax due", "EUR 1,54"))]
)
def test_currency_completes_a_label_that_ends_in_a_preposition(label, expected):
    assert pairs_on(text(label, 72, 100), text("EUR", 130, 100), text("1,54", 200, 100)) == [expected]


def test_later_line_of_an_address_is_no_label_of_a_stamp_beside_it():
    address = ["Otley Mill", "One Weir Lane", "Otley LS21 3AB"]
    words = text("To:", 72, 100) + lines(address, 110, 100) + text("14.12.2031", 220, 112)
    assert pairs_on(words) == [("To:", "\n".join(address))]


def test_totals_with_a_note_beside_them_are_no_records_of_the_table_above():
    items = [
        ["No", "Item", "Code", "Tax", "Count", "Price", "Sum"],
        ["1", "Oats", "9988", "18%", "10", "4.50", "45.00"],
        ["2", "Malt", "1122", "18%", "10", "1.50", "15.00"],
        ["3", "Bran", "3344", "18%", "10", "1.00", "10.00"],
        ["", "", "", "", "", "Total", "70.00"],
    ]
    xs = [72, 100, 190, 240, 290, 340, 400, 460]
    assert pairs_on(rows(items, xs), text("Paid by card", 120, 194), grid(xs, range(100, 201, 20))) == [
        ("Total", "70.00")
    ]
