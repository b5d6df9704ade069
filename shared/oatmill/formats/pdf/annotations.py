"""What a viewer shows on top of a page: filled form fields, typed notes and links."""

import ctypes
import textwrap
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from oatmill.formats.pdf.page import PdfPage, clean
from oatmill.formats.pdf.pdfium import raw, wide_string
from oatmill.geometry import Matrix, Rect, holds_centre, transform
from oatmill.model import Area, Style, Word

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = "\u2612"
DEFAULT_SIZE_POINTS = 10.0
# Where the letters fall is up to the viewer, so they are set at an average width.
LETTER_WIDTH_EM = 0.5
LEADING_EM = 1.2


class Note(Struct):
    """A form field's value or a FreeText annotation, with its place in user coordinates."""

    text: str
    rect: Rect
    size: float
    is_field: bool

    def words(self, to_sheet: Matrix) -> Iterator[Word]:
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
        style = Style(size, entered=self.is_field)
        for number, row in enumerate(rows):
            x, y = left, top + number * size * LEADING_EM
            for text in row.split():
                yield Word(text, x, y, x + step * len(text), y + size, style)
                x += step * len(text) + step / 2


def annotations(page: PdfPage, *subtypes: int) -> Iterator[Any]:
    """Yield each visible annotation of these kinds; its handle lasts until the next is taken."""
    for index in page.native.annotations(subtypes):
        annotation = raw.FPDFPage_GetAnnot(page.pointer, index)
        try:
            if not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                yield annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def read_notes(page: PdfPage) -> list[Note]:
    notes = []
    for annotation in annotations(page, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
        is_field = raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_WIDGET
        value = _field_value(page.form, annotation) if is_field else _string(annotation, b"Contents")
        text = "\n".join(clean(line.expandtabs(1)) for line in value.splitlines()).strip()
        rect, size = _rect(annotation), ctypes.c_float()
        if text and rect[2] > rect[0] and rect[3] > rect[1] and holds_centre(page.crop, rect):
            raw.FPDFAnnot_GetFontSize(page.form, annotation, size)
            notes.append(Note(text, rect, size.value or DEFAULT_SIZE_POINTS, is_field))
    return notes


def read_links(page: PdfPage, to_sheet: Matrix) -> list[Area]:
    links = []
    for link in (ctypes.cast(address, raw.FPDF_LINK) for address in page.native.web_links()):
        action = raw.FPDFLink_GetAction(link)
        if (size := raw.FPDFAction_GetURIPath(page.document, action, None, 0)) > 1:
            url, box = ctypes.create_string_buffer(size), raw.FS_RECTF()
            raw.FPDFAction_GetURIPath(page.document, action, url, size)
            raw.FPDFLink_GetAnnotRect(link, box)
            address = clean(url.value.decode("utf-8", "replace")).strip()
            links.append(Area(transform(_ordered(box), to_sheet), address))
    return links


def _field_value(form: Any, annotation: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else -1
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return _TICKED if raw.FPDFAnnot_IsChecked(form, annotation) else ""
    if kind in (raw.FPDF_FORMFIELD_PUSHBUTTON, raw.FPDF_FORMFIELD_SIGNATURE):
        return ""
    if kind < 0:
        # A widget that no form lists is still drawn. Buttons have a state in place of text.
        return "" if raw.FPDFAnnot_HasKey(annotation, b"AS") else _string(annotation, b"V")
    if kind == raw.FPDF_FORMFIELD_TEXTFIELD:
        if raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
            return ""
    elif chosen := [
        wide_string(raw.FPDFAnnot_GetOptionLabel, form, annotation, index)
        for index in range(raw.FPDFAnnot_GetOptionCount(form, annotation))
        if raw.FPDFAnnot_IsOptionSelected(form, annotation, index)
    ]:
        return ", ".join(chosen)
    return wide_string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)


def _string(annotation: Any, key: bytes) -> str:
    return wide_string(raw.FPDFAnnot_GetStringValue, annotation, key)


def _rect(annotation: Any) -> Rect:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, box)
    return _ordered(box)


def _ordered(box: Any) -> Rect:
    (left, right), (low, high) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
    return (left, low, right, high)
