"""Each glyph reads as what it draws.

The fonts here draw with PDFium's own Symbol and Dingbats, or with paths.
"""

import string

import pytest
from pikepdf import Array, Dictionary, Name

from oatmill import extract
from tests.fonts import remapped_pdf, to_unicode
from tests.pdfs import content_pdf
from tests.records import texts_of, words_of

SQUARE = "60 w 80 30 640 640 re S "
DRAWN = {
    "−": "50 250 600 60 re f",
    "=": "50 150 600 55 re 50 370 600 55 re f",
    "+": "50 270 600 60 re 320 0 60 600 re f",
    "±": "50 380 600 55 re 322 130 55 550 re 50 0 600 55 re f",
    "×": "55 w 80 30 m 620 570 l 80 570 m 620 30 l S",
    "<": "55 w 640 580 m 80 300 l 640 20 l S",
    "≥": "50 w 60 680 m 620 440 l 60 190 l 60 25 m 640 25 l S",
    "☐": SQUARE,
    "☒": SQUARE + "80 30 m 720 670 l 80 670 m 720 30 l S",
    "]": "50 -200 180 40 re 170 -200 60 950 re 50 710 180 40 re f",
}
SPIRAL = "50 w 50 0 m 600 0 l 600 400 l 200 400 l 200 200 l 400 650 l S"


def with_font(make_font, text="{}0.42", before="r was "):
    """A line of Helvetica, with code 'a' of another font in place of the braces."""
    start, _, end = text.partition("{}")

    def edit(pdf):
        pdf.pages[0].Resources.Font.S = pdf.make_indirect(make_font(pdf))

    return extract(
        content_pdf(
            f"BT /F 12 Tf 72 700 Td ({before}{start}) Tj /S 12 Tf (a) Tj /F 12 Tf ({end}) Tj ET", edit=edit
        ),
        use_ocr=False,
    )


def drawn(path, claim=None, name="Odd", glyph="g1"):
    def make(pdf):
        font = Dictionary(
            Type=Name.Font,
            Subtype=Name.Type3,
            BaseFont=Name(f"/{name}"),
            FontBBox=[0, -250, 800, 800],
            FontMatrix=[0.001, 0, 0, 0.001, 0, 0],
            CharProcs=Dictionary({f"/{glyph}": pdf.make_stream(f"780 0 d0 {path}".encode())}),
            Encoding=Dictionary(Differences=Array([ord("a"), Name(f"/{glyph}")])),
            FirstChar=ord("a"),
            LastChar=ord("a"),
            Widths=[780 if path else 10],
        )
        if claim:
            font.ToUnicode = to_unicode(pdf, {"a": claim})
        return font

    return make


def test_drawn_hyphen_that_is_coded_as_a_soft_one_is_kept():
    result = extract(remapped_pdf(["Due: -126.75 on 2024-03-01"], {"-": "\u00ad"}))
    assert (texts_of(result), words_of(result), result.warnings) == (
        ["Due: -126.75 on 2024-03-01"],
        "Due: -126.75 on 2024-03-01",
        [],
    )


def test_soft_hyphen_that_draws_nothing_or_breaks_a_word_goes():
    assert words_of(with_font(drawn("", "\u00ad"), "har{}vest", "the ")) == "the harvest"
    assert words_of(
        extract(
            remapped_pdf(["We weighed all of the oats from the har-", "vest that morning."], {"-": "\u00ad"})
        )
    ).endswith("harvest that morning.")


@pytest.mark.parametrize(
    ("font", "claim", "read"),
    [
        ("ABCDEF+SymbolMT", "m", "μ"),
        ("Symbol,Bold", "\uf057", "Ω"),
        ("SymbolMT", "≥", "≥"),
        ("Wingdings-Regular", "\uf0fe", "☒"),
        ("Wingdings2", "£", "☐"),
        ("Wingdings", "ü", "✓"),
        ("MathematicalPi-One", "b", "β"),
        ("Universal-GreekwithMathPi", "6", "±"),
        ("AdvMacMthSyN", "¼", "="),
        ("SegoeUISymbol", "m", "m"),
        ("PilotSans", "b", "b"),
    ],
)
def test_symbol_font_gives_what_its_layout_says(font, claim, read):
    result = with_font(drawn(SPIRAL.replace("650", "750").replace("600", "450"), claim, font), "{} 50")
    assert (words_of(result), result.warnings) == (f"r was {read} 50", [])
    assert read in "".join(texts_of(result))


@pytest.mark.parametrize("sign", DRAWN)
def test_private_glyph_is_known_by_its_shape(sign):
    result = with_font(drawn(DRAWN[sign], "\ue123"))
    assert ("".join(words_of(result).split()), result.warnings) == (f"rwas{sign}0.42", [])


