"""Whether a model's characters are enough for a language."""

from collections.abc import Container

# Letters that a model has only if it was made for the script, and Tesseract's codes that need them.
# Models of other scripts have the plain Greek letters too, for formulas.
_LANGUAGES = {
    "az": "eng enm ind msa swa fil ceb lat script/Latin",
    "éñüçå": "afr bre cat cos dan deu eus fao fin fra frm fry gla gle glg hat isl ita ltz nld nor oci por "
    "que spa sqi swe",
    "čłőşāėă": "aze bos ces cym est hrv hun lav lit mlt mri pol ron slk slv srp_latn tur uzb",
    "ạếờữ": "vie script/Vietnamese",
    "άέήώ": "ell script/Greek",
    "жщыяї": "bel bul mkd rus srp ukr script/Cyrillic",
    "这们说": "chi_sim script/HanS",
    "這們說": "chi_tra script/HanT",
    "のをカ働": "jpn script/Japanese",
    "한국는": "kor script/Hangul",
    "กขไ": "tha script/Thai",
}
_LETTERS = {code: letters for letters, codes in _LANGUAGES.items() for code in codes.split()}


def lacking(languages: str, characters: Container[str]) -> list[str]:
    """Return the languages that the characters do not cover, or that are not known here."""
    return [
        code
        for code in languages.split("+")
        if code not in _LETTERS or not all(letter in characters for letter in _LETTERS[code])
    ]
