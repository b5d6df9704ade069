"""Let each chosen label and value take in its further lines, out of the phrases that are left over."""

from oatmill.layout.fields.evidence.wording import MIN_CLAUSE_WORDS
from oatmill.layout.fields.joining import is_next_line
from oatmill.layout.fields.kinds import AMOUNT, COLONS, CURRENCIES, ITEM_NUMBER, SUM
from oatmill.layout.fields.neighbours import Neighbours, are_aligned
from oatmill.layout.fields.pair import FAIR, Pair, Place
from oatmill.layout.fields.phrases import Phrase, is_set_like, phrase_of
from oatmill.layout.lexicon import OPEN_ENDS
from oatmill.layout.tables.shading import Ruling
from oatmill.layout.text.fragments import joined
from oatmill.layout.text.scripts import ends_sentence

# An address is often set with more space between its lines than a paragraph, and a label with less.
MAX_VALUE_SPACE_EM, MAX_KEY_SPACE_EM = 0.9, 0.35
# A typist's two spaces part a value no more than one does.
MAX_VALUE_GAP_EM = 1.6
# Title case leaves words as short as this in lower case.
MAX_PARTICLE_LETTERS = 3
# Lines to write on are no further apart.
MAX_BLANK_PITCH_EM = 2.6
# An entry goes on under its label only when it has filled this share of the line beside it.
MIN_FULL_SHARE = 0.7
MAX_VALUE_LINES, MAX_KEY_LINES = 12, 3


def blocks_under_labels(pairs: list[Pair], page: Neighbours, taken: set[Phrase]) -> list[Pair]:
    """Pair a label that is left over with an address whose first line is a field itself, such as "Attn:"."""
    blocks = []
    for pair in pairs:
        label, lower = page.above(pair.key), page.below(pair.key)
        if not (label and lower and label.has_colon and pair.value.margin == pair.key.left):
            continue
        is_block = is_next_line(label, pair.key, page) and is_next_line(pair.key, lower, page)
        if is_block and not ({label, lower} & taken or lower.has_colon or pair.value.is_figure):
            line = joined([pair.key.lines[-1], pair.value.lines[0]])
            taken.update((label, lower))
            blocks.append(Pair(label, phrase_of([line, *lower.lines]), FAIR, Place.BELOW))
    return blocks


def grow_pairs(pairs: list[Pair], page: Neighbours, taken: set[Phrase]) -> None:
    """`taken` holds the phrases that are spoken for, and gains those that are taken in."""
    for pair in pairs:
        if not pair.whole:
            pair.value = _whole_value(pair, page, taken)
    for pair in pairs:
        if not pair.whole:
            pair.key = _whole_key(pair, page, taken)


def _whole_value(pair: Pair, page: Neighbours, taken: set[Phrase]) -> Phrase:
    last = pair.value
    lines = list(last.lines)
    while True:
        end = last
        while (after := page.after(end)) and after not in taken and _goes_on_beside(end, after, page):
            taken.add(after)
            lines[-1], end = joined([lines[-1], after.lines[0]]), after
        lower = _next_line(pair, last, page) if pair.place is not Place.ABOVE else None
        if not lower or lower in taken or len(lines) >= MAX_VALUE_LINES:
            break
        taken.add(lower)
        lines += lower.lines
        last = lower
    return phrase_of(lines)


def _next_line(pair: Pair, last: Phrase, page: Neighbours) -> Phrase | None:
    lower = page.below(last)
    # A value that fills its line goes on at the margin, under its label.
    at_margin = page.below(pair.key) if last is pair.value and pair.place is Place.BESIDE else None
    for line in filter(None, (at_margin, lower)):
        if _is_on_next_blank(pair.key, last, line, page) or (
            line is at_margin and _wraps_round(pair, line, page)
        ):
            return line
    return lower if lower and _goes_on_below(pair, last, lower, page) else None


def _is_on_next_blank(key: Phrase, last: Phrase, lower: Phrase, page: Neighbours) -> bool:
    """Tell whether it is written on the next of several lines that end together."""
    own, line = (one.written_on or page.line_under(one) for one in (last, lower))
    if not (own and line and (last.written_on or lower.written_on)) or last.is_figure:
        return False
    if lower.has_colon or lower.asks_for or lower.bold > last.bold or _shares_line(key, lower, line, page):
        return False
    (y, left, right), em = own, last.size
    if lower.left < left - em and last.right - left < MIN_FULL_SHARE * (right - left):
        return False
    return 0 < line[0] - y <= MAX_BLANK_PITCH_EM * em and abs(line[2] - right) <= MAX_VALUE_GAP_EM * em


def _shares_line(key: Phrase, phrase: Phrase, line: Ruling, page: Neighbours) -> bool:
    """Tell whether its line has a label of its own, or holds other cells of a table's row."""
    before, after = page.before(phrase), page.after(phrase)
    if before and before is not key and (before.asks_for or before.has_colon or before.right > line[1]):
        return True
    return bool(after and phrase.right + MAX_VALUE_GAP_EM * phrase.size < after.left < line[2])


def _wraps_round(pair: Pair, lower: Phrase, page: Neighbours) -> bool:
    """Tell whether it ends a sentence that the value began beside its label."""
    key, value = pair.key, pair.value
    is_open = value.words >= MIN_CLAUSE_WORDS and not ends_sentence(value.text) and lower.text[0].islower()
    is_next = 0 < lower.top - value.lines[-1].top <= (1 + MAX_VALUE_SPACE_EM) * value.size
    return (
        is_open
        and is_next
        and abs(lower.left - key.left) <= key.size
        and lower.bold == value.bold
        and not lower.has_colon
    )


