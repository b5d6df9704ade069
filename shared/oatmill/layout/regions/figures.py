"""Find pictures and drawings, and the labels that belong to them and not to the text."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter

from oatmill.geometry import Rect, area, holds_centre, union
from oatmill.layout.lexicon import BULLET, CAPTION, NAMED_NUMBER, SECTION_NUMBER, SOURCE
from oatmill.layout.passage import Passage
from oatmill.layout.text.fragments import Fragment, joined, rows_of
from oatmill.layout.text.scripts import UNSPACED
from oatmill.model import Sheet, Style

# What covers more of the page is a background or a scan.
MAX_FIGURE_SHARE = 0.6
# What is smaller either way is an icon, a formula or an ornament.
MIN_FIGURE_EM = 3.5
# Fewer shapes make a frame or a shaded box.
MIN_SHAPES = 6
MIN_BARS = 3
MAX_RULING_PT = 2.5
# Bars and other parts of one drawing lie within this of each other.
MAX_SHAPE_GAP_EM = 1.0
# Axis labels and legends lie within this of the drawing, or of other labels.
LABEL_REACH_EM = 1.6
LABEL_RINGS = 3
MAX_LABEL_WORDS, MAX_LABEL_LETTERS = 6, 40
MIN_WRAPPED_WORDS = 3
# Outside the drawing, words in the body's own size are text.
MAX_AXIS_SIZE_RATIO = 0.95
MAX_LABEL_SIZE_RATIO, MAX_TITLE_SIZE_RATIO = 1.25, 1.6
# A drawing with more of its text in long lines is a decorated box of prose.
MAX_PROSE_SHARE = 0.35
# A frame or a panel holds this many items of a list, or lines of several words at the body's size.
MIN_PANEL_ITEMS, MIN_PANEL_LINES = 3, 8
# A shape that spans this share of a panel, either way, is the panel itself.
MAX_PART_SHARE = 0.8
# A page with more is a mosaic, whose pieces tell nothing about the order of its text.
MAX_FIGURES = 40

# Its bounds, and those of its shapes.
_Drawing = tuple[Rect, list[Rect]]


def split_off_figures(
    fragments: list[Fragment], sheet: Sheet, body: Style, tables: list[Rect]
) -> tuple[list[Passage], list[Fragment]]:
    """Return each figure with its labels, row by row, and the fragments that are in none."""
    # Rulings alone draw no figure.
    if not (sheet.pictures or sheet.curves or sheet.shades):
        return [], fragments
    largest, least = MAX_FIGURE_SHARE * sheet.width * sheet.height, MIN_FIGURE_EM * body.size
    pictures = [picture.rect for picture in sheet.pictures if area(picture.rect) < largest]
    reach = MAX_SHAPE_GAP_EM * body.size
    drawings = list(
        _within_panels(
            list(_drawings(_paths(sheet, tables, reach, largest), sheet, reach)), fragments, sheet, body
        )
    )
    rects = [*map(union, _clusters(pictures, 0.0)), *drawings]
    rects = [r for r in rects if r[2] - r[0] >= least and r[3] - r[1] >= least and area(r) < largest]
    if not rects or len(rects) > MAX_FIGURES:
        return [], fragments
    figures: list[Passage] = []
    by_height = sorted(fragments, key=_middle)
    for rect in sorted(rects, key=area, reverse=True):
        if any(holds_centre(other, rect) for other in (*tables, *(figure.rect for figure in figures))):
            continue
        labels = _labels(rect, by_height, body, rect in drawings)
        if labels is not None:
            whole = union([rect, *(label.rect for label in labels)])
            figures.append(Passage("paragraph", list(map(joined, rows_of(labels))), *whole, is_inset=True))
            taken = set(labels)
            by_height = [fragment for fragment in by_height if fragment not in taken]
    left = set(by_height)
    return figures, [fragment for fragment in fragments if fragment in left]


def _middle(fragment: Fragment) -> float:
    return (fragment.top + fragment.bottom) / 2


def _paths(sheet: Sheet, tables: list[Rect], reach: float, largest: float) -> list[Rect]:
    if (len(sheet.shades) < MIN_BARS and not sheet.curves) or len(tables) > MAX_FIGURES:
        return []
    paths = [*sheet.rulings, *sheet.curves, *[rect for rect, _ in sheet.shades]]
    for left, top, right, bottom in tables:
        left, top, right, bottom = left - reach, top - reach, right + reach, bottom + reach
        paths = [p for p in paths if p[1] < top or p[3] > bottom or p[0] < left or p[2] > right]
    return [p for p in paths if (p[2] - p[0]) * (p[3] - p[1]) < largest]


def _within_panels(
    drawings: list[_Drawing], fragments: list[Fragment], sheet: Sheet, body: Style
) -> Iterator[Rect]:
    """Yield the drawings, and in place of a frame or a panel of text, those that it holds."""
    for rect, parts in drawings:
        if len(drawings) <= MAX_FIGURES and _is_panel(rect, fragments, body):
            width, height = MAX_PART_SHARE * (rect[2] - rect[0]), MAX_PART_SHARE * (rect[3] - rect[1])
            inner = [p for p in parts if p[2] - p[0] < width and p[3] - p[1] < height]
            for own, _ in islice(_drawings(inner, sheet, MAX_SHAPE_GAP_EM * body.size), MAX_FIGURES):
                if not _is_panel(own, fragments, body):
                    yield own
        else:
            yield rect


def _drawings(paths: list[Rect], sheet: Sheet, reach: float) -> Iterator[_Drawing]:
    if len(paths) < MIN_SHAPES:
        return
    plots = {p for p in sheet.curves if p[2] - p[0] > reach and p[3] - p[1] > reach}
    for parts in _clusters(paths, reach):
        if len(parts) >= MIN_SHAPES:
            shapes = [p for p in parts if p[2] - p[0] > MAX_RULING_PT and p[3] - p[1] > MAX_RULING_PT]
            # Shading behind lines of text makes shapes that are all equally wide.
            bars = max(len({round(p[2] - p[0]) for p in shapes}), len({round(p[0]) for p in shapes}))
            if bars >= MIN_BARS or any(p in plots for p in shapes):
                yield union(parts), parts


def _clusters(rects: list[Rect], reach: float) -> Iterator[list[Rect]]:
    """Yield groups that white space parts: down the page, across it, and down again."""
    for band in _runs(rects, 1, reach):
        for column in _runs(band, 0, 2 * reach):
            yield from _runs(column, 1, reach) if len(column) < len(band) else [column]


def _runs(rects: list[Rect], axis: int, reach: float) -> list[list[Rect]]:
    if len(rects) == 1:
        return [rects]
    runs: list[list[Rect]] = []
    end = float("-inf")
    for rect in sorted(rects, key=itemgetter(axis)):
        if rect[axis] > end + reach or not runs:
            runs.append([rect])
        else:
            runs[-1].append(rect)
        if rect[axis + 2] > end:
            end = rect[axis + 2]
    return runs


def _labels(rect: Rect, by_height: list[Fragment], body: Style, is_drawn: bool) -> list[Fragment] | None:
    """Return a figure's labels, or None if what lies on it is running text or a title."""
    left, top, right, bottom = rect
    level = by_height[bisect_left(by_height, top, key=_middle) : bisect_right(by_height, bottom, key=_middle)]
    inside = [f for f in level if left <= (f.left + f.right) / 2 <= right]
    # A chart's own title may be larger than its labels, though never as large as a page's.
    largest = body.size * (MAX_TITLE_SIZE_RATIO if len(inside) >= MIN_SHAPES else MAX_LABEL_SIZE_RATIO)
    prose = sum(len(f.text) for f in inside if _is_prose(f) or f.size > largest or _names_section(f))
    if prose > MAX_PROSE_SHARE * sum(len(f.text) for f in inside) or any(
        CAPTION.match(f.text) for f in inside[1:-1]
    ):
        return None
    labels = [f for f in inside if f.size <= largest and not (CAPTION.match(f.text) or SOURCE.match(f.text))]
    reach, taken = LABEL_REACH_EM * body.size, set(inside)
    # A bare picture holds its own labels. Around a drawing lie its axes' numbers, then titles and legends.
    for _ in range(LABEL_RINGS if is_drawn or len(labels) > 2 else 0):
        start, end = (
            bisect_left(by_height, top - reach, key=_middle),
            bisect_right(by_height, bottom + reach, key=_middle),
        )
        near = [
            f
            for f in by_height[start:end]
            if f.right > left - reach and f.left < right + reach and f not in taken
        ]
        found = [f for f in near if _is_axis_label(f, body)]
        if 0 < len(found) < len(near):
            found = _clear_of(found, set(near).difference(found))
        if not found:
            break
        labels += found
        taken.update(found)
        left, top, right, bottom = union([(left, top, right, bottom), *(f.rect for f in found)])
    return labels


