import pytest

import oatmill
from tests.layout.typeset import texts
from tests.pdfs import PROSE, content_pdf, show, show_lines


def elements_of(content):
    return oatmill.extract(content_pdf(content)).pages[0].elements


@pytest.mark.parametrize("wrapper", ["q 2 Tr {} Q", "/H2 <</MCID 0>> BDC {} EMC"])
def test_stroked_or_tagged_text_is_a_heading(wrapper):
    content = wrapper.format(show("Weighing the oats", y=650)) + " " + show_lines(PROSE, y=620)
    assert texts(elements_of(content), "heading") == ["Weighing the oats"]


def test_a_raised_mark_adds_no_digit_to_a_number():
    content = "BT /F 12 Tf 72 600 Td (We counted 750) Tj /F 7 Tf 5 Ts (1) Tj /F 12 Tf 0 Ts ( sacks.) Tj ET"
    assert texts(elements_of(content)) == ["We counted 750¹ sacks."]


def test_letters_drawn_under_each_other_are_separate_words():
    content = show_lines("abcd", y=600, size=10, leading=1.2)
    (record,) = oatmill.extract(content_pdf(content), blocks="word", use_ocr=False).records()
    assert [block["text"] for block in record["blocks"]] == list("abcd")


def test_drawn_bullets_make_a_list():
    items = "".join(
        f"80 {652 - 16 * row} 4 4 re f" + show(text, 92, 650 - 16 * row)
        for row, text in enumerate(["Oats", "Rye", "Barley"])
    )
    markdown = oatmill.extract(content_pdf(show_lines(PROSE) + items)).markdown()
    assert markdown.endswith("- Oats\n- Rye\n- Barley\n")
