"""Place each fragment of a line in the columns that it covers."""

from bisect import bisect
from itertools import pairwise

from msgspec import Struct

from oatmill.layout.tables.region import TextLine
from oatmill.layout.tables.wording import is_number
from oatmill.layout.text.fragments import Fragment, fragment_of

# Text may poke this far over a column's edge without spanning it.
MAX_POKE_EM = 0.5
# A gap between words that is this wide, wider than their spaces by this ratio and on an edge parts two cells.
MIN_CELL_GAP_EM, MIN_CELL_GAP_RATIO = 0.45, 1.3


class Entry(Struct, gc=False):
    """A fragment, and the first and last column that it stands in."""

    first: int
    last: int
    fragment: Fragment


# Those of a line or of a row.
Entries = list[Entry]


def line_to_entries(line: TextLine, xs: list[float]) -> Entries:
    entries = []
    for fragment in line:
        first = bisect(xs, fragment.left)
        if first == len(xs) or fragment.right <= xs[first]:
            entries.append(Entry(first, first, fragment))
            continue
        for part in _cut_at_edges(fragment, xs):
            poke = min(MAX_POKE_EM * part.size, (part.right - part.left) / 2)
            first = bisect(xs, part.left + poke)
            entries.append(Entry(first, max(first, bisect(xs, part.right - poke)), part))
    return entries


def gap_between(upper: Entries, lower: Entries) -> float:
    """Return the white space between two lines, in ems."""
    return (lower[0].fragment.top - upper[-1].fragment.bottom) / lower[0].fragment.size


def misalignment(a: Fragment, b: Fragment) -> float:
    """Return how far two lines are from being flush left, flush right or centred, in ems."""
    lefts, rights = a.left - b.left, a.right - b.right
    return min(abs(lefts), abs(rights), abs(lefts + rights) / 2) / a.size


def _cut_at_edges(fragment: Fragment, xs: list[float]) -> list[Fragment]:
    words, em = fragment.words, fragment.size
    gaps = [b.left - a.right for a, b in pairwise(words)]
    # With no other gap to compare, a space is up to about as wide as a letter, as a typewriter's is.
    space = min(gaps) if len(gaps) > 1 else (words[0].right - words[0].left) / len(words[0].text) * 0.8
    groups = [[words[0]]]
    for (a, b), gap in zip(pairwise(words), gaps, strict=True):
        if b.text != "." and bisect(xs, a.right - em / 2) != bisect(xs, b.left + em / 2):
            is_wide = gap > MIN_CELL_GAP_EM * em and gap > MIN_CELL_GAP_RATIO * space
            if is_wide or (
                is_number(b.text) and is_number(words[-1].text) and is_number(a.text) and a.text[-1] != ","
            ):
                groups.append([])
        groups[-1].append(b)
    return [fragment] if len(groups) == 1 else [fragment_of(group) for group in groups]
