"""Keep the note that stands to the left of an invoice's totals out of its tables."""

from oatmill.layout.tables.region import FreeText, Region, TextLine, bounds_of
from oatmill.layout.tables.wording import is_amount, is_long

# The note, the label and the amount.
CELLS_WITH_NOTE = 3


def without_note(region: Region, free: FreeText) -> Region:
    """Return the items above the note, or else the totals beside it, which are a table apart."""
    lines = region.lines
    first = next((at for at in range(len(lines), 0, -1) if len(lines[at - 1]) > CELLS_WITH_NOTE), 0)
    for at in range(first, len(lines)):
        if not _may_begin_note(line := lines[at]):
            continue
        below = lines[at + 1] if at + 1 < len(lines) else next(free.beyond(region, 1), line)
        goes_on = below[0].text[0].islower() and abs(below[0].left - line[0].left) < 1
        # Under no items, only a second total shows that the text is not a row's own.
        if goes_on and (first or (not at and len(below) == CELLS_WITH_NOTE and below[1].text[0].isupper())):
            free.set_aside([own[0] for own in lines[at:] if own[0].right < line[1].left])
            if at:
                return Region((*region.rect[:3], line[0].top), region.evidence, lines[:at])
            totals = [rest for own in lines if (rest := [f for f in own if f not in free.aside])]
            return Region(bounds_of(totals), region.evidence, totals)
    return region


def _may_begin_note(line: TextLine) -> bool:
    return (
        len(line) == CELLS_WITH_NOTE
        and is_amount(line[-1].text)
        and is_long(line[0])
        and line[1].text[0].isupper()
    )
