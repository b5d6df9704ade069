"""Mark the paragraphs that stand out as headings. The document gives them their levels later."""

from itertools import groupby, pairwise

from oatmill.geometry import union
from oatmill.layout.blocks.lookalikes import (
    ADDRESS_LINES,
    is_remark,
    reads_like_title,
    title_start,
)
from oatmill.layout.blocks.paragraphs import MAX_TITLE_RAG, changes_case, names_firm
from oatmill.layout.blocks.prominence import (
    LARGER_RATIO,
    MAX_GAP_EM,
    MAX_NUMBER_SPACE_EM,
    MAX_WRAP_SPACE_EM,
    is_alike,
    is_heading,
    is_lookalike,
)
from oatmill.layout.blocks.shared_lines import split_off_titles
from oatmill.layout.blocks.underlines import MAX_UNDERLINES, is_banded, is_underlined, top_of
from oatmill.layout.lexicon import (
    DIVISION,
    NAMED_NUMBER,
    SECTION_NUMBER,
    WEAK_MARKER,
)
from oatmill.layout.passage import Passage
from oatmill.layout.tables.wording import carries_on
from oatmill.model import Sheet, Style

MAX_HEADING_LINES = 4
# Between the lines of a paragraph.
MAX_LINE_SPACE_EM = 0.3
# So many like headings in a row are a list.
MIN_SERIES = 4
# A typed page, all in one style, has its title among this many first lines.
MAX_TYPED_TITLE_PLACE = 3
_MAY_HEAD = ("paragraph", "list_item")


def mark_headings(passages: list[Passage], body: Style, sheet: Sheet) -> list[Passage]:
    underlines = sorted(sheet.rulings, key=top_of) if len(sheet.rulings) <= MAX_UNDERLINES else []
    bands = [rect for rect, _ in sheet.shades] if len(sheet.shades) <= MAX_UNDERLINES else []
    passages = split_off_titles(passages, LARGER_RATIO * body.size, MAX_GAP_EM)
    # From the end, so that each knows whether a heading follows it.
    marked: list[Passage] = []
    for at in reversed(range(len(passages))):
        passage, after = passages[at], marked[-1] if marked else None
        if len(passage.lines) <= MAX_HEADING_LINES and passage.kind in _MAY_HEAD and not passage.is_inset:
            if after and after.kind == "heading" and _numbers(passage, after):
                _put_before(passage, after)
                continue
            if underlines and len(passage.lines) == 1:
                passage.is_underlined = is_underlined(passage, underlines)
            # A band counts only behind capitals.
            if bands and passage.text.isupper():
                passage.is_banded = is_banded(passage, bands)
            before = passages[at - 1] if at else None
            if is_heading(passage, before, after, body) and not is_lookalike(
                passage, before, marked[: -ADDRESS_LINES - 2 : -1], body
            ):
                passage.kind, passage.level = "heading", passage.lines[0].style.heading
                if after and after.kind == "heading" and _wraps(passage, after, body):
                    _put_before(passage, after)
                    if after.text.isupper() and is_remark(after.text):
                        after.kind = "paragraph"
                    continue
        marked.append(passage)
    marked.reverse()
    _unmark_series(marked)
    _unmark_last_lines(marked)
    _mark_typed_title(marked, body)
    return marked


def _mark_typed_title(passages: list[Passage], body: Style) -> None:
    """Where all is in one style, the title is the last of the short lines in capitals that open the page."""
    title = None
    for passage in passages[: MAX_TYPED_TITLE_PLACE + 1]:
        if passage.kind != "paragraph" or passage.is_inset:
            return
        if not passage.text.isupper():
            break
        title = passage
    else:
        return
    if (
        title
        and len(title.lines) == 1
        and title.text.replace(" ", "").isalpha()
        and reads_like_title(title.text)
    ):
        is_typed = all(p.kind != "heading" and line.size <= body.size for p in passages for line in p.lines)
        if is_typed and title.lines[0].gap <= MAX_GAP_EM * body.size:
            title.kind = "heading"


