"""Choose word by word between Tesseract's and PP-OCR's readings of one line."""

import re
from collections.abc import Iterator, Sequence

from oatmill.ocr.figures import figures, is_numeric
from oatmill.ocr.merge import OcrWord

# Two words are readings of the same print if they share this much of the smaller width.
MIN_SHARED_WIDTH = 0.4
# PP-OCR leaves out spaces. Those of Tesseract stand if it reads the same letters with this confidence.
MIN_SPACING_CONFIDENCE = 0.6
# Tesseract's word stands if it has the first confidence, and PP-OCR's doubts sum to the second.
OVERRULING = ((0.95, 0.05), (0.9, 0.15), (0.8, 0.4))
# Readings whose lengths differ by more than this are not of the same print.
MAX_LENGTH_DIFFERENCE = 2
_BROKEN_NUMBER = re.compile(r"\d[.,] \d{1,3}$|\d [.,]?\d")


def vote(tesseract: Sequence[OcrWord], ppocr: Sequence[OcrWord]) -> list[OcrWord]:
    """Return PP-OCR's words, but Tesseract's where those are better parted or clearly surer."""
    words = []
    for old, new in _places(tesseract, ppocr):
        words += _chosen(old, new) if old and new else new
    return words


def _chosen(old: list[OcrWord], new: list[OcrWord]) -> list[OcrWord]:
    first, second = ("".join(text for text, _, _ in words) for words in (old, new))
    least = min(confidence for _, _, confidence in old)
    _, top, _, bottom = new[0][1]
    if first == second:
        is_broken = _BROKEN_NUMBER.search(" ".join(text for text, _, _ in old))
        if len(old) <= len(new) or least < MIN_SPACING_CONFIDENCE or is_broken:
            return new
        agreed = min(confidence for _, _, confidence in new)
        return [(text, (box[0], top, box[2], bottom), max(sure, agreed)) for text, box, sure in old]
    doubt = sum(len(text) * (1 - confidence) for text, _, confidence in new)
    is_same_print = len(old) >= len(new) and abs(len(first) - len(second)) <= MAX_LENGTH_DIFFERENCE
    # Tesseract is often sure of a wrong digit.
    is_about_digits = is_numeric(first) and is_numeric(second) and figures(first) != figures(second)
    if (
        is_same_print
        and not is_about_digits
        and any(least >= sure and doubt >= much for sure, much in OVERRULING)
    ):
        return [(text, (box[0], top, box[2], bottom), sure) for text, box, sure in old]
    return new


def _places(
    first: Sequence[OcrWord], second: Sequence[OcrWord]
) -> Iterator[tuple[list[OcrWord], list[OcrWord]]]:
    """Yield both readings of each stretch between the spaces on which they agree."""
    sides: tuple[list[OcrWord], list[OcrWord]] = ([], [])
    both = [(word, side) for side, words in enumerate((first, second)) for word in words]
    for word, side in sorted(both, key=lambda pair: pair[0][1][0]):
        if not any(_overlap(word, other) for other in sides[1 - side]):
            yield sides
            sides = ([], [])
        sides[side].append(word)
    yield sides


def _overlap(one: OcrWord, other: OcrWord) -> bool:
    (left, _, right, _), (start, _, end, _) = one[1], other[1]
    return min(right, end) - max(left, start) > MIN_SHARED_WIDTH * min(right - left, end - start)
