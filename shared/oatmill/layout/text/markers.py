"""Attach bullets, numbers and initials to the text that they begin."""

from bisect import bisect
from itertools import islice

from oatmill.layout.lexicon import LONE_MARKER
from oatmill.layout.text.fragments import MIN_INITIAL_RATIO, Fragment, fragment_of, is_level, joined
from oatmill.model import Sheet, Word

MAX_MARKER_LETTERS = 9
# A tab after a marker is half an inch at most.
MAX_MARKER_GAP_EM = 3.5
MAX_INITIAL_GAP_EM = 1.5
# The lines beside an initial are this near it in a page's order of fragments.
INITIAL_REACH = 16
# A drawn bullet is smaller than a check box or a legend's swatch, and close to its text.
MIN_DOT_PT, MAX_DOT_EM, MAX_DOT_GAP_EM = 2.0, 0.5, 1.5
# More dots than this are the points of a chart or a map.
MAX_DOTS = 200


def attach_markers(fragments: list[Fragment]) -> list[Fragment]:
    """Joins each marker and initial to the text that it begins. The fragments come and go row by row."""
    result: list[Fragment | None] = list(fragments)
    for at, marker in enumerate(islice(fragments, max(len(fragments) - 1, 0))):
        if len(marker.text) > MAX_MARKER_LETTERS or result[at] is not marker:
            continue
        if len(marker.text) == 1 and marker.text.isupper():
            _attach_initial(result, at, marker)
        elif LONE_MARKER.fullmatch(marker.text) and _begins(fragments, at):
            line = result[at + 1] = joined([marker, fragments[at + 1]])
            line.gap, result[at] = 0.0, None
    return [fragment for fragment in result if fragment]


def mark_drawn_bullets(fragments: list[Fragment], sheet: Sheet) -> None:
    """Browsers print a list's bullets as shapes, and not as characters."""
    if not 0 < len(sheet.dots) <= MAX_DOTS:
        return
    dots = sorted(
        ((top + bottom) / 2, right, right - left)
        for left, top, right, bottom in sheet.dots
        if right - left >= MIN_DOT_PT and abs(right - left - bottom + top) < (right - left) / 5
    )
    for line in fragments if dots else ():
        size = line.size
        level = dots[bisect(dots, (line.top + size / 4,)) : bisect(dots, (line.bottom - size / 4,))]
        line.has_drawn_bullet = bool(level) and any(
            width / 2 <= line.left - right <= MAX_DOT_GAP_EM * size and width <= MAX_DOT_EM * size
            for _, right, width in level
        )


def has_tab_after_marker(line: Fragment) -> bool:
    """Tell whether the first word stands further from the second than the second from the third."""
    if len(line.words) < 3:
        return False
    first, second, third = line.words[:3]
    return second.left - first.right > 1.5 * (third.left - second.right) > 0


def _begins(fragments: list[Fragment], at: int) -> bool:
    marker, text = fragments[at], fragments[at + 1]
    gap = text.left - marker.right
    if not (
        0 <= gap <= MAX_MARKER_GAP_EM * text.size
        and is_level(marker.top, marker.bottom, text.top, text.bottom)
    ):
        return False
    if marker.text[0].isdigit() and not any(map(str.isalpha, text.text)):
        return False
    before = fragments[at - 1]
    ends_line = at > 0 and before.bottom > marker.top and 0 <= marker.left - before.right < gap
    return not ends_line


def _attach_initial(fragments: list[Fragment | None], at: int, initial: Fragment) -> None:
    for index in range(max(at - INITIAL_REACH, 0), min(at + INITIAL_REACH, len(fragments))):
        line = fragments[index]
        if (
            line
            and initial.size >= MIN_INITIAL_RATIO * line.size
            and abs(line.left - initial.right) <= MAX_INITIAL_GAP_EM * line.size
            and initial.top < (line.top + line.bottom) / 2 < initial.bottom
            and line.text[0].isalpha()
        ):
            word = line.words[0]
            text = initial.text + word.text
            whole = Word(text, initial.left, word.top, word.right, word.bottom, word.style, word.confidence)
            whole.struck = word.struck << 1 | initial.words[0].struck
            fragments[index], fragments[at] = fragment_of([whole, *line.words[1:]]), None
            return
