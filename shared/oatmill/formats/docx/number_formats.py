"""Show a stored number or date in its format: a chart's 0.075 as 7.5%, a control's date as 3 May 2024."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext

# Excel allows no longer format.
MAX_FORMAT_CHARS = 255

_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_WORD_DATE = re.compile(r"'[^']*'|am/pm|AM/PM|([dDMyYHhms])\1*")
_LITERAL = r'"[^"]*"|\\.|\[[^\]]*\]|[_*].'
_SECTION = re.compile(rf"((?:{_LITERAL}|[^;])*);")
_NUMBER = re.compile(rf"((?:{_LITERAL}|[^0#?.])*+)([0#?,]*)(?:\.([0#?]*))?(,*)((?:{_LITERAL}|[^0#?])*+)")


def word_date(moment: datetime, pattern: str, is_english: bool) -> str:
    """Format a date by a pattern such as d MMMM yyyy, or as ISO 8601 if that needs another language."""
    if not pattern or (not is_english and re.search("MMM|ddd", pattern)):
        return moment.date().isoformat()
    numbers = {"d": moment.day, "M": moment.month, "H": moment.hour, "h": moment.hour % 12 or 12}
    numbers |= {"m": moment.minute, "s": moment.second}
    names = {"d": _DAYS.split()[moment.weekday()], "M": _MONTHS.split()[moment.month - 1]}

    def shown(found: re.Match[str]) -> str:
        code, letter = found[0], (found[1] or "").replace("D", "d").replace("Y", "y")
        if not letter:
            return code.strip("'") if code[0] == "'" else "AM" if moment.hour < 12 else "PM"
        if letter == "y":
            return str(moment.year) if len(code) > 2 else f"{moment.year % 100:02}"
        if len(code) > 2 and letter in names:
            return names[letter][: 3 if len(code) == 3 else None]
        return str(numbers[letter]).zfill(len(code))

    return _WORD_DATE.sub(shown, pattern)


def excel_number(stored: str, code: str, from_1904: bool = False) -> str:
    """Format a number by a code such as #,##0.00. Dates become ISO 8601; other codes leave it as it is."""
    try:
        # Excel shows 15 digits, which hides the error of binary fractions.
        amount = Decimal(f"{float(stored):.15g}")
    except ValueError:
        return stored
    if not amount.is_finite():
        return stored
    sections = _SECTION.findall(f"{code[:MAX_FORMAT_CHARS]};")
    has_own_sign = amount < 0 and len(sections) > 1
    section = sections[has_own_sign]
    codes = re.sub(_LITERAL, "", section).lower()
    if "general" not in codes and re.search("[ymdhs]", codes):
        return _date(float(amount), codes, from_1904) or f"{amount:f}"
    found = _NUMBER.fullmatch(section)
    if not found or not (found[2] or found[3]) or re.search(r"\[[<>=]", code):
        return f"{amount:f}"
    before, whole, decimals, thousands, after = found.groups("")
    scale = 2 * codes.count("%") - 3 * (len(thousands) + len(whole) - len(whole.rstrip(",")))
    with localcontext(rounding=ROUND_HALF_UP):
        digits = f"{abs(amount).scaleb(scale):{',' * (',' in whole.rstrip(','))}.{len(decimals)}f}"
    optional = len(decimals) - len(decimals.rstrip("#?"))
    digits = re.sub(rf"0{{0,{optional}}}$", "", digits).removesuffix(".")
    text = _literal(before) + digits + _literal(after)
    # A format may tell a negative number by its colour alone, which text does not have.
    needs_sign = amount < 0 and not (has_own_sign and re.search("[-−(▲△]", text))
    return "-" * needs_sign + text.strip()


def _date(days: float, codes: str, from_1904: bool) -> str | None:
    try:
        start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
        moment = start + timedelta(seconds=round(days * 86_400))
    except OverflowError:
        return None
    time = (
        moment.time().isoformat("seconds" if "s" in codes else "minutes") if re.search("[hs]", codes) else ""
    )
    if "d" in codes or (not time and "y" not in codes):
        return f"{moment.date()} {time}".strip()
    return time or moment.isoformat()[: len("2000-01") if "m" in codes else len("2000")]


def _literal(code: str) -> str:
    def shown(found: re.Match[str]) -> str:
        text = found[0]
        if text.startswith("[$"):  # a currency and its locale
            return text[2:-1].partition("-")[0]
        return text[1:-1] if text[0] == '"' else text[1] if text[0] == "\\" else ""

    return re.sub(_LITERAL, shown, code)
