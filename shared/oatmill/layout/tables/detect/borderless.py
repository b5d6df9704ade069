"""Find tables without rulings, from lines of short fragments that stand one under the other."""

from collections.abc import Callable, Iterator

from oatmill.layout.lexicon import MIN_PROSE_LINE_LETTERS
from oatmill.layout.tables.detect.figure_rows import with_figure_rows
from oatmill.layout.tables.detect.more_columns import MIN_SIZE_RATIO, with_more_columns
from oatmill.layout.tables.detect.more_rows import with_more_rows
from oatmill.layout.tables.region import FreeText, Region, TextLine, bounds_of
from oatmill.layout.tables.rulings import Rulings
from oatmill.layout.tables.validate.content import MIN_FORMULA_SHARE, MIN_ROWS
from oatmill.layout.tables.wording import ends_in_amount, has_maths, is_amount, is_long, is_marker, is_number
from oatmill.layout.text.fragments import Fragment


def borderless_regions(rulings: Rulings, free: FreeText) -> Iterator[Region]:
    # The fullest line of a table shows its columns best.
    lines = sorted([line for line in free.lines if len(line) > 1], key=len, reverse=True)
    yield from _grown(lines, _seed, rulings, free)
    yield from _grown(
        [line for line in lines if len(line) > 2 and line[-1] not in free.taken],
        _label_and_amount,
        rulings,
        free,
    )


def _grown(
    lines: list[TextLine], seed_of: Callable[[TextLine], TextLine], rulings: Rulings, free: FreeText
) -> Iterator[Region]:
    tried: set[Fragment] = set()
    for line in lines:
        if free.taken.issuperset(line) or tried.issuperset(line):
            continue
        seed = seed_of(line)
        if not seed or seed[0] in tried or seed[-1] in tried or not free.taken.isdisjoint(seed):
            continue
        region = with_more_rows(Region(bounds_of([seed]), "text", [seed]), free, rulings)
        if any(map(ends_in_amount, region.lines)):
            region = with_figure_rows(region, free, rulings)
        if not _may_be_rows(region):
            tried.update(*region.lines)
            continue
        wider = with_more_columns(region, free)
        taller = wider if wider is region else with_more_rows(wider, free, rulings)
        tried.update(*wider.lines)
        yield taller
        if taller is not wider and free.taken.isdisjoint(seed):
            yield wider


def _is_aside(first: Fragment, second: Fragment) -> bool:
    """Tell whether the first is in much smaller type, as a sidebar is."""
    return first.size < MIN_SIZE_RATIO * second.size and len(first.words) > 2


def _label_and_amount(line: TextLine) -> TextLine:
    """A sidebar's lines may stand level with a table's, and spoil the first seed."""
    return line[1:] if is_amount(line[-1].text) and not is_number(line[1].text) else []


def _may_be_rows(region: Region) -> bool:
    """Two lines are a table only under a bold header or with amounts, and formulas never are."""
    rows = [line for line in region.lines if len(line) > 1]
    if len(rows) < MIN_ROWS and not (len(rows) == 2 and (rows[0][-1].bold or ends_in_amount(rows[1]))):
        return False
    texts = [fragment.text for line in region.lines for fragment in line]
    return len(list(filter(has_maths, texts))) < MIN_FORMULA_SHARE * len(texts)


def _seed(line: TextLine) -> TextLine:
    """Return the part of a line that looks like a row, without the running text that may stand beside it."""
    if len(line) > 2 and _is_aside(line[0], line[1]):
        line = line[1:]
    short = [at for at, f in enumerate(line) if len(f.text) < MIN_PROSE_LINE_LETTERS or not is_long(f)]
    if len(short) < 2:
        return line[-2:] if short == [len(line) - 1] and is_number(line[-1].text) else []
    seed = line[short[0] : short[-1] + 1]
    if len(seed) == 2 and is_marker(seed[0].text) and not is_number(seed[1].text):
        return []
    return [] if has_maths(seed[0].text) or has_maths(seed[1].text) else seed
