"""The size, weight, slant, colour and direction in which each text object is set."""

import math
import re
from functools import lru_cache

from msgspec.structs import replace

from oatmill.formats.pdf.native import Setting
from oatmill.geometry import Matrix, transform
from oatmill.model import Style, Word

# Names say more than descriptors do, which many producers fill with constants.
_BOLD = re.compile(
    r"bold|black|blk|heavy|demi|-medi(?:ital)?$|[-,.]bd?(?:it?|cn)?$|^(?:cm|sf|ec|lm)\w*bx|^cmb\d"
)
_ITALIC = re.compile(r"ital|obli|[-,.](?:bd?)?it?$|^(?:cm|sf|ec)\w*(?:ti|mi|sl)\d")
# A name such as CIDFont+F2 says nothing, and leaves only the descriptor's weight.
_NAMELESS = re.compile(rb"(?:\w+\+)*(?:[A-Z]{1,2}\d+|TT\w+t00|Font\d+|T3Font_\d+)?")
_BOLD_WEIGHTS = range(600, 1000)
# Word processors embolden a font that has no bold by stroking its outlines.
_FILL_AND_STROKE, _INVISIBLE = 2, 3
_ITALIC_FLAG, _FORCE_BOLD_FLAG = 1 << 6, 1 << 18
# Text within this many degrees of level is level: hidden text follows the skew of its scan.
MAX_SKEW_DEGREES = 6
# No glyph is this many ems tall; a Type 3 font that seems so has its own idea of an em.
MAX_GLYPH_HEIGHT_EM = 4.0
CAPITAL_HEIGHT_EM = 0.7


@lru_cache(maxsize=1024)
def style_of(packed: bytes, to_shown: Matrix, user_unit: float) -> Style:
    """Return the style of a packed `Setting`. Its angle is that on the page as displayed."""
    name, size, extent, a, b, c, d, mode, heading, flags, weight, colour = Setting.unpack(packed)
    flags = max(flags, 0) & (_ITALIC_FLAG | _FORCE_BOLD_FLAG)
    if mode == _FILL_AND_STROKE or (_NAMELESS.fullmatch(name) and weight in _BOLD_WEIGHTS):
        flags |= _FORCE_BOLD_FLAG
    em = abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1.0)
    if not name and not em / MAX_GLYPH_HEIGHT_EM <= extent <= em * MAX_GLYPH_HEIGHT_EM / 2:
        em = extent / CAPITAL_HEIGHT_EM
    em = round(em * user_unit, 1) if math.isfinite(em) else 0.0
    angle = angle_of((a, b) if size >= 0 else (-a, -b), to_shown)
    style = _shared_style(name, flags, em or 0.1, angle, colour)
    if mode == _INVISIBLE:
        style = _as_invisible(style)
    return _as_heading(style, heading) if heading else style


def angle_of(direction: tuple[float, float], to_shown: Matrix) -> int:
    """Return the degrees clockwise of a mapped direction, snapped to a quarter turn if it is near one."""
    (x, y), (a, b, c, d, _, _) = direction, to_shown
    degrees = math.degrees(math.atan2(b * x + d * y, a * x + c * y)) % 360
    if math.isnan(degrees):
        return 0
    quarter = round(degrees / 90) * 90
    return (quarter if abs(degrees - quarter) <= MAX_SKEW_DEGREES else round(degrees)) % 360


def moved(word: Word, matrix: Matrix) -> Word:
    """Return a word as it lies on another sheet."""
    angle = (word.style.angle + angle_of((1.0, 0.0), matrix)) % 360
    return Word(word.text, *transform(word.rect, matrix), replace(word.style, angle=angle))


@lru_cache(maxsize=256)
def _as_invisible(style: Style) -> Style:
    return replace(style, invisible=True)


@lru_cache(maxsize=256)
def _as_heading(style: Style, level: int) -> Style:
    return replace(style, heading=level)


@lru_cache(maxsize=1024)
def _shared_style(base_name: bytes, flags: int, size: float, angle: int, colour: int) -> Style:
    name = base_name.decode("latin-1").rpartition("+")[2]
    bold = bool(flags & _FORCE_BOLD_FLAG or _BOLD.search(name.lower()))
    italic = bool(flags & _ITALIC_FLAG or _ITALIC.search(name.lower()))
    return Style(size, bold, italic, name, angle, colour=colour)
