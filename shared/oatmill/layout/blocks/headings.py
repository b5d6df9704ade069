"""Mark the paragraphs that stand out as headings. The document gives them their levels later."""

import re
from bisect import bisect
from itertools import groupby
from operator import itemgetter

from oatmill.geometry import Rect, union
from oatmill.layout.lexicon import (
    BULLET,
    DIVISION,
    LEADER,
    MIN_PARAGRAPH_LETTERS,
    SECTION_NUMBER,
    SOURCE,
    WEAK_MARKER,
)
from oatmill.layout.passage import MIN_BODY_PT, Passage
from oatmill.layout.text.scripts import ends_sentence
from oatmill.model import Style

MAX_HEADING_LINES, MAX_HEADING_LETTERS = 4, 220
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
# So many like headings in a row are a list.
MIN_SERIES = 4
# An underline lies this near the foot and both ends of its line. More rulings are a form's or a chart's.
UNDERLINE_REACH_EM, MAX_UNDERLINES = 0.35, 100

_top = itemgetter(1)
_NOT_A_TITLE = re.compile(r"^[*†]|[=<>≤≥∑∫@]|https?:|www\.")
_WORD = re.compile(r"[^\W\d_]{3}|[^\W\d_\x00-\u2e7f]")
_MAY_HEAD = ("paragraph", "list_item")


def reads_like_title(text: str) -> bool:
    number = SECTION_NUMBER.match(text)
    title = text[number.end() :] if number else text
    return (
        len(text) <= MAX_HEADING_LETTERS
        and text[-1] not in ",;"
        and _WORD.search(text) is not None
        and 2 * sum(map(str.isalpha, title)) >= len(title) - title.count(" ")
        and not (_NOT_A_TITLE.search(text) or BULLET.match(text) or LEADER.search(text) or SOURCE.match(text))
    )


def mark_headings(passages: list[Passage], body: Style, rulings: list[Rect]) -> list[Passage]:
    underlines = sorted(rulings, key=_top) if len(rulings) <= MAX_UNDERLINES else []
    # From the end, so that each knows whether a heading follows it.
    marked: list[Passage] = []
    for at in reversed(range(len(passages))):
        passage, after = passages[at], marked[-1] if marked else None
        if len(passage.lines) <= MAX_HEADING_LINES and passage.kind in _MAY_HEAD and not passage.is_inset:
            if after and after.kind == "heading" and _numbers(passage, after):
                _put_before(passage, after)
                continue
            passage.is_underlined = len(passage.lines) == 1 and _is_underlined(passage, underlines)
            if _is_heading(passage, passages[at - 1] if at else None, after, body):
                passage.kind, passage.level = "heading", passage.lines[0].style.heading
                if after and after.kind == "heading" and _wraps(passage, after):
                    _put_before(passage, after)
                    continue
        marked.append(passage)
    marked.reverse()
    _unmark_series(marked)
    return marked


def _is_underlined(passage: Passage, rulings: list[Rect]) -> bool:
    if not rulings:
        return False
    reach = UNDERLINE_REACH_EM * passage.lines[0].size
    near = rulings[
        bisect(rulings, passage.bottom - reach, key=_top) : bisect(rulings, passage.bottom + reach, key=_top)
    ]
    return any(abs(ruling[0] - passage.left) <= reach >= abs(ruling[2] - passage.right) for ruling in near)


def _put_before(passage: Passage, heading: Passage) -> None:
    heading.lines = passage.lines + heading.lines
    heading.left, heading.top, heading.right, heading.bottom = union((passage.rect, heading.rect))
    heading.space_above = passage.space_above


def _wraps(passage: Passage, heading: Passage) -> bool:
    """Tell whether two headings are the lines of one, broken by hand or set with open leading."""
    return (
        passage.space_below <= MAX_WRAP_SPACE_EM * heading.size
        and len(passage.lines) + len(heading.lines) <= MAX_HEADING_LINES
        and _is_alike(heading, passage)
        and passage.text[-1] not in ".?"
        and not (SECTION_NUMBER.match(heading.text) or WEAK_MARKER.match(heading.text))
    )


def _unmark_series(passages: list[Passage]) -> None:
    """Several like headings with nothing under them are labels, names or the entries of a list."""
    for look, group in groupby(passages, lambda p: p.kind == "heading" and not p.level and p.lines[0].style):
        series = list(group) if look else []
        if len(series) >= MIN_SERIES and not all(SECTION_NUMBER.match(p.text) for p in series[-2:]):
            for passage in series:
                passage.kind = "list_item" if WEAK_MARKER.match(passage.text) else "paragraph"


def _numbers(passage: Passage, heading: Passage) -> bool:
    """Tell whether it is a heading's number on a line of its own, as "Chapter 2" often is."""
    reach = MAX_NUMBER_SPACE_EM * heading.size
    return passage.space_below < reach and DIVISION.fullmatch(passage.text) is not None


