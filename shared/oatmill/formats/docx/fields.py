"""Fields: an instruction that stays hidden, then a result that Word shows. They nest and span paragraphs."""

import re

from msgspec import Struct

from oatmill.formats.docx.markup import VAL, Node, W, child, number, switch, value

_ARGUMENT = re.compile(r'"([^"]*)"|(\S+)')


class _Field(Struct):
    instruction: str = ""
    in_result: bool = False
    url: str = ""


class Fields:
    def __init__(self) -> None:
        self._open: list[_Field] = []
        self.hiding = 0  # how many of the open fields are still in their instruction
        self.url = ""
        self.page_numbers = 0  # how many have been met

    def mark(self, node: Node) -> str:
        """Take in a field's beginning, middle or end. Gives the state of a form's tick box or menu."""
        kind = node.get(f"{W}fldCharType")
        if kind == "begin":
            shown = "" if self.hiding else _form_value(child(node, "ffData"))
            self._open.append(_Field(url=self.url))
            self.hiding += 1
            return shown
        if not self._open:
            return ""
        field = self._open[-1]
        if not field.in_result:
            field.in_result, field.url = True, self.follow(field.instruction) or field.url
            self.hiding -= 1
        if kind == "end":
            self._open.pop()
        self.url = self._open[-1].url if self._open else ""
        return ""

    def instruct(self, text: str) -> None:
        if self._open:
            self._open[-1].instruction += text

    def end_paragraph(self) -> None:
        """A field that was never closed must not hide the rest of the document."""
        while (
            self._open
            and not self._open[-1].in_result
            and not self._open[-1].instruction.strip().startswith("IF")
        ):
            self._open.pop()
            self.hiding -= 1

    def follow(self, instruction: str) -> str:
        """Note what a field is. Gives its address, if it is a link out of the document."""
        name, *arguments = [quoted or bare for quoted, bare in _ARGUMENT.findall(instruction)] or [""]
        self.page_numbers += name.upper() == "PAGE"
        if name.upper() != "HYPERLINK":
            return ""
        address, anchor, rest = "", "", iter(arguments)
        for argument in rest:
            if argument == "\\l":
                anchor = next(rest, "")
            elif argument in ("\\o", "\\t"):
                next(rest, "")
            elif not argument.startswith("\\"):
                address = address or argument
        return with_anchor(address, anchor)


def with_anchor(address: str, anchor: str | None) -> str:
    return f"{address}#{anchor}" if address and anchor else address


def _form_value(form: Node | None) -> str:
    if (box := child(form, "checkBox")) is not None:
        ticked = switch(box, "checked")
        return "☒" if (switch(box, "default") if ticked is None else ticked) else "☐"
    if (menu := child(form, "ddList")) is not None:
        entries = [entry.get(VAL, "") for entry in menu.iterchildren(f"{W}listEntry")]
        at = number(value(menu, "result") or value(menu, "default")) or 0
        return entries[at] if 0 <= at < len(entries) else ""
    return ""
