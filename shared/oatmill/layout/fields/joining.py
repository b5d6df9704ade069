"""Join what belongs together before pairing: the pieces of a figure, and the lines of a sentence."""

import re
from bisect import bisect_left
from itertools import pairwise

from oatmill.geometry import Rect
from oatmill.layout.fields.kinds import COLONS, CURRENCIES, CURRENCY, ITEM_NUMBER, has_digit
from oatmill.layout.fields.neighbours import Neighbours, are_aligned
from oatmill.layout.fields.phrases import MAX_SIZE_RATIO, Phrase, merged
from oatmill.layout.lexicon import OPEN_ENDS
from oatmill.layout.text.fragments import fragment_of
from oatmill.layout.text.scripts import ends_sentence
from oatmill.model.marks import BULLETS

# The boxes of a comb, and the blanks of a date, are no further apart.
MAX_PIECE_GAP_EM = 2.2
# A currency sign may be printed at one end of a box, and the amount at the other.
MAX_SIGN_GAP_EM = 10.0
MAX_LEADER_GAP_EM = 2.5
# Two spaces of a typewriter, from ink to ink.
MAX_TYPED_SPACE_EM = 1.8
# So few words before a full stop are an abbreviated label.
MAX_ABBREVIATED_WORDS = 3
# The lines of one paragraph have no more space between them, and no deeper indent.
MAX_LINE_SPACE_EM, MAX_INDENT_EM = 0.65, 2.5
# A line of so many words that ends no sentence runs on.
MIN_PROSE_WORDS = 8

_LINE_NUMBER = re.compile(r"(\d{1,2}) ?([a-f]?)")
_JOINT = re.compile(r"[-–—/().,\s]+")
_PIECE = re.compile(r"[-–—/().,\s\d]{1,16}|\w")


def join_pieces(page: Neighbours) -> list[Phrase]:
    """Join a label to a colon that stands apart, an amount to its sign, and a figure's boxes and blanks."""
    phrases, taken = [], set()
    for phrase in sorted(page.phrases, key=lambda phrase: phrase.left):
        if phrase in taken:
            continue
        run = [phrase]
        while (other := page.after(run[-1])) and other not in taken and _is_next_piece(run[-1], other, page):
            run.append(other)
            taken.add(other)
        # A colon in a column of its own is no part of the label's text, which may go on in the next line.
        is_apart = len(run) > 1 and run[-1].text in COLONS and run[-1].left - run[-2].right > run[-1].size
        words = [word for piece in run[: len(run) - is_apart] for word in piece.lines[0].words]
        phrases.append(merged(run, [fragment_of(words)]))
    return sorted(phrases, key=lambda phrase: phrase.top)


def _is_next_piece(last: Phrase, other: Phrase, page: Neighbours) -> bool:
    gap = (other.left - last.right) / max(last.size, other.size)
    if other.text in COLONS:
        return not (last.has_colon or last.is_box)
    if _goes_on_typing(last, other, gap, page):
        return True
    if other.text in CURRENCIES and last.text.rsplit(maxsplit=1)[-1] in OPEN_ENDS:  # as in "Tax in EUR"
        return gap <= MAX_SIGN_GAP_EM
    if last.text in CURRENCIES or last.text in ("+", "="):
        return (
            other.is_figure
            and gap <= MAX_SIGN_GAP_EM
            and not page.walls_between(last.right, other.left, last)
        )
    if gap > MAX_PIECE_GAP_EM or last.is_box or other.is_box:
        return False
    if other.text[0] == "(" and last.text[-1].isdigit():
        return False
    if other.text in CURRENCY + "%":
        return last.is_figure and not ((amount := page.after(other)) and amount.is_figure)
    if not (_PIECE.fullmatch(last.text) and _PIECE.fullmatch(other.text)):
        return False
    if _JOINT.fullmatch(last.text[-1]) or _JOINT.fullmatch(other.text[0]):
        return (
            last.entered or other.entered or bool(_JOINT.fullmatch(last.text) or _JOINT.fullmatch(other.text))
        )
    return (last.family, round(last.size)) == (other.family, round(other.size)) and (
        len(last.text) == len(other.text) == 1 or (last.entered and gap < 1)
    )


