"""Weigh what two phrases say and how they are set, wherever they stand."""

import re
from collections.abc import Iterator

from oatmill.layout.fields.entries import MAX_BLANK_GAP_EM
from oatmill.layout.fields.kinds import (
    AMOUNT,
    CURRENCIES,
    ITEM_NUMBER,
    NUMBERED,
    YEARS,
    count_words,
    has_digit,
)
from oatmill.layout.fields.pair import DECISIVE, FAIR, STRONG, WEAK
from oatmill.layout.fields.phrases import Phrase
from oatmill.layout.lexicon import (
    BULLET,
    CAPTION_LABEL,
    DIVISION,
    NUMBER_WORD,
    PAGE_NUMBER,
    PAGE_WORDS,
    SOURCE,
)

# Most labels and values are no longer, and each further word weighs so much against them.
USUAL_KEY_WORDS, USUAL_VALUE_WORDS = 5, 8
KEY_WORD_WEIGHT, VALUE_WORD_WEIGHT = 0.4, 0.1
# Fewer words than this make no sentence.
MIN_CLAUSE_WORDS = 4
MAX_KEY_LINES = 4
# So many words of a hint in brackets do not count towards a label's length.
MAX_HINT_WORDS = 5
# Type that is this much larger was chosen to differ, to stand out, and to be a title.
MIN_LARGER_RATIO, MIN_DISPLAY_RATIO, MIN_TITLE_RATIO = 1.12, 1.25, 1.45
# A number with no more characters may be a page's, or a formula's.
MAX_COUNTER_LETTERS = 4

# As "Part II" and "Step 3:" end.
_COUNTED = re.compile(r"\s#?(?:\d{1,2}(?:\.\d+)*|[A-H]|[IVX]{1,4})\s?:?$")
# As a state before its postcode, or "N/A".
_INITIALS = re.compile(r"(?:^|, )[A-Z]/?[A-Z]$")
_HINT = re.compile(r"\([^()]*\)")


def can_be_key(phrase: Phrase) -> bool:
    text = phrase.text
    if (
        phrase.is_figure
        or phrase.entered
        or len(phrase.lines) > MAX_KEY_LINES
        or "=" in text
        or text in CURRENCIES
        or text.lower() in PAGE_WORDS
    ):
        return False
    if CAPTION_LABEL.match(text) or (DIVISION.match(text) and _COUNTED.search(text)):
        return False
    return sum(map(str.isalpha, text)) + phrase.has_colon > 1 and not ITEM_NUMBER.fullmatch(text.lower())


def is_counter(phrase: Phrase) -> bool:
    return len(phrase.text) <= MAX_COUNTER_LETTERS and bool(PAGE_NUMBER.fullmatch(phrase.text))


def weigh_key(key: Phrase, value: Phrase, body_size: float, is_boxed: bool) -> Iterator[float]:
    text = key.text
    if key.has_colon:
        yield DECISIVE
    if text[-1] == "?":
        yield FAIR
    if NUMBER_WORD.search(text):
        yield FAIR if has_digit(value.text) else -FAIR
    if BULLET.match(text):
        yield -STRONG
    if SOURCE.fullmatch(text):
        yield -DECISIVE
    if key.size > max(MIN_TITLE_RATIO * body_size, MIN_LARGER_RATIO * value.size):
        yield -FAIR
    words = max(count_words(_HINT.sub("", text)), key.words - MAX_HINT_WORDS)
    length = min(KEY_WORD_WEIGHT * max(words - USUAL_KEY_WORDS, 0), 2 * DECISIVE)
    if key.has_leader or value.entered or (is_boxed and value.size > MIN_LARGER_RATIO * key.size):
        # A form asks its questions in any words.
        yield -min(length / 3, FAIR)
    else:
        yield -length / 2 if value.is_figure else -length
        yield from _against_prose(key, value)
        yield from _against_data(key, value, is_boxed)