def _goes_on_beside(last: Phrase, after: Phrase, page: Neighbours) -> bool:
    if (
        SUM.fullmatch(last.text)
        and after.words > 0
        and after.text[0].isupper()
        and after.text not in CURRENCIES
    ):
        return False
    gap = (after.left - last.right) / last.size
    return (
        len(after.lines) == len(last.lines) == 1
        and gap <= MAX_VALUE_GAP_EM
        and (
            is_set_like(after, last)
            or (gap < 1 and after.words == 1 and after.text.islower() and not last.entered)
        )
        and not (after.has_colon or after.is_box or page.walls_between(last.right, after.left, last))
    )


def _goes_on_below(pair: Pair, last: Phrase, lower: Phrase, page: Neighbours) -> bool:
    # The name that heads an address is often bold.
    is_name = pair.place is Place.BELOW and pair.key.has_colon and last is pair.value and not lower.bold
    is_same_weight = lower.bold == last.lines[-1].words[-1].style.bold
    # On a scan, bold is measured too roughly to end a value that stands in a column of its own.
    is_same_weight |= lower.is_scanned and pair.place is Place.BESIDE and lower.left > pair.key.right
    if lower.has_colon or lower.has_leader or not (is_same_weight or is_name):
        return False
    if AMOUNT.fullmatch(last.text) or not is_next_line(last, lower, page, MAX_VALUE_SPACE_EM):
        return False
    if not are_aligned(last.lines[-1].rect, lower.lines[0].rect, last.size) and (
        pair.place is Place.BESIDE or last.is_figure
    ):
        return False
    if pair.place is Place.BESIDE and last.left < pair.key.right and ends_sentence(last.text):
        return False
    if pair.value.is_figure and not lower.is_figure and pair.value.margin < pair.value.left:
        return False
    if pair.value.is_figure and not lower.is_figure and pair.value.words == 0:
        return False
    # A line that has a label of its own is another field's, found or not.
    before = page.before(lower)
    return not (
        pair.place is Place.BESIDE
        and before
        and before is not pair.key
        and before.right > pair.key.left
        and ((before in (page.below(pair.key),) and before.has_colon) or not before.text[0].islower())
    )


def _whole_key(pair: Pair, page: Neighbours, taken: set[Phrase]) -> Phrase:
    # The line over a sum's label is more often another label, whose sum is left out.
    if AMOUNT.fullmatch(pair.value.text) and pair.place is Place.BESIDE and not pair.key.has_leader:
        return pair.key
    run = [pair.key]
    while len(run) < MAX_KEY_LINES and pair.place is not Place.ABOVE:
        upper = page.above(run[0])
        if (
            not upper
            or upper in taken
            or not _wraps(upper, run[0], pair, page)
            or _has_answer(upper, pair, page)
        ):
            break
        run.insert(0, upper)
    lower = page.below(pair.key) if pair.place is Place.BESIDE and not pair.value.entered else None
    if (
        lower
        and lower not in taken
        and _wraps(pair.key, lower, pair, page)
        and not _has_answer(lower, pair, page)
    ):
        run += [lower] * (lower.words <= pair.key.words)
    taken.update(run)
    return phrase_of([line for phrase in run for line in phrase.lines])


def _wraps(upper: Phrase, lower: Phrase, pair: Pair, page: Neighbours) -> bool:
    """Tell whether two lines are one label, because the lower's first word had no room in the upper."""
    if (
        upper.text[-1] in COLONS
        or upper.has_leader
        or (upper.asks_for and lower.asks_for)
        or (upper.has_colon and lower.has_colon)
    ):
        return False
    word = lower.lines[0].words[0]
    if (
        upper.is_figure
        or lower.is_figure
        or ITEM_NUMBER.fullmatch(word.text)
        or not is_set_like(upper, lower)
    ):
        return False
    if _is_new_label(upper, lower):
        return False
    reach = upper.lines[-1].right + word.right - word.left + upper.size
    if pair.place is Place.BESIDE:
        is_full = upper.right < pair.value.margin and (reach >= pair.value.left or pair.key.has_leader)
        # One capitalised word over a whole label is a heading, or the end of an address.
        is_stray = upper.words == 1 and lower.has_colon and upper.right < lower.right - upper.size
        is_full = is_full and reach >= lower.right and not (is_stray and lower.text.istitle())
    else:
        is_full = page.walls_between(upper.right, reach, upper) > 0 or (
            not lower.has_colon and reach >= lower.right
        )
    return is_full and is_next_line(upper, lower, page, MAX_KEY_SPACE_EM)


def _is_new_label(upper: Phrase, lower: Phrase) -> bool:
    """Tell whether the lower line begins with a capital, under an address or a line in sentence case."""
    words = upper.text.split()
    is_sentence_case = words[-1].islower() and len(words[-1]) > MAX_PARTICLE_LETTERS
    is_address = words[0].isdecimal() and not ITEM_NUMBER.fullmatch(words[0])
    return lower.text[0].isupper() and (is_address or (is_sentence_case and words[-1] not in OPEN_ENDS))


def _has_answer(line: Phrase, pair: Pair, page: Neighbours) -> bool:
    after = page.after(line)
    return bool(
        after and after.left < pair.value.right and not pair.value.top <= after.top < pair.value.bottom
    )
