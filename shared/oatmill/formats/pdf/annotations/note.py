"""Text that an annotation puts on the page, and its words on a sheet."""

import math
import textwrap
from collections.abc import Iterator, Sequence

from msgspec import Struct

from oatmill.formats.pdf.styles import moved
from oatmill.geometry import Matrix, Rect, compose, transform
from oatmill.model import Style, Word

DEFAULT_SIZE_POINTS = 10.0
# Without an appearance it is up to the viewer where letters fall, so they are set at an average width.
LETTER_WIDTH_EM = 0.5
LEADING_EM = 1.2
# Between user coordinates and the same with y downwards, in which words have their boxes.
FLIP: Matrix = (1.0, 0.0, 0.0, -1.0, 0.0, 0.0)

# The warning of a page with such a stamp, unless OCR reads the page.
PICTURED = "a stamp is a picture, whose text only force_ocr reads"


class Note(Struct):
    """What a form field, a typed note or a stamp says, with its place in user coordinates."""

    text: str
    rect: Rect
    size: float = DEFAULT_SIZE_POINTS
    is_field: bool = False
    is_check_box: bool = False
    drawn: Sequence[Word] = ()  # its words where its appearance has them, in flipped user coordinates

    def words(self, to_sheet: Matrix) -> Iterator[Word]:
        if self.is_check_box:
            return self._centred(to_sheet)
        return self._as_drawn(to_sheet) if self.drawn else self._typeset(to_sheet)

    def _centred(self, to_sheet: Matrix) -> Iterator[Word]:
        """Yield a check box as a square. A widget that spans its label too has the box at its start."""
        left, top, right, bottom = transform(self.rect, to_sheet)
        side = min(right - left, bottom - top)
        size = min(self.size, side)
        x, y = left + (side - size) / 2, (top + bottom - size) / 2
        yield Word(self.text, x, y, x + size, y + size, Style(size))

    def _as_drawn(self, to_sheet: Matrix) -> Iterator[Word]:
        """Yield the words without their fonts, which say nothing of an entry's role on the page."""
        matrix = compose(FLIP, to_sheet)
        for word in (moved(word, matrix) for word in self.drawn):
            size = word.style.size * math.hypot(*matrix[:2])
            word.style = Style(size, angle=word.style.angle, entered=True)
            yield word

    def _typeset(self, to_sheet: Matrix) -> Iterator[Word]:
        left, top, right, bottom = transform(self.rect, to_sheet)
        size = max(min(self.size, bottom - top), 1.0)
        rows = self.text.splitlines()
        if bottom - top >= 2 * LEADING_EM * size:
            columns = max(int((right - left) / (LETTER_WIDTH_EM * size)), 1)
            wrapper = textwrap.TextWrapper(columns, break_long_words=False, break_on_hyphens=False)
            rows = [row for line in rows for row in wrapper.wrap(line)]
        elif self.is_field and len(rows) == 1:
            top = (top + bottom - size) / 2
        size = min(size, max((bottom - top) / len(rows), 1.0))
        step = min(LETTER_WIDTH_EM * size, (right - left) / max(map(len, rows)))
        style = Style(size, entered=True)
        for number, row in enumerate(rows):
            x, y = left, top + number * size * LEADING_EM
            for text in row.split():
                yield Word(text, x, y, x + step * len(text), y + size, style)
                x += step * len(text) + step / 2
