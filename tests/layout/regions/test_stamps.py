"""Watermarks, level and slanted, and sideways lines in the margin."""

from oatmill.layout.passage import passage_of
from oatmill.layout.regions.rotated import rotated_kind
from oatmill.layout.regions.watermarks import split_off_watermarks
from oatmill.model import Style
from tests.layout.typeset import filler, fragments_of, line, lines, sheet_of, texts


def watermarks(stamp):
    """The text runs from 100 down to 578."""
    return texts(split_off_watermarks(fragments_of(lines([filler(80)] * 40)) + fragments_of(stamp))[0])


def kind_at(angle, words):
    return rotated_kind(passage_of(fragments_of(words)), angle, sheet_of([]), Style(10), (100, 540))


def test_a_level_watermark_is_far_larger_than_the_text():
    assert watermarks(line("DRAFT", y=300, size=28)) == ["DRAFT"]
    assert watermarks(line("DRAFT", y=300, size=22)) == []


def test_a_title_that_touches_one_line_is_no_watermark():
    assert watermarks(line("DRAFT", y=90, size=30)) == ["DRAFT"]
    assert watermarks(line("DRAFT", y=80, size=30)) == []


def test_a_large_sign_or_number_is_no_watermark():
    assert watermarks(line("OLD", y=300, size=30)) == ["OLD"]
    assert watermarks(line("42", y=300, size=30)) == []


def test_a_page_full_of_large_lines_is_a_poster():
    assert len(watermarks(lines(["DRAFT"] * 12, size=30))) == 12
    assert watermarks(lines(["DRAFT"] * 13, size=30)) == []


def test_slanted_type_is_a_watermark_only_if_it_is_large():
    assert kind_at(45, line("DRAFT", size=20)) == "watermark"
    assert kind_at(45, line("DRAFT", size=16)) == "paragraph"


def test_a_few_sideways_lines_near_the_edge_are_a_running_head():
    assert kind_at(90, lines(["ab"] * 3, 60)) == "header"
    assert kind_at(90, lines(["ab"] * 4, 60)) == "paragraph"
    assert kind_at(90, lines(["ab"] * 3, 70)) == "paragraph"
