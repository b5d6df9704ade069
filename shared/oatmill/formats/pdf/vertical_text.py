"""Chinese, Japanese and Korean set in vertical lines, which follow each other from the right.

On a sheet that is turned a quarter to the left, these are ordinary lines that follow from the top.
"""

from collections.abc import Iterable, Iterator
from statistics import median

from msgspec.structs import replace

from oatmill.formats.pdf.page import LINE_END_HYPHEN, PdfPage, clean
from oatmill.geometry import Matrix, Rect, union
from oatmill.model import Style, Word

FIRST_IDEOGRAPH = "\u2e80"
# A stack of fewer letters is as likely a label in a narrow cell.
MIN_LINE_EM = 4.0
# From the middle of one letter to that of the next: a stop sits in the corner of its square.
MAX_STEP_ALONG_EM, MAX_STEP_ACROSS_EM = 1.8, 0.7
_LEFT_TURN = 270


def is_vertical(words: list[Word]) -> bool:
    stacked = sum(
        len(word.text)
        for word in words
        if word.bottom - word.top >= MIN_LINE_EM * word.style.size
        and not word.style.angle
        and max(word.text) >= FIRST_IDEOGRAPH
    )
    return bool(stacked) and 2 * stacked > sum(len(word.text) for word in words)


def vertical_words(
    page: PdfPage, pieces: Iterable[tuple[str, int, Style]], to_turned: Matrix
) -> Iterator[Word]:
    """`pieces` are the page's text between spaces, each with its index and style."""
    for text, start, style in pieces:
        for stretch in _stretches(page.shown_letters(text, start, to_turned), style.size):
            if own := clean("".join(letter for letter, _ in stretch).replace(LINE_END_HYPHEN, "-")):
                yield _word(own, [box for _, box in stretch], style)


def _stretches(letters: list[tuple[str, Rect]], em: float) -> list[list[tuple[str, Rect]]]:
    stretches: list[list[tuple[str, Rect]]] = []
    for letter, box in letters:
        along, across = _step(stretches[-1][-1][1], box) if stretches else (float("inf"), 0.0)
        if max(along, across) > MAX_STEP_ALONG_EM * em or min(along, across) > MAX_STEP_ACROSS_EM * em:
            stretches.append([])
        stretches[-1].append((letter, box))
    return stretches


def _step(a: Rect, b: Rect) -> tuple[float, float]:
    return abs(b[0] + b[2] - a[0] - a[2]) / 2, abs(b[1] + b[3] - a[1] - a[3]) / 2


def _word(text: str, boxes: list[Rect], style: Style) -> Word:
    left, top, right, bottom = union(boxes)
    along, across = _step(boxes[0], boxes[-1])
    if not style.angle and (across > along or text.isascii()):
        # A running head or a page number, which is set across the page.
        return Word(text, left, top, right, bottom, replace(style, angle=_LEFT_TURN))
    middle, half = median((box[1] + box[3]) / 2 for box in boxes), style.size / 2
    right = max(right, boxes[-1][0] + style.size) if text[-1] >= FIRST_IDEOGRAPH else right
    return Word(text, left, middle - half, right, middle + half, replace(style, angle=0))
