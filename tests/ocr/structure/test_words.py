import time

import pytest

from oatmill import extract
from oatmill.ocr.recognize import Recognizer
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
