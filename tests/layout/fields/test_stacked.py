import pytest

from oatmill import extract
from tests.forms import annotated, field
from tests.layout.fields.found import as_pairs, pairs_on
from tests.layout.tables.drawn import SENTENCES, across, grid, lines, rows, text
from tests.pdfs import show

ADDRESS = ["Ada Thorne", "14 Weir Lane", "Otley"]


def test_row_of_labels_over_one_row_of_values_is_fields_and_over_two_a_table():
    table = [["Order", "Sent", "Clerk"], ["40721", "03.05.2031", "Ada"], ["40722", "04.05.2031", "Jonas"]]
    assert pairs_on(rows(table[:2], [72, 200, 300], pitch=14, head="B")) == list(zip(*table[:2], strict=True))
    assert pairs_on(rows(table, [72, 200, 300], pitch=14, head="B")) == []


def test_section_of_a_statement_is_no_label_of_its_first_row():
    table = [["Costs:"], ["Oats", "12.50", "9.00"], ["Rye", "7.25", "8.00"]]
    assert pairs_on(rows(table, [72, 200, 300], pitch=13, head="B")) == []


def test_address_is_the_value_of_the_label_over_it():
    assert pairs_on(text("Bill to", 72, 100, "B"), lines(ADDRESS, 72, 114)) == [
        ("Bill to", "\n".join(ADDRESS))
    ]


def test_address_may_begin_with_a_field_of_its_own():
    found = pairs_on(lines(["Bill to:", "Attn: Ada Thorne", *ADDRESS[1:]], 72, 100))
    assert dict(found) == {"Bill to:": "Attn: Ada Thorne\n14 Weir Lane\nOtley", "Attn:": "Ada Thorne"}


def test_name_over_its_own_address_and_heading_over_its_text_are_no_labels():
    assert pairs_on(text(ADDRESS[0], 72, 100, "B"), lines(ADDRESS[1:], 72, 114)) == []
    assert pairs_on(text("The harvest", 72, 100, "B"), lines(SENTENCES, 72, 114)) == []


def test_label_in_the_corner_of_a_box_names_what_is_in_that_box():
    labels = [
        text(label, x, y, size=7)
        for label, x, y in [("Name", 75, 108), ("Town", 253, 108), ("Trade", 75, 138)]
    ]
    entries = [text("Leeds", 280, 124), text("Miller", 78, 154)]
    assert pairs_on(grid([72, 250, 430], [100, 130, 160]), *labels, *entries) == [
        ("Town", "Leeds"),
        ("Trade", "Miller"),
    ]


def test_captions_under_lines_name_what_is_on_them():
    content = [
        text(value, 74, y) + across([y + 2], 72, 300) + text(caption, 72, y + 10, size=7)
        for value, caption, y in [("Ada Thorne", "Name", 100), ("03.05.2031", "Date", 130)]
    ]
    assert pairs_on(*content) == [("Name", "Ada Thorne"), ("Date", "03.05.2031")]


def test_caption_in_brackets_needs_no_line():
    assert pairs_on(text("Delaware", 150, 100, "B"), text("(State of incorporation)", 122, 112)) == [
        ("(State of incorporation)", "Delaware")
    ]


def test_form_field_is_named_by_its_printed_label():
    pdf = annotated(
        field("f1_07", "Ada Thorne"), field("f1_08", "", 690), content=show("Miller") + show("Town", y=690)
    )
    assert as_pairs(extract(pdf, exports="fields").fields) == [("Miller", "Ada Thorne")]


def test_first_line_of_the_next_label_is_no_value():
    label = text("Visibility:", 72, 100, "B")
    assert pairs_on(label, lines(["Wind Type", "Forecast:"], 72, 117, 10, "B")) == []
    assert pairs_on(label, lines(["Ten Miles", "Forecast:"], 72, 112, 17, "B")) == [
        ("Visibility:", "Ten Miles")
    ]


@pytest.mark.parametrize(("label", "is_pair"), [("SHIP TO", True), ("Otley Mill", False)])
def test_address_may_have_a_larger_label_in_capitals(label, is_pair):
    address = ["Ada Thorne", "14 Weir Lane", "Otley LS21 3AB"]
    found = pairs_on(text(label, 72, 100, "B", size=13), lines(address, 72, 114))
    assert found == [(label, "\n".join(address))] * is_pair
