r"""Write an EQ field, such as \f(1,2), on one line. It also holds reading aids and ringed characters."""

import re
from collections.abc import Iterator

from oatmill.formats.docx.equations import grouped, root, scripts

# Far deeper than anyone writes, and far from Python's own limit.
MAX_DEPTH = 32

_FORMATTING = re.compile(r'\\\*\s*(?:"[^"]*"|[^\s\\]+)')
_TOKEN = re.compile(
    r"(?P<command>\\[a-z](?:\s*\\(?:[lrbfv]c\s*\\.|[a-z]{2}\s*-?\d{0,4}))*\s*\()|\\(?P<escaped>[^a-z])|.",
    re.I | re.S,
)
_OPTION = re.compile(r"\\([a-z]{2})\s*(?:\\([^a-z])|(-?\d+))?", re.I)
_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}
_OVERSTRUCK = {"=/": "≠", "/=": "≠", **{box + tick: "☒" for box in "□☐" for tick in "xX×√✓✔"}}


class _Unknown(Exception):
    """The field uses a switch that is not known, or nests too deep."""


def equation_field(code: str) -> str | None:
    """Return None if the field cannot be worked out."""
    # Where the comma is the decimal sign, Word parts the arguments with semicolons.
    separator = ";" if re.search(r"(?<!\\);", code) else ","
    parser = _Parser(_TOKEN.finditer(_FORMATTING.sub("", code).strip()), separator)
    try:
        return separator.join(parser.arguments(0)).strip()
    except _Unknown:
        return None


class _Parser:
    def __init__(self, tokens: Iterator[re.Match[str]], separator: str) -> None:
        self._tokens, self._separator = tokens, separator

    def arguments(self, depth: int, overstruck: bool = False) -> list[str]:
        """Read up to the bracket that closes a command."""
        if depth > MAX_DEPTH:
            raise _Unknown
        arguments: list[list[tuple[str, str]]] = [[]]
        brackets = 0
        for token in self._tokens:
            text = token[0]
            if token["command"]:
                name = text[1].lower()
                options = {key.lower(): sign or count for key, sign, count in _OPTION.findall(text[2:])}
                inner = self.arguments(depth + 1, name == "o")
                is_reading_aid = overstruck and name == "s" and "".join(inner).isalpha()
                arguments[-1].append((name, "" if is_reading_aid else _command(name, options, inner)))
            elif text == "\\":
                raise _Unknown
            elif text == ")" and depth and not brackets:
                break
            elif text == self._separator and depth and not brackets:
                arguments.append([])
            else:
                brackets += (text == "(") - (text == ")")
                arguments[-1].append(("", token["escaped"] or text))
        return [_joined(terms) for terms in arguments]


def _joined(terms: list[tuple[str, str]]) -> str:
    pieces = []
    for at, (name, text) in enumerate(terms):
        before = terms[at - 1][1][-1:] if at else ""
        after = terms[at + 1][1][:1] if at + 1 < len(terms) else ""
        if name == "f" and before.isdigit() and text.replace("/", "").isdigit():
            text = f" {text}"
        elif name == "f" and (
            before.isalnum() or after.isalnum() or before in ("/", ")") or after in ("^", "(")
        ):
            text = f"({text})"
        pieces.append(text + " " * (bool(name) and text[-1:].isalnum() and after.isalnum()))
    return "".join(pieces).strip()


def _command(name: str, options: dict[str, str], arguments: list[str]) -> str:
    match name, arguments:
        case "f", [above, below]:
            return f"{grouped(above)}/{grouped(below)}"
        case "r", [*degree, base]:
            return root("".join(degree), base)
        case "s", [upper, lower]:
            return scripts(lower, upper)
        case "s", [text]:
            shift = int(options.get("up") or 2 * ("up" in options)) - int(
                options.get("do") or 2 * ("do" in options)
            )
            return scripts(text, "") if shift < 0 else scripts("", text) if shift else text
        case "i", [lower, upper, term]:
            sign = (
                options.get("fc")
                or options.get("vc")
                or ("∑" if "su" in options else "∏" if "pr" in options else "∫")
            )
            return f"{sign}{scripts(lower, upper)} {term}"
        case "b", _:
            both = options.get("bc") or ("" if options else "(")
            return options.get("lc", both) + ",".join(arguments) + options.get("rc", _CLOSING.get(both, both))
        case "a", _:
            width = max(int(options.get("co") or 1), 1)
            return "; ".join(", ".join(arguments[at : at + width]) for at in range(0, len(arguments), width))
        case "o", _:
            return _OVERSTRUCK.get("".join(arguments), "".join(arguments))
        case (("l" | "x" | "d"), _):
            return ",".join(arguments)
    raise _Unknown
