"""Part headers that are only a space apart, by the columns of the items under them."""

from itertools import pairwise

from oatmill.layout.tables.region import TextLine
from oatmill.layout.tables.structure.header import MAX_HEADER_LINES
from oatmill.layout.tables.wording import is_amount, is_currency
from oatmill.layout.text.fragments import Fragment, fragment_of
from oatmill.model import Word

# A header starts or ends this near to where the cells under it do: their padding may differ.
MAX_OFFSET_EM = 0.7
# The columns are taken from this many lines.
MODEL_LINES = 6


def with_headers_parted(lines: list[TextLine]) -> list[TextLine]:
    """Cut the header's fullest line where one of its fragments stands over several cells of an item."""
    top = lines[: MAX_HEADER_LINES + 1]
    first = next((at for at, line in enumerate(top) if is_amount(line[-1].text)), 0)
    if not first:
        return lines
    at = max(range(first), key=lambda at: len(lines[at]))
    body = [f for line in lines[first : first + MODEL_LINES] for f in line]
    item = [f for f in lines[first] if not is_currency(f.text)]
    lower_levels = lines[at + 1 : first]
    parted = []
    for header in lines[at]:
        is_tight = (
            len(lines[at]) > 1
            and len(header.words) > 1
            and _count_under(header, item) > 1
            and not any(_count_under(header, level) > 1 for level in lower_levels)
        )
        parted += _cut(header, item, body) if is_tight else [header]
    return [*lines[:at], parted, *lines[at + 1 :]]


def _count_under(header: Fragment, line: TextLine) -> int:
    return sum([cell.left < header.right and header.left < cell.right for cell in line])


def _cut(header: Fragment, item: TextLine, body: list[Fragment]) -> list[Fragment]:
    groups = [[header.words[0]]]
    for a, b in pairwise(header.words):
        if b.text[0].isupper() and _is_edge(a, b, item, body):
            groups.append([])
        groups[-1].append(b)
    return [header] if len(groups) == 1 else [fragment_of(words) for words in groups]


def _is_edge(a: Word, b: Word, item: TextLine, body: list[Fragment]) -> bool:
    """Tell whether the item has white under a space, and a cell ends or starts with the word beside it."""
    reach = MAX_OFFSET_EM * a.style.size
    return not any(cell.left < a.right - reach and b.left + reach < cell.right for cell in item) and any(
        abs(cell.right - a.right) < reach or abs(cell.left - b.left) < reach for cell in body
    )
