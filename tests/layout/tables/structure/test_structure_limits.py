"""What is enough to part a table's bands, columns, header levels and rows."""

from oatmill.layout.tables.structure.bands import region_to_bands
from oatmill.layout.tables.structure.columns import lines_to_edges
from oatmill.layout.tables.structure.entries import line_to_entries
from oatmill.layout.tables.structure.header import header_levels
from oatmill.layout.tables.structure.wrapped_rows import lines_to_rows
from tests.layout.tables.drawn import split
from tests.layout.tables.placed import (
    ROW,
    boxed,
    level,
    placed,
    region_of,
    rulings_of,
    tables_in,
    text_lines,
    upright,
)
from tests.layout.typeset import line, lines, sheet_of, texts

TWO_ROWS = placed([ROW] * 2, pitch=30)


def bands(words, rects=(), evidence="text"):
    return region_to_bands(region_of(words, evidence), rulings_of(rects))


def edge_count(words, rects=()):
    region = region_of(words)
    return len(lines_to_edges(region.lines, rulings_of(rects).vertical))


def entries(words, edge=160):
    return [line_to_entries(row, [edge]) for row in text_lines(words)]


def test_an_underline_is_close_under_its_word():
    assert len(bands(TWO_ROWS, level([112], 72, 92))) == 1
    assert len(bands(TWO_ROWS, level([113], 72, 92))) == 2


def test_an_underline_ends_with_its_word():
    assert len(bands(TWO_ROWS, level([111], 72, 94))) == 1
    assert len(bands(TWO_ROWS, level([111], 72, 96))) == 2


def test_a_ruling_across_the_table_is_no_underline_even_of_a_line_as_long():
    def count(letters):
        return len(bands(line("o" * letters) + placed([ROW], y=130), level([111], 72, 72 + 5 * letters)))

    assert count(34) == 1
    assert count(40) == 2


def test_close_rulings_have_no_empty_row_between_them():
    assert len(bands(TWO_ROWS, level([115, 120]), "grid")) == 2
    assert len(bands(TWO_ROWS, level([115, 123]), "grid")) == 3


def test_figures_with_more_than_a_space_between_them_are_two_cells():
    assert texts(bands(line("12.5 13.5", space=0.45))[0].lines[0]) == ["12.5", "13.5"]
    assert texts(bands(line("12.5 13.5", space=0.3))[0].lines[0]) == ["12.5 13.5"]


def test_text_may_poke_over_an_edge_without_spanning_it():
    assert [entry.last for entry in entries(line("Oats", 144))[0]] == [0]
    assert [entry.last for entry in entries(line("Oats", 146))[0]] == [1]


def test_a_gap_on_an_edge_parts_cells_if_it_is_wide_and_wider_than_the_spaces():
    def count(gap, space):
        return len(entries(line("Oats", 138) + line("in sacks", 158 + gap, space=space))[0])

    assert count(gap=5, space=0.2) == 2
    assert count(gap=4, space=0.2) == 1
    assert count(gap=6, space=0.5) == 1


def test_the_columns_that_white_parts_are_bounded():
    assert edge_count(lines(["ab " * 60] * 3, space=2)) == 59
    assert edge_count(lines(["ab " * 80] * 3, space=2)) == 64


def test_scattered_text_has_only_a_few_columns_for_each_cell_of_its_fullest_line():
    def stairs(steps):
        return edge_count(placed([[""] * at + ["ab", "ab"] for at in range(steps)], range(72, 600, 40)))

    assert stairs(5) == 5
    assert stairs(10) == 6


def test_lines_that_overlap_in_height_stand_in_two_columns():
    assert edge_count(line("Oats") + line("12", 172, 108)) == 1
    assert edge_count(line("Oats") + line("12", 172, 109)) == 0


def test_white_parts_a_ruled_column_only_if_it_runs_through_three_lines():
    assert edge_count(placed([ROW] * 3), upright([160], 98, 140)) == 2
    assert edge_count(placed([ROW] * 2), upright([160], 98, 140)) == 1


def test_header_lines_that_stand_apart_are_two_levels():
    def levels(gap):
        return len(header_levels(entries(line("Yield", 172) + placed([["Field", "tonnes"]], y=110 + gap))))

    assert levels(4) == 1
    assert levels(6) == 2


def test_it_takes_four_like_rows_to_show_that_a_grid_has_no_header():
    def has_header(count):
        rects = boxed([70, 160, 260, 300], range(98, 99 + 14 * count, 14))
        (table,), _ = split(sheet_of(placed([ROW] * count), rulings=rects))
        return table.cells[0].header

    assert has_header(3)
    assert not has_header(4)


def test_extra_space_between_pairs_of_lines_makes_each_pair_a_row():
    def count(gap):
        pair = [["Oats", "Rolled"], ["", "Dried"]]
        return len(
            lines_to_rows(entries(placed(pair, pitch=12) + placed(pair, y=122 + gap, pitch=12)), [90, 90])
        )

    assert count(5) == 2
    assert count(4) == 4


def test_a_line_that_hangs_under_a_full_label_is_the_rest_of_it():
    def count(hang):
        words = placed([["Rolled Scottish", "12"]]) + line("Oats", 72 + hang, 112)
        return len(lines_to_rows(entries(words), [75, 10]))

    assert count(4) == 1
    assert count(2) == 2


def spans_its_group(pitch, off_centre, is_alone=False):
    """A header stands over four columns of figures. Unless it is alone, four more have another."""
    xs = [72, *range(150, 150 + pitch * (4 if is_alone else 8), pitch)]
    name = "O" * (pitch * 3 // 10)
    groups = line(name, xs[2] + 10 - pitch / 4 + off_centre, 86, bold=True)
    groups += [] if is_alone else line(name.lower(), xs[6] + 10 - pitch / 4, 86, bold=True)
    body = placed([["Field", *["Year"] * 8], *[["North", *["12.5"] * 8]] * 4], xs, bold_rows=1)
    (table,) = tables_in(groups + body)
    return (name, 1, 4) in table[0]


def test_a_group_header_spans_the_columns_on_which_it_is_centred_to_within_an_em():
    assert spans_its_group(pitch=50, off_centre=9)
    assert not spans_its_group(pitch=50, off_centre=14)


def test_a_group_header_may_be_further_off_centre_over_wide_columns():
    assert spans_its_group(pitch=110, off_centre=14)
    assert not spans_its_group(pitch=110, off_centre=22)


def test_a_group_header_without_a_rival_may_be_further_off_centre_still():
    assert spans_its_group(pitch=50, off_centre=14, is_alone=True)
    assert not spans_its_group(pitch=50, off_centre=28, is_alone=True)


def test_a_bullet_belongs_to_the_text_close_behind_it():
    assert texts(bands(line("• Oats", space=2))[0].lines[0]) == ["• Oats"]
    assert texts(bands(line("• Oats", space=3))[0].lines[0]) == ["•", "Oats"]
