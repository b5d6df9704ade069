"""A document's structure: what layout and the DOCX reader make, and the exports write."""

from typing import Literal

from msgspec import Struct

from oatmill.geometry import Box

Kind = Literal[
    "heading",
    "paragraph",
    "list_item",
    "table",
    "caption",
    "footnote",
    "picture",
    "code",
    "comment",
    "header",
    "footer",
    "page_number",
    "line_number",
    "watermark",
]
# What surrounds the text, and is no part of it.
FURNITURE: frozenset[Kind] = frozenset({"header", "footer", "page_number", "line_number", "watermark"})


class WordBox(Struct, gc=False, array_like=True):
    """A word as it is printed, and where."""

    text: str
    box: Box
    confidence: float | None = None  # 0 to 1, for a word that OCR read


class Line(Struct, gc=False, omit_defaults=True):
    text: str
    box: Box | None = None
    words: tuple[WordBox, ...] = ()  # only for an export that needs them
    # Only until the document is finished: what wide gaps part, in a line that may be a table's last row.
    fragments: tuple[WordBox, ...] = ()


class Link(Struct, gc=False):
    start: int  # offsets into the text of the element or cell
    end: int
    url: str


class Cell(Struct, gc=False, omit_defaults=True):
    row: int
    column: int
    text: str = ""
    lines: list[Line] = []
    row_span: int = 1
    column_span: int = 1
    header: bool = False
    links: list[Link] = []
    strikes: list[tuple[int, int]] = []  # as an element's
    box: Box | None = None  # only for an export that needs words


class Element(Struct, gc=False, omit_defaults=True):
    """A heading, paragraph, table or the like, on one page.

    Fresh from a page, an element or cell has its `lines` as printed, and its links count through
    those lines joined by single spaces. Finishing the document rejoins words and fills in `text`;
    from then on each line ends in whatever joins it to the next, so that the lines add up to `text`.
    A table's `text` has a tab between cells and a newline between rows, and its lines are in its cells.
    """

    kind: Kind
    page_number: int
    text: str = ""
    box: Box | None = None
    lines: list[Line] = []
    level: int = 0  # of a heading or a list item, from 1
    cells: list[Cell] = []  # row by row; a spanning cell once, at its top left
    links: list[Link] = []
    font_size: float = 0.0
    bold: bool = False  # of a table: its first row
    strikes: list[
        tuple[int, int]
    ] = []  # where each ~~struck phrase~~ starts and ends in `text`, marks and all
    caption: str = ""  # of a table: the text of the element beside it that names it
    # A table that runs over pages has a part on each. A later part has header cells only if it repeats them.
    runs_on: bool = False  # it has a part on the next page
    continues: bool = False  # it has a part on the page before


class Section(Struct, omit_defaults=True):
    """The finished elements of one page, in reading order."""

    page_number: int
    elements: list[Element]
    width: float = 0.0  # in points; a DOCX has no size
    height: float = 0.0
