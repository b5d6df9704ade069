import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from oatmill import extract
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
