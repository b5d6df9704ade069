"""An equation as a line of text, such as x=(-b±√(b^2-4ac))/(2a)."""

import re

from oatmill.formats.docx.markup import REMOVED, M, Node, W, is_true

_PLAIN = (f"{M}r", f"{M}t", f"{W}t", f"{W}r", f"{W}ins")
_is_single = re.compile(r"[0-9.]*|[^\W\d]+|.|\([^()]*\)").fullmatch


def equation_text(node: Node) -> str:
    if node.tag in (f"{M}t", f"{W}t"):
        return node.text or ""
    name = str(node.tag).removeprefix(M)
    if node.tag in REMOVED or name.endswith("Pr"):
        return ""
    match name:
        case "f":
            bar = "¦" if _setting(node, "type", "bar") == "noBar" else "/"
            return _grouped(_part(node, "num")) + bar + _grouped(_part(node, "den"))
        case "sSub" | "sSup" | "sSubSup":
            return _part(node, "e") + _scripts(node)
        case "sPre":
            return _scripts(node) + _part(node, "e")
        case "limLow" | "limUpp":
            return _part(node, "e") + ("_" if name == "limLow" else "^") + _grouped(_part(node, "lim"))
        case "rad":
            degree, base = _part(node, "deg"), _part(node, "e")
            return f"({base})^(1/{_grouped(degree)})" if degree else f"√{_grouped(base)}"
        case "nary":
            return f"{_setting(node, 'chr', '∫')}{_scripts(node)} {_part(node, 'e')}"
        case "func":
            argument = _part(node, "e")
            return _part(node, "fName") + " " * (not argument.startswith("(")) + argument
        case "d":
            inner = _part(node, "e", _setting(node, "sepChr", "|"))
            return _setting(node, "begChr", "(") + inner + _setting(node, "endChr", ")")
        case "acc":
            return _part(node, "e") + _setting(node, "chr", "\u0302")
        case "bar":
            return _part(node, "e") + ("\u0305" if _setting(node, "pos", "bot") == "top" else "\u0332")
        case "phant":
            return _part(node, "e") if is_true(_setting(node, "show", "1")) else ""
        case "m":
            return _part(node, "mr", "; ")
        case "mr":
            return _part(node, "e", ", ")
        case "eqArr":
            return _part(node, "e", "; ").replace("&", "")  # which only marks where the rows align
        case "oMathPara":
            return _part(node, "oMath", "\n")
    return _in_a_row(node)


def _in_a_row(parent: Node) -> str:
    """Join the parts, with a space where a letter would seem to belong to the exponent before it."""
    pieces, is_open = [], False
    for node in parent:
        if text := equation_text(node):
            pieces.append(" " * (is_open and text[0].isalnum()) + text)
            is_open = node.tag not in _PLAIN and text[-1].isalnum()
    return "".join(pieces)


def _part(node: Node, name: str, between: str = "") -> str:
    return between.join(map(equation_text, node.iterchildren(M + name)))


def _scripts(node: Node) -> str:
    marked = (("_", _part(node, "sub")), ("^", _part(node, "sup")))
    return "".join(mark + _grouped(text) for mark, text in marked if text)


def _grouped(text: str) -> str:
    return text if _is_single(text) else f"({text})"


def _setting(node: Node, name: str, default: str) -> str:
    found = node.find(f"{node.tag!s}Pr/{M}{name}")
    return default if found is None else found.get(f"{M}val", default)
