"""A page's words, with boxes and styles, on a sheet that is turned so that most of them are upright."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise, repeat
from operator import add, attrgetter, sub

from msgspec.structs import replace

from oatmill.formats.pdf.accents import FILLER, text_with_accents_placed
from oatmill.formats.pdf.letterspacing import join_spaced_letters
from oatmill.formats.pdf.overprint import MAX_OFFSET_OF_SIZE, overprints
from oatmill.formats.pdf.page import LINE_END_HYPHEN, PdfPage, clean
from oatmill.formats.pdf.pdfium import floats_for, quick
from oatmill.formats.pdf.right_to_left import in_writing_order
from oatmill.formats.pdf.styles import read_styles
from oatmill.formats.pdf.tracked_spaces import tracked_spaces
from oatmill.formats.pdf.vertical_text import FIRST_IDEOGRAPH, is_vertical, vertical_words
from oatmill.geometry import Matrix, compose, invert, quarter_turns, union
from oatmill.model import Sheet, Style, Word
from oatmill.model.sheet import ASCENT_EM, DESCENT_EM, RIGHT_TO_LEFT

_object_at = quick("FPDFText_GetTextObject", ctypes.c_size_t)
_loose_box = quick("FPDFText_GetLooseCharBox")
_WORD = re.compile(r"([^\s\ufffe]+\ufffe?|\ufffe)")
_IDEOGRAPH = re.compile(f"[{FIRST_IDEOGRAPH}-\ud7ff]")
_angle, _size = attrgetter("angle"), attrgetter("size")
_LEFT, _RIGHT, _BOTTOM = range(3)
# Wider than any page, so that rows can be laid end to end.
_ROW_STRETCH = 1e6

# A word wider than this for each letter may hide a gap, and is looked at letter by letter.
MAX_LETTER_WIDTH_EM = 1.05
MAX_GAP_IN_WORD_EM = 0.6
# A letter whose box ends this far above the baseline is raised, and this far below it is on the next line.
MIN_RAISE_EM, MAX_DEPTH_EM = 0.05, 1.1
MIN_LINE_STEP_EM = 0.8


def read_words(page: PdfPage) -> tuple[Sheet, Matrix]:
    """The sheet with its words, and the map from user coordinates onto it."""
    # Whole lists go through `map`, which keeps the work for each word in C.
    mended = text_with_accents_placed(page)
    pieces = _split(mended, tracked_spaces(page) if page.may_have_tracked_spaces else ())
    offsets = list(accumulate(map(len, pieces)))
    texts, starts, lasts = pieces[1::2], offsets[0:-1:2], [end - 1 for end in offsets[1::2]]
    # The middle letter sets a word's style: an end may be a footnote mark.
    middles = [total >> 1 for total in map(add, starts, lasts)]
    if FILLER in mended:
        middles = [last if mended[at] == FILLER else at for at, last in zip(middles, lasts, strict=True)]
    objects = list(map(_object_at, repeat(page.text_page), middles))
    samples = dict(zip(objects, middles, strict=True))
    styles, origins = read_styles(page, samples)
    turns = _turns_to_upright(samples, styles, objects)
    if turns:
        turned = {style: replace(style, angle=(style.angle + 90 * turns) % 360) for style in set(styles)}
        styles = [turned[style] for style in styles]
    sheet, to_sheet = _blank_sheet(page, turns)
    width, height = sheet.width, sheet.height
    looks = dict(zip(samples, _looks(styles, origins, to_sheet, height), strict=True))
    lefts = _edges(floats_for(_loose_box, page.text_page, starts, "float", 1), to_sheet, _LEFT)
    boxes = floats_for(_loose_box, page.text_page, lasts, "float", 1)
    rights, feet = _edges(boxes, to_sheet, _RIGHT), _edges(boxes, to_sheet, _BOTTOM)
    words, letters = sheet.words, "".join(texts)
    has_rtl = not letters.isascii() and RIGHT_TO_LEFT.search(letters)
    is_clean = letters.isprintable() and not has_rtl
    # Flat, with the rare cases called out of line: this runs for every word.
    for text, start, key, left, right, foot in zip(texts, starts, objects, lefts, rights, feet, strict=True):
        style, baseline, top, bottom, widest, highest, lowest = looks[key]
        if (
            left >= 0.0
            and right <= width
            and 0.0 < right - left <= widest * len(text)
            and (highest < foot < lowest or (top < foot < lowest and not text[-2:].isdigit()))
            and (is_clean or (text.isprintable() and not (has_rtl and RIGHT_TO_LEFT.search(text))))
        ):
            words.append(Word(text, left, top, right, bottom, style))
        else:
            words += _letter_by_letter(page, text, start, style, baseline, to_sheet)
    if not letters.isascii() and _IDEOGRAPH.search(letters) and is_vertical(words):
        sheet, to_sheet = _blank_sheet(page, (turns + 3) % 4)
        own_styles = [looks[key][0] for key in objects]
        words = list(vertical_words(page, zip(texts, starts, own_styles, strict=True), to_sheet))
    sheet.words = join_spaced_letters(_once(words, max(map(_size, styles), default=0.0)), page.text)
    return sheet, to_sheet


def _blank_sheet(page: PdfPage, turns: int) -> tuple[Sheet, Matrix]:
    to_upright = quarter_turns(turns, page.width, page.height)
    width, height = (page.height, page.width) if turns % 2 else (page.width, page.height)
    sheet = Sheet(page.number, width, height, compose(invert(to_upright), page.shown_to_per_mille))
    return sheet, compose(page.user_to_shown, to_upright)


def _split(text: str, cuts: Iterable[int]) -> list[str]:
    """What is before the first word, then each word and what follows it."""
    pieces = [""]
    for start, end in pairwise([0, *cuts, len(text)]):
        more = _WORD.split(text[start:end])
        more[0] = pieces.pop() + more[0]
        pieces += more
    return pieces


def _looks(
    styles: list[Style], origins: Sequence[float], to_sheet: Matrix, height: float
) -> list[tuple[Style, float, float, float, float, float, float]]:
    """For each text object: where its words lie, how wide a letter may be, and where its last may end."""
    _, b, _, d, _, f = to_sheet
    looks, last_style, last_baseline = [], None, 0.0
    for style, x, y in zip(styles, origins[0::4], origins[1::4], strict=True):
        baseline = b * x + d * y + f
        # Many producers make an object of each word or letter, and those of a line are alike.
        if style is not last_style or baseline != last_baseline:
            last_style, last_baseline, size = style, baseline, style.size
            look = (
                style,
                baseline,
                baseline - ASCENT_EM * size,
                baseline + DESCENT_EM * size,
                MAX_LETTER_WIDTH_EM * size if size <= baseline <= height and not style.angle else 0.0,
                baseline - MIN_RAISE_EM * size,
                baseline + MAX_DEPTH_EM * size,
            )
        looks.append(look)
    return looks


def _turns_to_upright(samples: dict[int, int], styles: list[Style], objects: list[int]) -> int:
    if not any(map(_angle, styles)):
        return 0
    angles = Counter(map(dict(zip(samples, map(_angle, styles), strict=True)).__getitem__, objects))
    return max(range(4), key=lambda turns: angles[-90 * turns % 360])


def _edges(boxes: Sequence[float], to_sheet: Matrix, side: int) -> Sequence[float]:
    """One edge, on the sheet, of each of PDFium's boxes."""
    a, b, c, d, e, f = to_sheet
    by_x, by_y, offset = (b, d, f) if side == _BOTTOM else (a, c, e)
    scale, low, high = (by_x, 0, 2) if by_x else (by_y, 3, 1)
    edges = boxes[high if (scale > 0) == (side != _LEFT) else low :: 4]
    return edges if scale == 1 and not offset else [edge * scale + offset for edge in edges]


