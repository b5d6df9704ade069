import pytest

from oatmill.layout.arrange import arrange
from oatmill.layout.order.whitespace import MAX_CHANNELS, channels_in, strips_of
from oatmill.layout.text.fragments import words_to_fragments
from oatmill.model import Area
from tests.layout.typeset import (
    block,
    finished,
    first_words,
    has_columns,
    line,
    lines,
    prose,
    row_by_row,
    sheet_of,
    texts,
)

NAMES = ["Alpha", "Beta", "Gamma", "Delta"]


def columns(count, y=100, names=NAMES):
    width = 480 / count
    return [
        word
        for at in range(count)
        for word in block(prose(names[at]), 66 + at * width, y, letters=int(width / 5) - 2)
    ]


@pytest.mark.parametrize("drawn", [list, row_by_row, lambda words: words[::-1]])
@pytest.mark.parametrize("count", [2, 3, 4])
def test_columns_are_read_one_by_one_however_they_were_drawn(count, drawn):
    words = drawn(columns(count))
    assert texts(finished(words)) == [prose(name) for name in NAMES[:count]]
    assert has_columns(words)


def test_a_full_width_caption_parts_the_columns_above_from_those_below():
    caption = "Figure 1: The yield of the upper and lower fields in each of the last twelve harvests"
    words = columns(2) + line(caption, y=210) + columns(2, 250, NAMES[2:])
    assert first_words(finished(row_by_row(words))) == ["Alpha", "Beta", "Figure", "Gamma", "Delta"]


def test_a_wide_picture_parts_the_columns_above_from_those_below():
    sheet = sheet_of(columns(2) + columns(2, 400, NAMES[2:]), pictures=[Area((66, 200, 540, 390))])
    assert first_words(finished(sheet)) == NAMES


def test_a_gutter_no_wider_than_a_space_still_parts_columns():
    left = ["the miller weighs all oats here"] * 5
    right = ["Each sack was counted twice"] * 5
    words = lines(left)
    words += lines(right, x=words[-1].right + 6)
    assert " ".join(texts(finished(words))) == " ".join(left + right)


def test_a_sentence_that_runs_into_the_next_column_is_one_paragraph():
    words = block(prose("Alpha")[:-1] + " and main-", letters=44) + block(prose("tenance"), 320, letters=44)
    assert texts(finished(words)) == [prose("Alpha")[:-1] + " and " + prose("maintenance")]


def test_without_multicolumn_lines_are_read_straight_across_and_columns_are_still_reported():
    words = columns(2)
    text = " ".join(texts(finished(words, multicolumn=False)))
    assert text.split() == [word.text for word in row_by_row(words)]
    assert has_columns(words, multicolumn=False)


def test_a_margin_note_is_kept_whole_and_is_no_column():
    note = "Note that the ledger for this year was lost in the flood and rewritten from memory."
    words = block(prose("Alpha", 9), letters=70) + block(note, 450, letters=24, size=8)
    assert texts(finished(words)) == [prose("Alpha", 9), note]
    assert not has_columns(words)


def test_side_headings_come_before_their_own_text():
    words = line("Weighing", bold=True) + block(prose("Alpha"), 180, letters=70)
    words += line("Storage", y=180, bold=True) + block(prose("Beta"), 180, 180, letters=70)
    assert first_words(finished(words)) == ["Weighing", "Alpha", "Storage", "Beta"]


@pytest.mark.parametrize("letters", [90, 65])
def test_two_addresses_side_by_side_each_stay_whole(letters):
    sender = ["Upper Mill Ltd", "Four Weir Lane", "Oatford"]
    receiver = ["Lower Bakery", "Nine Market Street", "Barleyton"]
    words = row_by_row(lines(sender) + lines(receiver, x=385)) + block(prose("Alpha"), y=200, letters=letters)
    assert " ".join(texts(finished(words))) == " ".join([*sender, *receiver, prose("Alpha")])


