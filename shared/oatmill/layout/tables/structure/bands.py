"""Cut a region into bands at its horizontal rulings, with a fragment for each line of a cell."""

import re
from bisect import bisect
from itertools import pairwise

from msgspec import Struct

from oatmill.layout.tables.region import Region, TextLine
from oatmill.layout.tables.rulings import Rulings
from oatmill.layout.tables.shading import Ruling
from oatmill.layout.tables.wording import CURRENCY_SIGNS, is_bullet, is_currency, is_number
from oatmill.layout.text.dots import MAX_DOT_GAP_EM
from oatmill.layout.text.fragments import Fragment, fragment_of
from oatmill.model import Word

# An underline runs this close to the bottom of its words, and no further than they do.
MAX_UNDERLINE_DROP_EM, MAX_UNDERLINE_OVERHANG_EM = 0.25, 0.3
# A word processor underlines the spaces after a bold label too.
MAX_TRAILING_SPACE_EM = 0.7
# A ruling over more of the table than this is one of its own, even if a line of text is as long.
MAX_UNDERLINE_SHARE = 0.9
# A bullet hangs no further than this before its text.
MAX_HANG_EM = 2.5
# Wider than the space inside a figure such as 10 000.
MIN_FIGURE_GAP_EM = 0.4
# A figure this many spaces from its label is in the next column.
MIN_LABEL_GAP_RATIO = 1.8
# Rulings that are closer than this have no room for a row between them.
MIN_ROW_EM = 0.7

_is_trailer = re.compile(r"[%)*]+|\.[. ]{3,}|…+").fullmatch
_has_stray_sign = re.compile(rf" [{CURRENCY_SIGNS}](?![\d.])").search
_has_two_figures = re.compile(r"[\d%)] [-–−+$(]?\.?\d|\.\. \S|\. \. [^.]").search


class Band(Struct):
    top: float
    bottom: float
    rulings: list[Ruling]  # along its top
    lines: list[TextLine]


