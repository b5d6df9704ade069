"""Propose pairs of neighbours, and weigh the evidence that one is the label of the other.

Weights are in log-odds: they add up, a pair at 0 is as likely as not, and each 1 makes it e times as likely.
"""

import math
import re
from collections.abc import Iterator
from statistics import median

from msgspec import Struct

from oatmill.layout.fields.joining import is_next_line
from oatmill.layout.fields.kinds import AMOUNT, ITEM_NUMBER, STRONG_FIGURE, count_words, has_digit
from oatmill.layout.fields.neighbours import Neighbours, are_aligned
from oatmill.layout.fields.phrases import MIN_SENTENCE_WORDS, Phrase, is_set_like, phrase_of
from oatmill.layout.lexicon import (
    BULLET,
    CAPTION_LABEL,
    DIVISION,
    NUMBER_WORD,
    OPEN_ENDS,
    PAGE_NUMBER,
    SOURCE,
)
from oatmill.layout.text.fragments import fragment_of
from oatmill.layout.text.scripts import UNSPACED

# Most labels and values are no longer; each further word makes prose likelier.
USUAL_KEY_WORDS, USUAL_VALUE_WORDS = 5, 8
MAX_KEY_LINES, MAX_ADDRESS_LINES = 4, 3
# Type that is this much larger was chosen to stand out.
MIN_LARGER_RATIO, MIN_TITLE_RATIO = 1.12, 1.45
# A value that is further from its label than this needs a leader, or others like it.
NEAR_EM, USUAL_GAP_EM, FAR_EM = 3.0, 8.0, 18.0
# How far a value that is printed, and one that is entered, may be off its label's line.
MAX_BASELINE_STRAY_EM, MAX_ENTRY_STRAY_EM = 0.25, 0.8
# The space between a label and a value that are stacked: as a rule, and at the most.
USUAL_SPACE_EM, MAX_SPACE_EM = 0.8, 4.0

# What is known before any evidence. A caption under its value is the rarest.
BESIDE, BELOW, ABOVE, WITHIN = -1.3, -1.8, -3.2, 0.6
DECISIVE, STRONG, FAIR, WEAK = 3.0, 2.0, 1.2, 0.6

# A table has no more columns than this to either side of any one.
MAX_COLUMNS = 12

_COUNTED = re.compile(r"\s#?(?:\d{1,2}(?:\.\d+)*|[A-H]|[IVX]{1,4})\s?:?$")
_HINT = re.compile(r"\([^()]*\)")
_NUMBERED = re.compile(r"\d{1,2}[a-z.)]{1,2} [^\W\d]")


class Pair(Struct, eq=False):
    key: Phrase
    value: Phrase
    weight: float
    place: str  # of the value: beside, below, above, or within the key's phrase
    whole: Phrase | None = None  # the phrase that both were cut from
    rival: float = -math.inf  # the weight of the best pair that was given up for it

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return (self.whole,) if self.whole else (self.key, self.value)


def propose_pairs(page: Neighbours) -> list[Pair]:
    body = median(phrase.size for phrase in page.phrases)
    prose = _prose_share(page)
    pairs = []
    for key in filter(_can_be_key, page.phrases):
        for value, place, weight in _places(key, page):
            if not (value.is_box or value.has_colon):
                weight += (
                    _as_key(key, value, body, place == "below" and page.is_boxed(key, value))
                    + _as_value(value, key)
                    + _contrast(key, value)
                )
                doubt = 0.0 if value.entered else WEAK if value.is_figure else DECISIVE
                pairs.append(Pair(key, value, weight - doubt * prose, place))
        if pair := _within(key, page):
            pairs.append(pair)
    return pairs


def _prose_share(page: Neighbours) -> float:
    """Return how much of the page is running text, from 0 for half or less, to 1 for all."""
    words = [phrase.words for phrase in page.phrases]
    running = [p.words for p in page.phrases if p.words >= MIN_SENTENCE_WORDS or p.is_in_sentence]
    return max(2 * sum(running) / max(sum(words), 1) - 1, 0.0)


def _can_be_key(phrase: Phrase) -> bool:
    return (
        sum(map(str.isalpha, phrase.text)) + phrase.has_colon > 1
        and not (phrase.is_figure or phrase.entered)
        and len(phrase.lines) <= MAX_KEY_LINES
        and not (
            CAPTION_LABEL.match(phrase.text) or (DIVISION.fullmatch(phrase.text) and _is_counted(phrase))
        )
        and not ("=" in phrase.text or ITEM_NUMBER.fullmatch(phrase.text.lower()))
    )


