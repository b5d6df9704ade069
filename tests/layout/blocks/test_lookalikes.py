"""What stands out on an invoice or a statement, and whether it heads anything."""

import pytest

import oatmill
from tests.layout.typeset import block, finished, line, lines, prose, sheet_of, texts
from tests.pdfs import PROSE, content_pdf, show, show_lines


def headings(words, **drawn):
    page = block(prose("Before", 6), y=100) + words + block(prose("After", 6), y=words[-1].bottom + 8)
    return texts(finished(sheet_of(page, **drawn)), "heading")


@pytest.mark.parametrize(
    ("lookalike", "heading"),
    [
        ("Total Amount Due $ 1,173.37", "Total Amount Due"),
        ("Customer number: 20417", "Annual report: 2024 in brief"),
        ("Call the mill on (555) 010-4477", "Call the mill"),
        ("Page 3 of 6", "Page layout"),
        ("(in millions of sacks)", "Yield (in millions of sacks)"),
        ("Thank you for your custom!", "Our thanks"),
        ("Barley and oats, 12, 40-41", "Barley and oats, 2024"),
        ("14 Millpond Road", "14 Milling rules"),
        ("Mühlenweg 14", "August 2031"),
    ],
)
def test_totals_labels_remarks_index_entries_and_streets_are_no_headings(lookalike, heading):
    assert headings(line(lookalike, y=200, bold=True)) == []
    assert headings(line(heading, y=200, bold=True)) == [heading]


def test_a_label_close_above_its_value_is_no_heading():
    label = line("Due date", y=200, bold=True)
    assert headings(label + line("12/31/24", y=212)) == []
    assert headings(label + line("See below", y=212)) == ["Due date"]


def test_a_large_value_under_a_small_label_is_no_heading():
    assert headings(line("TARIFF", y=200, size=9, bold=True) + line("Rural night rate", y=211, size=11)) == []


def test_the_name_on_an_address_is_no_heading():
    name = line("Ada Miller", y=200, size=11)
    assert headings(name + lines(["14 Millpond Road", "Oatford, NC 27001"], y=213)) == []
    assert headings(name + lines(["Born at the mill", "and raised there"], y=213)) == ["Ada Miller"]


@pytest.mark.parametrize(("text", "count"), [("Ada B. Miller and Tom Reed", 1), ("Wheat Prices", 2)])
def test_authors_under_a_title_are_no_heading(text, count):
    words = (
        line("The Oatford Mill", y=120, size=20)
        + line(text, y=160, size=14)
        + block(prose("Alpha", 6), y=190)
    )
    assert len(texts(finished(words), "heading")) == count


def test_a_title_may_be_mostly_a_reference():
    assert headings(line("Invoice FA-2024-0010", y=200, size=18)) == ["Invoice FA-2024-0010"]


def test_a_title_is_parted_from_a_note_on_its_line_but_not_from_an_amount():
    title = line("Loan rates", y=200, size=14)
    assert headings(title + line("Valid from April", 400, 203)) == ["Loan rates"]
    assert headings(title + line("4,200", 400, 203)) == []


def test_a_band_or_a_named_number_makes_a_heading_of_capitals_above_short_lines():
    def page(text):
        return line(text, y=200) + lines(["COLOUR PALE", "ODOUR NONE"], y=218)

    assert headings(page("PHYSICAL DATA")) == []
    assert headings(page("PHYSICAL DATA"), shades=[((70, 198, 540, 212), 0xDDDDDD)]) == ["PHYSICAL DATA"]
    assert headings(page("SECTION III - PHYSICAL DATA")) == ["SECTION III - PHYSICAL DATA"]


def test_capitals_end_above_a_bold_line_in_ordinary_case():
    words = lines(["STATEMENT OF INCOME", "(in thousands of sacks)"], y=200, bold=True)
    assert headings(words) == ["STATEMENT OF INCOME"]


@pytest.mark.parametrize(("size", "expected"), [(7, ["Deductions"]), (6, [])])
def test_small_bold_type_heads_a_table_that_is_no_larger(size, expected):
    words = line("Deductions", y=200, size=size, bold=True)
    for at, row in enumerate([("Kind", "Month", "Year"), *[("Dental", "1.50", "18.00")] * 4]):
        for x, text in zip((72, 250, 400), row, strict=True):
            words += line(text, x, 212 + 11 * at, size=7, bold=at == 0)
    assert headings(words) == expected


def test_a_typed_page_has_its_title_in_capitals():
    rest = ["Reference: 4471", "Please send the oats by barge"]
    assert texts(
        finished(lines(["OATFORD MILL, INC.", "PURCHASE ORDER", *rest], y=120, leading=2)), "heading"
    ) == ["PURCHASE ORDER"]
    assert texts(finished(lines(["OATFORD MILL, INC.", *rest], y=120, leading=2)), "heading") == []


@pytest.mark.parametrize(("fill", "is_heading"), [("0 0.3 0.7 rg", True), ("0.3 g", False)])
def test_colour_makes_a_heading_and_grey_does_not(fill, is_heading):
    content = (
        show_lines(PROSE, y=700)
        + f"q {fill} {show('Weigh the oats again', y=420)} Q"
        + show_lines(PROSE, y=402)
    )
    markdown = oatmill.extract(content_pdf(content), exports=["markdown"]).markdown()
    assert ("# Weigh the oats again" in markdown) is is_heading


def test_an_entry_above_its_explanation_in_brackets_is_no_heading_but_a_title_above_text_is():
    entry = line("Upper Oatford", y=200, bold=True) + line("(Place of business)", y=212, size=8)
    assert headings(entry + line("yes", y=240)) == []
    assert headings(entry) == ["Upper Oatford"]


def test_the_last_line_of_an_address_in_larger_type_is_no_heading():
    assert headings(lines(["14 Millpond Road", "27001 Oatford", "Ruritania"], y=200, size=11)) == []


def test_a_wide_tab_may_follow_a_headings_number():
    def tabbed(start):
        return headings(line(start, y=200, bold=True) + line("Business", 180, 200, bold=True))

    assert tabbed("Item 1.") == ["Item 1. Business"]
    assert tabbed("Kind") == []


def test_a_title_at_the_top_is_no_running_head_for_the_longer_note_beside_it():
    words = line("Invoice", y=40, size=15) + line("Issued on the first of May", 400, 44)
    assert texts(finished(words + block(prose("Alpha", 6), y=100)), "heading") == ["Invoice"]


@pytest.mark.parametrize(("x", "found"), [(160, []), (148, ["Invoice number A7C41"])])
def test_a_bold_label_that_a_tab_parts_from_its_code_is_no_heading(x, found):
    assert headings(line("Invoice number", y=200, bold=True) + line("A7C41", x - 5, 200, bold=True)) == found


@pytest.mark.parametrize(("size", "found"), [(7, []), (10, ["Ada Miller"])])
def test_an_entry_under_a_tiny_label_is_no_heading(size, found):
    assert (
        headings(line("Printed name", y=208 - size, size=size) + line("Ada Miller", y=211, size=11)) == found
    )


@pytest.mark.parametrize(("y", "found"), [(211, []), (220, ["Twelve Pounds Only"])])
def test_a_bold_value_close_under_its_light_label_is_no_heading(y, found):
    assert headings(line("Sum in words", y=200) + line("Twelve Pounds Only", y=y, bold=True)) == found
