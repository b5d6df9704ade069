"""Make a table of the last rows that spill onto the next page, where they are too few to be found as one."""

from itertools import takewhile

from oatmill.layout.document.table_parts import Part, column_of
from oatmill.model import Cell, Element, Line

# A line with text in a smaller share of the columns may be a label and its value, or a place to sign.
MIN_FILLED_SHARE = 0.6


def with_stray_rows(page: list[Element], earlier: Part) -> list[Element] | None:
    """Return the page with the first lines that lie under the earlier part's columns as a table."""
    for start, element in enumerate(page):
        if _rows(element, earlier):
            run = list(takewhile(lambda one: _rows(one, earlier), page[start:]))
            return [*page[:start], _table(run, earlier), *page[start + len(run) :]]
    return None


def _rows(element: Element, earlier: Part) -> list[dict[int, Line]]:
    """Return each line's parts by their columns, or nothing unless all lines are rows."""
    if element.kind != "paragraph" or element.links:
        return []
    rows = []
    for line in element.lines:
        parts = _parts(line)
        found = [column for part in parts if (column := column_of(part, earlier)) is not None]
        if len(found) < max(len(parts), MIN_FILLED_SHARE * earlier.width) or found != sorted(set(found)):
            return []
        rows.append(dict(zip(found, parts, strict=True)))
    return rows


def _parts(line: Line) -> list[Line]:
    parts = []
    for fragment in line.fragments:
        left, _, width, _ = fragment.box
        words = tuple(word for word in line.words if left <= word.box[0] + word.box[2] / 2 <= left + width)
        parts.append(Line(fragment.text, fragment.box, words))
    return parts


def _table(run: list[Element], earlier: Part) -> Element:
    rows = [row for element in run for row in _rows(element, earlier)]
    cells = [
        Cell(number, column, lines=[row[column]] if column in row else [])
        for number, row in enumerate(rows)
        for column in range(earlier.width)
    ]
    boxes = [element.box for element in run if element.box]
    top, bottom = min(box[1] for box in boxes), max(box[1] + box[3] for box in boxes)
    box = (earlier.left, top, earlier.right - earlier.left, bottom - top)
    return Element("table", run[0].page_number, box=box, cells=cells)