def _letter_by_letter(
    page: PdfPage, text: str, start: int, style: Style, baseline: float, to_sheet: Matrix
) -> list[Word]:
    """A word that is turned, cropped, right to left, or really several words."""
    letters = [(letter, box) for letter, box in page.shown_letters(text, start, to_sheet) if letter != FILLER]
    reach = MAX_GAP_IN_WORD_EM * style.size
    words: list[Word] = []
    was_raised = False
    for letter, rect in letters if style.angle or text.isascii() else in_writing_order(letters):
        left, top, right, bottom = rect
        is_raised = not style.angle and bottom < baseline - MIN_RAISE_EM * style.size
        # A note's mark must not add a digit to the number before it.
        is_mark, was_raised = is_raised and not was_raised and letter.isdigit(), is_raised
        if not style.angle:
            level = baseline if top < baseline < bottom + reach else bottom - DESCENT_EM * style.size
            top, bottom = level - ASCENT_EM * style.size, level + DESCENT_EM * style.size
        last = words[-1] if words else None
        # Only ideographs are written downwards: other upright letters under each other are on two lines.
        if (
            last
            and not style.angle
            and letter < FIRST_IDEOGRAPH
            and top - last.top > MIN_LINE_STEP_EM * style.size
        ):
            last = None
        if (
            last is None
            or (is_mark and last.text[-1].isdigit())
            or max(left - last.right, last.left - right, top - last.bottom, last.top - bottom) > reach
        ):
            words.append(Word(letter, left, top, right, bottom, style))
            continue
        last.text += letter
        if style.angle or top >= last.bottom - DESCENT_EM * style.size:
            last.left, last.top, last.right, last.bottom = union((last.rect, rect))
        else:
            last.left, last.right = min(last.left, left), max(last.right, right)
    for word in words:
        word.text = clean(word.text.replace(LINE_END_HYPHEN, "-"))
    return [word for word in words if word.text]


def _once(words: list[Word], largest: float) -> list[Word]:
    """Without overprinted copies, which are looked for only if two words of a row begin at one place."""
    reach = MAX_OFFSET_OF_SIZE * largest / 2
    rows, start, last = {}, 0.0, float("-inf")
    for top in sorted({word.top for word in words}):
        start += _ROW_STRETCH * (top - last > reach)
        rows[top], last = start, top
    places = sorted([rows[word.top] + word.left for word in words])
    if min(map(sub, places[1:], places), default=_ROW_STRETCH) > reach:
        return words
    repeats = overprints(
        [word.text for word in words],
        [word.left for word in words],
        [word.top for word in words],
        [word.style.size / 2 for word in words],
    )
    return [word for index, word in enumerate(words) if index not in repeats] if repeats else words
