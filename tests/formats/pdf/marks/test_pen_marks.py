"""Strikes, ticks and signs as a hand or a drawing program makes them, each beside shapes that are none."""

import pytest
from pikepdf import Dictionary, Name

import oatmill
from tests.pdfs import PROSE, content_pdf, show, show_lines

# "$40" runs from 107.3 to 127.3.
FEE, PLAIN, STRUCK = (
    show("Fee is $40 $65 a year", y=600),
    "Fee is $40 $65 a year",
    "Fee is ~~$40~~ $65 a year",
)
RING = "103 604 m 103 615 131 615 131 604 c 131 593 103 593 103 604 c S"
HIGHLIGHTER = {"BS": Dictionary(W=12), "C": [1, 1, 0], "CA": 0.4}
TICK = "2 5 m 4 2 l 9 9 l S"


def text_of(content, *annotations, **page_keys):
    def edit(pdf):
        pdf.pages[0].Annots = [
            pdf.make_indirect(Dictionary(Rect=[70, 500, 400, 640], **a)) for a in annotations
        ]

    pdf = content_pdf(content, edit=edit, **page_keys)
    return " ".join(oatmill.extract(pdf, exports=["text"], use_ocr=False).text().split())


def at(x, y, shape):
    return f" q 1 0 0 1 {x} {y} cm {shape} Q "


@pytest.mark.parametrize(
    ("shape", "read"),
    [
        ("106 599 m 128 609 l S", STRUCK),
        ("106 599 m 128 609 l 106 609 m 128 599 l S", STRUCK),
        ("106 603 m 112 606 120 601 128 604 c S", STRUCK),
        (show("-----", 107, 600), STRUCK),
        (show("-----", 107, 594), f"{PLAIN} -----"),
        ("1 G 106 599 m 128 609 l S", PLAIN),
        ("106 596 m 128 599 l S", PLAIN),
        ("60 580 m 175 628 l S", PLAIN),
        ("108 599 m 113 609 l S", PLAIN),
        (RING, PLAIN),
        ("2 w 107 603.5 m 127 603.5 l S", STRUCK),
        ("12 w 1 1 0 RG 106 602 m 128 605 l S 0 g" + FEE, PLAIN),
    ],
    ids=[
        "slope",
        "cross",
        "wave",
        "dashes",
        "dashes under",
        "white",
        "under",
        "plot",
        "one sign",
        "ring",
        "thick",
        "highlighter",
    ],
)
def test_sloping_line_or_typed_dashes_strike_the_words_that_they_span(shape, read):
    assert text_of(FEE + shape) == read


@pytest.mark.parametrize("turn", [0, 90])
@pytest.mark.parametrize(
    ("annotation", "read"),
    [
        ({"Subtype": Name.Line, "L": [107, 603.5, 127, 603.5]}, STRUCK),
        ({"Subtype": Name.PolyLine, "Vertices": [130, 602, 118, 604, 109, 605]}, STRUCK),
        ({"Subtype": Name.Ink, "InkList": [[104, 603, 115, 604.5, 133, 603.5]]}, STRUCK),
        ({"Subtype": Name.Ink, "InkList": [[106, 598, 128, 598.5]]}, PLAIN),
        ({"Subtype": Name.Ink, "InkList": [[106, 603, 112, 620, 116, 590, 128, 604]]}, PLAIN),
        ({"Subtype": Name.Line, "L": [107, 603.5, 127, 603.5], "F": 2}, PLAIN),
        ({"Subtype": Name.Ink, "InkList": [[104, 603, 133, 604]], **HIGHLIGHTER}, PLAIN),
    ],
    ids=["line", "polyline", "ink", "underline", "signature", "hidden", "highlighter"],
)
def test_line_that_a_reviewer_draws_through_words_strikes_them(annotation, read, turn):
    assert text_of(FEE, annotation, Rotate=turn) == read


