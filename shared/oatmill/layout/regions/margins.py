"""Find the page number, and what may be running heads, above and below a page's text."""

from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from oatmill.layout.lexicon import BULLET, CAPTION, PAGE_NUMBER, SECTION_NUMBER
from oatmill.layout.passage import Passage, passage_of
from oatmill.layout.text.fragments import Fragment, joined, rows_of
from oatmill.model import Kind, Sheet, Style

# Shares of the page's height within which a running head or foot lies.
HEAD_ZONE, FOOT_ZONE = 0.1, 0.1
# A line with a page number needs less proof, and small books have deep margins.
NUMBERED_HEAD_ZONE, NUMBERED_FOOT_ZONE = 0.14, 0.2
MAX_RUNNING_LINES, MAX_RUNNING_FRAGMENTS = 3, 32
# White space sets it off from the text, in ems of the body.
MIN_RUNNING_SPACE_EM = 0.9
# Larger type, over the body's size, is a heading.
MAX_RUNNING_SIZE_RATIO, MAX_NUMBERED_SIZE_RATIO = 1.08, 1.4
# Parts of a running line that are further apart are separate elements.
MAX_RUNNING_GAP_EM = 3.0
# No heading has one part on the left of the page and another, in other type, on the right.
MIN_SPLIT_HEAD_EM = 10.0

_top, _bottom = attrgetter("top"), attrgetter("bottom")


class _Row(NamedTuple):
    fragments: list[Fragment]
    near: float  # the distances of its edges from the top or the bottom of the page
    far: float


def split_off_running(
    fragments: list[Fragment], sheet: Sheet, body: Style, tables: list[Passage]
) -> tuple[list[Passage], list[Fragment], list[Passage]]:
    """Return the lines above the text, the text, and the lines below it. The document confirms them later."""
    height, found = sheet.height, []
    for is_head in (True, False):
        ordered = _near_edge(fragments, height, is_head)
        rows = [
            _row(row, is_head, height)
            for row in rows_of(ordered)[:: 1 if is_head else -1][: MAX_RUNNING_LINES + 1]
        ]
        limit = min([table.top if is_head else height - table.bottom for table in tables], default=height)
        running = [row.fragments for row in rows[: _running_rows(rows, limit, sheet, body, is_head)]]
        found.append(_parts(running, "header") if is_head else _parts(running[::-1], "footer"))
        if taken := {fragment for row in running for fragment in row}:
            fragments = [fragment for fragment in fragments if fragment not in taken]
    return found[0], fragments, found[1]


def _near_edge(fragments: list[Fragment], height: float, is_head: bool) -> list[Fragment]:
    """Return the outermost fragments, if they are in the margin, with the first beyond them."""
    ordered = sorted(fragments, key=_top, reverse=not is_head)[:MAX_RUNNING_FRAGMENTS]
    for at, fragment in enumerate(ordered):
        depth = fragment.top if is_head else height - fragment.bottom
        if depth > (NUMBERED_HEAD_ZONE if is_head else NUMBERED_FOOT_ZONE) * height:
            return ordered[: at + MAX_RUNNING_LINES] if at else []
    return ordered


def _row(fragments: list[Fragment], is_head: bool, height: float) -> _Row:
    top, bottom = fragments[0].top, fragments[0].bottom
    if len(fragments) > 1:
        top, bottom = min(map(_top, fragments)), max(map(_bottom, fragments))
    return _Row(fragments, top, bottom) if is_head else _Row(fragments, height - bottom, height - top)


def _running_rows(rows: list[_Row], limit: float, sheet: Sheet, body: Style, is_head: bool) -> int:
    """Return how many rows are set off from the text."""
    count = 0
    for at, (row, near, far) in enumerate(rows[:MAX_RUNNING_LINES]):
        is_number = len(row) == 1 and PAGE_NUMBER.fullmatch(row[0].text) is not None
        numbered = at == 0 and (is_number or _has_page_number(row, body, is_head))
        zones = (NUMBERED_HEAD_ZONE, NUMBERED_FOOT_ZONE) if numbered else (HEAD_ZONE, FOOT_ZONE)
        if near > limit or (near + far) / 2 > zones[not is_head] * sheet.height:
            break
        if not (is_number and not is_head) and _is_text(row, body, numbered, is_head):
            break
        if len(row) > MAX_RUNNING_FRAGMENTS // 2 or (numbered and _is_entry(rows)):
            break
        space = (rows[at + 1].near if at + 1 < len(rows) else sheet.height) - far
        if space >= MIN_RUNNING_SPACE_EM * body.size * (0.5 if numbered else 1):
            count = at + 1
            if numbered and not is_number:
                break
    return count


def _is_entry(rows: list[_Row]) -> bool:
    """Tell whether the first row ends in a number only as its neighbour does, in a table of contents."""
    ends = [row.fragments[-1] for row in rows[:2] if len(row.fragments) > 1]
    return (
        len(ends) == 2
        and abs(ends[0].right - ends[1].right) < 1
        and all(end.text[-1].isdigit() for end in ends)
    )


def _has_page_number(row: list[Fragment], body: Style, is_head: bool) -> bool:
    first, last = row[0], row[-1]
    if len(row) > 1 and PAGE_NUMBER.fullmatch(last.text):
        return True
    # A number at the start may be that of a section or a footnote.
    if len(row) > 1 and PAGE_NUMBER.fullmatch(first.text):
        return row[1].left - first.right > MAX_RUNNING_GAP_EM * body.size or (is_head and not last.bold)
    words = first.text.split()[:2] + last.text.split()[-2:]
    if "|" in words:
        return any(map(str.isdecimal, words))
    return last.text.isupper() and last.size < body.size and (words[0].isdecimal() or words[-1].isdecimal())


def _is_text(row: list[Fragment], body: Style, numbered: bool, is_head: bool) -> bool:
    """Tell whether a row looks like a heading, a caption or a line of the body."""
    main = max(row, key=lambda fragment: len(fragment.text))
    if CAPTION.match(row[0].text) or BULLET.match(row[0].text):
        return True
    is_split = len(row) == 2 and row[1].left - row[0].right > MIN_SPLIT_HEAD_EM * body.size
    if numbered or (is_head and is_split and row[0].style != row[1].style):
        largest = max([f.size for f in row if f is main or f.text[0].isalpha()])
        return is_head and largest > MAX_NUMBERED_SIZE_RATIO * body.size
    if is_head and main.bold and SECTION_NUMBER.match(" ".join([fragment.text for fragment in row])):
        return True
    if is_head and (main.size > MAX_RUNNING_SIZE_RATIO * body.size or (main.bold and main.size >= body.size)):
        return True
    return main.style == body and (is_head or main.text[0].islower() or main.text[-1] in ".,;:-")


def _parts(rows: list[list[Fragment]], kind: Kind) -> list[Passage]:
    parts = []
    for row in rows:
        groups = [[row[0]]]
        for last, fragment in pairwise(row):
            if fragment.left - last.right > MAX_RUNNING_GAP_EM * fragment.size:
                groups.append([])
            groups[-1].append(fragment)
        for line in map(joined, groups):
            parts.append(passage_of([line], "page_number" if PAGE_NUMBER.fullmatch(line.text) else kind))
    return parts
