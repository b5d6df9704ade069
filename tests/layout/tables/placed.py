"""Tables set word by word, for tests of single steps. A letter is 5 points wide, and a line 10 high."""

from oatmill.layout.tables.region import FreeText, Region, bounds_of
from oatmill.layout.tables.rulings import sheet_to_rulings
from oatmill.layout.text.fragments import rows_of
from tests.layout.tables.drawn import as_rows, split
from tests.layout.typeset import fragments_of, line, sheet_of

XS = (72, 172, 272)
ROW = ["Oats", "sack", "12"]


def placed(table, xs=XS, y=100, pitch=14, bold_rows=0):
    return [
        word
        for at, row in enumerate(table)
        for cell, x in zip(row, xs, strict=False)
        for word in line(cell, x, y + at * pitch, bold=at < bold_rows)
    ]


def level(ys, left=70, right=300):
    return [(left, y, right, y) for y in ys]


def upright(xs, top, bottom):
    return [(x, top, x, bottom) for x in xs]


def boxed(xs, ys):
    return level(ys, xs[0], xs[-1]) + upright(xs, ys[0], ys[-1])


def rulings_of(rects=()):
    return sheet_to_rulings(sheet_of([], rulings=list(rects)))


def text_lines(words):
    return rows_of(fragments_of(words))


def region_of(words, evidence="text", rect=None):
    lines = text_lines(words)
    return Region(rect or bounds_of(lines), evidence, lines)


def line_counts(search, words, rects):
    """How many lines each region has that a search proposes."""
    return [len(region.lines) for region in search(rulings_of(rects), FreeText(text_lines(words)))]


def tables_in(words, rects=()):
    return list(map(as_rows, split(sheet_of(words, rulings=list(rects)))[0]))
