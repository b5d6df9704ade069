"""Tell whether a run has the colour of what lies behind it. A DOCX has no layout, so in doubt it shows."""

from bisect import bisect_left
from enum import Enum, auto
from functools import cached_property
from itertools import islice

from oatmill.formats.docx.looks import BLACK, MIXED, WHITE, Look, shading
from oatmill.formats.docx.markup import (
    DRAWINGS,
    EMU_PER_INCH,
    A,
    Node,
    V,
    W,
    child,
    is_true,
    number,
    switch,
    value,
)
from oatmill.formats.docx.styles import Styles
from oatmill.formats.docx.theme import Theme, as_colour

# Of 255, in each of red, green and blue. The lightest grey of Word's palette, 13 from white, can be read.
MAX_UNSEEN_DIFFERENCE = 8
# About the most that a page holds. A drawing that is anchored further away is on another page.
PAGE_PARAGRAPHS = 60
# A drawing in a header or footer that is lower than this stays in the margin.
MAX_MARGIN_INCHES = 1.5
# A banner is anchored within so many paragraphs of the text on it.
BANNER_PARAGRAPHS = 3

_EDGES = frozenset({"firstRow", "lastRow", "firstCol", "lastCol"})
_VML_SHAPES = tuple(V + name for name in ("shape", "rect", "roundrect", "oval", "polyline", "image"))
_VML_UNITS_PER_INCH = {"pt": 72.0, "in": 1.0, "cm": 2.54, "mm": 25.4, "px": 96.0}


class Sight(Enum):
    SHOWN = auto()
    DOUBTFUL = auto()  # only a drawing behind it would make it show, and the text around it needs none
    UNSEEN = auto()