def test_cross_strikes_a_paragraph_but_not_a_placeholder_s_label():
    cross = "72 585 m 370 642 l 72 642 m 370 585 l S"
    assert text_of(show_lines(PROSE, y=630) + cross) == f"~~{' '.join(PROSE)}~~"
    assert text_of(show("Photo of the mill", 180, 610) + cross) == "Photo of the mill"


@pytest.mark.parametrize(
    ("shape", "read"),
    [
        (TICK, "✓ "),
        ("0 5 m 4 1 l 11 9 l 10 10 l 4 3.5 l 1 6 l f", "✓ "),
        ("1 G " + TICK, ""),
        ("0 8 m 5 2 l 10 8 l S", ""),
        ("2 5 m 4 2 l 9 9 l s", ""),
        ("2 5 m 4 2 l 9 9 l f", ""),
        (TICK + " 9 9 m 40 9 l S", ""),
    ],
    ids=["stroked", "filled", "white", "chevron", "triangle", "filled triangle", "radical"],
)
def test_tick_that_is_in_no_box_is_a_word(shape, read):
    assert text_of(at(72, 599, shape) + show("Half plot", 90, 600)) == f"{read}Half plot"


def test_ticks_stay_in_their_cells():
    rules = "".join(f"72 {y} m 300 {y} l " for y in (645, 625, 605, 585))
    rules += "".join(f"{x} 585 m {x} 645 l " for x in (72, 200, 250, 300)) + "S"
    words = show("Item", 76, 631) + show("Yes", 210, 631) + show("No", 260, 631)
    words += show("Brakes", 76, 611) + show("Lights", 76, 591)
    markdown = oatmill.extract(
        content_pdf(rules + words + at(215, 610, TICK) + at(265, 590, TICK))
    ).markdown()
    assert "| Brakes | ✓ |  |\n| Lights |  | ✓ |" in markdown


@pytest.mark.parametrize(
    ("shape", "sign"),
    [
        ("130 603.3 5 0.9 re f", "−"),
        ("0.8 w 129 603.7 m 135 603.7 l S", "−"),
        ("1 g 130 603.3 5 0.9 re f 0 g", ""),
        ("130 599 5 0.9 re f", ""),
        ("122 603.3 5 0.9 re f", ""),
        ("130 603.3 5 0.9 re f 130 560 m 130 640 l S", ""),
        ("122 603.3 5 0.9 re f 130 603.3 5 0.9 re f", ""),
    ],
    ids=["filled", "stroked", "white", "low", "far", "on an axis", "dashed line"],
)
def test_short_line_before_a_number_is_its_minus(shape, sign):
    assert text_of(show("Balance", 72, 600) + shape + show("126.75", 136, 600)) == f"Balance {sign}126.75"


TURNS = ["0 1 -1 0 900 450", "0 -1 1 0 -300 700", "-1 0 0 -1 400 1200"]


@pytest.mark.parametrize("matrix", TURNS)
def test_check_boxes_are_read_in_turned_text(matrix):
    form = "".join(
        at(72, y - 1, "0 0 10 10 re S " + tick) + show(label, 90, y)
        for label, y, tick in (("Oats", 630, ""), ("Rye", 610, TICK))
    )
    text = text_of(show_lines(PROSE, y=300) + f"{matrix} cm" + form)
    assert "☐ Oats" in text
    assert "☒ Rye" in text


@pytest.mark.parametrize("matrix", TURNS)
@pytest.mark.parametrize(("height", "read"), [(603.5, STRUCK), (598, PLAIN)], ids=["strike", "underline"])
def test_turned_word_is_struck(matrix, height, read):
    line = f"0.6 w 107 {height} m 127 {height} l S"
    assert read in text_of(show_lines(PROSE, y=300) + f"{matrix} cm" + FEE + line)


@pytest.mark.parametrize(("x", "read"), [(75.5, "☒ Half plot"), (150, "[ ] Half plot X")])
def test_tick_that_is_typed_into_brackets_ticks_them(x, read):
    assert text_of(show("[  ] Half plot", 72, 600) + show("X", x, 600, 10)) == read
