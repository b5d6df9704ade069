"""Read a page's form fields, typed notes and stamps. Only a page that has some costs anything."""

from collections.abc import Sequence
from typing import Any

from oatmill.formats.pdf.annotations.handles import Annotation, annotations, hide
from oatmill.formats.pdf.annotations.note import Note
from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import area, holds_centre

# Lines and shapes show text too, if they are captioned or measure something.
_WITH_TEXT = (
    raw.FPDF_ANNOT_WIDGET,
    raw.FPDF_ANNOT_FREETEXT,
    raw.FPDF_ANNOT_STAMP,
    raw.FPDF_ANNOT_WATERMARK,
    raw.FPDF_ANNOT_LINE,
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_CIRCLE,
    raw.FPDF_ANNOT_REDACT,
    raw.FPDF_ANNOT_POLYGON,
    raw.FPDF_ANNOT_POLYLINE,
)
_DAMAGED = "its form fields, notes or stamps are damaged, and were not read"


def read_notes(file: PdfFile, index: int, page: PdfPage, keeps_hidden: bool) -> tuple[list[Note], list[str]]:
    """Return the notes of the file's page `index`, and warnings. Add what was read to `page.noted`."""
    found = annotations(page, *_WITH_TEXT)
    if not found:
        return [], []

    from oatmill.formats.pdf.annotations.shown import NoteReader
    from oatmill.formats.pdf.structure import DAMAGE

    hide_passwords(file, index, page)
    found = [one for one in found if area(one.rect) and holds_centre(page.crop, one.rect)]
    try:
        reader = NoteReader(page, file.structure.pdf.Root, keeps_hidden)
        notes = reader.read(found, _dictionaries(file, index, page, found))
    except DAMAGE:
        return [], [_DAMAGED]
    page.noted.update(one.position for one, note in zip(found, notes, strict=True) if note.text)
    return [note for note in notes if note.text], sorted(reader.doubts)


def hide_passwords(file: PdfFile, index: int, page: PdfPage) -> None:
    """Keep password fields out of every picture of the page: an appearance may spell the password out."""
    if not (widgets := annotations(page, raw.FPDF_ANNOT_WIDGET)):
        return

    from oatmill.formats.pdf.annotations.stored import Field, FieldKind
    from oatmill.formats.pdf.structure import DAMAGE

    try:
        kinds = [Field(own).kind for own in _dictionaries(file, index, page, widgets)]
    except DAMAGE:
        kinds = [FieldKind.PASSWORD] * len(widgets)
    for widget, kind in zip(widgets, kinds, strict=True):
        if kind is FieldKind.PASSWORD:
            hide(page, widget.position)


def _dictionaries(file: PdfFile, index: int, page: PdfPage, found: Sequence[Annotation]) -> list[Any]:
    """Return the annotations as pikepdf has them. Raises one of `DAMAGE` if it sees another page."""
    owner = file.structure.pages[index - 1]
    if owner is None or len(listed := owner.Annots) != raw.FPDFPage_GetAnnotCount(page.pointer):
        raise LookupError
    return [listed[annotation.position] for annotation in found]