def _goes_on_typing(last: Phrase, other: Phrase, gap: float, page: Neighbours) -> bool:
    """Tell whether only a wide space parts two pieces of an entry, or of a paragraph's line, on a scan."""
    if not last.is_scanned or gap > MAX_TYPED_SPACE_EM or page.walls_between(last.right, other.left, last):
        return False
    if any(one.has_colon or one.is_box for one in (last, other)) or (other.asks_for and not other.written_on):
        return False
    if other.entered and not last.entered:
        return False
    if last.entered and last.written_on and other.written_on:
        return last.written_on == other.written_on or gap <= MAX_TYPED_SPACE_EM / 2
    is_clause = last.words > MAX_ABBREVIATED_WORDS or last.text[0].islower()
    if is_clause and ends_sentence(last.text) and other.words + has_digit(other.text) > 1:
        return True
    return (
        min(last.words, other.words) > 0
        and (is_clause or other.words > MAX_ABBREVIATED_WORDS)
        and _is_in_paragraph(last, other, page)
    )


def _is_in_paragraph(last: Phrase, other: Phrase, page: Neighbours) -> bool:
    """Tell whether a line of prose runs close over the gap between two phrases."""
    upper = page.above(last)
    if not upper or upper.words < MIN_PROSE_WORDS or upper is not page.above(other):
        return False
    return last.top - upper.bottom <= MAX_LINE_SPACE_EM * last.size and not ends_sentence(upper.text)


def mark_leaders(phrases: list[Phrase], leaders: list[Rect]) -> None:
    starts = sorted(((top + bottom) / 2, left) for left, top, _, bottom in leaders)
    for phrase in phrases if starts else ():
        level = starts[bisect_left(starts, (phrase.top,)) : bisect_left(starts, (phrase.bottom,))]
        phrase.has_leader = any(-1 <= (x - phrase.right) / phrase.size <= MAX_LEADER_GAP_EM for _, x in level)


def without_item_numbers(page: Neighbours) -> list[Phrase]:
    """Leave out the numbers of a form's lines, and signs that stand alone: neither is a label or a value."""
    return [
        phrase
        for phrase in page.phrases
        if phrase.is_box or (any(map(str.isalnum, phrase.text)) and not _is_item_number(phrase, page))
    ]


def _is_item_number(phrase: Phrase, page: Neighbours) -> bool:
    if phrase.entered or not ITEM_NUMBER.fullmatch(phrase.text):
        return False
    before, after, em = page.before(phrase), page.after(phrase), phrase.size
    if before and (before.has_colon or before.is_box) and not before.has_leader:
        return False
    if after and after.words > 1 and after.left - phrase.right < MAX_INDENT_EM * em:
        is_listed = (lower := page.below(phrase)) and phrase.bold and ITEM_NUMBER.fullmatch(lower.text)
        return bool(is_listed) or not before or phrase.left - before.right > after.left - phrase.right
    if not before or not has_digit(phrase.text):
        return False
    if _is_in_numbered_column(phrase, page):
        return True
    first = page.before(before)
    is_repeated = phrase.text in (before.text.split()[0], first and first.text)
    has_box = page.walls_between(phrase.right, phrase.right + 1.5 * em, phrase) > 0
    return is_repeated or (has_box and (before.has_leader or phrase.bold or phrase.text[-1].isalpha()))


def _is_in_numbered_column(phrase: Phrase, page: Neighbours) -> bool:
    """Tell whether it is one of a column such as 11, 12a, 12b: the letters tell that from quantities."""
    column = [one.text for one in (page.above(phrase), phrase, page.below(phrase)) if one]
    found = [number for text in column if (number := _LINE_NUMBER.fullmatch(text))]
    if len(found) < 2 or not any(number[2] for number in found):
        return False
    return all(0 <= int(lower[1]) - int(upper[1]) <= 1 for upper, lower in pairwise(found))


