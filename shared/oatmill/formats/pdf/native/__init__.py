"""The compiled reader: the loops over a page's characters and objects, in C.

It is a plain shared library that calls pypdfium2's own PDFium and never sees the file's bytes. This module
is its only caller, and the only one that knows how its results are laid out.
"""

import ctypes
import platform
import re
import struct
import sys
import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import IDENTITY, Box, Matrix, Rect
from oatmill.model import Style, Word
from oatmill.model.marks import lowered, raised
from oatmill.model.sheet import RIGHT_TO_LEFT

LIBRARY = Path(__file__).with_name(f"reader.{sys.platform}-{platform.machine()}.so")

_INT, _POINTER = ctypes.c_int, ctypes.c_void_p
# For each function, its result and what it takes after the page.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "open_page": (_POINTER, _POINTER, _POINTER),
    "close_page": (None,),
    "read_text": (None,),
    "read_boxes": (None, _INT, _INT, _INT),
    "find_unmapped": (None, _INT, _INT, _INT),
    "count_shown_words": (_INT, _POINTER, _INT),
    "read_fonts": (None,),
    "find_doubtful_glyphs": (None, _POINTER, _INT, _POINTER, _INT),
    "read_runs": (None, _POINTER, _INT, _POINTER),
    "find_words": (None, _POINTER, _INT, _INT),
    "read_tags": (None,),
    "read_tokens": (None,),
    "place_words": (None, _POINTER, _POINTER),
    "find_copies": (None, _POINTER, _POINTER, _POINTER, _INT),
    "read_objects": (None, _INT, _POINTER),
    "count_segments": (ctypes.c_int64, _INT),
    "unseen_share": (ctypes.c_double, _POINTER, _POINTER, ctypes.c_double),
    "read_rulings": (None, _POINTER),
    "find_hidden": (None, _POINTER, _INT, _POINTER, _INT, ctypes.c_double),
    "find_marks": (None, _POINTER, _INT, _POINTER),
    "find_annotations": (None, ctypes.c_uint64),
    "find_web_links": (None,),
}
_RECT, _BOX, _MATRIX = struct.Struct("4d"), struct.Struct("4i"), struct.Struct("6d")
_SETTING = struct.Struct("128s2d4f4iq")
# A raised or lowered stretch, between the codes of words.h.
_SCRIPT = re.compile("([\x01\x02])([^\x03]*)\x03")
# A page begins with five lists, each of which is an address, a size and its room.
_Results = ctypes.c_size_t * 15


class Setting(NamedTuple):
    """How a text object is set, as PDFium reports it."""

    font_name: bytes
    size: float
    extent: float  # of a letter's box, if the font has no name
    a: float
    b: float
    c: float
    d: float
    render_mode: int
    heading: int  # its level, if it is tagged as H1 to H6
    font_flags: int
    font_weight: int
    colour: int

    @classmethod
    def unpack(cls, packed: bytes) -> "Setting":
        name, *rest = _SETTING.unpack(packed)
        return cls(name.partition(b"\0")[0], *rest)


class Glyph(NamedTuple):
    """A glyph that may not be the character that PDFium reports. Its ink is measured in ems."""

    font: int  # its address
    position: int  # in the page's text
    doubts: int
    width: float
    height: float
    foot: float  # above the baseline

    @property
    def is_unmapped(self) -> bool:
        """Tell whether its font maps it to nothing, so that PDFium gives its code."""
        return bool(self.doubts & 1)

    @property
    def is_misshapen(self) -> bool:
        """Tell whether it is too wide for the digit, or too deep for the 'm', that it claims to be."""
        return bool(self.doubts & 2)


class Paths(NamedTuple):
    """A page's paths by kind: see the fields of the same names on a `Sheet`."""

    rulings: list[Rect]
    shades: list[tuple[Rect, int]]
    curves: list[Rect]
    dots: list[Rect]


class Unseen(NamedTuple):
    """What a reader cannot see of a page's text. Text objects are known by their addresses."""

    fates: bytes  # for each character index, a `Fate` of hidden.py
    objects: Sequence[int]  # those that are hidden whole
    shifts: dict[int, tuple[float, float]]  # for each that is typed on a hidden one, a step off its baseline
    may_overlap: bool  # with other text


class PenMark(NamedTuple):
    """A tick, or a straight line from one corner of its rectangle to the other."""

    rect: Rect
    is_tick: bool = False
    rises: bool = False  # to the right
    is_annotation: bool = False


class Suspects(NamedTuple):
    """The shapes that may be strikes, check boxes or signs."""

    strokes: list[Rect]  # level, and across text
    frames: list[Rect]  # small squares and circles with an outline
    fills: list[Rect]  # and without one
    pen_marks: list[PenMark]
    dashes: list[Rect]  # short, level, and right before text