@pytest.mark.parametrize(("sign", "digit"), [("−", "2"), ("=", "5"), ("+", "1")])
def test_sign_that_claims_to_be_a_digit_is_known_in_a_font_of_any_name(sign, digit):
    assert words_of(with_font(drawn(DRAWN[sign], digit))) == f"r was {sign}0.42"


def test_wide_digit_stays_a_digit():
    assert words_of(with_font(drawn("60 w 50 600 m 700 600 l 300 0 l S", "7"))) == "r was 70.42"


@pytest.mark.parametrize(
    ("path", "read"),
    [
        ("60 w 80 -200 m 80 450 l 80 30 m 450 30 l 450 450 l S", "μ"),
        ("60 w 80 0 m 80 450 l 700 450 l 700 0 l S", "m"),
    ],
)
def test_m_that_hangs_below_its_line_is_a_mu(path, read):
    assert words_of(with_font(drawn(path, "m"), "50 {}g", "")) == f"50 {read}g"


@pytest.mark.parametrize(("glyph", "read"), [("H11002", "−"), ("H9262", "μ"), ("seven.tf", "7")])
def test_unmapped_glyph_is_known_by_its_name(glyph, read):
    assert words_of(with_font(drawn(SPIRAL, glyph=glyph))) == f"r was {read}0.42"


@pytest.mark.parametrize("claim", ["\x03", "\ue123", "\ufffd"])
def test_glyph_that_stays_unknown_is_marked_and_warned_of(claim):
    result = with_font(drawn(SPIRAL, claim))
    assert (words_of(result), len(result.warnings)) == ("r was \ufffd0.42", 1)


@pytest.mark.parametrize("letters", [string.ascii_lowercase, string.ascii_uppercase, string.digits])
def test_no_letter_passes_for_a_sign_that_changes_a_value(letters):
    claims = {letter: chr(0xE100 + ord(letter)) for letter in letters}
    lines = [f"({letter}) ((((((((((((" for letter in letters]
    read = extract(remapped_pdf(lines, claims), use_ocr=False).text()
    assert set(read) - set("() \n") <= set("\ufffd○×")


def test_stroke_before_a_relation_negates_it():
    assert words_of(extract(remapped_pdf(["so x /= y here"], {"/": "\u0338"}))) == "so x ≠ y here"


@pytest.mark.parametrize("claim", ["\x00", "\xa0", "\u200b", "\ufeff", "\ue088"])
def test_hyphen_that_is_mapped_to_nothing_or_to_a_blank_is_kept(claim):
    result = extract(remapped_pdf(["Due -126.75 on 2024-03-01"], {"-": claim}))
    assert (words_of(result), result.warnings) == ("Due -126.75 on 2024-03-01", [])


def test_glyph_that_is_mapped_to_nothing_is_no_hyphen():
    result = with_font(drawn(SPIRAL, "\x00"), "1{}5")
    assert (words_of(result), len(result.warnings)) == ("r was 1\ufffd5", 1)


def test_glyphs_of_one_size_that_are_mapped_to_nothing_are_told_apart():
    result = extract(remapped_pdf(["Pay if a < b or c > d holds"], {"<": "\x00", ">": "\x00"}))
    assert words_of(result) == "Pay if a < b or c > d holds"


@pytest.mark.parametrize(("path", "read"), [(DRAWN["−"], "10−20"), ("", "1020")])
def test_space_is_a_dash_only_if_it_draws_one(path, read):
    assert words_of(with_font(drawn(path, " "), "10{}20")) == f"r was {read}"


@pytest.mark.parametrize(
    ("path", "read"), [(DRAWN["−"], "−"), (DRAWN["☒"], "☒"), ("90 0 120 120 re f", "."), (SPIRAL, "a")]
)
def test_unmapped_glyph_is_not_the_letter_of_its_code_if_it_draws_a_sign(path, read):
    assert "".join(words_of(with_font(drawn(path), "{}42")).split()) == f"rwas{read}42"


@pytest.mark.parametrize(("size", "read"), [(8, "Rate 2 1/2"), (11.5, "Rate 21/2")])
def test_smaller_digits_are_another_number(size, read):
    assert (
        words_of(extract(content_pdf(f"BT /F 12 Tf 72 700 Td (Rate 2) Tj /F {size} Tf (1/2) Tj ET"))) == read
    )


@pytest.mark.parametrize("claim", ["2", "À"])
def test_minus_that_claims_to_be_a_digit_or_letter_is_known_within_its_run(claim):
    assert (
        words_of(extract(remapped_pdf(["Total -185.00 for 2 or À5"], {"-": claim})))
        == "Total -185.00 for 2 or À5"
    )
