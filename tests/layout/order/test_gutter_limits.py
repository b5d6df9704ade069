"""How much evidence a gutter needs.

Lines are 10 points high and 12 apart, and begin with their block's name.
"""

from oatmill.layout.order.columns import into_flows
from oatmill.layout.order.gutters import DrawingOrder
from tests.layout.typeset import filler, fragments_of, has_columns, line, lines, row_by_row


def column(name, x, y=100, count=5, letters=30):
    return lines([filler(letters, name)] * count, x, y)


def order(words):
    """The names in each flow, as in "one | two"."""
    flows, _ = into_flows(fragments_of(words), DrawingOrder(words), 10)
    return " | ".join(" ".join(dict.fromkeys(f.words[0].text for f in flow)) for flow in flows)


def pair(gap=15, y=100, names=("one", "two"), **shape):
    left = column(names[0], 72, y, **shape)
    return left + column(names[1], left[-1].right + gap, y, **shape)


def test_short_lines_need_a_wide_gutter():
    assert order(pair(gap=35, letters=12)) == "one | two"
    assert order(pair(gap=25, letters=12)) == "one two"
    assert order(pair(gap=25, letters=20)) == "one | two"


def test_rows_that_were_drawn_across_need_three_lines_to_be_columns():
    assert order(row_by_row(pair(count=3))) == "one | two"
    assert order(row_by_row(pair(count=2))) == "one two"


def test_rows_that_were_drawn_across_are_columns_only_if_the_second_is_flush():
    def ragged(shift):
        return order(row_by_row(pair(count=1) + column("one", 72, 112) + column("two", 225 + shift, 112)))

    assert ragged(2) == "one | two"
    assert ragged(4) == "one two"


def test_columns_begin_afresh_after_a_long_pause_in_both():
    def paused(space):
        return order(row_by_row(pair() + pair(y=158 + space, names=("six", "ten"))))

    assert paused(45) == "one | two | six | ten"
    assert paused(35) == "one six | two ten"


def test_columns_begin_afresh_after_a_short_pause_if_they_were_drawn_so():
    assert order(pair() + pair(y=165, names=("six", "ten"))) == "one | two | six | ten"
    assert order(pair() + pair(y=163, names=("six", "ten"))) == "one six | two ten"


def test_a_line_or_two_set_apart_above_the_right_column_are_read_first():
    def dated(space, count):
        return order(pair() + column("date", 225, 102 - space - 12 * count, count, letters=10))

    assert dated(space=14, count=2) == "date | one | two"
    assert dated(space=10, count=2) == "one | date two"
    assert dated(space=14, count=4) == "one | date two"


def test_figures_level_with_the_lines_beside_them_are_read_across():
    def beside(figures, drop=0):
        return " | " not in order(
            column("one", 72, count=10) + lines(["12"] * figures + ["tba"] * (10 - figures), 300, 100 + drop)
        )

    assert beside(7)
    assert not beside(5)
    assert beside(7, drop=3.5)
    assert not beside(7, drop=6)


def test_a_quote_is_set_into_columns_only_if_both_go_on_beside_it():
    def quoted(pause):
        y = 158 + pause
        beside = column("one", 72, y, 2, letters=12) + column("two", 305, y, 2, letters=12)
        return order(pair() + beside + column("quote", 170, y, 2, letters=20) + pair(y=y + 24))

    assert quoted(12).endswith("quote")
    assert not quoted(18).endswith("quote")


def test_a_page_has_columns_if_they_are_several_lines_long():
    assert has_columns(pair(count=4))
    assert not has_columns(pair(count=3))


def test_a_page_has_columns_if_they_are_of_similar_width():
    assert has_columns(column("one", 72, letters=50) + column("two", 340, letters=35))
    assert not has_columns(column("one", 72, letters=50) + column("two", 340, letters=25))


def test_a_page_has_columns_if_they_hold_much_of_its_text():
    assert has_columns(pair() + column("wide", 72, 170, count=6, letters=60))
    assert not has_columns(pair() + column("wide", 72, 170, count=10, letters=60))


def test_blocks_within_blocks_are_followed_six_deep():
    def flow_count(depth):
        """Each level is a column beside a title, under which the next level stands."""
        words = []
        for at in range(depth):
            x, y = 72 + 150 * at, 100 + 12 * at
            words += column("side", x, y, count=12 - at, letters=20) + line(
                "t" * 30 * (depth - at), x + 150, y
            )
        return order(words).count("side")

    assert flow_count(5) == 5
    assert flow_count(9) < 9
