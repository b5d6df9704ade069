"""Everything that layout needs of a page, gathered on one sheet."""

from collections.abc import Sequence

from msgspec.structs import replace

from oatmill.formats.pdf.annotations import Note, read_links, with_boxes_ticked, without_covered_boxes
from oatmill.formats.pdf.marks import read_marks
from oatmill.formats.pdf.objects import IMAGE
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.styles import moved
from oatmill.formats.pdf.tags import find_tags, place_tags
from oatmill.formats.pdf.words import read_words
from oatmill.formats.scans import scan_sheet
from oatmill.geometry import compose, holds_centre, invert, transform
from oatmill.model import Area, OcrResult, Sheet, Word


def read_sheet(
    page: PdfPage,
    native: bool,
    notes: Sequence[Note],
    scan: OcrResult | None,
    pictures: Sequence[Area],
    with_tags: bool = True,
) -> Sheet:
    """`pictures` are those that OCR read, placed on the displayed page."""
    if native:
        tags = find_tags(page) if with_tags else []
        sheet, to_sheet = read_words(page)
        sheet.tags = place_tags(tags, to_sheet)
    else:
        sheet = Sheet(page.number, page.width, page.height, page.shown_to_per_mille)
        to_sheet = page.user_to_shown
    sheet.words = with_boxes_ticked(without_covered_boxes(sheet.words, notes, to_sheet), page, to_sheet)
    if notes:
        sheet.words += _not_printed([list(note.words(to_sheet)) for note in notes], sheet.words)
    if scan:
        to_scan = compose(page.user_to_shown, invert(scan.to_picture))
        stamps = [moved(word, compose(invert(to_sheet), to_scan)) for word in sheet.words]
        sheet = scan_sheet(page.number, scan, page.shown_to_per_mille)
        sheet.words = stamps + without_covered_boxes(sheet.words, notes, to_scan)
        sheet.links = read_links(page, to_scan)
        return sheet
    drawing = page.drawing
    (sheet.rulings, sheet.shades, sheet.curves, sheet.dots), suspects = page.native.paths(to_sheet)
    from_shown = compose(invert(page.user_to_shown), to_sheet)
    sheet.pictures = [Area(rect) for rect in drawing.bounds(IMAGE, to_sheet)]
    sheet.pictures += [replace(picture, rect=transform(picture.rect, from_shown)) for picture in pictures]
    sheet.links = read_links(page, to_sheet)
    read_marks(page, sheet, to_sheet, suspects)
    return sheet


def _not_printed(entries: list[list[Word]], printed: list[Word]) -> list[Word]:
    """Return the entries' words, less those of a field that was flattened into the page and left in place."""
    places: dict[str, list[Word]] = {word.text: [] for entry in entries for word in entry}
    for word in printed:
        if word.text in places:
            places[word.text].append(word)

    def is_printed(word: Word) -> bool:
        return any(holds_centre(other.rect, word.rect) for other in places[word.text])

    return [word for entry in entries if not all(map(is_printed, entry)) for word in entry]
