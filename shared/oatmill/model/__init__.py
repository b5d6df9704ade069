"""The data that flows through the engine, from what is read to what is exported.

`sheet` is what a reader found on a page, `elements` is what layout made of it, `page` is what
the engine keeps of a page, and `metadata` is what it says of the whole document.
"""

from oatmill.model.elements import FURNITURE, Cell, Element, Kind, Line, Link, Section, WordBox
from oatmill.model.field import Field
from oatmill.model.metadata import DocumentInfo, EmbeddedFile, Metadata, OutlineEntry, Properties
from oatmill.model.page import (
    Block,
    PackedPage,
    PageContent,
    PageSummary,
    PageTask,
    ReadSettings,
    SourceFile,
)
from oatmill.model.report import Check, Disagreement, Method, PageReport, Reason
from oatmill.model.sheet import Area, OcrResult, Sheet, Style, Word
from oatmill.model.text_layer import PlacedWord, TextLayer

__all__ = [
    "FURNITURE",
    "Area",
    "Block",
    "Cell",
    "Check",
    "Disagreement",
    "DocumentInfo",
    "Element",
    "EmbeddedFile",
    "Field",
    "Kind",
    "Line",
    "Link",
    "Metadata",
    "Method",
    "OcrResult",
    "OutlineEntry",
    "PackedPage",
    "PageContent",
    "PageReport",
    "PageSummary",
    "PageTask",
    "PlacedWord",
    "Properties",
    "ReadSettings",
    "Reason",
    "Section",
    "Sheet",
    "SourceFile",
    "Style",
    "TextLayer",
    "Word",
    "WordBox",
]
