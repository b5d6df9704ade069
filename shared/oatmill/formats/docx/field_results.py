"""Work out the fields whose result is not saved in the file, as Word does when it shows them."""

import re
from collections.abc import Callable

from oatmill.formats.docx.equation_fields import equation_field
from oatmill.formats.docx.instructions import Instruction
from oatmill.formats.docx.markup import number
from oatmill.formats.docx.numbering import LEVELS, Numbering
from oatmill.formats.docx.numerals import spell
from oatmill.formats.docx.styles import BODY_TEXT_OUTLINE, ParagraphStyle

# These mark a place or set something up, and show nothing.
_SILENT = {
    "", "ADDIN", "ADVANCE", "ASK", "EMBED", "FORMDROPDOWN", "FORMTEXT", "INCLUDEPICTURE", "NEXT", "NEXTIF",
    "PRINT", "PRIVATE", "RD", "SET", "SHAPE", "SKIPIF", "TA", "TC", "XE",
}  # fmt: skip
# In a header or footer these differ from page to page, so no one value is lost with them.
_OF_THE_PAGE = {"PAGE", "NUMPAGES", "SECTION", "SECTIONPAGES"}
# Word works these out whenever it draws them, so an empty saved result says nothing.
_LIVE = {"AUTONUM", "AUTONUMLGL", "AUTONUMOUT", "EQ", "GOTOBUTTON", "LISTNUM", "MACROBUTTON", "SEQ", "SYMBOL"}
_NUMBER_FORMS = {
    "": "decimal", "arabic": "decimal", "roman": "lowerRoman", "alphabetic": "lowerLetter", "hex": "hex",
    "ordinal": "ordinal", "cardtext": "cardinalText", "ordtext": "ordinalText", "arabicdash": "numberInDash",
    "circlenum": "decimalEnclosedCircle", "dbchar": "decimalFullWidth",
}  # fmt: skip
_BUTTON = re.compile(r"\S+\s?(.*?)(?:\\\*\s*\w+\s*)?", re.S)


class FieldResults:
    """Keeps the counts of one document. `draw` gives the character that a font shows for another."""

    def __init__(self, numbering: Numbering, draw: Callable[[str, str], str]) -> None:
        self._numbering, self._draw = numbering, draw
        self._style = ParagraphStyle()
        self._headings = [0] * LEVELS  # how many there have been of each level or a higher one
        self._sequences: dict[str, tuple[int | None, list[int]]] = {}  # the count, and the headings by then
        self._depths: dict[str, int] = {}  # of the last heading that each kind of field numbered
        self._last_list = "NumberDefault", 0

    def start_paragraph(self, style: ParagraphStyle) -> None:
        self._style = style
        if 0 <= style.outline < BODY_TEXT_OUTLINE:
            self._headings = [count + (at >= style.outline) for at, count in enumerate(self._headings)]

    def compute(self, instruction: Instruction, saved: str | None, in_margin: bool) -> str | None:
        """Return what a field shows besides its saved result, or None if that cannot be worked out."""
        name = instruction.name
        if name == "SEQ":
            return self._sequence(instruction, saved)
        if saved or (saved is not None and name not in _LIVE):
            return ""
        match name:
            case "MACROBUTTON" | "GOTOBUTTON":
                found = _BUTTON.fullmatch(instruction.rest)
                return found[1].strip() if found else ""
            case "EQ":
                return equation_field(instruction.rest)
            case "SYMBOL":
                return self._symbol(instruction)
            case "AUTONUM" | "AUTONUMLGL" | "AUTONUMOUT":
                return self._paragraph_number(instruction)
            case "LISTNUM":
                return self._list_number(instruction)
            case "QUOTE":
                arguments, switches = instruction.parse()
                is_literal = len(arguments) == 1 and not arguments[0].isdigit() and not any(switches.values())
                return arguments[0] if is_literal else None
        return "" if name in _SILENT or (in_margin and name in _OF_THE_PAGE) else None

    def _symbol(self, instruction: Instruction) -> str | None:
        arguments, switches = instruction.parse("fs")
        font = switches.get("f", "")
        try:
            code = int(arguments[0], 16 if arguments[0].lower().startswith("0x") else 10)
            if "j" in switches:
                return code.to_bytes(2).lstrip(b"\0").decode("cp932")
            character = chr(code)
            if (shown := self._draw(character, font)) != character or "u" in switches or code > 0xFF:
                return shown if shown.isprintable() else None
            return bytes([code]).decode("cp1252")
        except (IndexError, ValueError, OverflowError):
            return None

    def _sequence(self, instruction: Instruction, saved: str | None) -> str | None:
        arguments, switches = instruction.parse("rs")
        name = "".join(arguments[:1]).lower()
        count, headings = self._sequences.get(name, (0, self._headings))
        level = number(switches.get("s")) or 0
        if 0 < level <= LEVELS and headings[level - 1] != self._headings[level - 1]:
            count = 0
        if saved and saved.strip().isdecimal():
            count = number(saved)
        elif "r" in switches:
            count = number(switches["r"])
        elif count is not None and "c" not in switches:
            count += 1
        if len(arguments) > 1:  # the number at a bookmark, which leaves the count alone
            return "" if saved else None
        self._sequences[name] = count, self._headings
        if saved or ("h" in switches and not switches.get("*")):
            return ""
        return None if count is None else _formatted(count, switches)

    def _paragraph_number(self, instruction: Instruction) -> str | None:
        """Number a heading at its own level, and other text one level below the last such heading."""
        name, (_, switches) = instruction.name, instruction.parse("s")
        if 0 <= self._style.outline < BODY_TEXT_OUTLINE:
            depth = self._depths[name] = self._style.outline
        else:
            depth = min(self._depths.get(name, -1) + 1, LEVELS - 1)
        label = self._numbering.next_in_named(name, depth) or ""
        if name == "AUTONUMOUT":
            return label
        label = label.removesuffix(".")
        shown = _formatted(int(label), switches) if name == "AUTONUM" else label
        return shown and shown + ("" if "e" in switches else switches.get("s") or ".")

    def _list_number(self, instruction: Instruction) -> str | None:
        arguments, switches = instruction.parse("ls")
        level, start = number(switches.get("l")), number(switches.get("s"))
        if not arguments and self._numbering.has_list(self._style):
            return self._numbering.next_within(self._style, level, start)
        name = arguments[0] if arguments else self._last_list[0]
        depth = level - 1 if level else self._last_list[1] if name == self._last_list[0] else 0
        self._last_list = name, depth
        return self._numbering.next_in_named(name, depth, start)


def _formatted(count: int, switches: dict[str, str]) -> str | None:
    name, picture = switches.get("*", ""), switches.get("#", "")
    if picture:
        return str(count).zfill(len(picture)) if not picture.strip("0") else None
    if (form := _NUMBER_FORMS.get(name.lower())) is None:
        return None
    text = spell(count, form)
    return text.upper() if name[:1].isupper() and form.startswith("lower") else text
