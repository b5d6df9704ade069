"""The published layouts of TeX's math fonts and of journals' pi fonts."""

import re
from collections.abc import Callable
from functools import lru_cache

_MATH_PI = r"Greek.?with.?Math.?Pi|Math(?:ematical)?.?Pi(?:LTStd)?.?(?:One|1)\b"
# These have TeX's symbols, some of them moved up into Latin-1.
_MOVED_TEX = r"CMMathsSymbols|MthSy|MacMS|AdvP4C4E74|AdvCMSY"
_TEX_ITALIC = r"CMMathsItalic|MthIt|AdvP4C4E51|AdvCMMI"
PI_FONT = re.compile(rf"(?<=[a-zI\d_ -])Pi(?![a-z])|AdvPSMP|AdvBMa|{_MOVED_TEX}|{_TEX_ITALIC}")
SIGN_FONT = re.compile(r"^(?:MS[AB]M|XY|CMSY|CMEX)|Symbol")

_MATH_PI_KEYS = dict(
    zip(
        "1234567890,.#$abcdefghjklmnprstuvxzDFGLPQSV",
        "+−×÷=±∓°′″<>≤≥αβψδεϕγηξκλμνπρστθωχζΔΦΓΛΠΘΣΩ",
        strict=True,
    )
)
_MOVED = {"¼": "=", "þ": "+", "ð": "(", "Þ": ")", "½": "[", "\x8a": "]", "Š": "]"}
_ITALIC_KEYS = {":": ".", ";": ",", "=": "/", "@": "∂"}

# From code 0 on. A space stands where the code is the character, or none fits.
_SYMBOLS = (
    "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338⊢∀∃¬∅ℜℑ⊤⊥ℵ"
    + " " * 26
    + "∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕∖≀√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠"
)
_EXTENSIONS = (
    "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪⏐⎝⎠⎜⎟⟨⟩⊔⊔∮∮⊙⊙⊕⊕⊗⊗∑∏∫⋃⋂⊎⋀⋁∑∏∫⋃⋂⊎⋀⋁∐∐^^^~~~"
    "[]⌊⌋⌈⌉{}√√√√√⏐⎡‖↑↓╭╮╰╯⇑⇓"
)
_ITALIC = "ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ↼↽⇀⇁˓˒▷◁"
_AMS_SYMBOLS = (
    "⊡⊞⊠□■⬝◊⧫↻↺⇌⇋⊟⊩⊪⊨↠↞⇇⇉⇈⇊↾⇂↿⇃↣↢⇆⇄↰↱⇝↭↫↬≗≿≳⪆⊸∴∵≑≜≾≲⪅⪕⪖⋞⋟≼≦⩽≶‵ ≓≒≽≧⩾≷⊏⊐⊳⊲⊵⊴★≬▼▶◀  △▲▽≖⋚⋛⪋⪌¥⇛⇚✓⊻⊼⩞∠∡∢∝"
)
_TEX_FONTS = {
    re.compile(r"^(?:CMB?SY\d|LMMathSymbols)"): _SYMBOLS,
    re.compile(r"^(?:CMEX\d|LMMathExtension)"): _EXTENSIONS,
    re.compile(r"^(?:CMMIB?\d|LMMathItalic)"): _ITALIC,
    re.compile(r"^MSBM\d"): "≨≩≰≱≮≯⊀⊁".ljust(0x28) + "⊊⊋⊈⊉∦∤".ljust(0x17) + "∅∄",
    re.compile(r"^MSAM\d"): _AMS_SYMBOLS,
}


def in_tex_font(font: str, code: int) -> str | None:
    """Return the sign in a place of one of TeX's math fonts, or None for any other font."""
    return _tex_layout(font)[code : code + 1].strip() or None


@lru_cache(maxsize=1024)
def _tex_layout(font: str) -> str:
    return next((layout for name, layout in _TEX_FONTS.items() if name.match(font)), "")


def tex_symbol(code: int) -> str | None:
    return _SYMBOLS[code : code + 1].strip() or None


def has_tex_symbols(font: str) -> bool:
    return re.search(_MOVED_TEX, font) is not None


def in_pi_font(font: str, letter: str, is_unmapped: bool, shape: Callable[[], str | None]) -> str | None:
    """Return what a pi font draws for a letter, or None if that is unknown."""
    if re.search(_TEX_ITALIC, font):
        return _ITALIC_KEYS.get(letter) or (
            letter if letter.isprintable() and letter != "\ufffd" else shape()
        )
    if has_tex_symbols(font) and letter in _MOVED:
        return _MOVED[letter]
    # A pi font has no Latin letters or digits. Any other character is one that its map really names.
    is_key = is_unmapped or not letter.isprintable() or letter == "\ufffd" or letter in "ðþÞ¼½"
    if not (is_key or (letter.isascii() and letter not in "+-=<>()[]{}|/*")):
        return letter
    if re.search(_MATH_PI, font) and letter.isalpha():
        return _MATH_PI_KEYS.get(letter)
    if has_tex_symbols(font) and letter.isascii() and letter.isprintable():
        return tex_symbol(ord(letter)) or letter
    return shape() or (_MATH_PI_KEYS.get(letter) if re.search(_MATH_PI, font) else None)
