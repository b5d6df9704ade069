"""Read the rulings that plain-text reports type: rows of dashes, and bars between cells."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import groupby, pairwise

from oatmill.layout.tables.region import FreeText, Region, TextLine, bounds_of, middle_of
from oatmill.layout.tables.table import Table, TableCell
from oatmill.layout.text.fragments import Fragment, fragment_of
from oatmill.model import Word

# A dash for nothing, or one that parts two phrases, is never this long.
_is_ruling = re.compile(r"[+|]?[-=─═]{5}[-=─═+| ]*").fullmatch
_BARS = ("|", "│")
# Two cells and a bar may be a phrase.
MIN_BARS = 2


def typed_rulings(fragments: list[Fragment]) -> set[Fragment]:
    return {f for f in fragments if f.text[-1] in "-=─═+|" and _is_ruling(f.text)}


def barred_tables(free: FreeText, typed: set[Fragment]) -> Iterator[Table]:
    """Yield and take runs of lines with as many bars each, if a typed ruling runs under the first.

    The bars need not line up: such text is often set in a font that it was not typed for.
    """
    ys = sorted([middle_of([ruling]) for ruling in typed])
    untaken = filter(free.taken.isdisjoint, free.lines)
    for bars, group in groupby(untaken, lambda line: sum(w.text in _BARS for f in line for w in f.words)):
        lines = list(group)
        if (
            bars >= MIN_BARS
            and len(lines) > 1
            and bisect(ys, middle_of(lines[0])) < bisect(ys, middle_of(lines[1]))
        ):
            free.take(Region(bounds_of(lines), "rulings", lines), [])
            yield _table_of(lines)


def _table_of(lines: list[TextLine]) -> Table:
    left, top, right, bottom = rect = bounds_of(lines)
    rows = list(map(_cells_of, lines))
    # A bar at either end of the lines is their frame.
    used = [at for at, column in enumerate(zip(*rows, strict=True)) if any(column)] or [0]
    columns = range(used[0], used[-1] + 1)
    cells = [
        TableCell(row, at, header=not row, fragments=[fragment_of(words[column])] if words[column] else [])
        for row, words in enumerate(rows)
        for at, column in enumerate(columns)
    ]
    bars = [word.left for fragment in lines[0] for word in fragment.words if word.text in _BARS]
    ys = [(middle_of(upper) + middle_of(lower)) / 2 for upper, lower in pairwise(lines)]
    return Table(rect, cells, [left, *bars[used[0] : used[-1]], right], [top, *ys, bottom])


def _cells_of(line: TextLine) -> list[list[Word]]:
    cells: list[list[Word]] = [[]]
    for word in (word for fragment in line for word in fragment.words):
        if word.text in _BARS:
            cells.append([])
        else:
            cells[-1].append(word)
    return cells
