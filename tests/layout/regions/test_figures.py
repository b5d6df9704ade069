"""What makes a figure, and which text it takes as its labels. The body is set in 10 points."""

from oatmill.layout.regions.figures import split_off_figures
from oatmill.model import Area, Style
from tests.layout.typeset import filler, finished, fragments_of, line, lines, sheet_of, texts

PLOT = (100, 100, 400, 300)


def figures(*parts, pictures=(), shapes=()):
    sheet = sheet_of([], pictures=list(map(Area, pictures)), shades=[(shape, 0) for shape in shapes])
    return texts(split_off_figures(fragments_of(*parts), sheet, Style(10), [])[0])


def bars(count=6, width=20, gap=5):
    """They stand on one level, at 300."""
    lefts = [100 + at * (width + gap) for at in range(count)]
    return [(left, 200 - 10 * at, left + width, 300) for at, left in enumerate(lefts)]


def is_label(text, **looks):
    return figures(line(text, 110, 150, **looks), pictures=[PLOT]) == [text]


def test_a_figure_is_larger_than_an_icon_and_smaller_than_a_background():
    found = [bool(figures(pictures=[(0, 0, side, side)])) for side in (30, 40, 520, 560)]
    assert found == [False, True, True, False]


def test_a_mosaic_of_pictures_has_no_figures():
    tiles = [(50 * (at % 10), 50 * (at // 10), 50 * (at % 10) + 40, 50 * (at // 10) + 40) for at in range(50)]
    assert len(figures(pictures=tiles[:40])) == 40
    assert not figures(pictures=tiles)


def test_a_drawing_has_several_shapes_close_together():
    assert figures(shapes=bars(6, gap=18))
    assert not figures(shapes=bars(5))
    assert not figures(shapes=bars(6, gap=22))


def test_thin_shapes_are_rulings_and_no_bars():
    assert figures(shapes=bars(width=3, gap=10))
    assert not figures(shapes=bars(width=2, gap=10))


def test_shading_behind_two_columns_of_lines_is_no_drawing():
    def stripes(columns):
        return [
            (x, y, x + 50, y + 18) for x in range(100, 100 + 55 * columns, 55) for y in range(100, 180, 20)
        ]

    assert figures(shapes=stripes(3))
    assert not figures(shapes=stripes(2))


def test_a_long_line_on_a_picture_is_no_label():
    assert is_label("Sacks of oats per year")
    assert not is_label("Sacks of oats that left the mill")
    assert is_label("O" * 38)
    assert not is_label("O" * 42)


def test_a_few_lower_case_words_on_a_picture_go_on_with_a_sentence():
    assert is_label("per year")
    assert not is_label("left the mill")


def test_a_picture_with_much_prose_on_it_is_a_decorated_box():
    labels = lines(["Oats", "Rye", "Barley"] * 3, 110, 110)
    assert figures(labels, line(filler(18), 110, 250), pictures=[PLOT])
    assert not figures(labels, line(filler(28), 110, 250), pictures=[PLOT])


def test_a_charts_title_is_larger_than_its_labels_but_smaller_than_a_pages():
    def has_title(size):
        (figure,) = figures(lines(["Barley"] * 6, 110, 150), line("Yield", 110, 110, size), pictures=[PLOT])
        return "Yield" in figure

    assert has_title(15)
    assert not has_title(17)


def test_words_beside_a_drawing_are_labels_only_in_smaller_type():
    assert figures(line("Harvest", 110, 305, size=9), shapes=bars()) == ["Harvest"]
    assert figures(line("Harvest", 110, 305, size=10), shapes=bars()) == [""]


def test_a_drawing_takes_three_rings_of_labels():
    labels = lines(["2024", "Year", "Oats", "Further"], 110, 305, size=8, leading=2)
    assert figures(labels, shapes=bars()) == ["2024 Year Oats"]


def test_large_type_on_a_picture_is_a_title():
    assert is_label("Oats", size=12)
    assert not is_label("Oats", size=13)


def test_a_panel_of_items_is_no_figure_but_the_chart_beside_them_is():
    bars = [((100 + 30 * at, 380 - 20 * at, 125 + 30 * at, 400), 0x3366CC) for at in range(6)]
    items = ["• Oats are up again", "• Barley is down again", "• Rye is much the same"]
    words = (
        lines(items, 340, 290, leading=2) + line("North", 102, 386, size=7) + line("South", 222, 350, size=7)
    )
    elements = finished(sheet_of(words, shades=[((80, 250, 520, 420), 0xEEEEEE), *bars]))
    assert texts(elements, "list_item") == items
    assert texts(elements, "paragraph") == ["South North"]


def test_the_bold_name_of_a_section_is_no_label():
    assert is_label("Yield by Field", bold=True)
    assert not is_label("Section 2: Hazards", bold=True)
