"""Where the searches let a table's region begin and end."""

from oatmill.layout.tables.detect.more_columns import runs_on, with_labels, with_more_columns
from oatmill.layout.tables.detect.more_rows import may_be_header, with_more_rows
from oatmill.layout.tables.detect.part_ruled import part_ruled_regions
from oatmill.layout.tables.detect.ruled import ruled_regions
from oatmill.layout.tables.region import FreeText, Region, bounds_of
from tests.layout.tables.placed import (
    ROW,
    boxed,
    level,
    line_counts,
    placed,
    rulings_of,
    tables_in,
    text_lines,
    upright,
)
from tests.layout.typeset import filler, line, lines

# Three rows, from 100 down to 138, and the rulings above, within and below them.
ROWS, RULED = placed([ROW] * 3), level([98, 112, 140])


def part_ruled(words, rects):
    return line_counts(part_ruled_regions, words, rects)


def two_tables(y, between=()):
    """The second has its top ruling at `y`."""
    return part_ruled([*ROWS, *between, *placed([ROW] * 3, y=y + 2)], RULED + level([y, y + 14, y + 42]))


def grown(words):
    """The texts that a table without rulings takes in, from its first line."""
    free = FreeText(text_lines(words))
    seed = Region(bounds_of(free.lines[:1]), "text", free.lines[:1])
    return [fragment.text for row in with_more_rows(seed, free, rulings_of()).lines for fragment in row]


def takes_labels(widen, count, drop=0):
    """Ten rows of figures have `count` labels on their left."""
    figures = placed([["12", "34"]] * 10, (200, 260), pitch=20)
    free = FreeText(text_lines(figures + placed([["Oats"]] * count, y=100 + drop, pitch=20)))
    rect = (195, 95, 280, 300)
    return widen(Region(rect, "text", free.within(rect)), free).rect[0] == 72


def test_rulings_that_nearly_meet_make_a_grid():
    assert line_counts(ruled_regions, ROWS, level([98, 140]) + upright([160], 100.5, 137.5)) == [3]
    assert line_counts(ruled_regions, ROWS, level([98, 140]) + upright([160], 102, 136)) == []


def test_an_upright_close_to_the_frame_divides_no_columns():
    assert line_counts(ruled_regions, ROWS, boxed([50, 60, 300], [98, 140])) == [3]
    assert line_counts(ruled_regions, ROWS, boxed([50, 56, 300], [98, 140])) == []


def test_only_the_longest_uprights_of_graph_paper_are_followed():
    def beside(count):
        return line_counts(
            ruled_regions, ROWS, boxed([70, 160, 300], [98, 140]) + upright(range(0, 3 * count, 3), 400, 700)
        )

    assert beside(280) == [3]
    assert beside(320) == []


def test_a_page_has_a_hundred_tables_at_most():
    tops = range(0, 110 * 60, 60)
    words = [word for top in tops for word in placed([ROW] * 2, y=top + 2)]
    rects = [
        rect for top in tops for rect in level([top, top + 14, top + 28]) + upright([160], top, top + 28)
    ]
    assert len(tables_in(words, rects)) == 100


def test_short_rulings_are_fraction_bars():
    narrow = placed([["Oats", "12"]] * 3, (72, 115))
    assert part_ruled(narrow, level([98, 112, 140], 70, 145)) == [3]
    assert part_ruled(narrow, level([98, 112, 140], 70, 130)) == []


def test_the_rulings_of_one_table_end_nearly_alike():
    def ending_at(*rights):
        return part_ruled(ROWS, [(70, y, right, y) for y, right in zip((98, 112, 140), rights, strict=True)])

    assert ending_at(300, 309, 296) == [3]
    assert ending_at(300, 312, 288) == []


def test_much_white_without_a_ruling_ends_a_table():
    def with_white(white):
        return part_ruled(ROWS + placed([ROW] * 2, y=138 + white), level([98, 112, 164 + white]))

    assert with_white(25) == [5]
    assert with_white(35) == [3]


def test_an_empty_band_parts_two_tables_but_a_double_ruling_does_not():
    assert two_tables(148) == [6]
    assert two_tables(155) == [3, 3]


def test_a_line_with_white_around_it_is_the_next_tables_title():
    title = line("Oats delivered elsewhere", y=146)
    assert two_tables(163, title) == [7]
    assert two_tables(168, title) == [3, 3]


def test_a_sentence_over_most_of_the_width_is_no_row():
    def with_sentence(letters):
        words = ROWS + line(filler(letters, "Oats") + ".", y=142) + placed([ROW], y=156)
        return part_ruled(words, level([98, 112, 168], 70, 370))

    assert with_sentence(28) == [5]
    assert with_sentence(42) == [3]


