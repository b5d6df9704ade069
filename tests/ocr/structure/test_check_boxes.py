import pytest

from tests.ocr.structure.pictures import changed_pixels, drawing_of, line, picture
from tests.pdfs import show

BOX, LABEL = " 0.6 w 40 100 10 10 re S ", show("Paid", 55, 101, 10)
MARKS = {
    "cross": line(40, 100, 50, 110) + line(40, 110, 50, 100),
    "typed x": show("X", 42.3, 102.2, 8),
    "tick": " 42 105 m 44.5 102 l 48 108 l S ",
    "long tick": " 42 105 m 44.5 102 l 52 113 l S ",
    "blot": " 42.5 102.5 5 5 re f ",
}


def states(content, languages="eng"):
    return [box.is_ticked for box in drawing_of(content, languages).boxes]


@pytest.mark.parametrize("mark", [None, *MARKS])
def test_box_is_found_with_its_state_and_taken_out(mark):
    drawing = drawing_of(BOX + LABEL + MARKS.get(mark, ""))
    assert [box.is_ticked for box in drawing.boxes] == [mark is not None]
    assert changed_pixels(drawing.writing, picture(LABEL)) == 0


def test_speck_is_no_tick():
    assert states(BOX + LABEL + " 44 104 0.8 0.8 re f ") == [False]


def test_box_may_stand_on_a_ruling():
    assert states(" 0.6 w 40 100 12 12 re S " + line(20, 100, 300, 100)) == [False]


@pytest.mark.parametrize("font", ["F", "B", "C"])
@pytest.mark.parametrize("size", [8, 10, 14, 24])
def test_round_letter_is_no_box(font, size):
    assert states(show("O  D  0  Q  o  B  8  9  DO", 20, 100, size, font)) == []


def test_square_bowl_with_a_stem_is_no_box():
    assert states(" 0.8 w 40 100 12 12 re S " + line(40, 100, 40, 94, "0.8 w")) == []


def test_cells_of_a_comb_are_no_boxes():
    assert states("".join(f" 0.6 w {x} 100 12 12 re S " for x in range(40, 100, 12))) == []


def test_framed_digit_is_no_tick():
    assert states(" 0.6 w 40 100 14 14 re S " + show("3", 44, 103.5, 10)) == []


def test_black_square_is_ticked_only_beside_empty_boxes_of_its_size():
    black = " 139.7 99.7 10.6 10.6 re f "
    assert (states(black), states(black + BOX)) == ([], [False, True])


def test_square_that_touches_a_word_may_be_a_letter_in_some_scripts():
    content = " 0.6 w 40 100 13 13 re S " + show("NH", 53.6, 101, 14)
    assert (states(content), states(content, "chi_sim")) == ([False], [])


def test_small_crossed_square_is_a_box_only_beside_an_empty_one():
    crossed = " 0.4 w 40 100 6 6 re S " + line(40, 100, 46, 106) + line(40, 106, 46, 100)
    assert (states(crossed), sorted(states(crossed + " 140 100 6 6 re S "))) == ([], [False, True])


def ring(x, y, radius=5.5, paint="S"):
    r, k = radius, 0.5523 * radius
    arcs = [(r, k, k, r, 0, r), (-k, r, -r, k, -r, 0), (-r, -k, -k, -r, 0, -r), (k, -r, r, -k, r, 0)]
    curves = (" ".join(f"{(x, y)[at % 2] + step:.2f}" for at, step in enumerate(arc)) + " c" for arc in arcs)
    return f" 0.8 w {x + r} {y} m {' '.join(curves)} {paint} "


def shadowed(x, y):
    return f" 0.6 w {x} {y} 6.5 6.5 re S {x + 1} {y - 1.6} 7 1.6 re {x + 6.5} {y - 1} 1.6 6.5 re f "


def test_tall_box_is_found_and_ticked_beside_an_empty_one():
    crossed = " 0.6 w 40 100 7 12 re S " + line(40, 100, 47, 112) + line(40, 112, 47, 100)
    assert (states(crossed), sorted(states(crossed + " 140 100 7 12 re S "))) == ([], [False, True])


def test_round_buttons_are_found_with_their_state_and_taken_out():
    labels = show("Own", 52, 101, 10) + show("Rent", 52, 90, 10)
    drawing = drawing_of(ring(40, 104) + ring(40, 93) + ring(40, 104, 3, "f") + labels)
    assert [box.is_ticked for box in sorted(drawing.boxes, key=lambda box: box.bounds[1])] == [True, False]
    assert changed_pixels(drawing.writing, picture(labels)) == 0


@pytest.mark.parametrize(
    "content",
    [
        ring(40, 104) + show("Own", 52, 101, 10),
        ring(40, 104, 2.5) + ring(40, 84, 2.5),
        ring(40, 104) + show("3", 37.8, 101.2, 8) + ring(40, 84) + show("8", 37.8, 81.2, 8),
        show("H", 20, 98, 17) + ring(42, 104) + ring(58, 104) + show("H", 68, 98, 17),
    ],
    ids=["one ring", "hollow bullets", "circled digits", "spaced headline"],
)
def test_other_rings_are_no_buttons(content):
    assert states(content) == []


def test_shadowed_boxes_are_known_by_their_number_and_may_be_ticked_by_hand():
    three = shadowed(40, 100) + shadowed(80, 100) + shadowed(120, 100)
    ticked = shadowed(160, 100) + " 1.2 w 158.5 105 m 163 101.5 l 169 110.5 l S "
    assert (states(shadowed(40, 100)), sorted(states(three + ticked))) == ([], [False, False, False, True])


@pytest.mark.parametrize("size", [14, 16, 18, 20])
def test_heavy_letters_of_a_headline_are_no_boxes_beside_real_ones(size):
    assert states(BOX + LABEL + show("Union Loan DB8 bound", 20, 130, size, "B")) == [False]


def test_small_digit_in_a_large_frame_stays_and_its_frame_goes():
    digit = show("9", 47, 106, 9)
    drawing = drawing_of(" 0.6 w 40 100 20 19 re S " + digit)
    assert (drawing.boxes, changed_pixels(drawing.writing, picture(digit))) == ([], 0)


@pytest.mark.parametrize(("mark", "is_ticked"), [(show("X", 47, 106, 9), True), (" 49 109 1 1 re f ", False)])
def test_small_cross_ticks_a_large_box_and_a_speck_does_not(mark, is_ticked):
    assert states(" 0.6 w 40 100 20 19 re S " + mark) == [is_ticked]
