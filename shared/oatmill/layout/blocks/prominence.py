"""Judge whether one passage stands out from its neighbours as a heading does."""

from itertools import pairwise

from oatmill.layout.blocks.lookalikes import (
    MAX_HEADING_LETTERS,
    hangs_from_label,
    is_address,
    is_label,
    is_remark,
    is_sentence,
    is_side_label,
    is_tabbed_field,
    is_title_case,
    is_value,
    names_authors,
    reads_like_title,
    title_start,
)
from oatmill.layout.blocks.paragraphs import changes_case
from oatmill.layout.lexicon import (
    BULLET,
    DIVISION,
    FILLED_FIELD,
    MIN_PARAGRAPH_LETTERS,
    NAMED_NUMBER,
    SECTION_NUMBER,
)
from oatmill.layout.passage import MIN_BODY_PT, MIN_DISPLAY_PT, Passage
from oatmill.layout.tables.structure.entries import misalignment
from oatmill.layout.text.fragments import Fragment
from oatmill.layout.text.scripts import ends_sentence
from oatmill.model import Style

# One step up the printer's scale, as from 10 to 11 points; and a size that is a heading's on its own.
LARGER_RATIO, MUCH_LARGER_RATIO = 1.08, 1.3
# Bold or capitals make a heading of type that is a little smaller than the body's.
MIN_SIZE_RATIO = 0.85
# More than lies between the lines of a paragraph.
MIN_SPACE_EM = 0.55
# A line that is set much like the body heads it only if it is this brief, and prose follows.
MAX_PLAIN_WORDS, MAX_PLAIN_WIDTH, MIN_PLAIN_SIZE_RATIO = 10, 0.7, 0.95
# A wider gap parts an entry from its page number, or a label from its value.
MAX_GAP_EM = 3.0
# Between the lines of one heading, and between a heading and the number or kicker above it.
MAX_WRAP_SPACE_EM, MAX_NUMBER_SPACE_EM = 0.75, 3.0
# A table's title stands this near above it, and begins this near its edge.
MAX_TABLE_TITLE_EM = 2.0
# What a line in small bold type heads begins nearer to it than this.
MAX_SPACE_BELOW_EM = 5.0
# OCR reads large print with far more confidence than this.
MIN_HEADING_CONFIDENCE = 0.6


def is_heading(passage: Passage, before: Passage | None, after: Passage | None, body: Style) -> bool:
    lines, text = passage.lines, passage.text
    if len(text) > MAX_HEADING_LETTERS or not _stands_out(passage, text, after, body):
        return False
    if (
        lines[0].has_drawn_bullet
        or lines[0].style.entered
        or (text[-1] == ";" and not (lines[0].bold and passage.size >= LARGER_RATIO * body.size))
        or not reads_like_title(text)
        or _is_misread(passage)
        or any(map(_has_wide_gap, lines))
    ):
        return False
    if lines[0].style.heading:
        return not is_sentence(text)
    if _captions(before, passage) or (after and after.kind == "heading" and _heads_nothing(passage, after)):
        return False
    if passage.size >= MUCH_LARGER_RATIO * body.size:
        is_all_large = text[-1] == "." and (after is None or is_alike(after, passage))
        return not (is_all_large or (is_sentence(text) and len(lines) > 1))
    return not (_starts_midway(text) or is_sentence(text))


def _starts_midway(text: str) -> bool:
    """Tell whether it starts small, and not as a brand such as "iPhone" does."""
    return text[0].islower() and not text[1:2].isupper()


def _has_wide_gap(line: Fragment) -> bool:
    """A tab after the number, as in "Item 1.", is no such gap."""
    reach = MAX_GAP_EM * line.size
    if line.gap <= reach:
        return False
    words = line.words[line.text.count(" ", 0, title_start(line.text)) :]
    return len(words) == len(line.words) or any(b.left - a.right > reach for a, b in pairwise(words))


def _is_misread(passage: Passage) -> bool:
    """Tell whether OCR doubts half of its words, as it does those that it makes of a logo or a photograph."""
    words = passage.lines[0].words
    if words[0].confidence is None:
        return False
    return 2 * sum((word.confidence or 0) < MIN_HEADING_CONFIDENCE for word in words) >= len(words)


