"""Turn passages into what the engine keeps of them: draft elements, and the record's blocks."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain
from math import floor
from statistics import fmean

from oatmill.geometry import PER_MILLE, Box, Matrix, to_box, union
from oatmill.layout.blocks.code import spaced_lines
from oatmill.layout.passage import Passage
from oatmill.layout.tables import Table
from oatmill.layout.text.bidi import in_logical_order
from oatmill.layout.text.fragments import Fragment, words_to_fragments
from oatmill.layout.text.lines import lines_of
from oatmill.layout.text.scripts import needs_no_space
from oatmill.layout.text.strikes import strikes_in
from oatmill.model import Area, Block, Cell, Element, Line, Link, Sheet, Word, WordBox

# Python compares two floats faster than a float and an integer.
_SIDE = float(PER_MILLE)
# Links are looked for this far above and below a line's middle: none is taller.
MAX_LINK_HEIGHT_PT = 60.0
# Between the two parts of a link that wraps: the end of the line, and a dot at which it broke.
MAX_LINK_GAP = 2
# A table's last rows may spill onto the top of a page, under its letterhead. In thousandths of the height.
MAX_STRAY_ROW_TOP = 300
# An item's text begins with its marker, even where the page has a shape in its place.
DRAWN_BULLET = "\u2022 "


def to_elements(passages: list[Passage], sheet: Sheet, word_boxes: bool) -> list[Element]:
    make_lines = _lines_with_words if word_boxes else _lines
    links = sorted(sheet.links, key=_link_top)
    elements: list[Element] = []
    bulleted: list[Element] = []
    lines: list[Fragment] = []
    for passage in passages:
        matrix = passage.to_per_mille or sheet.to_per_mille
        boxed = make_lines(passage.lines, matrix)
        # Most passages are one line, whose box is theirs.
        is_one_line = len(boxed) == 1 and not passage.is_inset
        box = (is_one_line and boxed[0].box) or to_box(passage.rect, sheet.to_per_mille)
        if passage.picture:
            elements.append(
                Element("picture", sheet.number, box=box, lines=_picture_lines(passage.picture, box))
            )
        elif passage.table:
            own = [] if passage.to_per_mille else links
            cells = _cells(passage.table, matrix, own, word_boxes)
            for cell, made in zip(passage.table.cells, cells, strict=True) if sheet.has_strikes else ():
                made.links += strikes_in(lines_of(cell.fragments), made.lines)
            elements.append(
                Element("table", sheet.number, box=box, cells=cells, bold=passage.table.starts_bold)
            )
        elif passage.continues:
            element, lines = elements[-1], lines + passage.lines
            element.lines += boxed
            element.box, element.links = _around(element.box or box, box), _links(lines, links)
            if sheet.has_strikes:
                element.links += strikes_in(lines, element.lines)
        else:
            lines = passage.lines
            element = Element(passage.kind, sheet.number, "", box, boxed)
            if passage.kind in ("list_item", "heading"):
                element.level = passage.level
            if not passage.is_inset:
                element.font_size = passage.size if passage.kind == "heading" else lines[0].size
                element.bold = lines[0].bold and lines[-1].bold
            if passage.kind == "code":
                element.lines = spaced_lines(lines, element.lines)
            elif links and not passage.to_per_mille:
                element.links = _links(lines, links)
            if sheet.has_strikes:
                element.links += strikes_in(lines, element.lines)
            if lines[0].gap > lines[0].size and box[1] < MAX_STRAY_ROW_TOP and passage.kind == "paragraph":
                _keep_fragments(element, lines, matrix)
            elements.append(element)
            if passage.kind == "list_item" and lines[0].has_drawn_bullet:
                bulleted.append(element)
    for element in bulleted:
        _write_out_bullet(element)
    return elements


def _keep_fragments(element: Element, lines: list[Fragment], matrix: Matrix) -> None:
    for made, line in zip(element.lines, lines, strict=True):
        made.fragments = tuple(
            WordBox(f.text, to_box(f.rect, matrix)) for f in words_to_fragments(line.words)
        )


def _write_out_bullet(element: Element) -> None:
    element.lines[0].text = DRAWN_BULLET + element.lines[0].text
    for link in element.links:
        link.start, link.end = link.start + len(DRAWN_BULLET), link.end + len(DRAWN_BULLET)


def to_blocks(passages: list[Passage], sheet: Sheet, unit: str) -> Iterator[Block]:
    """A table gives its cells, as if each were a paragraph."""
    for passage in passages:
        matrix = passage.to_per_mille or sheet.to_per_mille
        if picture := passage.picture:
            yield picture.text, to_box(picture.rect, matrix), picture.confidence
        for lines in (
            [lines_of(cell.fragments) for cell in passage.table.cells] if passage.table else [passage.lines]
        ):
            if unit == "word":
                words = [word for line in lines for word in in_logical_order(line.words)]
                yield from (_block(word.text, [word], matrix) for word in words)
            elif unit == "line":
                yield from (_block(line.text, line.words, matrix) for line in lines)
            elif lines:
                yield _block(_text(lines), [word for line in lines for word in line.words], matrix)


def _text(lines: list[Fragment]) -> str:
    pieces = [lines[0].text]
    for line in lines[1:]:
        pieces.append(line.text if needs_no_space(pieces[-1], line.text) else " " + line.text)
    return "".join(pieces)


def _block(text: str, words: Sequence[Word], to_per_mille: Matrix) -> Block:
    scores = [word.confidence for word in words if word.confidence is not None]
    return text, to_box(union(word.rect for word in words), to_per_mille), fmean(scores) if scores else None


def _lines(lines: list[Fragment], matrix: Matrix) -> list[Line]:
    a, b, c, d, e, f = matrix
    is_scaling = not (b or c) and a > 0 and d > 0
    boxed = []
    # `to_box` written out for the usual page: this runs for every line and cell.
    for line in lines:
        left, right = a * line.left + e, a * line.right + e
        top, bottom = d * line.top + f, d * line.bottom + f
        if is_scaling and 0.0 <= left <= right <= _SIDE and 0.0 <= top <= bottom <= _SIDE:
            x, y = floor(left), floor(top)
            boxed.append(Line(line.text, (x, y, floor(right) - x, floor(bottom) - y)))
        else:
            boxed.append(Line(line.text, to_box(line.rect, matrix)))
    return boxed


def _picture_lines(picture: Area, box: Box) -> list[Line]:
    return [Line(text, box) for text in map(str.strip, picture.text.splitlines()) if text]


def _lines_with_words(lines: list[Fragment], matrix: Matrix) -> list[Line]:
    boxed = _lines(lines, matrix)
    for line, fragment in zip(boxed, lines, strict=True):
        words = in_logical_order(fragment.words)
        line.words = tuple(WordBox(word.text, to_box(word.rect, matrix), word.confidence) for word in words)
    return boxed


def _cells(table: Table, matrix: Matrix, links: list[Area], word_boxes: bool) -> list[Cell]:
    make_lines = _lines_with_words if word_boxes else _lines
    lines = [lines_of(c.fragments) if len(c.fragments) > 1 else c.fragments for c in table.cells]
    # Boxed in one go, since most cells have a single line.
    boxed = make_lines(list(chain.from_iterable(lines)), matrix)
    cells, end = [], 0
    for cell, own in zip(table.cells, lines, strict=True):
        start, end = end, end + len(own)
        made = Cell(cell.row, cell.column, "", boxed[start:end], cell.row_span, cell.column_span, cell.header)
        if links:
            made.links = _links(own, links)
        if word_boxes:
            made.box = to_box(table.rect_of(cell), matrix)
        cells.append(made)
    return cells


def _around(a: Box, b: Box) -> Box:
    x, y = min(a[0], b[0]), min(a[1], b[1])
    return (x, y, max(a[0] + a[2], b[0] + b[2]) - x, max(a[1] + a[3], b[1] + b[3]) - y)


def _link_top(link: Area) -> float:
    return link.rect[1]


def _links(lines: list[Fragment], areas: list[Area]) -> list[Link]:
    """`areas` are sorted by their tops. A link that wraps is one link."""
    links: list[Link] = []
    offset = 0
    for line in lines if areas else ():
        middle = (line.top + line.bottom) / 2
        first = bisect_left(areas, middle - MAX_LINK_HEIGHT_PT, key=_link_top)
        level = [a for a in areas[first : bisect_right(areas, middle, key=_link_top)] if a.rect[3] >= middle]
        for start, end, url in sorted(_covered(line, level)) if level else ():
            if links and links[-1].url == url and offset + start <= links[-1].end + MAX_LINK_GAP:
                links[-1].end = max(offset + end, links[-1].end)
            elif not links or offset + start >= links[-1].end:
                links.append(Link(offset + start, offset + end, url))
        offset += len(line.text) + 1
    return links


def _covered(line: Fragment, areas: list[Area]) -> Iterator[tuple[int, int, str]]:
    """For each link, yield where the words that lie mostly under it stand in the line's text."""
    areas = [area for area in areas if area.rect[0] < line.right and area.rect[2] > line.left]
    if not areas:
        return
    starts, at = {}, 0
    for word in line.words if line.text.isascii() else in_logical_order(line.words):
        starts[id(word)] = at = max(line.text.find(word.text, at), 0)
        at += len(word.text)
    rights = [word.right for word in line.words]
    for area in areas:
        left, _, right, _ = area.rect
        spans = [
            (starts[id(word)], starts[id(word)] + len(word.text))
            for word in line.words[bisect_left(rights, left) : bisect_left(rights, right) + 1]
            if 2 * (min(right, word.right) - max(left, word.left))
            >= min(word.right - word.left, right - left)
        ]
        start, end = _without_punctuation(line.text, min(spans)[0], max(spans)[1]) if spans else (0, 0)
        if start < end:
            yield start, end, area.text


def _without_punctuation(text: str, start: int, end: int) -> tuple[int, int]:
    """A stop or a bracket is part of the word beside it, but not of its link."""
    words = text[start:end].rstrip(".,;:")
    if words.endswith(")") and "(" not in words[1:]:
        words = words[:-1]
    return start + (words.startswith("(") and ")" not in words), start + len(words)
