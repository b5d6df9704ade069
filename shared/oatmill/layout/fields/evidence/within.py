"""Cut a short phrase that ends in a figure, where nothing but their kinds parts the label from the value."""

from oatmill.layout.fields.evidence.wording import USUAL_KEY_WORDS, can_be_key
from oatmill.layout.fields.kinds import AMOUNT, STRONG_FIGURE, YEARS, has_digit, kind_of
from oatmill.layout.fields.neighbours import Neighbours
from oatmill.layout.fields.pair import FAIR, STRONG, Pair, Place
from oatmill.layout.fields.phrases import Phrase, phrase_of
from oatmill.layout.lexicon import NUMBER_WORD, OPEN_ENDS, PAGE_NUMBER
from oatmill.layout.text.fragments import fragment_of
from oatmill.layout.text.scripts import UNSPACED

# A word this short before a figure is a preposition, a currency, or the state before a postcode.
MAX_PARTICLE_LETTERS = 2


def pair_within(phrase: Phrase, page: Neighbours) -> Pair | None:
    text, words = phrase.text, phrase.lines[0].words
    if len(phrase.lines) > 1 or phrase.has_colon or phrase.is_in_sentence or text[0].islower():
        return None
    if not has_digit(text) or PAGE_NUMBER.fullmatch(text) or UNSPACED.search(text):
        return None
    if not (can_be_key(phrase) or _is_named_code(phrase)):
        return None
    for at in range(1, min(len(words), USUAL_KEY_WORDS + 1)):
        last = words[at - 1].text
        if has_digit(last) or last[-1] == ",":
            break
        # A dash before a code parts it from its label, and before a sum is its sign.
        has_dash = (
            words[at].text in "-–"
            and words[at + 1 :]
            and (words[-1].text.isalnum() or not AMOUNT.fullmatch(words[-1].text))
        )
        key, value = (
            phrase_of([fragment_of(words[:at])]),
            phrase_of([fragment_of(words[at + bool(has_dash) :])]),
        )
        is_number = bool(NUMBER_WORD.search(key.text)) and value.is_figure
        if not (is_number or (has_dash and value.is_figure) or STRONG_FIGURE.fullmatch(value.text)):
            continue
        if key.text.count("(") != key.text.count(")") or not can_be_key(key):
            return None
        if is_number and words[at + 1 :] and words[at + 1].text.islower():
            value = phrase_of([fragment_of(words[at : at + 1])])
        after = page.after(phrase)
        is_open = last.lower() in OPEN_ENDS or (len(last) <= MAX_PARTICLE_LETTERS and not is_number)
        is_open = is_open and not (at == 2 and kind_of(value.text) == "date")  # as in "Reviewed on"
        has_sum = bool(after and AMOUNT.fullmatch(after.text))
        is_title = not is_number and bool(YEARS.fullmatch(value.text))
        weight = Place.WITHIN.value + FAIR * is_number - STRONG * (is_open + has_sum + is_title)
        return Pair(key, value, weight, Place.WITHIN, phrase)
    return None


def _is_named_code(phrase: Phrase) -> bool:
    """Tell whether it is a word and a code so long that the whole counts as a figure, as with "IBAN"."""
    is_code = kind_of(phrase.text) == "code" and not phrase.entered
    return is_code and phrase.lines[0].words[0].text.isalpha()