def _is_counted(phrase: Phrase) -> bool:
    """Tell whether it ends in a count, as "Part II" and "Step 3:" do."""
    return bool(_COUNTED.search(phrase.text))


def _places(key: Phrase, page: Neighbours) -> Iterator[tuple[Phrase, str, float]]:
    level = dict.fromkeys(page.after(key, line) for line in range(len(key.lines)))
    for value in level:
        if value and not (
            (upper := page.above(value)) in level and upper and is_next_line(upper, value, page)
        ):
            yield value, "beside", BESIDE + _beside(key, value, page)
    if (value := page.below(key)) and value.top - key.bottom <= MAX_SPACE_EM * key.size:
        yield value, "below", BELOW + _below(key, value, page)
    if (value := _further_along(key, page)) and value is not page.below(key):
        yield value, "below", BELOW + _below(key, value, page)
    if (
        (value := page.above(key))
        and key.top - value.bottom <= MAX_SPACE_EM / 2 * key.size
        and not key.has_colon
    ):
        yield value, "above", ABOVE + _above(key, value, page)


def _further_along(key: Phrase, page: Neighbours) -> Phrase | None:
    """Return what is written in the key's box or column, a line lower and further right."""
    after = page.after(key)
    for value in page.lower_right(key, after.left if after else float("inf")):
        if value.entered or key.has_colon or page.ruling_under(value):
            return None if page.walls_between(key.left + key.size, value.left, value) else value
    return None


def _as_key(key: Phrase, value: Phrase, body: float, is_boxed: bool) -> float:
    text = key.text
    length = min(
        0.4 * max((key.words + 2 * count_words(_HINT.sub("", text))) / 3 - USUAL_KEY_WORDS, 0), 2 * DECISIVE
    )
    is_asked = key.has_leader or value.entered or (is_boxed and value.size > MIN_LARGER_RATIO * key.size)
    return (
        DECISIVE * key.has_colon
        + FAIR * bool(text[-1] == "?" or NUMBER_WORD.search(text))
        - (min(length / 3, FAIR) if is_asked else length / 2 if value.is_figure else length)
        - FAIR * (text[0].islower() and not is_asked)
        - FAIR * (text[-1] in ".,;!" and key.words > 3 and not is_asked)
        - STRONG * bool(BULLET.match(text))
        - STRONG * (text.count("(") > text.count(")") and not is_asked)
        - STRONG * (key.is_in_sentence and not key.has_colon and not is_asked)
        - (WEAK if value.is_figure and not text[:3].isdigit() else STRONG)
        * (text[0].isdigit() and not _NUMBERED.match(text) and not is_asked)
        - STRONG * (key.has_colon and not value.is_figure and not is_asked and _is_counted(key))
        - FAIR * (key.is_in_sentence and key.has_colon and not value.is_figure and not is_asked)
        - FAIR * (", " in text and key.has_colon and not value.is_figure and not is_asked)
        - STRONG
        * (
            _ends_in_figure(key)
            and not (is_asked or is_boxed or AMOUNT.fullmatch(value.text) and not value.text.isdecimal())
        )
        - DECISIVE * bool(SOURCE.fullmatch(text))
        - FAIR * (key.size > MIN_TITLE_RATIO * body and key.size > MIN_LARGER_RATIO * value.size)
    )


def _ends_in_figure(key: Phrase) -> bool:
    return not key.has_colon and key.text[-1].isdigit()


def _as_value(value: Phrase, key: Phrase) -> float:
    if value.entered:
        return DECISIVE + WEAK
    if value.text[-1] in "=×":
        return -DECISIVE
    if value.is_figure:
        is_page = PAGE_NUMBER.fullmatch(value.text) and not key.has_colon and len(value.text) <= 3
        return STRONG - (FAIR + DECISIVE * key.has_leader if is_page else 0) - STRONG * value.has_leader
    return (
        WEAK * (has_digit(value.text) and value.words <= USUAL_VALUE_WORDS)
        - min(0.1 * max(value.words - USUAL_VALUE_WORDS, 0), FAIR)
        - (WEAK if value.words <= 3 else STRONG) * value.text[0].islower()
        - FAIR * (value.text[0] == "(" and value.text[-1] == ")")
        - DECISIVE * bool(value.has_leader or (BULLET.match(value.text) and value.top > key.bottom))
        - FAIR * bool(_NUMBERED.match(value.text))
        - 2 * DECISIVE * (value.text[-1] == "?")
        - STRONG * bool(NUMBER_WORD.search(value.text))
        - FAIR * (value.text[-1] in ".!" and value.words >= USUAL_KEY_WORDS)
    )


