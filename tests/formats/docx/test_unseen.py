"""Text that Word does not show, and values that it shows otherwise than they are stored."""

import pytest

import oatmill
from tests.docx import cell, docx, paragraph, row, run, table
from tests.formats.docx.reading import text_and_warnings, texts

WHITE = '<w:color w:val="FFFFFF"/>'
PLANTED = paragraph(run("Planted", WHITE))
PROSE = paragraph("The oats were weighed.")
NAVY_EDGE = (
    '<w:style w:styleId="edge"><w:tblStylePr w:type="{}">'
    '<w:tcPr><w:shd w:val="clear" w:fill="000080"/></w:tcPr></w:tblStylePr></w:style>'
)
LOGO = paragraph('<w:r><w:drawing><wp:anchor behindDoc="1"><a:blip/></wp:anchor></w:drawing></w:r>')


def seen(*blocks, **parts):
    """Whether the planted word is in the text, and whether there is a warning."""
    text, warnings = text_and_warnings(docx(*blocks, **parts))
    return "Planted" in text, bool(warnings)


def filled(colour):
    return f'<w14:textFill><w14:solidFill><w14:srgbClr w14:val="{colour}"/></w14:solidFill></w14:textFill>'


@pytest.mark.parametrize(
    ("look", "shows"),
    [
        ('<w:sz w:val="2"/>', False),
        ('<w:sz w:val="6"/>', True),
        ('<w:w w:val="1"/>', False),
        ('<w:w w:val="50%"/>', True),
        (filled("FFFFFF"), False),
        (WHITE + filled("000080"), True),
        ('<w:color w:val="000000"/><w:shd w:val="pct100" w:color="000000"/>', False),
        ('<w:color w:val="000000"/><w:shd w:val="pct10" w:color="000000"/>', True),
    ],
)
def test_run_that_is_tiny_or_filled_like_its_ground_is_left_out_with_a_warning(look, shows):
    assert seen(paragraph("Total ", run("Planted", look))) == (shows, not shows)


@pytest.mark.parametrize(
    ("part", "place", "look", "shows"),
    [
        ("firstRow", 1, "", True),
        ("firstRow", 4, "", False),
        ("firstRow", 1, '<w:tblLook w:firstRow="0"/>', False),
        ("lastRow", 7, "", True),
        ("firstCol", 3, "", True),
        ("firstCol", 5, "", False),
        ("band1Horz", 4, "", True),
    ],
)
def test_table_style_is_a_backdrop_only_where_it_shades(part, place, look, shows):
    cells = [cell(PLANTED) if at == place else "oats" for at in range(9)]
    rows = [row(*cells[at : at + 3]) for at in (0, 3, 6)]
    styled = table(f'<w:tblPr><w:tblStyle w:val="edge"/>{look}</w:tblPr>', *rows)
    assert seen(styled, styles=NAVY_EDGE.format(part)) == (shows, not shows)


def test_white_text_among_black_is_warned_of_though_a_picture_may_be_behind_it():
    assert seen(LOGO, PROSE * 5, PLANTED) == (True, True)
    assert seen(PROSE, LOGO, PLANTED) == seen(LOGO, PLANTED * 9) == (True, False)


def old_box(content, attributes=""):
    inner = f"<v:textbox><w:txbxContent>{content}</w:txbxContent></v:textbox>"
    return paragraph(f"<w:r><w:pict><v:shape {attributes}>{inner}</v:shape></w:pict></w:r>")


def new_box(names="<wp:docPr/>", own=""):
    shape = (
        f"<wps:wsp>{own}<wps:txbx><w:txbxContent>{paragraph('Planted')}</w:txbxContent></wps:txbx></wps:wsp>"
    )
    return paragraph(f"<w:r><w:drawing><wp:anchor>{names}{shape}</wp:anchor></w:drawing></w:r>")


def test_old_text_box_is_white_unless_it_says_otherwise():
    assert seen(old_box(PLANTED)) == (False, True)
    assert seen(old_box(PLANTED, 'fillcolor="#000080"')) == (True, False)


@pytest.mark.parametrize(
    "box",
    [
        new_box('<wp:docPr hidden="1"/>'),
        new_box(own='<wps:cNvPr hidden="1"/>'),
        old_box(paragraph("Planted"), 'style="position:absolute;visibility:hidden"'),
    ],
    ids=["drawing", "member of a group", "old shape"],
)
def test_hidden_shape_is_left_out_unless_hidden_text_is_set(box):
    assert seen(PROSE, box) == (False, False)
    assert "Planted" in text_and_warnings(docx(box), hidden_text=True)[0]
    assert seen(box.replace('hidden="1"', 'hidden="0"').replace(":hidden", ":visible")) == (True, False)


@pytest.mark.parametrize(("later", "warns"), [("Planted", True), ("12", False), ("", False)])
def test_other_text_in_a_later_row_of_a_merged_cell_is_left_out_with_a_warning(later, warns):
    rows = row("Oats", cell("12", '<w:vMerge w:val="restart"/>')), row("Rye", cell(later, "<w:vMerge/>"))
    assert seen(table(*rows)) == (False, warns)
    assert later in text_and_warnings(docx(table(*rows)), hidden_text=True)[0]
    assert later in str(oatmill.extract(docx(table(*rows))).records())


def test_soft_hyphen_beside_a_digit_is_a_hyphen():
    data = docx(paragraph("Due ", "\xad", "126.75 for 10\xad20 sacks of har\xadvest"))
    assert text_and_warnings(data) == ("Due -126.75 for 10-20 sacks of harvest", "")


def test_master_document_is_partial():
    result = oatmill.extract(docx(paragraph("See ", '<w:subDoc r:id="part"/>')))
    assert (result.metadata.status, "subdocuments" in str(result.warnings)) == ("partial", True)


@pytest.mark.parametrize(
    ("settings", "read"),
    [
        ('<a:rPr><a:latin typeface="Symbol"/></a:rPr>', "50 μg"),
        ('<a:rPr strike="sngStrike"/>', "50 ~~m~~g"),
        ('<a:rPr strike="noStrike"><a:latin typeface="Arial"/></a:rPr>', "50 mg"),
    ],
)
def test_text_of_a_diagram_keeps_its_symbols_and_strikes(settings, read):
    runs = f"<a:r><a:t>50 </a:t></a:r><a:r>{settings}<a:t>m</a:t></a:r><a:r><a:t>g</a:t></a:r>"
    assert texts(paragraph(f"<w:r><w:drawing><a:p>{runs}</a:p></w:drawing></w:r>")) == [read]


@pytest.mark.parametrize(("line", "read"), [("strikeBLTR", "~~40~~"), ("hideTop", "40")])
def test_term_of_an_equation_that_is_crossed_out_is_struck(line, read):
    box = f"<m:borderBoxPr><m:{line}/></m:borderBoxPr><m:e><m:r><m:t>40</m:t></m:r></m:e>"
    assert texts(paragraph(f"<m:oMath><m:borderBox>{box}</m:borderBox></m:oMath>")) == [read]
