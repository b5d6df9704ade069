"""Give each table of a page the caption that stands beside it."""

from collections.abc import Sequence

from oatmill.layout.lexicon import CAPTION, CAPTION_LABEL, SOURCE, TABLE_CAPTION
from oatmill.model import Element

# A line such as "In thousands" may stand between a caption and its table.
MAX_SUBTITLE_CHARS = 60


def name_tables(elements: Sequence[Element]) -> None:
    """A caption between two tables goes to the nearer, or to the side that the other captions are on."""
    if not any(element.kind == "table" for element in elements):
        return
    for at, element in enumerate(elements):
        if not _may_name_table(element):
            continue
        above = elements[at - 1] if at and _lacks_caption(elements[at - 1]) else None
        below = _table_after(elements[at + 1 : at + 3])
        if above and below:
            is_followed = any(map(_may_name_table, elements[at + 2 : at + 3]))
            below = None if _is_nearer_above(above, element, below, is_followed) else below
        if table := below or above:
            table.caption = element.text


def _may_name_table(element: Element) -> bool:
    text = element.text
    if element.kind == "caption":
        return bool(TABLE_CAPTION.match(text)) or not (CAPTION_LABEL.match(text) or SOURCE.match(text))
    return element.kind in ("heading", "paragraph") and bool(
        TABLE_CAPTION.match(text) and CAPTION.match(text)
    )


def _lacks_caption(element: Element) -> bool:
    return element.kind == "table" and not element.caption


def _table_after(following: Sequence[Element]) -> Element | None:
    for element in following:
        if element.kind == "table":
            return element
        if element.kind != "paragraph" or len(element.text) > MAX_SUBTITLE_CHARS:
            break
    return None


def _is_nearer_above(above: Element, caption: Element, below: Element, otherwise: bool) -> bool:
    if not (above.box and caption.box and below.box):
        return otherwise
    gap_above = caption.box[1] - above.box[1] - above.box[3]
    return abs(gap_above) < abs(below.box[1] - caption.box[1] - caption.box[3])