def region_to_bands(region: Region, rulings: Rulings) -> list[Band]:
    """A band without lines is an empty row of a grid."""
    _, top, _, bottom = region.rect
    em = region.lines[len(region.lines) // 2][0].size
    bands = [Band(top, bottom, [], [])]
    for ruling in _without_underlines(rulings.horizontal, region):
        if ruling[0] - bands[-1].top < MIN_ROW_EM * em:
            bands[-1].rulings.append(ruling)
        elif bottom - ruling[0] >= MIN_ROW_EM * em:
            bands[-1].bottom = ruling[0]
            bands.append(Band(ruling[0], bottom, [ruling], []))
    doubled_tops = [2 * band.top for band in bands[1:]]
    xs = [ruling[0] for ruling in rulings.vertical]
    has_signs = _has_stray_sign("\n".join([f.text for line in region.lines for f in line]))
    for line in region.lines:
        line = _as_cells(_with_signs_parted(line) if has_signs else line, rulings.vertical, xs)
        middles = [fragment.top + fragment.bottom for fragment in line]
        place = bisect(doubled_tops, min(middles))
        if place == bisect(doubled_tops, max(middles)):
            bands[place].lines.append(line)
            continue
        places = [bisect(doubled_tops, middle) for middle in middles]
        for place in sorted(set(places)):
            bands[place].lines.append([f for f, at in zip(line, places, strict=True) if at == place])
    return [band for band in bands if band.lines or region.evidence == "grid"]


def _without_underlines(horizontal: list[Ruling], region: Region) -> list[Ruling]:
    bottoms = [line[0].bottom - line[0].size / 2 for line in region.lines]
    width = region.rect[2] - region.rect[0]

    def is_underline(y: float, start: float, end: float) -> bool:
        return any(
            f.top < y < f.bottom + MAX_UNDERLINE_DROP_EM * f.size
            and f.left - start < MAX_UNDERLINE_OVERHANG_EM * f.size
            and end - f.right < (MAX_TRAILING_SPACE_EM if f.bold else MAX_UNDERLINE_OVERHANG_EM) * f.size
            for f in region.lines[max(bisect(bottoms, y) - 1, 0)]
        )

    return [
        ruling
        for ruling in horizontal
        if ruling[2] - ruling[1] > MAX_UNDERLINE_SHARE * width or not is_underline(*ruling)
    ]


def _with_signs_parted(line: TextLine) -> TextLine:
    """A sign at the left of its column may be nearer to the figure before it than to its own."""
    if is_currency(line[-1].words[-1].text):
        return line
    parts = []
    for fragment in line:
        words = fragment.words
        cuts = [
            at for at in range(1, len(words)) if is_currency(words[at].text) and is_number(words[at - 1].text)
        ]
        if cuts and any(is_currency(f.words[0].text) for f in line):
            parts += [fragment_of(words[start:stop]) for start, stop in pairwise([0, *cuts, len(words)])]
        else:
            parts.append(fragment)
    return parts


def _as_cells(line: TextLine, vertical: list[Ruling], xs: list[float]) -> TextLine:
    """Cuts fragments where two cells touch, and joins a sign or a bullet to the text that it goes with."""
    cells: TextLine = []
    may_join = False
    # Flat, with the rare cases called out of line: this runs for every fragment of a table.
    for fragment in line:
        text = fragment.text
        if (may_join or text[0] in "%)*.…") and cells and _go_together(cells[-1], fragment):
            y = (fragment.top + fragment.bottom) / 2
            walls = vertical[bisect(xs, cells[-1].left) : bisect(xs, fragment.left + 1)]
            if not any(top < y < bottom for _, top, bottom in walls):
                fragment = fragment_of(cells.pop().words + fragment.words)
        may_join = len(fragment.text) == 1
        if len(fragment.words) > 1 and (xs or not text[-1].isalpha()):
            crossed = vertical[bisect(xs, fragment.left) : bisect(xs, fragment.right)]
            if crossed or (not text[-1].isalpha() and (_has_two_figures(text) or _label_end(fragment))):
                cells += _cut(fragment, crossed)
                continue
        cells.append(fragment)
    return cells


def _go_together(first: Fragment, second: Fragment) -> bool:
    is_near = second.left - first.right < MAX_HANG_EM * second.size
    if is_currency(first.text):
        return bool(is_number(second.text))
    if is_bullet(first.text):
        return is_near and len(second.text) > 1
    if not second.text.strip(". ") and second.left - first.right < MAX_DOT_GAP_EM * second.size:
        return first.text[-1] == "." or not is_number(first.text)
    return is_near and bool(_is_trailer(second.text)) and (second.text[0] in ".…" or first.text[-1].isdigit())


def _cut(fragment: Fragment, crossed: list[Ruling]) -> list[Fragment]:
    y = (fragment.top + fragment.bottom) / 2
    walls = [2 * x for x, top, bottom in crossed if top < y < bottom]
    groups = [[fragment.words[0]]]
    has_words = any(word.text.isalpha() for word in fragment.words[1:])
    label_end = _label_end(fragment)
    for a, b in pairwise(fragment.words):
        is_walled = a is label_end or bisect(walls, a.left + a.right) != bisect(walls, b.left + b.right)
        if is_walled or _ends_leader(a, b) or (not has_words and _are_two_figures(a, b)):
            groups.append([])
        groups[-1].append(b)
    return [fragment] if len(groups) == 1 else [fragment_of(words) for words in groups]


def _label_end(fragment: Fragment) -> Word | None:
    """Return the last word of a label that a figure follows, at a much wider gap than its own spaces."""
    words = fragment.words
    for at in range(len(words) - 1, 1, -1):
        if not is_number(words[at].text):
            break
        gap, space = words[at].left - words[at - 1].right, words[1].left - words[0].right
        if gap > max(MIN_FIGURE_GAP_EM * fragment.size, MIN_LABEL_GAP_RATIO * space) and not is_number(
            words[at - 1].text
        ):
            return words[at - 1]
    return None


def _ends_leader(a: Word, b: Word) -> bool:
    return (a.text == "." or a.text.endswith("...")) and bool(is_number(b.text))


def _are_two_figures(a: Word, b: Word) -> bool:
    if not (is_number(a.text) and is_number(b.text) and a.text[-1] not in ",-–—" and b.text[0] not in "([±"):
        return False
    is_grouped = a.text.lstrip("-–−+$€£(").isdigit() and b.text[:3].isdigit() and not b.text[3:4].isdigit()
    return (
        len(b.text.strip("-–—")) > 0
        and not is_grouped
        and b.left - a.right > MIN_FIGURE_GAP_EM * a.style.size
    )
