"""Lay invisible text over the pages of a PDF, in any script."""

import math
import re
import unicodedata

import msgspec
from pikepdf import Name

from oatmill.formats.text_layer.font import ADVANCE_EM, InvisibleFont
from oatmill.geometry import Matrix, compose
from oatmill.model import PlacedWord, TextLayer
from oatmill.model.sheet import ASCENT_EM, DESCENT_EM, RIGHT_TO_LEFT

_MIDDLE_EM = (ASCENT_EM - DESCENT_EM) / 2
decode_layer = msgspec.msgpack.Decoder(TextLayer).decode
# Within a word that runs from right to left, each of these keeps its own order.
_LEFT_TO_RIGHT_RUN = re.compile(r"\d+(?:[.,:/]\d+)*|[A-Za-z]+|.", re.DOTALL)


def layer_content(layer: TextLayer, from_per_mille: Matrix, font: InvisibleFont, name: Name) -> bytes:
    """Return the operators that show the words, for a page whose resources have the font by this name."""
    shown = b"".join(_show(word, from_per_mille, font, name) for word in layer.words if word.text)
    return b"q BT 3 Tr\n%sET Q\n" % shown


def _show(word: PlacedWord, from_per_mille: Matrix, font: InvisibleFont, name: Name) -> bytes:
    a, b, c, d, x, y = compose(word.place, from_per_mille)
    length, size = math.hypot(a, b), math.hypot(c, d)
    if not length * size:
        return b""
    stretch = 100 * length / (size * ADVANCE_EM * len(word.text))
    # Poppler cuts up a word whose baseline slopes, so each is laid level or upright, about its own middle.
    cos, sin = (math.copysign(1, a), 0.0) if abs(a) >= abs(b) else (0.0, math.copysign(1, b))
    x += (a - length * cos) / 2 + (c + size * sin) * _MIDDLE_EM
    y += (b - length * sin) / 2 + (d - size * cos) * _MIDDLE_EM
    place = b"%d %d %d %d %.3f %.3f" % (cos, sin, -sin, cos, x, y)
    codes = font.encode(_as_drawn(word.text)).hex().encode()
    return b"%s %.3f Tf %.2f Tz %s Tm <%s> Tj\n" % (name.unparse(), size, stretch, place, codes)


def _as_drawn(text: str) -> str:
    """Return the letters from left to right, as readers expect them, and the space that ends the word."""
    if RIGHT_TO_LEFT.search(text):
        text = "".join(reversed(_LEFT_TO_RIGHT_RUN.findall(text)))
    is_ideograph = unicodedata.name(text[-1], "").startswith(("CJK", "HIRAGANA", "KATAKANA"))
    return text if is_ideograph else f"{text} "
