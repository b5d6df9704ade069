import pytest

from tests.docx import (
    docx,
    field,
    paragraph,
)
from tests.formats.docx.reading import text_and_warnings


def read(*blocks, **parts):
    text, warnings = text_and_warnings(docx(*blocks, **parts))
    assert not warnings
    return text.split("\n\n")


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("MACROBUTTON NoMacro ACME Ltd ", "ACME Ltd"),
        ("GOTOBUTTON top Back", "Back"),
        (r'SYMBOL 109 \f "Symbol" \s 12', "μ"),
        (r"SYMBOL 0xFE \f Wingdings", "☒"),
        ("SYMBOL 128", "€"),
        (r"SYMBOL 8804 \u", "≤"),
        ('QUOTE "as is"', "as is"),
        (r"EQ \f(1,2)", "1/2"),
        (r"EQ 2\F(1;2)", "2 1/2"),
        (r"EQ \f(V,RT)x", "(V/(RT))x"),
        (r"EQ \r(3,x)+\r(,2)", "(x)^(1/3)+√2"),
        (r"EQ 10\s\up8(5)+a\s\do4(n)", "10^5+a_n"),
        (r"EQ \b\bc\[(\a\co2(1,2,3,4))", "[1, 2; 3, 4]"),
        (r"EQ \i\su(1,5,f(x,y))", "∑_1^5 f(x,y)"),
        (r'EQ \* jc2 \* "Font:MS Mincho" \* hps10 \o\ad(\s\up 9(やまだ),山田)', "山田"),
        (r"EQ \o\ac(□,x)", "☒"),
        ('XE "Oats"', ""),
    ],
)
def test_field_without_a_saved_result_is_worked_out(code, text):
    simple = f"<w:fldSimple w:instr='{code}'/>"
    assert read(paragraph("(", field(code), ")"), paragraph("(", simple, ")")) == [f"({text})"] * 2


@pytest.mark.parametrize(
    "code", ["DATE", "REF total", "= 2*3", r"EQ \z(1)", "EQ " + r"\r(" * 500, "SYMBOL x", "LISTNUM Lost"]
)
def test_field_that_cannot_be_worked_out_is_a_warning_unless_its_result_is_saved(code):
    assert "no saved result" in text_and_warnings(docx(paragraph("a", field(code))))[1]
    assert read(paragraph(field(code, "saved"))) == ["saved"]


def test_page_number_in_a_margin_and_an_empty_saved_result_need_no_warning():
    section = '<w:sectPr><w:footerReference r:id="footer"/></w:sectPr>'
    assert read(paragraph("a", field("REF x", "")), section, footer=paragraph(field("PAGE"))) == ["a"]


def test_button_shows_the_fields_and_symbols_in_its_instruction():
    start = '<w:r><w:instrText xml:space="preserve">MACROBUTTON Tick </w:instrText></w:r>'
    code = start + '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>' + field("REF a", " Tea")
    assert read(paragraph(field(code))) == ["☒ Tea"]


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("AUTONUM", ["1.", "1.", "2.", "2."]),
        ("AUTONUMLGL", ["1.", "1.1.", "1.2.", "2."]),
        (r"AUTONUMLGL \e", ["1", "1.1", "1.2", "2"]),
        ("AUTONUMOUT", ["I.", "A.", "B.", "II."]),
    ],
)
def test_automatic_numbers_follow_the_headings(name, labels):
    assert read(*(paragraph(field(name), style=id) for id in ("Heading1", None, None, "Heading1"))) == labels


def test_list_number_goes_on_in_the_list_and_level_before():
    codes = r"LISTNUM LegalDefault \s 4", r"LISTNUM \l 2", "LISTNUM", r"LISTNUM NumberDefault \l 5"
    assert read(*(paragraph(field(code)) for code in codes)) == ["4.", "4.1.", "4.2.", "(a)"]


def test_sequence_counts_on_from_saved_results_and_restarts_under_a_heading():
    fields = [field("SEQ Figure", "7"), field(r"SEQ Figure \* ROMAN \* MERGEFORMAT"), field("SEQ Table", "")]
    fields += [field(r"SEQ Figure \c"), field(r"SEQ Table \r 5 \h") + field(r"SEQ Table \* alphabetic")]
    restarted = paragraph(field(r"SEQ Figure \s 1"))
    found = read(*map(paragraph, fields), paragraph("Next", style="Heading1"), restarted, restarted)
    assert found == ["7", "VIII", "1", "8", "f", "Next", "1", "2"]
