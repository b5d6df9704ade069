"""A DOCX as the engine opens and reads it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from oatmill.formats.docx.content import read_content
from oatmill.formats.docx.embedded import embedded_files
from oatmill.formats.docx.package import Package
from oatmill.formats.docx.properties import add_properties
from oatmill.formats.interface import THUMBNAIL_PIXELS, Detail, Reader
from oatmill.formats.pdf.pdfium import pdfium_version
from oatmill.model import DocumentInfo, PageContent, PageTask, ReadSettings, SourceFile


class DocxReader(Reader):
    def __init__(self, source: SourceFile) -> None:
        self._package, self.source = Package(Path(source.path)), source

    @classmethod
    def describe(
        cls, path: Path, passwords: Sequence[str], spare: Path, settings: ReadSettings
    ) -> tuple[Self, DocumentInfo]:
        reader = cls(SourceFile("docx", str(path)))
        try:
            files = embedded_files(reader._package)
        except BaseException:
            reader.close()
            raise
        return reader, DocumentInfo("docx", 1, pdfium=pdfium_version(), embedded_files=files)

    @classmethod
    def reopen(cls, source: SourceFile) -> Self:
        return cls(source)

    def close(self) -> None:
        self._package.close()

    def add_detail(self, info: DocumentInfo, detail: Detail) -> None:
        if detail is Detail.PROPERTIES:
            add_properties(info, self._package)
        elif detail is Detail.THUMBNAIL:
            from oatmill.formats.docx.pictures import thumbnail

            info.thumbnail = thumbnail(self._package, THUMBNAIL_PIXELS)
            if not info.thumbnail:
                info.warnings.append("There is no thumbnail: the DOCX was saved without a JPEG or PNG one.")

    def read_page(self, task: PageTask, settings: ReadSettings) -> PageContent:
        return read_content(self._package, task, settings)