def join_wrapped_lines(page: Neighbours) -> list[Phrase]:
    """Join lines whose wording shows that they are one sentence or label. They come from the top."""
    phrases, taken = [], set()
    for phrase in page.phrases:
        if phrase in taken:
            continue
        run = [phrase]
        while (lower := page.below(run[-1])) and lower not in taken and _runs_on(run[-1], lower, page):
            run.append(lower)
            taken.add(lower)
        phrases.append(merged(run, [piece.lines[0] for piece in run]))
    return phrases


def is_next_line(upper: Phrase, lower: Phrase, page: Neighbours, space: float = MAX_LINE_SPACE_EM) -> bool:
    """Tell whether `lower` is set as the next line of `upper` would be."""
    em, last, first = upper.size, upper.lines[-1], lower.lines[0]
    return (
        lower.top - upper.bottom <= space * em
        and max(em, lower.size) <= MAX_SIZE_RATIO * min(em, lower.size)
        and (upper.entered, upper.family) == (lower.entered, lower.family)
        and not (upper.is_box or lower.is_box)
        and (
            are_aligned(last.rect, first.rect, em)
            or min(abs(first.left - last.left), abs(first.left - upper.margin)) <= MAX_INDENT_EM * em
        )
        and (upper.entered or not page.ruling_between(upper, lower))
    )


def _runs_on(upper: Phrase, lower: Phrase, page: Neighbours) -> bool:
    if upper.text[-1] in COLONS or upper.has_leader or upper.is_figure or lower.text[0] in BULLETS:
        return False
    return (
        is_next_line(upper, lower, page) and not _are_two_rows(upper, lower, page) and _reads_on(upper, lower)
    )


def _are_two_rows(upper: Phrase, lower: Phrase, page: Neighbours) -> bool:
    """Tell whether the lower line has a colon, a box, a label or a figure of its own."""
    before, own, other = page.before(lower), page.after(upper), page.after(lower)
    if (
        (upper.has_colon and lower.has_colon)
        or (upper.asks_for and lower.asks_for)
        or _has_own_label(upper, lower, page)
    ):
        return True
    if (
        before
        and (before.is_box or before.has_colon or before.text[-1] == "#")
        and lower.left - before.right < MAX_INDENT_EM * lower.size
    ):
        return True
    if not own or not other or own is other:
        return False
    return other.is_figure or (own.is_figure and lower.has_colon) or (own.is_box and other.is_box)


def _reads_on(upper: Phrase, lower: Phrase) -> bool:
    is_same_weight = upper.lines[0].words[-1].style.bold == lower.bold
    is_next_label = lower.has_colon and upper.left > upper.margin
    if upper.text[-1] in ",-/&" or upper.text.rsplit(maxsplit=1)[-1].lower() in OPEN_ENDS:
        return is_same_weight and not is_next_label
    if lower.is_figure or (is_next_label and upper.words < MIN_PROSE_WORDS):
        return False
    if lower.text[0] == "(":
        # A hint begins under its label. What is centred is a caption under a value.
        is_flush = abs(lower.left - upper.left) <= MAX_INDENT_EM / 2 * upper.size
        return lower.words > 0 and is_flush and not is_centred(upper, lower)
    if lower.text[0].islower():
        return is_same_weight and (not upper.text[0].islower() or upper.words > 2)
    is_full = upper.words >= MIN_PROSE_WORDS and upper.right >= lower.right - MAX_INDENT_EM * upper.size
    return is_same_weight and is_full and not (ends_sentence(upper.text) or lower.has_colon)


def is_centred(upper: Phrase, lower: Phrase) -> bool:
    """Tell whether their centres are nearer each other than their left edges are."""
    return abs(upper.left + upper.right - lower.left - lower.right) < abs(upper.left - lower.left)


def _has_own_label(upper: Phrase, lower: Phrase, page: Neighbours) -> bool:
    """Tell whether each of two lines has a short label to its left."""
    first, second = page.before(upper), page.before(lower)
    if not first or not second or first is second or not second.text[0].isupper():
        return False
    return (
        max(first.words, second.words, lower.words) < MIN_PROSE_WORDS / 2
        and abs(first.left - second.left) < first.size
    )
