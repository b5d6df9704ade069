import pytest

import oatmill
from oatmill.model import FURNITURE
from tests.layout.typeset import block, finished, line, lines, prose, texts
from tests.pdfs import PROSE, content_pdf, show, show_lines


def page(number, head="Annual report of the mill", **looks):
    words = line(head, y=40, **({"size": 8} | looks)) + block(prose(f"Part{number}"), y=120)
    return words + line(str(number), 300, 750)


@pytest.mark.parametrize("looks", [{}, {"size": 10}])
def test_running_heads_and_page_numbers_are_labelled(looks):
    elements = finished(*(page(number, **looks) for number in (1, 2, 3)))
    assert [element.kind for element in elements] == ["header", "paragraph", "page_number"] * 3


def test_strip_furniture_leaves_only_the_text():
    elements = finished(page(1), page(2), strip_furniture=True)
    assert texts(elements) == [prose("Part1"), prose("Part2")]


def test_a_line_at_the_top_that_never_comes_back_is_text():
    elements = finished(page(1, "Sent by barge"), page(2, "Kept in the loft"), strip_furniture=True)
    assert texts(elements)[::2] == ["Sent by barge", "Kept in the loft"]


def test_a_title_that_heads_each_page_is_a_heading_only_once():
    elements = finished(*(page(number, size=16) for number in (1, 2, 3)))
    assert [element.kind for element in elements[::3]] == ["heading", "header", "header"]


def test_chapters_that_each_begin_a_page_stay_headings():
    elements = finished(*(page(number, f"Chapter {number}", size=16) for number in (1, 2, 3)))
    assert texts(elements, "heading") == ["Chapter 1", "Chapter 2", "Chapter 3"]


def test_pages_with_the_same_text_keep_it():
    words = lines(["Weigh the oats", "Count the sacks", "Close the ledger"], y=60)
    assert not FURNITURE & {element.kind for element in finished(words, words, words)}


def test_line_numbers_stay_out_of_the_sentences():
    text = prose("Alpha", 16)
    words = lines(map(str, range(1, 25)), 40, leading=2.4) + block(text, letters=80, leading=2.4)
    elements = finished(words)
    assert [(e.kind, e.text) for e in elements] == [
        ("paragraph", text),
        ("line_number", " ".join(map(str, range(1, 25)))),
    ]


def test_a_level_watermark_stays_out_of_the_sentences():
    elements = finished(block(prose("Alpha", 9), y=300) + line("DRAFT", 150, 320, size=60))
    assert [(e.kind, e.text) for e in elements] == [("paragraph", prose("Alpha", 9)), ("watermark", "DRAFT")]


@pytest.mark.parametrize(
    ("matrix", "size", "kind"),
    [("0.707 0.707 -0.707 0.707 120 560", 50, "watermark"), ("0 1 -1 0 30 600", 9, "header")],
)
def test_slanted_and_sideways_stamps_are_furniture(matrix, size, kind):
    stamp = f"q {matrix} cm {show('Review copy', 0, 0, size)} Q"
    (result,) = oatmill.extract(content_pdf(show_lines(PROSE) + stamp)).pages
    assert " ".join(texts(result.elements, "paragraph")) == " ".join(PROSE)
    assert texts(result.elements, kind) == ["Review copy"]


def test_strip_footers_drops_the_lines_in_the_bottom_six_percent():
    rows = [f"and the miller weighed the oats of field {name}" for name in "abcd"]
    assert texts(finished(lines(rows, y=720), strip_footers=True)) == [" ".join(rows[:2])]


def test_a_lone_number_well_within_the_page_is_no_page_number():
    elements = finished(block(prose("Alpha")) + line("2031", 300, 660), strip_furniture=True)
    assert texts(elements) == [prose("Alpha"), "2031"]


def test_the_last_entry_of_a_table_of_contents_is_no_footer():
    words = lines(["Weighing", "Storage", "Index"], y=640, leading=2.5)
    words += lines(["12", "34", "56"], 500, 640, leading=2.5)
    assert texts(finished(words, strip_furniture=True)) == ["Weighing 12", "Storage 34", "Index 56"]


def test_a_letterhead_close_above_the_text_is_a_heading_only_once():
    def headings(*titles):
        pages = [line(title, y=130, size=14) + block(prose(title), y=150) for title in titles]
        return texts(finished(*pages), "heading")

    assert headings("Rolled oats", "Rolled oats") == ["Rolled oats"]
    assert headings("Rolled oats", "Cut oats") == ["Rolled oats", "Cut oats"]
