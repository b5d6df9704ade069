import time

import pytest

from oatmill import extract
from oatmill.ocr.interface import OcrLine
from oatmill.ocr.recognize import Recognizer
from oatmill.ocr.structure.drawing import find_drawing
from oatmill.ocr.structure.words import set_words
from tests.ocr.structure.pictures import line, picture
from tests.pdfs import PROSE, image_pdf, show, show_lines


def words_in(content):
    result = Recognizer("eng", time.monotonic() + 60).recognize(picture(content), 200)
    return {word.text: word for word in result.words}


def test_bold_is_told_from_large_type():
    words = words_in(show("Harvest", 10, 140, 10, "B") + show("Granary", 10, 100, 18))
    assert [text for text, word in words.items() if word.style.bold] == ["Harvest"]
    assert [words[text].style.size for text in ("Harvest", "Granary")] == pytest.approx([10, 18], rel=0.08)


def test_lines_of_one_size_get_one_size_whatever_their_letters():
    words = words_in(show_lines(["a sour season", "PAID (1,250)", "happy puppy"], 10, 140, 10))
    assert len({word.style for word in words.values()}) == 1


def test_bold_line_is_a_heading():
    content = show("Winter stores", 10, 140, 10, "B") + show_lines(PROSE, 10, 122, 10)
    assert "# Winter stores\n" in extract(image_pdf(picture(content))).markdown()


def test_ruled_table_is_read_without_its_rulings():
    rows = [("Grain", "Sacks"), ("Oats", "120"), ("Barley", "345")]
    content = "".join(line(20, y, 220, y) for y in range(80, 141, 20))
    content += "".join(line(x, 80, x, 140) for x in (20, 120, 220))
    for at, (grain, sacks) in enumerate(rows):
        content += show(grain, 22, 126 - 20 * at, 10) + show(sacks, 122, 126 - 20 * at, 10)
    markdown = extract(image_pdf(picture(content))).markdown()
    assert all(f"| {grain} | {sacks} |" in markdown for grain, sacks in rows)


def test_check_boxes_become_fields():
    content = " 0.6 w 20 130 10 10 re 120 130 10 10 re S " + line(20, 130, 30, 140) + line(20, 140, 30, 130)
    content += show("Collected", 35, 131, 10) + show("Delivered", 135, 131, 10)
    result = extract(image_pdf(picture(content)), exports=["fields"])
    assert {field.key: field.checked for field in result.fields} == {"Collected": True, "Delivered": False}


def test_solid_dot_is_a_bullet_and_a_letter_is_not():
    dot = " q 1 J 4.5 w 22 143.5 m 22 143.5 l S Q "
    grey = picture(dot + show("Oats", 32, 140, 10) + show("e", 20, 120, 10) + show("Rye", 32, 120, 10))
    lines = [
        OcrLine([("e", (52, y - 24, 72, y + 4), 0.5), (text, (86, y - 24, 150, y + 8), 0.9)], 26, y, False)
        for text, y in (("Oats", 167), ("Rye", 222))
    ]
    assert [word.text for word in set_words(lines, find_drawing(grey), 0.36)] == ["•", "Oats", "e", "Rye"]


def test_bars_are_curves_and_a_shaded_panel_of_text_is_not():
    bars = " 0.5 g 20 20 15 80 re 50 20 15 60 re f 0.85 g 120 40 150 50 re f 0 g "
    content = bars + show_lines(["The miller weighed the oats", "before the morning delivery"], 125, 70, 10)
    result = Recognizer("eng", time.monotonic() + 60).recognize(picture(content), 200)
    assert sorted(left for left, *_ in result.curves) == pytest.approx([20, 50], abs=1)


def texts_of(*read):
    """What becomes of a line of words with their confidence, over a line of print."""
    words = [(text, (28 + 90 * at, 18, 100 + 90 * at, 48), sure) for at, (text, sure) in enumerate(read)]
    return [word.text for word in set_words([OcrLine(words, 26, 42, False)], find_drawing(picture("")), 0.36)]


def test_doubtful_speck_is_dropped_and_a_colon_or_a_sign_is_kept():
    assert texts_of(("Total", 0.9), (":", 0.5), ("-", 0.5), ("12", 0.9), (".", 0.5)) == [
        "Total",
        ":",
        "-",
        "12",
    ]


def test_lone_ideograph_is_a_box_only_on_a_page_without_others():
    assert texts_of(("区", 0.9), ("Paid", 0.9)) == ["☒", "Paid"]
    assert texts_of(("区", 0.9), ("北京", 0.9)) == ["区", "北京"]
