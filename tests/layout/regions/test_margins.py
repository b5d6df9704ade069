"""What one page takes for a running head or foot. The body is set in 10 points."""

from oatmill.layout.regions.margins import split_off_running
from oatmill.model import Style
from tests.layout.typeset import filler, fragments_of, line, lines, sheet_of, texts


def running(*parts, text_at=300):
    fragments = fragments_of(*parts, lines([filler(80)] * 5, y=text_at))
    heads, _, feet = split_off_running(fragments, sheet_of([]), Style(10, font="Serif"), [])
    return texts(heads + feet)


def test_a_running_line_lies_in_the_outer_tenth_of_the_page():
    found = [bool(running(line("Annual report", y=y, size=8))) for y in (70, 85, 700, 715)]
    assert found == [True, False, False, True]


def test_a_page_number_may_lie_further_in():
    assert [bool(running(line("12", y=y))) for y in (100, 115, 620, 640)] == [True, False, False, True]


def test_a_running_head_has_three_lines_at_most():
    assert len(running(lines(["Annual report"] * 3, y=20, size=8))) == 3
    assert not running(lines(["Annual report"] * 4, y=20, size=8))


def test_a_row_of_very_many_parts_is_no_running_head():
    assert running(line("ab " * 14, 20, 30, size=8, space=2))
    assert not running(line("ab " * 18, 20, 30, size=8, space=2))


def test_space_sets_a_running_head_off_from_the_text():
    assert running(line("Annual report", y=40, size=8), text_at=58)
    assert not running(line("Annual report", y=40, size=8), text_at=55)


def test_larger_type_at_the_top_is_a_heading():
    assert running(line("Annual report", y=40, size=10.5))
    assert not running(line("Annual report", y=40, size=11))


def test_a_running_head_may_be_larger_beside_a_page_number():
    assert running(line("Annual report", y=40, size=13), line("12", 500, 40))
    assert not running(line("Annual report", y=40, size=15), line("12", 500, 40))


def test_parts_of_a_running_line_that_are_far_apart_are_separate():
    assert running(line("Oats Report", y=40, size=8, space=2.5)) == ["Oats Report"]
    assert running(line("Oats Report", y=40, size=8, space=3.5)) == ["Oats", "Report"]


def test_a_bold_line_is_a_running_head_if_other_type_stands_far_to_its_right():
    assert running(line("Annual report", y=40, bold=True), line("Oats", 250, 40))
    assert not running(line("Annual report", y=40, bold=True), line("Oats", 220, 40))
