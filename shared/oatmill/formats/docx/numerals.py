"""A number as each of Word's numbering formats spells it."""

from collections.abc import Sequence
from string import ascii_lowercase

from oatmill.formats.docx.markup import VAL, Node, W

# Word's own lists end here. Beyond it, letters and Roman numerals would grow without bound.
MAX_SPELLED = 32_767
# Word's own formats pad a number to 5 digits at most.
MAX_PADDED_DIGITS = 16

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
    "thaiLetters": "กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ",
    # Word shows each of these two under the other's name.
    "hindiVowels": "".join(map(chr, range(0x915, 0x93A))),
    "hindiConsonants": "".join(map(chr, range(0x905, 0x915))),
    "chicago": "*†‡§",
    "arabicAlpha": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicAbjad": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
}
# After their last sign, these fall back on digits.
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "decimalEnclosedFullstop": "⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛",
    "ideographEnclosedCircle": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
    "aiueo": "ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜｦﾝ",
    "iroha": "ｲﾛﾊﾆﾎﾍﾄﾁﾘﾇﾙｦﾜｶﾖﾀﾚｿﾂﾈﾅﾗﾑｳヰﾉｵｸﾔﾏｹﾌｺｴﾃｱｻｷﾕﾒﾐｼヱﾋﾓｾｽ",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "aiueoFullWidth": "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホ"
    "マミムメモヤユヨラリルレロワヲン",
    "irohaFullWidth": "イロハニホヘトチリヌルヲワカヨタレソツネナラム"
    "ウヰノオクヤマケフコエテアサキユメミシヱヒモセス",
    "ganada": "가나다라마바사아자차카타파하",
    "chosung": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
}
_DIGITS = {
    "decimalFullWidth": "０１２３４５６７８９",
    "decimalFullWidth2": "０１２３４５６７８９",
    "ideographDigital": "〇一二三四五六七八九",
    "japaneseDigitalTenThousand": "〇一二三四五六七八九",
    "taiwaneseDigital": "○一二三四五六七八九",
    "koreanDigital": "영일이삼사오육칠팔구",
    "koreanDigital2": "零一二三四五六七八九",
    "thaiNumbers": "๐๑๒๓๔๕๖๗๘๙",
    "hindiNumbers": "०१२३४५६७८९",
}
# The signs for 1 to 9, then 10, 100 and 1000; the sign for a skipped place; the places that need no "one".
_COUNTING = {
    "chineseCounting": ("一二三四五六七八九十百千", "〇", ""),
    "chineseCountingThousand": ("一二三四五六七八九十百千", "〇", ""),
    "taiwaneseCounting": ("一二三四五六七八九十百千", "〇", ""),
    "taiwaneseCountingThousand": ("一二三四五六七八九十百千", "零", ""),
    "japaneseCounting": ("一二三四五六七八九十百千", "", "十百千"),
    "koreanCounting": ("일이삼사오육칠팔구십백천", "", "십백천"),
    "chineseLegalSimplified": ("壹贰叁肆伍陆柒捌玖拾佰仟", "零", ""),
    "ideographLegalTraditional": ("壹貳參肆伍陸柒捌玖拾佰仟", "零", ""),
    "japaneseLegal": ("壱弐参四伍六七八九拾百阡", "", ""),
}
# The letters for 1 to 9, for the tens, and for 100 to 400.
_HEBREW = "אבגדהוזחטיכלמנסעפצקרשת"
_GREEK = (*"αβγδε", "στ", *"ζηθικλμνξοπϟρστυφχψω")
_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINAL_ENDS = {
    "one": "first", "two": "second", "three": "third",
    "ve": "fth", "ght": "ghth", "nine": "ninth", "y": "ieth"
}  # fmt: skip


def format_of(rules: Node | None) -> str:
    """Return the numbering format that a level or a kind of note names, if it names one."""
    nodes = [] if rules is None else rules.iter(f"{W}numFmt")
    forms = [node.get(f"{W}format", "") if node.get(VAL) == "custom" else node.get(VAL, "") for node in nodes]
    # A custom format comes first, and then the one that older programs are to show in its place.
    return forms[0] if forms else ""


def is_known(form: str) -> bool:
    return _spelled(1, form) is not None


