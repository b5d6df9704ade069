"""Find a form's masthead: a row of ruled boxes that holds its title, and is no part of a table."""

from oatmill.geometry import Rect
from oatmill.layout.blocks.lookalikes import reads_like_title
from oatmill.layout.regions.boxes import Box
from oatmill.layout.tables.detect.ruled import MAX_MISS_PT
from oatmill.layout.tables.rulings import MIN_COLUMN_PT, Rulings, between, sheet_to_rulings
from oatmill.layout.text.fragments import Fragment
from oatmill.model import Sheet

# The title stands within this share of the page's height, in this many times the usual size.
TITLE_ZONE, MIN_TITLE_RATIO = 0.2, 1.25
# A shorter line may be a form's number or a logo.
MIN_TITLE_LETTERS = 10
# In ems of the title. Taller boxes are a table's row or the page's panels.
MAX_HEIGHT_EM = 9.0
# A voucher or a second copy on the page has the title again.
MAX_TITLE_LINES = 8
# Of the page's width.
MIN_WIDTH_SHARE = 0.6


def split_off_mastheads(fragments: list[Fragment], sheet: Sheet) -> tuple[list[Box], list[Fragment]]:
    titles = _title_lines(fragments, sheet) if sheet.rulings else []
    if not titles:
        return [], fragments
    rulings, found = sheet_to_rulings(sheet), []
    for title in sorted(titles, key=lambda line: -len(line.text)):
        if title in fragments and (masthead := _around(title, fragments, rulings, sheet.width)):
            taken = {*masthead.before, *masthead.own, *masthead.after}
            fragments = [fragment for fragment in fragments if fragment not in taken]
            found.append(masthead)
    return found, fragments


def _title_lines(fragments: list[Fragment], sheet: Sheet) -> list[Fragment]:
    """Return the lines in the largest type that has words near the top, if it is boxed, large and rare."""
    zone = TITLE_ZONE * sheet.height
    near_top = [f for f in fragments if f.top < zone and len(f.text) >= MIN_TITLE_LETTERS]
    title = max(near_top, key=lambda fragment: fragment.size, default=None)
    if not (title and _is_beside_upright(title, sheet.rulings)):
        return []
    if title.style.entered or not reads_like_title(title.text):
        return []
    if title.size < MIN_TITLE_RATIO * sorted([f.size for f in fragments])[len(fragments) // 2]:
        return []
    lines = [fragment for fragment in fragments if fragment.style == title.style]
    return lines if len(lines) <= MAX_TITLE_LINES else []


def _is_beside_upright(title: Fragment, drawn: list[Rect]) -> bool:
    y = (title.top + title.bottom) / 2
    return any(top < y < bottom for _, top, _, bottom in drawn)


def _around(title: Fragment, fragments: list[Fragment], rulings: Rulings, width: float) -> Box | None:
    """The walls of the title's box end at the ruling under it, where those of a table's header go on."""
    y, reach = (title.top + title.bottom) / 2, MAX_HEIGHT_EM * title.size
    floors = [
        ruling
        for ruling in between(rulings.horizontal, y, y + reach)
        if ruling[2] - ruling[1] >= MIN_WIDTH_SHARE * width and ruling[1] < title.left < ruling[2]
    ]
    if not floors:
        return None
    bottom, left, right = floors[0]
    inner = between(rulings.vertical, left + MIN_COLUMN_PT, right - MIN_COLUMN_PT)
    walls = [wall for wall in inner if wall[1] < y < wall[2]]
    before, after = [w for w in walls if w[0] < title.left + 1], [w for w in walls if w[0] > title.right - 1]
    sides = before[-1:] + after[:1]
    if not any(abs(end - bottom) <= MAX_MISS_PT for _, _, end in sides):
        return None
    top = min(start for _, start, _ in sides)
    if bottom - top > reach:
        return None
    start, end = before[-1][0] if before else left, after[0][0] if after else right
    masthead = Box((left, top, right, bottom), [], [], [])
    for f in fragments:
        x = (f.left + f.right) / 2
        if left < x < right and top < (f.top + f.bottom) / 2 < bottom:
            (masthead.before if x < start else masthead.after if x > end else masthead.own).append(f)
    return masthead
