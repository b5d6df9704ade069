import pytest

from tests.layout.typeset import finished, line, lines, sheet_of, texts


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("☑ Oats ☐ Rye", "☒ Oats ☐ Rye"),
        ("☒Oats □Rye", "☒ Oats ☐ Rye"),
        ("□ Oats", "□ Oats"),
        ("Rolled oats ☒ Winter rye ☐", "☒ Rolled oats ☐ Winter rye"),
        ("Do you smoke? ☐ Yes ☒ No", "Do you smoke? ☐ Yes ☒ No"),
        ("Do you smoke? Yes ☐ No ☒", "Do you smoke? ☐ Yes ☒ No"),
        ("Do you smoke Yes☐ No☒", "Do you smoke ☐ Yes ☒ No"),
        ("Oats ☐ ☒ ☐", "Oats ☐ ☒ ☐"),
    ],
)
def test_box_stands_before_its_label(printed, read):
    assert texts(finished(line(printed, y=300))) == [read]


def test_box_after_a_label_that_wraps_stands_before_its_first_line():
    words = lines(["Tick here if the mill has taken on more than", "nine hands in the year . . . . ☒"], y=300)
    assert texts(finished(words))[0].startswith("☒ Tick here if the mill has taken on more than nine hands")


def test_box_with_a_cell_to_itself_stays_there():
    rows = [("Task", "Done"), ("Sow", "☒"), ("Reap", "☐")]
    words = [
        w for n, (a, b) in enumerate(rows) for w in line(a, 75, 303 + 16 * n) + line(b, 125, 303 + 16 * n)
    ]
    rulings = [(70, y, 160, y) for y in range(300, 349, 16)] + [(x, 300, x, 348) for x in (70, 120, 160)]
    assert texts(finished(sheet_of(words, rulings=rulings))) == ["Task\tDone\nSow\t☒\nReap\t☐"]
