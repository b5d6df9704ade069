"""A PDF as the engine opens and reads it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from oatmill.formats.interface import THUMBNAIL_PIXELS, Detail, Reader
from oatmill.formats.pdf.annotations import hide_passwords
from oatmill.formats.pdf.content import read_content
from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.opening import open_checked
from oatmill.formats.pdf.outline import read_outline
from oatmill.formats.pdf.pdfium import pdfium_version
from oatmill.limits import MAX_PICTURED_PAGES
from oatmill.model import DocumentInfo, PageContent, PageTask, ReadSettings, SourceFile


class PdfReader(Reader):
    def __init__(self, file: PdfFile, source: SourceFile) -> None:
        self._file, self.source = file, source

    @classmethod
    def describe(
        cls, path: Path, passwords: Sequence[str], spare: Path, settings: ReadSettings
    ) -> tuple[Self, DocumentInfo]:
        info = DocumentInfo("pdf", 0, pdfium=pdfium_version())
        file, source = open_checked(path, passwords, spare, info, settings.keeps_words)
        info.page_count = file.page_count
        return cls(file, source), info

    @classmethod
    def reopen(cls, source: SourceFile) -> Self:
        return cls(PdfFile(Path(source.path), [source.password]), source)

    def close(self) -> None:
        self._file.close()

    def add_detail(self, info: DocumentInfo, detail: Detail) -> None:
        if detail is Detail.OUTLINE:
            info.outline = read_outline(self._file)
        elif detail is Detail.PROPERTIES:
            from oatmill.formats.pdf.properties import add_properties

            add_properties(info, self._file)
        elif detail is Detail.THUMBNAIL:
            from oatmill.formats.pdf.render import jpeg

            with self._file.page(1) as page:
                hide_passwords(self._file, 1, page)
                info.thumbnail = jpeg(page, THUMBNAIL_PIXELS)

    def read_page(self, task: PageTask, settings: ReadSettings) -> PageContent:
        if settings.image and self._file.page_count > MAX_PICTURED_PAGES:
            settings = replace(settings, image=False)
        return read_content(self._file, self.source, task, settings)

    def write_batch(self, numbers: Sequence[int], target: Path) -> None:
        from oatmill.formats.pdf.subset import write_subset

        write_subset(self._file, numbers, target)

    def write_searchable(self, layers: Mapping[int, bytes], target: Path) -> Iterator[str | None]:
        from oatmill.formats.pdf.searchable import write_searchable

        return write_searchable(self._file, layers, target)
