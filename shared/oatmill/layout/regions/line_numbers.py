"""Find the numbers that count the lines of a pleading, a bill or a manuscript."""

from collections import Counter
from itertools import pairwise

from oatmill.layout.passage import Passage, passage_of
from oatmill.layout.text.fragments import Fragment
from oatmill.model import Sheet

MIN_LINE_NUMBERS = {1: 8, 5: 4, 10: 3}  # by the step between them
# OCR misses or misreads a few.
MIN_EVEN_SHARE = 0.8
LINE_NUMBER_ZONE = 0.2  # of the page's width, on either side
MIN_NUMBERED_HEIGHT = 0.3  # of the page's
# Double spacing of large type, and how far most steps may exceed the usual one.
MAX_PITCH_PT, MAX_PITCH_DRIFT = 36.0, 1.3
# The row numbers of a table stand beside short cells, and other numbers have text on both sides.
MIN_PROSE_WORDS, MIN_PROSE_SHARE = 6, 0.4
MAX_STRAY_SHARE = 0.05


def split_off_line_numbers(fragments: list[Fragment], sheet: Sheet) -> tuple[list[Passage], list[Fragment]]:
    """Return a column of numbers that count evenly, outside text that is prose and no table."""
    numbers = [f for f in fragments if f.text.isdecimal() and len(f.text) <= 4]
    if len(numbers) < min(MIN_LINE_NUMBERS.values()):
        return [], fragments
    zone = LINE_NUMBER_ZONE * sheet.width
    found = []
    for side in ([f for f in numbers if f.right < zone], [f for f in numbers if f.left > sheet.width - zone]):
        if _count_lines(side, sheet) and _stand_outside_prose(side, fragments):
            found.append(passage_of(side, "line_number"))
    taken = {line for passage in found for line in passage.lines}
    return found, [f for f in fragments if f not in taken] if taken else fragments


def _count_lines(numbers: list[Fragment], sheet: Sheet) -> bool:
    if len(numbers) < 2 or numbers[-1].bottom - numbers[0].top < MIN_NUMBERED_HEIGHT * sheet.height:
        return False
    ((step, count),) = Counter(int(b.text) - int(a.text) for a, b in pairwise(numbers)).most_common(1)
    if step not in MIN_LINE_NUMBERS or count + 1 < max(MIN_LINE_NUMBERS[step], MIN_EVEN_SHARE * len(numbers)):
        return False
    # Numbered paragraphs and notes count too, but at uneven distances.
    pitches = sorted(b.top - a.top for a, b in pairwise(numbers))
    usual = pitches[len(pitches) // 2]
    return usual <= MAX_PITCH_PT * step and pitches[len(pitches) * 2 // 3] <= MAX_PITCH_DRIFT * usual


def _stand_outside_prose(numbers: list[Fragment], fragments: list[Fragment]) -> bool:
    middle, own = numbers[len(numbers) // 2], set(numbers)
    top, bottom = numbers[0].top, numbers[-1].bottom
    beside = [f for f in fragments if top < f.bottom and f.top < bottom and f not in own]
    before = sum(f.left < middle.right for f in beside)
    after = sum(f.right > middle.left for f in beside)
    prose = sum(len(f.words) >= MIN_PROSE_WORDS for f in beside)
    return min(before, after) <= MAX_STRAY_SHARE * len(beside) and prose >= MIN_PROSE_SHARE * len(beside)
