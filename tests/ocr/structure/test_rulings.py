import numpy as np
import pytest
from PIL import Image, ImageFilter

from oatmill.ocr.structure.drawing import find_drawing
from tests.ocr.structure.pictures import SCALE, changed_pixels, drawing_of, in_points, line, picture
from tests.pdfs import show


@pytest.mark.parametrize(
    ("style", "rise"),
    [("0.1 w", 0), ("2 w", 0), ("0.85 G", 0), ("[3 1.5] 0 d", 0), ("0.5 w [0.6 0.6] 0 d", 0), ("0.5 w", 3)],
    ids=["thin", "thick", "faint", "dashed", "dotted", "slanted"],
)
def test_ruling_is_found_and_taken_out(style, rise):
    drawing = drawing_of(line(20, 100 - rise / 2, 300, 100 + rise / 2, style))
    assert list(map(in_points, drawing.rulings)) == [pytest.approx((20, 100, 300, 100), abs=2)]
    assert np.asarray(drawing.writing)[200:].min() > 230


@pytest.mark.parametrize(
    "content",
    [
        show("oats — barley — rye", 20, 100, 10),
        show("Oats " + "." * 60 + " 12", 20, 100, 10),
        show("TITLE HILL", 20, 60, 48),
        show("TITLE HILL", 20, 60, 40, "B"),
        show("minimum illumination limit", 20, 100, 10, "C"),
    ],
    ids=["dashes", "leader", "headline", "bold headline", "serifs"],
)
def test_print_is_no_ruling(content):
    drawing = drawing_of(content)
    assert (drawing.rulings, drawing.shades, drawing.boxes) == ([], [], [])
    assert drawing.writing.tobytes() == picture(content).tobytes()


def test_headstroke_that_letters_hang_from_is_no_ruling():
    stems = "".join(line(x, 100, x, 93, "1.2 w") for x in range(22, 60, 4))
    assert drawing_of(line(20, 100, 60, 100) + stems).rulings == []


def test_short_sides_of_cells_meet_the_rulings():
    sides = "".join(line(x, 100, x, 114) for x in (20, 150, 300))
    top, bottom, *uprights = drawing_of(line(20, 100, 300, 100) + line(20, 114, 300, 114) + sides).rulings
    assert sorted(x / SCALE for x, *_ in uprights) == pytest.approx([20, 150, 300], abs=1)
    assert {(side[1], side[3]) for side in uprights} == {tuple(sorted((top[1], bottom[1])))}


def test_descenders_that_cross_an_underline_stay_whole():
    text = show("gypsy jugglers pay jolly guy", 20, 100, 14)
    writing = drawing_of(text + line(15, 98.6, 300, 98.6, "0.4 w")).writing
    letters = np.asarray(picture(text)) < 60
    assert np.count_nonzero(letters & (np.asarray(writing) > 128)) < 0.02 * np.count_nonzero(letters[200:])
    assert changed_pixels(writing, picture(text)) < changed_pixels(picture(text), picture("")) / 10


def test_grain_is_no_ruling():
    grey = np.array(picture(""))
    grey[200:400] = np.random.default_rng(1).integers(150, 256, grey[200:400].shape)
    assert [r for r in find_drawing(Image.fromarray(grey)).rulings if 215 < r[1] < 385] == []


def test_edge_and_fold_of_the_paper_are_no_rulings():
    assert drawing_of(line(4, 5, 4, 195) + line(4, 4, 300, 4) + line(290, 2, 290, 198)).rulings == []
    assert drawing_of(line(30, 5, 30, 100)).rulings == []


def test_table_that_fills_the_picture_keeps_its_frame_and_columns():
    uprights = line(4, 4, 4, 198) + line(290, 4, 290, 198)
    assert len(drawing_of(uprights + line(4, 4, 290, 4) + line(4, 100, 290, 100)).rulings) == 4


def test_tops_of_italic_letters_that_run_together_are_no_ruling():
    strokes = "".join(line(x, 100, x - 4, 98) for x in range(26, 50, 3))
    assert drawing_of(line(22, 100, 50, 100) + strokes).rulings == []
    assert len(drawing_of(line(22, 100, 50, 100)).rulings) == 1


@pytest.mark.parametrize("is_ruled", [False, True])
def test_margin_of_a_narrow_shade_is_no_ruling_but_a_line_along_it_is(is_ruled):
    content = " q 0.89 g 20 96.5 280 13 re f Q " + show("2020 Notes of 10.0 billion", 22, 100, 10)
    drawing = drawing_of(content + line(20, 96.5, 300, 96.5) * is_ruled)
    assert list(map(in_points, drawing.rulings)) == [pytest.approx((20, 96.5, 300, 96.5), abs=2)] * is_ruled


@pytest.mark.parametrize(("height", "shapes"), [(40, 0), (32, 1)], ids=["shaded cell", "bar"])
def test_pale_box_from_ruling_to_ruling_is_no_figure(height, shapes):
    content = f" q 0.7 g 100 80 10 {height} re f Q " + line(20, 80, 300, 80) + line(20, 120, 300, 120)
    assert len(drawing_of(content).shapes) == shapes


def test_blurred_small_print_is_no_ruling_but_a_double_line_is():
    content = (
        show("Foreign province/county common name", 20, 130, 4.5)
        + line(20, 100, 300, 100)
        + line(20, 101.4, 300, 101.4)
    )
    rulings = find_drawing(picture(content).filter(ImageFilter.GaussianBlur(1))).rulings
    assert {round(in_points(ruling)[1] / 10) for ruling in rulings} == {10}
