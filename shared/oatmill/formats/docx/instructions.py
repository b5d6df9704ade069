r"""Split a field's instruction, such as SEQ Figure \* ROMAN, into its name, arguments and switches."""

import re

_NAME = re.compile(r"\s*(=|\w*)\s*")
_TOKEN = re.compile(r'\\(?P<switch>[^\\\s])|"(?P<quoted>[^"]*)"|(?P<bare>\S+)')
# These say how to format any field's result.
_GENERAL = "*#@"
# These keep the result's font, and leave its characters alone.
_FONT_FORMATS = ("MERGEFORMAT", "CHARFORMAT", "MERGEFORMATINET")


class Instruction:
    def __init__(self, code: str) -> None:
        found = _NAME.match(code)
        assert found
        self.name, self.rest = found[1].upper(), code[found.end() :]

    def parse(self, with_argument: str = "") -> tuple[list[str], dict[str, str]]:
        """Return the arguments, and the switches by letter. Those in `with_argument` take the next word."""
        arguments, switches, waiting = list[str](), dict[str, str](), ""
        for token in _TOKEN.finditer(self.rest):
            text = token["quoted"] or token["bare"] or ""
            if letter := (token["switch"] or "").lower():
                switches.setdefault(letter, "")
                waiting = letter if letter in with_argument + _GENERAL else ""
            elif waiting:
                switches[waiting] = switches[waiting] if text.upper() in _FONT_FORMATS else text
                waiting = ""
            else:
                arguments.append(text)
        return arguments, switches
