"""Gather words into fragments, the pieces of lines that all later steps work on."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from math import inf
from operator import attrgetter

from msgspec import Struct

from oatmill.geometry import Rect
from oatmill.layout.text.bidi import in_logical_order
from oatmill.layout.text.scripts import UNSPACED, needs_no_space
from oatmill.model import Style, Word
from oatmill.model.sheet import RIGHT_TO_LEFT

# Wider than a typewriter's space, and narrower than nearly every gutter.
MAX_GAP_EM = 0.8
# Kerning and accents set a word back into the one before it, but never this far.
MAX_OVERLAP_EM = 0.5
# Less than the thinnest space: what is closer is one word in two styles, such as H₂O.
MAX_TOUCHING_EM = 0.08
# A wider gap between ideographs was put there to part them.
MAX_IDEOGRAPH_GAP_EM = 0.7
# Words are on one line if they share this much of the smaller one's height, as a superscript does.
MIN_SHARED_HEIGHT = 0.5
# Text is at most this many times the size of its superscripts.
MAX_SCRIPT_RATIO = 1.8
_MAX_REACH_EM = MAX_GAP_EM * MAX_SCRIPT_RATIO
# A letter this many times the size of the next word is an initial, and spans several lines.
MIN_INITIAL_RATIO = 2.0
# A bold line may hold a number or a sign from another font.
MIN_BOLD_SHARE = 0.85
# Where this many lines were begun at one x, a column begins, however narrow its gutter.
MIN_LINES_AT_EDGE = 4
MIN_COLUMN_LINE_WORDS = 3


class Fragment(Struct, gc=False, eq=False):
    """Words on one baseline with no wide gap between them: one line of a column or of a cell."""

    words: list[Word]  # left to right
    left: float
    top: float
    right: float
    bottom: float
    text: str  # in the order in which it is read
    size: float  # that of most of its letters
    bold: bool  # nearly all of it
    style: Style  # that of most of its letters
    gap: float = 0.0  # the widest, if it was joined from several
    has_drawn_bullet: bool = False

    @property
    def rect(self) -> Rect:
        return (self.left, self.top, self.right, self.bottom)


_left = attrgetter("left")
_OTHER_SCRIPT = re.compile(RIGHT_TO_LEFT.pattern[:-1] + UNSPACED.pattern[1:])


def fragment_of(words: list[Word]) -> Fragment:
    """`words` are one or more, left to right."""
    style = words[0].style
    for word in words:
        if word.style is not style:
            return _mixed_fragment(words)
    return _plain_fragment(words)


def joined(fragments: list[Fragment]) -> Fragment:
    """Return one line of fragments that stand in a row, left to right."""
    if len(fragments) == 1:
        return fragments[0]
    last = fragments[0]
    words, right, gap = last.words.copy(), last.right, -inf
    for fragment in fragments[1:]:
        words += fragment.words
        if fragment.right > right:
            right = fragment.right
        if fragment.left - last.right > gap:
            gap = fragment.left - last.right
        last = fragment
    line = fragment_of(words)
    line.right, line.gap = right, gap
    line.has_drawn_bullet = fragments[0].has_drawn_bullet
    return line


def words_to_fragments(words: Sequence[Word]) -> list[Fragment]:
    """Put each upright word in one fragment, and list the fragments row by row, left to right."""
    chains = _chains(words)
    fragments: list[Fragment] = []
    edges: list[int] = []
    for row in rows_of(chains):
        if len(row) > 1 and _has_near_neighbours(row):
            edges = edges or sorted([round(c.left) for c in chains if len(c.words) >= MIN_COLUMN_LINE_WORDS])
            row = _close_gaps(row, edges)
        fragments += row
    return fragments


def rows_of(fragments: Sequence[Fragment]) -> list[list[Fragment]]:
    """Return fragments that stand level with each other, from the top, and left to right in each row."""
    rows: list[list[Fragment]] = []
    top = bottom = -inf
    for fragment in sorted(fragments, key=_middle):
        if fragment.top == top and fragment.bottom == bottom:
            rows[-1].append(fragment)
            continue
        if fragment.top < bottom and is_level(top, bottom, fragment.top, fragment.bottom):
            rows[-1].append(fragment)
            # The row is measured by its text, and neither by a superscript nor by an initial.
            ratio = (fragment.bottom - fragment.top) / (bottom - top or 1.0)
            if not (1 < ratio <= MAX_SCRIPT_RATIO or ratio < 1 / MIN_INITIAL_RATIO):
                continue
        else:
            rows.append([fragment])
        top, bottom = fragment.top, fragment.bottom
    for row in rows:
        if len(row) > 1:
            row.sort(key=_left)
    return rows


def is_level(top: float, bottom: float, other_top: float, other_bottom: float) -> bool:
    shared = (bottom if bottom < other_bottom else other_bottom) - (top if top > other_top else other_top)
    return shared >= MIN_SHARED_HEIGHT * (bottom - top) or shared >= MIN_SHARED_HEIGHT * (
        other_bottom - other_top
    )


def _middle(fragment: Fragment) -> float:
    return fragment.top + fragment.bottom


def _chains(words: Sequence[Word]) -> list[Fragment]:
    """Return runs of words that were drawn one after the other, which on most pages are whole fragments."""
    if not words:
        return []
    chains = []
    last = words[0]
    chain, style, reach, is_mixed = [last], last.style, MAX_GAP_EM * last.style.size, False
    # The first test settles nearly every word without a call.
    for word in words[1:]:
        if word.style is style and word.top == last.top and 0.0 <= word.left - last.right <= reach:
            chain.append(word)
        else:
            is_apart = word.left < last.left or word.left - last.right > MAX_SCRIPT_RATIO * reach
            if is_apart or not _follows(last, word):
                chains.append(_mixed_fragment(chain) if is_mixed else _plain_fragment(chain))
                chain, is_mixed = [word], False
            else:
                chain.append(word)
                is_mixed = is_mixed or word.style is not style
            style = word.style
            reach = MAX_GAP_EM * style.size
        last = word
    chains.append(fragment_of(chain))
    return chains


def _follows(last: Word, word: Word) -> bool:
    gap, small, large = word.left - last.right, last.style.size, word.style.size
    if small > large:
        small, large = large, small
        if large >= MIN_INITIAL_RATIO * small and len(last.text) == 1:
            return False
    return (
        -MAX_OVERLAP_EM * small <= gap <= MAX_GAP_EM * large
        and gap <= _MAX_REACH_EM * small
        and (last.top == word.top or is_level(last.top, last.bottom, word.top, word.bottom))
    )


def _has_near_neighbours(row: list[Fragment]) -> bool:
    """Tell whether a row may have a gap to close. The cells of a table's row are all far apart."""
    last = row[0]
    for fragment in row:
        if fragment.left - last.right <= _MAX_REACH_EM * fragment.size and fragment is not last:
            return True
        last = fragment
    return False


