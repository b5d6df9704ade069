"""The XML in which a PDF keeps an XFA form, and the styled text of fields and notes."""

import re

from lxml import etree

from oatmill.model.marks import lowered, raised

_BREAKS = {"p", "br", "div", "li"}
# Acrobat writes a script's place as a length with its sign.
_ALIGNMENT = re.compile(r"vertical-align:\s*(super|sub|[-+](?=[0.]*[1-9]))")


def parse_xml(data: bytes, encoding: str | None = None) -> etree._Element | None:
    """Return the root, or None if the XML is broken, nests too deeply or declares a document type."""
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data.strip(b"\x00 \t\r\n"), parser)
    except etree.XMLSyntaxError:
        return None
    return None if root.getroottree().docinfo.doctype else root


def tag_of(node: etree._Element) -> str:
    """Return an element's name without its namespace, which changes with each version of XFA."""
    return str(node.tag).rpartition("}")[2]


def text_of(node: etree._Element) -> str:
    """Return an element's text, with a line for each paragraph if it holds XHTML."""
    if not len(node):
        return (node.text or "").strip()
    lines = (" ".join(line.split()) for line in _flat(node).split("\0"))
    return "\n".join(filter(None, lines))


def without_markup(xhtml: str) -> str:
    """Return the text of a rich text string. Some producers store it plain."""
    if not xhtml.lstrip().startswith("<"):
        return xhtml
    root = parse_xml(xhtml.encode(), "utf-8")
    return "" if root is None else text_of(root)


def _flat(node: etree._Element) -> str:
    """Return the text in order. XML cannot hold a null character, so that stands for a break."""
    edge = "\0" if tag_of(node) in _BREAKS else ""
    text = node.text or ""
    for child in node:
        text += _marked(_flat(child), child, text) + (child.tail or "")
    return edge + text + edge


def _marked(text: str, node: etree._Element, before: str) -> str:
    """Write an element's text as raised or lowered, if it is."""
    if "\0" in text or not text.strip():
        return text
    found = _ALIGNMENT.search(node.get("style", ""))
    side = found[1] if found else tag_of(node)
    if side in ("sup", "super", "+"):
        return raised(text, before)
    return lowered(text) if side in ("sub", "-") else text
