"""How a run looks, as far as that bears on what it says."""

import re
from typing import Any

from msgspec import Struct

from oatmill.formats.docx.markup import VAL, W14, Node, W, is_true, number
from oatmill.formats.docx.theme import Theme, as_colour

# A pattern, a gradient or anything else that is not one known colour.
MIXED = "mixed"
WHITE, BLACK = "FFFFFF", "000000"
# Letters that are no higher or wider than those of 1-point type are specks.
MAX_TINY_HALF_POINTS = 2

_SWITCHES = {
    f"{W}vanish": "hidden",
    f"{W}b": "bold",
    f"{W}caps": "capitals",
    f"{W}strike": "struck",
    f"{W}dstrike": "struck_twice",
    **{W + name: "is_complex" for name in ("cs", "rtl")},
    **{W + name: "has_effect" for name in ("outline", "shadow", "emboss", "imprint")},
}
_FONTS = {"ascii": "ascii_font", "hAnsi": "other_font", "cs": "complex_font", "eastAsia": "asian_font"}
_EFFECTS = {W14 + name for name in ("textOutline", "glow", "shadow", "props3d")}
_HALF_POINTS = {"": 1.0, "pt": 2.0, "pc": 24.0, "pi": 24.0, "in": 144.0, "cm": 144 / 2.54, "mm": 14.4 / 2.54}
_MEASURE = re.compile(r"(-?\d{1,6}(?:\.\d+)?)(pt|pc|pi|in|cm|mm)?")

# The fields of a `Look` that one set of run properties sets.
Changes = dict[str, Any]


class Look(Struct, frozen=True, gc=False):
    ascii_font: str = ""
    other_font: str = ""
    complex_font: str = ""
    asian_font: str = ""
    is_complex: bool = False  # all its characters are in `complex_font`
    size: float = 20.0  # in half-points
    position: float = 0.0  # above the baseline, in half-points
    alignment: str = "baseline"  # or superscript, or subscript
    hidden: bool = False
    bold: bool = False
    capitals: bool = False  # its letters show as capitals, however they were typed
    struck: bool = False
    struck_twice: bool = False
    colour: str = ""  # if empty, Word takes black or white, whichever shows on the shading
    shading: str = ""
    highlight: str = ""
    has_effect: bool = False  # such as an outline, which shows a letter whatever its colour
    is_clear: bool = False  # its letters are not filled
    fill: str = ""  # a colour of its letters that overrules `colour`
    scale: int = 100  # the width of its letters, in percent

    @property
    def is_struck(self) -> bool:
        return self.struck or self.struck_twice

    @property
    def is_tiny(self) -> bool:
        return self.size * min(self.scale, 100) <= MAX_TINY_HALF_POINTS * 100


def read_changes(properties: Node | None, theme: Theme) -> Changes:
    changes: Changes = {}
    for node in () if properties is None else properties:
        tag = str(node.tag)
        if name := _SWITCHES.get(tag):
            changes[name] = is_true(node.get(VAL, "1")) or changes.get(name, False)
        elif tag == f"{W}rFonts":
            changes |= _fonts(node, theme)
        elif tag == f"{W}sz":
            changes["size"] = _half_points(node.get(VAL, "")) or Look().size
        elif tag == f"{W}w":
            changes["scale"] = number(node.get(VAL, "").removesuffix("%")) or Look().scale
        elif tag == f"{W}position":
            changes["position"] = _half_points(node.get(VAL, ""))
        elif tag == f"{W}vertAlign":
            changes["alignment"] = node.get(VAL, "baseline")
        elif tag == f"{W}color":
            changes["colour"] = theme.colour(node, "val")
        elif tag == f"{W}shd":
            changes["shading"] = shading(node, theme)
        elif tag == f"{W}highlight":
            changes["highlight"] = as_colour(node.get(VAL))
        elif tag == f"{W14}textFill":
            changes["is_clear"], changes["fill"] = _is_clear(node), _fill(node, theme)
            changes |= {} if node.find(f"{W14}gradFill") is None else {"has_effect": True}
        elif tag in _EFFECTS and len(node) and node.find(f"{W14}noFill") is None:
            changes["has_effect"] = True
    return changes


def shading(node: Node | None, theme: Theme) -> str:
    """Return the colour of a shading, `MIXED`, or nothing if what is under it shows through."""
    pattern = "nil" if node is None else node.get(VAL, "clear")
    if node is None or pattern == "nil":
        return ""
    if pattern in ("solid", "pct100"):
        return theme.colour(node, "color") or MIXED
    return theme.colour(node, "fill", "themeFill") if pattern == "clear" else MIXED


def _fonts(node: Node, theme: Theme) -> Changes:
    changes = {}
    for key, name in _FONTS.items():
        if themed := node.get(f"{W}cstheme" if key == "cs" else f"{W}{key}Theme"):
            changes[name] = theme.font(themed)
        elif font := node.get(W + key):
            changes[name] = font
    return changes


def _is_clear(fill: Node) -> bool:
    # Unlike DrawingML's, this alpha is the share that shows through, in thousandths of a percent.
    alpha = fill.find(f"{W14}solidFill/*/{W14}alpha")
    return fill.find(f"{W14}noFill") is not None or (
        alpha is not None and number(alpha.get(f"{W14}val")) == 100_000
    )


def _fill(fill: Node, theme: Theme) -> str:
    """Return the colour of a plain fill. Word saves that of any other beside it, as the run's colour."""
    colour = fill.find(f"{W14}solidFill/*")
    if colour is None or len(colour):
        return ""
    name = colour.get(f"{W14}val", "")
    return theme.named(name) if colour.tag == f"{W14}schemeClr" else as_colour(name)


def _half_points(text: str) -> float:
    found = _MEASURE.fullmatch(text)
    return float(found[1]) * _HALF_POINTS[found[2] or ""] if found else 0.0