def spell(count: int, form: str) -> str:
    """Spell a count in a format, or in digits if the format is unknown or does not reach so far."""
    if form in ("none", "bullet"):
        return ""
    return (_spelled(count, form) if 0 < count <= MAX_SPELLED else None) or str(count)


def _spelled(count: int, form: str) -> str | None:
    if letters := _DOUBLING.get(form):
        repeats, at = divmod(count - 1, len(letters))
        return letters[at] * (repeats + 1)
    if series := _SERIES.get(form):
        return series[count - 1 : count]
    if digits := _DIGITS.get(form):
        return "".join(digits[int(digit)] for digit in str(count))
    if form in _COUNTING:
        return _counted(count, *_COUNTING[form])
    match form:
        case "decimal" | "decimalHalfWidth" | "none":
            return str(count)
        case "decimalZero":
            return f"{count:02}"
        case "hex":
            return f"{count:X}"
        case "numberInDash":
            return f"- {count} -"
        case "lowerRoman" | "upperRoman":
            return _roman(count) if form == "lowerRoman" else _roman(count).upper()
        case "cardinalText" | "ordinalText":
            return _english(count, form == "ordinalText").capitalize() if count < 100 else None
        case "ordinal":
            last_digit = 0 if count % 100 in (11, 12, 13) else count % 10
            return str(count) + {1: "st", 2: "nd", 3: "rd"}.get(last_digit, "th")
        case "hebrew1":
            return _hebrew(count)
        case "ideographZodiacTraditional":
            stems, branches = _SERIES["ideographTraditional"], _SERIES["ideographZodiac"]
            return stems[(count - 1) % len(stems)] + branches[(count - 1) % len(branches)]
    return _custom(count, form)


def _custom(count: int, form: str) -> str | None:
    """Spell a count in a format that is named by its start, such as "0001, 0002, 0003, ..."."""
    start = [text.strip() for text in form.split(",")[:3]]
    first = start[0]
    if first.isdecimal() and len(first) <= MAX_PADDED_DIGITS and int(first) == 1:
        zero = ord(first[-1]) - 1
        return "".join(chr(zero + int(digit)) for digit in str(count).zfill(len(first)))
    if len(start) < 3:
        return None
    if first in "αΑ" and first:
        return _greek(count) if first.islower() else _greek(count).upper()
    series = (*_DOUBLING.values(), *_SERIES.values())
    letters = next((one for one in series if one.startswith("".join(start))), "")
    return letters[count - 1 : count] if letters else None


def _additive(count: int, signs: Sequence[str]) -> str:
    """Spell a count below 1000, given the signs for 1 to 9, then for the tens and the hundreds."""
    places = ((place, count // 10**place % 10) for place in (2, 1, 0))
    return "".join(signs[9 * place + digit - 1] for place, digit in places if digit)


def _hebrew(count: int) -> str:
    # 15 and 16 are written as 9 and 6 or 7, so as not to spell a name of God.
    return _additive(count, _HEBREW).replace("יה", "טו").replace("יו", "טז") if count < 500 else ""


def _greek(count: int) -> str:
    return _additive(count, _GREEK) if count < 900 else ""


def _counted(count: int, signs: str, skip: str, without_one: str) -> str:
    if count >= 10_000:
        return ""
    text, has_skipped = "", False
    for place in (3, 2, 1, 0):
        digit, unit = count // 10**place % 10, signs[8 + place] if place else ""
        if digit:
            is_bare = digit == 1 and place and (unit in without_one or (unit == "十" and not text))
            text += skip * has_skipped + ("" if is_bare else signs[digit - 1]) + unit
        has_skipped = bool(text) and not digit
    return text


def _roman(count: int) -> str:
    text = ""
    for letters, worth in _ROMAN.items():
        times, count = divmod(count, worth)
        text += letters * times
    return text


def _english(count: int, ordinal: bool) -> str:
    words, (tens, ones) = _WORDS.split(), divmod(count, 10)
    text = words[count] if count < len(words) else _TENS.split()[tens - 2] + f"-{words[ones]}" * bool(ones)
    if not ordinal:
        return text
    end = next((end for end in _ORDINAL_ENDS if text.endswith(end)), "")
    return text.removesuffix(end) + _ORDINAL_ENDS.get(end, "th")