def _close_gaps(row: list[Fragment], edges: list[int]) -> list[Fragment]:
    """Joins the neighbours in a row that were drawn apart."""
    groups = [[row[0]]]
    for last, fragment in pairwise(row):
        if (
            fragment.left - last.right <= _MAX_REACH_EM * fragment.size
            and _follows(last.words[-1], fragment.words[0])
            and not _begins_column(groups[-1], fragment, edges)
        ):
            groups[-1].append(fragment)
        else:
            groups.append([fragment])
    return row if len(groups) == len(row) else list(map(joined, groups))


def _begins_column(before: list[Fragment], fragment: Fragment, edges: list[int]) -> bool:
    return (
        bisect_right(edges, round(fragment.left)) - bisect_left(edges, round(fragment.left))
        >= MIN_LINES_AT_EDGE
        and fragment.left - before[-1].right > MAX_GAP_EM / 2 * fragment.size
        and (len(before[-1].text) > MIN_COLUMN_LINE_WORDS or before[-1].text.isalpha())
    )


def _plain_fragment(words: list[Word]) -> Fragment:
    first = words[0]
    style, text = first.style, first.text
    if len(words) > 1:
        text = " ".join([word.text for word in words])
        if not text.isascii() and _OTHER_SCRIPT.search(text):
            text = _in_its_script(words, text)
    return Fragment(
        words, first.left, first.top, words[-1].right, first.bottom, text, style.size, style.bold, style
    )


def _mixed_fragment(words: list[Word]) -> Fragment:
    letters: dict[int, int] = {}  # for each style, as of the end of its last run
    most = count = bold = 0
    main = last = words[0]
    style, pieces = last.style, []
    for word in words:
        if word.style is style:
            pieces.append(word.text)
        else:
            letters[id(style)], style = count, word.style
            count = letters.get(id(style), 0)
            if word.top != last.top and _is_index(last, word):
                pieces[-1] += word.text
            else:
                pieces.append(word.text)
        count += len(word.text)
        if count > most:
            most, main = count, word
        if style.bold:
            bold += len(word.text)
        last = word
    letters[id(style)] = count
    text = " ".join(pieces)
    if not text.isascii() and _OTHER_SCRIPT.search(text):
        text = _in_its_script(words, text)
    # A heading that is run into its paragraph leaves the end of its line light.
    is_bold = bold >= MIN_BOLD_SHARE * sum(letters.values()) and (style.bold or not last.text.isalpha())
    style = main.style
    return Fragment(words, words[0].left, main.top, last.right, main.bottom, text, style.size, is_bold, style)


def _is_index(last: Word, word: Word) -> bool:
    """Tell whether two words on different levels are one. A note's mark must not add a digit to a number."""
    is_touching = abs(word.left - last.right) <= MAX_TOUCHING_EM * word.style.size
    return is_touching and word.style != last.style and not (last.text[-1] + word.text[0]).isdigit()


def _in_its_script(words: list[Word], text: str) -> str:
    if RIGHT_TO_LEFT.search(text):
        return " ".join([word.text for word in in_logical_order(words)])
    pieces = [words[0].text]
    for last, word in pairwise(words):
        is_close = word.left - last.right < MAX_IDEOGRAPH_GAP_EM * word.style.size
        pieces.append(word.text if is_close and needs_no_space(last.text, word.text) else " " + word.text)
    return "".join(pieces)