def test_form_values_stay_beside_their_labels():
    labels, values = ["Company", "Goods", "Port"], ["Upper Mill Ltd", "Forty sacks", "Oatford"]
    words = lines(labels, leading=3) + lines(values, x=250, leading=3, entered=True)
    assert " ".join(texts(finished(words))).split() == [word.text for word in row_by_row(words)]


def test_loose_justified_lines_are_not_cut_into_columns():
    words = lines(["miller weighs barley before supper"] * 2, space=1.2) + line("and then rests.", y=124)
    assert texts(finished(words)) == [" ".join(word.text for word in words)]


def test_right_to_left_columns_are_read_from_the_right():
    first, second = "הספק בדק את השער הצפוני היום", "המחסן מכיל ארגזים חדשים רבים"
    words = []
    for text, x in ((first, 330), (second, 72)):
        words += lines([" ".join(text.split()[::-1])] * 5, x=x)
    assert " ".join(texts(finished(words))) == " ".join([first] * 5 + [second] * 5)


def test_footnotes_follow_the_columns_and_leave_the_sentence_whole():
    words = block(prose("Alpha")[:-1], y=560, letters=44) + line("1 As the ledger shows.", y=690, size=8)
    words += block(prose("and", 5), 320, 560, letters=44)
    elements = finished(words)
    assert [element.kind for element in elements] == ["paragraph", "footnote"]
    assert elements[0].text == prose("Alpha")[:-1] + " " + prose("and", 5)


@pytest.mark.parametrize(("unit", "count"), [("paragraph", 2), ("line", 14), ("word", 104)])
def test_record_blocks_come_in_reading_order(unit, count):
    blocks = arrange(sheet_of(row_by_row(columns(2))), True, unit).blocks
    assert " ".join(text for text, _, _ in blocks) == prose("Alpha") + " " + prose("Beta")
    assert len(blocks) == count
    assert blocks[0][1][:2] == (107, 126)


def test_the_channels_that_are_followed_add_up_to_a_bounded_number_of_strips():
    words = [
        word
        for row in range(300)
        for x in (30 * row, 24_000 - 30 * row)
        for word in line("oats", x, 14 * row)
    ]
    channels = channels_in(strips_of(words_to_fragments(words)))
    assert 300 <= sum(channel.end - channel.start for channel in channels) <= (MAX_CHANNELS + 1) * 300


def test_a_box_is_read_after_the_paragraph_that_flows_round_it():
    beside = block(prose("Alpha")[:-1], letters=55)
    beneath = block(prose("and"), y=beside[-1].top + 12)
    note = "Note that the ledger for this year was lost in the flood and rewritten from memory."
    elements = finished(beside + beneath + block(note, 380, letters=24, size=8))
    assert texts(elements) == [prose("Alpha")[:-1] + " " + prose("and"), note]


def test_cards_in_a_grid_are_read_row_by_row_if_they_were_drawn_so():
    words = columns(2) + columns(2, 200, NAMES[2:])
    assert first_words(finished(words)) == NAMES


def test_quote_across_a_gutter_is_read_after_both_columns():
    def column(name, x, narrow_x):
        rows = [
            f"{name}{row} and the oats were weighed" + " before the carts left" * (not 6 <= row < 12)
            for row in range(18)
        ]
        return [
            word
            for row, text in enumerate(rows)
            for word in line(text, narrow_x if 6 <= row < 12 else x, 100 + 12 * row)
        ]

    quote = lines(["Quoted in the middle", "of the two columns"], 245, 190, bold=True)
    words = column("left", 50, 50) + column("right", 310, 410) + quote
    read = " ".join(texts(finished(words))).split()
    marks = [word for word in read if word[-1].isdigit() or word == "Quoted"]
    assert marks == [f"{side}{row}" for side in ("left", "right") for row in range(18)] + ["Quoted"]
