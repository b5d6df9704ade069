"""Turn upright the text that does not run the way the rest of its page does."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from oatmill.geometry import Matrix, Rect, compose, invert, rotation, transform
from oatmill.layout.passage import Passage
from oatmill.model import Kind, Sheet, Style, Word

# Slanted type that is this much larger than the body is stamped over the page.
MIN_WATERMARK_RATIO = 1.8
# Sideways text within this share of the page's width from an edge, and outside the text, is a running head.
SIDE_MARGIN = 0.12
MAX_MARGIN_LINES = 3


def upright_sheets(sheet: Sheet, words: list[Word]) -> Iterator[tuple[Sheet, Matrix, int]]:
    """For each angle, yield a sheet on which its words are upright, the map back from it, and the angle."""
    by_angle: defaultdict[int, list[Word]] = defaultdict(list)
    for word in words:
        by_angle[word.style.angle].append(word)
    for angle, group in sorted(by_angle.items()):
        turn = rotation(-angle, 0, 0)
        left, top, right, bottom = transform((0, 0, sheet.width, sheet.height), turn)
        to_level = compose(turn, (1, 0, 0, 1, -left, -top))
        back = invert(to_level)
        styles = {style: replace(style, angle=0) for style in {word.style for word in group}}
        level = Sheet(sheet.number, right - left, bottom - top, compose(back, sheet.to_per_mille))
        for word in group:
            rect = transform(word.rect, to_level)
            rect = _slanted(rect, word) if angle % 90 else rect
            level.words.append(Word(word.text, *rect, styles[word.style], word.confidence, word.struck))
        if not angle % 90 and len(group) > len(sheet.words) / 5:
            level.rulings = [transform(ruling, to_level) for ruling in sheet.rulings]
            level.shades = [(transform(shade, to_level), colour) for shade, colour in sheet.shades]
        yield level, back, angle


def _slanted(rect: Rect, word: Word) -> Rect:
    """The box around a slanted word is larger than the word, but has the same centre."""
    x, y, size = (rect[0] + rect[2]) / 2, (rect[1] + rect[3]) / 2, word.style.size
    half = min(rect[2] - rect[0] - size, 0.7 * size * len(word.text)) / 2
    half = max(half, size / 4)
    return (x - half, y - size / 2, x + half, y + size / 2)


def rotated_kind(passage: Passage, angle: int, sheet: Sheet, body: Style, text: tuple[float, float]) -> Kind:
    """`text` is where the upright text begins and ends, from left to right."""
    if passage.table:
        return "table"
    if angle % 90:
        return "watermark" if passage.lines[0].size >= MIN_WATERMARK_RATIO * body.size else "paragraph"
    margin = SIDE_MARGIN * sheet.width
    is_outside = passage.right <= min(margin, text[0]) or passage.left >= max(sheet.width - margin, text[1])
    return "header" if is_outside and len(passage.lines) <= MAX_MARGIN_LINES else "paragraph"