def _is_panel(rect: Rect, fragments: list[Fragment], body: Style) -> bool:
    """Tell whether the shapes only frame or shade text, whose lines begin under each other."""
    inside = [f for f in fragments if len(f.words) >= MIN_WRAPPED_WORDS and holds_centre(rect, f.rect)]
    if (
        len([f for f in inside if len(f.words) > MIN_WRAPPED_WORDS and BULLET.match(f.text)])
        >= MIN_PANEL_ITEMS
    ):
        return True
    lines = [f for f in inside if f.size >= MAX_AXIS_SIZE_RATIO * body.size]
    starts = Counter(round(f.left) for f in lines if any(map(str.isalpha, f.text)))
    return sum(count for count in starts.values() if count > 1) >= MIN_PANEL_LINES


def _is_prose(fragment: Fragment) -> bool:
    """Tell whether it is a long line, or a short one that goes on with a sentence."""
    words, text = fragment.words, fragment.text
    if len(words) < MIN_WRAPPED_WORDS:
        return len(text) > MAX_LABEL_LETTERS or (
            len(text) > MAX_LABEL_LETTERS / 2 and UNSPACED.match(text) is not None
        )
    lower = sum([word.text.islower() and len(word.text) > 1 for word in words])
    return lower > MAX_LABEL_WORDS / 2 if len(words) > MAX_LABEL_WORDS else lower == len(words)


def _names_section(fragment: Fragment) -> bool:
    return fragment.bold and NAMED_NUMBER.match(fragment.text) is not None


def _is_axis_label(fragment: Fragment, body: Style) -> bool:
    text = fragment.text
    if not any(map(str.isalpha, text)):
        return True
    return (
        fragment.size < MAX_AXIS_SIZE_RATIO * body.size
        and len(fragment.words) <= MAX_LABEL_WORDS
        and not (CAPTION.match(text) or SOURCE.match(text) or SECTION_NUMBER.match(text) or text[-1] == ".")
    )


def _clear_of(labels: list[Fragment], text: set[Fragment]) -> list[Fragment]:
    """Keep the labels that are not a short line of a caption or of a paragraph."""
    alike = {(f.size, round(f.top / f.size) + step) for f in text for step in (-1, 0, 1, 2)}
    return [f for f in labels if (f.size, round(f.top / f.size)) not in alike]
