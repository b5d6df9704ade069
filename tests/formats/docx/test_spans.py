import pytest

import oatmill
from tests.docx import (
    cell,
    docx,
    paragraph,
    row,
    run,
    style,
    table,
)
from tests.formats.docx.reading import texts

UP, DOWN = (f'<w:vertAlign w:val="{side}script"/>' for side in ("super", "sub"))
STRUCK = "<w:strike/>"


def moved(half_points, size=22):
    return f'<w:position w:val="{half_points}"/><w:sz w:val="{size}"/>'


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        (["10", run("-", UP), run("3", UP), " m"], "10⁻³ m"),
        (["H", run("2", DOWN), "O"], "H₂O"),
        (["38", run("7,", UP), run("9", UP)], "38^(7,9)"),
        (["the 21", run("st", UP)], "the 21st"),
        ([run("2", moved(0)), run("16", moved(6))], "2¹⁶"),
        ([run("CO", moved(0)), run("2", moved("-1pt", 14))], "CO₂"),
        ([run("10", moved(-6)), run("5", moved(-6))], "105"),
        ([run("10", moved(0)), run("5", moved(1))], "105"),
        ([run("Total ", moved(0)), run("45", moved(6))], "Total 45"),
        ([run("All of it is small print", UP)], "All of it is small print"),
    ],
)
def test_raised_and_lowered_runs_never_fuse_with_their_neighbours(pieces, text):
    assert texts(paragraph(*pieces)) == [text]


def test_script_comes_through_styles_unless_the_run_turns_it_off():
    styles = style("up", "Up", look=UP) + style("heir", "Heir", "up")
    named, level = '<w:rStyle w:val="heir"/>', '<w:vertAlign w:val="baseline"/>'
    blocks = (
        paragraph("2", run("3", named), run("4", named + level)),
        paragraph(run("2", level), "3", style="heir"),
    )
    assert texts(*blocks, styles=styles) == ["2³4", "2³"]


def test_note_mark_keeps_its_brackets_in_a_raised_run():
    mark = f'<w:r><w:rPr>{UP}</w:rPr><w:footnoteReference w:id="1"/></w:r>'
    assert texts(paragraph("320", mark)) == ["320[1]"]


def test_link_stays_on_its_words_after_a_script_grows():
    link = f'<w:hyperlink r:id="one">{run("list", STRUCK)}</w:hyperlink>'
    data = docx(paragraph("x", run("Q", UP), " see ", link), links={"one": "https://example.org/"})
    (element,) = oatmill.extract(data).pages[0].elements
    assert element.text == "x^(Q) see ~~list~~"
    assert [element.text[link.start : link.end] for link in element.links] == ["list"]


def test_struck_runs_are_marked_once_and_underlined_ones_are_not():
    pieces = (
        "Pets are ",
        run("not ", STRUCK),
        run("ever ", "<w:dstrike/>"),
        run("allowed", '<w:u w:val="single"/>'),
    )
    result = oatmill.extract(docx(paragraph(*pieces)))
    assert result.markdown() == "Pets are ~~not ever~~ allowed\n"
    assert result.records()[0]["blocks"][0]["text"] == "Pets are not ever allowed"


def test_strike_comes_through_styles_and_two_of_them_cancel_out():
    named = '<w:rStyle w:val="word"/>'
    styles = style("word", "Word", look=STRUCK) + style("all", "All", look=STRUCK)
    struck = paragraph("a ", run("b ", named), "c ", run("d", '<w:strike w:val="0"/>'), style="all")
    assert texts(paragraph(run("a", named), " b"), struck, styles=styles) == ["~~a~~ b", "~~a~~ b ~~c~~ d"]


def test_strike_is_kept_in_cells_notes_and_margins():
    priced = table(row("Rent", cell(paragraph(run("900", STRUCK), " 975"))))
    cite = paragraph('<w:r><w:footnoteReference w:id="1"/></w:r>')
    note = f'<w:footnote w:id="1">{paragraph(run("Old", STRUCK))}</w:footnote>'
    section = '<w:sectPr><w:footerReference r:id="footer"/></w:sectPr>'
    assert texts(priced, cite, section, footnotes=note, footer=priced) == [
        "Rent\t~~900~~ 975",
        "[1]",
        "[1] ~~Old~~",
        "Rent",
        "~~900~~ 975",
    ]
