"""A label begins a paragraph, though the line above it has no full stop."""

from tests.layout.typeset import block, filler, finished, lines, prose, texts


def paragraphs(*page):
    return texts(finished(block(prose("Before")) + lines(page, y=200)))[1:]


def test_a_label_that_had_room_on_the_line_above_begins_anew():
    value = filler(60, "Keep")
    assert paragraphs(value, "Fire fighting:") == [value, "Fire fighting:"]


def test_the_end_of_a_sentence_before_a_colon_stays_with_it():
    start = filler(56, "Keep") + " of"
    assert paragraphs(start, "Fire Officers:") == [f"{start} Fire Officers:"]