def takes_band(left, right):
    """Under three ruled rows stands a band with these lines in its two columns."""
    words = ROWS + lines(left, 72, 142) + lines(right, 272, 142)
    return part_ruled(words, level([98, 112, 140, 144 + 12 * len(left)], 70, 450)) == [3 + len(left)]


def test_several_lines_of_prose_side_by_side_are_columns_of_text():
    assert takes_band([filler(30)] * 3, [filler(30)] * 3)
    assert not takes_band([filler(30)] * 4, [filler(30)] * 4)


def test_a_band_is_text_only_if_most_lines_at_its_margin_are_long():
    assert takes_band([filler(30)] * 5 + ["oats"] * 5, [filler(30)] * 10)
    assert not takes_band([filler(30)] * 7 + ["oats"] * 3, [filler(30)] * 10)


def test_paragraphs_that_start_side_by_side_are_a_row_unless_they_are_long():
    opening = filler(30, "Oats")
    assert takes_band([opening] * 12, [opening] * 12)
    assert not takes_band([opening] * 13, [opening] * 13)


def test_a_row_close_under_the_last_ruling_is_the_tables():
    assert part_ruled(ROWS + placed([ROW], y=149), RULED) == [4]
    assert part_ruled(ROWS + placed([ROW], y=152), RULED) == [3]


def test_a_line_that_sticks_out_past_the_rulings_is_not_the_tables():
    assert part_ruled(ROWS + placed([ROW], (58, 172, 272), y=144), RULED) == [4]
    assert part_ruled(ROWS + placed([ROW], (52, 172, 272), y=144), RULED) == [3]


def test_a_line_close_under_the_last_row_is_the_rest_of_a_cell():
    assert "rolled" in grown(ROWS + line("rolled", y=142))
    assert "rolled" not in grown(ROWS + line("rolled", y=144))


def test_a_table_goes_on_after_a_few_lone_labels():
    def goes_on(count):
        return "End" in grown(placed([ROW, *[["Rye"]] * count, ["End", "sack", "12"]], pitch=16))

    assert goes_on(5)
    assert not goes_on(6)


def test_a_table_goes_on_after_many_lines_of_a_tall_cell():
    def goes_on(count):
        return "End" in grown(placed([ROW, *[["", "Rye"]] * count, ["End", "sack", "12"]], pitch=16))

    assert goes_on(20)
    assert not goes_on(21)


def test_figures_may_stand_some_way_past_their_header():
    header = placed([["Item", "Unit", "Count"]])
    assert "12" in grown(header + placed([ROW], (72, 172, 347), y=114))
    assert "12" not in grown(header + placed([ROW], (72, 172, 367), y=114))


def test_a_header_has_four_lines_or_eight_bold_ones():
    def is_header(count, bold):
        return may_be_header(text_lines(placed([ROW] * count, bold_rows=count * bold)))

    assert [is_header(count, bold=False) for count in (4, 5)] == [True, False]
    assert [is_header(count, bold=True) for count in (8, 9)] == [True, False]


def test_a_column_beside_a_table_joins_it_if_most_rows_have_a_line_in_it():
    assert takes_labels(with_more_columns, 7)
    assert not takes_labels(with_more_columns, 4)


def test_a_column_beside_a_table_must_share_its_baselines():
    assert takes_labels(with_more_columns, 10, drop=3)
    assert not takes_labels(with_more_columns, 10, drop=6)


def test_labels_outside_the_rulings_must_stand_beside_nearly_every_row():
    assert takes_labels(with_labels, 9)
    assert not takes_labels(with_labels, 6)


def test_long_lines_are_paragraphs_if_half_of_them_start_in_mid_sentence():
    assert runs_on(text_lines(lines([filler(30)] * 6 + [filler(30, "Oats")] * 4)))
    assert not runs_on(text_lines(lines([filler(30)] * 4 + [filler(30, "Oats")] * 6)))


def test_a_line_in_much_larger_type_is_no_row():
    def is_taken(size):
        return "Rye" in grown(ROWS + line("Rye", 72, 142, size) + line("48", 272, 142, size))

    assert is_taken(12)
    assert not is_taken(14)


def test_a_frame_of_one_column_needs_several_rulings():
    words = lines(["Oats"] * 4, leading=1.4)
    assert line_counts(ruled_regions, words, boxed([70, 300], [98, 112, 126, 140, 154])) == [4]
    assert line_counts(ruled_regions, words, boxed([70, 300], [98, 112, 126, 154])) == []
