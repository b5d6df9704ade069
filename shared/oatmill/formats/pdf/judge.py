"""Whether a page's native text is all there is to read. Most pages are settled by their text alone."""

import ctypes

from msgspec import Struct

from oatmill.formats.garbled import has_no_characters, looks_garbled, reads_as_words
from oatmill.formats.pdf.accents import FILLER
from oatmill.formats.pdf.annotations import annotations
from oatmill.formats.pdf.objects import IMAGE, PATH, SHADING, TEXT, Drawing, as_object
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw
from oatmill.formats.pdf.runs import count_words
from oatmill.geometry import Rect, area, holds_centre, intersection
from oatmill.model import Method, Reason

# Stamps, court headers and signature notices are shorter than this.
MAX_STAMP_CHARS = 1000
# Some eighty words. More native text than this in the body of a page is its content.
MAX_STAMP_SQUARE_POINTS = 20_000
MARGIN_SHARE = 0.12
# A scan covers the page. With native text in the margins alone, a smaller picture is the page's content too.
MIN_SCAN_COVER, MIN_LONE_PICTURE_COVER = 0.8, 0.3
# An outlined letter has some twenty segments; frames and rulings have five.
MIN_OUTLINE_SEGMENTS, MIN_OUTLINE_SEGMENTS_BESIDE_TEXT = 10, 1000
MAP_CHECK_STRIDE = 37
MIN_UNMAPPED_SAMPLES, MAX_SAMPLES = 3, 40
MIN_LETTER_POINTS = 1.0


class Verdict(Struct, frozen=True):
    method: Method
    reason: Reason
    keeps_native: bool = False  # with OCR: the native text is sound, and stays beside what OCR reads
    is_suspicion: bool = False  # with OCR: the native text stands unless OCR reads something else


NATIVE = Verdict(Method.NATIVE, Reason.TEXT_LAYER)
BESIDE_PICTURES = Verdict(Method.NATIVE, Reason.TEXT_BESIDE_PICTURES)
FORCED = Verdict(Method.OCR, Reason.FORCE_OCR)


def judge(page: PdfPage, has_notes: bool) -> Verdict:
    text = page.shown_text
    if _has_inked_spaces(page):
        return Verdict(Method.OCR, Reason.NO_UNICODE_MAP, is_suspicion=not text.isspace())
    if not text or text.isspace() or (page.is_cropped and not count_words(page)):
        return _without_text(page, has_notes)
    if has_no_characters(text):
        return Verdict(Method.OCR, Reason.NO_UNICODE_MAP)
    if _has_unmapped_words(page):
        return Verdict(Method.OCR, Reason.NO_UNICODE_MAP, is_suspicion=True)
    if looks_garbled(text):
        return Verdict(Method.OCR, Reason.GARBLED_TEXT, is_suspicion=True)
    return NATIVE if len(text) > MAX_STAMP_CHARS else _with_little_text(page)


