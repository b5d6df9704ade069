"""The blocks of a page's lines, words and check boxes."""

import re
from collections.abc import Iterator, Sequence

from oatmill.export.textract.blocks import CERTAIN, Block, around, as_rect, part_of
from oatmill.geometry import Rect
from oatmill.model import Line
from oatmill.model.marks import TICKED, UNTICKED

# A line without a place is laid out as if this many characters, or else its own, filled its width.
USUAL_LINE_CHARS = 80

_PIECE = re.compile(rf"[{TICKED}{UNTICKED}]|[^\s{TICKED}{UNTICKED}]+")
_PRINTED = {"TextType": "PRINTED"}


class PageWords:
    """Gathers them in reading order."""

    def __init__(self) -> None:
        self.lines: list[Block] = []
        self.marks: list[Block] = []  # words and check boxes

    def add(self, lines: Sequence[Line], frame: Rect) -> tuple[list[Block], list[Block]]:
        """Return the new lines, and their marks. Lines without a place share the height of `frame`."""
        new_lines: list[Block] = []
        marks: list[Block] = []
        for at, line in enumerate(lines):
            own = list(_marks(line, part_of(frame, down=(at / len(lines), (at + 1) / len(lines)))))
            marks += own
            # A check box is no part of a line.
            if words := [mark for mark in own if mark.kind == "WORD"]:
                new_lines.append(around("LINE", words))
                new_lines[-1].text = " ".join([word.text or "" for word in words])
        self.lines += new_lines
        self.marks += marks
        return new_lines, marks


def split_words(text: str) -> list[str]:
    return _PIECE.findall(text)


def make_marks(text: str, rect: Rect, confidence: float = CERTAIN, least_chars: int = 0) -> Iterator[Block]:
    """Yield the words and check boxes of a text, each with its share of the text's rectangle."""
    length = max(len(text), least_chars)
    for found in _PIECE.finditer(text):
        place = part_of(rect, across=(found.start() / length, found.end() / length))
        if found[0] in (TICKED, UNTICKED):
            status = "SELECTED" if found[0] == TICKED else "NOT_SELECTED"
            yield Block("SELECTION_ELEMENT", place, confidence, details={"SelectionStatus": status})
        else:
            yield Block("WORD", place, confidence, text=found[0], details=_PRINTED)


def text_of(mark: Block) -> str:
    if mark.text is not None:
        return mark.text
    return TICKED if mark.details and mark.details["SelectionStatus"] == "SELECTED" else UNTICKED


def _marks(line: Line, fallback: Rect) -> Iterator[Block]:
    if not line.words:
        rect, least = (as_rect(line.box), 0) if line.box else (fallback, USUAL_LINE_CHARS)
        yield from make_marks(line.text, rect, least_chars=least)
    for word in line.words:
        confidence = CERTAIN if word.confidence is None else CERTAIN * word.confidence
        yield from make_marks(word.text, as_rect(word.box), confidence)
