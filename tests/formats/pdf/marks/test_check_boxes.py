import pytest

import oatmill
from oatmill.formats.pdf.marks.typed_boxes import tick_typed_boxes
from tests.layout.typeset import line, sheet_of
from tests.pdfs import add_image, content_pdf, picture_of, show

LABELS = ["Quarter plot", "Half plot", "Full plot"]
ANSWER = "☐ Quarter plot ☒ Half plot ☐ Full plot"


def circle(radius, paint, x=5, y=5):
    r, k = radius, 0.552 * radius
    arcs = [(r, k, k, r, 0, r), (-k, r, -r, k, -r, 0), (-r, -k, -k, -r, 0, -r), (k, -r, r, -k, r, 0)]
    curves = " ".join(" ".join(f"{one:.2f}" for one in arc) + " c" for arc in arcs)
    return f"q 1 0 0 1 {x} {y} cm {r} 0 m {curves} {paint} Q "


SQUARE = "0 0 10 10 re S "
FRAMES = {
    "square": SQUARE,
    "four lines": "0 0 m 10 0 l S 10 0 m 10 10 l S 10 10 m 0 10 l S 0 10 m 0 0 l S ",
    "four thin boxes": "0 0 10 .5 re f 0 9.5 10 .5 re f 0 0 .5 10 re f 9.5 0 .5 10 re f ",
    "ring": "0 0 10 10 re .7 .7 8.6 8.6 re f* ",
    "two fills": "0 0 10 10 re f 1 g .7 .7 8.6 8.6 re f 0 g ",
    "rounded": "2 0 m 8 0 l 9 0 10 1 10 2 c 10 8 l 10 9 9 10 8 10 c 2 10 l 1 10 0 9 0 8 c 0 2 l 0 1 1 0 2 0 c S ",
    "circle": circle(5, "S"),
    "tall": "1.5 -1 7 12 re S ",
    "tinted": ".9 g 0 0 10 10 re B 0 g ",
}
CROSS = "1 1 m 9 9 l S 1 9 m 9 1 l S "
TICKS = {
    "cross": CROSS,
    "tick": "2 5 m 4.5 2 l 13 14 l S ",
    "dot": circle(2, "f"),
    "fill": "0 0 10 10 re f ",
    "typed": show("X", 2, 2, size=9),
}


def at(x, y, shapes):
    return f"q .7 w 1 0 0 1 {x} {y} cm {shapes} Q "


def form(marks, x=72, label_x=90):
    return "".join(
        at(x, 700 - 20 * n, mark) + show(LABELS[n], label_x, 701 - 20 * n) for n, mark in enumerate(marks)
    )


def text_of(content):
    return " ".join(oatmill.extract(content_pdf(content), exports=["text"]).text().split())


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_drawn_box_reads_before_its_label(frame):
    assert text_of(form([frame, frame + CROSS, frame])) == ANSWER


@pytest.mark.parametrize("tick", TICKS.values(), ids=TICKS)
def test_any_mark_in_a_box_ticks_it(tick):
    assert text_of(form([SQUARE, SQUARE + tick, SQUARE])) == ANSWER


@pytest.mark.parametrize("x", [150, 400])
def test_box_on_the_right_reads_before_its_label(x):
    assert text_of(form([SQUARE, SQUARE + CROSS, SQUARE], x=x, label_x=72)) == ANSWER


def test_white_cross_ticks_nothing():
    assert text_of(form([SQUARE + "1 G " + CROSS, SQUARE + CROSS, SQUARE])) == ANSWER


def test_lone_box_is_read_and_keeps_its_state_in_markdown():
    assert oatmill.extract(content_pdf(form([SQUARE + CROSS]))).markdown() == "- ☒ Quarter plot\n"


BARS = "".join(f"{200 + 30 * n} 640 20 {40 + 15 * n} re f " for n in range(3))
HATCH = SQUARE + "".join(f"0 {y} m 10 {y} l S " for y in (1.6, 3.3, 5, 6.7, 8.4))
TABLE = "".join(f"72 {y} m 200 {y} l S " for y in (712, 698, 684)) + "".join(
    f"{x} 684 m {x} 712 l S " for x in (72, 86, 200)
)


@pytest.mark.parametrize(
    "content",
    [
        form([f"{grey} g 0 0 10 10 re B 0 g " for grey in (1, 0.6, 0.2)]),
        form([SQUARE, "0 0 10 10 re B "]) + BARS,
        form([HATCH, HATCH]),
        form(["0 0 10 10 re f "] * 3),
        form([circle(2, "S")] * 3),
        form([circle(5, "S") + CROSS] * 3),
        form([SQUARE + show(str(n), 2, 2, size=9) for n in range(3)]),
        form([SQUARE + "-8 5 m 18 5 l S "] * 3, label_x=96),
        show("Postcode", 20, 701) + "".join(at(72 + 12 * n, 700, SQUARE) for n in range(6)),
        TABLE + show("Oats", 90, 701) + show("Rye", 90, 687),
        show("This ends the proof.", 72, 701) + at(190, 700, SQUARE),
        show("Yield", 72, 701) + "".join(at(110 + 37 * n, 700 - 23 * n, SQUARE) for n in range(6)),
    ],
    ids=[
        "legend",
        "legend by bars",
        "hatching",
        "square bullets",
        "hollow bullets",
        "icons",
        "numbers",
        "markers on lines",
        "comb",
        "cells",
        "end of proof",
        "scatter",
    ],
)
def test_shape_with_another_job_is_no_check_box(content):
    assert not set(text_of(content)) & set("☐☒")


def test_tick_over_a_typed_box_ticks_that_box_alone():
    cross, tick = line("X", x=73, y=120), line("✓", x=72, y=140)
    words = [word for y in (100, 120, 140, 160) for word in line("☐ Oats", y=y)]
    sheet = sheet_of([*words, *cross, *tick], curves=[(72, 97, 84, 109), (40, 60, 300, 400)])
    tick_typed_boxes(sheet)
    assert [word.text for word in sheet.words if word.text != "Oats"] == ["☒", "☒", "☒", "☐"]


def pictured(*drawings):
    """A picture of each drawing, with a margin, before each label."""

    def add(pdf):
        for n, drawing in enumerate(drawings):
            page = content_pdf(at(2, 2, drawing), MediaBox=[0, 0, 14, 14])
            add_image(pdf, pdf.pages[0], f"P{n}", picture_of(page, 300))

    marks = [f"14 0 0 14 -2 -2 cm /P{n} Do" for n in range(len(drawings))]
    return oatmill.extract(content_pdf(form(marks), edit=add), use_ocr=False).text()


def test_picture_of_a_box_is_a_check_box():
    assert " ".join(pictured(SQUARE, SQUARE + CROSS, SQUARE).split()) == ANSWER


def test_icons_are_no_check_boxes():
    badge = "0 0 10 10 re f 1 g " + circle(2, "f")
    assert " ".join(pictured(badge, circle(5, "S"), badge).split()) == " ".join(LABELS)


@pytest.mark.parametrize(("scale", "expected"), [(1.2, "☒ Pay by card"), (2.15, "Pay by card")])
def test_lone_frame_with_a_drawing_is_an_icon_if_it_dwarfs_its_label(scale, expected):
    drawn = f"q .5 w {scale} 0 0 {scale} 72 {703 - 5 * scale} cm {SQUARE}{CROSS} Q "
    pdf = content_pdf(drawn + show("Pay by card", 78 + 10 * scale, 700, size=10))
    assert oatmill.extract(pdf).text().strip() == expected
