"""Find the words, and parts of words, that a line or a StrikeOut annotation strikes."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from oatmill.formats.pdf.annotations.strike_outs import struck_areas
from oatmill.formats.pdf.marks.closeup import Closeup, WordsByHeight, grown, has_ink, middle_of
from oatmill.formats.pdf.marks.pen_strikes import TYPED_DASHES, pen_struck_areas, take_typed_strikes
from oatmill.formats.pdf.native import PenMark
from oatmill.formats.pdf.page import PdfPage, clean
from oatmill.geometry import Matrix, Rect, holds_centre, invert, transform, union
from oatmill.model import Sheet, Word
from oatmill.model.sheet import DESCENT_EM, RIGHT_TO_LEFT

# Above the baseline. Lower is an underline, and higher a bar over a small letter.
MIN_HEIGHT_EM, MAX_HEIGHT_EM = 0.13, 0.52
# PDFium's bounds of a stroke are up to twice its width. What is thicker is a highlight or a redaction.
MAX_THICKNESS_EM = 0.3
# The middle of the largest type lies within this of its strike.
REACH_PT = 20.0
# The pieces of one line lie within this of each other.
MAX_STEP_PT, MAX_BREAK_PT = 0.4, 1.0
# A strike ends with its words, or takes in the space beside them.
MAX_OVERHANG_EM = 0.8
# It may also stop this short of a word's end.
SLACK_EM = 0.1
# The share of a line that lies on words: if it ends with them, and if it strikes a whole row.
MIN_COVERED_SHARE, MIN_ROW_SHARE = 0.5, 0.2
# The borders of a struck row lie within this of its strike. A grid's lines are further apart.
MAX_BORDER_EM = 1.2
MAX_BLANK_GAP_EM = 2.0
# A line that is ink for less of a word's width is hidden there, and the ink is the letters'.
MIN_INKED_SHARE = 0.9
# Each line of the page is compared with its rulings, so a limit keeps the work linear.
MAX_LINES = 2000
# These may be struck alone. Other signs with a line through them are arrows, leaders and formulas.
_PUNCTUATION = frozenset(",;:.!?()[]§%$€£&\"'“”‘’")


class _Strike(NamedTuple):
    rect: Rect
    words: list[Word]  # left to right


def read_strikes(
    page: PdfPage, sheet: Sheet, to_sheet: Matrix, strokes: list[Rect], lines: list[PenMark]
) -> None:
    """Set `struck` on the sheet's words, and drop the rulings that are strikes."""
    annotated = struck_areas(page, to_sheet) + pen_struck_areas(page, sheet.words, to_sheet, lines)
    if any(map(page.text.__contains__, TYPED_DASHES)):
        annotated += take_typed_strikes(sheet.words)
    if not (strokes or annotated):
        return
    top = min([rect[1] for rect in (*strokes, *annotated)]) - REACH_PT
    bottom = max([rect[3] for rect in (*strokes, *annotated)]) + REACH_PT
    words = WordsByHeight([word for word in sheet.words if top < word.bottom and word.top < bottom])
    letters = _Letters(page, to_sheet)
    # A line may be drawn in pieces, of which some cross no text.
    heights = {round(_height(stroke), 1) for stroke in strokes}
    level = [r for r in sheet.rulings if round(_height(r), 1) in heights and r[2] - r[0] > r[3] - r[1]]
    pieces = sorted({*strokes, *level}, key=_height)
    drawn = [_Strike(line, _crossed(line, words)) for line in _joined(pieces)[:MAX_LINES]]
    drawn = [strike for strike in drawn if strike.words and _is_strike(strike, sheet, words, strokes)]
    # Drawing the page costs most, so it comes last.
    drawn = [strike for strike in drawn if letters.under(strike)]
    if closeup := Closeup.of(page, to_sheet, [word.rect for one in drawn for word in one.words]):
        drawn = [_Strike(rect, [w for w in own if _shows(rect, w, closeup)]) for rect, own in drawn]
    taken = [grown(strike.rect, MAX_STEP_PT) for strike in drawn if letters.strike(strike)]
    if taken:
        gone = {piece for piece in pieces if any(holds_centre(line, piece) for line in taken)}
        sheet.rulings = [ruling for ruling in sheet.rulings if ruling not in gone]
        sheet.pictures = [picture for picture in sheet.pictures if picture.rect not in gone]
    for rect in annotated:
        letters.strike(_Strike(rect, _overlapping(rect, words.between(rect[1], rect[3]))))
    sheet.has_strikes = bool(taken or annotated)


