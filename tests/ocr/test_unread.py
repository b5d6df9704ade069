import random

import pytest
from PIL import Image, ImageDraw, ImageFilter

from oatmill.ocr.interface import OcrLine
from oatmill.ocr.unread import find_unread
from tests.ocr.pages import EM, FONT, page_of, read, write
from tests.pdfs import PROSE

LINE = "Payment is due on Friday"
PLACE = pytest.approx((90, 35, 90 + FONT.getlength(LINE), 64), abs=8)


@pytest.mark.parametrize(
    ("ground", "grey"), [(255, 0), (255, 205), (170, 0), (20, 255)], ids=["plain", "faded", "shaded", "dark"]
)
def test_print_without_words_is_unread(ground, grey):
    page = page_of([])
    page.paste(ground, (60, 20, 700, 80))
    write(page, [LINE], (90, 30), grey)
    assert find_unread(page, [], EM) == [PLACE]


@pytest.mark.parametrize(("confidence", "unread"), [(0.9, []), (0.1, [PLACE])])
def test_only_a_legible_word_accounts_for_its_print(confidence, unread):
    line = OcrLine([("word", (90, 35, 480, 64), confidence)], 28, 58, True)
    assert find_unread(page_of([LINE]), [line], EM) == unread


def test_doubtful_name_in_a_good_line_is_not_unread():
    words = [("Payment", (90, 35, 220, 64), 0.1), ("is due on Friday", (230, 35, 480, 64), 0.9)]
    assert find_unread(page_of([LINE]), [OcrLine(words, 28, 58, True)], EM) == []


def bar_code(page, draw, chance):
    x = 100
    while x < 600:
        width = chance.choice((2, 4, 7))
        draw.rectangle((x, 100, x + width, 160), 0)
        x += width + chance.choice((4, 7))


def specks(page, draw, chance):
    for _ in range(300):
        x, y = chance.randrange(1100), chance.randrange(420)
        draw.ellipse((x, y, x + chance.randrange(5), y + chance.randrange(5)), 0)


def signature(page, draw, chance):
    draw.line(
        [(100 + 9 * step + chance.randrange(40), 100 + chance.randrange(70)) for step in range(40)], 0, 2
    )


def grid(page, draw, chance):
    for x in range(100, 900, 100):
        for y in range(50, 350, 50):
            draw.rectangle((x, y, x + 100, y + 50), outline=0, width=2)


def photograph(page, draw, chance):
    blobs = Image.frombytes("L", (40, 20), chance.randbytes(800)).resize((700, 350), Image.Resampling.BICUBIC)
    page.paste(blobs, (100, 30))


@pytest.mark.parametrize("add", [bar_code, specks, signature, grid, photograph])
def test_other_ink_is_not_print(add):
    page = page_of([])
    add(page, ImageDraw.Draw(page), random.Random(1))
    assert find_unread(page, [], EM) == []


def test_illegible_line_is_a_warning_with_its_box():
    page = page_of(PROSE)
    mirrored = page_of(["Zgjk5 Rfe7 Gkj4 Pz2fg"], (600, 100)).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    page.paste(mirrored.filter(ImageFilter.GaussianBlur(1)), (0, 300))
    result = read(page)
    assert "unread_boxes" in result.warnings[-1]
    for x, y, width, height in result.metadata.page_reports[0].unread_boxes:
        assert (70 < x < x + width < 420, 780 < y < y + height < 900) == (True, True)


def test_clean_page_has_nothing_unread():
    result = read(page_of(PROSE))
    assert (result.warnings, result.metadata.page_reports[0].unread_boxes) == ([], ())
