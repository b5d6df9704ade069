"""Tell the lines that only look like headings: labels, totals, addresses, names and sentences."""

import re
from collections.abc import Sequence

from oatmill.layout.blocks.paragraphs import names_firm
from oatmill.layout.lexicon import (
    BULLET,
    LEADER,
    MIN_PARAGRAPH_LETTERS,
    NAMED_NUMBER,
    PAGE_NUMBER,
    POSTAL_LINE,
    SECTION_NUMBER,
    SOURCE,
)
from oatmill.layout.passage import Passage
from oatmill.layout.tables.structure.entries import misalignment
from oatmill.layout.text.scripts import ends_sentence

MAX_HEADING_LETTERS = 220
# With a full stop, so many words are a sentence; without one it takes twice as many.
MIN_SENTENCE_WORDS, MIN_UNSTOPPED_WORDS = 9, 20
# An unnumbered line that ends in a stop is a remark from this many words on.
MIN_REMARK_WORDS = 4
# A value lies as close under its label, and an address under its name, as the lines of a paragraph do.
MAX_VALUE_SPACE_EM, MAX_ADDRESS_SPACE_EM = 0.6, 1.5
# The lines of an address are flush or centred to within this.
MAX_ADDRESS_OFFSET_EM = 2.0
MAX_VALUE_WORDS, MAX_VALUE_LINES = 4, 2
# The label in the corner of a form's box is no more than this share of its value's size.
MAX_LABEL_SIZE_RATIO = 0.75
# A heading has more space above it than this, or as little below.
MAX_HANG_EM = 0.3
# Digits make up this share of a date, an amount or a code.
MIN_DIGIT_SHARE = 0.4
# A street or a postcode comes within this many lines of the name.
ADDRESS_LINES, MAX_ADDRESS_LETTERS = 2, 70
# What may follow an amount's last digit, as in "9.50 EUR".
MAX_UNIT_LETTERS = 4

_DIGIT = re.compile(r"\d")
_SIGN = re.compile(r"[=<>≤≥∑∫@]")
_NOTE = re.compile(r"[*†]|\([^()]*\)(?: \([^()]*\))*$")
_TELEPHONE = re.compile(r"\d{3}\)?[ .-]\d{3}[.-]\d{4}")
_WORD = re.compile(r"[^\W\d_]{3}|[^\W\d_\x00-\u2e7f]")
# A few words, a reference and perhaps a date, as in "Invoice 2024-0010 of 1.3.2024".
_REFERENCE = re.compile(
    r"[^\W\d_]{4,}(?: [^\W\d_]+\.?)? #? ?[\w/-]+"
    r"|[^\W\d_]{4,}(?: [^\W\d_]+\.?){0,3} #?[\w./-]+ [a-z]{2,5} [\d./-]{8,10}"
)
_AMOUNT = r"[$€£¥₹] ?-?\d[\d,.]*\)?|\d[.,]\d\d ?(?:[$€£]|[A-Z]{3})|\d,\d{3}\.\d\d"
_LABELLED_FIGURE = r": ?[#+(]?[A-Z-]{0,4}\d[\d ,./:()%-]*"
_INDEX_PAGES = r"[^\W\d](?:, \d{1,3}(?:[–-]\d{1,3})?)+"
_ENDS_IN_VALUE = re.compile(f"(?:{_AMOUNT}|{_LABELLED_FIGURE}|{_INDEX_PAGES})$")
_NAME = r"[A-ZÀ-Þ][^\W\d]*\.?(?:[ -][A-ZÀ-Þ][^\W\d]*\.?){1,3}[*†‡¹²³⁴-⁹\d]*"
_NAMES = re.compile(rf"{_NAME}(?:(?:,| and|, and| &) {_NAME})*")
_SIGN_OF_AUTHORS = re.compile(r"\b[A-Z]\. |[*†‡¹²³⁴-⁹]|,.*,")


def reads_like_title(text: str) -> bool:
    if len(text) > MAX_HEADING_LETTERS or text[-1] == "," or not _WORD.search(text):
        return False
    if _SIGN.search(text) or _NOTE.match(text) or BULLET.match(text) or SOURCE.match(text):
        return False
    if "www." in text or "http:" in text or "https:" in text:
        return False
    title = text[title_start(text) :]
    if 2 * sum(map(str.isalpha, title)) < len(title) - title.count(" ") and not _REFERENCE.fullmatch(text):
        return False
    if text[-1] in "0123456789ivxlc" and (LEADER.search(text) or PAGE_NUMBER.fullmatch(text)):
        return False
    # Most titles have no digit, and are spared the slow patterns.
    if not _DIGIT.search(title):
        return True
    has_figure_last = _DIGIT.search(title[-MAX_UNIT_LETTERS - 1 :])
    return not (_TELEPHONE.search(title) or (has_figure_last and _ENDS_IN_VALUE.search(title)))


def title_start(text: str) -> int:
    """Return where a title begins after its number, or 0 if it has none."""
    number = SECTION_NUMBER.match(text) or NAMED_NUMBER.match(text)
    return number.end() if number else 0


def is_sentence(text: str) -> bool:
    words = text.count(" ") + 1
    if text[0].islower():
        return words > MIN_SENTENCE_WORDS + 1
    is_long = words >= (MIN_SENTENCE_WORDS if text[-1] == "." else MIN_UNSTOPPED_WORDS)
    return is_long and text[-1] in ".:" and (words >= MIN_UNSTOPPED_WORDS or not is_title_case(text))


