"""A number as each of Word's numbering formats spells it."""

from string import ascii_lowercase

# Word's own lists end here. Beyond it, letters and Roman numerals would grow without bound.
MAX_SPELLED = 32_767

_ROMAN = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40,
    "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1,
}  # fmt: skip
# After their last letter, these go on with each letter twice.
_DOUBLING = {
    "lowerLetter": ascii_lowercase,
    "upperLetter": ascii_lowercase.upper(),
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "chicago": "*†‡§",
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicAbjad": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
}
# After their last sign, these fall back on digits.
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホ"
    "マミムメモヤユヨラリルレロワヲン",
    "irohaFullWidth": "イロハニホヘトチリヌルヲワカヨタレソツネナラム"
    "ウヰノオクヤマケフコエテアサキユメミシヱヒモセス",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "hebrew1": "אבגדהוזחטי",
    "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
}
_DIGITS = {
    "decimalFullWidth": "０１２３４５６７８９",
    "ideographDigital": "〇一二三四五六七八九",
    "thaiNumbers": "๐๑๒๓๔๕๖๗๘๙",
    "hindiNumbers": "०१२३४५६७८९",
}
_COUNTING = ("chineseCounting", "japaneseCounting", "taiwaneseCounting")
_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINAL_ENDS = {
    "one": "first", "two": "second", "three": "third",
    "ve": "fth", "ght": "ghth", "nine": "ninth", "y": "ieth"
}  # fmt: skip


def spell(count: int, form: str) -> str:
    """Spell a count in a format, or in digits if the format is unknown or does not reach so far."""
    if form in ("none", "bullet"):
        return ""
    if not 0 < count <= MAX_SPELLED:
        return str(count)
    if letters := _DOUBLING.get(form):
        repeats, at = divmod(count - 1, len(letters))
        return letters[at] * (repeats + 1)
    if count <= len(series := _SERIES.get(form, "")):
        return series[count - 1]
    if digits := _DIGITS.get(form):
        return "".join(digits[int(digit)] for digit in str(count))
    if form.startswith(_COUNTING) and count < 1000:
        return _chinese(count)
    if form in ("lowerRoman", "upperRoman"):
        return _roman(count) if form == "lowerRoman" else _roman(count).upper()
    if form in ("cardinalText", "ordinalText") and count < 100:
        return _english(count, form == "ordinalText").capitalize()
    if form == "ordinal":
        last_digit = 0 if count % 100 in (11, 12, 13) else count % 10
        return str(count) + {1: "st", 2: "nd", 3: "rd"}.get(last_digit, "th")
    return f"{count:02}" if form == "decimalZero" else str(count)


def _roman(count: int) -> str:
    text = ""
    for letters, worth in _ROMAN.items():
        times, count = divmod(count, worth)
        text += letters * times
    return text


def _chinese(count: int) -> str:
    digits = ["", *"一二三四五六七八九"]
    hundreds, tens, ones = count // 100, count // 10 % 10, count % 10
    text = f"{digits[hundreds]}百" if hundreds else ""
    if tens:
        text += f"{digits[tens] if hundreds or tens > 1 else ''}十"
    elif hundreds and ones:
        text += "〇"
    return text + digits[ones]


def _english(count: int, ordinal: bool) -> str:
    words, (tens, ones) = _WORDS.split(), divmod(count, 10)
    text = words[count] if count < len(words) else _TENS.split()[tens - 2] + f"-{words[ones]}" * bool(ones)
    if not ordinal:
        return text
    end = next((end for end in _ORDINAL_ENDS if text.endswith(end)), "")
    return text.removesuffix(end) + _ORDINAL_ENDS.get(end, "th")
