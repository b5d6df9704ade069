import pytest
from pikepdf import Name

import oatmill
from tests.layout.typeset import texts
from tests.pdfs import PROSE, content_pdf, show, show_lines

PROGRAM = "def total(crates):\n    # 1. weigh\n    kilos  = 0\n\n\n    - crate.tare\nreturn kilos"
OUTPUT = "NAME     SIZE   OWNER\nalpha      12   root\nbeta      345   mill\ngamma       6   root"
BEFORE, AFTER = show_lines(PROSE, y=700), show_lines(PROSE, y=480)


def typed(text, x=84, y=625):
    return "".join(show(row, x, y - 12 * n, 10, "C") for n, row in enumerate(text.split("\n")) if row)


def elements_of(content):
    return oatmill.extract(content_pdf(content), exports=["document"]).document().sections[0].elements


def code_of(content):
    return texts(elements_of(content), "code")


@pytest.mark.parametrize("listing", [PROGRAM, OUTPUT, "pip install oatmill", "mill:\n  hands:\n    - Ann"])
def test_listing_keeps_its_indents_spaces_and_blank_lines(listing):
    elements = elements_of(BEFORE + typed(listing) + AFTER)
    assert [element.kind for element in elements] == ["paragraph", "code", "paragraph"]
    assert elements[1].text == listing


def test_indents_may_be_positions_in_a_shaded_frame():
    rows = [(len(row) - len(row.lstrip()), row.strip()) for row in PROGRAM.split("\n")]
    content = "".join(typed(row, 84 + 6 * indent, 625 - 12 * n) for n, (indent, row) in enumerate(rows))
    assert code_of(".9 g 78 545 400 92 re B 0 g " + BEFORE + content + AFTER) == [PROGRAM]


@pytest.mark.parametrize("x", [60, 75])
def test_line_numbers_are_no_part_of_the_code(x):
    numbers = "".join(show(str(n + 1), x, 625 - 12 * n, 7) for n in range(7))
    elements = elements_of(BEFORE + numbers + typed(PROGRAM) + AFTER)
    assert texts(elements, "code") == [PROGRAM]
    assert texts(elements, "line_number") == ["1 2 3 4 5 6 7"]


def test_listing_in_one_of_two_columns_stays_in_its_column():
    left = show_lines(PROSE, 50, 700, 9) + typed(OUTPUT, 55, 640) + show_lines(PROSE, 50, 580, 9)
    elements = elements_of(left + show_lines(PROSE * 4, 320, 700, 9))
    assert [element.kind for element in elements[:3]] == ["paragraph", "code", "paragraph"]
    assert elements[1].text == OUTPUT


def test_font_with_no_telling_name_is_known_by_its_widths():
    def rename(pdf):
        font = pdf.pages[0].Resources.Font.C
        font.BaseFont, font.FirstChar, font.LastChar, font.Widths = Name("/F7"), 32, 126, [600] * 95

    assert (
        f"```\n{PROGRAM}\n```"
        in oatmill.extract(content_pdf(BEFORE + typed(PROGRAM), edit=rename)).markdown()
    )


FIELDS = [("Name", "Ann Miller"), ("Account", "x_17=b"), ("Town", "oatham")]


@pytest.mark.parametrize(
    "content",
    [
        typed("\n".join(PROSE), y=700) + typed(PROGRAM),
        show("The Oatham Milling Company, River Road", y=740)
        + typed("\n".join(PROSE * 2) + "\n    Yours,\n    Ann", y=700),
        BEFORE + typed("\n".join(PROSE[:2])) + AFTER,
        BEFORE
        + "".join(show(a, 72, 620 - 14 * n) + typed(b, 160, 620 - 14 * n) for n, (a, b) in enumerate(FIELDS)),
        BEFORE
        + "".join(
            show(a, 72, 620 - 26 * n, 7) + typed(b, 72, 608 - 26 * n) for n, (a, b) in enumerate(FIELDS)
        ),
        BEFORE
        + "".join(
            typed(f"--size={n}", 72, 620 - 14 * n) + show(PROSE[n], 160, 620 - 14 * n) for n in range(4)
        ),
        show(PROSE[0][:-1] + " with", y=700) + show("weigh(oats, scale=2)", y=686, font="C") + AFTER,
        BEFORE + typed("https://example.org/?a=b") + AFTER,
        "3 Tr " + BEFORE + typed(PROGRAM) + AFTER,
    ],
    ids=[
        "typewritten",
        "letterhead",
        "quotation",
        "values beside labels",
        "values under labels",
        "column",
        "inline",
        "address",
        "hidden layer",
    ],
)
def test_other_monospaced_text_is_no_code(content):
    result = oatmill.extract(content_pdf(content), exports=["markdown"], hidden_text=True, use_ocr=False)
    assert "miller" in result.markdown()
    assert "```" not in result.markdown()
