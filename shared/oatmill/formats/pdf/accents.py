"""Accents that are drawn as glyphs of their own, over or under their letters, as TeX's fonts have them.

PDFium reports such an accent beside its letter, or anywhere later in the line, even within another word.
"""

import re
import unicodedata

from oatmill.formats.pdf.page import PdfPage, clean, stand_in
from oatmill.geometry import Rect, holds_centre

# Stands where something was taken out of a word, so that the text keeps PDFium's indexes.
FILLER = "\uffff"

_MARKS = dict(
    zip(
        "`\u00b4\u02c6\u02dc\u00af\u02c9\u02d8\u02d9\u00a8\u02da\u02dd\u02c7\u00b8\u02db",
        "\u0300\u0301\u0302\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{''.join(_MARKS)}]")
_DOTLESS = {"\u0131": "i", "\u0237": "j"}
# An accent's letter is looked for this many characters back, a long line, and this many ahead.
MAX_BACK, MAX_AHEAD = 200, 2
# Of a letter's longer side: less than the thinnest space.
MAX_TOUCHING = 0.15


def text_with_accents_placed(page: PdfPage) -> str:
    """Return the page's text, of the same length, with each accent made one with the letter that it stands
    on.
    """
    text = page.text
    if not any(map(text.__contains__, _MARKS)):
        return text
    letters = list(text)
    for match in _ACCENT.finditer(text):
        at = match.start()
        if (base := _base_of(page, at)) is not None:
            letter = _DOTLESS.get(letters[base]) or clean(letters[base])
            whole = unicodedata.normalize("NFC", letter + _MARKS[match[0]])
            letters[base] = whole if len(whole) == 1 else stand_in(whole)
            _take_out(page, letters, at)
    return "".join(letters)


def _base_of(page: PdfPage, at: int) -> int | None:
    text = page.text
    start = max(at - MAX_BACK, 0)
    start = max(text.rfind("\n", start, at) + 1, start)
    (accent,) = page.letter_boxes(at, at + 1)
    # Most accents are next to their letters, so a short look spares the long one.
    for first in (max(at - 1, start), start):
        boxes = page.letter_boxes(first, min(at + 1 + MAX_AHEAD, len(text)))
        for index, box in enumerate(boxes, first):
            if text[index].isalpha() and text[index] not in _MARKS and holds_centre(box, accent):
                return index
    return None


def _take_out(page: PdfPage, letters: list[str], at: int) -> None:
    """With the spaces that PDFium put around it, if it stood within a word."""
    start, end = at, at + 1
    while start > max(at - MAX_BACK, 0) and letters[start - 1] in (" ", FILLER):
        start -= 1
    while end < min(at + MAX_BACK, len(letters)) and letters[end] in (" ", FILLER, *_MARKS):
        end += 1
    if start and end < len(letters) and not (letters[start - 1].isspace() or letters[end].isspace()):
        before, *_, after = page.letter_boxes(start - 1, end + 1)
        if _touch(before, after):
            letters[start:end] = [FILLER if letter == " " else letter for letter in letters[start:end]]
            letters[at] = FILLER
            return
    letters[at] = " "


def _touch(a: Rect, b: Rect) -> bool:
    gap = max(b[0] - a[2], a[0] - b[2], b[1] - a[3], a[1] - b[3])
    return gap <= MAX_TOUCHING * max(a[2] - a[0], a[3] - a[1])
