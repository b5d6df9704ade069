"""Give each glyph the character that it draws, where PDFium reports another or none.

The evidence is the glyph's name, its font's published layout, and its shape. A glyph that has ink and stays
unknown becomes U+FFFD.
"""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from oatmill.formats.pdf.accents import FILLER
from oatmill.formats.pdf.glyphs.layouts import PI_FONT, SIGN_FONT, in_pi_font, in_tex_font
from oatmill.formats.pdf.glyphs.names import GlyphNames, family_of, is_embedded
from oatmill.formats.pdf.native import Glyph
from oatmill.formats.pdf.page import PdfPage, stand_in
from oatmill.formats.symbols import table_of

UNKNOWN, SOFT_HYPHEN, MINUS = "\ufffd", "\u00ad", "\u2212"
# PDFium gives a glyph without an outline a box of next to no height.
MIN_INK_EM = 0.015
# A minus is this many times as wide as it is high, and lies this far above the baseline.
MIN_DASH_RATIO, MIN_DASH_FOOT_EM, MAX_DASH_FOOT_EM = 3.0, 0.12, 0.45
# A hyphen is shorter than this, and may be stouter.
MAX_HYPHEN_EM, MIN_HYPHEN_RATIO = 0.42, 2.0
# A check box is at least this large, and no letter of its size is as square.
MIN_BOX_EM, MAX_BOX_RATIO = 0.55, 1.1
# No letter or digit is as small as this both ways.
MAX_DOT_EM = 0.2
# A page with a larger share of unmapped glyphs has a font without a map, which is for its judge and OCR.
MAX_UNMAPPED_SHARE, MIN_JUDGED_GLYPHS = 0.3, 20
# A page uses at most so many glyphs of a font of signs.
MAX_SIGN_FONT_GLYPHS = 4
# So many distinct glyphs of a page are drawn to see their shapes.
MAX_DRAWN_GLYPHS = 40
# To the em.
SIZE_STEPS = 50

# The Adobe Glyph List has old-style figures and small capitals here, which normalization makes plain.
_NO_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf72f\uf800-\uf8ff\ufffd]")
_SPACES, _ZERO_WIDTH = " \xa0", "\u200b\u2060\ufeff"
# What a glyph that claims to be a space may be found to draw. Other shapes may be letters.
_SIGNS_FOR_SPACES = "−=+±<>≤≥().☐☒✓"
# A font gives one of these to all the glyphs that it cannot name, so two of one size may differ: ( and ).
_SHARED = f"\0{UNKNOWN}{_SPACES}"
_TWINS = frozenset("()[]<>≤≥+×☐☒○•■.·")
NEGATION = "\u0338"
_NEGATED = re.compile(f"{NEGATION} ?(.)")
_BEGINS_ITEM = re.compile(r"(?<![^\n]).\s+[^\s\d]")
_BRACKET_PARTS = dict(zip(map(chr, range(0xF8E6, 0xF8FF)), "⏐⎯®©™⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", strict=True))

# The shapes found in a document so far, by the glyph's font, character and size.
Shapes = dict[tuple[bytes, str, float, float], str | None]


def mend_glyphs(page: PdfPage, names: GlyphNames, shapes: Shapes) -> bool:
    """Mend the page's text, at the same length, and tell whether any glyph stays unknown."""
    has_unknown = _replace_glyphs(page, names, shapes)
    if NEGATION in page.text:
        page.text = _NEGATED.sub(_negate, page.text)
    return has_unknown


