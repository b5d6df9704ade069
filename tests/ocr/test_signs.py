import pytest
from PIL import Image, ImageDraw

from oatmill.ocr.entries import find_lone_digits, has_entries
from oatmill.ocr.interface import OcrLine
from oatmill.ocr.signs import mend_signs
from tests.ocr.pages import EM, FONT


def table(*cells):
    """A table's picture and lines. Its last row has these cells: where, what is printed, and what was read."""
    page, lines = Image.new("L", (900, 400), 255), []
    pen = ImageDraw.Draw(page)
    usual = [(20, "Oats", "Oats"), (300, "120", "120"), (600, "4.50", "4.50")]
    for row, own in enumerate([usual] * 4 + [cells]):
        baseline, words = 60 + 60 * row, []
        for left, printed, read in own:
            pen.text((left, baseline), printed, 0, FONT, anchor="ls")
            words += [(read, pen.textbbox((left, baseline), printed, FONT, anchor="ls"), 0.7)] * bool(read)
        lines.append(OcrLine(words, EM, baseline, False))
    return page, lines


@pytest.mark.parametrize(
    ("cells", "mended"),
    [
        ([(300, "$", "S"), (400, "942", "942")], "$ 942"),
        ([(300, "S", "S"), (400, "942", "942")], "S 942"),
        ([(300, "I", "|"), (320, "agree", "agree")], "I agree"),
        ([(300, "|", "|"), (320, "agree", "agree")], "| agree"),
        ([(300, "|500|EA", "|500|EA")], "| 500 | EA"),
        ([(300, "...", "ose"), (600, "—", "ae")], "... -"),
        ([(300, "one", "one")], "one"),
        ([(300, "—", ""), (600, "7.25", "7.25")], "- 7.25"),
        ([(588, "-", ""), (600, "7.25", "7.25")], "-7.25"),
        ([(300, "_", ""), (600, "7.25", "7.25")], "7.25"),
        ([(300, "- - - -", ""), (600, "7.25", "7.25")], "7.25"),
        ([(300, "—", ""), (600, "Rye", "Rye")], "Rye"),
    ],
)
def test_sign_is_told_by_its_ink(cells, mended):
    assert " ".join(text for text, _, _ in mend_signs(*table(*cells), EM)[-1].words) == mended


@pytest.mark.parametrize(("printed", "read", "count"), [("7", "", 1), ("7", "7", 0), (".", "", 0)])
def test_digit_without_a_word_is_found(printed, read, count):
    assert len(find_lone_digits(*table((20, "Rye", "Rye"), (300, printed, read)), EM)) == count


@pytest.mark.parametrize(("step", "is_table"), [(200, True), (70, False)])
def test_wide_gaps_tell_entries_from_prose(step, is_table):
    words = [("oats", (left, 0, left + 60, 30), 0.9) for left in range(0, 6 * step, step)]
    assert has_entries([OcrLine(words, 30, 25, False)] * 10) == is_table


@pytest.mark.parametrize(("columns", "is_table"), [(2, True), (1, False)])
def test_short_lines_are_entries_only_side_by_side(columns, is_table):
    places = [(200 * column, 40 * row) for row in range(10) for column in range(columns)]
    assert (
        has_entries([OcrLine([("oats", (x, y, x + 60, y + 30), 0.9)], 30, y + 25, False) for x, y in places])
        == is_table
    )
