"""Plain text, in reading order."""

from collections.abc import Iterable, Iterator

from oatmill.model import Section


def write_text(sections: Iterable[Section]) -> Iterator[str]:
    """Write a blank line between elements, and a form feed between pages."""
    for position, section in enumerate(sections):
        text = "\n\n".join([element.text for element in section.elements if element.text])
        yield "\f" * (position > 0) + text + "\n" * bool(text)
