"""Whether text looks like writing, or like a font that maps its glyphs to the wrong characters.

These tests only raise a suspicion. OCR of the page settles it.
"""

import math
import re
from collections.abc import Iterable

# Rough shares of each letter, in per mille, over languages in the Latin script. Letters that are
# rare in English but common elsewhere (j, k, w, y, z) get more than their English share.
_SHARES = dict(
    zip(
        b"abcdefghijklmnopqrstuvwxyz",
        (
            92,
            15,
            32,
            38,
            118,
            13,
            20,
            27,
            78,
            8,
            20,
            46,
            29,
            74,
            68,
            24,
            3,
            62,
            63,
            68,
            38,
            15,
            13,
            3,
            15,
            11,
        ),
        strict=True,
    )
)
# Each letter's surprise in tenths of a nat, as a table for `bytes.translate`.
_SURPRISE = bytes(round(-10 * math.log(_SHARES[c] / 1000)) if c in _SHARES else 0 for c in range(256))
# Four consonants in a row are rare in any language, and count as much as a rare letter.
_CONSONANTS = bytes(c not in b"aeiouy " for c in range(256))
CLUSTER_SURPRISE = 40
# Real languages average 28 to 33, and shuffled alphabets 35 to 48.
MAX_MEAN_SURPRISE = 34.0
MIN_LETTERS = 40
SAMPLE_CHARS = 600

_NOT_CHARACTERS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
# Bullets and formulas use a few private characters; a font without a map uses nothing else.
MAX_SHARE_NOT_CHARACTERS = 0.3
MIN_NOT_CHARACTERS = 8
# With fewer accented letters than this, a sample is no other script that was read as Latin-1.
MIN_ACCENTED = 21
# All but the question mark, which stands for the other characters once they are encoded.
_PLAIN = bytes(range(0x20, 0x7F)).replace(b"?", b"") + b"\r\n"
_ACCENTED = re.compile("[\xc0-\xff]{4,}")
_IDEOGRAPHS = re.compile("[\u3400-\u9fff]+")
MIN_EVERYDAY_SHARE = 0.55
# Vietnamese has a sixth of its letters beyond this. A map gone wrong gives few there, or none before it.
_FIRST_BEYOND_LATIN, MIN_OTHER_SCRIPT_SHARE = "\u0370", 0.1
_SYMBOLS = b"!\"#$%&'*+;<>?@\\^`~"


def has_no_characters(text: str) -> bool:
    """Mostly control, private-use and replacement characters."""
    sample = _sample(text)
    if _count_unusual(sample) < MIN_NOT_CHARACTERS:
        return False
    count = len(_NOT_CHARACTERS.findall(sample))
    return count >= MIN_NOT_CHARACTERS and count > MAX_SHARE_NOT_CHARACTERS * len("".join(sample.split()))


def looks_garbled(text: str) -> bool:
    sample = _sample(text)
    if _count_unusual(sample) >= MIN_ACCENTED and (_is_all_accents(sample) or _has_rare_ideographs(sample)):
        return True
    tokens = set(sample.encode("ascii", "replace").split())
    letters = _letters(tokens)
    if len(letters) >= MIN_LETTERS:
        return _surprise(letters) > MAX_MEAN_SURPRISE and not is_in_other_script(sample)
    return sample.isascii() and _is_symbol_soup(tokens)


def is_in_other_script(text: str) -> bool:
    """Tell whether its Latin words are mere names and commands, within Japanese or the like."""
    letters = list(filter(str.isalpha, text))
    return sum(letter >= _FIRST_BEYOND_LATIN for letter in letters) > MIN_OTHER_SCRIPT_SHARE * len(letters)


def reads_as_words(tokens: Iterable[str]) -> bool:
    """Tell whether most of these tokens are plausible words or figures."""
    bare = [token.encode("ascii", "replace").strip(b".,:;()[]\"'?") for token in tokens]
    plausible = [token for token in bare if re.fullmatch(rb"[-\d.,/%$]+|[A-Za-z?][a-z?'-]*|[A-Z]+", token)]
    letters = _letters(plausible)
    return len(plausible) > 0.6 * len(bare) and (not letters or _surprise(letters) <= MAX_MEAN_SURPRISE)


def _sample(text: str) -> str:
    """Return some of the start, the middle and the end."""
    if len(text) <= SAMPLE_CHARS:
        return text
    third, middle = SAMPLE_CHARS // 3, len(text) // 2
    return f"{text[:third]} {text[middle : middle + third]} {text[-third:]}"


def _count_unusual(sample: str) -> int:
    """Count all that is not plain ASCII. This is much quicker than the searches that it spares most pages."""
    return len(sample.encode("ascii", "replace").translate(None, _PLAIN))


def _is_all_accents(sample: str) -> bool:
    """Another script read as Latin-1 gives words of nothing but accented letters."""
    count = sum(map(len, _ACCENTED.findall(sample)))
    return count >= MIN_ACCENTED and count > len(sample) / 3


def _letters(tokens: Iterable[bytes]) -> bytes:
    # Short tokens are symbols and abbreviations, and mixed ones are code: neither follows a language.
    words = [token for token in tokens if len(token) > 3 and token.isalpha()]
    return b" ".join(
        [word for word in words if word[1:].islower() or (word.isupper() and len(word) > 5)]
    ).lower()


def _surprise(letters: bytes) -> float:
    clusters = letters.translate(_CONSONANTS).count(b"\1\1\1\1")
    return (sum(letters.translate(_SURPRISE)) + CLUSTER_SURPRISE * clusters) / (
        len(letters) - letters.count(b" ")
    )


def _has_rare_ideographs(sample: str) -> bool:
    """Each national encoding lists the few thousand everyday characters first, up to a lead byte."""
    ideographs = "".join(_IDEOGRAPHS.findall(sample))
    return len(ideographs) >= MIN_LETTERS and all(
        sum(lead <= last for lead in ideographs.encode(codec, "ignore")[::2])
        < MIN_EVERYDAY_SHARE * len(ideographs)
        for codec, last in (("gb2312", 0xD7), ("big5", 0xC6), ("shift_jis", 0x98))
    )


def _is_symbol_soup(tokens: Iterable[bytes]) -> bool:
    """A subset font numbers its glyphs from '!' upwards, so its words come out as punctuation."""
    text = b"".join(tokens)
    symbols = len(text) - len(text.translate(None, _SYMBOLS))
    return len(text) >= MIN_LETTERS and symbols > 0.25 * len(text) and len(set(text) & set(_SYMBOLS)) >= 6
