"""What the reader makes of a DOCX: elements, and what else the record and OCR need of each."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from oatmill.model import Element, Kind, Line, Link

# A DOCX has no pages until a word processor lays it out.
PAGE_NUMBER = 1


class Picture(Struct, frozen=True):
    part: str
    inches: float  # its width on the page, or 0


class CodeLine(Struct, frozen=True):
    """What a paragraph that may be part of a listing has besides its text."""

    by_style: bool  # its style says that it is code; if not, only its font does
    lead: str  # the spaces and tabs before its text
    indent: int  # in twentieths of a point
    blank_lines: int  # the empty paragraphs before it


class Type(NamedTuple):
    """How a whole paragraph is set. Each field outranks the next."""

    size: float  # in half-points
    bold: bool
    capitals: bool


class StoryElement(Struct):
    element: Element
    paragraphs: list[str]  # its own text, or that of each paragraph in its cells
    recorded: list[str]  # the same for the record's `run` blocks, which keep unseen text
    picture: Picture | None = None
    is_monospaced: bool = False
    code_line: CodeLine | None = None
    type: Type | None = None  # for a paragraph of the main text
    inner: list["StoryElement"] = []  # what a table's cells hold

    @property
    def words(self) -> int:
        return sum(len(text.split()) for text in self.paragraphs)


def text_item(kind: Kind, text: str, links: Sequence[Link] = (), level: int = 0) -> StoryElement:
    lines = [Line(line) for line in text.split("\n")]
    return StoryElement(
        Element(kind, PAGE_NUMBER, lines=lines, level=level, links=list(links)), [text], [text]
    )


def moved(links: Sequence[Link], by: int, length: int) -> list[Link]:
    """Return the links after their text has moved, within a text of this length."""
    places = ((max(link.start + by, 0), min(link.end + by, length), link.url) for link in links)
    return [Link(start, end, url) for start, end, url in places if start < end]


def unseen_item(recorded: list[str]) -> StoryElement:
    """Return an item for text that is only in the record."""
    return StoryElement(Element("paragraph", PAGE_NUMBER), [], recorded)
