import pytest

from oatmill.model import OutlineEntry
from tests.layout.typeset import block, finished, line, lines, prose, sheet_of, texts


def sections(*headings):
    """Each heading, given as its text and its looks, above a paragraph."""
    words = []
    for at, (text, looks) in enumerate(headings):
        words += line(text, y=110 + 110 * at, **looks) + block(prose("Alpha"), y=140 + 110 * at)
    return words


def levels(elements):
    return [(element.text, element.level) for element in elements if element.kind == "heading"]


@pytest.mark.parametrize(
    ("text", "looks"),
    [
        ("Weighing the oats", {"size": 14}),
        ("Weighing the oats", {"bold": True}),
        ("Weighing the oats", {"font": "Sans"}),
        ("Weighing the oats", {"heading": 2}),
        ("WEIGHING THE OATS", {}),
        ("2.1 Weighing the oats", {}),
    ],
)
def test_size_weight_typeface_tags_capitals_or_a_number_make_a_heading(text, looks):
    assert texts(finished(sections((text, looks))), "heading") == [text]


@pytest.mark.parametrize(
    ("text", "looks"),
    [
        ("Weigh the oats again", {}),
        ("Never leave the mill before every sack has been weighed and counted.", {"bold": True}),
        ("Figure 3. Weighing the oats", {"bold": True}),
        ("• Weighing the oats", {"bold": True}),
        ("Yield = oats + barley", {"size": 14}),
        ("Weighing the oats . . . . . . . 12", {"bold": True}),
    ],
)
def test_sentences_captions_items_formulas_and_contents_are_no_headings(text, looks):
    assert texts(finished(sections((text, looks))), "heading") == []


def test_bold_words_that_end_a_sentence_are_no_heading():
    words = line("The oats were sent by barge to the mills of Oatford and") + line(
        "Barleyton.", y=112, bold=True
    )
    assert texts(finished(words + block(prose("Alpha"), y=140, letters=55)), "heading") == []


def test_levels_follow_size_and_then_weight():
    words = sections(
        ("Milling", {"size": 18}),
        ("Weighing", {"size": 13, "bold": True}),
        ("Scales", {"size": 13}),
        ("Storage", {"size": 13, "bold": True}),
    )
    assert levels(finished(words)) == [("Milling", 1), ("Weighing", 2), ("Scales", 3), ("Storage", 2)]


def test_numbers_give_levels_to_headings_that_look_alike():
    names = ["1 Milling", "1.1 Weighing", "1.1.1 Scales", "2 Storage"]
    assert levels(finished(sections(*((name, {"bold": True}) for name in names)))) == list(
        zip(names, [1, 2, 3, 1], strict=True)
    )


def test_the_outline_finds_and_ranks_headings_that_look_like_text():
    outline = [OutlineEntry("Of the mill", 1, 1), OutlineEntry("Of its scales", 2, 1)]
    words = sections(("Of the mill", {}), ("Of its scales", {}))
    assert levels(finished(words, outline=outline)) == [("Of the mill", 1), ("Of its scales", 2)]


def test_a_chapter_number_and_a_title_of_two_lines_are_one_heading():
    words = line("Chapter 2", y=130, size=12) + lines(
        ["The weighing of", "Oats"], y=160, size=20, leading=1.7
    )
    assert levels(finished(words + block(prose("Alpha"), y=250))) == [("Chapter 2 The weighing of Oats", 1)]


def test_a_cover_is_measured_against_the_rest_of_the_document():
    elements = finished(line("The Oatford Mill", y=300, size=28), block(prose("Alpha")))
    assert levels(elements) == [("The Oatford Mill", 1)]


def test_the_labels_of_a_chart_are_one_paragraph():
    bars = [((120 + 60 * at, 300 - 30 * at, 170 + 60 * at, 400), 0x3366CC) for at in range(6)]
    words = block(prose("Alpha"), y=80) + block(prose("Beta"), y=460)
    words += line("Best year", 125, 320, bold=True) + lines(["300", "200", "100"], 95, 170, leading=9)
    elements = finished(sheet_of(words, shades=bars))
    assert [(e.kind, e.text) for e in elements[1:-1]] == [("paragraph", "300 200 Best year 100")]


def test_a_date_between_the_title_and_the_first_heading_is_no_heading():
    words = line("The Oatford Mill", y=120, size=20) + line("First of May", y=160, size=12)
    words += line("Abstract", y=195, size=14, bold=True) + block(prose("Alpha", 6), y=220)
    assert texts(finished(words), "heading") == ["The Oatford Mill", "Abstract"]


def test_the_title_under_a_bare_table_number_is_no_heading():
    words = block(prose("Alpha")) + line("Table 1.", y=200, size=8)
    words += line("Yield by field", y=212, size=14, bold=True) + block(prose("Beta"), y=400)
    assert texts(finished(words), "heading") == []


def test_a_title_above_only_a_few_words_is_a_heading():
    words = line("The yield of the upper fields", y=120, size=16) + line("Oats, in sacks", y=160)
    assert texts(finished(words), "heading") == ["The yield of the upper fields"]


def test_an_underline_makes_a_heading():
    words = sections(("Weigh the oats again", {}))
    sheet = sheet_of(words, rulings=[(72, 119, words[3].right, 119.5)])
    assert texts(finished(sheet), "heading") == ["Weigh the oats again"]


def test_the_outline_tells_titles_apart_by_their_digits():
    names = ["1. Field 1", "1.1. Field 1.1", "1.1.1. Field 1.1.1"]
    outline = [OutlineEntry(name, level, 1) for level, name in enumerate(names, 1)]
    elements = finished(sections(*((name, {"size": 12}) for name in names)), outline=outline)
    assert levels(elements) == list(zip(names, [1, 2, 3], strict=True))


def test_a_numbered_line_heads_its_bullets_but_not_the_next_clause():
    bullets = line("2.1 Market stops", y=150) + lines(["• Buy bread", "• Sell oats"], y=175)
    clauses = line("2.1 Rent is due monthly", y=150) + block("2.2 " + prose("Alpha"), y=175)
    assert texts(finished(bullets), "heading") == ["2.1 Market stops"]
    assert [element.kind for element in finished(clauses)] == ["list_item", "list_item"]


@pytest.mark.parametrize(("confidence", "count"), [(0.9, 1), (0.3, 0)])
def test_large_words_that_ocr_doubts_are_no_heading(confidence, count):
    words = sections(("Weighing the oats", {"size": 16}))
    for word in words:
        word.confidence = confidence
    assert len(levels(finished(sheet_of(words)))) == count
