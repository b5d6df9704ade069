"""What a paragraph's or a run's style says of it, with all that the style inherits."""

import re

from msgspec import Struct
from msgspec.structs import replace

from oatmill.formats.docx.looks import Changes, Look, read_changes, shading
from oatmill.formats.docx.markup import VAL, Node, W, child, is_true, number, value
from oatmill.formats.docx.theme import Theme

BODY_TEXT_OUTLINE = 9

# Word stores its built-in styles under English names in every language. Other programs translate them.
_HEADING = re.compile(
    r"(?:heading|[üu]?berschrift|titre|t[íi]?tulo|titolo|kop|rubrik|overskrift|otsikko|nag[łl]?[óo]?wek"
    r"|nadpis|c[íi]msor|ba[şs]l[ıi]k|заголовок|επικεφαλίδα|見出し|标题|標題|제목)[ _]?([1-9])"
)
# Each of these is a list of its own, which only its indent sets under the one before.
_DEEPER_LIST = re.compile(r"list ?(?:bullet|number) ?([2-5])")
_CODE = re.compile(
    r"(?:(?:source|program|computer|sample|block|html)[ _-]?)?code"
    r"(?:[ _-]?(?:block|listing|sample|example|snippet|text|line))?"
    r" ?\d?|verbatim|program ?listing|macro(?: text)?|quell(?:code|text)"
)
_PARAGRAPH_PROPERTIES = tuple(W + name for name in ("outlineLvl", "numPr", "ind", "framePr"))


class ParagraphStyle(Struct, frozen=True):
    id: str = ""
    outline: int = BODY_TEXT_OUTLINE  # from 0
    is_caption: bool = False
    list_id: str | None = None
    list_level: int | None = None
    list_depth: int = 0
    is_title: bool = False
    is_code: bool = False
    is_framed: bool = False
    indent: int = 0  # in twentieths of a point
    shading: str = ""

    def with_properties(self, paragraph: Node | None) -> "ParagraphStyle":
        changes: Changes = {}
        for node in () if paragraph is None else paragraph.iterchildren(_PARAGRAPH_PROPERTIES):
            if node.tag == f"{W}outlineLvl":
                changes["outline"] = number(node.get(VAL))
            elif node.tag == f"{W}numPr":
                changes |= {
                    "list_id": value(node, "numId") or None,
                    "list_level": number(value(node, "ilvl")),
                }
            elif node.tag == f"{W}ind":
                left, first = (
                    number(node.get(f"{W}left") or node.get(f"{W}start")),
                    number(node.get(f"{W}firstLine")),
                )
                changes["indent"] = (self.indent if left is None else left) + (first or 0)
            else:
                changes["is_framed"] = True
        return (
            replace(self, **{key: one for key, one in changes.items() if one is not None})
            if changes
            else self
        )


class TableStyle(Struct, frozen=True):
    """What a table's style may do to any of its cells."""

    shaded: frozenset[str] = frozenset()  # the parts that it shades, such as firstRow, or "" for all
    is_coloured: bool = False  # it sets the colour of text


class Styles:
    def __init__(self, root: Node | None, theme: Theme) -> None:
        nodes = [] if root is None else list(root.iterchildren(f"{W}style"))
        self._theme = theme
        self._nodes = {node.get(f"{W}styleId", ""): node for node in nodes}
        self._found: dict[str, ParagraphStyle] = {}
        self._changes: dict[str, Changes] = {}  # what each of those does to a run
        self._tables: dict[str, TableStyle] = {}
        self._looks: dict[tuple[str, str], Look] = {}
        defaults = (n for n in nodes if n.get(f"{W}type") == "paragraph" and is_true(n.get(f"{W}default")))
        self._default = next((node.get(f"{W}styleId", "") for node in defaults), "")
        self._usual = read_changes(child(child(child(root, "docDefaults"), "rPrDefault"), "rPr"), theme)

    def look(self, paragraph: ParagraphStyle, properties: Node | None) -> Look:
        """Return a run's look: the document's, under the paragraph's style, the run's, and its own."""
        key = paragraph.id, value(properties, "rStyle") or ""
        if key not in self._looks:
            outer, inner = (self._changes[self.get(id).id] for id in key)
            # Where both styles turn one of these on, they cancel out.
            toggled = {
                name: outer.get(name, False) != inner[name]
                for name in ("hidden", "struck", "bold", "capitals")
                if name in inner
            }
            self._looks[key] = Look(**self._usual | outer | inner | toggled)
        changes = read_changes(properties, self._theme)
        return replace(self._looks[key], **changes) if changes else self._looks[key]

    def of_table(self, id: str | None) -> TableStyle:
        return self._tables[self.get(id or "").id]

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
                self._inherit(heir, style.id)
                style = self._found[heir] = self._derive(style, heir)
        return self._found[id]

    def _inherit(self, id: str, parent: str) -> None:
        """Work out what a style does to runs and to tables."""
        node, table = self._nodes.get(id), self._tables.get(parent, TableStyle())
        self._changes[id] = self._changes.get(parent, {}) | read_changes(child(node, "rPr"), self._theme)
        if node is not None:
            shaded = {_part_of(one) for one in node.iter(f"{W}shd") if shading(one, self._theme)}
            is_coloured = next(node.iter(f"{W}color"), None) is not None
            table = TableStyle(table.shaded | shaded, table.is_coloured or is_coloured)
        self._tables[id] = table

    def _derive(self, parent: ParagraphStyle, id: str) -> ParagraphStyle:
        node = self._nodes.get(id)
        name = (value(node, "name") or id).partition(",")[0].strip().lower()
        heading, deeper = _HEADING.fullmatch(name), _DEEPER_LIST.fullmatch(name)
        properties = child(node, "pPr")
        shaded = child(properties, "shd")
        style = replace(
            parent,
            id=id,
            is_caption=parent.is_caption or name == "caption",
            is_title=name == "title",
            is_code=parent.is_code or bool(_CODE.fullmatch(name)),
            list_depth=int(deeper[1]) - 1 if deeper else 0,
            shading=parent.shading if shaded is None else shading(shaded, self._theme),
        )
        # What is based on Title, such as Author or Date, takes its looks and is no title.
        if style.is_title or parent.is_title or name == "subtitle":
            style = replace(style, outline=0 if style.is_title else BODY_TEXT_OUTLINE)
        style = style.with_properties(properties)
        return replace(style, outline=int(heading[1]) - 1) if heading else style


def _part_of(setting: Node) -> str:
    """Return the part of a table to which a setting of its style applies."""
    part = next(setting.iterancestors(f"{W}tblStylePr"), None)
    return "" if part is None else part.get(f"{W}type", "")
