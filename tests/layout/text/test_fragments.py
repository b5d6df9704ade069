"""Where a fragment or a line ends. At 10 points, a letter is 5 points wide."""

from oatmill.layout.text.lines import lines_of
from tests.layout.typeset import fragments_of, line, lines, texts


def read(*parts):
    return texts(fragments_of(*parts))


def test_a_gap_wider_than_a_typewriters_space_ends_a_fragment():
    assert read(line("oat mill", space=0.75)) == ["oat mill"]
    assert read(line("oat mill", space=0.85)) == ["oat", "mill"]


def test_a_word_may_be_kerned_into_the_last_but_not_printed_over_it():
    assert read(line("oats mill", space=-0.4)) == ["oats mill"]
    assert read(line("oats mill", space=-0.6)) == ["oats", "mill"]


def test_words_are_on_one_line_if_they_share_half_their_height():
    assert read(line("oat"), line("mill", 90, 104)) == ["oat mill"]
    assert read(line("oat"), line("mill", 90, 106)) == ["oat", "mill"]


def test_an_index_is_part_of_a_word_only_if_it_touches_it():
    assert read(line("H"), line("2", 77.5, 104, size=7)) == ["H2"]
    assert read(line("H"), line("2", 78, 104, size=7)) == ["H 2"]


def test_tiny_type_must_stand_close_to_large_type_to_join_it():
    assert read(line("Oats", size=20), line("TM", 120, size=6)) == ["Oats TM"]
    assert read(line("Oats", size=20), line("TM", 122, size=6)) == ["Oats", "TM"]


def test_a_wide_gap_between_ideographs_is_a_space():
    assert read(line("燕麦 磨坊", space=0.6)) == ["燕麦磨坊"]
    assert read(line("燕麦 磨坊", space=0.75)) == ["燕麦 磨坊"]


def test_a_line_is_bold_if_nearly_all_of_it_is():
    def is_bold(light):
        (fragment,) = fragments_of(line("Oat harvest", bold=True), line(light, 128))
        return fragment.bold

    assert is_bold("1")
    assert not is_bold("2024")


def test_several_lines_of_several_words_mark_a_column_behind_a_narrow_gutter():
    def is_parted(right):
        return "oats and rye" in read(lines(["oats and rye"] * len(right)), lines(right, 134))

    assert is_parted(["to the mill"] * 4)
    assert not is_parted(["to the mill"] * 3)
    assert not is_parted(["the mill"] * 4)


def test_a_short_small_scrap_that_reaches_into_a_line_is_its_index():
    def count(scrap, size):
        return len(lines_of(fragments_of(line("the sum"), line(scrap, 106, 107, size))))

    assert count("i<10", 8) == 1
    assert count("i<100", 8) == 2
    assert count("i<10", 9) == 2
