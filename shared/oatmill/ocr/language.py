"""Tell which language a page is in, by the words that OCR read or by the script that it could not read."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from oatmill.languages import CODES, NAMES
from oatmill.model.sheet import Language

# Names, codes and a few words prove nothing: it takes a sentence or two.
MIN_LETTERS = 80
SAMPLE_WORDS = 300
# Prose has a fifth or more of such words, and another language's has next to none.
MIN_COMMON_SHARE = 0.08
# Another language must be this probable, and those that the page was read in this improbable.
MIN_PROBABILITY, MAX_OWN_PROBABILITY = 0.7, 0.02
_WORD = re.compile(r"(?<!\w)[^\W\d_]{2,}(?!\w)")

# They settle most pages without the model, which takes most of a second to load.
_COMMON_WORDS = {
    "eng": "the and of to that with is was it for this from by are be you your not or which have date total",
    "fra": "le les des et est une du dans pour qui sur pas au je vous nous ce que elle",
    "deu": "der die das und ist nicht mit von den zu ein eine auf sich dem im wir sie",
}
# Those that the model tells apart, in ISO 639-1.
_TOLD_APART = """
    af ar be bg ca cs cy da de en es et eu fa fi fr ga gl hi hr hu id is it la lt lv mk mr ms ne nl no pl pt
    ro ru sk sl sq sr sv sw tl tr uk ur vi
"""
# The scripts that Tesseract tells apart, with their languages, the most used first.
_SCRIPTS = {
    "Arabic": "ara fas urd pus uig",
    "Bengali": "ben asm",
    "Cyrillic": "rus ukr bul srp bel mkd kaz kir mon tgk",
    "Devanagari": "hin mar nep san",
    "Greek": "ell grc",
    "Han": "chi_sim chi_tra jpn",
    "Hangul": "kor",
    "Hebrew": "heb yid",
    "Japanese": "jpn",
    "Kannada": "kan",
    "Korean": "kor",
    "Malayalam": "mal",
    "Tamil": "tam",
    "Telugu": "tel",
    "Thai": "tha",
}


_BY_ISO = {iso: Language(CODES[iso], NAMES[CODES[iso]]) for iso in _TOLD_APART.split()}


def other_language(text: str, languages: str) -> Language | None:
    """Return the language of a text, if it is clearly none of those that it was read in."""
    codes = languages.split("+")
    words = _WORD.findall(text.lower())[:SAMPLE_WORDS]
    # Of a model that is not listed, such as script/Latin, there is no telling what it covers.
    if sum(map(len, words)) < MIN_LETTERS or not set(codes) <= {known.code for known in _BY_ISO.values()}:
        return None
    common = {word for code in codes for word in _COMMON_WORDS.get(code, "").split()}
    if sum(word in common for word in words) >= MIN_COMMON_SHARE * len(words):
        return None
    ranked = [(_BY_ISO[iso], probability) for iso, probability in _model().rank(" ".join(words))]
    own = sum(probability for language, probability in ranked if language.code in codes)
    best, probability = ranked[0]
    return best if probability >= MIN_PROBABILITY and own <= MAX_OWN_PROBABILITY else None


def language_of_script(script: str, languages: str, installed: Collection[str]) -> Language | None:
    """Return a language that has the script, an installed one if possible, unless `languages` has it."""
    codes = _SCRIPTS.get(script, "").split()
    if not codes or any(own in codes or "/" in own for own in languages.split("+")):
        return None
    return Language(next((code for code in codes if code in installed), codes[0]), f"the {script} script")


@cache
def _model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    model.set_languages(list(_BY_ISO))
    return model
