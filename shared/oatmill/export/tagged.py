"""Tagged text: `<h1>`, `<h2>`, `<p>` and `<img>` elements in a row."""

from collections.abc import Iterable, Iterator
from html import escape

from oatmill.export.interface import Contents, Files
from oatmill.model import Element, Section


def write(contents: Contents) -> Files:
    yield map(str.encode, write_tagged(contents.sections()))


def write_tagged(sections: Iterable[Section]) -> Iterator[str]:
    for section in sections:
        yield "".join([_tagged(element) for element in section.elements if element.text.strip()])


def _tagged(element: Element) -> str:
    if element.kind == "heading":
        tag = "h1" if element.level <= 1 else "h2"
    else:
        tag = "img" if element.kind == "picture" else "p"
    return f"<{tag}>{escape(element.text, quote=False)}</{tag}>"
