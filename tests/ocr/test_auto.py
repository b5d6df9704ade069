import time

import pytest
from PIL import Image, ImageDraw, ImageFont

from oatmill import extract
from oatmill.ocr import auto
from oatmill.ocr.interface import OcrLine, Output
from tests.pdfs import PROSE, image_pdf, picture_of, scan_pdf, text_pdf
from tests.records import words_of

FONT = ImageFont.load_default(36)
PRINTED = ["Rolled oats from the mill", "Total payable 41.50", "Thank you for your visit today"]


def page():
    picture = Image.new("L", (700, 420), 255)
    for row, text in enumerate(PRINTED):
        ImageDraw.Draw(picture).text((40, 80 + 120 * row), text, 0, FONT, anchor="ls")
    return picture


def line(row, confidence=0.96, says=str.upper):
    """A printed row as Tesseract would give it, but in capitals, which show whose reading is kept."""
    words, left, baseline = [], 40, 80 + 120 * row
    for text in PRINTED[row].split():
        words.append((says(text), (left, baseline - 26, left + FONT.getlength(text), baseline), confidence))
        left += FONT.getlength(f"{text} ")
    return OcrLine(words, 34, baseline, False)


def read(lines, unread=(), seconds=60):
    output = auto.read_with_ppocr(page(), Output(lines), unread, 200, time.monotonic() + seconds)
    return [" ".join(text for text, _, _ in line.words) for line in output.lines]


def test_only_unsure_lines_are_read_again_and_keep_their_place(ppocr_model):
    assert read([line(0), line(1, 0.5), line(2)]) == [PRINTED[0].upper(), PRINTED[1], PRINTED[2].upper()]


def test_poor_page_gains_what_was_missed_and_loses_its_specks(ppocr_model):
    half, speck = line(2), OcrLine([("ee", (600, 380, 620, 400), 0.4)], 20, 400, False)
    del half.words[3:]
    assert read([line(0, 0.5), half, speck]) == PRINTED


def test_page_keeps_tesseracts_words_when_time_is_up(ppocr_model):
    assert read([line(0, 0.5)], seconds=0) == [PRINTED[0].upper()]


def test_good_page_has_only_its_unread_print_read(ppocr_model):
    last = line(2)
    last.words[0] = (*last.words[0][:2], 0.5)
    assert read([line(0), last], [(40, 174, 360, 206)]) == [
        PRINTED[0].upper(),
        PRINTED[1],
        PRINTED[2].upper(),
    ]


@pytest.mark.parametrize("is_cut", [True, False])
def test_line_on_a_ruling_is_read_with_it_if_taking_it_out_cut_the_letters(ppocr_model, is_cut):
    plain = Image.new("L", (700, 160), 255)
    ImageDraw.Draw(plain).text((40, 80), "LEVEL ELEVEN 2031", 0, FONT, anchor="ls")
    lined, ruling = plain.copy(), (20, 76, 680, 80) if is_cut else (20, 83, 680, 86)
    ImageDraw.Draw(lined).rectangle(ruling, 0)
    ImageDraw.Draw(plain).rectangle(ruling, 255)

    def words(*pictures):
        (found,) = auto.read_with_ppocr(plain, Output([]), (), 200, time.monotonic() + 60, *pictures).lines
        return " ".join(text for text, _, _ in found.words)

    assert (words() == "LEVEL ELEVEN 2031", words(lined)) == (not is_cut, "LEVEL ELEVEN 2031")


@pytest.mark.parametrize(("degrees", "angle"), [(90, 270), (270, 90)])
def test_turned_line_is_read_with_its_angle(ppocr_model, degrees, angle):
    picture = page().crop((0, 140, 700, 240)).rotate(degrees, expand=True)
    (found,) = auto.read_with_ppocr(picture, Output([]), (), 200, time.monotonic() + 60).lines
    assert ([text for text, _, _ in found.words], found.angle) == (PRINTED[1].split(), angle)


@pytest.mark.parametrize(
    ("text", "count", "line_words", "is_poor"),
    [
        ("oats", 19, 10, False),
        ("oats", 20, 10, True),
        ("oats", 4, 5, False),
        ("oats", 5, 5, True),
        ("41.50", 3, 5, False),
        ("41.50", 4, 5, True),
        ("41.50", 4, 10, False),
        ("...", 40, 5, False),
    ],
)
def test_page_is_poor_if_many_of_its_hundred_words_are_unsure(text, count, line_words, is_poor):
    words = [(text, (0, 0, 9, 9), 0.7)] * count + [("mill", (0, 0, 9, 9), 0.96)] * (100 - count)
    lines = [OcrLine(words[at : at + line_words], 9, 9, False) for at in range(0, 100, line_words)]
    assert auto.is_poor(Output(lines)) == is_poor


def test_ppocr_reads_only_scripts_that_it_has(ppocr_model):
    assert (auto.can_read("eng+fra"), auto.can_read("eng+rus")) == (True, False)


def test_copy_in_the_package_is_never_used_unasked():
    assert not auto.can_read("eng")


def test_clean_scan_is_left_to_tesseract(ppocr_model):
    result = extract(scan_pdf())
    assert (words_of(result), result.metadata.page_reports[0].engine) == (" ".join(PROSE), "tesseract")
    assert "ppocr" not in result.metadata.tool_version


def test_coarse_scan_names_both_engines_unless_tesseract_is_chosen(ppocr_model):
    coarse = image_pdf(picture_of(text_pdf(), dpi=42), dpi=42)
    both, alone = extract(coarse), extract(coarse, ocr_engine="tesseract")
    assert [result.metadata.page_reports[0].engine for result in (both, alone)] == [
        "tesseract+ppocr",
        "tesseract",
    ]
    assert [tool.split()[0] for tool in both.metadata.tool_version.split("; ")][2:] == ["ppocr", "tesseract"]


@pytest.mark.parametrize(
    ("step", "confidence", "is_due"), [(200, 0.7, True), (200, 0.96, False), (70, 0.7, False)]
)
def test_one_unsure_word_is_enough_in_a_table(step, confidence, is_due):
    words = [("oats", (left, 0, left + 60, 30), 0.96) for left in range(0, 6 * step, step)]
    last = OcrLine([*words[:-1], (*words[-1][:2], confidence)], 30, 25, False)
    assert auto.has_doubtful_entries(Output([OcrLine(words, 30, 25, False)] * 20 + [last])) == is_due


def test_word_whose_box_reaches_into_a_line_that_is_read_again_stays(ppocr_model):
    last = line(2)
    text, (left, _, right, bottom), confidence = last.words[0]
    last.words[0] = (text, (left, 90, right, bottom), confidence)
    assert read([line(0, 0.5), line(1, 0.5), last]) == [*PRINTED[:2], PRINTED[2].upper()]
