"""Counting gpt-4o's tokens, offline.

The splitter that holds the vocabulary can only tell whether a text fits a size, so a count is a search.
But the tokenizer never merges across certain places, such as before a space: the text is cut there into
terms, each term is counted once, and the counts add up exactly.
"""

import re
from bisect import bisect_left
from functools import lru_cache

from semantic_text_splitter import TextSplitter

# About 15 MB, and enough for the vocabulary of a long book.
MAX_REMEMBERED_TERMS = 100_000
# Longer terms, such as a sentence of Thai, seldom come twice and are slow to count.
MAX_SHORT_CHARS = 64
# In UTF-8, much the same in every script.
USUAL_TOKEN_BYTES = 5
# A text longer than this for each token allowed is taken not to fit, without counting it.
MAX_CHARS_PER_TOKEN = 16

# After a word, before a space or punctuation; and after a line break, unless a slash or more space follows.
_cut = re.compile(r"(?<=\S)(?= )|(?<=[^\W_])(?=[.,;:)，。、；：！？])|(?<=\n)(?=[^\s/])").split


class _Counts(dict[str, int]):
    def __missing__(self, term: str) -> int:
        if len(term) > MAX_SHORT_CHARS:
            return _measure_long(term)
        if len(self) >= MAX_REMEMBERED_TERMS:
            self.clear()
        count = self[term] = _measure(term, len(term.encode()) // USUAL_TOKEN_BYTES) if term else 0
        return count


count_term = _Counts().__getitem__


def terms(text: str) -> list[str]:
    """Return pieces that add up to the text, and whose tokens add up to its tokens."""
    return _cut(text)


def count_tokens(text: str) -> int:
    """Count the tokens of a text that does not end in a space."""
    return sum(map(count_term, _cut(text)))


def short_terms(text: str) -> list[str]:
    """Return terms, with long ones cut up.

    Their tokens are quick to count, and add up to about the text's.
    """
    found = _cut(text)
    if max(map(len, found)) <= MAX_SHORT_CHARS:
        return found
    return [term[at : at + MAX_SHORT_CHARS] for term in found for at in range(0, len(term), MAX_SHORT_CHARS)]


def estimate_tokens(text: str) -> int:
    """Count a text's tokens: exactly, unless it has a long term."""
    return sum(map(count_term, short_terms(text)))


@lru_cache(maxsize=16)
def _measure_long(term: str) -> int:
    return _measure(term, estimate_tokens(term))


def _measure(term: str, guess: int) -> int:
    """Steps away from the guess, twice as far each time, and then closes in."""
    # The splitter lets a lone character pass whatever its size, so a word of one token goes with the term.
    probe = f"{term} a"

    def fits(count: int) -> bool:
        return count > 0 and len(_splitter(count + 1).chunks(probe)) == 1

    step = 1
    if fits(guess):
        high = guess
        while fits(low := high - step):
            high, step = low, 2 * step
    else:
        low = guess
        while not fits(high := low + step):
            low, step = high, 2 * step
    return bisect_left(range(high), True, max(low + 1, 0), key=fits)


@lru_cache(maxsize=1024)
def _splitter(capacity: int) -> TextSplitter:
    return TextSplitter.from_tiktoken_model("gpt-4o", capacity, trim=False)
