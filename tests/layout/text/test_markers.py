"""Which numbers, initials and drawn dots begin a line."""

from oatmill.layout.text.markers import attach_markers, mark_drawn_bullets
from tests.layout.typeset import fragments_of, line, sheet_of, texts


def attached(*parts):
    return texts(attach_markers(fragments_of(*parts)))


def is_bulleted(width=3, gap=6, other_dots=0):
    fragments = fragments_of(line("Oats", 100))
    dot = (100 - gap - width, 105 - width / 2, 100 - gap, 105 + width / 2)
    mark_drawn_bullets(fragments, sheet_of([], dots=[dot] + [(300, 400, 303, 403)] * other_dots))
    return fragments[0].has_drawn_bullet


def test_a_marker_joins_text_that_is_a_tab_away():
    assert attached(line("1."), line("Oats", 112)) == ["1. Oats"]
    assert attached(line("1."), line("Oats", 122)) == ["1.", "Oats"]


def test_a_long_code_is_no_marker():
    assert attached(line("10.12.13."), line("Oats", 140)) == ["10.12.13. Oats"]
    assert attached(line("10.12.13.14"), line("Oats", 140)) == ["10.12.13.14", "Oats"]


def test_a_large_letter_is_an_initial_only_close_to_its_line():
    assert attached(line("O", size=30), line("ats grow", 99)) == ["Oats grow"]
    assert "O" in attached(line("O", size=30), line("ats grow", 105))


def test_a_drawn_bullet_is_larger_than_a_speck_and_smaller_than_a_check_box():
    assert [is_bulleted(width) for width in (1.5, 2.2, 4.5, 6)] == [False, True, True, False]


def test_a_drawn_bullet_is_close_to_its_text():
    assert is_bulleted(gap=12)
    assert not is_bulleted(gap=18)


def test_the_points_of_a_scatter_plot_are_no_bullets():
    assert is_bulleted(other_dots=150)
    assert not is_bulleted(other_dots=250)


def test_an_initial_finds_its_first_line_past_the_fragments_of_other_columns():
    others = line("ab " * 12, 200, space=2)
    assert "Oats grow" in attached(
        line("O", size=34), line("ats grow", 92), others, line("in the north", 92, 111)
    )
