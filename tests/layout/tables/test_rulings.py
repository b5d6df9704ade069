"""From the pieces of lines and the shaded boxes on a sheet to whole rulings."""

from oatmill.layout.tables.rulings import sheet_to_rulings
from tests.layout.tables.placed import level, rulings_of
from tests.layout.typeset import sheet_of


def count(*pieces):
    return len(rulings_of([rect for piece in pieces for rect in piece]).horizontal)


def edges(*boxes):
    sheet = sheet_of([], shades=[(box, 0xCCCCCC) for box in boxes])
    return [y for y, _, _ in sheet_to_rulings(sheet).horizontal]


def test_the_strokes_of_a_double_ruling_are_one():
    assert count(level([100, 101.5])) == 1
    assert count(level([100, 102.5])) == 2


def test_a_ruling_goes_on_after_a_short_break():
    assert count(level([100], 70, 100), level([100], 103, 200)) == 1
    assert count(level([100], 70, 100), level([100], 104, 200)) == 2


def test_a_dash_is_no_ruling():
    assert count(level([100], 70, 77)) == 1
    assert count(level([100], 70, 75)) == 0


def test_a_seam_between_boxes_of_one_colour_is_no_edge():
    assert len(edges((70, 100, 300, 120), (70, 120.3, 300, 140))) == 2
    assert len(edges((70, 100, 300, 120), (70, 120.5, 300, 140))) == 3


def test_shading_that_is_drawn_again_inside_a_recent_box_has_no_edges():
    def has_inner_edge(between):
        others = [(70, 200 + 20 * at, 300, 210 + 20 * at) for at in range(between)]
        return 105 in edges((70, 100, 300, 140), *others, (75, 105, 295, 120))

    assert not has_inner_edge(10)
    assert has_inner_edge(14)


def test_a_shade_over_most_of_the_page_is_its_background():
    assert edges((20, 20, 560, 580)) == [20, 580]
    assert edges((20, 20, 590, 700)) == []