def _contrast(key: Phrase, value: Phrase) -> float:
    """A label is set in another way than its value: bolder, smaller, in capitals or in another face."""
    ratio = value.size / key.size
    if value.entered:
        return -FAIR * (key.bold and key.size > value.size)
    weight = (
        FAIR * (key.bold and not value.bold)
        - WEAK * (value.bold and not key.bold and not value.is_figure)
        + (FAIR if ratio > MIN_LARGER_RATIO**2 else WEAK * (ratio > MIN_LARGER_RATIO))
        - WEAK * (1 / ratio > MIN_LARGER_RATIO**2)
        + WEAK * (key.family != value.family)
        + WEAK * (key.text.isupper() != value.text.isupper() and not value.is_figure)
    )
    return min(weight, STRONG)


def _beside(key: Phrase, value: Phrase, page: Neighbours) -> float:
    gap = (value.left - key.lines[-1].right) / key.size
    rows = _rows_alike(key, value, page)
    is_matched = max(key.size, value.size) <= MIN_TITLE_RATIO * min(key.size, value.size)
    walls = page.walls_between(key.right, value.left, value)
    stray = key.size * (MAX_ENTRY_STRAY_EM if value.entered else MAX_BASELINE_STRAY_EM)
    is_level = any(abs(line.bottom - value.lines[0].bottom) <= stray for line in key.lines)
    is_centred = abs(key.top + key.bottom - value.top - value.bottom) <= 2 * stray
    return (
        STRONG * key.has_leader
        + rows
        + WEAK * (gap <= NEAR_EM and (value.entered or bool(page.ruling_under(value))))
        + FAIR * (key.has_colon and gap <= NEAR_EM)
        - (0 if key.has_leader else WEAK / 4 if rows else WEAK / 2 if AMOUNT.fullmatch(value.text) else FAIR)
        * math.log2(max(gap / USUAL_GAP_EM, 1))
        - (STRONG if gap > NEAR_EM else WEAK) * (not is_level and not is_centred and not key.has_leader)
        - STRONG * (value.top < key.top - key.size / 2 and not is_centred and not value.entered)
        - STRONG * (not is_matched and gap > USUAL_GAP_EM and not value.entered)
        - FAIR * min(walls, 2) * (not (key.has_leader or rows) and gap > NEAR_EM)
        - STRONG * (value.entered and _has_label_in_box(key, value, page))
        - _in_table_row(key, value, page)
        - 2 * DECISIVE * _is_page_reference(key, value, page)
    )


def _is_page_reference(key: Phrase, value: Phrase, page: Neighbours) -> bool:
    """Tell whether it is one of a column of bare numbers that never fall, as in a table of contents."""
    if (
        key.has_colon
        or value.entered
        or len(value.text) > len("(999)")
        or not PAGE_NUMBER.fullmatch(value.text)
    ):
        return False
    column = [one for one in (page.above(value), value, page.below(value)) if one]
    numbers = [int(one.text) for one in column if one.text.isdecimal() and len(one.text) <= len("999")]
    return not value.text.isdecimal() or (len(numbers) > 1 and numbers == sorted(numbers))


def _has_label_in_box(key: Phrase, value: Phrase, page: Neighbours) -> bool:
    above = page.above(value)
    return bool(
        above
        and not above.entered
        and page.walls_between(key.right, value.left, value)
        and not page.ruling_between(above, value)
        and value.top - above.bottom < 2 * value.size
    )


def _rows_alike(key: Phrase, value: Phrase, page: Neighbours) -> float:
    """Weigh the rows just above and below that have a label and a value in the same places."""
    count = 0.0
    for other in (page.above(key), page.below(key)):
        if other and not other.is_figure and (beside := page.after(other, 0)) and beside is not value:
            em = key.size
            count += (FAIR if beside.is_figure and not value.is_figure else WEAK) * (
                are_aligned(other.rect, key.rect, em)
                and are_aligned(beside.rect, value.rect, em)
                and not beside.has_colon
            )
    return count