class NativePage:
    """The reader's view of a page that PDFium has open. A `text` has one item for each character index."""

    def __init__(self, page: Any, text_page: Any, crop: Rect) -> None:
        self._page: int = _reader.open_page(page, text_page, _RECT.pack(*crop))
        self._results = _Results.from_address(self._page)

    def close(self) -> None:
        _reader.close_page(self._page)
        del self._page, self._results

    def text(self) -> str:
        _reader.read_text(self._page)
        return self._text(0)

    def boxes(self, start: int, end: int, *, tight: bool = False) -> list[Rect]:
        """Return each character's box in user coordinates: around its ink, or else its advance and font."""
        _reader.read_boxes(self._page, start, end, tight)
        return self._rects(0)

    def unmapped(self, indexes: range) -> Sequence[int]:
        """Return the indexes of those characters that their font maps to nothing."""
        _reader.find_unmapped(self._page, indexes.start, indexes.stop, indexes.step)
        return array("i", self._bytes(0))

    def count_shown_words(self, text: str) -> int:
        count: int = _reader.count_shown_words(self._page, _codes(text), len(text))
        return count

    def fonts(self) -> dict[int, bytes]:
        """Return the name of each font of the page by its address, padded with zeros."""
        _reader.read_fonts(self._page)
        return dict(struct.iter_unpack("Q128s", self._bytes(0)))

    def doubtful_glyphs(self, text: str, fonts: Sequence[int]) -> list[Glyph]:
        """Return the glyphs that are unmapped, misshapen or no characters, and all those of these fonts."""
        listed = array("Q", fonts).tobytes()
        _reader.find_doubtful_glyphs(self._page, _codes(text), len(text), listed, len(fonts))
        return list(map(Glyph._make, struct.iter_unpack("Q2i3d", self._bytes(0))))

    def runs(self, text: str, to_per_mille: Matrix) -> tuple[list[str], Iterator[Box]]:
        """Return the text and box of each run within the crop box, less overprinted copies."""
        _reader.read_runs(self._page, _codes(text), len(text), _MATRIX.pack(*to_per_mille))
        return self._text(0).split("\n")[:-1], _BOX.iter_unpack(self._bytes(1))

    def tags(self) -> Iterator[tuple[Any, ...]]:
        """Return each tag's box in user coordinates, role, parent and spans. `find_words` then uses them."""
        _reader.read_tags(self._page)
        return struct.iter_unpack("4d4i", self._bytes(0))

    def find_words(self, text: str, has_tracked_spaces: bool) -> tuple[list[bytes], Sequence[int]]:
        """Split the text into words, and return each distinct `Setting`, packed, and its number of words."""
        _reader.find_words(self._page, _codes(text), len(text), has_tracked_spaces)
        packed, size = self._bytes(0), _SETTING.size
        return [packed[at : at + size] for at in range(0, len(packed), size)], array("i", self._bytes(1))

    def tokens(self) -> Iterator[tuple[int, int, int]]:
        """Return the start, end and setting of each word that `find_words` found."""
        _reader.read_tokens(self._page)
        return struct.iter_unpack("3i4x", self._bytes(0))

    def place_words(
        self, styles: Sequence[Style], to_sheet: Matrix, width: float, height: float
    ) -> tuple[list[Word], str]:
        """Place what `find_words` found, given a style for each setting. Return the words and their text."""
        looks = _doubles(number for style in styles for number in (style.size, style.angle))
        _reader.place_words(self._page, looks, _doubles((*to_sheet, width, height)))
        text, edge = self._text(0), iter(array("d", self._bytes(1)))
        if "\x03" in text:
            text = _SCRIPT.sub(_spell_script, text)
        texts = text.split(" ")
        if "\x04" in text:
            texts = [word.replace("\x04", " ") for word in texts]
        own_styles = map(styles.__getitem__, array("i", self._bytes(2)))
        return list(map(Word, texts, edge, edge, edge, edge, own_styles)), text

    def copies(self, words: Sequence[Word]) -> set[int]:
        """Return the positions of the words that are printed over an earlier copy."""
        texts = [word.text for word in words]
        ends = array("i", accumulate(map(len, texts))).tobytes()
        places = _doubles(number for w in words for number in (w.left, w.top, w.style.size / 2))
        _reader.find_copies(self._page, _codes("".join(texts)), ends, places, len(words))
        return set(array("i", self._bytes(0)))

    def objects(self, kind: int) -> Sequence[int]:
        """Return the addresses of the objects of a kind, those within forms too."""
        _reader.read_objects(self._page, kind, _MATRIX.pack(*IDENTITY))
        return array("Q", self._bytes(0))

    def bounds(self, kind: int, from_user: Matrix) -> list[Rect]:
        """Return the bounds of `objects(kind)`, mapped from user coordinates."""
        _reader.read_objects(self._page, kind, _MATRIX.pack(*from_user))
        return self._rects(1)

    def bounds_of(self, address: int, kind: int) -> Rect:
        """Return the bounds of one object, in user coordinates."""
        position = self.objects(kind).index(address)
        return _RECT.unpack_from(self._bytes(1), position * _RECT.size)

    def count_segments(self, at_least: int) -> int:
        """Add up the segments of those paths that have at least so many."""
        count: int = _reader.count_segments(self._page, at_least)
        return count

    def unseen_share(self, from_user: Matrix, scan: Rect, min_strip_area: float) -> float:
        """Return the share of the text objects that are on `scan`, and invisible or under a large picture."""
        share: float = _reader.unseen_share(
            self._page, _MATRIX.pack(*from_user), _RECT.pack(*scan), min_strip_area
        )
        return share

    def paths(self, to_sheet: Matrix) -> tuple[Paths, Suspects]:
        _reader.read_rulings(self._page, _MATRIX.pack(*to_sheet))
        shades = list(zip(self._rects(1), array("i", self._bytes(2)), strict=True))
        paths = Paths(self._rects(0), shades, self._rects(3), self._rects(4))
        _reader.find_marks(self._page, self._bytes(0), len(paths.rulings), _MATRIX.pack(*to_sheet))
        marks = [PenMark(mark[:4], *mark[4:]) for mark in struct.iter_unpack("4d3i4x", self._bytes(3))]
        return paths, Suspects(self._rects(0), self._rects(1), self._rects(2), marks, self._rects(4))

    def unseen(
        self, text: str, to_display: Matrix, has_layered_forms: bool, user_unit: float
    ) -> Unseen | None:
        """Return None if all the text shows. `to_display` maps from user coordinates as PDFium does."""
        matrix = _MATRIX.pack(*to_display)
        _reader.find_hidden(self._page, _codes(text), len(text), matrix, has_layered_forms, user_unit)
        if (fates := self._bytes(0)).count(0) == len(fates):
            return None
        shifts = zip(array("Q", self._bytes(2)), struct.iter_unpack("2d", self._bytes(3)), strict=True)
        return Unseen(fates, array("Q", self._bytes(1)), dict(shifts), bool(self._bytes(4)))

    def annotations(self, subtypes: Iterable[int]) -> Sequence[int]:
        """Return the indexes of the annotations of these subtypes."""
        _reader.find_annotations(self._page, sum({1 << subtype for subtype in subtypes}))
        return array("i", self._bytes(0))

    def web_links(self) -> Sequence[int]:
        """Return the addresses of the links whose action opens a URI."""
        _reader.find_web_links(self._page)
        return array("Q", self._bytes(0))

    def _bytes(self, result: int) -> bytes:
        size = self._results[3 * result + 1]
        return ctypes.string_at(self._results[3 * result], size) if size else b""

    def _rects(self, result: int) -> list[Rect]:
        return list(_RECT.iter_unpack(self._bytes(result)))

    def _text(self, result: int) -> str:
        return self._bytes(result).decode("utf-32-le", "surrogatepass")


