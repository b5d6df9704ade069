"""Make a page's content ready for a text layer, without changing what it draws."""

from typing import Any

import pikepdf
from pikepdf import ContentStreamInstruction, Dictionary, Name, Operator

from oatmill.formats.pdf.entries import entry
from oatmill.formats.pdf.losses import inherited

_SHOWS_TEXT = frozenset({"Tj", "TJ", "'", '"'})
_INVISIBLE = 3
MAX_FORM_DEPTH = 8
# Text that shows has to stay. Marked so, it reads as a space in the readers that heed the mark.
_MUTE = ContentStreamInstruction([Name.Span, Dictionary(ActualText=" ")], Operator("BDC"))
_UNMUTE = ContentStreamInstruction([], Operator("EMC"))


def own_resources(owner: pikepdf.Object, *kinds: str) -> pikepdf.Object:
    """Return a copy of a page's or form's resources, in which these kinds may be changed."""
    resources = _copy(inherited(owner, "/Resources"))
    for kind in kinds:
        resources[kind] = _copy(entry(resources, kind))
    return resources


def enclosed_content(pdf: pikepdf.Pdf, page: pikepdf.Object, *, without_text: bool) -> bytes:
    """Return the page's content, such that it leaves the graphics state as it found it."""
    instructions = _balanced(pikepdf.parse_content_stream(pikepdf.Page(page)))
    if without_text:
        instructions = _TextRemover(pdf).edit(instructions, page, 0, 0) or instructions
    return b"q\n%s\nQ\n" % pikepdf.unparse_content_stream(instructions)


def _balanced(instructions: list[Any]) -> list[Any]:
    """Drop each Q that has no q, as viewers do, and close each q that is left open."""
    kept, depth = [], 0
    for instruction in instructions:
        step = {"q": 1, "Q": -1}.get(str(instruction.operator), 0)
        if depth + step >= 0:
            kept.append(instruction)
            depth += step
    return kept + [ContentStreamInstruction([], Operator("Q"))] * depth


class _TextRemover:
    """Takes out invisible text, such as an old OCR layer, and mutes the rest.

    Other pages may share a form.
    """

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._copies: dict[tuple[tuple[int, int], int], pikepdf.Object | None] = {}

    def edit(self, instructions: list[Any], owner: pikepdf.Object, mode: int, depth: int) -> list[Any] | None:
        """Return the edited content of a page or form, or None if it has no text. `mode` is that of Tr."""
        kept: list[Any] = []
        saved: list[int] = []
        forms: dict[str, pikepdf.Object] = {}
        has_text = False
        for instruction in instructions:
            operator, operands = str(instruction.operator), instruction.operands
            if operator in _SHOWS_TEXT:
                has_text = True
                kept += _unshown(instruction) if mode == _INVISIBLE else [_MUTE, instruction, _UNMUTE]
                continue
            kept.append(instruction)
            if operator == "q":
                saved.append(mode)
            elif operator == "Q" and saved:
                mode = saved.pop()
            elif operator == "Tr" and operands:
                mode = operands[0]
            elif operator == "Do" and operands and depth < MAX_FORM_DEPTH:
                form = entry(entry(inherited(owner, "/Resources"), "/XObject"), str(operands[0]))
                if (copy := self._edited_form(form, mode, depth + 1)) is not None:
                    forms[str(operands[0])] = copy
        if forms:
            owner.Resources = own_resources(owner, "/XObject")
            for name, copy in forms.items():
                owner.Resources.XObject[name] = copy
        return kept if has_text or forms else None

    def _edited_form(self, form: Any, mode: int, depth: int) -> pikepdf.Object | None:
        if not isinstance(form, pikepdf.Stream) or form.get("/Subtype") != Name.Form:
            return None
        key = (form.objgen, int(mode == _INVISIBLE))
        if key not in self._copies:
            self._copies[key] = None  # a form may draw itself
            copy = self._pdf.make_stream(b"", _copy(form.stream_dict))
            if (edited := self.edit(pikepdf.parse_content_stream(form), copy, mode, depth)) is not None:
                copy.write(pikepdf.unparse_content_stream(edited))
                self._copies[key] = copy
        return self._copies[key]


def _unshown(instruction: Any) -> list[Any]:
    """Return what is left of an operator that shows text, when it shows none: its move to the next line."""
    if str(instruction.operator) in ("Tj", "TJ"):
        return []
    return [
        ContentStreamInstruction([*list(instruction.operands)[:-1], pikepdf.String("")], instruction.operator)
    ]


def _copy(dictionary: Any) -> pikepdf.Object:
    return dictionary.copy() if isinstance(dictionary, Dictionary) else Dictionary()