def is_lookalike(passage: Passage, before: Passage | None, following: list[Passage], body: Style) -> bool:
    if (passage.is_beside_title and passage.size < MIN_DISPLAY_PT) or names_authors(
        passage, before, following
    ):
        return True
    if passage.size >= MUCH_LARGER_RATIO * body.size:
        return is_address(passage, [])
    return (
        is_remark(passage.text)
        or FILLED_FIELD.match(passage.text) is not None
        or is_tabbed_field(passage)
        or is_side_label(passage, following)
        or is_label(passage, following)
        or is_value(passage, before)
        or hangs_from_label(passage, before)
        or is_address(passage, following)
    )


def _stands_out(passage: Passage, text: str, after: Passage | None, body: Style) -> bool:
    lines, ratio = passage.lines, passage.size / body.size
    if lines[0].style.heading or ratio >= MUCH_LARGER_RATIO:
        return True
    if after is None:
        # A word processor may leave a heading at the foot of a page.
        is_strong = ratio >= LARGER_RATIO or (lines[0].bold and not body.bold and ratio >= 1)
        return is_strong and SECTION_NUMBER.match(text) is not None
    if text.count(" ") == 1 and text[-1] != "." and DIVISION.fullmatch(text):
        return min(passage.space_above, passage.space_below) >= MIN_SPACE_EM * body.size
    is_bold = lines[0].bold and not body.bold and all(line.bold for line in lines)
    if (is_bold or text.isupper()) and _heads_table(passage, after):
        return True
    if ratio < MIN_SIZE_RATIO:
        # A sidebar has a smaller body of its own.
        return is_bold and passage.size >= MIN_BODY_PT and _heads_small_text(passage, after, body)
    is_brief = len(lines) <= 2 and text[-1] not in ".:"
    # A size that OCR measured is too rough to tell one step of the scale.
    if ratio >= LARGER_RATIO and (lines[0].words[0].confidence is None or _has_room(passage, body)):
        return is_bold or (is_brief and not _is_listed(passage, after))
    if is_bold:
        return len(lines) <= 3 and not _is_listed(passage, after)
    return is_brief and (
        _is_marked_out(passage, text, after, body) or _is_set_off(passage, text, after, body)
    )


def _heads_table(passage: Passage, after: Passage) -> bool:
    """Tell whether it stands over a table, at its left or centred in capitals, and is no smaller."""
    if not after.table or len(passage.lines) > 1:
        return False
    reach = MAX_TABLE_TITLE_EM * passage.size
    last_size = next((cell.fragments[0].size for cell in reversed(after.table.cells) if cell.fragments), 0.0)
    off_centre = abs(after.left + after.right - passage.left - passage.right) / 2
    is_placed = abs(after.left - passage.left) <= reach or (off_centre <= reach and passage.text.isupper())
    return is_placed and reach >= after.top - passage.bottom >= 0 and passage.size >= last_size


def _is_marked_out(passage: Passage, text: str, after: Passage, body: Style) -> bool:
    """Tell whether a colour, a band or a word such as "SECTION" sets a few words off from what follows."""
    line = passage.lines[0]
    if len(line.words) > MAX_PLAIN_WORDS or line.size < MIN_PLAIN_SIZE_RATIO * body.size:
        return False
    if text.isupper() and NAMED_NUMBER.match(text):
        return not NAMED_NUMBER.match(after.text if after.lines else "") or after.kind == "heading"
    if passage.space_above < MIN_SPACE_EM * body.size or passage.space_below == float("inf"):
        return False
    if passage.is_banded and text.isupper():
        return True
    # A link has a colour too, and an underline.
    plain = (0, body.colour)
    is_coloured = (
        line.style.colour not in plain
        and all(word.style.colour not in plain for word in line.words)
        and not passage.is_underlined
    )
    is_closer_below = passage.space_below <= passage.space_above
    return (
        is_coloured
        and is_closer_below
        and (bool(after.table) or (not after.is_inset and after.lines[0].style.colour != line.style.colour))
    )


