"""How much a region must look like a table, and how little like a chart."""

from oatmill.layout.tables.validate.charts import is_chart
from oatmill.layout.tables.wording import is_long
from tests.layout.tables.placed import (
    ROW,
    XS,
    boxed,
    level,
    placed,
    region_of,
    rulings_of,
    tables_in,
    upright,
)
from tests.layout.typeset import filler, fragments_of, line, lines, sheet_of

# Only a caption makes a table of these.
WORDS = placed([["Oats", "Sack", "Dry"]] * 4, y=200)


def is_drawn_chart(words, evidence="text", curves=(), rects=()):
    """The region is 250 by 80 points."""
    region = region_of(words, evidence, (70, 98, 320, 178))
    return is_chart(region, rulings_of(rects), sheet_of([], curves=list(curves)))


def square(side):
    return (100, 110, 100 + side, 110 + side)


def has_bars(heights, label="ab"):
    rects = [
        rect for at, height in enumerate(heights) for rect in upright([120 + 50 * at], 178 - height, 178)
    ]
    return is_drawn_chart(placed([[label] * 5] * 3, range(75, 320, 50)), "grid", rects=rects)


def with_figures(figures):
    return tables_in(placed([["Oats", figure] for figure in figures]))


def test_curves_over_a_good_part_of_a_region_make_it_a_chart():
    assert is_drawn_chart(placed([ROW] * 3), curves=[square(45)])
    assert not is_drawn_chart(placed([ROW] * 3), curves=[square(35)])


def test_icons_make_no_chart_however_many_they_are():
    assert is_drawn_chart(placed([ROW] * 3), curves=[square(22)] * 8)
    assert not is_drawn_chart(placed([ROW] * 3), curves=[square(18)] * 8)


def test_a_grid_with_four_like_rows_is_a_table_whatever_is_drawn_on_it():
    assert is_drawn_chart(placed([ROW] * 3), "grid", [square(60)])
    assert not is_drawn_chart(placed([ROW] * 4), "grid", [square(60)])


def test_uprights_of_very_different_lengths_are_bars():
    assert has_bars([80, 50, 44, 38])
    assert not has_bars([80, 74, 68, 62])


def test_bars_make_a_chart_only_where_text_is_sparse():
    assert has_bars([80, 50, 44, 38], label="Wheat")
    assert not has_bars([80, 50, 44, 38], label="Buckwheat")


def test_a_grid_that_is_nearly_empty_is_no_table():
    def is_table(columns):
        xs = range(70, 71 + 60 * columns, 60)
        words = placed([[""] * at + ["Oats", "Sack"] for at in range(columns - 1)], [x + 2 for x in xs])
        return bool(tables_in(words, boxed(xs, range(98, 98 + 14 * columns, 14))))

    assert is_table(6)
    assert not is_table(8)


def test_a_table_without_rulings_has_text_in_most_of_its_cells():
    def is_table(figures):
        body = [["Oats", *("12" if (at + row) % 6 < figures else "" for at in range(6))] for row in range(9)]
        return bool(tables_in(placed([["Crop", *["Year"] * 6], *body], range(72, 500, 60), bold_rows=1)))

    assert is_table(3)
    assert not is_table(2)


def test_titles_with_numbers_that_nearly_all_rise_are_contents():
    assert not with_figures(["1", "3", "5", "8", "7", "12", "15", "18", "21", "30"])
    assert with_figures(["1", "3", "2", "8", "7", "12", "11", "18", "21", "30"])


def test_a_column_is_one_of_figures_if_most_of_its_cells_are():
    assert with_figures(["12.5"] * 9 + ["none"] * 2)
    assert not with_figures(["12.5"] * 6 + ["none"] * 5)


def test_aligned_lines_with_many_relations_are_a_formula():
    def is_table(relations):
        return bool(
            tables_in(
                placed(
                    [[*ROW[:2], "12.5", "a=b" if at < relations else "ab"] for at in range(10)], [*XS, 372]
                )
            )
        )

    assert is_table(6)
    assert not is_table(10)


def test_two_plain_rows_line_up_by_chance():
    assert tables_in(placed([["Oats", "14.5", "12.5"]] * 3))
    assert not tables_in(placed([["Oats", "14.5", "12.5"]] * 2))


def test_the_cells_of_a_column_without_rulings_are_aligned():
    def is_table(shift):
        rows = [
            placed([["Oats", "14.5", "12.5"]], (72, 172 + shift * (at % 2), 272), 100 + 14 * at)
            for at in range(6)
        ]
        return bool(tables_in([word for row in rows for word in row]))

    assert is_table(2)
    assert not is_table(4)


def test_a_caption_speaks_for_a_table_only_from_nearby():
    assert tables_in(line("Table 1: Stock", y=150) + WORDS)
    assert not tables_in(line("Table 1: Stock", y=130) + WORDS)


def test_a_caption_that_speaks_for_a_table_has_three_lines_at_most():
    def is_table(count):
        return bool(
            tables_in(lines(["Table 1: Stock", *[filler(40)] * (count - 1)], y=194 - 12 * count) + WORDS)
        )

    assert is_table(3)
    assert not is_table(4)


def test_a_line_of_running_text_has_several_words_and_some_length():
    found = [
        is_long(*fragments_of(line(text))) for text in (filler(26), filler(22), "Scottish pinhead oatmealers")
    ]
    assert found == [True, False, False]


def test_paragraphs_in_a_frame_are_rows_only_if_rulings_run_most_of_the_way_across():
    def is_table(right):
        words = placed([[filler(30, "Oats")] * 2] * 4, (72, 232), pitch=20)
        ragged = [rect for at in range(3) for rect in level([115 + 20 * at], 70, right - 15 * at)]
        return bool(tables_in(words, boxed([70, 225, 470], [95, 175]) + ragged))

    assert is_table(440)
    assert not is_table(370)


def test_a_shape_around_the_whole_region_is_its_frame():
    assert not is_drawn_chart(placed([ROW] * 3), curves=[(70, 98, 310, 178)])
    assert is_drawn_chart(placed([ROW] * 3), curves=[(70, 98, 270, 178)])


def test_a_grid_without_a_word_is_a_table_only_if_it_is_nearly_full():
    def is_table(blanks):
        figures = [["" if row < blanks else "12", "34", "56"] for row in range(4)]
        return bool(tables_in(placed(figures), boxed([70, 160, 260, 300], range(98, 155, 14))))

    assert is_table(blanks=1)
    assert not is_table(blanks=2)
