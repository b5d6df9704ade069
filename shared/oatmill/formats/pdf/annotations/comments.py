"""The remarks that a viewer shows in a pop-up or a side panel."""

from collections.abc import Sequence

from oatmill.formats.pdf.annotations.handles import annotations, clean_lines, opened
from oatmill.formats.pdf.annotations.note import Note
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw, wide_string
from oatmill.geometry import to_box
from oatmill.model import Element, Line

# The standard's markup annotations, less FreeText, whose contents are on the page.
_MARKUP = (
    raw.FPDF_ANNOT_TEXT,
    raw.FPDF_ANNOT_HIGHLIGHT,
    raw.FPDF_ANNOT_UNDERLINE,
    raw.FPDF_ANNOT_SQUIGGLY,
    raw.FPDF_ANNOT_STRIKEOUT,
    raw.FPDF_ANNOT_CARET,
    raw.FPDF_ANNOT_STAMP,
    raw.FPDF_ANNOT_INK,
    raw.FPDF_ANNOT_LINE,
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_CIRCLE,
    raw.FPDF_ANNOT_POLYGON,
    raw.FPDF_ANNOT_POLYLINE,
    raw.FPDF_ANNOT_FILEATTACHMENT,
    raw.FPDF_ANNOT_SOUND,
    raw.FPDF_ANNOT_REDACT,
)


def read_comments(page: PdfPage, notes: Sequence[Note]) -> list[Element]:
    """Return the comments from the top of the page down, less those that repeat their own `notes`."""
    shown = {note.rect: _letters(note.text) for note in notes}
    comments = []
    for position, _, rect in annotations(page, *_MARKUP):
        author, text = _remark(page, position)
        if text and _letters(text) != shown.get(rect):
            box = to_box(rect, page.user_to_per_mille)
            line = Line(" ".join((f"{author}: {text}" if author else text).split()), box)
            comments.append((box[1], Element("comment", page.number, box=box, lines=[line])))
    return [comment for _, comment in sorted(comments, key=lambda pair: pair[0])]


def _letters(text: str) -> str:
    return "".join(text.casefold().split())


def _remark(page: PdfPage, position: int) -> tuple[str, str]:
    """Return a comment's author and text."""
    with opened(page, position) as handle:
        author, text, rich = (
            wide_string(raw.FPDFAnnot_GetStringValue, handle, key) for key in (b"T", b"Contents", b"RC")
        )
    if rich and not text.strip():
        from oatmill.formats.pdf.rich_text import without_markup

        text = without_markup(rich)
    return clean_lines(author), clean_lines(text)
