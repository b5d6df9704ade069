"""The characters that the Symbol and Wingdings fonts show, which Word stores by their place in the font."""

_PRIVATE_USE = 0xF000


def _places(start: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, start))


_SYMBOL = {
    **_places(0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"),
    **_places(0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
    **_places(0xA1, "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…"),
    **_places(0xC0, "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"),
    **_places(0xF1, "⟩∫"),
}
_WINGDINGS = {
    0x28: "☎",
    0x2A: "✉",
    **_places(0x4A, "☺😐☹"),
    **_places(0x6C, "●❍■□□❑❒⬧⧫◆❖"),
    0x78: "☒",
    **_places(0x9F, "•▪"),
    **_places(0xA7, "▪☐"),
    0xAB: "★",
    0xD8: "➢",
    **_places(0xDF, "←→↑↓"),
    **_places(0xE7, "←→↑↓"),
    **_places(0xEF, "⇦⇨⇧⇩⬄"),
    **_places(0xFB, "✗✓☒☑"),
}
_FONTS = {
    font: table | {place + _PRIVATE_USE: shown for place, shown in table.items()}
    for font, table in {"symbol": _SYMBOL, "wingdings": _WINGDINGS}.items()
}


def as_shown(text: str, font: str) -> str:
    table = _FONTS.get(font.lower())
    return text.translate(table) if table else text


def symbol(code: str, font: str) -> str:
    """Return the character for a hexadecimal place in a font, if that is a place at all."""
    try:
        character = chr(int(code, 16))
        character.encode()
    except (ValueError, OverflowError):
        return ""
    return as_shown(character, font) if character >= " " else ""
