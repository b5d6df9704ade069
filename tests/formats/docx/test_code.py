import pytest

import oatmill
from tests.docx import (
    docx,
    paragraph,
    run,
    style,
)
from tests.formats.docx.reading import kinds

COURIER = '<w:rFonts w:ascii="Courier New"/>'
INTRODUCTION = paragraph("This is run every night.")
LETTER = ["Dear Sir,", "We have had your letter of the third and we thank you for it.", "    Yours truly"]


def typed(*lines, look=COURIER):
    return [paragraph(run(line, look)) for line in lines]


def test_listing_keeps_its_indents_and_blank_lines():
    lines = ["  for door in doors:", "      door.close()", "", "", "\talarm.arm()  # last"]
    result = oatmill.extract(docx(INTRODUCTION, *typed(*lines), paragraph(), INTRODUCTION))
    assert [(one.kind, one.text) for one in result.pages[0].elements][1] == ("code", "\n".join(lines))
    assert len(result.records()[0]["blocks"]) == 5


def test_code_style_needs_no_font_and_a_paragraph_indent_becomes_spaces():
    styles = style("code", "Source Code") + style("heir", "Mine", "code") + style("post", "Post Code")
    inner = paragraph("stop", style="heir", properties='<w:ind w:left="480"/>')
    assert kinds(
        paragraph("if late", style="code"), inner, paragraph("AB1", style="post"), styles=styles
    ) == [
        ("code", "if late\n    stop"),
        ("paragraph", "AB1"),
    ]


@pytest.mark.parametrize(("charset", "kind"), [("00", "code"), ("80", "paragraph")])
def test_font_table_tells_a_fixed_pitch_except_of_asian_fonts(charset, kind):
    fonts = f'<w:font w:name="House"><w:charset w:val="{charset}"/><w:pitch w:val="fixed"/></w:font>'
    assert (
        kinds(INTRODUCTION, *typed("make all", look='<w:rFonts w:ascii="House"/>'), fontTable=fonts)[1][0]
        == kind
    )


@pytest.mark.parametrize(
    "blocks",
    [
        typed(*LETTER),
        typed("total = 4", "rest = 2"),
        [paragraph("Mill"), *typed(*LETTER, *["Oats   12 sacks"] * 20)],
        [*[INTRODUCTION] * 9, *typed(LETTER[1])],
        [paragraph("Call ", run("close()", COURIER), " last.")],
    ],
    ids=["letter", "throughout", "under a letterhead", "quotation", "within a sentence"],
)
def test_typewritten_text_is_not_code(blocks):
    assert {kind for kind, _ in kinds(*blocks)} == {"paragraph"}


def test_long_listing_under_a_short_introduction_is_code():
    assert [kind for kind, _ in kinds(INTRODUCTION, *typed(*["total = total + 1"] * 40))] == [
        "paragraph",
        "code",
    ]
