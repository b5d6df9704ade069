"""A font that the file maps to no characters is read by what its own program says of its glyphs."""

import io

import pikepdf
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from oatmill import extract
from oatmill.formats.pdf.glyphs.truetype import characters_by_glyph
from tests.pdfs import PROSE, content_pdf, show_lines


def program(names, cmap=None):
    pen = TTGlyphPen(None)
    pen.moveTo((50, 0))
    for point in [(120, 700), (500, 420), (210, 330)]:
        pen.lineTo(point)
    pen.closePath()
    order, builder = [".notdef", *names], FontBuilder(1000)
    builder.setupGlyphOrder(order)
    builder.setupCharacterMap(cmap or {})
    builder.setupGlyf(dict.fromkeys(order, pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(order, (600, 50)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupPost(keepGlyphNames=not cmap)
    builder.save(saved := io.BytesIO())
    return saved.getvalue()


def last_word(font_program, glyph_map=None):
    def embed(pdf):
        name, entries = pikepdf.Name, pikepdf.Dictionary
        descriptor = entries(FontName=name.Entries, Flags=4, FontFile2=pdf.make_stream(font_program))
        glyphs = entries(Subtype=name.CIDFontType2, BaseFont=name.Entries, FontDescriptor=descriptor, DW=600)
        glyphs.CIDToGIDMap = pdf.make_stream(glyph_map) if glyph_map else name.Identity
        font = entries(Type=name.Font, Subtype=name.Type0, BaseFont=name.Entries, DescendantFonts=[glyphs])
        font.Encoding = name("/Identity-H")
        pdf.pages[0].Resources.Font.N = pdf.make_indirect(font)

    content = show_lines(PROSE) + "BT /N 12 Tf 72 400 Td <000100020001> Tj ET"
    return extract(content_pdf(content, edit=embed), exports="text", use_ocr=False).text().split()[-1]


def test_glyphs_are_read_by_their_names():
    assert last_word(program(["nine", "seven"])) == "979"


def test_glyphs_without_names_are_read_by_the_cmap():
    assert last_word(program(["a", "b"], {0x39: "a", 0x37: "b"})) == "979"


@pytest.mark.parametrize(("names", "glyph_map"), [(["g1", "g2"], None), (["nine", "seven"], b"\0\0\0\2\0\1")])
def test_names_that_say_nothing_or_are_of_other_glyphs_are_not_read(names, glyph_map):
    assert set(last_word(program(names), glyph_map)) == {"\ufffd"}


def test_damaged_program_names_no_glyph():
    assert characters_by_glyph(program(["nine"])[:60]) == {}
