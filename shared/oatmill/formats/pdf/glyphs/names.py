"""What the names of a font's glyphs say about those that it maps to no character."""

import ctypes
import re
from collections.abc import Callable
from functools import lru_cache

from oatmill.formats.pdf.glyphs.layouts import PI_FONT, SIGN_FONT, has_tex_symbols, in_tex_font, tex_symbol
from oatmill.formats.pdf.pdfium import raw
from oatmill.formats.symbols import table_of

_LETTERS = re.compile(r"([A-Za-z](?:_[A-Za-z])*)(?:\.\w+)?")
_UNICODE = re.compile(r"u(?:ni)?([0-9A-F]{4})(?:\.\w+)?")
# Linotype numbers the glyphs of its pi fonts.
_LINOTYPE = {
    **dict(enumerate("ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ", 9001)),
    **dict(enumerate("αβγδεζηθικλμνξοπρσςτυφχψω", 9251)),
    **dict(enumerate("+−×÷=±∓", 11001)),
    11009: "∞",
    11011: "∼",
    11015: "≈",
    11021: "<",
    11022: ">",
    11032: "′",
    11034: "°",
    11349: "≤",
    11350: "≥",
    11569: "*",
}
_VARIANTS = {
    **dict(
        zip(
            ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"],
            "0123456789",
            strict=True,
        )
    ),
    "hyphen": "-",
    "minus": "−",
    "endash": "–",
    "emdash": "—",
    "period": ".",
    "comma": ",",
    "percent": "%",
    "parenleft": "(",
    "parenright": ")",
    "dollar": "$",
    "Euro": "€",
    "sterling": "£",
    "bullet": "•",
}


class GlyphNames:
    """`encoding` gives the names of a font's glyphs by code, or None if its codes are not single bytes.

    `program` gives the TrueType program of a font whose codes are the numbers of its glyphs.
    """

    def __init__(
        self, encoding: Callable[[str], dict[int, str] | None], program: Callable[[str], bytes | None]
    ) -> None:
        self._encoding, self._program = encoding, program
        self._numbered: dict[int, dict[int, str]] = {}
        self._fonts: dict[int, dict[int, str] | None] = {}

    def characters(self, address: int, font: str, code: int) -> str | None:
        """Return what the name of an unmapped glyph stands for."""
        # TeX's own fonts keep their layout, which spares a look into the file.
        if in_tex_font(font, code):
            return None
        if address not in self._fonts:
            self._fonts[address] = self._encoding(font)
        if (names := self._fonts[address]) is None:
            return self._by_number(address, font).get(code)
        name = names.get(code)
        return _characters(name.removeprefix("/"), has_tex_symbols(font)) if name else None

    def _by_number(self, address: int, font: str) -> dict[int, str]:
        if address not in self._numbered:
            # A font of signs often gives them the names of the letters whose keys type them.
            is_of_signs = table_of(font) or PI_FONT.search(font) or SIGN_FONT.search(font)
            program = None if is_of_signs or table_of(family_of(address)) else self._program(font)
            self._numbered[address] = _characters_in(program) if program else {}
        return self._numbered[address]

    def is_simple(self, address: int) -> bool:
        """Tell whether a font that `characters` was asked about has one byte for each glyph."""
        return self._fonts.get(address) is not None


def family_of(address: int) -> str:
    """Return the name that an embedded font gives itself, which the file may have replaced."""
    name = ctypes.create_string_buffer(128)
    raw.FPDFFont_GetFamilyName(ctypes.cast(address, raw.FPDF_FONT), name, len(name))
    return name.value.decode("latin-1").rpartition("+")[2]


def is_embedded(address: int) -> bool:
    return bool(raw.FPDFFont_GetIsEmbedded(ctypes.cast(address, raw.FPDF_FONT)) == 1)


@lru_cache(maxsize=4)
def _characters_in(program: bytes) -> dict[int, str]:
    from oatmill.formats.pdf.glyphs.truetype import characters_by_glyph

    return characters_by_glyph(program)


@lru_cache(maxsize=1024)
def _characters(name: str, is_tex: bool) -> str | None:
    if letters := _LETTERS.fullmatch(name):
        return letters[1].replace("_", "")
    if (code := _UNICODE.fullmatch(name)) and (letter := chr(int(code[1], 16))).isprintable():
        return letter
    if numbered := re.fullmatch(r"([CH])(\d{1,5})", name):
        number = int(numbered[2])
        return _LINOTYPE.get(number) if numbered[1] == "H" else tex_symbol(number) if is_tex else None
    return _VARIANTS.get(name.partition(".")[0])
