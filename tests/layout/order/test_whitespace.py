"""Strips, and the channels of white space that run through them."""

from oatmill.layout.order.whitespace import channels_in, is_one_stack, strips_of
from tests.layout.typeset import fragments_of, line, lines


def test_lines_that_are_set_tight_are_still_strips_of_their_own():
    assert len(strips_of(fragments_of(lines(["oats"] * 2, leading=0.85)))) == 2
    assert len(strips_of(fragments_of(lines(["oats"] * 2, leading=0.75)))) == 1


def test_a_hairline_of_white_is_no_channel():
    def channels(gap):
        return channels_in(strips_of(fragments_of(line("oats")) + fragments_of(line("mill", 92 + gap))))

    assert channels(4)
    assert not channels(2)


def test_the_channels_side_by_side_are_bounded():
    def channels(count):
        return len(channels_in(strips_of(fragments_of(line("a " * (count + 1), space=1)))))

    assert channels(30) == 30
    assert channels(60) == 32


def test_lines_are_one_stack_only_if_none_stands_beside_another():
    column = fragments_of(lines(["oats"] * 3))
    assert is_one_stack(column)
    assert not is_one_stack(column + fragments_of(line("mill", 300)))
