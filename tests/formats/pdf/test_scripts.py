"""Raised and lowered text, and words that several fonts or marks make up."""

import pytest

from oatmill import extract
from tests.fonts import remapped_pdf
from tests.pdfs import PROSE, content_pdf, show, show_lines
from tests.records import texts_of, words_of


def line(*pieces):
    """A piece is text on the baseline, or its text, size and rise."""
    sized = [(piece, 12, 0) if isinstance(piece, str) else piece for piece in pieces]
    return (
        "BT 72 600 Td " + "".join(f"/F {size} Tf {rise} Ts ({text}) Tj " for text, size, rise in sized) + "ET"
    )


def up(text):
    return text, 8, 4.5


def down(text):
    return text, 8, -2


@pytest.mark.parametrize(
    ("pieces", "read"),
    [
        (["holds 2", up("16"), " values"], "holds 2¹⁶ values"),
        (["at 10", up("-3"), ", or less"], "at 10⁻³, or less"),
        (["pure H", down("2"), "SO", down("4"), " only"], "pure H₂SO₄ only"),
        (["was 4.5", up("21, 22"), " deep"], "was 4.5^(21, 22) deep"),
        (["was 45", up("[3]"), " deep"], "was 45[3] deep"),
        (["the V", down("cc"), " pin"], "the V_(cc) pin"),
        (["dated by ", up("14"), "C alone"], "dated by ¹⁴C alone"),
        ([up("3"), " See the ledger"], "³ See the ledger"),
        (["holds 10", ("4", 12, 4), " cells"], "holds 10⁴ cells"),
        (["Oatmill", up("TM"), " costs ", up("$"), "40"], "Oatmill™ costs $40"),
        (["the 21", up("st"), " and 1", up("er"), " day"], "the 21st and 1er day"),
        (["S", ("MALL", 9, 0), " capitals"], "SMALL capitals"),
        (["a 12", ("3", 12, 0.4), " wavering"], "a 123 wavering"),
        (["only 19", ("99", 5, 5), " each"], "only 19 99 each"),
    ],
)
def test_raised_and_lowered_text_never_fuses(pieces, read):
    assert words_of(extract(content_pdf(line(*pieces)))) == read


def test_script_stays_with_its_word_on_a_turned_page_and_out_of_the_runs():
    result = extract(content_pdf(line("holds 2", up("16"), " values"), Rotate=90))
    assert (words_of(result), texts_of(result)) == ("holds 2¹⁶ values", ["holds 2", "16", " values"])


def test_line_beside_a_drop_capital_is_no_script():
    content = show("T", 72, 686, 36) + show_lines(["he end", "of it"], 95, 702) + show_lines(PROSE, y=670)
    assert words_of(extract(content_pdf(content))).startswith("The end of it")


def test_baselines_of_a_scan_s_text_layer_make_no_scripts():
    assert (
        words_of(extract(content_pdf("3 Tr " + line("total 10 ", up("45"))), hidden_text=True))
        == "total 10 45"
    )


def test_letters_that_a_second_font_draws_afterwards_go_back_into_their_words():
    first = "BT /C 10 Tf 72 600 Td [(Th) -600 ( vi) -600 (n m) -600] TJ ET"
    second = "BT /F 10 Tf 84 600 Td [(a) -1844 (b) -1844 (d)] TJ ET"
    pdf = remapped_pdf([], {"a": "ư", "b": "ệ", "d": "ở"}, lambda _: first + " " + second)
    assert words_of(extract(pdf)) == "Thư viện mở"


def test_mark_that_is_set_back_over_its_letter_gets_no_space():
    drawn = "BT /F 12 Tf 72 600 Td [(ab) 500 (.) -222 (,) 278 (d) ( e)] TJ ET"
    pdf = remapped_pdf([], dict(zip("ab.,de", "พรุ่งน", strict=True)), lambda _: drawn)
    assert words_of(extract(pdf)) == "พรุ่ง น"


@pytest.mark.parametrize(("gap", "read"), [(3.2, "पर्ट का"), (0.5, "पर्टका")])
def test_gap_after_a_cluster_is_a_space(gap, read):
    def cluster(text, x):
        return f"/Span <</ActualText <FEFF{text.encode('utf-16-be').hex()}>>> BDC BT /C 12 Tf {x} 600 Td (M) Tj ET EMC "

    assert (
        words_of(extract(content_pdf(cluster("प", 72) + cluster("र्ट", 79.2) + cluster("का", 86.4 + gap))))
        == read
    )


def test_script_that_is_drawn_after_the_rest_of_the_page_finds_its_word():
    early = show("holds 10", y=700, font="C") + show("cells", 142, 700, font="C") + show_lines(PROSE, y=680)
    assert words_of(extract(content_pdf(early + show("4", 129.6, 704, 8)))).startswith("holds 10⁴ cells The")


def test_cluster_of_several_glyphs_is_read_once_and_whole():
    def cluster(text, *glyphs):
        drawn = "".join(f"1 0 0 1 {x} 600 Tm ({glyph}) Tj " for glyph, x in glyphs)
        return f"/Span <</ActualText <FEFF{text.encode('utf-16-be').hex()}>>> BDC {drawn} EMC "

    wide, marked = cluster("कि", ("l", 72), ("M", 75)), cluster("ने", ("M", 85), ("'", 95.2))
    content = f"BT /F 12 Tf {wide} {marked} {cluster('स', ('M', 95))} {cluster('पर', ('M', 108.5))} ET"
    assert words_of(extract(content_pdf(content))) == "किनेस पर"
