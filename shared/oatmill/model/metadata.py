"""What is known of a document as a whole."""

from typing import Literal

from msgspec import Struct, field

from oatmill.model.report import Disagreement, PageReport

# A file with one of these warnings is partial even if every page was read: its content is elsewhere.
PORTFOLIO_WARNING = "The PDF is a portfolio: its pages are only a cover for its embedded files."
UNREAD_XFA_WARNING = (
    "The PDF is an XFA form that was not read: its XML is damaged, too large or filled by scripts."
)
# In the warning about pages that are unread, before their reason.
NOT_READ = "not read: "


class Properties(Struct):
    """What the file says of itself, named after the lines of `pdfinfo`."""

    title: str | None = None
    author: str | None = None
    subject: str | None = None
    keywords: str | None = None
    creator: str | None = None
    producer: str | None = None
    created: str | None = None
    modified: str | None = None
    tagged: bool = False
    user_properties: bool = False
    suspects: bool = False
    form: str | None = None
    javascript: bool = False
    encrypted: bool = False
    page_size: str | None = None
    page_rotation: int | None = None
    file_size: int = 0
    optimized: bool = False
    pdf_version: str | None = None
    instance_id: str | None = None


class OutlineEntry(Struct, array_like=True):
    title: str
    level: int
    page_number: int


class EmbeddedFile(Struct):
    """A file that the document carries, and whose text is not in the exports."""

    name: str  # as the document has it, so not safe to use as a path
    size: int | None = None  # in bytes, if the document states it
    media_type: str | None = None


class DocumentInfo(Struct):
    """All that assembling a document needs besides its pages."""

    kind: str  # the name of its format
    page_count: int
    sha256: str = ""
    sha1hex: str = ""
    pdfium: str = ""  # its version
    properties: Properties = field(default_factory=Properties)
    info_success: bool = True
    document_id: str | None = None
    created: str | None = None  # from XMP, if the properties lack it
    outline: list[OutlineEntry] = []
    warnings: list[str] = []
    incomplete: bool = False  # content may be missing that no page report can name
    thumbnail: bytes = b""
    embedded_files: list[EmbeddedFile] = []


class Metadata(Struct):
    """The `metadata` export."""

    sha256: str
    sha1hex: str
    tool_version: str
    status: Literal["done", "partial"]
    pages: int
    text_success: bool
    text_words: int
    info_success: bool
    pdf_created: str | None
    document_id: str | None
    is_multicolumn: bool
    ocr_pages: list[int]
    warnings: list[str]
    page_reports: list[PageReport]
    metadata: Properties
    embedded_files: list[EmbeddedFile] = []
    unread_picture_pages: list[int] = []
    disagreements: list[Disagreement] = []
