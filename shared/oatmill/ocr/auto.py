"""The engine `auto`: after Tesseract, PP-OCR reads the lines that it read poorly or missed."""

import time
from collections.abc import Mapping, Sequence
from statistics import median

from msgspec.structs import replace
from PIL import Image

from oatmill.geometry import Rect, area, holds_centre, intersection, union
from oatmill.ocr import ppocr
from oatmill.ocr.entries import has_entries
from oatmill.ocr.figures import is_numeric
from oatmill.ocr.interface import OcrLine, Output
from oatmill.ocr.ppocr.model import is_installed
from oatmill.ocr.ppocr.scripts import lacking
from oatmill.ocr.vote import vote

# Tesseract gives nearly every word of clean print this confidence, and few words that it gets wrong.
SURE = 0.9
# Books stay under this share of other words, and nearly all receipts and faxes are over it.
MAX_UNSURE_SHARE = 0.2
# In a table or form no context mends a wrong word, so this count is enough, if it is this share of the
# words. For figures a smaller share is.
MAX_UNSURE_ENTRIES, MAX_UNSURE_ENTRY_SHARE, MAX_UNSURE_FIGURE_SHARE = 4, 0.05, 0.03
# The usual line of prose has at least this many words; that of a table or form has fewer.
MIN_PROSE_WORDS = 10
# A word with less confidence, where PP-OCR sees no line, is a speck or a part of a picture.
MIN_LONE_CONFIDENCE = 0.8
# A line is read whole if no stretch longer than this many of its heights is without a word.
MAX_BARE_HEIGHTS = 0.9
# No word is this many times as tall as its line.
MAX_BOX_HEIGHTS = 1.4
# The detector needs this much around unread print to see its lines whole.
MARGIN_INCHES = 0.3

_Word = tuple[str, Rect, float]


def is_poor(output: Output) -> bool:
    """Tell whether Tesseract is unsure of many words, or of a few in a form.

    It is never sure of lone marks.
    """
    words = [word for line in output.lines for word in line.words if any(map(str.isalnum, word[0]))]
    unsure = [text for text, _, confidence in words if confidence < SURE]
    if len(unsure) >= MAX_UNSURE_SHARE * len(words):
        return True
    is_prose = median(len(line.words) for line in output.lines) >= MIN_PROSE_WORDS
    return not is_prose and any(
        count >= max(MAX_UNSURE_ENTRIES, share * len(words))
        for count, share in (
            (len(unsure), MAX_UNSURE_ENTRY_SHARE),
            (sum(map(is_numeric, unsure)), MAX_UNSURE_FIGURE_SHARE),
        )
    )


def has_doubtful_entries(output: Output) -> bool:
    """Tell whether it is a page of tables or fields, with any word that Tesseract is unsure of."""
    words = (word for line in output.lines for word in line.words)
    return has_entries(output.lines) and any(
        sure < SURE and any(map(str.isalnum, text)) for text, _, sure in words
    )


def can_read(languages: str) -> bool:
    """Tell whether PP-OCR is installed, with a model that has the languages' scripts."""
    return is_installed() and not lacking(languages, ppocr.load_networks().characters)


def read_with_ppocr(
    grey: Image.Image,
    output: Output,
    unread: Sequence[Rect],
    dpi: float,
    deadline: float,
    lined: Image.Image | None = None,
) -> Output:
    """Read the unsure and incomplete lines of a poor page or a table, and else only the unread print."""
    from oatmill.ocr.ppocr.lines import find_lines, read_line, rect_of

    networks, is_whole = ppocr.load_networks(), is_poor(output) or has_entries(output.lines)
    band = None
    if not is_whole:
        _, top, _, bottom = union(unread)
        band = (max(int(top - MARGIN_INCHES * dpi), 0), min(int(bottom + MARGIN_INCHES * dpi), grey.height))
    lines = list(map(_trimmed, output.lines))
    found = find_lines(networks, grey, dpi, band)
    rects = list(map(rect_of, found))
    homes = {word: _home(word[1], rects) for line in lines for word in line.words}
    readings = []
    for at, (corners, rect) in enumerate(zip(found, rects, strict=True)):
        words = [word for word, home in homes.items() if home == at]
        is_missed = any(area(intersection(rect, other)) for other in unread)
        is_due = is_missed or (is_whole and not _is_well_read(rect, words))
        # Once the time is up, Tesseract's reading of the rest is better than none.
        is_due = is_due and time.monotonic() < deadline
        line = read_line(networks, grey, corners, lined) if is_due else None
        if line and not line.angle:
            line.words = vote(words, line.words)
        readings.append((rect, line))
    return Output(_merge(lines, readings, homes, MIN_LONE_CONFIDENCE if is_whole else 0))


def _trimmed(line: OcrLine) -> OcrLine:
    """Cut back the boxes that take in a part of the line above or below, and would count as its words."""
    top, bottom = line.baseline - line.height, line.baseline + line.height / 3
    words = [
        (text, (box[0], max(box[1], top), box[2], min(box[3], bottom)), confidence)
        if not line.angle
        and box[3] - box[1] > MAX_BOX_HEIGHTS * line.height
        and box[1] < line.baseline < box[3] + line.height / 3
        else (text, box, confidence)
        for text, box, confidence in line.words
    ]
    return replace(line, words=words)


def _home(box: Rect, rects: Sequence[Rect]) -> int | None:
    """Return which line a word is of. The rectangles of close lines overlap, so the nearest counts."""
    holding = (at for at, rect in enumerate(rects) if holds_centre(rect, box))
    return min(holding, key=lambda at: abs(rects[at][1] + rects[at][3] - box[1] - box[3]), default=None)


def _is_well_read(rect: Rect, words: Sequence[_Word]) -> bool:
    """Tell whether sure words fill a line from end to end."""
    inside = sorted((box[0], box[2], confidence) for _, box, confidence in words)
    ends, starts = [rect[0], *(word[1] for word in inside)], [*(word[0] for word in inside), rect[2]]
    longest = max(start - end for end, start in zip(ends, starts, strict=True))
    is_full = bool(inside) and longest <= MAX_BARE_HEIGHTS * (rect[3] - rect[1])
    return is_full and all(confidence >= SURE for _, _, confidence in inside)


def _merge(
    lines: Sequence[OcrLine],
    readings: Sequence[tuple[Rect, OcrLine | None]],
    homes: Mapping[_Word, int | None],
    min_lone: float,
) -> list[OcrLine]:
    """Put the new lines in place of the words within their rectangles, keeping Tesseract's order.

    A word that is in no rectangle stays only if its confidence is at least `min_lone`.
    """
    fresh = [(rect, line) for rect, line in readings if line]

    def stays(word: _Word) -> bool:
        home = homes[word]
        return word[2] >= min_lone if home is None else not readings[home][1]

    groups = [
        [replace(line, words=words)] if (words := list(filter(stays, line.words))) else [] for line in lines
    ] or [[]]
    for rect, line in fresh:
        groups[min(range(len(lines)), key=lambda at: _distance(rect, lines[at]), default=0)].append(line)
    return [line for group in groups for line in ppocr.in_rows(group)]


def _distance(rect: Rect, line: OcrLine) -> float:
    across = max(line.words[0][1][0] - rect[2], rect[0] - line.words[-1][1][2], 0)
    return abs(line.baseline - (rect[1] + rect[3]) / 2) + across
