"""These tests tell the role of a cell or a line from its text."""

import re
from functools import lru_cache

from oatmill.layout.lexicon import (
    CAPTION_LABEL,
    CELL_MARKER,
    CURRENCY_CODE,
    LONE_BULLET,
    MIN_PROSE_LINE_LETTERS,
    NAMED_NUMBER,
    OPEN_ENDS,
    TABLE_CAPTION,
    TABLE_NOTE,
)
from oatmill.layout.text.fragments import Fragment
from oatmill.model.marks import SCRIPT

CURRENCY_SIGNS = "$€£¥₹₩"
_CURRENCY = f"[{CURRENCY_SIGNS}]|{CURRENCY_CODE.pattern}"
_FIGURE = (
    rf"[-–−+±<>≤≥~*{CURRENCY_SIGNS}(\[ ]*[.,]?\d[\d.,'’  ]*(?:[eE][-+]?\d+|× ?10{SCRIPT}+)?"
    rf"[%‰KMBkmx×)\]*∗†‡ ]*{SCRIPT}*(?:\.[. ]+)?"
)
_NOTHING = rf"(?:[{CURRENCY_SIGNS}] ?)?[-–—−†‡#…]{{1,3}}(?: ?%)?|\.\.\.?|[nN][./]?[aA]\.?"
# A figure with its sign and marks, or what stands in for one.
_match_number = re.compile(
    rf"(?:(?:{CURRENCY_CODE.pattern}) ?)?{_FIGURE}"
    rf"(?:[-–−±(/]{_FIGURE}|(?:{_CURRENCY})\)?|-|CR|DR)?|{_NOTHING}"
).fullmatch
# Each step asks again about the same cells, which a cache of a page's worth answers faster.
_remembered = lru_cache(maxsize=1024)
is_number = _remembered(_match_number)
_has_amount_form = re.compile(rf"\d[.,]\d\d(?![\d.])|\d[,.'’ ]\d{{3}}(?!\d)|{_CURRENCY}").search
has_currency = re.compile(_CURRENCY).search
is_currency = re.compile(_CURRENCY).fullmatch
is_year = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?\W?").fullmatch
has_maths = re.compile(r"[=∈∉⊂⊆⊃⊇∪∩∀∃∑∏∫√∂→↦⇒⇔≡≈∘◦⊕⊗{}]").search
is_bullet, is_marker = LONE_BULLET.fullmatch, CELL_MARKER.fullmatch
is_caption, names_table, is_note = CAPTION_LABEL.match, TABLE_CAPTION.match, TABLE_NOTE.match

# A line of running text seldom has fewer.
MIN_PROSE_WORDS = 4
MAX_TITLE_WORDS = 12


@_remembered
def is_amount(text: str) -> bool:
    """Tell whether it is a figure that seldom heads a column: it has a currency, cents or thousands."""
    return bool(is_number(text) and _has_amount_form(text))


def ends_in_amount(line: list[Fragment]) -> bool:
    """Tell whether a label is followed by an amount, whose currency sign may stand apart."""
    return len(line) > 1 and (
        is_amount(line[-1].text)
        or bool(len(line) > 2 and is_currency(line[-2].text) and is_number(line[-1].text))
    )


@_remembered
def is_figure(text: str) -> bool:
    """Tell whether it is a number and no year. Years head columns more often than they fill them."""
    return bool(is_number(text) and not is_year(text))


def is_long(fragment: Fragment) -> bool:
    """Tell whether it could be a line of running text."""
    text = fragment.text
    return (
        len(text) >= MIN_PROSE_LINE_LETTERS
        and (len(fragment.words) >= MIN_PROSE_WORDS or not text.isascii())
        and not (text[-1].isdigit() and text[0].isdigit())
        and not text.endswith(("...", ". .", "……"))
    )


def ends_sentence(line: list[Fragment]) -> bool:
    """Tell whether it is a line of running text with a full stop."""
    return len(line) == 1 and line[0].text[-1] == "." and is_long(line[0])


def names_part(line: list[Fragment]) -> bool:
    """Tell whether it is only a bold number and title, such as "Part II Income"."""
    if len(line) > 2 or not all(fragment.words[0].style.bold for fragment in line):
        return False
    number = NAMED_NUMBER.match(" ".join([fragment.text for fragment in line]))
    return (
        number is not None
        and (len(line) == 1 or len(line[0].text) < number.end())
        and len(line[-1].words) <= MAX_TITLE_WORDS
    )


def carries_on(above: str, below: str) -> bool:
    """Tell whether the wording shows that the second line finishes the first."""
    return (
        (below[0].islower() and not (above[0].islower() and " " not in above))
        or (below[0] == "(" and above[0] != "(" and not is_marker(below.partition(" ")[0]))
        or (above[-1] in ",-/&=+" and len(above) > 1)
        or (" " in above and above.rpartition(" ")[2] in OPEN_ENDS)
    )