def _is_heading(passage: Passage, before: Passage | None, after: Passage | None, body: Style) -> bool:
    lines, text = passage.lines, passage.text
    if len(text) > MAX_HEADING_LETTERS or not _stands_out(passage, text, after, body):
        return False
    if (
        lines[0].has_drawn_bullet
        or lines[0].style.entered
        or not reads_like_title(text)
        or any(line.gap > MAX_GAP_EM * line.size for line in lines)
    ):
        return False
    if lines[0].style.heading:
        return not _is_sentence(text)
    if _captions(before, passage) or (after and after.kind == "heading" and _heads_nothing(passage, after)):
        return False
    if passage.size >= MUCH_LARGER_RATIO * body.size:
        is_all_large = text[-1] == "." and (after is None or _is_alike(after, passage))
        return not (is_all_large or (_is_sentence(text) and len(lines) > 1))
    return not (text[0].islower() or _is_sentence(text))


def _stands_out(passage: Passage, text: str, after: Passage | None, body: Style) -> bool:
    lines, ratio = passage.lines, passage.size / body.size
    if lines[0].style.heading or ratio >= MUCH_LARGER_RATIO:
        return True
    if after is None:
        # A word processor may leave a heading at the foot of a page.
        is_strong = ratio >= LARGER_RATIO or (lines[0].bold and not body.bold and ratio >= 1)
        return is_strong and SECTION_NUMBER.match(text) is not None
    if DIVISION.fullmatch(text) and " " in text and text[-1] != ".":
        return min(passage.space_above, passage.space_below) >= MIN_SPACE_EM * body.size
    is_bold = lines[0].bold and not body.bold and all(line.bold for line in lines)
    if ratio < MIN_SIZE_RATIO:
        # A sidebar has a smaller body of its own.
        return is_bold and passage.size >= MIN_BODY_PT and _heads_small_text(passage, after, body)
    is_brief = len(lines) <= 2 and text[-1] not in ".:"
    # A size that OCR measured is too rough to tell one step of the scale.
    if ratio >= LARGER_RATIO and (lines[0].words[0].confidence is None or _has_room(passage, body)):
        return is_bold or (is_brief and not _is_listed(passage, after))
    if is_bold:
        return len(lines) <= 3 and not _is_listed(passage, after)
    return is_brief and _is_set_off(passage, text, after, body)


def _has_room(passage: Passage, body: Style) -> bool:
    return passage.space_above >= MIN_SPACE_EM * body.size and not ends_sentence(passage.text)


def _heads_small_text(passage: Passage, after: Passage, body: Style) -> bool:
    return (
        after.kind == "paragraph"
        and not after.is_inset
        and not after.lines[0].bold
        and after.size < body.size
        and passage.size >= MIN_SIZE_RATIO * after.size
    )


def _is_set_off(passage: Passage, text: str, after: Passage, body: Style) -> bool:
    """Tell whether space, and one more sign, make a heading of type of the body's size and weight."""
    first = passage.lines[0]
    number = SECTION_NUMBER.match(text)
    has_space = passage.space_above >= MIN_SPACE_EM * body.size or (number and text.isupper())
    if not has_space or not _may_head(passage, after, number[1] if number else ""):
        return False
    if text.isupper():
        return not after.text.isupper() or after.kind == "heading"
    is_other_type = all(word.style.font != body.font for word in first.words[1:] or first.words)
    leads = passage.space_above >= passage.space_below - 1 and after.kind != "caption"
    if number:
        return text[number.end()].isupper() and (
            (is_other_type and not _is_alike(after, passage))
            or ("." in number[1] and len(passage.lines) == 1)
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
        return leads and not _is_alike(after, passage)
    is_short = first.right - first.left < MAX_PLAIN_WIDTH * (passage.column[1] - passage.column[0])
    return leads and is_short and after.kind == "paragraph" and len(after.lines) > 1 and _is_title_case(text)


def _may_head(passage: Passage, after: Passage, number: str) -> bool:
    """Tell whether what follows is a section's text, and not the next item of a list."""
    if after.is_inset or after.kind == "heading":
        return not after.is_inset
    text = after.text
    if number and after.kind == "list_item" and (BULLET.match(text) or after.lines[0].has_drawn_bullet):
        return True
    if passage.kind == after.kind == "list_item" and not (number and text.startswith(number + ".")):
        return False
    return len(text) >= MIN_PARAGRAPH_LETTERS and not text[0].islower()


def _heads_nothing(passage: Passage, heading: Passage) -> bool:
    """A line just above a greater heading, such as a kicker, an author or a date, has no text of its own."""
    is_greater = heading.size >= LARGER_RATIO * passage.size
    return (
        is_greater
        and passage.space_below < MAX_NUMBER_SPACE_EM * heading.size
        and not SECTION_NUMBER.match(passage.text)
    )


def _is_sentence(text: str) -> bool:
    words = text.count(" ") + 1
    if text[0].islower():
        return words > MAX_PLAIN_WORDS
    is_long = words >= (MAX_PLAIN_WORDS - 1 if text[-1] == "." else 2 * MAX_PLAIN_WORDS)
    return is_long and text[-1] in ".:" and not _is_title_case(text)


def _is_title_case(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 3]
    return text[0].isupper() and text[-1] != ")" and all(not word[0].islower() for word in words[:8])


def _is_listed(passage: Passage, after: Passage) -> bool:
    """Tell whether it is only the first of several paragraphs in the same type."""
    return after.kind != "heading" and _is_alike(after, passage)


def _is_alike(other: Passage, passage: Passage) -> bool:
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
        and passage.space_above < 1.5 * passage.lines[0].size
    )
