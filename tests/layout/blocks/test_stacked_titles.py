"""Bold lines that stand one on the other, or beside a value."""

import pytest

from tests.layout.typeset import block, finished, line, lines, prose, texts


def headings(words):
    page = block(prose("Before", 6), y=100) + words + block(prose("After", 6), y=words[-1].bottom + 8)
    return texts(finished(page), "heading")


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("Handling", "Precautions for safe handling", 2),
        ("Precautions for", "Safe handling", 1),
        ("Precautions taken", "during handling", 1),
    ],
)
def test_a_short_bold_line_is_a_heading_of_its_own_unless_it_goes_on(first, second, count):
    assert len(headings(lines([first, second], y=200, bold=True))) == count


@pytest.mark.parametrize(("first", "count"), [("OATFORD MILLS, INC.", 2), ("CONDENSED AND REVISED", 1)])
def test_a_firms_name_is_no_part_of_the_title_under_it(first, count):
    words = line(first, 305 - 2.5 * len(first), 200, bold=True) + line("BALANCE SHEETS", 270, 212, bold=True)
    assert len(headings(words)) == count


@pytest.mark.parametrize(("third", "count"), [("Note 1 - Policies", 4), ("Carting", 0)])
def test_four_bold_lines_in_a_row_are_headings_if_one_is_a_numbered_note(third, count):
    titles = ["Oatford Mills", "Notes to the Accounts", third, "Basis"]
    assert len(headings(lines(titles, y=200, leading=2.2, bold=True))) == count


@pytest.mark.parametrize(("text", "count"), [("Product name: Rolled oats", 0), ("Example: Rolled oats", 1)])
def test_a_field_with_its_value_is_no_heading(text, count):
    assert len(headings(line(text, y=200, size=11, bold=True))) == count


@pytest.mark.parametrize(("text", "count"), [("Bill to:", 0), ("Hill Bakery Ltd", 0), ("Deliveries", 1)])
def test_a_label_or_a_firm_over_an_address_is_no_heading(text, count):
    address = lines(["Ada Miller", "14 Millpond Road"], y=212)
    assert len(headings(line(text, y=200, bold=True) + address)) == count


@pytest.mark.parametrize(("x", "count"), [(72, 0), (300, 1)])
def test_a_title_is_a_name_only_on_an_address_in_line_with_it(x, count):
    address = lines(["Hill Bakery", "14 Millpond Road"], y=215)
    assert len(headings(line("Purchase Order", x, 200, size=12) + address)) == count


@pytest.mark.parametrize(("size", "count"), [(10, 0), (12, 2)])
def test_a_bold_label_beside_its_text_is_a_heading_only_in_larger_type(size, count):
    words = []
    for y, label in ((100, "Eye contact"), (200, "Inhalation")):
        words += line(label, y=y, size=size, bold=True) + block(prose("Rinse"), 200, y, letters=60)
    assert len(texts(finished(words), "heading")) == count


@pytest.mark.parametrize(("text", "count"), [("iMill sales", 1), ("mill sales", 0)])
def test_a_heading_may_start_with_a_brand_in_lower_case(text, count):
    assert len(headings(line(text, y=200, bold=True))) == count


def test_a_title_may_end_in_a_reference_and_a_date():
    title = "Invoice No. 00.123.456.7-2018-1 of 18.04.2018"
    assert headings(line(title, y=200, size=15)) == [title]
    assert headings(line("00.123.456.7-2018-1 of 18.04.2018", y=200, size=15)) == []


def test_a_centred_section_in_capitals_ends_before_capitals_at_the_margin():
    title = "SECTION IV - FIRE DATA"
    words = line(title, 150, 200) + line("UNUSUAL FIRE AND EXPLOSION HAZARDS:", y=211)
    assert headings(words) == [title]
