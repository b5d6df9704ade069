import pytest

import oatmill
from tests.docx import (
    cell,
    docx,
    docx_parts,
    paragraph,
    picture,
    row,
    run,
    style,
    table,
    xml,
    zipped,
)
from tests.formats.docx.reading import text_and_warnings, texts

WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="000080"/>'
PLANTED = paragraph(run("Planted", WHITE))
STYLES = (
    style("pale", "Pale", look=WHITE)
    + style("band", "Band", properties=NAVY)
    + '<w:style w:styleId="grid"/>'
    + f'<w:style w:styleId="dark"><w:tblStylePr><w:tcPr>{NAVY}</w:tcPr></w:tblStylePr></w:style>'
    + '<w:style w:styleId="heir"><w:basedOn w:val="dark"/></w:style>'
)
THEME = '<a:themeElements><a:clrScheme><a:lt1><a:sysClr lastClr="FFFFFF"/></a:lt1></a:clrScheme></a:themeElements>'


def in_table(settings="", cell_settings=""):
    return table(f"<w:tblPr>{settings}</w:tblPr>", row(cell(PLANTED, cell_settings), "b"))


def floating(content, wrap="<wp:wrapNone/>", inches=9):
    extent = f'<wp:extent cx="1" cy="{inches * 914_400}"/>'
    return paragraph(f"<w:r><w:drawing><wp:anchor>{extent}{wrap}{content}</wp:anchor></w:drawing></w:r>")


def text_box(fill):
    return floating(
        f"<wps:wsp><wps:spPr>{fill}</wps:spPr><wps:txbx><w:txbxContent>{PLANTED}</w:txbxContent></wps:txbx></wps:wsp>"
    )


def solid(colour):
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


UNSEEN = {
    "white": PLANTED,
    "nearly white": paragraph(run("Planted", '<w:color w:val="FDFDFD"/>')),
    "by style": paragraph("Planted", style="pale"),
    "by theme": paragraph(run("Planted", '<w:color w:val="000000" w:themeColor="background1"/>')),
    "black highlight": paragraph(run("Planted", '<w:highlight w:val="black"/>')),
    "same as its band": paragraph(run("Planted", '<w:color w:val="000080"/>'), style="band"),
    "not filled": paragraph(run("Planted", "<w14:textFill><w14:noFill/></w14:textFill>")),
    "plain table": in_table('<w:tblStyle w:val="grid"/>'),
    "white cell of a dark table": in_table(NAVY, '<w:shd w:val="clear" w:fill="FFFFFF"/>'),
    "white text box": text_box(solid("FFFFFF")),
    "clear text box on bare paper": text_box("<a:noFill/>"),
    "picture in the line": paragraph(picture("one")) + PLANTED,
    "picture that text flows round": floating("<a:blip/>", "<wp:wrapSquare/>") + PLANTED,
    "picture pages before": floating("<a:blip/>") + paragraph("x") * 100 + PLANTED,
}
SEEN = {
    "light grey": paragraph(run("Planted", '<w:color w:val="D9D9D9"/>')),
    "darkened theme white": paragraph(
        run("Planted", '<w:color w:val="808080" w:themeColor="background1" w:themeShade="80"/>')
    ),
    "shaded run": paragraph(run("Planted", WHITE + NAVY)),
    "highlight": paragraph(run("Planted", WHITE + '<w:highlight w:val="black"/>')),
    "outline": paragraph(run("Planted", WHITE + "<w:outline/>")),
    "automatic on black": paragraph(run("Planted", '<w:shd w:val="clear" w:fill="000000"/>')),
    "shaded paragraph": paragraph(run("Planted", WHITE), properties=NAVY),
    "pattern": paragraph(run("Planted", WHITE), properties='<w:shd w:val="pct70" w:fill="FFFFFF"/>'),
    "shaded style": paragraph(run("Planted", WHITE), style="band"),
    "shaded cell": in_table(cell_settings=NAVY),
    "shaded table": in_table(NAVY),
    "table style": in_table('<w:tblStyle w:val="heir"/>'),
    "shaded outer cell": table(row(cell(in_table(), NAVY), "b")),
    "dark text box": text_box(solid("000080")),
    "text box filled by its style": text_box(""),
    "clear text box on a picture": paragraph(picture("one")) + text_box("<a:noFill/>"),
    "picture behind": floating("<a:blip/>") + PLANTED,
    "old shape behind": PLANTED
    + paragraph('<w:r><w:pict><v:rect style="position:absolute"/></w:pict></w:r>'),
}


@pytest.mark.parametrize("name", UNSEEN)
def test_text_in_the_colour_of_its_background_is_left_out_with_a_warning(name):
    text, warnings = text_and_warnings(docx(paragraph("Body"), UNSEEN[name], styles=STYLES, theme=THEME))
    assert "Planted" not in text
    assert "colour of its background" in warnings


@pytest.mark.parametrize("name", SEEN)
def test_text_that_may_show_is_kept(name):
    text, warnings = text_and_warnings(docx(paragraph("Body"), SEEN[name], styles=STYLES, theme=THEME))
    assert ("Planted" in text, warnings) == (True, "")


@pytest.mark.parametrize(("inches", "shows"), [(11, True), (1, False)])
def test_picture_in_the_header_is_a_backdrop_if_it_reaches_the_body(inches, shows):
    section = '<w:sectPr><w:headerReference r:id="header"/></w:sectPr>'
    assert bool(texts(PLANTED, section, header=floating("<a:blip/>", inches=inches))) == shows


def test_white_text_shows_on_a_dark_page():
    parts = docx_parts(settings="<w:displayBackgroundShape/>")
    body = PLANTED + paragraph(run("Dark", '<w:color w:val="000080"/>'))
    parts["word/document.xml"] = xml("document", f'<w:background w:color="000080"/><w:body>{body}</w:body>')
    assert text_and_warnings(zipped(parts))[0] == "Planted"


def test_white_spacers_need_no_warning():
    assert text_and_warnings(docx(paragraph("a", run("___", WHITE), "b"))) == ("a b", "")


def test_record_keeps_unseen_text_in_its_run_blocks_and_hidden_text_keeps_it_everywhere():
    data = docx(paragraph("Pay", run(" twice", WHITE), run(" now", "<w:vanish/>")), PLANTED)

    def blocks(**options):
        return [block["text"] for block in oatmill.extract(data, **options).records()[0]["blocks"]]

    assert blocks() == ["Pay twice", "Planted"]
    assert blocks(blocks="paragraph") == ["Pay"]
    assert text_and_warnings(data, hidden_text=True) == ("Pay twice now\n\nPlanted", "")
