"""Tell what was filled in on a form that has no form fields, because it was flattened or scanned."""

from collections import Counter

from oatmill.layout.fields.blanks import blank_under
from oatmill.layout.fields.kinds import ITEM_NUMBER
from oatmill.layout.fields.neighbours import Neighbours
from oatmill.layout.fields.phrases import Phrase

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


def mark_entries(page: Neighbours) -> None:
    _mark_by_typeface(page)
    for phrase in page.phrases:
        phrase.entered = phrase.entered or _fills_blank(phrase, page)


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
