"""The names in a DOCX's XML, and its ways of spelling a value."""

import re
from collections.abc import Iterator

from lxml import etree

from oatmill.formats.symbols import table_of
from oatmill.model.marks import lowered, raised
from oatmill.model.strikes import STRIKE_MARK

Node = etree._Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
C = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
CX = "{http://schemas.microsoft.com/office/drawing/2014/chartex}"
W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
V = "{urn:schemas-microsoft-com:vml}"

VAL = f"{W}val"
EMU_PER_INCH = 914_400
DRAWINGS = (f"{W}drawing", f"{W}pict", f"{W}object")
# Tracked changes are read as accepted.
REMOVED = (f"{W}del", f"{W}moveFrom")
ALTERNATIVES = f"{MC}AlternateContent"
_IN_SYMBOL_FONT = re.compile("[!-\xff\uf021-\uf0ff]")
_HIDDEN_STYLE = re.compile(r"visibility:\s*hidden")
_WRAPPERS = {f"{W}{name}" for name in ("sdt", "sdtContent", "customXml", "smartTag", "ins", "moveTo")}


def child(node: Node | None, name: str) -> Node | None:
    return None if node is None else next(node.iterchildren(W + name), None)


def value(node: Node | None, name: str) -> str | None:
    """Return the value of a child, such as a paragraph's style among its properties."""
    found = child(node, name)
    return None if found is None else found.get(VAL)


def number(text: str | None) -> int | None:
    """Some programs write whole numbers as 2.0."""
    try:
        return None if text is None else int(float(text))
    except (ValueError, OverflowError):
        return None


def is_true(text: str | None) -> bool:
    return text in ("1", "true", "on")


def switch(node: Node | None, name: str) -> bool | None:
    """Return a property that is on by being there, unless its value says otherwise.

    None if it is not there.
    """
    found = child(node, name)
    return None if found is None else is_true(found.get(VAL, "1"))


def chosen(alternatives: Node) -> Node:
    """Return the first of the forms of the same content that has text, a picture or a chart."""
    tags = (f"{W}t", f"{M}t", f"{A}blip", f"{V}imagedata", f"{C}chart", f"{CX}chart")
    with_content = (form for form in alternatives if next(form.iter(*tags), None) is not None)
    return next(with_content, alternatives[0] if len(alternatives) else etree.Element("none"))


def is_hidden_shape(node: Node) -> bool:
    """Tell whether a drawing, or a member of a group, is set not to show, as in Word's selection pane."""
    shape = next(node.iterchildren(f"{V}shape", f"{V}rect", f"{V}roundrect", f"{V}group"), node)
    if node.tag in DRAWINGS and _HIDDEN_STYLE.search(shape.get("style", "")):
        return True
    names = node.find("*/{*}docPr" if node.tag in DRAWINGS else "{*}cNvPr")
    return names is not None and is_true(names.get("hidden"))


def drawing_text(paragraph: Node) -> str:
    """Return the text of a paragraph in a diagram or a chart."""
    pieces: list[str] = []
    for node in paragraph.iter(f"{A}t", f"{A}br"):
        text, run = node.text or "\n" * (node.tag != f"{A}t"), node.getparent()
        properties = None if run is None else run.find(f"{A}rPr")
        font = None if properties is None else properties.find(f"{A}latin")
        if font is not None and (table := table_of(font.get("typeface", ""))):
            text = "".join(
                [table.get(ord(one) & 0xFF, one) if _IN_SYMBOL_FONT.match(one) else one for one in text]
            )
        if properties is not None and properties.get("strike", "noStrike") != "noStrike" and text.strip():
            text = text.replace(text.strip(), STRIKE_MARK + text.strip() + STRIKE_MARK, 1)
        shift = 0 if properties is None else number(properties.get("baseline", "").removesuffix("%")) or 0
        pieces.append(
            raised(text, pieces[-1] if pieces else "") if shift > 0 else lowered(text) if shift else text
        )
    return "".join(pieces)


def unwrapped(parent: Node) -> Iterator[Node]:
    """Yield the children, with content controls, insertions and the like replaced by what they hold."""
    for node in parent:
        if node.tag in _WRAPPERS:
            yield from unwrapped(node)
        elif node.tag == ALTERNATIVES:
            yield from unwrapped(chosen(node))
        else:
            yield node