def _in_table_row(key: Phrase, value: Phrase, page: Neighbours) -> float:
    """Return the weight against two cells of a longer row: more figures follow, or cells come before."""
    after, before = page.after(value, 0), page.before(key)
    if key.has_colon:
        return DECISIVE * bool(after and after.is_figure and _is_in_column(after, value, page))
    weight = 0.0
    if after and not after.is_box and not after.has_colon and not after.has_leader:
        beyond = page.after(after, 0)
        is_label = not after.is_figure and after.look == key.look and beyond and not beyond.has_colon
        if after.is_figure:
            weight += FAIR if value.entered else DECISIVE + STRONG
        elif not (value.entered or (is_label and key.look != value.look)) and _is_in_column(
            after, value, page
        ):
            weight += STRONG
    if before and not value.entered and not key.has_leader and _is_in_column(before, key, page):
        first = page.before(before)
        is_answer = first and (
            first.has_colon or before.entered or (not first.is_figure and before.is_figure)
        )
        if not (is_answer or (first and first.look == key.look != before.look)):
            weight += DECISIVE + STRONG * before.has_colon
    return weight


def _is_in_column(cell: Phrase, other: Phrase, page: Neighbours) -> bool:
    """Tell whether two phrases of one row each have another over or under them, and these share a row too."""
    if abs(cell.top - other.top) > cell.size / 4:
        return False
    for step in (page.above, page.below):
        one, two = step(cell), step(other)
        if not one or not two or one is two or abs(one.top - two.top) >= cell.size / 4:
            continue
        if are_aligned(one.rect, cell.rect, cell.size) and are_aligned(two.rect, other.rect, cell.size):
            return True
    return False


def _below(key: Phrase, value: Phrase, page: Neighbours) -> float:
    em = max(key.size, value.size)
    space = (value.top - key.bottom) / em
    ruling = page.ruling_between(key, value)
    is_underline = ruling and ruling[2] - ruling[1] < key.right - key.left + em
    is_boxed = not ruling and page.is_boxed(key, value)
    is_aligned = are_aligned(key.rect, value.lines[0].rect, em)
    above, before = page.above(key), page.before(value)
    is_alike = key.look == value.look and key.text.isupper() == value.text.isupper()
    return (
        (FAIR + WEAK * bool(_NUMBERED.match(key.text))) * is_boxed
        - (WEAK if is_boxed or value.entered else STRONG) * (not is_aligned)
        - (0.3 if is_boxed else 1.0) * max(space - USUAL_SPACE_EM, 0)
        - (STRONG if value.entered else WEAK) * bool(ruling and not is_underline)
        - WEAK * (is_alike and not key.has_colon)
        - STRONG
        * bool(
            above
            and not (key.has_colon or value.entered)
            and above.look == key.look
            and is_alike
            and is_next_line(above, key, page)
        )
        - STRONG * key.has_leader
        - FAIR * (value.words > USUAL_VALUE_WORDS and not value.entered)
        - STRONG * bool(before and before.has_colon and value.left - before.right < FAR_EM * em)
        - STRONG
        * bool(
            before
            and value.entered
            and not before.entered
            and value.left - before.right < NEAR_EM * em
            and before.words > 0
            and not is_boxed
            and not is_aligned
        )
        + _columns_alike(key, value, page)
        + STRONG * (not is_alike and not has_digit(value.text) and _begins_address(value, page))
        - _heads_column(key, value, page)
    )


def _columns_alike(key: Phrase, value: Phrase, page: Neighbours) -> float:
    """Weigh the neighbours of the label that are set like it, and have a value under them too."""
    count = 0.0
    for other in (page.before(key), page.after(key, 0)):
        if other and is_set_like(other, key) and not other.is_figure and (under := page.below(other)):
            is_level = under is not value and abs(under.top - value.top) < value.size / 2
            if is_level and not under.has_colon and (under.is_figure or under.look != other.look):
                count += FAIR if under.is_figure and not value.is_figure else WEAK
    return count


def _begins_address(phrase: Phrase, page: Neighbours) -> bool:
    """Tell whether it is the first of a few short lines, of which a later one has a number and a name."""
    for _ in range(MAX_ADDRESS_LINES):
        lower = page.below(phrase)
        if not lower or max(phrase.words, lower.words) > USUAL_KEY_WORDS or phrase.text[-1] in ".:":
            return False
        if phrase.is_figure or not is_next_line(phrase, lower, page):
            return False
        if lower.words and has_digit(lower.text) and not _NUMBERED.match(lower.text):
            return True
        phrase = lower
    return False


