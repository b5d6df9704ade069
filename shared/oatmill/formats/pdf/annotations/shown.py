"""Settle what each annotation says: what its appearance shows, or else what it stores."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from oatmill.formats.pdf.annotations.appearance import Appearance, read_appearances
from oatmill.formats.pdf.annotations.covers import covered_notes
from oatmill.formats.pdf.annotations.handles import Annotation, hide, hiding_annotations
from oatmill.formats.pdf.annotations.layers import Layers
from oatmill.formats.pdf.annotations.note import DEFAULT_SIZE_POINTS, FLIP, PICTURED, Note
from oatmill.formats.pdf.annotations.stored import Field, FieldKind, font_size, stamp_name, typed_text
from oatmill.formats.pdf.entries import entry
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import area, intersection, transform
from oatmill.model import Word
from oatmill.model.marks import TICKED, UNTICKED

# A smaller picture is a tick or initials, with no room for a legible word.
MIN_PICTURE_WIDTH_POINTS = 36.0

NOT_SHOWN = "a form field, note or stamp has text that it does not show, which only hidden_text keeps"
ILLEGIBLE = "a form field, note or stamp has a font that leaves its letters unnamed"

_NUMBER = re.compile(r"-?(?:\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})")
_DECIMALS = re.compile(r"[.,](\d+)\D*$")
# A check box draws a sign in any font, a list box all of its options, and a password is never read.
_NEVER_AS_DRAWN = (FieldKind.CHECK_BOX, FieldKind.LIST_BOX, FieldKind.PASSWORD)


class NoteReader:
    """Reads the annotations of one page. `root` is the file's catalog."""

    def __init__(self, page: PdfPage, root: Any, keeps_hidden: bool) -> None:
        self._page, self._keeps_hidden = page, keeps_hidden
        self._form, self._layers = entry(root, "/AcroForm"), Layers(root)
        self.doubts: set[str] = set()

    def read(self, found: Sequence[Annotation], objects: Sequence[Any]) -> list[Note]:
        """Return a note for each annotation, given its dictionary. One that says nothing has no text."""
        fields = [
            Field(own) if annotation.subtype == raw.FPDF_ANNOT_WIDGET else None
            for annotation, own in zip(found, objects, strict=True)
        ]
        placed = [
            (None if field and field.kind in _NEVER_AS_DRAWN else own, annotation.rect)
            for annotation, own, field in zip(found, objects, fields, strict=True)
        ]
        appearances = read_appearances(placed, entry(self._form, "/DR"))
        notes = []
        for annotation, own, field, appearance in zip(found, objects, fields, appearances, strict=True):
            if self._layers.hide(own) and not self._keeps_hidden:
                hide(self._page, annotation.position)
                notes.append(Note("", annotation.rect))
                continue
            if appearance:
                self._leave_out_concealed(annotation, appearance)
            notes.append(
                self._field(annotation, field, appearance)
                if field
                else self._markup(annotation, own, appearance)
            )
        if not self._keeps_hidden:
            for at in covered_notes(self._page, found, notes):
                notes[at].text = ""
                self.doubts.add(NOT_SHOWN)
        return notes

    def _leave_out_concealed(self, annotation: Annotation, appearance: Appearance) -> None:
        """Drop the words that would not show on white paper, if that is what lies under them."""
        if appearance.unconcealed is None or self._keeps_hidden:
            return

        from oatmill.formats.pdf.render import is_white

        with hiding_annotations(self._page, [annotation.position]):
            if is_white(self._page, transform(annotation.rect, self._page.user_to_shown)):
                appearance.words = appearance.unconcealed
                self.doubts.add(NOT_SHOWN)

    def _field(self, annotation: Annotation, field: Field, appearance: Appearance | None) -> Note:
        if field.kind is FieldKind.CHECK_BOX:
            return Note(TICKED if field.is_ticked else UNTICKED, annotation.rect, is_check_box=True)
        size = font_size(field.get("/DA") or entry(self._form, "/DA")) or DEFAULT_SIZE_POINTS
        stored = Note(field.value, annotation.rect, size, is_field=True)
        if appearance is None or self._is_stale(field, stored.text, appearance):
            return stored
        if field.kind is FieldKind.PUSH_BUTTON and not appearance.words:
            stored.text = ""
        note = self._as_shown(stored, appearance)
        if field.is_comb and note.drawn and note.text != stored.text:
            return replace(stored, text=_letters(note.drawn))
        return note

    def _markup(self, annotation: Annotation, own: Any, appearance: Appearance | None) -> Note:
        stored = Note("", annotation.rect, font_size(own.get("/DA")) or DEFAULT_SIZE_POINTS)
        if annotation.subtype == raw.FPDF_ANNOT_FREETEXT:
            stored.text = typed_text(own)
        elif annotation.subtype == raw.FPDF_ANNOT_STAMP and appearance:
            self._mind_picture(annotation, appearance)
        elif annotation.subtype == raw.FPDF_ANNOT_STAMP:
            stored.text = stamp_name(own)
        return self._as_shown(stored, appearance) if appearance else stored

    def _is_stale(self, field: Field, value: str, appearance: Appearance) -> bool:
        """Tell whether the form asks viewers to draw the field anew, and they would draw something else."""
        if not value or entry(self._form, "/NeedAppearances") is not True:
            return False
        shown = _letters(appearance.words)
        return shown != "".join(value.split()) and not (field.is_formatted and _is_format_of(value, shown))

    def _mind_picture(self, annotation: Annotation, appearance: Appearance) -> None:
        left, low, right, high = annotation.rect
        is_large = max(right - left, high - low) >= MIN_PICTURE_WIDTH_POINTS
        if appearance.has_picture and is_large and not appearance.words:
            self.doubts.add(PICTURED)

    def _as_shown(self, stored: Note, appearance: Appearance) -> Note:
        if not appearance.is_legible:
            if stored.text:
                return stored
            self.doubts.add(ILLEGIBLE)
        frame = transform(stored.rect, FLIP)
        inside = [word for word in appearance.words if area(intersection(frame, word.rect))]
        if stored.text and _letters(appearance.words) == "".join(stored.text.split()):
            # What is stored knows its own spaces and line breaks, and what is scrolled out of the frame.
            is_in_place = [word.text for word in inside] == stored.text.split()
            return replace(stored, drawn=inside if is_in_place else ())
        if stored.text and not inside:
            if appearance.has_picture or self._keeps_hidden:
                return stored
            self.doubts.add(NOT_SHOWN)
        return replace(stored, text=_lines(inside), drawn=inside)


def _letters(words: Sequence[Word]) -> str:
    return "".join("".join(word.text for word in words).split())


def _lines(words: Sequence[Word]) -> str:
    pieces = [word.text for word in words[:1]]
    for last, word in pairwise(words):
        is_next_line = not word.style.angle and word.top > (last.top + last.bottom) / 2
        pieces += ["\n" if is_next_line else " ", word.text]
    return "".join(pieces)


def _is_format_of(value: str, shown: str) -> bool:
    """Tell whether `shown` is the number `value`, perhaps rounded, grouped or as a percentage."""
    digits = re.sub("[^0-9]", "", shown)
    if not _NUMBER.fullmatch(value) or not _NUMBER.fullmatch(digits):
        return False
    if value.startswith("-") != bool(re.match(r"\D*[-−]|\(.*\)$", shown)):
        return False
    number = abs(Decimal(value)) * (100 if "%" in shown else 1)
    # The last separator may begin the decimals, or a group of thousands.
    places = {0, len(found[1])} if (found := _DECIMALS.search(shown)) else {0}
    return any(2 * abs(number.scaleb(count) - int(digits)) <= 1 for count in places)