def _has_inked_spaces(page: PdfPage) -> bool:
    """Tell whether a font calls its letters spaces, as some do to prevent copying.

    A real space has no height.
    """
    text = page.without_hidden(page.text, FILLER)
    if 2 * sum(map(text.count, " \xa0\r\n")) <= len(text):
        return False
    spaces = [at for at, letter in enumerate(text) if letter in " \xa0"]
    sample = [
        page.native.boxes(at, at + 1, tight=True)[0] for at in spaces[:: len(spaces) // MAX_SAMPLES + 1]
    ]
    return 2 * sum(top - bottom > MIN_LETTER_POINTS for _, bottom, _, top in sample) > len(sample)


def _has_unmapped_words(page: PdfPage) -> bool:
    """Without a map PDFium takes a glyph's code for its character, which is sometimes right."""
    text = page.without_hidden(page.text)
    places = range(0, len(text), min(MAP_CHECK_STRIDE, len(text) // 16 + 1))
    unmapped = page.native.unmapped(places)
    tokens, text = [], page.native.text() if unmapped else text  # as it was before glyphs were mended
    for at in unmapped[:: len(unmapped) // MAX_SAMPLES + 1]:
        # Formulas have unmapped symbols here and there; only whole unmapped words count.
        around = range(at, min(at + 4, len(text)))
        if len(page.native.unmapped(around)) == len(around):
            before = text[max(at - 20, 0) : at].replace("\n", " ").rpartition(" ")[2]
            tokens.append(before + text[at : at + 20].replace("\r", " ").partition(" ")[0])
    tokens = [token for token in dict.fromkeys(tokens) if len(set(token)) > 3]
    return len(tokens) >= MIN_UNMAPPED_SAMPLES and not reads_as_words(tokens)


def _without_text(page: PdfPage, has_notes: bool) -> Verdict:
    drawing = page.drawing
    if _cover(page, drawing) > 0:
        return Verdict(Method.OCR, Reason.NO_TEXT, keeps_native=True)
    if page.native.count_segments(MIN_OUTLINE_SEGMENTS):
        return Verdict(Method.OCR, Reason.OUTLINED_TEXT, keeps_native=True)
    # A font too broken to give characters may still draw them, and so may text that is marked as blank.
    drawn = zip(drawing.objects(TEXT), drawing.bounds(TEXT, page.user_to_shown), strict=True)
    undecoded = not page.shown_text.strip() and any(
        area(rect) for key, rect in drawn if key not in page.hidden_objects
    )
    marks = annotations(page, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_INK)
    if undecoded or any(mark.position not in page.noted for mark in marks):
        return Verdict(Method.OCR, Reason.NO_TEXT)
    # Letters may also be cut out of a gradient, or lie in the pattern that a plain box is filled with.
    if (drawing.objects(PATH) or drawing.objects(SHADING)) and _shows_other_print(page, set(), 0.0):
        return Verdict(Method.OCR, Reason.OUTLINED_TEXT, keeps_native=True)
    return NATIVE if has_notes else Verdict(Method.BLANK, Reason.NO_CONTENT)


def _with_little_text(page: PdfPage) -> Verdict:
    drawing = page.drawing
    cover = _cover(page, drawing)
    is_pictured = cover >= MIN_LONE_PICTURE_COVER
    if (
        not is_pictured
        and page.native.count_segments(MIN_OUTLINE_SEGMENTS) < MIN_OUTLINE_SEGMENTS_BESIDE_TEXT
    ):
        return NATIVE
    shown = (0.0, 0.0, page.width, page.height)
    found = zip(drawing.objects(TEXT), drawing.bounds(TEXT, page.user_to_shown), strict=True)
    objects = {address: rect for address, rect in found if address not in page.hidden_objects}
    parts = (intersection(shown, rect) for rect in objects.values())
    texts = list(filter(area, parts))
    x, y = page.width * MARGIN_SHARE, page.height * MARGIN_SHARE
    in_body = [rect for rect in texts if holds_centre((x, y, page.width - x, page.height - y), rect)]
    if in_body and cover < MIN_SCAN_COVER:
        return BESIDE_PICTURES if is_pictured else NATIVE
    modes = map(raw.FPDFTextObj_GetTextRenderMode, map(as_object, objects))
    is_hidden = raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes
    if is_pictured and not in_body and any(map(_is_fax, drawing.objects(IMAGE))):
        return Verdict(Method.OCR, Reason.SCAN_WITH_STAMP, keeps_native=not is_hidden)
    # A watermark's box spans the page, but its letters account for little of it.
    lines = {rect for rect in texts if min(rect[2] - rect[0], rect[3] - rect[1]) < page.height / 20}
    accounted = sum(map(area, lines.intersection(in_body)))
    if accounted <= MAX_STAMP_SQUARE_POINTS and _shows_other_print(page, lines, accounted):
        return Verdict(
            Method.OCR,
            Reason.SCAN_WITH_STAMP if is_pictured else Reason.OUTLINED_TEXT,
            keeps_native=not is_hidden,
        )
    return Verdict(Method.NATIVE, Reason.HIDDEN_TEXT_LAYER) if is_hidden else NATIVE


def _is_fax(image: int) -> bool:
    """Only scanners use these codings, so such a picture needs no preview."""
    name = ctypes.create_string_buffer(32)
    raw.FPDFImageObj_GetImageFilter(as_object(image), 0, name, len(name))
    return name.value in (b"CCITTFaxDecode", b"JBIG2Decode")


def _shows_other_print(page: PdfPage, lines: set[Rect], accounted: float) -> bool:
    """Tell whether a small picture of the page has more print on it than the native text accounts for."""
    from oatmill.formats.pdf.render import hiding, render
    from oatmill.ocr.ink import LINE_OF_PRINT_POINTS, PREVIEW_DPI, print_area

    with hiding(page, text=True):
        preview = render(page, PREVIEW_DPI)
    return print_area(preview, page.width, lines) > max(accounted, LINE_OF_PRINT_POINTS)


def _cover(page: PdfPage, drawing: Drawing) -> float:
    """Return the share of the page under pictures; a scan may come in strips."""
    shown = (0.0, 0.0, page.width, page.height)
    covered = sum(area(intersection(rect, shown)) for rect in drawing.bounds(IMAGE, page.user_to_shown))
    return covered / (area(shown) or 1.0)
