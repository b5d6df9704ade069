"""Tell what kind of thing a piece of text is by its shape, in any language."""

import re
from functools import lru_cache
from typing import Literal

from oatmill.layout.text.scripts import UNSPACED

COLONS = ":："
CURRENCY = "$€£¥₹₩₽"
CURRENCIES = frozenset(CURRENCY).union(["EUR", "USD", "GBP", "CHF", "CAD", "AUD", "JPY", "CNY", "INR"])
# So many ideographs say about as much as a word.
IDEOGRAPHS_A_WORD = 2
# A figure may have a few short words in it: a month, a unit, a currency.
MAX_FIGURE_WORDS, MAX_UNIT_LETTERS = 2, 9

# The number of a form's line, which is often printed again beside the line's box.
ITEM_NUMBER = re.compile(r"\(?(?:\d{1,2} ?[a-z]?|[a-zA-Z]|[ivx]{2,4})[.)]?")
AMOUNT = re.compile(
    rf"[-+−–=(]? ?(?:[{CURRENCY}]|[A-Z]{{3}})? ?[-−(]?\d[\d.,' ]*\)? ?(?:[{CURRENCY}%-]|[A-Z]{{2,3}})?"
)
# An amount with two decimals, which nothing but money has as a rule.
SUM = re.compile(rf"-?[{CURRENCY}]?\d[\d.,]*[.,]\d\d")
NUMBERED = re.compile(r"\d{1,2}[a-z.)]{1,2} [^\W\d]")
# A title often ends in its year, or years.
YEARS = re.compile(r"(?:19|20)\d\d(?:[-–/](?:20)?\d\d)?")
_ADDRESS = re.compile(r"\S+@\S+\.\w+|(?:https?://|www\.)\S+")
_DATE = r"\d{1,4}[-./]\w{1,3}[-./]\d{2,4}|\d\d?\.? \w{3,9}\.?,? \d{4}|[^\W\d]{3,9}\.? \d\d? ?, \d{4}"
# What no sentence or name ends in by chance: a date, a sum of money, a telephone number, a code.
STRONG_FIGURE = re.compile(
    rf"(?:{_DATE})(?: (?:\S{{1,3}} (?:{_DATE})|\d\d?:\d\d\S*))?"
    rf"|[-+−]?[{CURRENCY}] ?\d[\d.,]*\d|-?\d[\d.,]*(?:[.,]\d\d(?: ?[{CURRENCY}]| [A-Z]{{3}})?| ?[{CURRENCY}])"
    r"|[+(]?\d[\d ()./-]{7,}\d|(?=(?:\D*\d){4})(?!\d\.\d\.)[A-Z\d][A-Z\d./-]{5,}[A-Z\d]"
)


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def has_letter(text: str) -> bool:
    return any(map(str.isalpha, text))


def count_words(text: str) -> int:
    """Count the words that have letters, also in a script without spaces."""
    words = sum(map(has_letter, text.split()))
    return words if text.isascii() else max(words, len(UNSPACED.findall(text)) // IDEOGRAPHS_A_WORD)


def kind_of(text: str) -> Literal["text", "date", "amount", "code"]:
    if not is_figure(text):
        return "text"
    return "date" if re.match(_DATE, text) else "amount" if AMOUNT.fullmatch(text) else "code"


@lru_cache(maxsize=4096)
def is_figure(text: str) -> bool:
    """Tell whether it is a number, amount, date, code or address on the internet, and so no label."""
    if _ADDRESS.fullmatch(text) or STRONG_FIGURE.fullmatch(text):
        return True
    pieces = text.split()
    words = [piece for piece in pieces if has_letter(piece) and not has_digit(piece)]
    digits = sum(map(str.isdigit, text))
    if not digits or len(words) > MAX_FIGURE_WORDS or any(len(word) > MAX_UNIT_LETTERS for word in words):
        return False
    letters = sum(map(str.isalpha, text))
    if not words:
        return 3 * digits >= letters
    if pieces[0] == words[0]:
        return digits > 2 * letters
    # "20 sacks" is a quantity, but "20 Interest" is a numbered label, and "20095 Hamburg" a town.
    if len(words) == 1 and words[0].istitle() and pieces[-1] == words[0] and len(words[0]) > len("EUR"):
        return False
    return digits >= letters or (len(words) == 1 and (words[0].islower() or len(words[0]) <= len("EUR")))
