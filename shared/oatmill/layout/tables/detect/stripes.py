"""Tell a statement with shaded rows from a grid. The sides of its stripes part no cells."""

from oatmill.layout.tables.detect.figure_rows import MODEL_LINES
from oatmill.layout.tables.region import Region, TextLine, middle_of
from oatmill.layout.tables.rulings import Rulings
from oatmill.layout.tables.wording import ends_in_amount, is_amount, is_number
from oatmill.model import Sheet


def is_striped(region: Region, rulings: Rulings, sheet: Sheet) -> bool:
    """Tell whether it has shading, and rows of amounts of which a third have no upright after their label."""
    left, top, right, bottom = region.rect
    if not any(x0 < right and x1 > left and y0 < bottom and y1 > top for (x0, y0, x1, y1), _ in sheet.shades):
        return False
    rows = [
        line for line in region.lines[-MODEL_LINES:] if ends_in_amount(line) and not is_amount(line[0].text)
    ]
    return 3 * sum(not _is_walled(row, rulings) for row in rows) >= len(rows) > 0


def _is_walled(row: TextLine, rulings: Rulings) -> bool:
    y, figure = middle_of(row), next(fragment for fragment in row[1:] if is_number(fragment.text))
    return any(row[0].left < x < figure.left and top < y < bottom for x, top, bottom in rulings.vertical)
