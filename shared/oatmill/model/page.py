"""What the engine asks of a page, and what it keeps of one."""

import os
from typing import Literal

from msgspec import Struct, field

from oatmill.geometry import Box

Method = Literal["native", "ocr", "blank", "skipped", "unread"]
# A record block before it has an id: its text, its box and its score.
Block = tuple[str, Box | None, float | None]


class ReadSettings(Struct, frozen=True):
    """The options that bear on reading a page, and the work that the exports need of it."""

    use_ocr: bool = True
    force_ocr: bool = False
    ocr_images: bool = False
    ocr_language: str = "eng"
    strict: bool = False
    blocks: str = "run"
    max_words: int | None = None  # for a DOCX, which is one page however long
    multicolumn: bool = True
    record: bool = True
    elements: bool = True
    columns: bool = True  # lay out enough pages to tell whether the document has columns
    count_words: bool = True  # if not, a page's count only tells whether it has any
    image: bool = False  # keep a picture of each page

    @property
    def keeps_words(self) -> bool:
        return self.elements or (self.record and self.blocks != "run")


class PageTask(Struct, frozen=True, omit_defaults=True):
    """A page that is still to be read."""

    number: int
    ocr: bool = False  # known to need OCR, for itself or its pictures
    pictures: tuple[str, ...] | None = None  # the digests of the pictures to read; None for all


class PageReport(Struct, gc=False):
    """How a page was read, or why it was not."""

    page_number: int
    method: Method
    reason: str
    confidence: float | None = None


class PageSummary(Struct, gc=False):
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
    tesseract: str = ""  # its version, if it was used


class PackedPage(Struct, array_like=True):
    """A page and its content, which stays encoded until an export needs it."""

    page: PageSummary
    record: bytes = b""  # its blocks, a line of JSON each
    elements: bytes = b""  # list[Element], as MessagePack
    image: bytes = b""  # JPEG


class SourceFile(Struct):
    """A file as a worker opens it."""

    kind: Literal["pdf", "docx"]
    path: str
    password: str = ""
    user_units: dict[int, float] = {}
    damaged: bool = False  # any page may have lost content, so each is checked
    may_have_tracked_spaces: bool = False
    numbers: tuple[int, ...] = ()  # if it is a batch: each page's number in the whole document
    token: bytes = field(default_factory=lambda: os.urandom(12))  # a path may hold another file next time

    def __repr__(self) -> str:
        return f"Input({self.kind})"
