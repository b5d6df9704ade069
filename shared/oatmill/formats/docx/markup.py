"""The names in a DOCX's XML, and its ways of spelling a value."""

from collections.abc import Iterator

from lxml import etree

Node = etree._Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
V = "{urn:schemas-microsoft-com:vml}"

VAL = f"{W}val"
# Tracked changes are read as accepted.
REMOVED = (f"{W}del", f"{W}moveFrom")
ALTERNATIVES = f"{MC}AlternateContent"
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
    """Of the forms in which the same content is stored, return the first that has text or a picture."""
    tags = (f"{W}t", f"{M}t", f"{A}blip", f"{V}imagedata")
    with_content = (form for form in alternatives if next(form.iter(*tags), None) is not None)
    return next(with_content, alternatives[0] if len(alternatives) else etree.Element("none"))


def unwrapped(parent: Node) -> Iterator[Node]:
    """Yield the children, with content controls, insertions and the like replaced by what they hold."""
    for node in parent:
        if node.tag in _WRAPPERS:
            yield from unwrapped(node)
        elif node.tag == ALTERNATIVES:
            yield from unwrapped(chosen(node))
        else:
            yield node
