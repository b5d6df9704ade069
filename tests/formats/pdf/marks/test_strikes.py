import pikepdf
import pytest
from pikepdf import Dictionary, Name

import oatmill
from tests.pdfs import content_pdf, show

# In 12-point Helvetica from x = 72, "not" runs from 98 to 114.7, "un" from 134.7 to 148, and the line to
# 157.4.
SENTENCE = show("may not be unfit")


def line(left, right, y, width=0.6):
    return f"{width} w {left} {y} m {right} {y} l S "


def text_of(content, **page_keys):
    return " ".join(oatmill.extract(content_pdf(content, **page_keys), exports=["text"]).text().split())


@pytest.mark.parametrize(
    "strike",
    [
        line(98, 114.7, 723.5),
        line(98, 118, 723, width=0),
        "1 0 0 rg 98 723 16.7 0.6 re f ",
        line(98, 114.7, 722.5) + line(98, 114.7, 724.5),
        "98 722.5 m 114.7 722.5 l 98 724.5 m 114.7 724.5 l S ",
        line(98, 104.7, 723.5) + line(104.7, 111.4, 723.5) + line(111.4, 114.7, 723.5),
        "q 16.7 0 0 0.5 98 723 cm BI /IM true /W 1 /H 1 ID \0 EI Q ",
    ],
    ids=["line", "hairline", "thin box", "double", "double in one path", "by letter", "picture"],
)
def test_word_with_a_line_through_it_is_struck(strike):
    assert text_of(SENTENCE + strike) == "may ~~not~~ be unfit"


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_part_of_a_word_is_struck_however_the_page_is_turned(turn):
    assert text_of(SENTENCE + line(134.7, 148, 723.5), Rotate=turn) == "may not be ~~un~~fit"


def test_lone_comma_is_struck():
    assert (
        text_of(show("oats") + show(",", x=94.7) + show("rye", x=101.4) + line(94.7, 98, 723.5))
        == "oats~~,~~ rye"
    )


def test_strike_runs_on_over_a_broken_word_and_leaves_the_record_alone():
    lines = show("The permit is trans-") + show("ferred at once.", y=706)
    result = oatmill.extract(
        content_pdf(lines + line(144.7, 175.4, 723.5) + line(72, 103.4, 709.5)), exports=["text", "oats"]
    )
    assert result.text() == "The permit is ~~transferred~~ at once.\n"
    assert [block["text"].rstrip("-") for block in result.records()[0]["blocks"]] == [
        "The permit is trans",
        "ferred at once.",
    ]


@pytest.mark.parametrize(("flags", "text"), [(4, "may ~~not~~ be unfit"), (2, "may not be unfit")])
def test_strike_out_annotation_counts_unless_it_is_hidden(flags, text):
    quad = [98, 731, 114.7, 731, 98, 717, 114.7, 717]
    note = Dictionary(Subtype=Name.StrikeOut, Rect=[60, 700, 200, 740], QuadPoints=quad, F=flags)
    assert text_of(SENTENCE, Annots=pikepdf.Array([note])) == text


@pytest.mark.parametrize(
    "content",
    [
        SENTENCE + line(72, 157, 718.5),
        SENTENCE + line(72, 157, 729.5),
        SENTENCE + line(160, 400, 723.5) + show("12", x=403),
        line(60, 170, 723.5) + "1 g 70 716 90 16 re f 0 g " + SENTENCE,
        "1 G " + line(98, 114.7, 723.5) + SENTENCE,
        "1 1 0 rg 98 721 16.7 5 re f 0 g " + SENTENCE,
        "".join(line(60, 200, y) for y in (663.5, 693.5, 723.5)) + SENTENCE,
        line(60, 400, 723.5) + show("42.5", x=150) + show("61.0", x=250),
        show("Name:", x=30, y=723) + line(68, 200, 722.5) + SENTENCE,
        show("a =") + line(94, 106, 723) + show("12", x=95, y=725, size=8) + show("34", x=95, y=715, size=8),
    ],
    ids=[
        "underline",
        "overline",
        "leader",
        "behind a label",
        "white",
        "highlight",
        "grid",
        "chart",
        "blank",
        "fraction",
    ],
)
def test_line_with_another_job_is_no_strike(content):
    assert "~" not in text_of(content)


def test_bar_of_a_fraction_that_touches_its_factor_is_no_strike():
    parts = show("az+b", x=79, y=725, size=8) + show("cz+d", x=79, y=715.5, size=8)
    assert "~" not in text_of(show("a") + parts + line(78.7, 97, 723))


def test_signature_line_through_its_cross_strikes_no_small_print_above_it():
    small = show("I have read all of the terms and agree to them", x=100, y=727, size=7)
    assert "~" not in text_of(show("X", size=16) + small + line(71, 260, 723))


def test_struck_row_stays_one_row_of_its_table():
    rows = [("Item", "Price"), ("Rolled oats", "12.00"), ("Winter rye", "4.00"), ("Wheat", "5.00")]
    grid = "".join(line(70, 230, 714 - 18 * n) for n in range(5))
    grid += "".join(f"{x} 714 m {x} 642 l S " for x in (70, 160, 230))
    cells = "".join(show(a, 74, 701 - 18 * n) + show(b, 164, 701 - 18 * n) for n, (a, b) in enumerate(rows))
    markdown = oatmill.extract(content_pdf(grid + cells + line(70, 230, 668.5))).markdown()
    assert markdown.splitlines()[2:] == [
        "| Rolled oats | 12.00 |",
        "| ~~Winter rye~~ | ~~4.00~~ |",
        "| Wheat | 5.00 |",
    ]
