"""A page's runs: the stretches of text that PDFium reports as one rectangle each.

Asking PDFium for the text inside each rectangle is quadratic. A rectangle covers consecutive
characters of one text object, so the runs are cut out of the page's text by index instead.
"""

import ctypes
import re
from itertools import compress, count
from operator import not_, sub

from oatmill.formats.pdf.overprint import overprints
from oatmill.formats.pdf.page import PdfPage, clean
from oatmill.formats.pdf.pdfium import floats_for, quick
from oatmill.geometry import PER_MILLE, Rect, holds_centre, to_box, union
from oatmill.model import Block

_object_at = quick("FPDFText_GetTextObject", ctypes.c_size_t)
_count_rects = quick("FPDFText_CountRects")
_get_rect = quick("FPDFText_GetRect")
_char_box = quick("FPDFText_GetCharBox")
_LINE = re.compile("[^\r\n\ufffe]+\ufffe?|\ufffe")

# Thinner than the finest dash.
MIN_GLYPH_POINTS = 0.05

Span = tuple[int, int]


def read_runs(page: PdfPage) -> list[Block]:
    text = page.text
    if not text:
        return []
    spans, edges = _with_rects(page, object_spans(page))
    padded = text + "\n"
    texts = [text[start : end + 1] if padded[end] == " " else text[start:end] for start, end in spans]
    _cut_to_crop(page, spans, texts, edges)
    for index in compress(count(), map(not_, map(str.isprintable, texts))):
        texts[index] = clean(texts[index])
    lefts, tops, rights, bottoms = edges[0::4], edges[1::4], edges[2::4], edges[3::4]
    stripped = list(map(str.strip, texts))
    sizes = [w if w < h else h for w, h in zip(map(sub, rights, lefts), map(sub, tops, bottoms), strict=True)]
    for index in overprints(stripped, lefts, tops, sizes):
        stripped[index] = ""
    for index in compress(count(), map(MIN_GLYPH_POINTS.__gt__, sizes)):
        if stripped[index]:
            # A font that is neither embedded nor installed has no outlines, and so only nominal boxes.
            left, bottom, right, top = union(page.letter_boxes(*spans[index]))
            edges[4 * index : 4 * index + 4] = (left, top, right, bottom)
    return _to_blocks(page, texts, stripped, edges)


def count_words(page: PdfPage) -> int:
    """Counted on the page's own text, so that the figure is the same whichever exports are made."""
    if not page.is_cropped:
        return len(page.text.split())
    starts = [match.start() for match in re.finditer(r"\S+", page.text)]
    edges = floats_for(_char_box, page.text_page, starts, "double")
    x0, y0, x1, y1 = page.crop
    return sum(x0 <= x <= x1 and y0 <= y <= y1 for x, y in zip(edges[0::4], edges[2::4], strict=True))


def object_spans(page: PdfPage) -> list[Span]:
    """The character ranges of the text objects, found by halving each line until its ends agree."""
    text_page, spans = page.text_page, list[Span]()
    previous = 0
    # Flat, with a stack in place of recursion: this is the hottest loop of a record.
    for line in _LINE.finditer(page.text):
        start, end = line.span()
        known, current = start, _object_at(text_page, start)
        probe, found = end - 1, _object_at(text_page, end - 1)
        later = [(end, -1)]
        while True:
            # Spaces that PDFium adds between objects belong to none, so two of them prove nothing.
            if probe > known + 1 and (found != current or not found):
                later.append((probe, found))
                probe = (known + probe) >> 1
                found = _object_at(text_page, probe)
                continue
            if found != current:
                if current == previous and current:
                    spans[-1] = (spans[-1][0], probe)
                elif current:
                    spans.append((start, probe))
                    previous = current
                if probe == end:
                    break
                start, current = probe, found
            known = probe
            probe, found = later.pop()
    return spans


def _with_rects(page: PdfPage, spans: list[Span]) -> tuple[list[Span], list[float]]:
    """The spans that have a rectangle, and the left, top, right and bottom of each."""
    text_page = page.text_page
    if _count_rects(text_page, 0, -1) == len(spans):
        return spans, floats_for(_get_rect, text_page, range(len(spans)), "double").tolist()
    kept, edges = [], []
    for start, end in spans:
        found = floats_for(_get_rect, text_page, range(_count_rects(text_page, start, end - start)), "double")
        if any(found):
            kept.append((start, end))
            edges += [min(found[0::4]), max(found[1::4]), max(found[2::4]), min(found[3::4])]
    return kept, edges


def _cut_to_crop(page: PdfPage, spans: list[Span], texts: list[str], edges: list[float]) -> None:
    """Take out of `texts` the characters that lie outside the displayed page."""
    x0, y0, x1, y1 = page.crop
    if not spans or (
        min(edges[0::4]) >= x0
        and max(edges[2::4]) <= x1
        and min(edges[3::4]) >= y0
        and max(edges[1::4]) <= y1
    ):
        return
    for index, (start, end) in enumerate(spans):
        left, top, right, bottom = edges[4 * index : 4 * index + 4]
        if left >= x0 and right <= x1 and bottom >= y0 and top <= y1:
            continue
        inside = {at: rect for at, rect in char_rects(page, start, end) if holds_centre(page.crop, rect)}
        if not inside:
            texts[index] = ""
            continue
        first, last = min(inside) - start, max(inside) - start
        texts[index] = texts[index][first:] if last + 1 == end - start else texts[index][first : last + 1]
        left, bottom, right, top = union(inside.values())
        edges[4 * index : 4 * index + 4] = (left, top, right, bottom)


def char_rects(page: PdfPage, start: int, end: int) -> list[tuple[int, Rect]]:
    """The index and tight box of each character, in user coordinates."""
    edges = floats_for(_char_box, page.text_page, range(start, end), "double")
    rects = zip(edges[0::4], edges[2::4], edges[1::4], edges[3::4], strict=True)
    return list(enumerate(rects, start))


def _to_blocks(page: PdfPage, texts: list[str], keep: list[str], edges: list[float]) -> list[Block]:
    # `to_box`, unrolled for pages, which only ever turn by quarters: this runs for every run.
    a, b, c, d, e, f = matrix = page.user_to_per_mille
    lefts, tops, rights, bottoms = edges[0::4], edges[1::4], edges[2::4], edges[3::4]
    across, down, x_scale, y_scale = (
        ((bottoms, tops), (lefts, rights), c, b)
        if page.turns % 2
        else ((lefts, rights), (bottoms, tops), a, d)
    )
    x0s, x1s = across if x_scale > 0 else across[::-1]
    y0s, y1s = down if y_scale > 0 else down[::-1]
    blocks: list[Block] = []
    for index, text, x0, y0, x1, y1 in compress(
        zip(range(len(texts)), texts, x0s, y0s, x1s, y1s, strict=True), keep
    ):
        x0, x1, y0, y1 = x0 * x_scale + e, x1 * x_scale + e, y0 * y_scale + f, y1 * y_scale + f
        if 0.0 <= x0 <= x1 <= PER_MILLE and 0.0 <= y0 <= y1 <= PER_MILLE:
            x, y = x0.__trunc__(), y0.__trunc__()
            blocks.append((text, (x, y, x1.__trunc__() - x, y1.__trunc__() - y), None))
        else:
            blocks.append(
                (text, to_box((lefts[index], bottoms[index], rights[index], tops[index]), matrix), None)
            )
    return blocks
