"""Lay out one page: from its words to its elements, in reading order."""

from collections.abc import Sequence

from msgspec import Struct

from oatmill.geometry import Rect, transform
from oatmill.layout.blocks.headings import mark_headings
from oatmill.layout.blocks.paragraphs import flows_to_passages
from oatmill.layout.blocks.roles import (
    mark_continuations,
    move_asides_after,
    move_footnotes_last,
    nest_list_items,
    unmark_asterisk_notes,
    without_bare_figures,
)
from oatmill.layout.blocks.tagged_items import mark_tagged_items
from oatmill.layout.blocks.to_elements import to_blocks, to_elements
from oatmill.layout.order.columns import into_flows
from oatmill.layout.order.dividers import dividers_of
from oatmill.layout.order.gutters import DrawingOrder
from oatmill.layout.passage import MIN_BODY_LETTERS, FlowItem, Passage, body_style
from oatmill.layout.regions.figures import split_off_figures
from oatmill.layout.regions.icons import split_off_icons
from oatmill.layout.regions.line_numbers import split_off_line_numbers
from oatmill.layout.regions.listings import split_off_listings
from oatmill.layout.regions.margins import split_off_running
from oatmill.layout.regions.mastheads import split_off_mastheads
from oatmill.layout.regions.rotated import rotated_kind, upright_sheets
from oatmill.layout.regions.side_notes import split_off_side_notes
from oatmill.layout.regions.turned_cells import turned_cells
from oatmill.layout.regions.watermarks import split_off_watermarks
from oatmill.layout.tables import split_off_tables
from oatmill.layout.text.check_boxes import has_check_boxes, with_boxes_before_labels
from oatmill.layout.text.dots import attach_leaders, has_lone_dots, with_amounts_joined
from oatmill.layout.text.fragments import Fragment, words_to_fragments
from oatmill.layout.text.markers import attach_markers, mark_drawn_bullets
from oatmill.model import FURNITURE, Block, Element, Sheet, Style, Word


class Arrangement(Struct):
    elements: list[Element]
    has_columns: bool
    blocks: list[Block]


class PageLayout(Struct):
    """All of a page in reading order, and what the steps found on the way, which `make inspect` draws."""

    passages: list[Passage]
    has_columns: bool
    fragments: list[Fragment]  # the upright ones
    figures: list[Passage]
    flows: list[list[FlowItem]]


def arrange(sheet: Sheet, multicolumn: bool, unit: str | None, word_boxes: bool = False) -> Arrangement:
    """Lay out a sheet. With a `unit` of word, line or paragraph, make the record's blocks too."""
    layout = lay_out(sheet, multicolumn)
    blocks = list(to_blocks(layout.passages, sheet, unit)) if unit else []
    return Arrangement(to_elements(layout.passages, sheet, word_boxes), layout.has_columns, blocks)


def lay_out(sheet: Sheet, multicolumn: bool) -> PageLayout:
    turned = [word for word in sheet.words if word.style.angle]
    upright = [word for word in sheet.words if not word.style.angle] if turned else sheet.words
    upright, all_fragments, is_form = _words_and_fragments(upright, sheet)
    watermarks, fragments = split_off_watermarks(all_fragments)
    line_numbers, fragments = split_off_line_numbers(fragments, sheet)
    listings, listing_numbers, fragments = split_off_listings(fragments, sheet)
    mastheads, fragments = split_off_mastheads(fragments, sheet)
    notes, fragments = split_off_side_notes(fragments, sheet) if is_form else ([], fragments)
    boxes = {box.as_inset(): box for box in mastheads + notes}
    insets, prose, turned = _split_off_tables_with_turned_cells(
        fragments, turned, sheet, [masthead.rect for masthead in mastheads]
    )
    insets += [*listings, *boxes]
    body = body_style(prose if sum([len(f.text) for f in prose]) >= 2 * MIN_BODY_LETTERS else fragments)
    heads, prose, feet = split_off_running(prose, sheet, body, insets)
    figures, prose = split_off_figures(prose, sheet, body, [table.rect for table in insets])
    icons, prose = split_off_icons(prose, body)
    prose = attach_markers(prose)
    mark_drawn_bullets(prose, sheet)
    if sheet.tags:
        mark_tagged_items(prose, sheet.tags)
    asides = _rotated_passages(sheet, turned, prose, body) if turned else []
    asides += [
        Passage("picture", [], *p.rect, is_inset=True, picture=p) for p in sheet.pictures if p.text.strip()
    ]

    items: list[FlowItem] = [
        *prose,
        *insets,
        *figures,
        *icons,
        *(p for p in asides if p.kind not in FURNITURE),
    ]
    order = DrawingOrder(upright)
    flows, has_columns = into_flows(items, order, body.size, dividers_of(sheet, body.size))
    text = flows_to_passages(flows if multicolumn else [items])
    for inset, box in boxes.items():
        at = text.index(inset)
        text[at : at + 1] = box.passages(order, body.size)
    text = _label(text, body, sheet)
    stamps = [*watermarks, *(aside for aside in asides if aside.kind in FURNITURE)]
    passages = [*heads, *text, *feet, *line_numbers, *listing_numbers, *stamps]
    return PageLayout(passages, has_columns, all_fragments, figures, flows)


