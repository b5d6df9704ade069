"""Ligatures that a font names, as in `f_i` or `T_h`, but maps to no character.

PDFium reports such a glyph's code, a control character, and the word loses its letters.
"""

import ctypes
import re
from collections.abc import Callable

from oatmill.formats.pdf.page import PdfPage, stand_in
from oatmill.formats.pdf.pdfium import raw

_CONTROL = re.compile("[\x01-\x1f](?<![\r\n])")
_NOT_CONTROL = bytes([*b"\0\r\n", *range(0x20, 0x80)])
_IN_WORD = re.compile(r"(?s).{2}.[a-z]|[A-Za-z][a-z].")
# A character that only its font knows. Those from U+F730 are Adobe's, and normalization makes them plain.
_PRIVATE_IN_WORD = re.compile(r"[\ue000-\uf72f\ufffd](?<=[^\W\d].)[^\W\d]")
_LETTERS = re.compile(r"/([A-Za-z](?:_[A-Za-z])*)(?:\.\w+)?")

# For a font's name, the names of its glyphs by code.
GlyphNames = Callable[[str], dict[int, str]]


def restore_ligatures(page: PdfPage, glyph_names: GlyphNames) -> int:
    """Mend the page's text, and return how many glyphs within words are still unknown."""
    text = page.text
    unknown = 0 if text.isascii() else len(_PRIVATE_IN_WORD.findall(text))
    if not text.encode("ascii", "ignore").translate(None, _NOT_CONTROL):
        return unknown
    fonts: dict[str, dict[int, str]] = {}

    def mend(match: re.Match[str]) -> str:
        nonlocal unknown
        at = match.start()
        around = text[max(at - 2, 0) : at + 2].rjust(4)
        if not _IN_WORD.match(around) or raw.FPDFText_HasUnicodeMapError(page.text_pointer, at) != 1:
            return match[0]
        if (font := _font_at(page, at)) not in fonts:
            fonts[font] = glyph_names(font)
        if letters := _LETTERS.fullmatch(fonts[font].get(ord(match[0]), "")):
            return stand_in(letters[1].replace("_", ""))
        # A symbol in a formula is in another font than the letters beside it.
        unknown += font in (_font_at(page, at - 1), _font_at(page, at + 1))
        return match[0]

    page.text = _CONTROL.sub(mend, text)
    return unknown


def _font_at(page: PdfPage, index: int) -> str:
    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(page.text_pointer, index, name, len(name), None)
    return name.value.decode("latin-1").rpartition("+")[2]