class Backdrops:
    def __init__(self, body: Node, settings: Node | None, styles: Styles, theme: Theme) -> None:
        self._body, self._styles, self._theme = body, styles, theme
        self._paper = _paper(child(body.getparent(), "background"), settings, theme)
        self._margins: list[Node] = []
        self._last: tuple[Node | None, str] = None, ""
        self._black: dict[Node, bool] = {}

    def add_margin(self, root: Node) -> None:
        """Take in a header or footer, whose drawings lie behind the text of any page."""
        self._margins.append(root)

    def sight_of(self, look: Look, run: Node) -> Sight:
        if look.is_tiny:
            return Sight.UNSEEN
        if look.has_effect or not (look.fill or look.colour or look.highlight or look.is_clear):
            return Sight.SHOWN
        paragraph = next(run.iterancestors(f"{W}p"), None)
        if look.is_clear or paragraph is None:
            return Sight.UNSEEN if look.is_clear else Sight.SHOWN
        if self._last[0] is not paragraph:
            self._last = paragraph, self._under(paragraph)
        under = look.shading or self._last[1]
        # The automatic colour goes by the shading, and takes no notice of a highlight.
        colour = look.fill or look.colour or (BLACK if under == WHITE else MIXED)
        if not _are_alike(colour, look.highlight or under):
            return Sight.SHOWN
        if not look.fill and child(child(run, "rPr"), "color") is None and self._may_be_recoloured(paragraph):
            return Sight.SHOWN
        if look.highlight or look.shading or not self._may_lie_on_drawing(paragraph):
            return Sight.UNSEEN
        return Sight.DOUBTFUL if under == WHITE and self._is_among_black_text(paragraph) else Sight.SHOWN

    def _is_among_black_text(self, paragraph: Node) -> bool:
        """Tell whether a paragraph in the running text, and by no banner, has black text or follows some."""
        if paragraph not in self._black:
            place = self._places.get(paragraph)
            is_running = place is not None and not self._is_floating(paragraph)
            near = [paragraph, *islice(paragraph.itersiblings(f"{W}p", preceding=True), BANNER_PARAGRAPHS)]
            self._black[paragraph] = (
                is_running
                and not _has_near(self._behind, place or 0, BANNER_PARAGRAPHS)
                and any(map(self._has_black_text, near))
            )
        return self._black[paragraph]

    def _has_black_text(self, paragraph: Node) -> bool:
        style = self._styles.of_paragraph(child(paragraph, "pPr"))
        runs = (run for run in paragraph.iterchildren(f"{W}r") if run.findtext(f"{W}t", "").strip())
        return any(self._styles.look(style, child(run, "rPr")).colour in ("", BLACK) for run in runs)

    def _under(self, paragraph: Node) -> str:
        """Return the colour of the nearest thing under a paragraph that has one, drawings aside."""
        return self._own_ground(paragraph) or self._paper

    def _own_ground(self, paragraph: Node) -> str:
        if colour := self._paragraph_shading(paragraph):
            return colour
        for node in paragraph.iterancestors():
            name = str(node.tag).rpartition("}")[2]
            if name == "txbxContent":
                return self._fill(node)
            if name in ("tc", "tr", "tbl"):
                properties = child(node, "tblPrEx" if name == "tr" else f"{name}Pr")
                if colour := shading(child(properties, "shd"), self._theme):
                    return colour
                shaded = self._styles.of_table(value(properties, "tblStyle")).shaded
                if shaded and (shaded - _EDGES or shaded & _edges(paragraph, node)):
                    return MIXED
        return ""

    def _paragraph_shading(self, paragraph: Node) -> str:
        properties = child(paragraph, "pPr")
        own = child(properties, "shd")
        return self._styles.of_paragraph(properties).shading if own is None else shading(own, self._theme)

    def _fill(self, text_box: Node) -> str:
        holder = text_box.getparent()
        shape = None if holder is None else holder.getparent()
        if shape is None or (shape.tag not in _VML_SHAPES and not str(shape.tag).endswith("}wsp")):
            return MIXED
        if _is_unfilled(shape):
            return ""
        if shape.tag in _VML_SHAPES:
            colour = as_colour(shape.get("fillcolor", "white").partition(" ")[0])
            return colour if colour and shape.find(f"{V}fill") is None else MIXED
        fill = shape.find(f"{{*}}spPr/{A}solidFill/*")
        if fill is None or len(fill):  # its children lighten it, or let it show through
            return MIXED
        name = fill.get("lastClr") or fill.get("val", "")
        return (self._theme.named(name) if fill.tag == f"{A}schemeClr" else as_colour(name)) or MIXED

    def _may_be_recoloured(self, paragraph: Node) -> bool:
        """Tell whether a table's or a shape's style may overrule the colour that a run inherits."""
        tables = (value(child(table, "tblPr"), "tblStyle") for table in paragraph.iterancestors(f"{W}tbl"))
        return _text_box(paragraph) is not None or any(self._styles.of_table(id).is_coloured for id in tables)

    def _may_lie_on_drawing(self, paragraph: Node) -> bool:
        if self._own_ground(paragraph):
            return False
        root = paragraph.getroottree().getroot()
        floats, place = self._is_floating(paragraph), self._places.get(paragraph)
        if place is None:
            return bool(self._behind or self._in_margins) or (floats and self._has_paint(root))
        near = _has_near(self._painted if floats else self._behind, place, PAGE_PARAGRAPHS)
        return near or any(floats or inches > MAX_MARGIN_INCHES for inches in self._in_margins)

    def _is_floating(self, paragraph: Node) -> bool:
        if _text_box(paragraph) is not None or self._styles.of_paragraph(child(paragraph, "pPr")).is_framed:
            return True
        tables = paragraph.iterancestors(f"{W}tbl")
        return any(child(child(table, "tblPr"), "tblpPr") is not None for table in tables)

    @cached_property
    def _places(self) -> dict[Node, int]:
        return {node: at for at, node in enumerate(self._body.iter(f"{W}p"))}

    @cached_property
    def _behind(self) -> list[int]:
        """Return the places of the paragraphs that anchor a drawing over which text can run."""
        return self._anchors(
            [node for node in self._body.iter(*DRAWINGS) if _overlaps(node) and _paints(node)]
        )

    @cached_property
    def _painted(self) -> list[int]:
        """Return the places of all that a floating text may lie on: any drawing, and any shading."""
        drawings = self._anchors([node for node in self._body.iter(*DRAWINGS) if _paints(node)])
        shaded = (at for node, at in self._places.items() if self._own_ground(node) not in ("", WHITE))
        return sorted({*drawings, *shaded})

    @cached_property
    def _in_margins(self) -> list[float]:
        """Return how far each floating drawing of a header or footer reaches, in inches."""
        drawings = (node for root in self._margins for node in root.iter(*DRAWINGS))
        return [_reach(node) for node in drawings if _floats(node) and _paints(node)]

    def _anchors(self, drawings: list[Node]) -> list[int]:
        paragraphs = (next(node.iterancestors(f"{W}p"), self._body) for node in drawings)
        return sorted(self._places.get(node, 0) for node in paragraphs)

    def _has_paint(self, root: Node) -> bool:
        return next(root.iter(f"{W}shd", f"{W}tblStyle", f"{A}blip", f"{V}imagedata"), None) is not None


