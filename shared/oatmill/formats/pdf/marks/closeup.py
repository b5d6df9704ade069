"""A part of the sheet as it is drawn, and the words near a place on it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from statistics import median_low

from oatmill.errors import Unreadable
from oatmill.formats.pdf.page import PdfPage
from oatmill.geometry import Matrix, Rect, compose, invert, transform, union
from oatmill.model import Word

# The smallest check box is then a dozen pixels wide.
DPI = 200
# Of 255 greys. A hairline differs from its paper by more, and JPEG's noise by less.
MIN_CONTRAST = 28
# What a check looks at lies within this of its shape.
MARGIN_PT = 10.0


class Closeup:
    """The page in grey, around some rectangles of its sheet."""

    def __init__(self, page: PdfPage, to_sheet: Matrix, rects: Iterable[Rect]) -> None:
        from oatmill.formats.pdf.render import render

        to_shown = compose(invert(to_sheet), page.user_to_shown)
        left, top, right, bottom = grown(transform(union(rects), to_shown), MARGIN_PT)
        self._image = render(page, DPI, (left, top, right, bottom))
        scale = max(self._image.size) / max(right - left, bottom - top)
        self._to_pixels = compose(
            to_shown, (scale, 0.0, 0.0, scale, -round(left * scale), -round(top * scale))
        )

    @classmethod
    def of(cls, page: PdfPage, to_sheet: Matrix, rects: Sequence[Rect]) -> "Closeup | None":
        """Return None if there is nothing to look at, or the page cannot be drawn."""
        try:
            return cls(page, to_sheet, rects) if rects else None
        except Unreadable:
            return None

    def columns(self, rect: Rect) -> list[bytes]:
        """Return the greys within a rectangle, for each of the sheet's upright lines of pixels."""
        left, top, right, bottom = map(round, transform(rect, self._to_pixels))
        piece = self._image.crop((left, top, max(right, left + 1), max(bottom, top + 1)))
        greys, width = piece.tobytes(), piece.width
        if self._to_pixels[0]:
            return [greys[x::width] for x in range(width)]
        return [greys[at : at + width] for at in range(0, len(greys), width)]

    def greys(self, rect: Rect) -> bytes:
        return b"".join(self.columns(rect))

    def ground(self, rect: Rect) -> int:
        """Return the grey of most of a rectangle."""
        return median_low(self.greys(rect))


def has_ink(greys: bytes, ground: int) -> bool:
    return ground - min(greys) >= MIN_CONTRAST or max(greys) - ground >= MIN_CONTRAST


def grown(rect: Rect, by: float) -> Rect:
    return (rect[0] - by, rect[1] - by, rect[2] + by, rect[3] + by)


class WordsByHeight:
    """Finds a sheet's upright words by the height of their middles."""

    def __init__(self, words: Iterable[Word]) -> None:
        self._words = sorted([word for word in words if not word.style.angle], key=middle_of)

    def between(self, top: float, bottom: float) -> list[Word]:
        return self._words[
            bisect_left(self._words, top, key=middle_of) : bisect_right(self._words, bottom, key=middle_of)
        ]


def middle_of(word: Word) -> float:
    return (word.top + word.bottom) / 2