def _heads_column(key: Phrase, value: Phrase, page: Neighbours) -> float:
    """Return the weight against a table's header and its first cell: more cells follow below."""
    if _goes_on(value, page):
        return DECISIVE + STRONG
    if key.has_colon or value.entered:
        return 0.0
    for step in (page.before, page.after):
        header: Phrase | None = key
        for _ in range(MAX_COLUMNS):
            if not (header := header and step(header, 0)) or header.look != key.look:
                break
            if (cell := page.below(header)) and cell.top < value.bottom and _goes_on(cell, page):
                return DECISIVE + STRONG
    lower = page.below(value)
    is_like = lower and lower.look == value.look != key.look and lower.top - value.bottom < 2 * value.size
    is_parted = lower and page.ruling_between(value, lower) and page.ruling_between(key, value)
    return DECISIVE if is_like and is_parted else 0.0


def _goes_on(cell: Phrase, page: Neighbours) -> bool:
    """Tell whether it is a figure with another under it, as in a table's column."""
    lower = page.below(cell)
    return bool(
        lower
        and cell.is_figure
        and lower.is_figure
        and lower.top - cell.bottom <= 3 * cell.size
        and cell.size <= MIN_TITLE_RATIO * lower.size
        and are_aligned(cell.rect, lower.rect, cell.size)
        and not ((label := page.before(lower)) and label.has_colon)
    )


def _above(key: Phrase, value: Phrase, page: Neighbours) -> float:
    """A caption is printed close under the line or box that holds its value, or in brackets."""
    ruling, upper = page.ruling_between(value, key), page.above(value)
    is_on_line = ruling and ruling[0] - value.bottom < value.size and key.top - ruling[0] < key.size * 1.2
    is_bracketed = key.text[0] == "(" and key.text[-1] == ")" and are_aligned(key.rect, value.rect, key.size)
    is_labelled = (
        upper
        and upper.look == key.look
        and not page.ruling_between(upper, value)
        and value.top - upper.bottom < key.top - value.bottom
    )
    is_open = is_on_line and not (upper and value.top - upper.bottom < value.size)
    is_filled = value.entered or value.family != key.family or value.size > MIN_LARGER_RATIO * key.size
    return (
        (STRONG if is_filled else 0) * bool(is_on_line)
        + (DECISIVE + WEAK) * is_bracketed
        + FAIR * bool(is_open and is_filled)
        + WEAK * (are_aligned(key.rect, value.rect, key.size) and is_filled)
        - STRONG * bool(is_labelled)
        - STRONG * (not is_on_line and not is_bracketed)
        - DECISIVE * (key.has_leader or key.size > MIN_LARGER_RATIO * value.size)
        - DECISIVE * _goes_on_above(value, page)
    )


def _goes_on_above(value: Phrase, page: Neighbours) -> bool:
    upper = page.above(value)
    return bool(upper and upper.look == value.look and value.top - upper.bottom < value.size)


def _within(phrase: Phrase, page: Neighbours) -> Pair | None:
    """Cut a short phrase that ends in a figure, such as "Invoice no.

    42", where nothing else parts the two.
    """
    words = phrase.lines[0].words
    if len(phrase.lines) > 1 or phrase.has_colon or phrase.is_in_sentence or phrase.text[0].islower():
        return None
    if PAGE_NUMBER.fullmatch(phrase.text) or UNSPACED.search(phrase.text):
        return None
    for at in range(1, min(len(words), USUAL_KEY_WORDS + 1)):
        if has_digit(words[at - 1].text) or words[at - 1].text[-1] == ",":
            break
        key, value = phrase_of([fragment_of(words[:at])]), phrase_of([fragment_of(words[at:])])
        is_number = NUMBER_WORD.search(key.text) and value.is_figure
        if is_number and words[at + 1 :] and words[at + 1].text.islower():
            value = phrase_of([fragment_of(words[at : at + 1])])
        is_whole = key.text.count("(") == key.text.count(")")
        if (is_number or STRONG_FIGURE.fullmatch(value.text)) and is_whole and _can_be_key(key):
            last, after = words[at - 1].text, page.after(phrase)
            weight = (
                WITHIN
                + FAIR * bool(is_number)
                - STRONG * (last.lower() in OPEN_ENDS or (len(last) <= 2 and not is_number))
                - STRONG * bool(after and AMOUNT.fullmatch(after.text))
            )
            return Pair(key, value, weight, "within", phrase)
    return None