def _spell_script(found: re.Match[str]) -> str:
    script = found[2].replace("\x04", " ")
    before = found.string[max(found.start() - 6, 0) : found.start()]
    return (raised(script, before) if found[1] == "\x01" else lowered(script)).replace(" ", "\x04")


def _codes(text: str) -> bytes:
    return text.encode("utf-32-le", "surrogatepass")


def _doubles(numbers: Iterable[float]) -> bytes:
    return array("d", numbers).tobytes()


def _traits_of(code: int) -> int:
    """Return a character's traits as bits, in the order of their enum in reader.h."""
    letter = chr(code)
    traits = (
        letter.isspace(),
        letter.isprintable(),
        letter.isdigit(),
        letter.isalnum(),
        RIGHT_TO_LEFT.match(letter),
        unicodedata.category(letter) in ("Mn", "Mc"),
    )
    return sum(2 << bit for bit, trait in enumerate(traits) if trait)


def _address_of(name: bytes) -> int | None:
    return ctypes.cast(getattr(raw, name.decode()), _POINTER).value


def _load() -> ctypes.PyDLL:
    try:
        reader = ctypes.PyDLL(str(LIBRARY))
    except OSError:
        raise ImportError(name=f"its compiled reader, {LIBRARY.name}") from None
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(reader, name)
        function.restype, function.argtypes = result, [_POINTER, *arguments]
    reader.bind_pdfium(ctypes.PYFUNCTYPE(_POINTER, ctypes.c_char_p)(_address_of))
    reader.bind_traits(_ask_traits)
    return reader


# The reader keeps calling this, so it must never be collected.
_ask_traits = ctypes.PYFUNCTYPE(ctypes.c_uint, ctypes.c_uint32)(_traits_of)
_reader = _load()