def _replace_glyphs(page: PdfPage, names: GlyphNames, shapes: Shapes) -> bool:
    text = page.text
    padded = page.native.fonts()
    fonts = {address: _font_of(name) for address, name in padded.items()}
    glyphs = page.native.doubtful_glyphs(text, [address for address, font in fonts.items() if font[1]])
    if not glyphs:
        return False
    mender = _Mender(page, names, shapes, padded, glyphs)
    known: dict[tuple[int, str, int, int, int], str] = {}
    pieces: list[str] = []
    start, has_unknown = 0, False
    for glyph in glyphs:
        font, at, doubts, width, height, _ = glyph
        letter = text[at]
        # A font may map several glyphs to one character, so their sizes tell them apart.
        key = (font, letter, doubts, int(width * SIZE_STEPS), int(height * SIZE_STEPS))
        if key not in known or (letter in _SHARED and known[key] in _TWINS):
            known[key] = mender.mended(glyph, letter, fonts.get(font, ("",))[0])
        mended = known[key]
        if letter == SOFT_HYPHEN and text[at - 1 : at].isalpha() and text[at + 1 : at + 2] in ("", "\r"):
            mended = letter  # it breaks a word, and says so
        elif mended == UNKNOWN and _NO_CHARACTER.match(letter) and _BEGINS_ITEM.match(text, at):
            mended = "•"
        pieces += (text[start:at], mended)
        start, has_unknown = at + 1, has_unknown or mended == UNKNOWN
    page.text = "".join(pieces) + text[start:]
    return has_unknown


def _negate(found: re.Match[str]) -> str:
    """Make one sign of a relation and the stroke that TeX draws before it."""
    sign = unicodedata.normalize("NFC", found[1] + NEGATION)
    return sign.rjust(len(found[0]), FILLER) if len(sign) == 1 else found[0]


@lru_cache(maxsize=1024)
def _font_of(padded: bytes) -> tuple[str, bool]:
    """Return a font's name, and whether all its glyphs are in doubt."""
    name = padded.partition(b"\0")[0].decode("latin-1").rpartition("+")[2]
    return name, bool(table_of(name) or PI_FONT.search(name))


def _has_ink(glyph: Glyph) -> bool:
    return glyph.width > MIN_INK_EM < glyph.height


def _dash(glyph: Glyph) -> str | None:
    if not MIN_DASH_FOOT_EM < glyph.foot < MAX_DASH_FOOT_EM:
        return None
    if glyph.width > MIN_DASH_RATIO * glyph.height:
        return MINUS if glyph.width > MAX_HYPHEN_EM else "-"
    return "-" if MIN_HYPHEN_RATIO * glyph.height < glyph.width <= MAX_HYPHEN_EM else None


