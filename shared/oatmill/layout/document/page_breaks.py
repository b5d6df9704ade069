"""Tell what may stand between two parts of a table from what ends one table or introduces another."""

import re
from collections.abc import Iterable

from oatmill.geometry import PER_MILLE
from oatmill.layout.lexicon import CARRIED_SUM, CONTINUED, PAGE_MENTION, TABLE_NOTE
from oatmill.model import FURNITURE, Cell, Element

# A repeated caption is no longer; a paragraph that happens to end in "continued" usually is.
MAX_NOTE_LINES = 3
# Plain text this near the top or bottom edge, and this far from the table, is a running line even if only
# one page has it. In thousandths of the page's height.
MARGIN, MIN_GAP = 70, 15
# A running head's number that is higher is a year or a reference, even if it rises by one.
MAX_PRINTED_PAGE = 999

_DIGITS = re.compile(r"(\d{1,9})")


def wording(owner: Element | Cell) -> str:
    if isinstance(owner, Element) and owner.cells:
        return " ".join(map(wording, owner.cells))
    return " ".join([line.text for line in owner.lines])


def says_continued(element: Element) -> bool:
    return 0 < len(element.lines) <= MAX_NOTE_LINES and bool(CONTINUED.search(wording(element)))


def is_short_text(element: Element) -> bool:
    return element.kind != "heading" and 0 < len(element.lines) <= MAX_NOTE_LINES


def twin_of(element: Element, other_page: Iterable[Element]) -> Element | None:
    """Return the element of another page that says the same, but for the page's number."""
    size = len(element.lines), len(element.cells)
    alike = (
        other
        for other in other_page
        if (len(other.lines), len(other.cells)) == size
        and all(map(_is_same_but_for_numbers, element.cells, other.cells))
    )
    return next((other for other in alike if _unnumbered(other) == _unnumbered(element)), None)


def is_skippable(element: Element, table: Element, other_page: Iterable[Element]) -> bool:
    """Tell whether a table may go on past an element that lies between it and the page's edge."""
    if element.kind in ("header", "footer"):
        return not any(_is_renumbered(element, other) for other in other_page if other.kind in FURNITURE)
    if element.kind in FURNITURE or element.kind in ("footnote", "comment"):
        return True
    if says_continued(element) or twin_of(element, other_page):
        return True
    text = wording(element)
    if element.kind != "paragraph" or len(element.lines) > MAX_NOTE_LINES or TABLE_NOTE.match(text):
        return False
    return bool(CARRIED_SUM.fullmatch(text)) or _is_in_margin(element, table)


def _is_same_but_for_numbers(cell: Cell, other: Cell) -> bool:
    """Most tables differ in their first cells, which spares comparing them whole."""
    return _DIGITS.sub("", wording(cell)) == _DIGITS.sub("", wording(other))


def _unnumbered(element: Element) -> str:
    return PAGE_MENTION.sub("", wording(element))


def _is_renumbered(element: Element, other: Element) -> bool:
    """Tell whether two running heads differ in a number that is not the page's, as two invoices' do."""
    ours, theirs = _DIGITS.split(_unnumbered(element)), _DIGITS.split(_unnumbered(other))
    if element.kind != other.kind or ours[::2] != theirs[::2] or not any(map(str.isalpha, "".join(ours))):
        return False
    pairs = zip(map(int, ours[1::2]), map(int, theirs[1::2]), strict=True)
    # A stamp that numbers the pages of a whole bundle, as in court, is in the footer.
    highest = MAX_PRINTED_PAGE if element.kind == "header" else float("inf")
    return any(a != b and (abs(a - b) > 1 or a > highest) for a, b in pairs)


def _is_in_margin(element: Element, table: Element) -> bool:
    if element.bold or not (element.box and table.box):
        return False
    (_, top, _, height), (_, table_top, _, table_height) = element.box, table.box
    gap = max(table_top - top - height, top - table_top - table_height)
    return gap >= MIN_GAP and (top + height <= MARGIN or top >= PER_MILLE - MARGIN)
