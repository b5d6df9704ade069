"""Cut a region at the page's own headings, whose rulings and bands made it seem one table."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from oatmill.layout.tables.detect.figure_rows import with_figure_rows
from oatmill.layout.tables.detect.titles import LARGER_RATIO, part_of
from oatmill.layout.tables.region import FreeText, Region, TextLine, bounds_of, middle_of
from oatmill.layout.tables.rulings import Rulings
from oatmill.layout.tables.wording import MAX_TITLE_WORDS, is_number
from oatmill.layout.text.fragments import Fragment, rows_of

# No cell is this many times the size of the others.
MIN_DISPLAY_RATIO = 1.45
# More on one line are the headers of columns.
MAX_SIDE_BY_SIDE = 3
# A section's text may start this far left of its heading, as a band's padding allows.
MAX_OUTDENT_EM = 1.0
# More than lies between the lines of a header.
MIN_WHITE_EM = 0.6


def heading_places(region: Region, free: FreeText, rulings: Rulings) -> list[int]:
    """Return the lines in large type that a heading outside the region has too, or that no table has."""
    lines = region.lines
    size = sorted([line[-1].size for line in lines])[len(lines) // 2]
    large = [
        at
        for at, line in enumerate(lines)
        if len(line) <= MAX_SIDE_BY_SIDE and all(_may_head(fragment, size) for fragment in line)
    ]
    left, _, right, _ = region.rect
    large = [at for at in large if not rulings.walls_at(middle_of(lines[at]), left, right)]
    if not large:
        return []
    inside = set().union(*lines)
    others = {
        f.style
        for line in free.lines
        for f in line
        if f not in inside and f not in free.taken and _may_head(f, size)
    }
    return [
        at
        for at in large
        if (_stands_out(at, lines) and all(f.style in others for f in lines[at]))
        or (
            not at
            and region.evidence != "grid"
            and max([f.size for f in lines[0]]) >= MIN_DISPLAY_RATIO * size
        )
    ]


def between_page_headings(
    region: Region, places: list[int], free: FreeText, rulings: Rulings
) -> Iterator[Region]:
    """Yield what lies between them. Under headings that stand side by side, each has its own part."""
    lines = region.lines
    for above, below in pairwise([-1, *places, len(lines)]):
        if not any(len(line) > 1 for line in lines[above + 1 : below]):
            continue
        part = part_of(region, above + 1, below, rulings)
        xs = [f.left - MAX_OUTDENT_EM * f.size for f in lines[above][1:]] if above >= 0 else []
        fragments = [fragment for line in part.lines for fragment in line]
        if not xs or any(bisect(xs, f.left) != bisect(xs, f.right) for f in fragments):
            yield part
            continue
        for side in range(len(xs) + 1):
            own = rows_of([fragment for fragment in fragments if bisect(xs, fragment.left) == side])
            if any(len(line) > 1 for line in own):
                left, _, right, _ = bounds_of(own)
                own_part = Region((left, part.rect[1], right, part.rect[3]), region.evidence, own)
                # The text beside it may have ended the whole too early.
                yield with_figure_rows(own_part, free, rulings) if below == len(lines) else own_part


def _stands_out(at: int, lines: list[TextLine]) -> bool:
    """It is bold or coloured, with white above it. A first line with a part for most cells is the header."""
    first = lines[at][0]
    has_room = (
        first.top - lines[at - 1][0].bottom > MIN_WHITE_EM * first.size
        if at
        else 2 * len(lines[0]) <= max(map(len, lines))
    )
    return has_room and (first.bold or first.style.colour != 0)


def _may_head(fragment: Fragment, cell_size: float) -> bool:
    """It is larger, or bold and coloured. A total may be so too, and ends in its amount."""
    is_coloured = fragment.bold and fragment.style.colour != 0 and fragment.size >= cell_size
    if not (is_coloured or fragment.size >= LARGER_RATIO * cell_size):
        return False
    words = fragment.words
    return len(words) <= MAX_TITLE_WORDS and fragment.text[0].isalpha() and not is_number(words[-1].text)
