"""Tell what was filled in on a form that has no form fields, because it was flattened or scanned."""

from bisect import bisect_left, bisect_right
from collections import Counter

from oatmill.layout.fields.blanks import blank_under
from oatmill.layout.fields.kinds import AMOUNT, ITEM_NUMBER
from oatmill.layout.fields.neighbours import Neighbours
from oatmill.layout.fields.phrases import Phrase
from oatmill.layout.fields.writing_lines import MAX_REACH_EM
from oatmill.layout.tables.shading import Ruling

# The typeface of the entries holds no more of a form's text, and at least so many of its phrases are in
# blanks.
MAX_TEXT_SHARE, MIN_BLANK_SHARE = 0.35, 0.6
# One phrase on a line may be an underlined title.
MIN_ENTRIES = 2
MAX_ENTRY_WORDS = 8
# What is larger than this, beside its label, is a title.
MAX_ENTRY_RATIO = 1.8
# An entry is at least this much larger than the small print under its line.
MIN_CAPTION_RATIO = 1.25
# A line that begins further from the text before it belongs to a column of sums.
MAX_BLANK_GAP_EM = 2.5
# The line under a sum in such a column is shorter.
MIN_LONG_BLANK_EM = 12.0
# The first line to write on is no further under its label.
MAX_DROP_EM = 3.8


def mark_entries(page: Neighbours) -> None:
    _mark_by_typeface(page)
    for phrase in page.phrases:
        phrase.entered = phrase.entered or _fills_blank(phrase, page)
    _mark_by_writing_lines(page)


def _mark_by_writing_lines(page: Neighbours) -> None:
    labels = {phrase.asks_for: phrase for phrase in page.phrases if phrase.asks_for}
    starts = sorted(line[1] for line, label in labels.items() if not label.written_on)
    for phrase in page.phrases:
        if phrase.entered or not (line := phrase.written_on) or not _has_line_to_itself(phrase, line, page):
            continue
        if label := labels.get(line):
            alike = bisect_right(starts, line[1] + label.size) - bisect_left(starts, line[1] - label.size)
            phrase.entered = _answers_beside(label, phrase, line, alike, page)
        elif (label := _label_over(phrase, line, page)) and _answers_below(label, phrase, line, page):
            phrase.entered, label.asks_for = True, line


def _has_line_to_itself(phrase: Phrase, line: Ruling, page: Neighbours) -> bool:
    """Tell whether it begins what is on the line, and no other cell of a table's row follows it there."""
    before, after = page.before(phrase), page.after(phrase)
    if before and before.right > line[1] + before.size:
        return False
    return not (after and phrase.right + MAX_BLANK_GAP_EM * phrase.size < after.left < line[2])


def _answers_beside(label: Phrase, phrase: Phrase, line: Ruling, alike: int, page: Neighbours) -> bool:
    """A line far from its label must be one of several that begin `alike`, and none of a table's column."""
    if label.written_on or (phrase.bold and phrase.text.isdecimal() and ITEM_NUMBER.fullmatch(phrase.text)):
        return False
    if line[1] - label.right <= MAX_BLANK_GAP_EM * label.size:
        return True
    lower, after = page.below(phrase), page.after(phrase)
    is_in_table = (after and after.is_figure) or (lower and lower.is_figure and not lower.written_on)
    is_sum = AMOUNT.fullmatch(phrase.text) and line[2] - line[1] < MIN_LONG_BLANK_EM * label.size
    is_prose = label.words > MAX_ENTRY_WORDS or label.text[0].islower()
    return alike >= MIN_ENTRIES and not is_prose and not (is_in_table or is_sum)


def _label_over(phrase: Phrase, line: Ruling, page: Neighbours) -> Phrase | None:
    """Return the nearest phrase over the line, if they begin together."""
    y, left, right = line
    over = page.inside((left, y - (MAX_DROP_EM + 1) * phrase.size, right, phrase.top))
    label = max(over, key=lambda one: one.bottom, default=None)
    return label if label and abs(label.left - left) <= label.size else None


def _answers_below(label: Phrase, phrase: Phrase, line: Ruling, page: Neighbours) -> bool:
    """Tell whether its line is close under a label that has nothing after it."""
    after = page.after(label)
    is_asking = label.has_colon or (label.asks_for and not label.text[0].islower())
    end = max(line[2], label.asks_for[2]) if label.asks_for else line[2]
    is_under = line[0] - label.bottom <= MAX_DROP_EM * label.size
    is_under = is_under and phrase.left - line[1] <= MAX_REACH_EM * label.size
    is_answered = after and after.left < end and after.bottom - label.bottom < label.size / 2
    return bool(is_asking and is_under and not is_answered and (label.bold or not phrase.bold))


def _fills_blank(phrase: Phrase, page: Neighbours) -> bool:
    """Tell whether it is written on a line that begins where a label ends, or has small print under it."""
    blank = blank_under(phrase.lines[0].words, page.rulings)
    if not blank or phrase.has_colon or phrase.is_box:
        return False
    if phrase.bold and ITEM_NUMBER.fullmatch(phrase.text):
        return False
    label, caption = page.before(phrase), page.below(phrase)
    if label and _can_ask(label, phrase) and -1 <= (blank[1] - label.right) / label.size <= MAX_BLANK_GAP_EM:
        return True
    if not caption or not _can_ask(caption, phrase) or phrase.bold or phrase.words > MAX_ENTRY_WORDS:
        return False
    upper = page.above(phrase)
    if (
        upper
        and upper.words > MAX_ENTRY_WORDS
        and upper.look == phrase.look
        and phrase.top - upper.bottom < phrase.size / 2
    ):
        return False  # the end of a paragraph
    return phrase.size > MIN_CAPTION_RATIO * caption.size and caption.top - blank[0] < caption.size / 2


def _can_ask(label: Phrase, entry: Phrase) -> bool:
    return label.words > 0 and not label.is_figure and entry.size <= MAX_ENTRY_RATIO * label.size


def _mark_by_typeface(page: Neighbours) -> None:
    """Take a typeface for that of the entries if it is rare, and stands in blanks amid other print."""
    phrases = [one for one in page.phrases if one.family and any(map(str.isalnum, one.text))]
    letters = Counter[str]()
    for phrase in phrases:
        letters[phrase.family] += len(phrase.text)
    rare = [phrase for phrase in phrases if letters[phrase.family] <= MAX_TEXT_SHARE * letters.total()]
    counts = Counter(phrase.family for phrase in rare)
    in_blanks = Counter(phrase.family for phrase in rare if _is_in_blank(phrase, page))
    for phrase in rare:
        needed = max(MIN_BLANK_SHARE * counts[phrase.family], MIN_ENTRIES)
        if in_blanks[phrase.family] >= needed and not phrase.has_colon:
            phrase.entered = True


def _is_in_blank(phrase: Phrase, page: Neighbours) -> bool:
    if phrase.has_colon or phrase.bold or phrase.words > MAX_ENTRY_WORDS or not page.is_on_line(phrase):
        return False
    before, above = page.before(phrase), page.above(phrase)
    if before and before.family != phrase.family:
        return True
    return bool(above and above.family != phrase.family and not page.ruling_between(above, phrase))
