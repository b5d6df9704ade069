"""Tesseract's languages, and the other names by which people ask for them."""

import re

# Tesseract's code, the ISO 639-1 code or a dash, the English name, and other names that are often typed.
_TABLE = """
    afr af Afrikaans, amh am Amharic, ara ar Arabic, asm as Assamese, aze az Azerbaijani, bel be Belarusian,
    ben bn Bengali, bod bo Tibetan, bos bs Bosnian, bre br Breton, bul bg Bulgarian, cat ca Catalan,
    ceb - Cebuano, ces cs Czech cze, chi_sim zh Chinese chi zho zh_cn zh_hans chinese_simplified,
    chi_tra - Traditional_Chinese zh_tw zh_hk zh_hant, chr - Cherokee, cos co Corsican, cym cy Welsh,
    dan da Danish, deu de German ger deutsch, div dv Divehi, dzo dz Dzongkha, ell el Greek gre,
    eng en English, epo eo Esperanto, est et Estonian, eus eu Basque, fao fo Faroese,
    fas fa Persian per farsi, fil tl Filipino tagalog, fin fi Finnish, fra fr French fre français francais,
    fry fy Frisian, gla gd Gaelic, gle ga Irish, glg gl Galician, guj gu Gujarati, hat ht Haitian,
    heb he Hebrew, hin hi Hindi, hrv hr Croatian, hun hu Hungarian, hye hy Armenian, iku iu Inuktitut,
    ind id Indonesian, isl is Icelandic, ita it Italian italiano, jav jv Javanese, jpn ja Japanese jp,
    kan kn Kannada, kat ka Georgian, kaz kk Kazakh, khm km Khmer, kir ky Kyrgyz, kmr ku Kurdish,
    kor ko Korean, lao lo Lao, lat la Latin, lav lv Latvian, lit lt Lithuanian, ltz lb Luxembourgish,
    mal ml Malayalam, mar mr Marathi, mkd mk Macedonian, mlt mt Maltese, mon mn Mongolian, mri mi Maori,
    msa ms Malay, mya my Burmese, nep ne Nepali, nld nl Dutch dut nederlands, nor no Norwegian nb,
    oci oc Occitan, ori or Oriya, pan pa Punjabi, pol pl Polish polski, por pt Portuguese português,
    pus ps Pashto, que qu Quechua, ron ro Romanian rum, rus ru Russian, san sa Sanskrit, sin si Sinhala,
    slk sk Slovak, slv sl Slovene slovenian, snd sd Sindhi, spa es Spanish español espanol, sqi sq Albanian,
    srp sr Serbian, sun su Sundanese, swa sw Swahili, swe sv Swedish, syr - Syriac, tam ta Tamil,
    tat tt Tatar, tel te Telugu, tgk tg Tajik, tha th Thai, tir ti Tigrinya, ton to Tongan, tur tr Turkish,
    uig ug Uyghur, ukr uk Ukrainian, urd ur Urdu, uzb uz Uzbek, vie vi Vietnamese, yid yi Yiddish,
    yor yo Yoruba, aze_cyrl - Cyrillic_Azerbaijani, srp_latn - Latin_Serbian sr_latn,
    uzb_cyrl - Cyrillic_Uzbek, frk - Fraktur, grc - Ancient_Greek, enm - Middle_English,
    frm - Middle_French, ita_old - Old_Italian, kat_old - Old_Georgian, spa_old - Old_Spanish,
    chi_sim_vert - Vertical_Chinese, chi_tra_vert - Vertical_Traditional_Chinese,
    jpn_vert - Vertical_Japanese, kor_vert - Vertical_Korean
"""
_ROWS = [row.split() for row in _TABLE.split(",")]
_REGIONAL = re.compile(r"([a-z]{2})_[a-z]{2}")

# Debian has a package for each of these codes.
NAMES = {code: name.replace("_", " ") for code, _, name, *_ in _ROWS}
CODES = {name.lower(): row[0] for row in _ROWS for name in row if name != "-"}


def codes_in(typed: str) -> list[str]:
    """Return the codes for names such as `en`, `pt-BR` or `German`. A name that is not known stays."""
    codes: list[str] = []
    for part in re.split("[+,;]", typed):
        # A '+' in a query string arrives as a space, but so does that of "Ancient Greek".
        words = re.findall(r"[^()\s]+", part)
        whole = CODES.get("_".join(words).lower()) or CODES.get("_".join(reversed(words)).lower())
        codes += [whole] if whole else map(_code, words)
    return codes


def _code(word: str) -> str:
    if "/" in word:
        return word  # a script's model, such as script/Latin, keeps its case
    name = word.lower().replace("-", "_")
    regional = _REGIONAL.fullmatch(name)
    return CODES.get(name) or CODES.get(regional[1] if regional else "", name)
