"""A page's report says how it was read, or why it was not."""

from enum import StrEnum, auto

from msgspec import Struct

from oatmill.geometry import Box


class _Name(StrEnum):
    """Compares, prints and encodes as the plain string that programs know."""

    __repr__ = str.__repr__


class Method(_Name):
    NATIVE = auto()
    OCR = auto()
    BLANK = auto()
    SKIPPED = auto()
    UNREAD = auto()


class Reason(_Name):
    """docs/architecture.md explains each, under its method."""

    TEXT_LAYER = auto()
    DOCX = auto()
    HIDDEN_TEXT_LAYER = auto()
    TEXT_BESIDE_PICTURES = auto()
    CONFIRMED_BY_OCR = auto()

    PICTURE = auto()
    NO_TEXT = auto()
    OUTLINED_TEXT = auto()
    SCAN_WITH_STAMP = auto()
    NO_UNICODE_MAP = auto()
    GARBLED_TEXT = auto()
    POOR_TEXT_LAYER = auto()
    FORCE_OCR = auto()

    NO_CONTENT = auto()
    NO_INK = auto()
    PAGES = auto()
    MAX_WORDS = auto()

    DAMAGED = auto()
    EMBEDDED_FILE = auto()
    IMAGE_TOO_LARGE = auto()
    INVALID_PAGE_SIZE = auto()
    TIMEOUT = auto()
    CRASHED = auto()
    OUT_OF_MEMORY = auto()
    INTERNAL_ERROR = auto()
    OCR_TIMEOUT = auto()
    OCR_FAILED = auto()
    OCR_NOT_RUN = auto()
    OUT_OF_TIME = auto()

    @classmethod
    def _missing_(cls, value: object) -> "Reason | None":
        # Stored pages of format version 1 have the place of an internal error after its name.
        return cls.INTERNAL_ERROR if str(value).startswith(cls.INTERNAL_ERROR) else None


# These leave a page unread through no fault of its own, so another attempt may read it.
PASSING_REASONS = frozenset({Reason.OCR_NOT_RUN, Reason.OUT_OF_TIME, Reason.CRASHED, Reason.OCR_FAILED})


class Check(_Name):
    """A second look that a native page awaits. Its text stands if that never comes."""

    LAYER = auto()  # at a scan's old OCR layer; a page near it may be checked in its stead
    ODD_LAYER = auto()  # at one that has words like misreadings
    NUMBERS = auto()  # the `verify` option


class Disagreement(Struct, frozen=True):
    """A number or sign that OCR reads otherwise than the native text has it."""

    page_number: int
    box: Box
    native: str
    ocr: str


class PageReport(Struct, frozen=True, gc=False):
    page_number: int
    method: Method
    reason: Reason
    confidence: float | None = None
    unread_boxes: tuple[Box, ...] = ()  # around the print that OCR could not read
    engine: str | None = None  # the OCR engines that read it: tesseract, ppocr or tesseract+ppocr
