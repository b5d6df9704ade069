"""What a document's fonts do to its text: which draw symbols, and which are monospaced."""

import re
from collections.abc import Callable
from functools import lru_cache

from oatmill.formats.docx.looks import Look
from oatmill.formats.docx.markup import Node, W, value
from oatmill.formats.symbols import table_of

UNKNOWN = "\ufffd"

# Word stores a symbol as its place in the font, or as that place in this part of the private use area.
_PRIVATE_USE = 0xF000
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_SYMBOL_CHARSET = "02"
# Japanese, Korean and Chinese fonts have a fixed pitch, and are used for all kinds of text.
_ASIAN_CHARSETS = ("80", "81", "82", "86", "88")
# These draw symbols too, and have no table.
_UNMAPPED_FONT = re.compile(
    r"mt extra|marlett|bookshelf symbol|ms (?:outlook|reference specialty)|wp (?:math|greek|iconic|typo)",
    re.I,
)
_MONOSPACED = re.compile(
    r"courier|consol(?:as|e)|inconsolata|menlo|monaco|(?<!american )typewriter"
    r"|mono(?!type|ton|gram)|\bcode\b|cascadia|fixedsys"
    r"|^(?:hack|cousine|iosevka|terminal|letter gothic|anonymous pro)",
    re.I,
)
# Text pasted from a PDF keeps Symbol's bullet, and loses its font.
_PASTED_BULLET = "\uf0b7"


class Fonts:
    def __init__(self, table: Node | None, warn: Callable[[str], None]) -> None:
        self._warn = warn
        fonts = {} if table is None else {node.get(f"{W}name", ""): node for node in table}
        self._fixed = {
            name
            for name, node in fonts.items()
            if value(node, "pitch") == "fixed" and value(node, "charset") not in _ASIAN_CHARSETS
        }
        # LibreOffice gives the symbol character set to fonts of its own that are addressed by Unicode.
        self._symbolic = {
            name
            for name, node in fonts.items()
            if value(node, "charset") == _SYMBOL_CHARSET and value(node, "family") == "decorative"
        }

    def is_monospaced(self, look: Look) -> bool:
        return look.ascii_font in self._fixed or _is_monospaced(look.ascii_font)

    def as_drawn(self, text: str, look: Look) -> str:
        """Return the characters that a run shows, each in the font that Word takes for it."""
        if look.is_complex:
            low = high = look.complex_font
        else:
            low, high = look.ascii_font, look.other_font or look.ascii_font
        if not self._is_symbolic(low) and (
            text.isascii() or not (self._is_symbolic(high) or _PRIVATE.search(text))
        ):
            return text
        fonts = (high, low, look.asian_font, look.complex_font)
        private = next(filter(self._is_symbolic, fonts), high)
        return "".join(
            [
                self.draw(one, low if one.isascii() else private if _PRIVATE.match(one) else high)
                for one in text
            ]
        )

    def draw(self, character: str, font: str) -> str:
        """Return what a font shows for a character, and warn if that is not known."""
        if (shown := self.known(character, font)) == UNKNOWN != character:
            self._warn("some characters of a symbol font are not known, and were written as U+FFFD")
        return shown

    def symbol(self, code: str, font: str) -> str:
        """Return what a font shows at a hexadecimal place."""
        try:
            character = chr(int(code, 16))
        except (ValueError, OverflowError):
            return ""
        is_character = character >= " " and not "\ud800" <= character <= "\udfff"
        return self.draw(character, font) if is_character else ""

    def known(self, character: str, font: str) -> str:
        """Return what a font shows for a character, or `UNKNOWN`."""
        place = _place(character)
        if place is not None and self._is_symbolic(font):
            return " " if place == ord(" ") else table_of(font).get(place, UNKNOWN)
        if character == _PASTED_BULLET:
            return "•"
        return UNKNOWN if _PRIVATE.match(character) else character

    def _is_symbolic(self, font: str) -> bool:
        return font in self._symbolic or _is_symbol_font(font)


def _place(character: str) -> int | None:
    if _PRIVATE.match(character):
        return ord(character) - _PRIVATE_USE
    if character.isspace() or character < " ":
        return None
    code = character.encode("latin-1", "ignore") or character.encode("cp1252", "ignore")
    return code[0] if code else None


@lru_cache(256)
def _is_symbol_font(name: str) -> bool:
    return bool(table_of(name) or _UNMAPPED_FONT.match(name))


@lru_cache(256)
def _is_monospaced(name: str) -> bool:
    return bool(_MONOSPACED.search(name))
