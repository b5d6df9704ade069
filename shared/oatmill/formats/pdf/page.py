"""One open page: its handles, its place on the display and its characters."""

import ctypes
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

from oatmill.errors import Unreadable
from oatmill.formats.pdf.native import NativePage
from oatmill.formats.pdf.objects import Drawing
from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import PER_MILLE, Matrix, Rect, area, compose, holds_centre, quarter_turns, transform
from oatmill.model import Reason

# PDFium puts this in place of a hyphen that ends a line, and adds no line break after it.
LINE_END_HYPHEN = "\ufffe"

# Boxes are truncated, and 499.99999999999994 is 500.
_ROUNDING_SLACK = 1e-9

_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
# The far end of the last private-use plane.
_FIRST_STAND_IN, _STAND_IN_COUNT = 0x10F000, 0xFFE
_stand_ins: dict[str, str] = {}
_letters: dict[int, str] = {}


class PdfPage:
    """`user` coordinates are the file's own, with y upwards; `shown` ones are points as displayed."""

    def __init__(self, document: Any, number: int, user_unit: float) -> None:
        pointer = raw.FPDF_LoadPage(document, number - 1)
        if not pointer:
            raise Unreadable(Reason.DAMAGED)
        self.document, self.pointer, self.number = document, pointer, number
        self.noted: set[int] = set()  # the positions of the annotations whose text was read natively
        self.may_have_tracked_spaces = False
        self.has_turned_words = False  # on its sheet, once its words are read
        # What a reader cannot see: ranges of character indexes, in order, and the text objects hidden whole.
        self.hidden: Sequence[range] = ()
        self.hidden_objects: Collection[int] = ()
        self.cuts: Sequence[range] = ()  # those of `hidden` that are painted over, and only part of a word
        self.text_pointer = raw.FPDFText_LoadPage(pointer)
        crop = raw.FS_RECTF()
        raw.FPDF_GetPageBoundingBox(pointer, crop)
        width, height = max(crop.right - crop.left, 0.0), max(crop.top - crop.bottom, 0.0)
        self.has_area = width > 0 and height > 0
        # A page without area would hide everything, so its text is kept and the boxes are clamped.
        self.crop: Rect = (
            (crop.left, crop.bottom, crop.right, crop.top) if self.has_area else (-1e30, -1e30, 1e30, 1e30)
        )
        self.native = NativePage(pointer, self.text_pointer, self.crop)
        self.turns: int = raw.FPDFPage_GetRotation(pointer) % 4
        self.has_annotations: bool = raw.FPDFPage_GetAnnotCount(pointer) > 0
        self.user_unit = user_unit
        flip: Matrix = (user_unit, 0.0, 0.0, -user_unit, -crop.left * user_unit, crop.top * user_unit)
        width, height = width * user_unit, height * user_unit
        self.user_to_shown = compose(flip, quarter_turns(self.turns, width, height))
        self.width, self.height = (height, width) if self.turns % 2 else (width, height)
        x_scale, y_scale = PER_MILLE / (self.width or 1), PER_MILLE / (self.height or 1)
        self.shown_to_per_mille: Matrix = (x_scale, 0.0, 0.0, y_scale, _ROUNDING_SLACK, _ROUNDING_SLACK)
        self.user_to_per_mille = compose(self.user_to_shown, self.shown_to_per_mille)

    def close(self) -> None:
        self.native.close()
        raw.FPDFText_ClosePage(self.text_pointer)
        raw.FPDF_ClosePage(self.pointer)

    def reload_text(self) -> None:
        """Read the characters anew, after text objects were moved."""
        self.native.close()
        raw.FPDFText_ClosePage(self.text_pointer)
        self.text_pointer = raw.FPDFText_LoadPage(self.pointer)
        self.native = NativePage(self.pointer, self.text_pointer, self.crop)
        self.text, self.drawing = self.native.text(), Drawing(self.native)

    @property
    def has_valid_size(self) -> bool:
        """False also for an empty MediaBox, in whose place PDFium silently takes US Letter."""
        return self.has_area and self._media_area != 0

    @property
    def is_cropped(self) -> bool:
        return area(self.crop) < 0.99 * (self._media_area or 0)

    @cached_property
    def _media_area(self) -> float | None:
        """None if the page inherits its MediaBox."""
        left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
        if raw.FPDFPage_GetMediaBox(self.pointer, *edges):
            return abs((right.value - left.value) * (top.value - bottom.value))
        return None

    @cached_property
    def drawing(self) -> Drawing:
        return Drawing(self.native)

    @cached_property
    def text(self) -> str:
        """Return one item for each of PDFium's character indexes. Pass any slice of it through `clean`."""
        return self.native.text()

    def without_hidden(self, text: str, blank: str = " ") -> str:
        """Put `blank` in place of each hidden character. `text` has one item for each character index."""
        if not self.hidden:
            return text
        pieces: list[str] = []
        start = 0
        for hidden in self.hidden:
            pieces += (text[start : hidden.start], blank * len(hidden))
            start = hidden.stop
        return "".join(pieces) + text[start:]

    @property
    def shown_text(self) -> str:
        """Return the words that a reader sees. Their places are not PDFium's indexes."""
        return " ".join(self.without_hidden(self.text).split()) if self.hidden else self.text

    def letter_boxes(self, start: int, end: int) -> list[Rect]:
        """Return boxes in user coordinates, each as wide as its advance and as high as its font."""
        return self.native.boxes(start, end)

    def shown_letters(self, text: str, start: int, to_sheet: Matrix) -> list[tuple[str, Rect]]:
        """Return each letter within the crop, and its box on the sheet. `text` begins at index `start`."""
        pairs = zip(text, self.letter_boxes(start, start + len(text)), strict=True)
        return [(letter, transform(box, to_sheet)) for letter, box in pairs if holds_centre(self.crop, box)]


def stand_in(letters: str) -> str:
    """Return one character that holds the place of several letters in a page's text, until `clean`."""
    if letters not in _stand_ins:
        _stand_ins[letters] = chr(_FIRST_STAND_IN + len(_stand_ins) % _STAND_IN_COUNT)
        _letters[ord(_stand_ins[letters])] = letters
    return _stand_ins[letters]


def clean(text: str) -> str:
    """Drop control characters, and make ligatures and surrogate pairs whole."""
    if text.isprintable():
        return text
    text = _NOT_TEXT.sub("", text.translate(_letters))
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
