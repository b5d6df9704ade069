"""Tell which language a page is in, by the words that OCR read or by the script that it could not read."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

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
# ISO 639-1, as the model has it, then Tesseract's code and the name.
_LANGUAGES = """
    af afr Afrikaans, ar ara Arabic, be bel Belarusian, bg bul Bulgarian, ca cat Catalan, cs ces Czech,
    cy cym Welsh, da dan Danish, de deu German, en eng English, es spa Spanish, et est Estonian,
    eu eus Basque, fa fas Persian, fi fin Finnish, fr fra French, ga gle Irish, gl glg Galician,
    hi hin Hindi, hr hrv Croatian, hu hun Hungarian, id ind Indonesian, is isl Icelandic, it ita Italian,
    la lat Latin, lt lit Lithuanian, lv lav Latvian, mk mkd Macedonian, mr mar Marathi, ms msa Malay,
    ne nep Nepali, nl nld Dutch, no nor Norwegian, pl pol Polish, pt por Portuguese, ro ron Romanian,
    ru rus Russian, sk slk Slovak, sl slv Slovene, sq sqi Albanian, sr srp Serbian, sv swe Swedish,
    sw swa Swahili, tl fil Filipino, tr tur Turkish, uk ukr Ukrainian, ur urd Urdu, vi vie Vietnamese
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


_BY_ISO = {iso: Language(code, name) for iso, code, name in map(str.split, _LANGUAGES.split(","))}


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
