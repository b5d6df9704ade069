"""Finish a document in two passes: one learns its habits, and one applies them page by page."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from oatmill.geometry import PER_MILLE
from oatmill.layout.document.broken_words import mend_broken_words
from oatmill.layout.document.captions import name_tables
from oatmill.layout.document.continued_tables import link_continued_tables
from oatmill.layout.document.furniture import Furniture
from oatmill.layout.document.hyphens import Spelling
from oatmill.layout.document.levels import Levels, Trail
from oatmill.layout.document.normalize import LineJoiner
from oatmill.model import FURNITURE, Cell, Element, Line, OutlineEntry, Section
from oatmill.options import Options

# `strip_footers` drops the lines whose middle is in the bottom 6% of the page.
FOOTER_START = 0.94 * PER_MILLE


class Finisher:
    def __init__(
        self, drafts: Iterable[Section], outline: list[OutlineEntry], options: Options, is_laid_out: bool
    ) -> None:
        """A document that was not laid out states its own structure, and only has its lines joined."""
        self._options, self._is_laid_out = options, is_laid_out
        self._furniture, self._levels = Furniture(), Levels(outline)
        spelling = self._spelling = Spelling() if self._is_laid_out and options.normalization else None
        self._joiner = LineJoiner(options.normalization, spelling)
        for section in drafts if self._is_laid_out else ():
            self._furniture.learn(section)
            self._levels.learn(section)
            if spelling:
                spelling.learn([line.text for element in section.elements for line in element.lines])
        self._levels.settle()

    def finish(self, drafts: Iterable[Section]) -> Iterator[Section]:
        """The drafts are changed in place."""
        sections = link_continued_tables(self._labelled(drafts)) if self._is_laid_out else drafts
        if self._options.strip_furniture or self._options.strip_footers:
            sections = map(self._stripped, sections)
        for section in mend_broken_words(sections, self._spelling) if self._spelling else sections:
            for element in section.elements:
                self._fill_in(element)
            section.elements = [element for element in section.elements if element.text.strip()]
            name_tables(section.elements)
            yield section

    def _labelled(self, drafts: Iterable[Section]) -> Iterator[Section]:
        trail = Trail()
        for section in drafts:
            self._furniture.label(section, self._levels.body_size)
            self._levels.label(section, trail)
            yield section

    def _stripped(self, section: Section) -> Section:
        if self._options.strip_furniture:
            section.elements = [element for element in section.elements if element.kind not in FURNITURE]
        if self._options.strip_footers:
            section.elements = [element for element in section.elements if _cut_off_footer(element)]
        return section

    def _fill_in(self, element: Element) -> None:
        if not element.cells:
            self._joiner.join(element, element.kind)
            return
        self._joiner.join_cells(element.cells)
        rows = groupby(element.cells, attrgetter("row"))
        element.text = "\n".join(["\t".join([cell.text for cell in cells]) for _, cells in rows])


def _cut_off_footer(element: Element) -> bool:
    """Tell whether anything is left. A DOCX has no places, but says what its footers are."""
    if element.box is None:
        return element.kind not in ("footer", "page_number")
    x, y, width, height = element.box
    if y + height > FOOTER_START:
        owners: list[Element | Cell] = [element, *element.cells]
        for owner in owners:
            _drop_low_lines(owner)
        last_row = max((cell.row for cell in element.cells if cell.lines), default=-1)
        element.cells = [cell for cell in element.cells if cell.row <= last_row]
        for cell in element.cells:
            cell.row_span = min(cell.row_span, last_row + 1 - cell.row)
        element.box = (x, y, width, max(int(FOOTER_START) - y, 0))
    return bool(element.lines or element.cells)


def _drop_low_lines(owner: Element | Cell) -> None:
    kept: list[Line] = []
    offset = 0
    for line in owner.lines:
        length = len(line.text) + 1
        if line.box is None or line.box[1] + line.box[3] / 2 < FOOTER_START:
            kept.append(line)
            offset += length
            continue
        for link in owner.links:
            link.start, link.end = (
                max(at - length, offset) if at > offset else at for at in (link.start, link.end)
            )
    owner.lines = kept
