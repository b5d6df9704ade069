"""Mark footnotes, nest list items, and join a paragraph that runs over two columns."""

from itertools import pairwise
from math import inf

from oatmill.layout.lexicon import MIN_PROSE_LINE_LETTERS, NOTE_MARK, SOURCE
from oatmill.layout.passage import Passage
from oatmill.layout.text.scripts import ends_sentence, runs_right_to_left
from oatmill.model import Sheet, Style

MAX_FOOTNOTE_SIZE_RATIO = 0.93
# The last footnote of a column ends below this share of the page's height.
MIN_FOOTNOTE_DEPTH = 0.7
MIN_FOOTNOTE_SPACE_EM = 0.5
MIN_NESTING_EM = 0.8
MAX_LIST_LEVEL = 6
# A box beside the text has a few paragraphs, and the lines that pass it are as close as any.
MAX_ASIDE_PASSAGES, MAX_LINE_SPACE_EM = 12, 0.7
# Of its column's width, for a line that ended only for want of room.
MIN_FULL_SHARE = 0.9


def move_footnotes_last(passages: list[Passage], body: Style, sheet: Sheet) -> list[Passage]:
    """Small type at the foot of a column, from its first mark on, would else break a sentence."""
    run: list[Passage] = []
    above: Passage | None = None
    for passage in passages:
        is_small = not passage.is_inset and passage.lines[0].size <= MAX_FOOTNOTE_SIZE_RATIO * body.size
        if is_small and passage.kind != "caption":
            run.append(passage)
        else:
            run, above = [], passage
        if passage.space_below == inf:
            # Columns may end high up, above a table; what stands under a table is its own notes.
            is_narrow = passage.column[1] - passage.column[0] < sheet.width / 2
            ends_column = is_narrow and above is not None and not above.is_inset and len(above.lines) > 1
            if run and (ends_column or passage.bottom > MIN_FOOTNOTE_DEPTH * sheet.height):
                _mark_notes(run)
            run, above = [], None
    return sorted(passages, key=lambda passage: passage.kind == "footnote")


def _mark_notes(run: list[Passage]) -> None:
    marked = [at for at, passage in enumerate(run) if NOTE_MARK.match(passage.lines[0].text)]
    # Small type that follows a heading closely is its text, or a list.
    if not marked or run[0].space_above < MIN_FOOTNOTE_SPACE_EM * run[0].size:
        return
    start = marked[0]
    # A note may run over from the page before.
    if start == 1 and run[0].lines[0].size == run[1].lines[0].size and not SOURCE.match(run[0].text):
        start = 0 if run[0].space_above > run[0].space_below and ends_sentence(run[0].text) else 1
    for passage in run[start:]:
        passage.kind = "footnote"


def unmark_asterisk_notes(passages: list[Passage]) -> None:
    """A page's only item with an asterisk is a note, and needs its mark to show what it refers to."""
    starred = [p for p in passages if p.kind == "list_item" and p.lines[0].text[0] == "*"]
    if len(starred) == 1 and not starred[0].lines[0].has_drawn_bullet:
        starred[0].kind = "paragraph"


def without_bare_figures(passages: list[Passage]) -> list[Passage]:
    """A figure without words has parted the text around it, and has nothing more to give."""
    for figure, passage in pairwise(passages):
        if not (figure.lines or figure.table or figure.picture):
            passage.space_above = inf
    return [passage for passage in passages if passage.lines or passage.table or passage.picture]


def move_asides_after(passages: list[Passage]) -> None:
    """Text that flows round a box goes on beneath it: the box is read after that paragraph."""
    for at, passage in enumerate(passages):
        if passage.space_above == inf and passage.kind == "paragraph" and not passage.is_inset:
            for before in range(at - 2, max(at - MAX_ASIDE_PASSAGES, 0) - 1, -1):
                if _lies_on(passages[before], passage):
                    passages.insert(before + 1, passages.pop(at))
                    break


def _lies_on(above: Passage, below: Passage) -> bool:
    if above.is_inset or above.space_below != inf or above.kind not in ("paragraph", "list_item"):
        return False
    end, start = above.lines[-1], below.lines[0]
    return (
        end.size == start.size
        and abs(start.top - end.bottom) < MAX_LINE_SPACE_EM * end.size
        and end.left < start.right
        and start.left < end.right
        and not ends_sentence(end.text)
    )


def nest_list_items(passages: list[Passage]) -> None:
    """An item's level is the number of less indented items that are open above it."""
    indents: list[float] = []
    for passage in passages:
        if passage.is_inset or not (indents or passage.kind == "list_item"):
            continue
        line = passage.lines[0]
        is_mirrored = passage.kind == "list_item" and runs_right_to_left([line.text])
        indent = passage.column[1] - line.right if is_mirrored else passage.left - passage.column[0]
        step = MIN_NESTING_EM * line.size
        if passage.space_above == inf:
            indents = []
        if passage.kind != "list_item":
            indents = [outer for outer in indents if outer < indent - step and passage.kind != "heading"]
            continue
        # Numbers are often set flush right, so that "9." and "10." begin at different places.
        indents = [outer for outer in indents[: MAX_LIST_LEVEL - 1] if outer < indent - step]
        indents.append(indent)
        passage.level = len(indents)


def mark_continuations(passages: list[Passage]) -> None:
    """A paragraph that stops in mid-sentence at the foot of a column goes on at the head of the next."""
    last = None
    for passage in passages:
        if (
            last is not None
            and passage.kind == "paragraph"
            and not passage.is_inset
            and passage.space_above == inf
        ):
            end, start = last.lines[-1], passage.lines[0]
            is_prose = len(last.lines) > 1 and len(passage.lines) > 1 and not start.bold
            is_figure = len(last.lines) == 1 and end.text[-1].isdigit()
            goes_on = (start.text[0].islower() and not is_figure) or (is_prose and _is_full(last))
            passage.continues = goes_on and end.size == start.size and not ends_sentence(end.text)
        last = passage if passage.kind in ("paragraph", "list_item") and not passage.is_inset else None


def _is_full(passage: Passage) -> bool:
    line = passage.lines[-1]
    return len(line.text) >= MIN_PROSE_LINE_LETTERS and line.right - line.left > MIN_FULL_SHARE * (
        passage.column[1] - passage.column[0]
    )
