"""Headings set in spaced letters, which PDFium reports as a word for each letter."""

import re
from itertools import pairwise

from oatmill.model import Word

_SPACED = re.compile(r" [^\W\d] [^\W\d] [^\W\d]\b")
_VOWEL = re.compile(r"[aeiouy]|[^\x00-\x7f]", re.IGNORECASE)
MIN_LETTERS = 4
# Wider steps are the columns of a table or a form.
MAX_TRACKING_EM = 0.9
# Between two words the gap is the tracking and at least a thin space.
MIN_WORD_SPACE_EM = 0.17


def join_spaced_letters(words: list[Word], page_text: str) -> list[Word]:
    if not _SPACED.search(page_text):
        return words
    joined: list[Word] = []
    letters: list[Word] = []
    for word in words:
        if letters and not (_is_letter(word) and _follows(letters[-1], word)):
            joined += _spell(letters)
            letters = []
        (letters if _is_letter(word) else joined).append(word)
    return joined + _spell(letters)


def _is_letter(word: Word) -> bool:
    # Only scripts with capitals are letter-spaced; a lone ideograph is a word, and lone italics are formulas.
    letter = word.text.rstrip(".,:;")
    return len(letter) == 1 and letter.lower() != letter.upper() and not word.style.italic


def _follows(last: Word, word: Word) -> bool:
    size = last.style.size
    return abs(word.bottom - last.bottom) < 0.2 * size and 0 <= word.left - last.right < 3 * size


def _spell(letters: list[Word]) -> list[Word]:
    if len(letters) < MIN_LETTERS:
        return letters
    text = "".join(letter.text for letter in letters)
    gaps = [(b.left - a.right) / a.style.size for a, b in pairwise(letters)]
    tracking = sorted(gaps)[(len(gaps) - 1) // 2]
    is_series = all(ord(b) - ord(a) in (0, 1) for a, b in pairwise(text))
    if tracking > MAX_TRACKING_EM or is_series or "," in text[:-1] or not _VOWEL.search(text):
        return letters
    words = [letters[0]]
    for letter, gap in zip(letters[1:], gaps, strict=True):
        if gap > tracking + MIN_WORD_SPACE_EM:
            words.append(letter)
        else:
            words[-1].text += letter.text
            words[-1].right = letter.right
    return words
