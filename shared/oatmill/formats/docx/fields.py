"""Fields: an instruction that stays hidden, then a result that Word shows. They nest and span paragraphs."""

from collections.abc import Callable

from msgspec import Struct

from oatmill.formats.docx.instructions import Instruction
from oatmill.formats.docx.markup import VAL, Node, W, child, number, switch, value
from oatmill.model.marks import TICKED, UNTICKED

# Takes an instruction and the result saved with it, if there is one. Returns what to show besides.
Compute = Callable[[Instruction, str | None], str]


class _Field(Struct):
    url: str
    form_value: str  # of a form's check box or menu
    code: list[str] = []
    result: list[str] | None = None  # None while it is in its instruction


class Fields:
    def __init__(self, compute: Compute) -> None:
        self._compute = compute
        self._open: list[_Field] = []
        self._instructed: list[_Field] = []  # those of them that are still in their instruction
        self.page_numbers = 0  # how many have been met

    @property
    def url(self) -> str:
        return self._open[-1].url if self._open else ""

    def mark(self, node: Node) -> str:
        """Take in a field's beginning, middle or end. Returns text that shows there and is not saved."""
        match node.get(f"{W}fldCharType"):
            case "begin":
                return self.begin("", _form_value(child(node, "ffData")))
            case "separate":
                self.separate()
            case "end":
                return self.end()
        return ""

    def begin(self, code: str, form_value: str = "") -> str:
        shown = "" if self._instructed else form_value
        self._open.append(_Field(self.url, form_value, [code]))
        self._instructed.append(self._open[-1])
        return shown

    def separate(self) -> None:
        if self._open and self._open[-1].result is None:
            field = self._instructed.pop()
            field.result, field.url = [], _address(Instruction("".join(field.code))) or field.url

    def end(self) -> str:
        if not self._open:
            return ""
        field = self._open.pop()
        if field.result is None:
            self._instructed.pop()
        instruction = Instruction("".join(field.code))
        self.page_numbers += instruction.name == "PAGE"
        if field.form_value:
            return ""
        shown = self._compute(instruction, None if field.result is None else "".join(field.result))
        return shown if shown and self.shows(shown) else ""

    def instruct(self, text: str) -> None:
        if self._instructed:
            self._instructed[-1].code.append(text)
            self._note_result(text)

    def shows(self, text: str) -> bool:
        """Take in some text, and tell whether it shows. Within an instruction, it is part of that."""
        if not self._open:
            return True
        if self._instructed:
            self.instruct(text)
            return False
        self._note_result(text)
        # Some programs save a form's value as its result too, and it has been given already.
        form_value = self._open[-1].form_value
        return not (form_value and text.strip() in (form_value, TICKED, UNTICKED))

    @property
    def is_hiding(self) -> bool:
        return bool(self._instructed)

    def end_paragraph(self) -> None:
        """Drop the fields that were never closed, which must not hide the rest of the document."""
        while self._open and self._open[-1].result is None and not _is_condition(self._open[-1].code):
            self._open.pop()
            self._instructed.pop()

    def _note_result(self, text: str) -> None:
        if (result := self._open[-1].result) is not None:
            result.append(text)


def with_anchor(address: str, anchor: str | None) -> str:
    return f"{address}#{anchor}" if address and anchor else address


def _is_condition(code: list[str]) -> bool:
    """Tell whether a field is an IF, whose instruction may hold whole paragraphs."""
    start = ""
    for piece in code:
        if len(start := (start + piece).lstrip()) >= len("IF"):
            break
    return start.upper().startswith("IF")


def _address(instruction: Instruction) -> str:
    """Return where a field leads, if it is a link out of the document."""
    if instruction.name != "HYPERLINK":
        return ""
    arguments, switches = instruction.parse("lot")
    return with_anchor(arguments[0], switches.get("l")) if arguments else ""


def _form_value(form: Node | None) -> str:
    if (box := child(form, "checkBox")) is not None:
        ticked = switch(box, "checked")
        return TICKED if (switch(box, "default") if ticked is None else ticked) else UNTICKED
    if (menu := child(form, "ddList")) is not None:
        entries = [entry.get(VAL, "") for entry in menu.iterchildren(f"{W}listEntry")]
        at = number(value(menu, "result") or value(menu, "default")) or 0
        return entries[at] if 0 <= at < len(entries) else ""
    return ""