def is_remark(text: str) -> bool:
    """Tell whether it is a short sentence or a warning, which bold or colour only stresses."""
    words = text.count(" ") + 1
    if text.isupper():
        is_one = words >= MIN_UNSTOPPED_WORDS or (text[-1] in ".!" and words >= MIN_SENTENCE_WORDS)
    else:
        is_one = text[-1] in ".!" and words >= MIN_REMARK_WORDS and not is_title_case(text)
    return is_one and not title_start(text)


def is_title_case(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 3]
    return text[0].isupper() and text[-1] != ")" and all(not word[0].islower() for word in words[:8])


def is_label(passage: Passage, following: Sequence[Passage]) -> bool:
    """Tell whether all that it heads is a value close under it."""
    if not following or following[0].is_inset or title_start(passage.text):
        return False
    value = following[0]
    if value.lines[0].text[0] in ":：":
        return True
    if len(value.lines) > MAX_VALUE_LINES or value.space_above > MAX_VALUE_SPACE_EM * value.size:
        return False
    if _explains(value, passage, following[1:]):
        return True
    line = value.lines[-1]
    is_figure = sum(map(str.isdigit, line.text)) >= MIN_DIGIT_SHARE * len(line.text.replace(" ", ""))
    is_short = (
        len(value.lines) == 1
        and len(line.words) <= MAX_VALUE_WORDS
        and line.size >= passage.size
        and ": " not in line.text
    )
    is_larger = line.size > passage.size and passage.lines[0].bold > line.bold
    return line.style.entered or (is_short and is_figure) or (is_larger and not ends_sentence(line.text))


def is_side_label(passage: Passage, following: Sequence[Passage]) -> bool:
    """Tell whether a value in type as large starts level with it, on its right."""
    if not following or following[0].is_inset or title_start(passage.text):
        return False
    value = following[0]
    return (
        value.left > passage.right
        and abs(value.top - passage.top) < value.size / 2
        and value.size >= passage.size
        and value.kind != "heading"
    )


def _explains(note: Passage, entry: Passage, following: Sequence[Passage]) -> bool:
    """Tell whether small print in brackets says what was entered above it, and no text or table follows."""
    if (
        not (note.text[0] == "(" and note.text[-1] == ")" and note.text[-2] != "." and note.size < entry.size)
        or entry.text.isupper()
    ):
        return False
    return not following or not (following[0].is_inset or len(following[0].text) >= MIN_PARAGRAPH_LETTERS)


def is_value(passage: Passage, before: Passage | None) -> bool:
    """Tell whether it is light type close under a smaller label: bold, tiny, or with a colon."""
    return (
        before is not None
        and not before.is_inset
        and passage.space_above <= MAX_VALUE_SPACE_EM * passage.size
        and not passage.lines[0].bold
        and (before.lines[0].bold or before.text[-1] == ":" or _is_corner_label(before, passage))
        and before.size < passage.size
    )


def _is_corner_label(label: Passage, value: Passage) -> bool:
    return (
        label.text.count(" ") < MIN_SENTENCE_WORDS - 1
        and label.size <= MAX_LABEL_SIZE_RATIO * value.size
        and not ends_sentence(label.text)
    )


def hangs_from_label(passage: Passage, before: Passage | None) -> bool:
    """Tell whether it stands close under a few light words as large, and much further from what follows."""
    return (
        before is not None
        and not before.is_inset
        and len(before.lines) == 1
        and passage.space_above < MAX_HANG_EM * passage.size < passage.space_below / 2
        and not (before.lines[0].bold or ends_sentence(before.text) or title_start(passage.text))
        and len(before.lines[0].words) < MIN_SENTENCE_WORDS
        and before.size >= passage.size
        and abs(before.left - passage.left) < 1
    )


def is_tabbed_field(passage: Passage) -> bool:
    """Tell whether a tab parts a label from a number or a code."""
    line = passage.lines[0]
    if line.gap < line.size or len(passage.lines) > 1 or title_start(line.text):
        return False
    *_, last, value = line.words
    return value.left - last.right >= line.size and _DIGIT.search(value.text) is not None


def is_address(passage: Passage, following: Sequence[Passage]) -> bool:
    """Tell whether it is part of an address, or the name that stands on one."""
    if title_start(passage.text):
        return passage.text[:2].isdigit() and POSTAL_LINE.match(passage.text) is not None
    below = []
    for other in following:
        if other.is_inset or other.space_above > MAX_ADDRESS_SPACE_EM * other.size:
            break
        if misalignment(passage.lines[-1], other.lines[0]) > MAX_ADDRESS_OFFSET_EM:
            break
        below += other.lines
    # A bold line may head a whole address, whose name then comes between it and the street.
    is_label = passage.text[-1] == ":" and not passage.is_underlined
    reach = 1 if passage.lines[0].bold and not (is_label or names_firm(passage.text)) else ADDRESS_LINES
    texts = [line.text for line in passage.lines + below[:reach] if len(line.text) <= MAX_ADDRESS_LETTERS]
    return any(_DIGIT.search(text) and POSTAL_LINE.search(text) for text in texts)


def names_authors(passage: Passage, before: Passage | None, following: Sequence[Passage]) -> bool:
    """Tell whether it lists people under a title, with initials, marks or an e-mail address."""
    text = passage.text
    if before is None or before.is_inset or before.size <= passage.size:
        return False
    if not _NAMES.fullmatch(text) or title_start(text):
        return False
    lines = [line.text for other in following if not other.is_inset for line in other.lines]
    return bool(_SIGN_OF_AUTHORS.search(text)) or any("@" in line for line in lines[: ADDRESS_LINES + 1])
