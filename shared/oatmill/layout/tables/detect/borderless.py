"""Find tables without rulings, from lines of short fragments that stand one under the other."""

from collections.abc import Iterator

from oatmill.layout.lexicon import MIN_PROSE_LINE_LETTERS
from oatmill.layout.tables.detect.more_columns import with_more_columns
from oatmill.layout.tables.detect.more_rows import with_more_rows
from oatmill.layout.tables.region import FreeText, Region, TextLine, bounds_of
from oatmill.layout.tables.rulings import Rulings
from oatmill.layout.tables.validate.content import MIN_FORMULA_SHARE, MIN_ROWS
from oatmill.layout.tables.wording import has_maths, is_long, is_marker, is_number
from oatmill.layout.text.fragments import Fragment


def borderless_regions(rulings: Rulings, free: FreeText) -> Iterator[Region]:
    tried: set[Fragment] = set()
    # The fullest line of a table shows its columns best.
    for line in sorted(free.lines, key=len, reverse=True):
        if len(line) < 2 or free.taken.issuperset(line) or tried.issuperset(line):
            continue
        seed = _seed(line)
        if not seed or seed[0] in tried or seed[-1] in tried or not free.taken.isdisjoint(seed):
            continue
        region = with_more_rows(Region(bounds_of([seed]), "text", [seed]), free, rulings)
        if not _may_be_rows(region):
            tried.update(*region.lines)
            continue
        wider = with_more_columns(region, free)
        taller = wider if wider is region else with_more_rows(wider, free, rulings)
        tried.update(*wider.lines)
        yield taller
        if taller is not wider and free.taken.isdisjoint(seed):
            yield wider


def _may_be_rows(region: Region) -> bool:
    """Two lines are a table only under a bold header, and formulas never are."""
    rows = [line for line in region.lines if len(line) > 1]
    if len(rows) < MIN_ROWS and not (len(rows) == 2 and rows[0][-1].bold):
        return False
    texts = [fragment.text for line in region.lines for fragment in line]
    return len(list(filter(has_maths, texts))) < MIN_FORMULA_SHARE * len(texts)


def _seed(line: TextLine) -> TextLine:
    """Return the part of a line that looks like a row, without the running text that may stand beside it."""
    short = [at for at, f in enumerate(line) if len(f.text) < MIN_PROSE_LINE_LETTERS or not is_long(f)]
    if len(short) < 2:
        return line[-2:] if short == [len(line) - 1] and is_number(line[-1].text) else []
    seed = line[short[0] : short[-1] + 1]
    if len(seed) == 2 and is_marker(seed[0].text) and not is_number(seed[1].text):
        return []
    return [] if has_maths(seed[0].text) or has_maths(seed[1].text) else seed
