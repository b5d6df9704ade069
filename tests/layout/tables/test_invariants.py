import random
import sys
from collections import Counter
from itertools import product
from math import inf, nan

import pytest

from oatmill.geometry import IDENTITY
from oatmill.model import Sheet, Style, Word
from tests.layout.tables.drawn import split

TEXTS = ["Oats", "rye", "12", "4.5", "$", "%", "•", "(a)", "Table", "1", "Source:", "....", "-", "of"]


def word(text, x, y, size=10, bold=False):
    return Word(text, x, y, x + size * len(text) / 2, y + size, Style(size, bold))


def sheet_with(words, rulings=(), shades=()):
    return Sheet(1, 612, 792, IDENTITY, words, rulings=list(rulings), shades=list(shades))


def untidy_sheet(seed):
    """Words and rulings near the lines of a grid, with some of each missing or astray."""
    rng = random.Random(seed)
    xs, ys = (
        range(40, 560, rng.choice([45, 80, 130])),
        range(60, rng.randint(90, 400), rng.choice([6, 12, 25])),
    )
    fill, stray, ruled = rng.random(), rng.choice([0, 0, 3, 20]), rng.choice([0, 0.2, 0.8, 1])
    words, rulings, shades = [], [], []
    for x, y in product(xs, ys):
        left = x + 2 + rng.uniform(0, stray)
        for text in rng.choices(TEXTS, k=rng.choice([1, 1, 1, 2, 6])) if rng.random() < fill else ():
            words.append(
                word(text, left, y + 1 + rng.uniform(0, stray / 3), rng.choice([10] * 9 + [6]), y == 60)
            )
            left = words[-1].right + rng.choice([3, 6])
        if rng.random() < ruled:
            rulings.append((x, y, x + xs.step, y + 0.5))
        if rng.random() < ruled and seed % 2:
            rulings.append((x, y, x + 0.5, y + ys.step))
        if rng.random() < ruled / 10:
            shades.append(((x, y, x + xs.step, y + ys.step), 0xCCCCCC))
    return sheet_with(words, rulings, shades)


def test_each_word_is_kept_once_and_cells_tile_their_grid():
    table_count = 0
    for seed in range(400):
        sheet = untidy_sheet(seed)
        tables, rest = split(sheet)
        table_count += len(tables)
        fragments = rest + [f for table in tables for cell in table.cells for f in cell.fragments]
        assert Counter(id(w) for f in fragments for w in f.words) == Counter(map(id, sheet.words)), seed
        for table in tables:
            corners = [(cell.row, cell.column) for cell in table.cells]
            places = sorted(
                (cell.row + r, cell.column + c)
                for cell in table.cells
                for r, c in product(range(cell.row_span), range(cell.column_span))
            )
            assert {row for row, _ in corners} == {row for row, _ in places}, seed
            assert corners == sorted(corners), seed
            assert places == list(product(range(places[-1][0] + 1), range(places[-1][1] + 1))), seed
    assert table_count > 100


def long_table(count):
    words = [
        word(text, x, 12 * row) for row in range(count) for text, x in (("Oats", 10), ("12", 99), ("7", 150))
    ]
    return sheet_with(words, [(0, 12 * row - 1, 200, 12 * row - 1) for row in range(count + 1)])


def wide_table(count):
    return sheet_with(
        [word("Oats" if row == 0 else "12", 40 * at, 12 * row) for at in range(count) for row in range(4)]
    )


def graph_paper(count):
    rulings = [
        ruling
        for at in range(count)
        for ruling in ((0, 9 * at, 9 * count, 9 * at), (9 * at, 0, 9 * at, 9 * count))
    ]
    return sheet_with(
        [word("Oats", 27 * at, 12 * at + row) for at in range(count // 3) for row in (0, 30)], rulings
    )


def nested_rulings(count):
    rulings = [
        (11 * at, y, 22 * count + 200 - 11 * at, y)
        for at in range(count)
        for y in (-3 * at, 12 * count + 3 * at)
    ]
    return sheet_with(
        [word("Oats", 11 * count + x, 12 * row) for row in range(count) for x in (0, 90)], rulings
    )


def scatter(count):
    """Between rulings, so that all of it is searched for columns."""
    rng = random.Random(1)
    rulings = [(-20, y, 20 * count + 20, y) for y in (-1, 11, 12 * count)]
    return sheet_with(
        [word("12", rng.uniform(0, 20 * count), 12 * row) for row in range(count) for _ in range(3)], rulings
    )


def steps_of(sheet):
    """Lines of Python that are run, which unlike time are the same on every run."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        split(sheet)
    finally:
        sys.settrace(before)
    return count


# Each starts at a size from which the page goes through the same searches.
@pytest.mark.parametrize(
    ("make", "count"),
    [(long_table, 200), (wide_table, 200), (graph_paper, 400), (nested_rulings, 200), (scatter, 1600)],
)
def test_work_grows_in_step_with_the_page(make, count):
    assert steps_of(make(4 * count)) < 6 * steps_of(make(count))


def test_rulings_with_infinite_ends_are_ignored():
    sheet = long_table(5)
    sheet.rulings += [(0, 30, inf, 30), (50, -inf, 50, inf), (nan, 0, nan, 60)]
    (table,), rest = split(sheet)
    assert (len(table.cells), rest) == (15, [])
