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
