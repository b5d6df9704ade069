"""A font whose name is hidden is bold if its own program says so."""

from pathlib import Path

import pikepdf
import pytest
import reportlab

from tests.layout.tables.drawn import sheet_of, text

FONTS = Path(reportlab.__file__).parent / "fonts"


@pytest.mark.parametrize(
    ("file", "length", "bold"),
    [("VeraBd.ttf", None, True), ("Vera.ttf", None, False), ("VeraBd.ttf", 40, False)],
)
def test_the_weight_of_a_nameless_font_comes_from_its_program_if_that_is_whole(file, length, bold):
    def embed(pdf):
        name, entries, hidden = pikepdf.Name, pikepdf.Dictionary, pikepdf.Name("/CIDFont+F2")
        program = pdf.make_stream((FONTS / file).read_bytes()[:length])
        descriptor = entries(FontName=hidden, Flags=32, StemV=40, FontFile2=program)
        font = entries(Type=name.Font, Subtype=name.TrueType, BaseFont=hidden, FontDescriptor=descriptor)
        font.Encoding = name.WinAnsiEncoding
        pdf.pages[0].Resources.Font.N = pdf.make_indirect(font)

    (word,) = sheet_of(text("Invoice", 72, 100, "N"), edit=embed).words
    assert word.style.bold is bold
