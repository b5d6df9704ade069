"""Find the turned lines that stand in a table's cells, as the headers of narrow columns do."""

from oatmill.geometry import Rect, transform
from oatmill.layout.regions.rotated import upright_sheets
from oatmill.layout.regions.turned_headers import level_headers
from oatmill.layout.text.fragments import Fragment, words_to_fragments
from oatmill.model import Sheet, Word

# A cell's side is no further from the turned line in it.
MAX_PADDING_EM = 2.5
# A lone turned line between rulings is a form's side label or a chart's axis.
MIN_TURNED_CELLS = 2
# Each line is compared with each ruling, so a limit keeps the work linear.
MAX_TURNED_WORDS = 400


def turned_cells(sheet: Sheet, turned: list[Word], upright: list[Fragment]) -> list[Fragment]:
    """Return each such line as a fragment at its place on the sheet, with its words in reading order."""
    sides = [ruling for ruling in sheet.rulings if ruling[3] - ruling[1] > ruling[2] - ruling[0]]
    found = []
    for angle in (90, 270) if MIN_TURNED_CELLS <= len(turned) <= MAX_TURNED_WORDS else ():
        words = [word for word in turned if word.style.angle % 360 == angle]
        for level, back, _ in upright_sheets(sheet, words):
            originals = dict(zip(map(id, level.words), words, strict=True))
            for line in words_to_fragments(level.words):
                line.left, line.top, line.right, line.bottom = transform(line.rect, back)
                if all(id(word) in originals for word in line.words):
                    line.words = [originals[id(word)] for word in line.words]
                    found.append(line)
    is_row = [sum(a.top < b.bottom and b.top < a.bottom for b in found) >= MIN_TURNED_CELLS for a in found]
    found = [line for line, is_in_row in zip(found, is_row, strict=True) if is_in_row]
    boxed = [line for line in found if _has_both_sides(line, sides)]
    if len(boxed) == len(found):
        return boxed
    return level_headers(found, upright) or (boxed if len(boxed) >= MIN_TURNED_CELLS else [])


def _has_both_sides(line: Fragment, sides: list[Rect]) -> bool:
    x, y = (line.left + line.right) / 2, (line.top + line.bottom) / 2
    offsets = [side[0] - x for side in sides if side[1] < y < side[3]]
    near = [offset for offset in offsets if abs(offset) <= MAX_PADDING_EM * line.size]
    return min(near, default=0) < 0 < max(near, default=0)
