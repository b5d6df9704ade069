"""What is enough to part two lines of one column. A full line has 60 letters, in 10 points."""

from oatmill.layout.blocks.paragraphs import flows_to_passages
from tests.layout.typeset import filler, fragments_of, line, lines

FULL, OPENING = filler(60), filler(60, "Oats")
CLOSING = FULL[:-1] + "."


def count(*parts):
    return len(flows_to_passages([fragments_of(*parts)]))


def count_after(last, following):
    """`following` is set under three lines, which are at 100, 112 and 124."""
    return count(lines([OPENING, FULL, last]), following)


def test_a_little_extra_space_parts_sentences():
    assert count_after(CLOSING, line(OPENING, y=138)) == 1
    assert count_after(CLOSING, line(OPENING, y=140)) == 2


def test_it_takes_more_space_to_part_lines_in_the_middle_of_a_sentence():
    assert count_after(FULL, line(FULL, y=142)) == 1
    assert count_after(FULL, line(FULL, y=144)) == 2


def test_type_that_is_scaled_to_fit_is_the_same_type():
    assert count_after(FULL, line(FULL, y=136, size=9.5)) == 1
    assert count_after(FULL, line(FULL, y=136, size=9)) == 2


def test_an_indent_is_most_of_an_em():
    assert count_after(CLOSING, line(OPENING[:50], 77, 136)) == 1
    assert count_after(CLOSING, line(OPENING[:50], 81, 136)) == 2


def test_a_sentence_ends_its_paragraph_if_the_next_word_had_ample_room():
    assert count_after(CLOSING[7:], line(OPENING, y=136)) == 1
    assert count_after(CLOSING[10:], line(OPENING, y=136)) == 2


def test_a_tabbed_line_stands_alone():
    assert count_after(FULL, line("Oats", y=136) + line("mill", 127, 136)) == 1
    assert count_after(FULL, line("Oats", y=136) + line("mill", 137, 136)) == 2


def test_only_lines_long_enough_to_have_wrapped_show_double_spacing():
    assert count(lines([filler(22)] * 3, leading=2.4)) == 1
    assert count(lines([filler(16)] * 3, leading=2.4)) == 3
    assert count(lines(["燕麦" * 5] * 3, leading=2.4)) == 1
    assert count(lines(["燕麦" * 4] * 3, leading=2.4)) == 3


def test_lines_that_overlap_show_nothing_of_the_leading():
    def count_beside(leading):
        flows = [
            fragments_of(lines([FULL] * 3, leading=leading)),
            fragments_of(lines([OPENING] * 2, leading=1.4)),
        ]
        return len(flows_to_passages(flows)) - 1

    assert count_beside(0.8) == 1
    assert count_beside(1.0) == 2


def test_a_title_broken_by_hand_may_leave_part_of_its_line_empty():
    assert count(lines([OPENING[:40], OPENING], bold=True)) == 1
    assert count(lines([OPENING[:30], OPENING], bold=True)) == 2


def test_lines_that_fill_little_of_their_column_each_stand_alone():
    assert count(line(CLOSING, y=60), lines([OPENING[:28]] * 3)) == 2
    assert count(line(CLOSING, y=60), lines([OPENING[:18]] * 3)) == 4


def test_a_small_number_begins_a_note():
    def count_with(size):
        return count_after(FULL, line("2", y=136, size=size) + line(OPENING, 79, 136))

    assert count_with(8) == 2
    assert count_with(9) == 1


def test_lines_further_apart_than_double_spacing_are_paragraphs():
    assert count(lines([FULL] * 3, leading=2.5)) == 1
    assert count(lines([FULL] * 3, leading=2.8)) == 3
