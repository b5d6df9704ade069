"""The colours and fonts that a document names through its theme."""

import re

from oatmill.formats.docx.markup import A, Node, W, child

_is_hex = re.compile("[0-9A-F]{6}").fullmatch
_NAMED = {
    "white": "FFFFFF", "black": "000000", "blue": "0000FF", "cyan": "00FFFF", "green": "00FF00",
    "magenta": "FF00FF", "red": "FF0000", "yellow": "FFFF00", "darkblue": "000080", "darkcyan": "008080",
    "darkgreen": "008000", "darkmagenta": "800080", "darkred": "800000", "darkyellow": "808000",
    "darkgray": "808080", "lightgray": "C0C0C0",
}  # fmt: skip
# Each role's name in the settings, and the colour that it has unless they say otherwise.
_ROLES = {
    **dict.fromkeys(("background1", "bg1"), ("bg1", "light1")),
    **dict.fromkeys(("background2", "bg2"), ("bg2", "light2")),
    **dict.fromkeys(("text1", "tx1"), ("t1", "dark1")),
    **dict.fromkeys(("text2", "tx2"), ("t2", "dark2")),
}


def as_colour(text: str | None) -> str:
    """Return six hexadecimal digits for a colour's code or name, or nothing if it is neither."""
    code = (text or "").removeprefix("#").upper()
    return code if _is_hex(code) else _NAMED.get(code.lower(), "")


class Theme:
    def __init__(self, root: Node | None, settings: Node | None) -> None:
        self._mapping = child(settings, "clrSchemeMapping")
        nodes = [] if root is None else root.findall(f"{A}themeElements/{A}clrScheme/*/*")
        self._colours = {
            str(parent.tag).removeprefix(A): as_colour(node.get("lastClr") or node.get("val"))
            for node in nodes
            if (parent := node.getparent()) is not None
        }
        self._fonts = {
            kind: ""
            if root is None or (node := root.find(f".//{A}{kind}Font/{A}latin")) is None
            else node.get("typeface", "")
            for kind in ("major", "minor")
        }

    def named(self, name: str) -> str:
        if name in _ROLES:
            role, usual = _ROLES[name]
            name = usual if self._mapping is None else self._mapping.get(W + role, usual)
        return self._colours.get(name.replace("light", "lt").replace("dark", "dk"), "")

    def colour(self, node: Node, key: str, theme_key: str = "themeColor") -> str:
        """Return the colour that an attribute gives, unless another names one of the theme's."""
        name, stem = node.get(W + theme_key), W + theme_key.removesuffix("Color")
        # Word saves a lightened or darkened colour's own value beside its name.
        is_pure = node.get(f"{stem}Tint", "FF") == node.get(f"{stem}Shade", "FF") == "FF"
        return (self.named(name) if name and is_pure else "") or as_colour(node.get(W + key))

    def font(self, name: str) -> str:
        """Return the font for a name such as minorHAnsi."""
        return self._fonts.get(name[: len("major")], "") if name.endswith(("Ascii", "HAnsi")) else ""