class _Mender:
    def __init__(
        self,
        page: PdfPage,
        names: GlyphNames,
        shapes: Shapes,
        fonts: dict[int, bytes],
        glyphs: list[Glyph],
    ) -> None:
        self._page, self._names, self._shapes, self._fonts, self._drawn = page, names, shapes, fonts, 0
        unmapped = [(glyph.font, page.text[glyph.position]) for glyph in glyphs if glyph.is_unmapped]
        self._is_unmapped = len(unmapped) > MAX_UNMAPPED_SHARE * len(page.text) > MIN_JUDGED_GLYPHS
        codes = set() if self._is_unmapped else set(unmapped)
        # A font with codes beyond a byte gives its glyphs' numbers, which are characters only by chance.
        self._numbered = {font for font, code in codes if code > "\xff"}
        counts = Counter([font for font, _ in codes])
        self._sparse = {font for font, count in counts.items() if count <= MAX_SIGN_FONT_GLYPHS}

    def mended(self, glyph: Glyph, letter: str, font: str) -> str:
        """Return the one character, or stand-in, to put in a glyph's place."""
        if letter in _SPACES:
            return self._shape(glyph, _SIGNS_FOR_SPACES) or letter if _has_ink(glyph) else letter
        named = self._names.characters(glyph.font, font, ord(letter)) if glyph.is_unmapped else None
        if named:
            return named if len(named) == 1 else stand_in(named)
        if not _has_ink(glyph):
            # A font that is not embedded may lack here a glyph that other viewers have.
            is_missing = glyph.is_unmapped and _NO_CHARACTER.match(letter) and not is_embedded(glyph.font)
            return UNKNOWN if is_missing and not letter.isspace() else letter
        if letter == SOFT_HYPHEN and not glyph.is_unmapped and not table_of(font):
            return "-"
        if table_of(font):
            return self._in_symbol_font(glyph, letter, table_of(font))
        if PI_FONT.search(font):
            return in_pi_font(font, letter, glyph.is_unmapped, lambda: self._shape(glyph)) or UNKNOWN
        if glyph.is_misshapen:
            return "μ" if letter == "m" else self._shape(glyph, "−=+×±<>≤≥÷°") or letter
        if glyph.is_unmapped and (sign := in_tex_font(font, ord(letter))):
            return sign
        # In a font of letters, an unmapped glyph's code is often its character.
        is_sign = glyph.font in self._numbered or (SIGN_FONT.search(font) and not letter.isalpha())
        if not (_NO_CHARACTER.match(letter) or letter in _ZERO_WIDTH or (glyph.is_unmapped and is_sign)):
            return self._by_chance(glyph, letter) if glyph.is_unmapped else letter
        if table := table_of(family_of(glyph.font)):
            return self._in_symbol_font(glyph, letter, table)
        # Among letters that are unknown, one that looks like a sign is most likely a letter too.
        shape = None if glyph.font in self._numbered else self._shape(glyph)
        return _BRACKET_PARTS.get(letter) or shape or UNKNOWN

    def _by_chance(self, glyph: Glyph, letter: str) -> str:
        """Return the character that an unmapped glyph's code is, unless it draws a dash, a stop or a box."""
        if letter.isalnum() and (dash := _dash(glyph)):
            return dash
        short, long = sorted((glyph.width, glyph.height))
        is_square = short >= MIN_BOX_EM and long <= MAX_BOX_RATIO * short
        # A font of letters is not worth the drawing.
        may_be_sign = glyph.font in self._sparse and (is_square or (long < MAX_DOT_EM and letter.isalnum()))
        return (self._shape(glyph, "☐☒.") if may_be_sign else None) or letter

    def _in_symbol_font(self, glyph: Glyph, letter: str, table: dict[int, str]) -> str:
        code = ord(letter)
        if 0xE000 <= code <= 0xF0FF:
            return table.get(code & 0xFF, UNKNOWN)
        if glyph.is_unmapped:
            # The code may be the glyph's number, and not its place.
            return self._shape(glyph) or (
                table.get(code, UNKNOWN) if self._names.is_simple(glyph.font) else UNKNOWN
            )
        # Symbol has these two itself, and in their places in Latin-1 it has a dot and an arrow.
        if (letter == "×" and glyph.height < 0.2) or (letter == "®" and glyph.width > 1.4 * glyph.height):
            return table.get(code, letter)
        if letter in table.values() or letter in "µ·-":
            return letter
        code = (letter.encode("cp1252", "ignore") or b"\0")[0]
        return (
            table.get(code)
            or _BRACKET_PARTS.get(letter)
            or (UNKNOWN if _NO_CHARACTER.match(letter) else letter)
        )

    def _shape(self, glyph: Glyph, among: str = "") -> str | None:
        if dash := _dash(glyph):
            return dash
        key = (
            self._fonts.get(glyph.font, b""),
            self._page.text[glyph.position],
            round(glyph.width, 2),
            round(glyph.height, 2),
        )
        self._drawn += 1
        if self._drawn > MAX_DRAWN_GLYPHS or self._is_unmapped:
            return None
        # Fonts without a name cannot be told apart from page to page.
        if (
            key not in self._shapes
            or not key[0].strip(b"\0")
            or (key[1] in _SHARED and self._shapes[key] in _TWINS)
        ):
            from oatmill.formats.pdf.glyphs.shapes import shape_of

            self._shapes[key] = shape_of(self._page, glyph)
        sign = self._shapes[key]
        return sign if sign and (not among or sign in among) else None
