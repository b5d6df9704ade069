"""The boxes that a page prints as characters, where a check box field or a tick lies on top of them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from oatmill.formats.pdf.annotations.handles import annotations
from oatmill.formats.pdf.annotations.note import Note
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import Matrix, Rect, holds_centre, transform
from oatmill.model import Word
from oatmill.model.marks import TICKED, UNTICKED

# A widget is often set a little beside the box that it stands for.
SLACK_POINTS = 2.0
# A tick overshoots its box; a larger stamp or stroke is a signature, or rings an answer.
MAX_TICK_POINTS = 24.0

_EMPTY = f"{UNTICKED}□▢◻❏❐❑❒○◯❍"
_BOX = re.compile(rf"[{_EMPTY}{TICKED}☑\ue000-\uf8ff]|\[_*\]|\(_*\)|^[\[\]()]$")
# What OCR makes of an empty box.
_MISREAD_BOX = re.compile(r"^[\[\](){}|OoCDQUJLI01_]{1,3}$")


def without_covered_boxes(words: list[Word], notes: Sequence[Note], to_sheet: Matrix) -> list[Word]:
    """Return the words less the boxes under check box fields, which speak for them."""
    widgets = [transform(note.rect, to_sheet) for note in notes if note.is_check_box]
    return _with_boxes_replaced(words, widgets, None) if widgets else words


def with_boxes_ticked(words: list[Word], page: PdfPage, to_sheet: Matrix) -> list[Word]:
    """Return the words with a tick in each empty box that has a small stamp or pen stroke on it."""
    marks = annotations(page, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_INK)
    rects = [transform(mark.rect, to_sheet) for mark in marks]
    ticks = [rect for rect in rects if max(rect[2] - rect[0], rect[3] - rect[1]) <= MAX_TICK_POINTS]
    return _with_boxes_replaced(words, ticks, TICKED) if ticks else words


def _with_boxes_replaced(words: list[Word], covers: list[Rect], sign: str | None) -> list[Word]:
    """Replace each empty box under a cover by the sign, or take out each box if there is no sign."""
    covers = sorted((_widened(rect) for rect in covers), key=_top)
    reach = max(bottom - top for _, top, _, bottom in covers)
    kept = []
    for word in words:
        middle = (word.top + word.bottom) / 2
        near = covers[bisect_left(covers, middle - reach, key=_top) : bisect_right(covers, middle, key=_top)]
        for start, end, rect in reversed(list(_boxes(word))) if near else ():
            if not any(holds_centre(cover, rect) for cover in near):
                continue
            if sign is None:
                left = word.left if start else rect[2]
                right = word.right if end < len(word.text) else rect[0]
                word = replace(word, text=word.text[:start] + word.text[end:], left=left, right=right)
            elif word.text[start:end] in _EMPTY:
                word = replace(word, text=word.text[:start] + sign + word.text[end:])
        if word.text:
            kept.append(word)
    return kept


def _boxes(word: Word) -> Iterator[tuple[int, int, Rect]]:
    """Yield where each box is in the word's text and on the sheet. It may touch its label."""
    is_misread = word.confidence is not None and _MISREAD_BOX.match(word.text)
    for found in (_MISREAD_BOX if is_misread else _BOX).finditer(word.text):
        start, end = found.span()
        step = (word.right - word.left) / len(word.text)
        yield start, end, (word.left + step * start, word.top, word.left + step * end, word.bottom)


def _widened(rect: Rect) -> Rect:
    return (rect[0] - SLACK_POINTS, rect[1] - SLACK_POINTS, rect[2] + SLACK_POINTS, rect[3] + SLACK_POINTS)


def _top(rect: Rect) -> float:
    return rect[1]
