"""Find the notes that a form prints in a frame of their own, beside its lines."""

from collections.abc import Iterator
from itertools import chain, islice

from oatmill.geometry import Rect
from oatmill.layout.regions.boxes import Box
from oatmill.layout.tables.detect.ruled import MAX_MISS_PT
from oatmill.layout.tables.rulings import between, sheet_to_rulings
from oatmill.layout.text.fragments import Fragment, rows_of
from oatmill.model import Sheet

# Of the page's width. A wider frame is one of the form's own sections.
MAX_WIDTH_SHARE = 0.3
MIN_LINES, MIN_HEIGHT_PT = 4, 24.0
# In running text, this share of the lines goes on from the one before, and so starts small.
MIN_WRAPPED_SHARE = 0.3
# Each is compared with all the text, so a limit keeps the work linear.
MAX_FRAMES = 20


def split_off_side_notes(fragments: list[Fragment], sheet: Sheet) -> tuple[list[Box], list[Fragment]]:
    widest, notes = MAX_WIDTH_SHARE * sheet.width, []
    frames = (
        rect
        for rect in chain(sheet.curves, _lone_rectangles(sheet))
        if rect[2] - rect[0] <= widest and rect[3] - rect[1] >= MIN_HEIGHT_PT
    )
    for left, top, right, bottom in islice(frames, MAX_FRAMES):
        level = [f for f in fragments if top < (f.top + f.bottom) / 2 < bottom]
        inside = [f for f in level if left <= f.left + 1 and f.right - 1 <= right]
        if len(inside) < len(level) and _is_running_text(inside):
            notes.append(Box((left, top, right, bottom), [], inside, []))
            taken = set(inside)
            fragments = [fragment for fragment in fragments if fragment not in taken]
    return notes, fragments


def _lone_rectangles(sheet: Sheet) -> Iterator[Rect]:
    """Yield those whose sides end at their corners, as the sides of a grid's cell do not."""
    rulings = sheet_to_rulings(sheet)
    for top, left, right in rulings.horizontal:
        sides = [
            [
                end
                for _, start, end in between(rulings.vertical, x - MAX_MISS_PT, x + MAX_MISS_PT)
                if abs(start - top) < MAX_MISS_PT
            ]
            for x in (left, right)
        ]
        if all(sides) and abs(sides[0][0] - sides[1][0]) < MAX_MISS_PT:
            yield left, top, right, sides[0][0]


def _is_running_text(fragments: list[Fragment]) -> bool:
    count = len(fragments)
    wrapped = sum([fragment.text[0].islower() for fragment in fragments])
    return count >= MIN_LINES and wrapped >= MIN_WRAPPED_SHARE * count and len(rows_of(fragments)) == count
