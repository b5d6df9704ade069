"""Bold lines that stand one on the other, or beside a value."""

import pytest

from tests.layout.typeset import block, finished, line, lines, prose, sheet_of, texts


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


@pytest.mark.parametrize(("first", "count"), [("Item 2.", 1), ("Oat Mill", 2)])
def test_a_number_far_before_a_title_belongs_to_it(first, count):
    page = block(prose("Before", 6), y=100) + line(first, y=200, size=14, bold=True)
    page += line("Stores in hand", 300, 202, size=12, bold=True) + block(prose("After", 6), y=230)
    found = texts(finished(page), "heading", "paragraph")[1:-1]
    assert " ".join(found) == f"{first} Stores in hand"
    assert len(found) == count


@pytest.mark.parametrize(("is_underlined", "headings"), [(True, ["Terms:"]), (False, [])])
def test_an_underline_sets_a_bold_title_off_from_bold_text(is_underlined, headings):
    title = line("Terms:", y=200, bold=True)
    page = block(prose("Before", 6), y=100) + title + block(prose("Pay", 2), y=224, bold=True)
    rulings = [(72, 209.5, title[-1].right, 210)] if is_underlined else []
    assert texts(finished(sheet_of(page, rulings=rulings)), "heading") == headings


@pytest.mark.parametrize(("y", "headings"), [(212, ["Made by Millworks"]), (300, [])])
def test_small_bold_type_heads_only_what_is_near(y, headings):
    page = block(prose("Before", 6), y=60, size=12, letters=70) + line("Made by Millworks", y=200, bold=True)
    assert texts(finished(page + block(prose("After", 1), y=y, size=9)), "heading") == headings


@pytest.mark.parametrize(("figure", "headings"), [("950122", ["Yearly Return of Grain"]), ("12", [])])
def test_a_title_is_parted_from_a_forms_code_but_not_from_a_page_number(figure, headings):
    page = line("Yearly Return of Grain", y=100, size=14, bold=True) + line(figure, 330, 102, size=12)
    assert texts(finished(page + block(prose("After", 6), y=124)), "heading") == headings


@pytest.mark.parametrize(("name", "headings"), [("eMill", ["eMill"]), ("emill", [])])
def test_a_brand_that_starts_small_may_head_a_paragraph_that_starts_with_it(name, headings):
    page = block(prose("Before", 6), y=100) + line(name, y=200, font="Italic") + block(prose(name, 6), y=216)
    assert texts(finished(page), "heading") == headings


@pytest.mark.parametrize(("x", "headings"), [(400, ["Results of the harvest"]), (72, [])])
def test_a_large_title_is_no_caption_of_an_exhibits_number_in_the_corner(x, headings):
    page = line("Exhibit 99.1", x, 130) + line("Results of the harvest", y=148, size=14, bold=True)
    assert texts(finished(page + block(prose("After", 6), y=172)), "heading") == headings


def test_a_title_is_parted_from_a_labelled_number_on_its_line():
    page = line("Closing Costs", y=130, size=14, bold=True) + line("File", 380, 134) + line("25-77", 460, 134)
    assert texts(finished(page + block(prose("After", 6), y=160)), "heading") == ["Closing Costs"]
