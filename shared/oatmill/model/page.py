"""What the engine asks of a page, and what it keeps of one."""

import os
from collections.abc import Sequence

from msgspec import Struct, field

from oatmill.geometry import Box
from oatmill.model.elements import Element
from oatmill.model.report import Check, Disagreement, PageReport
from oatmill.model.sheet import Sheet
from oatmill.model.text_layer import TextLayer

# A record block before it has an id: its text, its box and its score.
Block = tuple[str, Box | None, float | None]

# A page with fewer words cannot show whether it is set in columns.
COLUMN_SAMPLE_WORDS = 25


class ReadSettings(Struct, frozen=True):
    """The options that bear on reading a page, and the work that the exports need of it."""

    use_ocr: bool = True
    force_ocr: bool = False
    ocr_images: bool = False
    ocr_language: str = "eng"
    chooses_language: bool = False  # the user named none, so a page may be read in its own
    ocr_engine: str = "auto"
    hidden_text: bool = False
    comments: bool = False
    verify: bool = False
    strict: bool = False
    blocks: str = "run"
    max_words: int | None = None  # for a DOCX, which is one page however long
    multicolumn: bool = True
    record: bool = True
    elements: bool = True
    word_boxes: bool = False  # keep the words of each line, and the box of each cell
    fields: bool = False  # pair labels with their values
    columns: bool = True  # lay out enough pages to tell whether the document has columns
    count_words: bool = True  # if not, a page's count only tells whether it has any
    notes_pictures: bool = True  # tell whether a page has pictures that were not read
    image: bool = False  # keep a picture of each page
    text_layer: bool = False  # keep the places of the words that OCR read

    @property
    def layout_unit(self) -> str | None:
        """Return the unit of the record's blocks, if it is one that layout makes."""
        return self.blocks if self.record and self.blocks != "run" else None

    @property
    def keeps_words(self) -> bool:
        return self.elements or self.fields or self.layout_unit is not None

    def lays_out(self, page: "PageSummary") -> bool:
        """Tell whether a page's words must go through layout."""
        return self.keeps_words or (self.columns and page.words >= COLUMN_SAMPLE_WORDS)


class PageTask(Struct, frozen=True, omit_defaults=True):
    """A page that is still to be read."""

    number: int
    ocr: bool = False  # known to need OCR, for itself or its pictures
    pictures: tuple[str, ...] | None = None  # the digests of the pictures to read; None for all
    follows: int | None = None  # a page whose old OCR layer must prove poor for this one's to be checked


class PageSummary(Struct, frozen=True, gc=False):
    """All of a page but its content: small enough to keep for every page of a document."""

    report: PageReport
    width: float = 0.0  # as displayed, in points
    height: float = 0.0
    words: int = 0
    boxed_blocks: int = 0
    plain_blocks: int = 0
    has_columns: bool = False
    warnings: tuple[str, ...] = ()
    awaits_ocr: bool = False
    pictures: tuple[str, ...] = ()  # the digests of those that OCR could read
    ocr_engine: str = ""  # its name and version, if one was used
    tesseract: str = ""  # format version 1 has Tesseract's version here, in place of `ocr_engine`
    check: Check | None = None
    has_unread_pictures: bool = False
    disagreements: tuple[Disagreement, ...] = ()

    @property
    def is_waiting(self) -> bool:
        """Tell whether there is still something for OCR to read or check."""
        return self.awaits_ocr or self.check is not None


class PageContent(Struct, frozen=True):
    """What a format read of a page: a sheet for layout, and then the elements that the file itself states."""

    summary: PageSummary
    blocks: Sequence[Block] = ()  # for the record, after any that layout makes
    sheet: Sheet | None = None
    elements: Sequence[Element] = ()
    image: bytes = b""  # JPEG
    text_layer: TextLayer | None = None


class PackedPage(Struct, frozen=True, array_like=True):
    """A page and its content, which stays encoded until an export needs it."""

    summary: PageSummary
    record: bytes = b""  # its blocks, a line of JSON each
    elements: bytes = b""  # list[Element], as MessagePack
    image: bytes = b""  # JPEG
    has_word_boxes: bool = False
    fields: bytes = b""  # list[Field], as MessagePack
    text_layer: bytes = b""  # TextLayer, as MessagePack


class SourceFile(Struct):
    """A file as a worker opens it."""

    kind: str  # the name of its format
    path: str
    password: str = ""
    user_units: dict[int, float] = {}
    damaged: bool = False  # any page may have lost content, so each is checked
    may_have_tracked_spaces: bool = False
    has_layered_forms: bool = False  # some form XObject is optional content
    numbers: tuple[int, ...] = ()  # if it is a batch: each page's number in the whole document
    token: bytes = field(default_factory=lambda: os.urandom(12))  # a path may hold another file next time

    def index_of(self, number: int) -> int:
        """Return which page of this file, from 1, is this page of the whole document."""
        return self.numbers.index(number) + 1 if self.numbers else number

    def __repr__(self) -> str:
        return f"SourceFile({self.kind})"
