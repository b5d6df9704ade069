"""Which style counts as that of a page's body."""

from oatmill.layout.passage import body_style
from tests.layout.typeset import filler, fragments_of, line


def set_in(size, letters, per_line=50, **looks):
    return fragments_of(line(filler(per_line), size=size, **looks)) * (letters // per_line)


def test_the_largest_size_with_a_quarter_of_the_text_is_the_bodys():
    assert body_style(set_in(11, 300) + set_in(9, 800)).size == 11
    assert body_style(set_in(11, 300) + set_in(9, 1000)).size == 9


def test_a_few_larger_lines_are_not_the_body_whatever_their_share():
    assert body_style(set_in(11, 250) + set_in(9, 400)).size == 11
    assert body_style(set_in(11, 200) + set_in(9, 400)).size == 9


def test_short_lines_count_for_less_than_prose():
    assert body_style(set_in(11, 200, per_line=25) + set_in(9, 100)).size == 11
    assert body_style(set_in(11, 300, per_line=20) + set_in(9, 100)).size == 9
    assert body_style(set_in(11, 400, per_line=20) + set_in(9, 100)).size == 11


def test_small_print_is_the_body_only_if_there_is_much_of_it():
    assert body_style(set_in(7, 1200)).size == 7
    assert body_style(set_in(7, 1000)).size == 9


def test_a_few_words_in_display_type_are_not_the_body():
    assert body_style(set_in(14, 100) + set_in(10, 50)).size == 10
    assert body_style(set_in(14, 150) + set_in(10, 50)).size == 14
    assert body_style(set_in(12, 100) + set_in(10, 50)).size == 12


def test_a_line_alone_on_its_page_is_the_body_unless_it_is_very_large():
    assert body_style(set_in(18, 50)).size == 18
    assert body_style(set_in(22, 50)).size < 18


def test_bold_is_the_bodys_only_if_it_far_outweighs_the_roman():
    assert body_style(set_in(10, 450, bold=True) + set_in(10, 100)).bold
    assert not body_style(set_in(10, 350, bold=True) + set_in(10, 100)).bold
