"""Write an equation as a line of text that has the same value, such as x=(-b±√(b^2-4ac))/(2a)."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate

from oatmill.formats.docx.markup import REMOVED, M, Node, W, is_true
from oatmill.model.strikes import STRIKE_MARK

EQUATIONS = (f"{M}oMath", f"{M}oMathPara")

_RUNS = (f"{M}r", f"{W}r")
_FRACTION = f"{M}f"
_STRIKES = ("strikeH", "strikeV", "strikeBLTR", "strikeTLBR")
_WRAPPERS = {f"{M}box", f"{M}e", *(W + name for name in ("ins", "moveTo", "sdt", "sdtContent"))}
# An exponent written after one of these would seem to belong to its last part.
_OPEN_ENDED = {M + name for name in ("f", "sSup", "sSubSup", "rad", "nary", "limUpp")}
# A fraction needs no brackets beside a sign that binds no closer than its own stroke.
_LOOSE = "+-−±∓=≠≈≡∼<>≤≥→⇒⇔∈,;×·⋅*&"
_is_single = re.compile(r"[0-9]*+\.?[0-9]*|.[\u0300-\u036f\u20d0-\u20ff]*").fullmatch
_is_common_fraction = re.compile(r"[0-9]+/[0-9]+").fullmatch
_ends_in_whole_number = re.compile(r"(?<![0-9.])[0-9]+$").search


def grouped(text: str) -> str:
    """Put brackets round a term, unless it is one number, one letter or in brackets already."""
    if _is_single(text):
        return text
    depths = accumulate((character == "(") - (character == ")") for character in text[:-1])
    return text if text.endswith(")") and all(depths) else f"({text})"


def root(degree: str, base: str) -> str:
    return f"({base})^(1/{grouped(degree)})" if degree else f"√{grouped(base)}"


def scripts(lower: str, upper: str) -> str:
    return "".join(mark + grouped(text) for mark, text in (("_", lower), ("^", upper)) if text)


class Equation:
    def __init__(self, read_run: Callable[[Node], str]) -> None:
        self._read_run = read_run

    def text(self, node: Node) -> str:
        if node.tag in _RUNS:
            return self._read_run(node)
        name = str(node.tag).removeprefix(M)
        if node.tag in REMOVED or name.endswith("Pr"):
            return ""
        match name:
            case "f":
                bar = "¦" if _setting(node, "type", "bar") == "noBar" else "/"
                return grouped(self._part(node, "num")) + bar + grouped(self._part(node, "den"))
            case "sSub" | "sSup" | "sSubSup":
                return self._base(node) + self._scripts(node)
            case "sPre":
                return f"{self._scripts(node)} {self._base(node)}"
            case "limLow" | "limUpp":
                return (
                    self._base(node) + ("_" if name == "limLow" else "^") + grouped(self._part(node, "lim"))
                )
            case "rad":
                degree = "" if _is_on(node, "degHide") else self._part(node, "deg")
                return root(degree, self._part(node, "e"))
            case "nary":
                return f"{_setting(node, 'chr', '∫')}{self._scripts(node)} {self._part(node, 'e')}"
            case "func":
                argument = self._argument(node, {_FRACTION})
                return self._part(node, "fName") + " " * (not argument.startswith("(")) + argument
            case "d":
                inner = self._part(node, "e", _setting(node, "sepChr", "|"))
                return _setting(node, "begChr", "(") + inner + _setting(node, "endChr", ")")
            case "acc":
                return grouped(self._part(node, "e")) + _setting(node, "chr", "\u0302")
            case "bar":
                line = "\u0305" if _setting(node, "pos", "bot") == "top" else "\u0332"
                return grouped(self._part(node, "e")) + line
            case "phant":
                return self._part(node, "e") if is_true(_setting(node, "show", "1")) else ""
            case "borderBox" if any(_is_on(node, line) for line in _STRIKES):
                return STRIKE_MARK + self._part(node, "e") + STRIKE_MARK
            case "m":
                return self._part(node, "mr", "; ")
            case "mr":
                return self._part(node, "e", ", ")
            case "eqArr":
                return self._part(node, "e", "; ").replace("&", "")  # which only marks where the rows align
            case "oMathPara":
                return self._part(node, "oMath", "\n")
        return _in_a_row(list(self._terms(node)))

    def _terms(self, parent: Node) -> Iterator[tuple[str, str]]:
        """Yield the tag and text of each term. Of a deleted structure, what was not deleted in it is left."""
        for node in parent:
            if node.tag in _WRAPPERS:
                yield from self._terms(node)
            elif _is_deleted(node):
                for part in node:
                    yield from () if str(part.tag).endswith("Pr") else self._terms(part)
            elif text := self.text(node):
                yield str(node.tag), text

    def _part(self, node: Node, name: str, between: str = "") -> str:
        return between.join(map(self.text, node.iterchildren(M + name)))

    def _base(self, node: Node) -> str:
        return self._argument(node, _OPEN_ENDED)

    def _argument(self, node: Node, open_ended: set[str]) -> str:
        """Return what a structure applies to, in brackets if it ends in one of these others."""
        terms = [term for base in node.iterchildren(f"{M}e") for term in self._terms(base)]
        text = _in_a_row(terms)
        return grouped(text) if terms and terms[-1][0] in open_ended else text

    def _scripts(self, node: Node) -> str:
        lower, upper = (
            "" if _is_on(node, f"{name}Hide") else self._part(node, name) for name in ("sub", "sup")
        )
        return scripts(lower, upper)


def _in_a_row(terms: list[tuple[str, str]]) -> str:
    """Join terms, with brackets or a space wherever one would seem to be part of its neighbour."""
    shown = [at for at, (_, text) in enumerate(terms) if text.strip()]
    for place, at in enumerate(shown):
        if terms[at][0] == _FRACTION:
            before = terms[shown[place - 1]] if place else ("", "")
            after = terms[shown[place + 1]][1] if place + 1 < len(shown) else ""
            terms[at] = _FRACTION, _fraction_between(before, terms[at][1], after)
    pieces, last, is_open = [], "", False
    for tag, text in terms:
        is_built = tag not in _RUNS
        joins_number = is_built and last.isdigit() and text[0].isdigit()
        joins_term = is_open and (text[0].isalnum() or text[0] in "_.")
        pieces.append(" " * (joins_number or joins_term) + text)
        last, is_open = text[-1], is_built and text[-1].isalnum()
    return "".join(pieces)


def _fraction_between(before: tuple[str, str], fraction: str, after: str) -> str:
    tag, text = before[0], before[1].rstrip()
    if tag in _RUNS and _ends_in_whole_number(text) and _is_common_fraction(fraction):
        return fraction  # of a mixed number, which brackets would turn into a product
    is_free = text[-1:] in _LOOSE + "([{" and after.lstrip()[:1] in _LOOSE + ")]}."
    return fraction if is_free else f"({fraction})"


def _is_deleted(node: Node) -> bool:
    control = None if node.tag in _RUNS else node.find(f"*/{M}ctrlPr")
    owner = None if control is None else control.getparent()
    if control is None or owner is None or owner.tag != f"{node.tag!s}Pr":
        return False
    return next(control.iter(*REMOVED), None) is not None


def _setting(node: Node, name: str, default: str) -> str:
    found = node.find(f"{node.tag!s}Pr/{M}{name}")
    return default if found is None else found.get(f"{M}val", default)


def _is_on(node: Node, name: str) -> bool:
    found = node.find(f"{node.tag!s}Pr/{M}{name}")
    return found is not None and is_true(found.get(f"{M}val", "1"))