def _height(rect: Rect) -> float:
    return (rect[1] + rect[3]) / 2


def _joined(strokes: list[Rect]) -> list[Rect]:
    """Join the strokes that continue each other. They come from the top."""
    rows: list[list[Rect]] = []
    for stroke in strokes:
        if rows and _height(stroke) - _height(rows[-1][0]) <= MAX_STEP_PT:
            rows[-1].append(stroke)
        else:
            rows.append([stroke])
    lines: list[Rect] = []
    for first, *rest in map(sorted, rows):
        lines.append(first)
        for stroke in rest:
            if stroke[0] - lines[-1][2] <= MAX_BREAK_PT:
                lines[-1] = union([lines[-1], stroke])
            else:
                lines.append(stroke)
    return lines


def _overlapping(rect: Rect, words: list[Word]) -> list[Word]:
    return sorted([w for w in words if w.left < rect[2] and rect[0] < w.right], key=attrgetter("left"))


def _above_baseline(y: float, word: Word) -> float:
    """In ems."""
    return (word.bottom - y) / word.style.size - DESCENT_EM


def _crossed(line: Rect, words: WordsByHeight) -> list[Word]:
    """Return the words that a line runs through, and the raised and lowered ones among them."""
    y = _height(line)
    near = [w for w in _overlapping(line, words.between(y - REACH_PT, y + REACH_PT)) if not w.style.entered]
    own = [
        word
        for word in near
        if MIN_HEIGHT_EM <= _above_baseline(y, word) <= MAX_HEIGHT_EM
        and line[3] - line[1] <= MAX_THICKNESS_EM * word.style.size
    ]
    if not own:
        return []
    first = own[0]
    scripts = [
        word
        for word in near
        if word.style.size < first.style.size
        and any(abs(word.left - base.right) <= 2 * SLACK_EM * base.style.size for base in own)
        and word.right <= line[2] + MAX_BREAK_PT
        and first.top < middle_of(word) < first.bottom
    ]
    chosen = set(map(id, own + scripts))
    return [word for word in near if id(word) in chosen]


def _is_strike(strike: _Strike, sheet: Sheet, words: WordsByHeight, strokes: list[Rect]) -> bool:
    """Tell a strike from a line that has another job, and only happens to cross text."""
    (left, _, right, _), own = strike
    y, em = _height(strike.rect), max([word.style.size for word in own])
    covered = sum([min(word.right, right) - max(word.left, left) for word in own]) / (right - left)
    # A short line with no width of its own is the side of a shape, such as an outlined letter.
    if strike.rect[1] == strike.rect[3] and right - left < em:
        return False
    overhang = max(own[0].left - left, right - own[-1].right)
    if overhang <= MAX_OVERHANG_EM * em and covered >= MIN_COVERED_SHARE:
        return True
    if covered < (MIN_ROW_SHARE if len(own) > 1 else MIN_COVERED_SHARE):
        return False
    # A form's blank lies on its label's baseline, and a value may be typed too low on it.
    labels = [word for word in words.between(y - em, y) if 0 <= left - word.right <= MAX_BLANK_GAP_EM * em]
    if any(_above_baseline(y, word) < MIN_HEIGHT_EM for word in labels):
        return False
    siblings = _siblings(strike.rect, sheet, strokes)
    # A chart's line runs through numbers.
    if not any(letter.isalpha() for word in own for letter in word.text):
        return overhang <= MAX_OVERHANG_EM * em and not siblings
    has_cells = any(b.left - a.right > em for a, b in pairwise(own))
    near = [other - y for other in siblings if abs(other - y) <= MAX_BORDER_EM * em]
    return not siblings or (has_cells and min(near, default=0) < 0 < max(near, default=0))


