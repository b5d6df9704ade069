"""A page as a reader hands it to layout, whether PDFium or OCR found the words."""

import re
from enum import IntEnum

from msgspec import Struct

from oatmill.geometry import Matrix, Rect

# Fonts disagree about their ascent and descent, so every word's box has the same share of its em.
ASCENT_EM, DESCENT_EM = 0.8, 0.2
# Hebrew and Arabic letters, without the digits, which run left to right.
RIGHT_TO_LEFT = re.compile("[\u0591-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Style(Struct, frozen=True, gc=False, cache_hash=True):
    """How a word is set. Words that are set alike share one instance."""

    size: float  # the em, in points
    bold: bool = False
    italic: bool = False
    font: str = ""
    angle: int = 0  # degrees clockwise from the sheet's reading direction
    entered: bool = False  # typed into a form field or a note, or stamped
    heading: int = 0  # its level, if the file tags it as a heading
    invisible: bool = False  # drawn with no ink, as a scan's text layer is
    colour: int = 0  # as 0xRRGGBB; 0 for black and the greys


class Word(Struct, gc=False):
    """Characters between spaces, in logical order, with the box of their line's full height."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    style: Style
    confidence: float | None = None  # 0 to 1, for a word that OCR read
    struck: int = 0  # a bit for each character that is struck, from the lowest

    @property
    def rect(self) -> Rect:
        return (self.left, self.top, self.right, self.bottom)


class Area(Struct, gc=False):
    """A part of the sheet that stands for something: a link and its address, a picture and its text."""

    rect: Rect
    text: str = ""
    confidence: float | None = None


class Role(IntEnum):
    """The types of a tagged file that layout has a use for."""

    H1, H2, H3, H4, H5, H6, TABLE, ROW, CELL, HEADER_CELL, LIST, ITEM, LABEL = range(1, 14)


class Tag(Struct, gc=False):
    """What a file says that some of its text is. Many are wrong."""

    role: Role
    parent: int  # its position among the sheet's tags, or -1
    rect: Rect | None  # around the ink of its own text, without that of the tags within it
    row_span: int = 1
    column_span: int = 1


class Sheet(Struct):
    """One page, in points from the top left, turned and straightened so that its text is upright."""

    number: int
    width: float
    height: float
    to_per_mille: Matrix  # from the sheet back to the page as displayed
    words: list[Word] = []  # in the order they were drawn or recognised
    pictures: list[Area] = []
    links: list[Area] = []
    rulings: list[Rect] = []  # level and upright lines, the sides of outlined boxes among them
    shades: list[tuple[Rect, int]] = []  # filled boxes that are not white, with their colour as 0xRRGGBB
    curves: list[Rect] = []  # the bounds of shapes with curved or slanting sides
    dots: list[Rect] = []  # the bounds of shapes that are small both ways, as a drawn bullet is
    tags: list[Tag] = []  # each after its parent
    has_strikes: bool = False  # some word is struck


class Language(Struct, frozen=True):
    code: str  # Tesseract's
    name: str  # as it reads after "it is in"


class OcrResult(Struct):
    """What OCR found, in points on the straightened picture."""

    width: float
    height: float
    to_picture: Matrix  # back to points on the picture as it was given
    words: list[Word]
    rulings: list[Rect]
    text: str  # in the engine's own order, so that it does not change with our layout
    confidence: float
    unread: list[Rect] = []  # print that no legible word accounts for
    shades: list[tuple[Rect, int]] = []  # as a sheet's
    other_language: Language | None = None  # the page's own, if it was not read in that
    curves: list[Rect] = []  # the bounds of bars, curves and photographs
