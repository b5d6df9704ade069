"""Weigh a value that stands under its label, or over its caption."""

from collections.abc import Iterator

from oatmill.layout.fields.entries import MAX_ENTRY_RATIO
from oatmill.layout.fields.evidence.beside import NEAR_EM
from oatmill.layout.fields.evidence.grids import weigh_column
from oatmill.layout.fields.evidence.wording import (
    MIN_LARGER_RATIO,
    MIN_TITLE_RATIO,
    USUAL_KEY_WORDS,
    USUAL_VALUE_WORDS,
    is_counter,
)
from oatmill.layout.fields.joining import is_centred, is_next_line
from oatmill.layout.fields.kinds import AMOUNT, NUMBERED, has_digit
from oatmill.layout.fields.neighbours import Neighbours, are_aligned
from oatmill.layout.fields.pair import DECISIVE, FAIR, STRONG, WEAK
from oatmill.layout.fields.phrases import Phrase

# The space between a label and the value under it: as a rule, and at the most. A caption is closer.
USUAL_SPACE_EM, MAX_SPACE_EM, MAX_CAPTION_SPACE_EM = 0.8, 4.0, 2.0
# A caption hangs no lower under its line.
MAX_HANG_EM = 1.2
# Each further em weighs so much against a pair, unless a box holds it together.
SPACE_WEIGHT, BOXED_SPACE_WEIGHT = 1.0, 0.3
# A label with a colon claims what follows it on its line, up to this far.
MAX_CLAIM_EM = 18.0
# An address has a number by its fourth line.
MAX_NAME_LINES = 3
# A slide's key figure is this many times the size of its caption.
MIN_KEY_FIGURE_RATIO = 1.7


def values_below(key: Phrase, page: Neighbours) -> Iterator[Phrase]:
    """Yield what is under the label, and what is written in its box a line lower and further right."""
    below, after = page.below(key), page.after(key)
    if below and below.top - key.bottom <= MAX_SPACE_EM * key.size:
        yield below
    for value in page.lower_right(key, after.left if after else float("inf")):
        if value.entered or key.has_colon or page.is_on_line(value):
            if value is not below and not page.walls_between(key.left + key.size, value.left, value):
                yield value
            return


def value_above(key: Phrase, page: Neighbours) -> Phrase | None:
    above = None if key.has_colon else page.above(key)
    return above if above and key.top - above.bottom <= MAX_CAPTION_SPACE_EM * key.size else None


def weigh_below(key: Phrase, value: Phrase, page: Neighbours) -> Iterator[float]:
    em, ruling = max(key.size, value.size), page.ruling_between(key, value)
    is_boxed = not ruling and page.is_boxed(key, value)
    is_aligned = are_aligned(key.rect, value.lines[0].rect, em)
    if is_boxed:
        yield FAIR + WEAK * (bool(NUMBERED.match(key.text)) + (value.size > MIN_LARGER_RATIO * key.size))
    if not is_aligned:
        yield -WEAK if is_boxed or value.entered else -STRONG
    spare = max((value.top - key.bottom) / em - USUAL_SPACE_EM, 0)
    yield -spare * (BOXED_SPACE_WEIGHT if is_boxed else SPACE_WEIGHT)
    # A ruling that is no longer than the label only underlines it.
    if ruling and ruling[2] - ruling[1] >= key.right - key.left + em:
        is_title = value.size > MIN_LARGER_RATIO * key.size and not value.is_figure
        yield -STRONG if value.entered else -DECISIVE if is_title else -WEAK
    if key.has_leader or _begins_next_label(key, value, page):
        yield -STRONG
    if not key.has_colon and key.size < value.size and page.hangs_from_blank(key):
        yield -DECISIVE
    if key.has_colon and not value.entered and _is_answered(key, page):
        yield -DECISIVE
    if value.words > USUAL_VALUE_WORDS and not value.entered:
        yield -FAIR
    if _has_label_beside(key, value, page, is_astray=not (is_boxed or is_aligned)):
        yield -STRONG
    if not value.entered and _begins_row(key, value, page):
        yield -DECISIVE
    yield from _weigh_block(key, value, page)
    yield from weigh_column(key, value, page)


def _begins_next_label(key: Phrase, value: Phrase, page: Neighbours) -> bool:
    """Tell whether it is set as the label is, and nearer to a line under it that ends in a colon."""
    lower = page.below(value)
    if not (lower and lower.has_colon and key.look == value.look == lower.look):
        return False
    return lower.top - value.bottom < value.top - key.bottom - value.size / 4


def _is_answered(key: Phrase, page: Neighbours) -> bool:
    """Tell whether text or a box follows the label at once on its own line."""
    after = page.after(key)
    return bool(after and not after.has_colon and after.left - key.right < NEAR_EM * key.size)


