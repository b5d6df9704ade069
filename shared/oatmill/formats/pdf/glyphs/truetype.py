"""Read what an embedded TrueType font says of its own glyphs, in its `cmap` and `post` tables."""

import io
import logging

from fontTools import agl
from fontTools.ttLib import TTFont

# It would report each flaw of a font, with the font's name, on the standard error.
logging.getLogger("fontTools").addHandler(logging.NullHandler())

# The other formats of `post` list no names, or assume an order of glyphs that a subset does not keep.
_NAMED_FORMAT = 2.0


def characters_by_glyph(program: bytes) -> dict[int, str]:
    """Return by the glyph's number the characters that it stands for, or nothing for a damaged font."""
    try:
        font = TTFont(io.BytesIO(program))
        order = font.getGlyphOrder()
        has_names = "post" in font and font["post"].formatType == _NAMED_FORMAT
        cmap = (font.getBestCmap() or {}) if "cmap" in font else {}
    except Exception:  # fontTools has no one error for a damaged table
        return {}
    mapped = {name: chr(code) for code, name in sorted(cmap.items(), reverse=True)}
    found = (mapped.get(name) or (agl.toUnicode(name) if has_names else "") for name in order)
    return {number: text for number, text in enumerate(found) if text and text.isprintable()}
