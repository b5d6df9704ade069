"""Tell which words a sloping line, a cross or a row of typed dashes strikes."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import median

from oatmill.formats.pdf.annotations.handles import annotations, hiding_annotations
from oatmill.formats.pdf.marks.closeup import Closeup, WordsByHeight, grown, has_ink
from oatmill.formats.pdf.native import PenMark
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import Matrix, Rect, area, holds_centre, intersection, union
from oatmill.model import Word
from oatmill.model.sheet import DESCENT_EM

# Above the baseline, where the middle of a line passes. A hand is less sure than a word processor.
MIN_HEIGHT_EM, MAX_HEIGHT_EM = 0.1, 0.6
# A line that climbs more than this leaves its words behind.
MAX_RISE_EM = 1.6
# A line among a page's own shapes may be a chart's, so it must end with whole words, this far before or past.
MAX_SHORTFALL_EM, MAX_OVERHANG_EM = 0.3, 0.8
# The share of a reviewer's line, or of the space that a cross spans, that lies on words.
MIN_COVERED_SHARE = 0.25
# The two lines of a cross have this share of their bounds in common. Fewer words under it are a label.
MIN_CROSS_OVERLAP, MIN_CROSSED_WORDS = 0.6, 6
# The middle of the largest type lies within this of its strike.
REACH_PT = 20.0
# A line is looked for at so many places, within this of where it should be.
PROBES, PROBE_PT = 12, 1.5
# Of 255 greys, and of a word's height: the palest highlighter changes more than this of more than that.
MIN_TINT, MAX_CHANGED_SHARE = 4, 0.45
# A hyphen lies this far above the baseline.
DASH_HEIGHT_EM = 0.3

PEN_ANNOTATIONS = (raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_POLYLINE, raw.FPDF_ANNOT_INK)
TYPED_DASHES = ("--", "––", "——")
_DASHES = re.compile("[-–—]{2,}")


def pen_struck_areas(
    page: PdfPage, words: Sequence[Word], to_sheet: Matrix, lines: list[PenMark]
) -> list[Rect]:
    """Return, for each stretch that a line strikes, a rectangle as high as its words."""
    if not lines:
        return []
    near = WordsByHeight(words)
    found = [(line, [struck]) for line in lines if (struck := _struck_by(line, near))]
    found += _crossed_out(lines, near)
    places = [rect for line, own in found for rect in (line.rect, *own)]
    if not (closeup := Closeup.of(page, to_sheet, places)):
        return [rect for _, own in found for rect in own]
    with hiding_annotations(page, [one.position for one in annotations(page, *PEN_ANNOTATIONS)]):
        bare = Closeup.of(page, to_sheet, places if any(line.is_annotation for line, _ in found) else ())
    return [
        rect
        for line, own in found
        if (_is_thin(own[0], closeup, bare or closeup) if line.is_annotation else _shows(line, closeup))
        for rect in own
    ]


def take_typed_strikes(words: list[Word]) -> list[Rect]:
    """Take out the rows of dashes that are typed over words, and return the rectangles of those words."""
    rows = [w for w in words if _DASHES.fullmatch(w.text) and not (w.style.angle or w.style.invisible)]
    near, areas, gone = WordsByHeight(words if rows else ()), [], set()
    for row in rows:
        y = row.bottom - (DESCENT_EM + DASH_HEIGHT_EM) * row.style.size
        if struck := _struck_by(PenMark((row.left, y, row.right, y)), near):
            areas.append(struck)
            gone.add(id(row))
    if gone:
        words[:] = [word for word in words if id(word) not in gone]
    return areas


def _struck_by(line: PenMark, words: WordsByHeight) -> Rect | None:
    left, top, right, bottom = line.rect
    y = (top + bottom) / 2
    own = [
        word
        for word in words.between(y - REACH_PT, y + REACH_PT)
        if word.left < right
        and left < word.right
        and MIN_HEIGHT_EM <= (word.bottom - y) / word.style.size - DESCENT_EM <= MAX_HEIGHT_EM
        and bottom - top <= MAX_RISE_EM * word.style.size
        and not _DASHES.fullmatch(word.text)
    ]
    if not own:
        return None
    em = max([word.style.size for word in own])
    # A hand often runs on into the first letter of the next word.
    own = [
        w
        for w in own
        if min(w.right, right) - max(w.left, left) >= min(MAX_OVERHANG_EM * em, (w.right - w.left) / 2)
    ]
    if not own:
        return None
    start, high, end, low = union(word.rect for word in own)
    if line.is_annotation:
        covered = sum([min(word.right, right) - max(word.left, left) for word in own])
        if covered < MIN_COVERED_SHARE * (right - left):
            return None
        # It may also stop short of a word's end.
        reach = MAX_OVERHANG_EM * em
        return (start if left - start < reach else left, high, end if end - right < reach else right, low)
    is_fitting = all(
        -MAX_SHORTFALL_EM * em <= by <= MAX_OVERHANG_EM * em for by in (start - left, right - end)
    )
    # A stroke through one character makes another sign of it.
    has_words = sum([letter.isalnum() for word in own for letter in word.text]) > 1
    return (start, high, end, low) if is_fitting and has_words else None


def _crossed_out(lines: list[PenMark], words: WordsByHeight) -> Iterator[tuple[PenMark, list[Rect]]]:
    """Yield a line of each large cross, and the words under it."""
    tall = [line for line in lines if line.rect[3] - line.rect[1] > REACH_PT]
    for one, other in combinations(tall, 2):
        if one.rises == other.rises:
            continue
        bounds = union([one.rect, other.rect])
        if area(intersection(one.rect, other.rect)) < MIN_CROSS_OVERLAP * area(bounds):
            continue
        own = [w.rect for w in words.between(bounds[1], bounds[3]) if holds_centre(bounds, w.rect)]
        if len(own) >= MIN_CROSSED_WORDS and sum(map(area, own)) >= MIN_COVERED_SHARE * area(bounds):
            yield one, own


def _is_thin(words: Rect, closeup: Closeup, bare: Closeup) -> bool:
    """Tell a pen's annotation from a highlighter's, by how much of the words' height it changes."""
    columns = zip(closeup.columns(words), bare.columns(words), strict=True)
    shares = [
        sum([abs(a - b) >= MIN_TINT for a, b in zip(*pair, strict=True)]) / len(pair[0]) for pair in columns
    ]
    return median(shares) <= MAX_CHANGED_SHARE


def _shows(line: PenMark, closeup: Closeup) -> bool:
    """Tell whether there is ink all along a line, and so between the letters and beside them too."""
    left, top, right, bottom = line.rect
    ground = closeup.ground(grown(line.rect, 2 * PROBE_PT))
    step = (right - left) / max(round(2 * (right - left)), PROBES)
    for at in range(1, round((right - left) / step)):
        x, share = left + at * step, at * step / (right - left)
        y = top + (bottom - top) * (1 - share if line.rises else share)
        if not has_ink(closeup.greys((x, y - PROBE_PT, x, y + PROBE_PT)), ground):
            return False
    return True
