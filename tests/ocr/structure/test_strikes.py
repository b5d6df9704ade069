import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from oatmill import extract
from oatmill.model import Style, Word
from oatmill.ocr.structure.strikes import mark_strikes
from tests.ocr.structure.pictures import drawing_of, line, picture
from tests.pdfs import image_pdf, show

TEXT = "The rent is $1,500 $1,350 a month."


def markdown(content):
    return extract(image_pdf(picture(content)), ocr_engine="tesseract").markdown()


def across(part, height, before=0, after=0):
    left = 20 + stringWidth(TEXT[: TEXT.index(part)], "Helvetica", 10)
    right = left + stringWidth(part, "Helvetica", 10)
    return show(TEXT, 20, 100, 10) + line(left - before, 100 + height, right + after, 100 + height, "0.5 w")


@pytest.mark.parametrize("part", ["$1,500", TEXT])
def test_struck_words_are_marked(part):
    assert TEXT.replace(part, f"~~{part}~~") in markdown(across(part, 3.3))


@pytest.mark.parametrize(
    "content",
    [across("$1,500", -1.2), across(TEXT, 0), across(TEXT, 3.3, after=80)],
    ids=["underline", "written on a line", "typed too low on a blank"],
)
def test_other_lines_strike_nothing(content):
    assert "~~" not in markdown(content)


@pytest.mark.parametrize("font", ["F", "B", "C"])
def test_bars_of_letters_are_no_line(font):
    assert drawing_of(show("HEHE 4444 eeee stuffy attitude", 20, 100, 10, font)).crossing == []


def test_signature_does_not_cross_its_line_as_print_does():
    loops = "".join(line(x, 94, x + 3, 112) + line(x + 3, 112, x + 9, 101) for x in range(22, 110, 16))
    hops = "".join(line(x, 100.5, x, 104) for x in range(24, 110, 4))
    assert drawing_of(line(20, 100, 112, 100) + loops + hops).crossing == []


@pytest.mark.parametrize(("size", "end", "is_struck"), [(10, 40, True), (10, 20, False), (30, 40, False)])
def test_part_of_a_word_or_a_huge_one_is_not_struck(size, end, is_struck):
    word = Word("oats", 0, 100 - 0.8 * size, 40, 100 + 0.2 * size, Style(size))
    body, ruling = [Word("mill", 0, 0, 20, 10, Style(10))] * 3, (0, 100 - 0.3 * size, end, 100 - 0.3 * size)
    rulings = mark_strikes([*body, word], [ruling], [ruling])
    assert (word.struck, rulings) == ((0b1111, []) if is_struck else (0, [ruling]))
