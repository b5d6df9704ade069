"""Attach a form's lone dots to their text: those of a leader, and the decimal point printed in a blank."""

import re
from bisect import bisect_left
from collections import defaultdict

from msgspec.structs import replace

from oatmill.layout.text.fragments import Fragment, fragment_of, is_level
from oatmill.model import Word

# The dots of a leader are no further apart than this.
MAX_DOT_GAP_EM = 1.8
# The two parts of an amount lie this near to each other, and may reach this far over their point.
MAX_PARTS_GAP_EM, MAX_POINT_OVERLAP_EM = 2.0, 0.3
# Entries are typed a little above or below the printed line.
MAX_POINT_SHIFT_EM, MAX_SHIFT_PT = 0.9, 12.0

_is_whole_part = re.compile(r"[-−(]?\d+(?:,\d{3})*").fullmatch


def has_lone_dots(fragments: list[Fragment]) -> bool:
    return "." in [fragment.text for fragment in fragments]


def attach_leaders(fragments: list[Fragment]) -> list[Fragment]:
    """Join each run of spaced dots to the label before it. The fragments come and go row by row."""
    groups: list[list[Fragment]] = []
    for fragment in fragments:
        if groups and _leads_on(groups[-1][-1], fragment):
            groups[-1].append(fragment)
        else:
            groups.append([fragment])
    return [
        fragment_of([word for part in group for word in part.words]) if len(group) > 1 else group[0]
        for group in groups
    ]


def _leads_on(last: Fragment, dot: Fragment) -> bool:
    """After a figure, a dot may stand for a missing value."""
    return (
        dot.text == "."
        and 0 <= dot.left - last.right < MAX_DOT_GAP_EM * min(dot.size, last.size)
        and is_level(last.top, last.bottom, dot.top, dot.bottom)
        and (last.text[-1] == "." or any(map(str.isalpha, last.text)))
    )


def with_amounts_joined(words: list[Word]) -> list[Word]:
    """Make one word of whole units and cents that were entered on either side of a printed point."""
    points: defaultdict[int, list[Word]] = defaultdict(list)
    for word in words:
        if word.text == ".":
            points[round(word.bottom)].append(word)
    if not points:
        return words
    for row in points.values():
        row.sort(key=lambda point: point.left)
    result, used = words[:1], set()
    for cents in words[1:]:
        whole = result[-1]
        is_amount = len(cents.text) == 2 and cents.text.isdecimal() and _is_whole_part(whole.text)
        if is_amount and (point := _point_between(whole, cents, points)):
            used.add(id(point))
            struck = whole.struck | cents.struck << len(whole.text) + 1
            result[-1] = replace(whole, text=f"{whole.text}.{cents.text}", right=cents.right, struck=struck)
        else:
            result.append(cents)
    return [word for word in result if id(word) not in used] if used else words


def _point_between(whole: Word, cents: Word, points: dict[int, list[Word]]) -> Word | None:
    em = cents.style.size
    is_near = 0 <= cents.left - whole.right <= MAX_PARTS_GAP_EM * em
    if not (is_near and is_level(whole.top, whole.bottom, cents.top, cents.bottom)):
        return None
    reach, overlap = min(MAX_POINT_SHIFT_EM * em, MAX_SHIFT_PT), MAX_POINT_OVERLAP_EM * em
    for y in range(round(cents.bottom - reach), round(cents.bottom + reach) + 1):
        row = points.get(y, [])
        at = bisect_left(row, whole.right - overlap, key=lambda point: point.left)
        if at < len(row) and row[at].right <= cents.left + overlap:
            return row[at]
    return None