def _siblings(line: Rect, sheet: Sheet, strokes: list[Rect]) -> list[float]:
    """Return the heights of the rulings that start or end with a line and cross no text, as a grid's do."""
    crossing = set(strokes)
    level = [r for r in sheet.rulings if r[2] - r[0] > r[3] - r[1] and r not in crossing]
    starts = {round(_height(r), 1) for r in level if abs(r[0] - line[0]) <= 2 * MAX_BREAK_PT}
    ends = {round(_height(r), 1) for r in level if abs(r[2] - line[2]) <= 2 * MAX_BREAK_PT}
    # A piece of the line itself may lie between two words.
    return [y for y in starts & ends if abs(y - _height(line)) > MAX_STEP_PT]


def _shows(line: Rect, word: Word, closeup: Closeup) -> bool:
    y, reach = _height(line), max((line[3] - line[1]) / 2, MAX_STEP_PT)
    left, right = max(line[0] + reach, word.left), min(line[2] - reach, word.right)
    columns = closeup.columns((left, y - reach, right, y + reach))
    ground = closeup.ground(word.rect)
    return sum([has_ink(column, ground) for column in columns]) >= MIN_INKED_SHARE * len(columns)


class _Letters:
    """Finds the characters of a word that lie under a strike."""

    def __init__(self, page: PdfPage, to_sheet: Matrix) -> None:
        self._page, self._to_sheet = page, to_sheet

    def under(self, strike: _Strike) -> list[tuple[Word, Sequence[int]]]:
        """Return a strike's words with the places of their struck characters, or none if they say nothing."""
        found = [(word, self._under(word, strike.rect)) for word in strike.words]
        # Scripts are struck only with the text that bears them: else they are a fraction, and this its bar.
        em = strike.words[0].style.size if strike.words else 0.0
        text = "".join([word.text[at] for word, places in found if word.style.size >= em for at in places])
        is_punctuation = 0 < len(text) <= 2 and _PUNCTUATION.issuperset(text)
        return found if is_punctuation or any(map(str.isalnum, text)) else []

    def strike(self, strike: _Strike) -> bool:
        """Mark a strike's letters, and tell whether it has any."""
        found = self.under(strike)
        for word, places in found:
            word.struck |= sum([1 << at for at in places])
        return bool(found)

    def _under(self, word: Word, rect: Rect) -> Sequence[int]:
        (left, top, right, bottom), count, em = rect, len(word.text), word.style.size
        if left <= word.left + SLACK_EM * em and word.right - SLACK_EM * em <= right:
            return range(count)
        reach = grown(word.rect, SLACK_EM * em)
        a, b, c, d = transform(reach, invert(self._to_sheet))
        near = [
            Word(clean(text) or "-", *transform(box, self._to_sheet), word.style)
            for text, box in self._inks
            if b < box[3] and box[1] < d and a < box[2] and box[0] < c and not text.isspace()
        ]
        near = [one for one in near if reach[1] <= middle_of(one) <= reach[3]]
        letters = [one for one in near for _ in one.text if word.left <= _centre(one) <= word.right]
        letters.sort(key=_centre, reverse=RIGHT_TO_LEFT.search(word.text) is not None)
        are_struck = [left <= _centre(one) <= right for one in letters]
        # A fraction's bar, or one over a subscript, is as high as a strike, and misses the letters' ink.
        inks = [one for one in letters if one.text.isalnum() and left <= _centre(one) <= right]
        if 2 * sum([one.top < bottom and top < one.bottom for one in inks]) <= len(inks) > 0:
            return []
        # A word may have more characters than were drawn, or fewer.
        return (
            [at for at in range(count) if are_struck[(2 * at + 1) * len(letters) // (2 * count)]]
            if letters
            else []
        )

    @cached_property
    def _inks(self) -> list[tuple[str, Rect]]:
        """Return each of the page's characters, with the box of its ink in user coordinates."""
        text = self._page.text
        return list(zip(text, self._page.native.boxes(0, len(text), tight=True), strict=True))


def _centre(word: Word) -> float:
    return (word.left + word.right) / 2
