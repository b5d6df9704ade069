"""Words as a reader sees them, where PDFium's characters say something else."""

from itertools import accumulate

import pypdfium2
import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from oatmill import extract
from tests.fonts import mapped_pdf
from tests.pdfs import content_pdf, show
from tests.records import blocks_of, texts_of, words_of

# WinAnsi's codes for the acute, the tilde and the cedilla.
ACUTE, TILDE, CEDILLA = "\\264", "\\230", "\\270"


def typed(operators):
    return f"BT /C 10 Tf 72 720 Td {operators} ET"


@pytest.mark.parametrize(
    ("pieces", "word"),
    [
        (f"(secci{ACUTE}) 600 (on)", "sección"),
        (f"(seccio) 600 ({ACUTE}n)", "sección"),
        ("(voil`) 600 (a)", "voilà"),
        (f"(Sec) 600 ({CEDILLA}{TILDE}) 600 (ao)", "Seção"),
        (f"(x) 600 ({TILDE})", "x\u0303"),
    ],
)
def test_accent_drawn_over_its_letter_is_one_with_it(pieces, word):
    result = extract(content_pdf(typed(f"[(la ) {pieces} ( fin)] TJ")), blocks="word")
    assert (words_of(result), texts_of(result)) == (f"la {word} fin", ["la", word, "fin"])


def test_accents_drawn_apart_from_their_words_find_their_letters():
    letters = show("Uber die Bru", size=10, font="C") + show("cke der Muhle", x=144, size=10, font="C")
    accents = "".join(show("¨", x, y, 10, "C") for x, y in [(72, 722), (138, 720), (198, 720)])
    assert words_of(extract(content_pdf(letters + accents))) == "Über die Brücke der Mühle"


def test_accent_that_stands_alone_stays():
    text = "run `make` and it´s done"
    assert words_of(extract(content_pdf(show(text)))) == text


@pytest.mark.parametrize("password", [None, "oats"])
def test_space_made_by_tracking_two_letters_parts_the_words(password):
    pieces = "(Fo) Tj 3 Tc (raw) Tj 0 Tc 36 0 Td (hole da) Tj 3 Tc 42 0 Td (yo) Tj 0 Tc 15 0 Td (nly) Tj"
    pdf = content_pdf(typed(pieces), password=password)
    assert words_of(extract(pdf, password=password)) == "For a whole day only"


def test_word_that_is_tracked_as_a_whole_stays_one():
    assert words_of(extract(content_pdf(typed("(rolled ) Tj 3 Tc (OATS) Tj")))) == "rolled OATS"


def test_private_character_within_a_word_is_a_warning_and_a_bullet_is_none():
    (warning,) = extract(mapped_pdf(["the so\ue039ware of the mill"])).warnings
    assert "letters unnamed" in warning
    assert extract(mapped_pdf(["\uf0b7 the software of the mill"])).warnings == []


VERTICAL = ["粉屋は朝の配達の前に燕麦の重さを", "量った。袋はすべて数えられた。"]


def downwards(lines):
    return "".join(
        show(letter, 500 - 20 * column, 700 - 12 * row, font="F")
        for column, line in enumerate(lines)
        for row, letter in enumerate(line)
    )


def test_vertical_lines_are_read_from_the_right():
    result = extract(mapped_pdf(VERTICAL, downwards), blocks="line")
    assert result.text().strip() == "".join(VERTICAL)
    first, second = (block["box"] for block in blocks_of(result))
    assert (first["x"], second["x"]) == pytest.approx((813, 780), abs=6)
    assert (first["y"], first["height"]) == pytest.approx((103, 243), abs=6)


def test_glyphs_drawn_one_by_one_on_a_sparse_page_make_words():
    def glyph_by_glyph(text, x, y):
        return " ".join(
            show(letter, x + 6 * at, y, 10, "C") for at, letter in enumerate(text) if letter != " "
        )

    # Lines that are close together, and far apart across the page, make PDFium take it for vertical writing.
    lines = ["Oatford Mill", "12 Harbour Rd", "Total 1,073.00"] * 2
    content = " ".join(
        glyph_by_glyph(line, 72 + 400 * (at > 2), 720 - 7 * (at % 3) * 1.2) for at, line in enumerate(lines)
    )
    pdf = content_pdf(content)
    assert "O\r\na\r\nt" in pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range()
    assert words_of(extract(pdf, blocks="word")).split() == " ".join(lines).split()


@pytest.mark.parametrize(
    ("shape", "read"),
    [
        ("102.8 710 m 102.8 735 l S", "1,480 00"),
        ("102.8 710 40 25 re S", "1,480 00"),
        ("102.8 640 m 102.8 665 l S", "1,48000"),
        ("", "1,48000"),
    ],
    ids=["line", "cell", "line elsewhere", "none"],
)
def test_numbers_that_only_a_ruling_parts_are_two_words(shape, read):
    assert words_of(extract(content_pdf(show("1,480") + show("00", 103.4) + shape))) == read


def tracked(text, step):
    """Draw each letter of Helvetica by itself, `step` points further than its width, and no space."""
    starts = accumulate([stringWidth(letter, "Helvetica", 10) + step for letter in text], initial=72)
    return " ".join(
        show(letter, x, 700, 10) for letter, x in zip(text, starts, strict=False) if letter != " "
    )


@pytest.mark.parametrize(
    ("text", "step"), [("SINGLE ORIGINS", 1.5), ("CERTIFIED MILL", 1.7), ("A BIG MILL", 0)]
)
def test_capitals_that_are_spaced_out_keep_only_the_spaces_between_their_words(text, step):
    pdf = content_pdf(tracked(text, step))
    assert (pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range() == text) == (not step)
    assert extract(pdf, exports="text", use_ocr=False).text().strip() == text