def _has_label_beside(key: Phrase, value: Phrase, page: Neighbours, is_astray: bool) -> bool:
    if not (before := page.before(value)):
        return False
    if before is page.below(key) and before.look == key.look != value.look:
        return True
    gap = (value.left - before.right) / value.size
    is_blank_after = value.entered and is_astray and before.words > 0 and not before.entered
    return (before.has_colon and gap < MAX_CLAIM_EM) or (is_blank_after and gap < NEAR_EM)


def _begins_row(key: Phrase, value: Phrase, page: Neighbours) -> bool:
    """Tell whether it is text with more cells after it, and nothing stands over the next of them."""
    after = None if value.is_figure else page.after(value, 0)
    if not after or after.has_colon or abs(after.top - value.top) > value.size / 4:
        return False
    if (other := page.after(key)) and other.left < after.right:
        return False
    return after.is_figure or (
        after.look == value.look and not page.walls_between(value.right, after.left, key)
    )


def _weigh_block(key: Phrase, value: Phrase, page: Neighbours) -> Iterator[float]:
    """Two lines that are set alike are likely of one block. A name and address under another are a value."""
    if key.look != value.look or key.text.isupper() != value.text.isupper():
        is_caps = key.text.isupper() and not has_digit(key.text)
        is_label = key.size <= (MIN_TITLE_RATIO if is_caps else MIN_LARGER_RATIO) * value.size
        yield STRONG * (is_label and _begins_address(value, page))
    elif not key.has_colon:
        above = page.above(key)
        yield -WEAK - STRONG * bool(above and above.look == key.look and is_next_line(above, key, page))


def _begins_address(phrase: Phrase, page: Neighbours) -> bool:
    """Tell whether it is a name over a few short lines, of which one has a number and a word."""
    after = page.after(phrase)
    if has_digit(phrase.text) or (after and AMOUNT.fullmatch(after.text)):
        return False
    for _ in range(MAX_NAME_LINES):
        lower = page.below(phrase)
        if not lower or max(phrase.words, lower.words) > USUAL_KEY_WORDS or phrase.has_colon:
            return False
        if phrase.is_figure or not is_next_line(phrase, lower, page):
            return False
        if lower.words and has_digit(lower.text) and not NUMBERED.match(lower.text):
            return True
        phrase = lower
    return False


def weigh_above(key: Phrase, value: Phrase, page: Neighbours) -> Iterator[float]:
    """A caption is printed close under the line or box that holds its value, or in brackets."""
    ruling, upper = page.ruling_between(value, key), page.above(value)
    is_on_line = (
        ruling and ruling[0] - value.bottom < value.size and key.top - ruling[0] < MAX_HANG_EM * key.size
    )
    is_aligned = are_aligned(key.rect, value.rect, key.size + value.size)
    is_bracketed = key.text[0] == "(" and key.text[-1] == ")" and is_aligned
    is_covered = upper and value.top - upper.bottom < value.size
    if is_aligned and not is_covered and _is_key_figure(key, value):
        yield FAIR
        return
    if is_bracketed:
        yield DECISIVE + WEAK + WEAK * (is_centred(value, key) and value.words <= USUAL_KEY_WORDS)
    elif not is_on_line:
        yield -STRONG
    is_larger = value.size > MIN_LARGER_RATIO * key.size
    if value.entered or (is_larger and not (key.bold and is_covered)):
        yield WEAK * is_aligned + (STRONG + FAIR * (not is_covered) if is_on_line else 0.0)
    # Bold or large type over a line is a table's header or a title.
    is_title = value.bold or (value.size > MAX_ENTRY_RATIO * key.size and not value.is_figure)
    if (
        key.has_leader
        or key.size > MIN_LARGER_RATIO * value.size
        or (is_title and not (value.entered or is_bracketed))
    ):
        yield -DECISIVE
    if upper and is_covered and upper.look == value.look:
        yield -DECISIVE
    # The value has a nearer label over it.
    is_nearer = upper and upper.look == key.look and value.top - upper.bottom < key.top - value.bottom
    if upper and is_nearer and not page.ruling_between(upper, value):
        yield -STRONG


def _is_key_figure(caption: Phrase, value: Phrase) -> bool:
    """Tell whether it is a figure in display type, with a short caption that begins anew close under it."""
    return (
        value.is_figure
        and value.size >= MIN_KEY_FIGURE_RATIO * caption.size
        and caption.top - value.bottom < MAX_HANG_EM * caption.size
        and caption.words <= USUAL_KEY_WORDS
        and caption.text[0].isupper()
        and not is_counter(value)
    )