def _paper(background: Node | None, settings: Node | None, theme: Theme) -> str:
    colour = (
        WHITE
        if background is None
        else MIXED
        if len(background)
        else theme.colour(background, "color") or WHITE
    )
    # Without this setting, some programs show the page's colour and some do not.
    return colour if colour == WHITE or switch(settings, "displayBackgroundShape") else MIXED


def _has_near(places: list[int], place: int, reach: int) -> bool:
    return bisect_left(places, place - reach) < bisect_left(places, place + reach)


def _edges(paragraph: Node, table: Node) -> set[str]:
    """Return those of `_EDGES` at which a paragraph's cell may lie. Each header row is a first row."""
    cell = next(
        (c for c in paragraph.iterancestors(f"{W}tc") if next(c.iterancestors(f"{W}tbl"), None) is table),
        None,
    )
    row = None if cell is None else cell.getparent()
    if cell is None or row is None or row.getparent() is not table:
        return set(_EDGES)
    edges = {"firstRow"} if switch(child(row, "trPr"), "tblHeader") else set()
    for name, node in (("Row", row), ("Col", cell)):
        for end, is_first in (("first", True), ("last", False)):
            if next(node.itersiblings(str(node.tag), preceding=is_first), None) is None:
                edges.add(end + name)
    return edges & _turned_on(child(child(table, "tblPr"), "tblLook"))


def _turned_on(look: Node | None) -> set[str]:
    """Return the edges whose formatting a table has not turned off."""
    return {
        edge for edge in _EDGES if look is None or is_true(look.get(W + edge.replace("Col", "Column"), "1"))
    }


def _are_alike(one: str, other: str) -> bool:
    if MIXED in (one, other):
        return False
    pairs = zip(bytes.fromhex(one), bytes.fromhex(other), strict=True)
    return all(abs(first - second) <= MAX_UNSEEN_DIFFERENCE for first, second in pairs)


def _text_box(paragraph: Node) -> Node | None:
    return next(paragraph.iterancestors("{*}txbxContent"), None)


def _is_unfilled(shape: Node) -> bool:
    return shape.get("filled") in ("f", "false") or shape.find(f"{{*}}spPr/{A}noFill") is not None


def _paints(drawing: Node) -> bool:
    """Tell whether a drawing is more than lines, WordArt and see-through text boxes."""
    if next(drawing.iter(f"{A}blip", f"{V}imagedata", "{*}chart", "{*}relIds"), None) is not None:
        return True
    shapes = drawing.iter("{*}wsp", *_VML_SHAPES)
    return any(
        not _is_unfilled(shape) and shape.find(f"{V}textpath") is None and not _is_line(shape)
        for shape in shapes
    )


def _is_line(shape: Node) -> bool:
    return shape.find("{*}cNvCnPr") is not None


def _floats(drawing: Node) -> bool:
    return drawing.find("{*}anchor") is not None or "absolute" in _vml_style(drawing).get("position", "")


def _overlaps(drawing: Node) -> bool:
    """Tell whether a drawing floats without pushing the text aside. In a table, any floating one may."""
    anchor = drawing.find("{*}anchor")
    if anchor is None or next(drawing.iterancestors(f"{W}tc"), None) is not None:
        return _floats(drawing)
    return anchor.get("behindDoc") in ("1", "true") or anchor.find("{*}wrapNone") is not None


def _reach(drawing: Node) -> float:
    if (extent := drawing.find("*/{*}extent")) is not None:
        offset = number(drawing.findtext("*/{*}positionV/{*}posOffset")) or 0
        return ((number(extent.get("cy")) or 0) + abs(offset)) / EMU_PER_INCH
    height = _vml_style(drawing).get("height", "")
    length = number(height[:-2])
    return (
        length / _VML_UNITS_PER_INCH[height[-2:]]
        if length and height[-2:] in _VML_UNITS_PER_INCH
        else float("inf")
    )


def _vml_style(drawing: Node) -> dict[str, str]:
    style = next((node.get("style", "") for node in drawing if node.get("style")), "")
    return {key.strip(): text.strip() for key, _, text in (rule.partition(":") for rule in style.split(";"))}