def _against_prose(key: Phrase, value: Phrase) -> Iterator[float]:
    """Weigh the signs that the label is a piece of a sentence, or of a title."""
    text = key.text
    if text[0].islower() or text[0] == "/":
        yield -FAIR
    if text[-1] in ".,;!" and key.words >= MIN_CLAUSE_WORDS:
        yield -FAIR
    if text.count("(") > text.count(")"):
        yield -STRONG
    if key.is_in_sentence and not key.has_colon:
        yield -STRONG
    if key.has_colon and not value.is_figure:
        yield -FAIR * (key.is_in_sentence + (", " in text)) - STRONG * bool(_COUNTED.search(text))


def _against_data(key: Phrase, value: Phrase, is_boxed: bool) -> Iterator[float]:
    """Weigh the signs that the label is itself a value, such as a line of an address."""
    text = key.text
    if text[0].isdigit() and not NUMBERED.match(text):
        yield -WEAK if value.is_figure and not text[:3].isdigit() else -STRONG
    if not (key.has_colon or value.is_figure) and sum(map(has_digit, text.split()[1:])) > 1:
        yield -STRONG
    if not key.has_colon and YEARS.fullmatch(value.text):
        yield -STRONG
    if _INITIALS.search(text) and not NUMBER_WORD.search(text):
        yield -DECISIVE
    is_sum = AMOUNT.fullmatch(value.text) and not value.text.isdecimal()
    if text[-1].isdigit() and not (key.has_colon or is_boxed or is_sum):
        yield -STRONG


def weigh_value(key: Phrase, value: Phrase) -> Iterator[float]:
    text = value.text
    if value.entered:
        yield DECISIVE + WEAK
    elif "=" in text[1:]:
        yield -DECISIVE
    elif value.is_figure:
        yield 0.0 if value.has_leader else STRONG
        if is_counter(value) and not key.has_colon:
            yield -FAIR - DECISIVE * key.has_leader
    else:
        yield from _weigh_text(key, value)


def _weigh_text(key: Phrase, value: Phrase) -> Iterator[float]:
    text = value.text
    if value.words > USUAL_VALUE_WORDS:
        yield -min(VALUE_WORD_WEIGHT * (value.words - USUAL_VALUE_WORDS), FAIR)
    elif has_digit(text):
        yield WEAK
    if (
        value.asks_for
        and not value.written_on
        and value.asks_for[1] - value.right < MAX_BLANK_GAP_EM * value.size
    ):
        yield -STRONG
    if text[0] == "/":  # a unit, as in "/month"
        yield -STRONG
    if text[0].islower():
        yield -STRONG if value.words >= MIN_CLAUSE_WORDS else -WEAK
    if text[-1] in ".!" and value.words > MIN_CLAUSE_WORDS:
        yield -FAIR
    # These are the marks of a hint, an item of a list, or another label.
    if _HINT.fullmatch(text) or NUMBERED.match(text):
        yield -FAIR
    if text.count("(") != text.count(")") and value.words < MIN_CLAUSE_WORDS:
        yield -DECISIVE
    is_title = (value.bold or key.bold) and value.size > MIN_TITLE_RATIO * key.size and not has_digit(text)
    if CAPTION_LABEL.match(text) or (is_title and not (key.has_colon or _HINT.fullmatch(key.text))):
        yield -DECISIVE
    if value.has_leader or (BULLET.match(text) and value.top > key.bottom):
        yield -DECISIVE
    if NUMBER_WORD.search(text) or (PAGE_NUMBER.fullmatch(text) and has_digit(text)):
        yield -STRONG
    if text[-1] == "?":
        yield -2 * DECISIVE


def weigh_contrast(key: Phrase, value: Phrase) -> float:
    """Weigh how differently a label is set from its value: bolder, smaller, in other case or another face."""
    ratio = value.size / key.size
    if value.entered:
        return -FAIR if key.bold and ratio < 1 else 0.0
    weight = FAIR * (key.bold and not value.bold) + WEAK * (key.family != value.family)
    weight += WEAK * (
        (ratio > MIN_LARGER_RATIO) + (ratio > MIN_DISPLAY_RATIO) - (1 / ratio > MIN_DISPLAY_RATIO)
    )
    if not value.is_figure:
        weight += WEAK * ((key.text.isupper() != value.text.isupper()) - (value.bold and not key.bold))
    return min(weight, STRONG)
