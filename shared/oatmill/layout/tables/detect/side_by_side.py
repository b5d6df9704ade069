"""Part two tables that stand side by side with no rulings of their own."""

from oatmill.layout.tables.region import Region, TextLine, bounds_of
from oatmill.layout.tables.wording import is_amount
from oatmill.layout.text.fragments import Fragment, rows_of

# The header may come after a line of titles.
MAX_LINES_ABOVE_HEADER = 1


def side_by_side(region: Region) -> list[Region]:
    """Return the two tables, or nothing. The header starts afresh, over labels that follow amounts."""
    if region.evidence == "grid":
        return []
    for header in region.lines[: MAX_LINES_ABOVE_HEADER + 1]:
        if len(header) > 3 and (start := _second_start(header)):
            fragments = [fragment for line in region.lines for fragment in line]
            if x := _gutter(fragments, header[start - 1], header[start]):
                sides = [f for f in fragments if f.left < x], [f for f in fragments if f.left >= x]
                return [Region(bounds_of(lines), region.evidence, lines) for lines in map(rows_of, sides)]
    return []


def _second_start(header: TextLine) -> int:
    """Return where the second of two headers starts, which begin or end alike, or 0."""
    texts = [cell.text for cell in header]
    if texts[0] in texts[2:-1]:
        return texts.index(texts[0], 2)
    return texts.index(texts[-1], 1) + 1 if texts[-1] in texts[1:-2] else 0


def _gutter(fragments: list[Fragment], last: Fragment, first: Fragment) -> float:
    """Return the white between two headers that has amounts on its left and labels on its right, or 0."""
    amounts = [f for f in fragments if last.left < f.right < first.left and is_amount(f.text)]
    if not amounts:
        return 0.0
    end = max([f.right for f in fragments if f.left < last.right] + [f.right for f in amounts])
    beyond = [f for f in fragments if f.right > end]
    start = min([f.left for f in beyond], default=end)
    labels = [f for f in beyond if f.left < first.right and f.bottom > amounts[0].top and f.text[0].isalpha()]
    return (end + start) / 2 if start > end and len(labels) > 1 else 0.0
