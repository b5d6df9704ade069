"""Join printed lines into running text, and keep the links and strikes in their places."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from oatmill.layout.document.hyphens import HYPHENS, SOFT_HYPHEN, Spelling
from oatmill.layout.text.scripts import needs_no_space
from oatmill.model import Cell, Element, Kind, Link
from oatmill.model.strikes import is_strike, write_strikes

# Ligatures, the presentation forms of Hebrew and Arabic, and radicals that stand for ideographs.
_PRESENTATION = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_INVISIBLE = re.compile(f"[\u200b\ufeff]|{SOFT_HYPHEN}(?!$)")
_SPACES = re.compile("[ \t\u00a0\u2000-\u200a\u202f]{2,}|[\t\u00a0\u2000-\u200a\u202f]")
# The Adobe Glyph List puts old-style figures and small capitals in the private use area, 0xF700 up.
_VARIANTS = {0xF700 + code: code for code in [*b"0123456789", *range(0x61, 0x7B), *range(0xE0, 0x100)]}
# Any character that one of the four above may change.
_UNTIDY = re.compile("[\t\u00a0\u00ad\u2000-\u200b\u202f\u2f00-\u2fd5\uf730-\uf7ff\ufb00-\ufeff]")
_SPACED_LEADER = re.compile(r"\.(?: \.){4,}")
_SYMBOL_BULLET = re.compile("^[\ue000-\uf8ff]")
_BROKEN_ADDRESS = re.compile(r"(?:https?://|www\.)\S*[/_=?&]$|https?:/{0,2}$")
_ADDRESS = re.compile(r"https?://|www\.")
_REST_OF_ADDRESS = re.compile(r"[a-z][\w-]*(?:/|\.[a-z]{2})|(?:com|org|net|edu|gov|html?|pdf)\b")


def normalized(text: str) -> str:
    if ". . . . ." in text:
        text = _SPACED_LEADER.sub(lambda match: match[0].replace(" ", ""), text)
    if text.isascii():
        return _SPACES.sub(" ", text) if "  " in text or "\t" in text else text
    if not _UNTIDY.search(text) and "  " not in text:
        return unicodedata.normalize("NFC", text)
    text = _PRESENTATION.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text.translate(_VARIANTS))
    return unicodedata.normalize("NFC", _SPACES.sub(" ", _INVISIBLE.sub("", text)))


def _is_normal(text: str) -> bool:
    """Tell whether `normalized` is sure to leave it, and each of its lines, as it is."""
    if "  " in text or "\t" in text or ". . . . ." in text:
        return False
    return text.isascii() or (not _UNTIDY.search(text) and unicodedata.is_normalized("NFC", text))


def _normalized_code(text: str) -> str:
    """Make a listing's letters plain, and keep the width of its spaces."""
    if text.isascii():
        return text
    return re.sub(r"\S+", lambda word: normalized(word[0]), text.replace("\u00a0", " "))


def _tidy_start(text: str) -> str:
    return normalized(text).lstrip()


def _goes_on_after_dot(text: str, following: str) -> bool:
    """Tell whether an address is broken at one of its dots, and does not just end a sentence."""
    return bool(_REST_OF_ADDRESS.match(following) and _ADDRESS.search(text.rpartition(" ")[2]))


class LineJoiner:
    """`spelling` is None where the line breaks are the author's own, or are to be kept as printed."""

    def __init__(self, normalize: bool, spelling: Spelling | None) -> None:
        self._normalize, self._spelling = normalize, spelling

    def join_cells(self, cells: list[Cell]) -> None:
        # One look at the whole table shows that most cells need no more than their one line.
        is_normal = _is_normal("\n".join([line.text for cell in cells for line in cell.lines]))
        for cell in cells:
            if is_normal and len(cell.lines) == 1 and not (cell.links or cell.lines[0].words):
                line = cell.lines[0]
                cell.text = line.text = line.text.strip() if self._normalize else line.text
            elif cell.lines:
                self.join(cell, "table")

    def join(self, owner: Element | Cell, kind: Kind) -> None:
        lines = owner.lines
        if not lines:
            return
        if self._normalize and lines[0].words:
            for word in (word for line in lines for word in line.words):
                word.text = normalized(word.text).replace(SOFT_HYPHEN, "-")
        if kind == "code":
            self._join_code(owner)
            return
        if len(lines) == 1 and not owner.links and (text := lines[0].text).isascii():
            owner.text = lines[0].text = normalized(text).strip() if self._normalize else text
            return
        texts = [normalized(line.text).strip() if self._normalize else line.text for line in lines]
        if self._spelling and kind == "list_item":
            texts[0] = _SYMBOL_BULLET.sub("•", texts[0])
        for at in range(len(texts) - 1):
            texts[at] = self._ended(texts[at], texts[at + 1])
        if self._normalize and texts[-1].endswith(SOFT_HYPHEN):
            texts[-1] = texts[-1][:-1] + ("-" if self._spelling else "")
        _fill_in(owner, texts, _tidy_start if self._normalize else str)

    def _join_code(self, listing: Element | Cell) -> None:
        tidy: Callable[[str], str] = _normalized_code if self._normalize else str
        texts = [tidy(line.text).rstrip() + "\n" for line in listing.lines]
        texts[-1] = texts[-1][:-1]
        _fill_in(listing, texts, tidy)

    def _ended(self, text: str, following: str) -> str:
        if self._spelling is None:
            return (text.removesuffix(SOFT_HYPHEN) if self._normalize else text) + "\n"
        if not text:
            return text
        last = text[-1]
        if last in HYPHENS:
            return self._spelling.rejoin(text, following)
        if last in "–—" and text[-2:-1].strip():
            return text
        if last == "." and _goes_on_after_dot(text, following):
            return text
        if (
            last in "/_=?&:"
            and _BROKEN_ADDRESS.search(text.rpartition(" ")[2])
            and not following[:1].isupper()
        ):
            return text
        return text if last > "\u2e7f" and needs_no_space(text, following) else text + " "


def _fill_in(owner: Element | Cell, texts: list[str], tidy: Callable[[str], str]) -> None:
    """Give the lines their finished texts. `tidy` does to the start of a line what was done to all of it."""
    if owner.links:
        owner.links = _moved(owner.links, [line.text for line in owner.lines], texts, tidy)
    for line, text in zip(owner.lines, texts, strict=True):
        line.text = text
    owner.text = "".join(texts)
    if owner.links and any(map(is_strike, owner.links)):
        write_strikes(owner)


def _moved(links: list[Link], printed: list[str], texts: list[str], tidy: Callable[[str], str]) -> list[Link]:
    old = [0, *accumulate(len(text) + 1 for text in printed)]
    new = [0, *accumulate(map(len, texts))]

    def place(offset: int) -> int:
        at = min(bisect_right(old, offset) - 1, len(texts) - 1)
        return new[at] + min(len(tidy(printed[at][: offset - old[at]])), len(texts[at]))

    moved = [Link(place(link.start), place(link.end), link.url) for link in links]
    return [link for link in moved if link.start < link.end]