def _words_and_fragments(words: list[Word], sheet: Sheet) -> tuple[list[Word], list[Fragment], bool]:
    """Return both with a form's check boxes and dots in their places, and whether there were any."""
    fragments = words_to_fragments(words)
    has_boxes, has_dots = has_check_boxes(fragments), has_lone_dots(fragments)
    mended = with_boxes_before_labels(words, sheet.rulings) if has_boxes else words
    mended = with_amounts_joined(mended) if has_dots else mended
    if mended is not words:
        fragments = words_to_fragments(mended)
    return mended, attach_leaders(fragments) if has_dots else fragments, has_boxes or has_dots


def _label(passages: list[Passage], body: Style, sheet: Sheet) -> list[Passage]:
    passages = mark_headings(move_footnotes_last(passages, body, sheet), body, sheet)
    passages = without_bare_figures(passages)
    move_asides_after(passages)
    unmark_asterisk_notes(passages)
    nest_list_items(passages)
    mark_continuations(passages)
    return passages


def _split_off_tables(
    fragments: list[Fragment], sheet: Sheet, mastheads: Sequence[Rect] = ()
) -> tuple[list[Passage], list[Fragment]]:
    tables, prose = split_off_tables(fragments, sheet, mastheads) if fragments else ([], [])
    return [Passage("table", [], *table.rect, is_inset=True, table=table) for table in tables], prose


def _split_off_tables_with_turned_cells(
    fragments: list[Fragment], turned: list[Word], sheet: Sheet, mastheads: Sequence[Rect]
) -> tuple[list[Passage], list[Fragment], list[Word]]:
    """Return the tables, and the fragments and turned words that are in none."""
    tables, prose = _split_off_tables(fragments, sheet, mastheads)
    if cells := 0 < 2 * len(turned) < len(sheet.words) and turned_cells(sheet, turned, fragments):
        taken = {id(word) for cell in cells for word in cell.words}
        others = [fragment for fragment in fragments if id(fragment.words[0]) not in taken]
        fuller, rest = _split_off_tables([*others, *cells], sheet, mastheads)
        # The turned cells must all find a place, and cost no upright text its own.
        if set(rest) <= set(prose):
            return fuller, rest, [word for word in turned if id(word) not in taken]
    return tables, prose, turned


def _rotated_passages(sheet: Sheet, words: list[Word], prose: list[Fragment], body: Style) -> list[Passage]:
    """Laid out on a sheet of their own, and then placed on this one as insets."""
    text = (min((f.left for f in prose), default=0.0), max((f.right for f in prose), default=sheet.width))
    passages = []
    for level, back, angle in upright_sheets(sheet, words):
        fragments = words_to_fragments(level.words)
        tables, fragments = _split_off_tables(fragments, level) if level.rulings else ([], fragments)
        flows, _ = into_flows([*fragments, *tables], DrawingOrder(level.words), body.size)
        for passage in flows_to_passages(flows):
            passage.left, passage.top, passage.right, passage.bottom = transform(passage.rect, back)
            passage.is_inset, passage.to_per_mille = True, level.to_per_mille
            passage.kind = rotated_kind(passage, angle, sheet, body, text)
            passages.append(passage)
    return passages
