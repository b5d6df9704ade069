"""Plain text, in reading order."""

from collections.abc import Iterable, Iterator

from oatmill.export.interface import Contents, Files
from oatmill.model import Section


def write(contents: Contents) -> Files:
    yield map(str.encode, write_text(contents.sections()))


def write_text(sections: Iterable[Section]) -> Iterator[str]:
    """Write a blank line between elements, and a form feed between pages."""
    for position, section in enumerate(sections):
        text = "\n\n".join([element.text for element in section.elements if element.text])
        yield "\f" * (position > 0) + text + "\n" * bool(text)
