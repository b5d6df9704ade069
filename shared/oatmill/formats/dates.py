"""Dates as documents really carry them, in ISO 8601."""

import re
from datetime import datetime, timedelta, timezone

# PDF's own form, with or without its 'D:' and apostrophes, and the ISO form of XMP and OOXML.
_DATE = re.compile(
    r"(?:D:)?\s*(\d{4})(?:[-/:]?(\d\d)(?:[-/:]?(\d\d)(?:[T ]?(\d\d)(?::?(\d\d)(?::?(\d\d)(?:\.\d+)?)?)?)?)?)?"
    r"\s*(?:(Z)[\d':]*|([-+])(\d\d?)[':]*(\d\d?)?'*)?"
)
_SPELLED = (
    "%a %b %d %H:%M:%S %Y",
    "%A, %B %d, %Y %I:%M:%S %p",
    "%A, %B %d, %Y %H:%M:%S",
    "%a, %d %b %Y %H:%M:%S %z",
    "%B %d, %Y",
    "%d %B %Y",
)


def iso_date(text: str | None) -> str | None:
    """Return the date, or None if it is none or could mean two. It has a zone only if the text has."""
    text = (text or "").strip("\x00\ufeff \t\r\n")
    # Distiller 3 wrote the year 2001 as 19101.
    text = re.sub(r"^(?:D:)?191(\d\d)(?=\d{10}(?!\d))", r"20\1", text)
    if match := _DATE.fullmatch(text):
        return _from_numbers(match)
    for form in _SPELLED:
        try:
            return datetime.strptime(text, form).isoformat()
        except ValueError:
            continue
    return None


def _from_numbers(match: re.Match[str]) -> str | None:
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    utc, sign, hours, minutes = match.groups()[6:]
    offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
    try:
        zone = timezone(-offset if sign == "-" else offset) if utc or sign else None
        return datetime(year, month or 1, day or 1, hour, minute, min(second, 59), tzinfo=zone).isoformat()
    except ValueError:
        return None