def _put_before(passage: Passage, heading: Passage) -> None:
    heading.lines = passage.lines + heading.lines
    heading.left, heading.top, heading.right, heading.bottom = union((passage.rect, heading.rect))
    heading.space_above = passage.space_above


def _wraps(passage: Passage, heading: Passage, body: Style) -> bool:
    """Tell whether two headings are the lines of one, broken by hand or set with open leading."""
    return (
        passage.space_below <= MAX_WRAP_SPACE_EM * heading.size
        and len(passage.lines) + len(heading.lines) <= MAX_HEADING_LINES
        and is_alike(heading, passage)
        and passage.space_below >= -heading.size / 2
        and passage.text[-1] not in ".?"
        and not changes_case(passage.lines[-1], heading.lines[0])
        and _are_aligned(passage, heading)
        and not names_firm(passage.text)
        and not _ends_early(passage, heading, body)
        and not (title_start(heading.text) or WEAK_MARKER.match(heading.text))
    )


def _ends_early(passage: Passage, below: Passage, body: Style) -> bool:
    """Tell whether a line of the body's size, flush left, leaves room for more before a new capital."""
    left, right = passage.column
    return (
        passage.size < LARGER_RATIO * body.size
        and abs(passage.left - below.left) < 1
        and right - passage.right > MAX_TITLE_RAG * (right - left)
        and below.text[0].isupper()
        and not carries_on(passage.text, below.text)
    )


def _are_aligned(passage: Passage, below: Passage) -> bool:
    """Tell whether they are flush on one side or centred, or the second hangs under a number."""
    left, right = below.left - passage.left, below.right - passage.right
    is_aligned = min(abs(left), abs(right), abs(left + right) / 2) < below.size
    return is_aligned or bool(title_start(passage.text)) or passage.lines[-1].gap > 0


def _unmark_series(passages: list[Passage]) -> None:
    """Several like headings with nothing under them are labels, names or the entries of a list."""
    for look, group in groupby(passages, lambda p: p.kind == "heading" and not p.level and p.lines[0].style):
        series = list(group) if look else []
        if _is_series(series):
            for passage in series:
                passage.kind = "list_item" if WEAK_MARKER.match(passage.text) else "paragraph"


def _is_series(headings: list[Passage]) -> bool:
    """A firm's name, a title, a note's number and a subject may well open a page together."""
    return (
        len(headings) >= MIN_SERIES
        and not (len(headings) == MIN_SERIES and names_firm(headings[0].text))
        and not all(SECTION_NUMBER.match(p.text) for p in headings[-2:])
        and not 0 < sum(bool(NAMED_NUMBER.match(p.text)) for p in headings) < MIN_SERIES - 1
    )


def _unmark_last_lines(passages: list[Passage]) -> None:
    """What follows a paragraph in its type with no space is its end, as a country is an address's."""
    for before, passage in pairwise(passages):
        if (
            passage.kind == "heading"
            and before.kind == "paragraph"
            and passage.space_above < MAX_LINE_SPACE_EM * passage.size
            and is_alike(before, passage)
            and abs(before.left - passage.left) < passage.size
            and not (passage.level or title_start(passage.text))
        ):
            passage.kind = "paragraph"


def _numbers(passage: Passage, heading: Passage) -> bool:
    """Tell whether it is a heading's number, set above or before it, as "Chapter 2" often is."""
    if passage.right < heading.left and abs(passage.bottom - heading.lines[0].bottom) < 1:
        number = NAMED_NUMBER.match(f"{passage.text} {heading.text}")
        return number is not None and number.end() == len(passage.text) + 1
    reach = MAX_NUMBER_SPACE_EM * heading.size
    return passage.space_below < reach and DIVISION.fullmatch(passage.text) is not None
