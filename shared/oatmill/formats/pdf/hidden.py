"""Text that a reader of the page cannot see. native/hidden.c finds it, and this takes it out of the page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from itertools import accumulate, compress, product

from oatmill.formats.pdf.native import Unseen
from oatmill.formats.pdf.objects import as_object
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import compose, scaling

# Copies of a word that are closer than this are one word to the eye.
MAX_COPY_DISTANCE_POINTS = 1.5
# More lone characters than this may spell something.
MAX_PLACEHOLDERS = 4
CONCEALED_WARNING = (
    "text that is painted over, invisible or in its background's colour was left out, "
    "but a record's run blocks still hold it; hidden_text=true keeps it everywhere"
)
UNCHECKED_WARNING = "some of its text may be hidden, and it is too large to be drawn for a check"


class Fate(IntEnum):
    """What became of a character. Those from `SLIVER` on are hidden."""

    SHOWN = 0
    UNCHECKED = 1
    SLIVER = 2  # clipped, but for a piece that is too small to read
    ABSENT = 3  # clipped, or on a layer that is off
    SPECK = 4  # too small to be seen as a letter
    UNINKED = 5  # invisible, or in its background's colour
    PAINTED_OVER = 6


_HIDDEN = re.compile(b"[%c-%c]+" % (Fate.SLIVER, Fate.PAINTED_OVER))


def leave_out_hidden(page: PdfPage, has_layered_forms: bool, *, keep: bool) -> list[str]:
    """Tell the page what is hidden, unless it is to be kept, and return the warnings.

    This may read the page's text anew, so it comes before anything that mends that.
    """
    unseen = _find(page, has_layered_forms)
    if unseen and unseen.shifts:
        unseen = _with_typed_letters(page, unseen, has_layered_forms)
    if not unseen or keep:
        return []
    fates = bytearray(unseen.fates)
    for copies in _copies(page, fates) if unseen.may_overlap else ():
        _merge(copies, fates)
    page.hidden = [range(*match.span()) for match in _HIDDEN.finditer(fates)]
    page.cuts = [hidden for hidden in page.hidden if _cuts_word(page.text, hidden, fates)]
    page.hidden_objects = frozenset(unseen.objects)
    warnings = [CONCEALED_WARNING] if _conceals_something(page, fates) else []
    return [*warnings, UNCHECKED_WARNING] if Fate.UNCHECKED in fates else warnings


def _cuts_word(text: str, hidden: range, fates: bytearray) -> bool:
    neighbours = text[hidden.start - 1 : hidden.start] + text[hidden.stop : hidden.stop + 1]
    return fates[hidden.start] == Fate.PAINTED_OVER and bool(neighbours.strip())


def _conceals_something(page: PdfPage, fates: bytearray) -> bool:
    """Tell whether hidden text could matter.

    Dots, rules and a lone 0 are often set in white to hold a place, and a tiny code in a corner.
    """
    lone = 0
    for hidden in page.hidden:
        own = [fates[at] for at in hidden if page.text[at].isalnum() and fates[at] >= Fate.SPECK]
        if own.count(Fate.UNINKED) > 1 or Fate.PAINTED_OVER in own:
            return True
        lone += len(own)
    return lone > MAX_PLACEHOLDERS


def _find(page: PdfPage, has_layered_forms: bool) -> Unseen | None:
    if not (page.has_area and page.text):
        return None
    to_display = compose(page.user_to_shown, scaling(1 / page.user_unit, 1 / page.user_unit))
    return page.native.unseen(page.text, to_display, has_layered_forms, page.user_unit)


def _with_typed_letters(page: PdfPage, unseen: Unseen, has_layered_forms: bool) -> Unseen | None:
    """Bring back the letters that PDFium took for copies, such as the `.00` of 925.00 typed on 480.00."""
    length = len(page.text)
    with _shifted(unseen.shifts):
        page.reload_text()
        if len(page.text) > length:
            return _find(page, has_layered_forms)
    page.reload_text()
    return unseen


@contextmanager
def _shifted(shifts: dict[int, tuple[float, float]]) -> Iterator[None]:
    for address, (x, y) in shifts.items():
        raw.FPDFPageObj_Transform(as_object(address), 1, 0, 0, 1, x, y)
    try:
        yield
    finally:
        for address, (x, y) in shifts.items():
            raw.FPDFPageObj_Transform(as_object(address), 1, 0, 0, 1, -x, -y)


def _copies(page: PdfPage, fates: bytearray) -> Iterator[list[slice]]:
    """Yield the places in the text of each hidden word that is printed more than once on the same spot."""
    text = page.text.replace("\r", " ").replace("\n", " ") + " "
    hidden, end = set(), 0
    while match := _HIDDEN.search(fates, end):
        end = text.index(" ", match.end())
        hidden.add(text[text.rfind(" ", 0, match.start()) + 1 : end])
    words = text.split(" ")
    # A page has many words and few hidden ones, so they are sifted without a loop in Python.
    ends = enumerate(accumulate(map(len, words)))
    spots: dict[tuple[str, float, float], list[slice]] = defaultdict(list)
    for spaces, letters in compress(ends, map(hidden.__contains__, words)):
        word, end = words[spaces], spaces + letters
        ((left, bottom, _, _),) = page.letter_boxes(end - 1, end)
        x, y = left // MAX_COPY_DISTANCE_POINTS, bottom // MAX_COPY_DISTANCE_POINTS
        near = product((word,), (x, x - 1, x + 1), (y, y - 1, y + 1))
        spots[next(filter(spots.__contains__, near), (word, x, y))].append(slice(end - len(word), end))
    return (places for places in spots.values() if len(places) > 1)


def _merge(copies: list[slice], fates: bytearray) -> None:
    """Let one copy show all that shows of any.

    A flattened drawing prints a word once for each of its tiles.
    """
    _, first, last = min((sum(fates[place]), place.start, place.stop) for place in copies)
    letters = zip(*(fates[place] for place in copies), strict=True)
    merged = bytes(Fate.SHOWN if own.count(Fate.SLIVER) > 1 else min(own) for own in letters)
    for place in copies:
        if any(fates[place]):
            fates[place] = bytes([Fate.ABSENT]) * len(merged)
    fates[first:last] = merged