def _has_room(passage: Passage, body: Style) -> bool:
    return passage.space_above >= MIN_SPACE_EM * body.size and not ends_sentence(passage.text)


def _heads_small_text(passage: Passage, after: Passage, body: Style) -> bool:
    return (
        after.kind == "paragraph"
        and not after.is_inset
        and not after.lines[0].bold
        and after.top - passage.bottom < MAX_SPACE_BELOW_EM * passage.size
        and after.size < body.size
        and passage.size >= MIN_SIZE_RATIO * after.size
    )


def _is_set_off(passage: Passage, text: str, after: Passage, body: Style) -> bool:
    """Tell whether space, and one more sign, make a heading of type of the body's size and weight."""
    has_space = passage.space_above >= MIN_SPACE_EM * body.size
    if not (has_space or text.isupper()):
        return False
    first, number = passage.lines[0], SECTION_NUMBER.match(text)
    if not (has_space or number) or not _may_head(passage, after, number[1] if number else ""):
        return False
    if text.isupper():
        return not after.text.isupper() or after.kind == "heading"
    is_other_type = all(word.style.font != body.font for word in first.words[1:] or first.words)
    leads = passage.space_above >= passage.space_below - 1 and after.kind != "caption"
    if number:
        return text[number.end()].isupper() and (
            (is_other_type and not is_alike(after, passage)) or ("." in number[1] and len(passage.lines) == 1)
        )
    if (
        len(passage.lines) > 1
        or len(first.words) > MAX_PLAIN_WORDS
        or first.size < MIN_PLAIN_SIZE_RATIO * body.size
    ):
        return False
    if passage.is_underlined:
        return leads and text[0].isupper()
    if is_other_type:
        return leads and not is_alike(after, passage)
    is_short = first.right - first.left < MAX_PLAIN_WIDTH * (passage.column[1] - passage.column[0])
    return leads and is_short and after.kind == "paragraph" and len(after.lines) > 1 and is_title_case(text)


def _may_head(passage: Passage, after: Passage, number: str) -> bool:
    """Tell whether what follows is a section's text, and not the next item of a list."""
    if after.is_inset or after.kind == "heading":
        return not after.is_inset
    text = after.text
    if number and after.kind == "list_item" and (BULLET.match(text) or after.lines[0].has_drawn_bullet):
        return True
    if passage.kind == after.kind == "list_item" and not (number and text.startswith(number + ".")):
        return False
    return len(text) >= MIN_PARAGRAPH_LETTERS and not _starts_midway(text)


def _heads_nothing(passage: Passage, heading: Passage) -> bool:
    """A line just above a greater heading, such as a kicker, an author or a date, has no text of its own."""
    is_greater = heading.size >= LARGER_RATIO * passage.size
    return (
        is_greater
        and _space_between(passage, heading) < MAX_NUMBER_SPACE_EM * heading.size
        and not SECTION_NUMBER.match(passage.text)
    )


def _space_between(passage: Passage, below: Passage) -> float:
    """One may lie on the other though they are in two flows."""
    is_on = passage.left < below.right and below.left < passage.right and passage.top < below.top
    return below.top - passage.bottom if is_on else passage.space_below


def _is_listed(passage: Passage, after: Passage) -> bool:
    """Tell whether it is only the first of several paragraphs in the same type."""
    is_same = after.kind != "heading" and is_alike(after, passage)
    if passage.is_underlined and not after.is_underlined:
        return False
    return is_same and not changes_case(passage.lines[-1], after.lines[0])


def is_alike(other: Passage, passage: Passage) -> bool:
    return (
        not other.is_inset
        and other.lines[0].style == passage.lines[0].style
        and (other.lines[0].bold == passage.lines[0].bold)
    )


def _captions(before: Passage | None, passage: Passage) -> bool:
    """Tell whether it is the title under a line that says only "Table 3"."""
    return (
        before is not None
        and before.kind == "caption"
        and len(before.text.split()) <= 2
        and (
            passage.size < MUCH_LARGER_RATIO * before.size
            or misalignment(before.lines[0], passage.lines[0]) < 1
        )
        and passage.space_above < 1.5 * passage.lines[0].size
    )
