"""Merge a second reading of some lines into the first, keeping at each place the surer words."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from oatmill.geometry import Rect, intersection, union
from oatmill.ocr.interface import OcrLine

OcrWord = tuple[str, Rect, float]

# Dirt is read as a letter or two, often with fair confidence, so a short word must be surer to be added.
MIN_ADDED, MIN_ADDED_SHORT, MAX_SHORT_LETTERS = 0.45, 0.8, 2
# Confidence wavers by this much between two readings of the same print.
MIN_GAIN = 0.04
# A surer reading with fewer of the letters than this has only left the hard ones out.
MIN_KEPT_LETTERS = 0.7
# Two words are readings of the same print if they share this much of the smaller width and height.
MIN_SHARED_WIDTH, MIN_SHARED_HEIGHT = 0.3, 0.5
# Words further apart than this many line heights are not of one line, but of two columns.
MAX_GAP_HEIGHTS = 3


def merge_lines(first: Sequence[OcrLine], second: Sequence[OcrLine]) -> list[OcrLine]:
    """Return the first lines in their order, with the new words in them or in new lines between them."""
    lines = [replace(line, words=list(line.words)) for line in first]
    for line in second:
        rect = _rect(line.words)
        known = [word for old in lines for word in old.words if _coincide(word[1], rect)]
        for old, new in _rivals(known, line):
            if _is_better(new, old):
                _insert(lines, replace(line, words=new), old)
    return lines


def _rivals(known: Sequence[OcrWord], line: OcrLine) -> Iterator[tuple[list[OcrWord], list[OcrWord]]]:
    """Yield the old and the new words of each place, since two readings may part words differently."""
    if line.angle:
        yield list(known), line.words
        return
    old: list[OcrWord] = []
    new: list[OcrWord] = []
    for word in line.words:
        beneath = [other for other in known if _coincide(other[1], word[1])]
        if new and not any(other in old for other in beneath):
            yield old, new
            old, new = [], []
        old += [other for other in beneath if other not in old]
        new.append(word)
    yield old, new


def _is_better(new: Sequence[OcrWord], old: Sequence[OcrWord]) -> bool:
    letters = _letters(new)
    if not letters or letters < MIN_KEPT_LETTERS * _letters(old):
        return False
    if old:
        return _confidence(new) >= _confidence(old) + MIN_GAIN
    return _confidence(new) >= (MIN_ADDED if letters > MAX_SHORT_LETTERS else MIN_ADDED_SHORT)


def _insert(lines: list[OcrLine], new: OcrLine, replaced: Sequence[OcrWord]) -> None:
    rect = _rect(new.words)
    home = next((line for line in lines if _continues(line, new, rect)), None)
    for line in lines:
        line.words = [word for word in line.words if word not in replaced]
    if home:
        after = sum(word[1][0] < rect[0] for word in home.words)
        home.words[after:after] = new.words
    elif new.angle:
        lines.append(replace(new, starts_paragraph=True))
    else:
        lines.insert(_place(lines, rect), new)
    lines[:] = [line for line in lines if line.words]


def _continues(line: OcrLine, new: OcrLine, rect: Rect) -> bool:
    if line.angle or new.angle or abs(line.baseline - new.baseline) > min(line.height, new.height) / 2:
        return False
    left, _, right, _ = intersection(_rect(line.words), rect)
    return left - right <= MAX_GAP_HEIGHTS * line.height


def _place(lines: Sequence[OcrLine], rect: Rect) -> int:
    """Return the index after the nearest line that is above a new one, or to the left of it."""
    distances = []
    for index, line in enumerate(lines):
        if line.words and not line.angle:
            left, top, right, bottom = _rect(line.words)
            if bottom < rect[1] + line.height / 2 or (top < rect[3] and left < rect[0]):
                aside = max(left - rect[2], rect[0] - right, 0)
                distances.append((abs(rect[3] - bottom) + aside / 20, index + 1))
    return min(distances)[1] if distances else 0


def _coincide(a: Rect, b: Rect) -> bool:
    left, top, right, bottom = intersection(a, b)
    width, height = min(a[2] - a[0], b[2] - b[0]), min(a[3] - a[1], b[3] - b[1])
    return right - left > MIN_SHARED_WIDTH * width and bottom - top > MIN_SHARED_HEIGHT * height


def _rect(words: Sequence[OcrWord]) -> Rect:
    return union(rect for _, rect, _ in words)


def _letters(words: Sequence[OcrWord]) -> int:
    return sum(character.isalnum() for text, _, _ in words for character in text)


def _confidence(words: Sequence[OcrWord]) -> float:
    return sum(len(text) * sure for text, _, sure in words) / sum(len(text) for text, _, _ in words)
