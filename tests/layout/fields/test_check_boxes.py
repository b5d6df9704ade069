import pytest

from oatmill.geometry import IDENTITY
from oatmill.layout.fields import find_fields
from oatmill.model import Sheet, Style, Word
from tests.layout.fields.found import as_pairs


def ticks(*rows, rulings=()):
    """Each row is typed on a grid of 5 by 14 points."""
    words = []
    for row, line in enumerate(rows):
        column = 0
        for piece in line.split(" "):
            left, top = 5.0 * column, 14.0 * row
            words += [Word(piece, left, top, left + 5 * len(piece), top + 10, Style(10))] * bool(piece)
            column += len(piece) + 1
    return as_pairs(find_fields(Sheet(1, 612, 792, IDENTITY, words, rulings=list(rulings)), []))


@pytest.mark.parametrize(
    "line",
    [
        "☒ Oats   ☐ Rye flour",
        "☒Oats ☐Rye flour",
        "Oats ☒   Rye flour ☐",
        "Grain:  ☒ Oats  ☐ Rye flour",
        "Oats             ☒   Rye flour             ☐",
    ],
)
def test_box_takes_the_label_on_the_side_that_its_row_uses(line):
    assert ticks(line) == [("Oats", True), ("Rye flour", False)]


def test_answer_is_cut_from_its_question():
    assert ticks("Was the sack weighed twice? Yes ☐  No ☒") == [("Yes", False), ("No", True)]


def test_label_of_two_lines_is_whole():
    found = ticks("☒ I have weighed each sack of", "  the delivery", "☐ I have not")
    assert found == [("I have weighed each sack of the delivery", True), ("I have not", False)]


def test_box_after_a_leader_has_the_label_before_it():
    assert ticks("Paid in full ................ ☒") == [("Paid in full", True)]


def test_box_in_a_grid_is_named_by_its_row_and_its_column():
    found = ticks(
        "                         Yes      No",
        "Is it dry?                ☒       ☐",
        "Is it clean?              ☐       ☒",
    )
    assert found == [
        ("Is it dry? Yes", True),
        ("Is it dry? No", False),
        ("Is it clean? Yes", False),
        ("Is it clean? No", True),
    ]


def test_label_of_a_box_may_have_a_value_too():
    assert ticks("☒ Other: Spelt") == [("Other:", True), ("Other:", "Spelt")]


def test_answer_that_wraps_to_the_next_line_keeps_its_own_box():
    question = "Say whether the mill has sent in all of its reports. Yes ☒"
    assert ticks(question, "No ☐") == [("Yes", True), ("No", False)]


@pytest.mark.parametrize("line", ["☑ Oats   ☐ Rye flour", "☑Oats ☐Rye flour", "🗹 Oats   □ Rye flour"])
def test_every_sign_for_a_ticked_box_is_a_field(line):
    assert ticks(line) == [("Oats", True), ("Rye flour", False)]
