"""What a paragraph's or a run's style says of it, with all that the style inherits."""

import re

from msgspec import Struct
from msgspec.structs import replace

from oatmill.formats.docx.markup import Node, W, child, is_true, number, switch, value

BODY_TEXT_OUTLINE = 9

# Word stores its built-in styles under English names in every language. Other programs translate them.
_HEADING = re.compile(
    r"(?:heading|[üu]?berschrift|titre|t[íi]?tulo|titolo|kop|rubrik|overskrift|otsikko|nag[łl]?[óo]?wek"
    r"|nadpis|c[íi]msor|ba[şs]l[ıi]k|заголовок|επικεφαλίδα|見出し|标题|標題|제목)[ _]?([1-9])"
)
# Each of these is a list of its own, which only its indent sets under the one before.
_DEEPER_LIST = re.compile(r"list ?(?:bullet|number) ?([2-5])")


class ParagraphStyle(Struct, frozen=True):
    id: str = ""
    outline: int = BODY_TEXT_OUTLINE  # from 0
    is_caption: bool = False
    list_id: str | None = None
    list_level: int | None = None
    list_depth: int = 0
    hidden: bool = False

    def with_properties(self, paragraph: Node | None) -> "ParagraphStyle":
        outline, listing = number(value(paragraph, "outlineLvl")), child(paragraph, "numPr")
        if outline is None and listing is None:
            return self
        level = number(value(listing, "ilvl"))
        return replace(
            self,
            outline=self.outline if outline is None else outline,
            list_id=value(listing, "numId") or self.list_id,
            list_level=self.list_level if level is None else level,
        )


class Styles:
    def __init__(self, root: Node | None) -> None:
        nodes = [] if root is None else list(root.iterchildren(f"{W}style"))
        self._nodes = {node.get(f"{W}styleId", ""): node for node in nodes}
        self._found: dict[str, ParagraphStyle] = {}
        defaults = (n for n in nodes if n.get(f"{W}type") == "paragraph" and is_true(n.get(f"{W}default")))
        self._default = next((node.get(f"{W}styleId", "") for node in defaults), "")

    def of_paragraph(self, properties: Node | None) -> ParagraphStyle:
        return self.get(value(properties, "pStyle") or self._default).with_properties(properties)

    def get(self, id: str) -> ParagraphStyle:
        if id not in self._found:
            # A dict keeps the order, and ends a chain of styles that leads back to itself.
            chain: dict[str, None] = {}
            parent: str | None = id
            while parent is not None and parent not in chain and parent not in self._found:
                chain[parent] = None
                parent = value(self._nodes.get(parent), "basedOn")
            style = self._found.get(parent or "", ParagraphStyle()) if parent else ParagraphStyle()
            for heir in reversed(chain):
                style = self._found[heir] = self._derive(style, heir)
        return self._found[id]

    def _derive(self, parent: ParagraphStyle, id: str) -> ParagraphStyle:
        node = self._nodes.get(id)
        name = (value(node, "name") or id).partition(",")[0].strip().lower()
        heading, deeper = _HEADING.fullmatch(name), _DEEPER_LIST.fullmatch(name)
        hidden = switch(child(node, "rPr"), "vanish")
        style = replace(
            parent,
            id=id,
            is_caption=parent.is_caption or name == "caption",
            list_depth=int(deeper[1]) - 1 if deeper else 0,
            hidden=parent.hidden if hidden is None else hidden,
        )
        if name in ("title", "subtitle"):
            style = replace(style, outline=0 if name == "title" else BODY_TEXT_OUTLINE)
        style = style.with_properties(child(node, "pPr"))
        return replace(style, outline=int(heading[1]) - 1) if heading else style
