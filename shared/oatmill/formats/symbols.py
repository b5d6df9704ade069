"""The characters that symbol fonts show. Files often give only a glyph's place in such a font."""

import re
from functools import lru_cache

from oatmill.formats import dingbats

_PRIVATE_USE = 0xF000


def _places(start: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, start))


_SYMBOL = {
    **_places(0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"),
    **_places(0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
    **_places(0xA1, "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…"),
    **_places(0xC0, "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"),
    **_places(0xE6, "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪€⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"),
    0x60: "‾",
    **_places(0xBD, "⏐⎯↵"),
}
# Where Unicode's own choice is obscure, these take the everyday character, and every check box is ☐ or ☒.
_WINGDINGS = {
    **_places(0x20, dingbats.WINGDINGS),
    0x28: "☎",
    0x2A: "✉",
    **_places(0x4A, "☺😐☹"),
    **_places(0x6C, "●❍■☐☐☐☐⬧⧫◆❖"),
    0x78: "☒",
    **_places(0x9F, "•▪○○○◉"),
    **_places(0xA7, "▪☐"),
    0xAB: "★",
    0xD8: "➢",
    **_places(0xDF, "←→↑↓"),
    **_places(0xE7, "←→↑↓"),
    **_places(0xEF, "⇦⇨⇧⇩⬄"),
    **_places(0xFB, "✗✓☒☒"),
}
_WINGDINGS_2 = {
    **_places(0x20, dingbats.WINGDINGS_2),
    **_places(0x4F, "✗✓☒☒☒☒"),
    **_places(0x95, "•••●○○○◉◉▪▪■■☐☐☐☐☒☒☒"),
}
_WINGDINGS_3 = {**_places(0x20, dingbats.WINGDINGS_3), **_places(0x70, "▲▼△▽◀▶◁▷"), 0x7D: "▶", 0x84: "▶"}
_WEBDINGS = {**_places(0x20, dingbats.WEBDINGS), **_places(0x33, "◀▶▲▼"), 0x61: "✓", 0x63: "☐", 0x72: "✗"}
# Unicode's Dingbats block follows this font, but for the signs that it had elsewhere already.
_ZAPF_DINGBATS = {
    **{place: chr(0x26E0 + place) for place in range(0x21, 0x7F)},
    **{place: chr(0x26C0 + place) for place in range(0xA1, 0xFF)},
    0x20: " ",
    0x25: "☎",
    0x2A: "☛",
    0x2B: "☞",
    0x48: "★",
    0x77: "◗",
    **_places(0x6C, "●❍■☐☐☐☐▲▼◆"),
    **_places(0xA8, "♣♦♥♠①②③④⑤⑥⑦⑧⑨⑩"),
    **_places(0xD5, "→↔↕"),
}
# By name, in lower case and without spaces. Segoe UI Symbol and the like are Unicode fonts, and not meant.
_FONTS = {
    r"symbol|standardsym(?:bols)?l?|symbol(?:neu|unicode|proportional)": _SYMBOL,
    r"wingdings": _WINGDINGS,
    r"wingdings2": _WINGDINGS_2,
    r"wingdings3": _WINGDINGS_3,
    r"webdings": _WEBDINGS,
    r"(?:itc)?(?:zapf)?dingbats|zadb|d050000l|monotypesorts": _ZAPF_DINGBATS,
}
_VARIANT = r"(?:mt|std|ps|itc|bt)*(?:[-,]?(?:regular|normal|bold|italic|identity-h))*(?:[-,]\d+)?"


@lru_cache(maxsize=256)
def table_of(font: str) -> dict[int, str]:
    """Return what a symbol font shows for each place, also as a private character. Other fonts get none."""
    name = font.lower().replace(" ", "")
    table = next(
        (table for names, table in _FONTS.items() if re.fullmatch(f"(?:{names}){_VARIANT}", name)), {}
    )
    return table | {place + _PRIVATE_USE: shown for place, shown in table.items()}
