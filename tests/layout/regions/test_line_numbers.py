"""Which columns of numbers count a page's lines."""

from oatmill.layout.regions.line_numbers import split_off_line_numbers
from tests.layout.typeset import fragments_of, lines, sheet_of

PROSE, CELL = "the miller weighed all the oats", "oats from the mill"


def counts_lines(numbers=range(1, 31), x=60, leading=2, beside=(PROSE,) * 30, outside=0):
    fragments = fragments_of(
        lines(map(str, numbers), x, leading=leading),
        lines(beside, 200, leading=leading),
        lines(["ab"] * outside, 10, leading=leading),
    )
    return bool(split_off_line_numbers(fragments, sheet_of([]))[0])


def test_line_numbers_stand_in_the_margin():
    assert counts_lines(x=105)
    assert not counts_lines(x=135)


def test_line_numbers_run_down_much_of_the_page():
    assert counts_lines(range(1, 15))
    assert not counts_lines(range(1, 11))


def test_a_few_line_numbers_may_be_misread():
    assert counts_lines([88 if number % 12 == 0 else number for number in range(1, 31)])
    assert not counts_lines([88 if number % 5 == 0 else number for number in range(1, 31)])


def test_numbers_beside_short_cells_count_rows_and_not_lines():
    assert counts_lines(beside=[PROSE] * 14 + [CELL] * 16)
    assert not counts_lines(beside=[PROSE] * 9 + [CELL] * 21)


def test_line_numbers_have_hardly_anything_outside_them():
    assert counts_lines(outside=1)
    assert not counts_lines(outside=3)


def test_numbers_far_apart_count_paragraphs():
    assert counts_lines(leading=3.4)
    assert not counts_lines(leading=3.8)
