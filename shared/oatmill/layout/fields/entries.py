"""Tell what was filled in on a form that has since been flattened, and so has no form fields any more."""

from collections import Counter

from oatmill.layout.fields.neighbours import Neighbours
from oatmill.layout.fields.phrases import Phrase

# The typeface of the entries holds no more of a form's text, and at least so many of its phrases are in
# blanks.
MAX_TEXT_SHARE, MIN_BLANK_SHARE = 0.35, 0.6
# One phrase on a line may be an underlined title.
MIN_ENTRIES = 2
MAX_ENTRY_WORDS = 8


def mark_entries(page: Neighbours) -> None:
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
    if phrase.has_colon or phrase.bold or phrase.words > MAX_ENTRY_WORDS or not page.ruling_under(phrase):
        return False
    before, above = page.before(phrase), page.above(phrase)
    if before and before.family != phrase.family:
        return True
    return bool(above and above.family != phrase.family and not page.ruling_between(above, phrase))
