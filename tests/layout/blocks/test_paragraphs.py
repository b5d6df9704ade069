import pytest

from oatmill.model import Area, Style
from tests.layout.typeset import block, finished, line, lines, prose, sheet_of, texts


def test_space_parts_paragraphs():
    assert texts(finished(block(prose("Alpha")) + block(prose("Beta"), y=156))) == [
        prose("Alpha"),
        prose("Beta"),
    ]


def test_an_indent_parts_paragraphs_whose_lines_are_all_full():
    full = "the miller weighed the oats before the morning delivery"
    words = lines([full, full + "."]) + line("Then " + full[8:], 92, 124) + line(full, y=136)
    assert [len(element.lines) for element in finished(words)] == [2, 2]


def test_a_line_that_is_mostly_smaller_code_stays_in_its_paragraph():
    code = Style(9.0, font="Mono")
    words = block(prose("Alpha", 3))
    second = [word for word in words if word.bottom == sorted({word.bottom for word in words})[1]]
    for word in second[:3] + second[4:]:
        word.style = code
    assert texts(finished(words)) == [prose("Alpha", 3)]


def test_double_spaced_lines_are_one_paragraph():
    assert texts(finished(block(prose("Alpha", 5), leading=2.3))) == [prose("Alpha", 5)]


def test_a_number_that_a_sentence_wraps_before_begins_no_list():
    wrapped = [
        "The miller weighed the oats and wrote the figure on page",
        "12. Then he closed the ledger and went home.",
    ]
    (element,) = finished(lines(wrapped))
    assert (element.kind, element.text) == ("paragraph", " ".join(wrapped))


def test_list_items_keep_their_markers_and_nest_by_indent():
    words = line("1.") + line("Weigh the oats", 95) + line("•", 95, 112) + line("twice", 115, 112)
    words += line("2.", y=124) + lines(
        ["Write each figure into the ledger that lies", "beside the scales"], 95, 124
    )
    assert [(e.kind, e.level, e.text) for e in finished(words)] == [
        ("list_item", 1, "1. Weigh the oats"),
        ("list_item", 2, "• twice"),
        ("list_item", 1, "2. Write each figure into the ledger that lies beside the scales"),
    ]


def test_drawn_dots_make_list_items():
    dots = [(62, y + 3.5, 65, y + 6.5) for y in (100, 112)]
    elements = finished(sheet_of(lines(["rolled oats", "pearl barley"]), dots=dots))
    assert texts(elements, "list_item") == ["• rolled oats", "• pearl barley"]


def test_an_initial_begins_its_word():
    words = line("T", y=98, size=36) + lines(
        ["he miller weighed the oats", "before the morning delivery"], 93
    )
    assert texts(finished(words)) == ["The miller weighed the oats before the morning delivery"]


def test_an_index_stays_in_its_word_but_adds_no_digit_to_a_number():
    words = line("water is H")
    words += line("2", words[-1].right, 105, size=6)
    words += line("O since 1811", words[-1].right)
    words += line("4", words[-1].right, 99, size=6)
    assert texts(finished(words)) == ["water is H2O since 1811 4"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Figure 2.1: Yield by field", "caption"),
        ("Table IV. Sacks", "caption"),
        ("Abbildung 3 Ertrag", "caption"),
        ("Table 2 shows the yield of each field.", "paragraph"),
    ],
)
def test_a_label_and_a_number_make_a_caption(text, kind):
    assert finished(block(prose("Alpha")) + line(text, y=300))[1].kind == kind


def test_chinese_gets_no_spaces_between_words_or_lines():
    words = lines(["供应商 在 冬季 之前 检查", "了 北门。"])
    assert texts(finished(words)) == ["供应商在冬季之前检查了北门。"]


def test_korean_keeps_its_spaces():
    assert texts(finished(line("창고 점검 보고서"))) == ["창고 점검 보고서"]


def test_a_link_that_wraps_over_a_hyphen_covers_its_words():
    words = lines(["Read the ﬁnal notes on regular main-", "tenance here, and then go home."])
    url = "https://example.org/notes"
    areas = [Area((words[5].left, 99, words[6].right, 111), url), Area((72, 111, words[8].right, 123), url)]
    (element,) = finished(sheet_of(words, links=areas))
    assert [(element.text[k.start : k.end], k.url) for k in element.links] == [
        ("regular maintenance here", url)
    ]


def test_an_address_that_wraps_at_a_dot_is_one_link():
    words = lines(["The notes on the mill are at https://www.example.", "org/notes for all to read."])
    url = "https://www.example.org/notes"
    (element,) = finished(sheet_of(words, links=[Area(word.rect, url) for word in words[7:9]]))
    assert [element.text[k.start : k.end] for k in element.links] == [url]


def test_text_read_from_a_picture_stands_where_the_picture_does():
    picture = Area((72, 160, 400, 300), "Sacks by\nmonth", 0.9)
    sheet = sheet_of(block(prose("Alpha")) + block(prose("Beta"), y=320), pictures=[picture])
    assert [(e.kind, e.text[:14]) for e in finished(sheet)] == [
        ("paragraph", "Alpha the mill"),
        ("picture", "Sacks by month"),
        ("paragraph", "Beta the mille"),
    ]


def test_a_line_that_ocr_measured_too_large_stays_in_its_paragraph():
    full = "the miller weighed the oats before the morning delivery"
    words = line(full) + line(full[:-9], y=111, size=12) + line("and went home.", y=125)
    for word in words:
        word.confidence = 0.9
    assert [len(element.lines) for element in finished(words)] == [3]


def test_brief_lettered_items_nest_under_a_numbered_one():
    words = lines(["1. Oats", "2. Barley"]) + lines(["a. pearl", "b. malt"], 100, 124)
    assert [(e.level, e.text) for e in finished(words)] == [
        (1, "1. Oats"),
        (1, "2. Barley"),
        (2, "a. pearl"),
        (2, "b. malt"),
    ]
