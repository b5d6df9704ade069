"""Find the typed notes and stamps that a later annotation covers, as a correction or a redaction does."""

from collections.abc import Iterator, Sequence

from PIL import ImageChops

from oatmill.errors import Unreadable
from oatmill.formats.pdf.annotations.handles import Annotation, annotations, hiding_annotations
from oatmill.formats.pdf.annotations.note import FLIP, Note
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw
from oatmill.formats.pdf.render import render
from oatmill.geometry import Rect, area, intersection, transform, union

# A cover may spare the room above the letters and their descenders.
MIN_COVERED_SHARE = 0.7
DPI = 144
# Of 255 greys, as for the page's own text.
MAX_UNSEEN_CONTRAST = 10
# Each note is compared with each cover, and each doubt is drawn twice.
MAX_COVERS, MAX_DOUBTS = 200, 20

# Viewers draw form fields over all other annotations, so these are neither covers nor covered.
_COVERS = (
    raw.FPDF_ANNOT_FREETEXT,
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_CIRCLE,
    raw.FPDF_ANNOT_POLYGON,
    raw.FPDF_ANNOT_HIGHLIGHT,
    raw.FPDF_ANNOT_STAMP,
    raw.FPDF_ANNOT_INK,
    raw.FPDF_ANNOT_REDACT,
)


def covered_notes(page: PdfPage, found: Sequence[Annotation], notes: Sequence[Note]) -> Iterator[int]:
    """Yield the place among `notes` of each of which nothing shows."""
    places = [at for at, one in enumerate(found) if notes[at].drawn and one.subtype != raw.FPDF_ANNOT_WIDGET]
    covers = annotations(page, *_COVERS)[-MAX_COVERS:] if places else []
    doubts = []
    for at in places:
        text = transform(union(word.rect for word in notes[at].drawn), FLIP)
        later = [cover for cover in covers if cover.position > found[at].position]
        if any(area(intersection(text, cover.rect)) > MIN_COVERED_SHARE * area(text) for cover in later):
            doubts.append((at, [cover.position for cover in later], text))
    for at, positions, text in doubts[:MAX_DOUBTS]:
        position = found[at].position
        if not _shows(page, position, text):
            # PDFium may fail to draw an appearance that other viewers show.
            with hiding_annotations(page, positions):
                is_drawn = _shows(page, position, text)
            if is_drawn:
                yield at


def _shows(page: PdfPage, position: int, rect: Rect) -> bool:
    """Tell whether a place looks different without an annotation. True if it cannot be drawn."""
    region = transform(rect, page.user_to_shown)
    try:
        with hiding_annotations(page, [position]):
            without = render(page, DPI, region)
        changes = ImageChops.difference(render(page, DPI, region), without).histogram()
    except Unreadable:
        return True
    return any(changes[MAX_UNSEEN_CONTRAST + 1 :])
