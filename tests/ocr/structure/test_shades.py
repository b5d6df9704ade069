import numpy as np
import pytest
from PIL import Image

from oatmill.ocr.structure.drawing import find_drawing
from tests.ocr.structure.pictures import changed_pixels, drawing_of, in_points, picture
from tests.pdfs import show

TITLE = show("Deliveries in March", 30, 105, 10, "B")


@pytest.mark.parametrize(("fill", "ink"), [(0.85, 0), (0.2, 1)], ids=["pale", "dark"])
def test_band_is_found_with_its_grey(fill, ink):
    ((rect, colour),) = drawing_of(f" {fill} g 20 100 280 18 re f {ink} g {TITLE}").shades
    assert in_points(rect) == pytest.approx((20, 100, 300, 118), abs=1.5)
    assert colour == round(255 * fill) * 0x010101


def test_light_print_becomes_dark():
    writing = drawing_of(f" 0.2 g 20 100 280 18 re f 1 g {TITLE}").writing
    assert changed_pixels(writing, picture(TITLE)) < 20


def test_redaction_stays_black():
    bar = " 20 100 280 18 re f "
    assert changed_pixels(drawing_of(bar).writing, picture(bar)) == 0


def test_shadow_is_no_shade():
    grey = np.asarray(picture(TITLE))
    light = 1 - 0.4 * np.sin(np.linspace(0, np.pi, len(grey)))[:, None] ** 4
    assert find_drawing(Image.fromarray((grey * light).astype(np.uint8))).shades == []


def test_light_and_dark_print_on_a_panel_of_any_shape_become_dark():
    lower = show("Barley", 30, 50, 10, "B")
    panel = " 0.4 g 20 100 280 30 re 20 30 80 70 re f "
    writing = drawing_of(f"{panel} 0 g {TITLE} 1 g {lower}").writing
    assert changed_pixels(writing, picture(TITLE + lower)) < changed_pixels(picture(TITLE), picture("")) / 10


def test_print_that_fills_a_band_does_not_part_it():
    ((rect, _),) = drawing_of(f" 0.85 g 20 103 280 11 re f 0 g {TITLE}").shades
    assert in_points(rect)[::2] == pytest.approx((20, 300), abs=2)


def test_dark_photograph_with_highlights_stays_dark():
    spots = "".join(f" {40 + 47 * at % 230} {20 + 29 * at % 110} 5 7 re " for at in range(12))
    photograph = f" 20 10 280 140 re f 1 g {spots} f "
    assert changed_pixels(drawing_of(photograph).writing, picture(photograph)) == 0


def test_slanting_band_is_turned_dark_on_white():
    slant = " 1 0.02 0 1 0 0 cm "
    writing = drawing_of(f"{slant} 0.2 g 20 100 280 18 re f 1 g {TITLE}").writing
    assert changed_pixels(writing, picture(slant + TITLE)) < 20


def test_thick_frame_is_no_panel():
    drawing = drawing_of(f" 4 w 20 40 280 100 re S {TITLE}")
    assert np.array_equal(
        np.asarray(drawing.writing)[200:300, 80:800], np.asarray(picture(TITLE))[200:300, 80:800]
    )


def test_pale_shade_is_white_for_the_engine():
    text = show("Net sales 1,250", 30, 100, 10)
    drawing = drawing_of(" q 0.8 g 20 92 280 22 re f Q " + text)
    assert np.median(np.asarray(drawing.writing)[245:295, 60:820]) == 255
    assert changed_pixels(drawing.writing, picture(text)) == 0


def test_tail_that_reaches_the_edge_of_a_dark_band_keeps_its_letter():
    text = show("Applicant Information", 100, 100, 10, "B")
    writing = drawing_of(f" q 0.2 g 20 98.2 280 12 re f 1 g {text} Q ").writing
    above_the_baseline = (0, 250, 880, 277)
    assert changed_pixels(writing.crop(above_the_baseline), picture(text).crop(above_the_baseline)) < 10


@pytest.mark.parametrize(("left", "count"), [(275, 0), (200, 1)], ids=["side bar", "column"])
def test_shade_down_the_papers_edge_is_no_column(left, count):
    assert len(drawing_of(f" q 0.8 g {left} 8 40 156 re f Q ").shades) == count
