"""Tell which of a page's styles are monospaced, from the font's name or the widths of its words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from statistics import median

from oatmill.layout.text.fragments import Fragment
from oatmill.model import Style, Word

# The width of a character, from a condensed face to a wide one. An ideograph's is a whole em.
MIN_PITCH_EM, MAX_PITCH_EM = 0.42, 0.75
MAX_PITCH_DRIFT = 0.03
MAX_SAMPLE_WORDS = 40
# A word's box takes in ink that reaches past its advance.
MAX_OVERHANG_EM = 0.05
# Widths prove nothing unless this many different words differ this much in their share of narrow letters.
MIN_WORDS, MIN_NARROW_SPREAD = 3, 0.25
# A ligature, an accent or a raised letter changes a word's pitch.
MIN_ALIKE_SHARE = 0.8

_NAME = re.compile(
    r"courier|mono(?!type)|consol|menlo|monaco|typewriter|lettergothic|code(?:pro|[-,]|$)|nimbusmon|cursor"
    r"|^(?:cm|sf|ec|tx|t1x)(?:sl|i|b)?tt"
)
_NARROW, _WIDE = frozenset("ijltfrI.,:;()[]'"), frozenset("abdeghmnopquwABCDEGHMNOPRSUW")


def monospaced_styles(fragments: Sequence[Fragment]) -> set[Style]:
    """Return none for what OCR read, now or for a scan's hidden layer: its fonts are not the print's."""
    samples: dict[Style, list[Word]] = {}
    # Nearly every style is dismissed by its first line.
    settled: set[Style] = set()
    for fragment in fragments:
        style = fragment.style
        # The digits of any font are equally wide, and tables are full of them.
        if style in settled or (fragment.text[-1].isdigit() and fragment.text[0].isdigit()):
            continue
        known, words = samples.get(style, []), [w for w in fragment.words if w.style is style]
        if _is_named(style.font) or _have_one_pitch(known[:1] + words):
            samples[style] = known + words
        else:
            samples.pop(style, None)
        if style not in samples or len(samples[style]) >= MAX_SAMPLE_WORDS:
            settled.add(style)
    found = {style for style, words in samples.items() if _is_proven(words)}
    if not found:
        return found
    by_style: defaultdict[Style, list[Word]] = defaultdict(list)
    for word in (word for fragment in fragments for word in fragment.words):
        by_style[word.style].append(word)
    pitches = {round(median(map(pitch_of, by_style[style])) / style.size, 2) for style in found}
    return found | {style for style, words in by_style.items() if _is_alike(style, words, pitches)}


def _is_alike(style: Style, words: list[Word], pitches: set[float]) -> bool:
    """Tell whether a style with too few words to prove it, such as that of keywords, has a proven pitch."""
    if style.invisible or style.entered:
        return False
    if _is_named(style.font):
        return True
    # The digits of any font are equally wide.
    own = [pitch_of(word) / style.size for word in words if not word.text.isdecimal()]
    alike = [any(abs(one - pitch) <= MAX_PITCH_DRIFT * pitch for pitch in pitches) for one in own]
    return sum(alike) > MIN_ALIKE_SHARE * len(own)


def pitch_of(word: Word) -> float:
    return (word.right - word.left) / len(word.text)


def _have_one_pitch(words: list[Word]) -> bool:
    pitch, em = pitch_of(words[0]), words[0].style.size
    if not MIN_PITCH_EM <= pitch / em <= MAX_PITCH_EM:
        return False
    slack = MAX_OVERHANG_EM * em
    return len(words) == 1 or all(
        abs(pitch_of(word) - pitch) <= slack / len(word.text) + slack / len(words[0].text)
        for word in words[1:]
    )


def _is_proven(words: list[Word]) -> bool:
    first = words[0]
    if first.confidence is not None or first.style.invisible or first.style.entered:
        return False
    if _is_named(first.style.font):
        return True
    if len(words) < MIN_WORDS or not _have_one_pitch(sorted(words, key=lambda word: -len(word.text))):
        return False
    texts = {word.text for word in words if len(word.text) > 1}
    narrow = {
        sum(map(_NARROW.__contains__, text)) / len(text) for text in texts if not _WIDE.isdisjoint(text)
    }
    return len(texts) >= MIN_WORDS and max(narrow, default=0) - min(narrow, default=0) >= MIN_NARROW_SPREAD


@lru_cache(maxsize=256)
def _is_named(font: str) -> bool:
    return _NAME.search(font.lower()) is not None
