import pytest

from tests.docx import (
    docx,
    paragraph,
    run,
    style,
)
from tests.formats.docx.reading import text_and_warnings, texts


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


@pytest.mark.parametrize(
    ("text", "look", "shown"),
    [
        ("m", '<w:rStyle w:val="greek"/>', "μ"),
        ("m", '<w:rStyle w:val="greek"/><w:rFonts w:ascii="Arial"/>', "m"),
        ("m", '<w:rStyle w:val="greek"/><w:rFonts w:asciiTheme="minorHAnsi"/>', "m"),
        ("m³", '<w:rFonts w:ascii="Arial" w:hAnsi="Symbol"/>', "m≥"),
        ("\uf06d", '<w:rFonts w:hAnsi="Symbol"/>', "μ"),
        ("m", '<w:rFonts w:cs="Symbol"/><w:cs/>', "μ"),
        ("m", '<w:rFonts w:cs="Symbol"/>', "m"),
        ("m", '<w:rFonts w:ascii="Segoe UI Symbol"/>', "m"),
    ],
)
def test_each_character_is_drawn_in_the_font_that_word_takes_for_it(text, look, shown):
    styles = style("greek", "Greek", look='<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>')
    assert text_and_warnings(docx(paragraph(run(text, look)), styles=styles)) == (shown, "")


def test_symbol_font_comes_through_the_paragraph_style():
    styles = style("greek", "Greek", look='<w:rFonts w:ascii="Symbol"/>')
    assert texts(paragraph("a b", style="greek"), styles=styles) == ["α β"]


@pytest.mark.parametrize("piece", [symbol("House Signs", "F041"), run("A", '<w:rFonts w:ascii="Marlett"/>')])
def test_unknown_glyph_is_a_replacement_character_with_a_warning(piece):
    text, warnings = text_and_warnings(docx(paragraph("5 ", piece)))
    assert text == "5 \ufffd"
    assert "symbol font" in warnings


def test_squares_of_symbol_fonts_are_check_boxes_and_a_plain_square_is_not():
    boxes = paragraph(symbol("Wingdings", "F0FE"), "Tea ", symbol("Wingdings", "F06F"), " Milk")
    others = paragraph(symbol("Wingdings 2", "0052"), "Oats ", symbol("Wingdings 2", "00A3"), "Rye")
    assert texts(boxes, others, paragraph("Proved. □")) == ["☒ Tea ☐ Milk", "☒ Oats ☐ Rye", "Proved. □"]
