"""What a drawing holds: text boxes, pictures, diagrams, charts and WordArt."""

from collections.abc import Callable, Iterator

from oatmill.formats.docx.charts import read_chart
from oatmill.formats.docx.context import Context
from oatmill.formats.docx.items import PAGE_NUMBER, Picture, StoryElement, text_item
from oatmill.formats.docx.markup import (
    ALTERNATIVES,
    CX,
    EMU_PER_INCH,
    A,
    C,
    Node,
    R,
    V,
    W,
    chosen,
    drawing_text,
    is_hidden_shape,
    number,
)
from oatmill.model import Element

_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}relIds"
_CHARTS = (f"{C}chart", f"{CX}chart")

ReadStory = Callable[[Node], Iterator[StoryElement]]


def read_drawing(drawing: Node, context: Context, part: str, read_story: ReadStory) -> Iterator[StoryElement]:
    extent = drawing.find("*/{*}extent")
    inches = 0.0 if extent is None else (number(extent.get("cx")) or 0) / EMU_PER_INCH
    relations = context.package.relations(part)

    def walk(parent: Node) -> Iterator[StoryElement]:
        for node in parent:
            tag = str(node.tag)
            if (
                tag.endswith(("}wsp", "}grpSp"))
                and is_hidden_shape(node)
                and not context.settings.hidden_text
            ):
                continue
            if tag.endswith("}txbxContent"):  # whose namespace differs in strict OOXML
                yield from read_story(node)
            elif tag in (f"{A}blip", f"{V}imagedata"):
                relation = relations.get(node.get(f"{R}embed") or node.get(f"{R}id", ""))
                if relation and not relation.external:
                    yield StoryElement(
                        Element("picture", PAGE_NUMBER), [], [], Picture(relation.target, inches)
                    )
            elif tag == f"{V}textpath" and (text := node.get("string", "").strip()):
                is_header = drawing.getroottree().getroot().tag == f"{W}hdr"
                yield text_item("watermark" if is_header else "paragraph", text)
            elif tag == _DIAGRAM and (relation := relations.get(node.get(f"{R}dm", ""))):
                if (diagram := context.load_once(relation.target, "diagram")) is not None:
                    yield from walk(diagram)
            elif tag in _CHARTS and (relation := relations.get(node.get(f"{R}id", ""))):
                if (chart := context.load_once(relation.target, "chart")) is not None:
                    yield from read_chart(chart, context.warn)
                    if shapes := context.package.related(relation.target, "chartusershapes"):
                        labels = context.load_once(shapes, "chart")
                        yield from () if labels is None else walk(labels)
            elif tag == f"{A}p":
                if text := drawing_text(node).strip():
                    yield text_item("paragraph", text)
            else:
                yield from walk(chosen(node) if tag == ALTERNATIVES else node)

    return walk(drawing)
