"""Lay level the turned headers of narrow columns that have no rulings at their sides."""

from msgspec.structs import replace

from oatmill.layout.tables.wording import is_number
from oatmill.layout.text.fragments import Fragment, rows_of

# The turned lines of one header are closer than this.
MAX_LINE_GAP_EM = 0.45
# The first row starts this near under the headers.
MAX_DROP_EM = 3.0
# A lone turned line is a form's side label or a chart's axis.
MIN_HEADERS = 2


def level_headers(turned: list[Fragment], upright: list[Fragment]) -> list[Fragment]:
    """Return a fragment one line high for each header, if they stand in a row over a line of cells."""
    foot = max(turned, key=lambda line: line.bottom - line.top)
    row = sorted([f for f in turned if f.top < foot.bottom and foot.top < f.bottom], key=lambda f: f.left)
    headers = _gathered(row)
    top, bottom = min([f.top for f in row]), max([f.bottom for f in row])
    near = [f for f in upright if top < f.bottom and f.top < bottom + MAX_DROP_EM * foot.size]
    cells = max(rows_of([f for f in near if f.top >= bottom - 1]), key=len, default=[])
    if len(headers) < MIN_HEADERS or 2 * len(cells) <= len(headers):
        return []
    # A chart's turned labels have its legend under them, and no figures.
    if not any(is_number(cell.text) for cell in cells):
        return []
    # The header over the labels is often upright, and may stand anywhere in the tall row.
    beside = rows_of([f for f in near if f.top < bottom - 1 and f.right < headers[0].left])
    headers += beside[0] if len(beside) == 1 else []
    return [replace(header, top=bottom - foot.size, bottom=bottom) for header in headers]


def _gathered(row: list[Fragment]) -> list[Fragment]:
    groups = [[row[0]]]
    for line in row[1:]:
        if line.left - groups[-1][-1].right < MAX_LINE_GAP_EM * line.size:
            groups[-1].append(line)
        else:
            groups.append([line])
    return list(map(_as_one, groups))


def _as_one(lines: list[Fragment]) -> Fragment:
    """Text that runs down the page has its first line on the right."""
    first = lines[0]
    read = lines[::-1] if first.words[0].style.angle % 360 == 90 else lines
    words, text = [word for line in read for word in line.words], " ".join([line.text for line in read])
    return Fragment(
        words, first.left, first.top, lines[-1].right, first.bottom, text, first.size, first.bold, first.style
    )
