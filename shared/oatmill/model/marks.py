"""The signs that readers, layout and the exports all write or recognise in text.

**Struck text.** A reader leaves the text as it is, and adds `strikes.strike(start, end)` to the `links` of
the draft element or cell. So a strike counts through the lines as a link does, and whatever moves a link
moves it too. Strikes may come in any order, and may touch, overlap links and take in spaces. Finishing joins
those that only spaces part, writes `~~` round each, and lists them in `strikes`, which is what tells them
from a document's own tildes. The record's blocks are made before that, and stay unmarked.

**Check boxes** are the words `TICKED` and `UNTICKED`. Layout puts each before its label.

**Code** is an element of kind `code` with a `Line` for each line, indent included, and an empty one for each
blank line. Finishing keeps its spaces and tabs, and joins its lines with newlines.
"""

import re
from functools import lru_cache

# The inside of a character class. Symbol fonts put their bullets in the private use area.
BULLETS = "•‣⁃∙·●○◦■□▪▫◆◇♦❖►▶▸➢➣➤➔⮚❑❍★⬧⧫➥⇨☞\ue000-\uf8ff"
# These begin a list item too, but say something, so no export replaces them.
CHECK_MARKS = "✓✔☐☒"
TICKED, UNTICKED = "☒", "☐"
# These are empty boxes on a page that has a ticked one.
HOLLOW_BULLETS = "□◻❏❐❑❒"
# What each sign for a check box is written as.
BOXES = dict.fromkeys("☒☑✅⮽🗵🗷🗹", TICKED) | {UNTICKED: UNTICKED}

_SUPERSCRIPTS = dict(
    zip(
        "0123456789+-−–=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWβγδθφχ",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡ",
        strict=True,
    )
)
_SUBSCRIPTS = dict(
    zip("0123456789+-−–=()aehijklmnoprstuvxβγρφχ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ", strict=True)
)
_SHIFTED = "".join([*_SUPERSCRIPTS.values(), *_SUBSCRIPTS.values()])
# These read the same at any height, and cannot be taken for part of a word or a number.
_SIGNS = "*∗†‡§¶®©™℠°′″'’ªº$€£¥¢%" + _SHIFTED
_MATHS = "+-−–=±∞"
_LIKE_RAISED = {"TM": "™", "SM": "℠", "◦": "°", "∘": "°"}
# After a number, in English, French, Dutch and Catalan. The others are French titles, such as Mme.
_ORDINAL = re.compile(
    r"(?:\d|\b[IVX]+)\^(?i:st|nd|rd|th|ers?|res?|ères?|[eè]mes?|ièmes?|nde|de|ste|es?)|\bM\^(?:me|lle)s?"
)

# A raised or lowered stretch, as `raised` and `lowered` write it.
SCRIPT = rf"(?:[{_SHIFTED}]|[_^]\([^()]*\))"


def raised(text: str, after: str = "") -> str:
    """Write a superscript so that it cannot fuse with `after`, the text before it. Ordinals stay plain."""
    bare = text.strip()
    if (
        bare.isalpha()
        and (found := _ORDINAL.search(f"{after[-6:]}^{bare}"))
        and found[0].endswith(f"^{bare}")
    ):
        return text
    return text.replace(bare, _LIKE_RAISED.get(bare) or _shifted(bare, "^"), 1)


def lowered(text: str) -> str:
    """Write a subscript so that it cannot fuse with its neighbours."""
    bare = text.strip()
    return text.replace(bare, _shifted(bare, "_"), 1)


@lru_cache(maxsize=1024)
def _shifted(text: str, sign: str) -> str:
    characters = _SUPERSCRIPTS if sign == "^" else _SUBSCRIPTS
    if not any(letter not in _SIGNS and (letter.isalnum() or letter in _MATHS) for letter in text):
        return text
    if text[0] + text[-1] == "[]":
        return text
    if text[-1] in ",.;:":
        return _shifted(text[:-1], sign) + text[-1]
    if all(letter in characters or letter in _SIGNS for letter in text):
        return "".join([characters.get(letter, letter) for letter in text])
    return f"{sign}({text})"
