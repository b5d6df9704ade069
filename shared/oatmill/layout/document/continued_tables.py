"""Link the parts of a table that runs over pages. Each part stays on its page."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from oatmill.layout.document.page_breaks import is_short_text, is_skippable, says_continued, twin_of, wording
from oatmill.layout.document.stray_rows import with_stray_rows
from oatmill.layout.document.table_parts import Part, fit_columns, has_own_header, repeated_rows
from oatmill.layout.lexicon import TOTAL
from oatmill.model import FURNITURE, Element, Kind, Section

# A table that leaves more of its page free has ended. In thousandths of the page's height, with the row that
# did not fit. A repeated header is evidence of its own, so it needs less.
MIN_BOTTOM, MIN_BOTTOM_WITH_HEADER = 650, 450


def link_continued_tables(drafts: Iterable[Section]) -> Iterator[Section]:
    """Set `runs_on` and `continues`. Each page is held back until the next has been seen."""
    held: Section | None = None
    first: Element | None = None  # the first part of the table that was linked last
    for section in drafts:
        if held:
            if held.page_number + 1 == section.page_number:
                first = _link(held.elements, section.elements, first)
            yield held
        for element in section.elements:
            if element.lines and element.lines[0].fragments:
                for line in element.lines:
                    line.fragments = ()
        held = section
    if held:
        yield held


def _link(page: list[Element], next_page: list[Element], first: Element | None) -> Element | None:
    """Link a page's last table with its next part if it has one, and return its first part."""
    if not (end := _outermost_table(page[::-1], next_page)):
        return None
    first = first if first and end.continues else end
    if _link_tables(first, end, page, next_page):
        return first
    has_spaced_lines = any(element.lines and element.lines[0].fragments for element in next_page)
    trial = with_stray_rows(next_page, Part(end)) if has_spaced_lines else None
    if trial and _link_tables(first, end, page, trial):
        next_page[:] = trial
        return first
    return None


def _link_tables(first: Element, end: Element, page: list[Element], next_page: list[Element]) -> bool:
    if not (start := _outermost_table(next_page, page)):
        return False
    below = list(takewhile(lambda element: element is not end, reversed(page)))
    above = list(takewhile(lambda element: element is not start, next_page))
    is_awaited = any(_announces(element, end, next_page) for element in below)
    is_resumed = any(_announces(element, end, page) for element in above)
    # A part that says it is continued vouches for the notes under the one before.
    between = [(element, start, page) for element in above]
    between += [(element, end, next_page) for element in below if not (is_resumed and is_short_text(element))]
    if not all(is_skippable(*one) for one in between):
        return False
    if not _join(Part(first), Part(end), Part(start), is_awaited or is_resumed):
        return False
    end.runs_on = start.continues = True
    _label_running(below, next_page, "footer")
    _label_running(above, page, "header")
    return True


def _announces(element: Element, end: Element, other_page: Sequence[Element]) -> bool:
    """Tell whether a line says that this table goes on. One that every page has speaks of the chapter."""
    return says_continued(element) and (end.continues or not twin_of(element, other_page))


def _outermost_table(elements: Sequence[Element], other_page: Sequence[Element]) -> Element | None:
    """Return the first table that is not part of the letterhead, which both pages have."""
    tables = (element for element in elements if element.cells and element.box)
    return next((table for table in tables if not twin_of(table, other_page)), None)


def _join(first: Part, end: Part, start: Part, is_announced: bool) -> bool:
    """Tell whether `start` goes on from `end`.

    If so, give it that part's columns, and mark what it repeats.
    """
    repeated = repeated_rows(first, start)
    least = MIN_BOTTOM_WITH_HEADER if repeated else MIN_BOTTOM
    if not is_announced and (end.bottom + start.row_height(repeated) < least or _ends_in_total(end)):
        return False
    if not repeated and (has_own_header(first, start) or not fit_columns(end, start)):
        return False
    start.mark_header(repeated)
    return True


def _ends_in_total(part: Part) -> bool:
    return any(TOTAL.fullmatch(wording(cell)) for cell in part.rows[-1])


def _label_running(elements: Iterable[Element], other_page: Sequence[Element], kind: Kind) -> None:
    """Make furniture of what is only there because the page ends."""
    for element in elements:
        if element.kind not in FURNITURE and (says_continued(element) or twin_of(element, other_page)):
            element.kind, element.level = kind, 0
