"""A picture as the engine opens and reads it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Self

from PIL.TiffImagePlugin import AppendingTiffWriter, TiffImageFile

from oatmill.errors import Corrupt, TooLarge, TooManyPages
from oatmill.formats.image.content import page_preview, read_content
from oatmill.formats.image.file import BEYOND_REPAIR, PictureFile
from oatmill.formats.image.properties import add_properties
from oatmill.formats.image.tiff import can_be_copied, write_pages
from oatmill.formats.image.webp import HEAD_BYTES, webp_pixels
from oatmill.formats.interface import THUMBNAIL_PIXELS, Detail, Reader
from oatmill.formats.pdf.pdfium import pdfium_version
from oatmill.limits import MAX_IMAGE_PIXELS, MAX_PAGES
from oatmill.model import DocumentInfo, PageContent, PageTask, ReadSettings, Reason, SourceFile


class ImageReader(Reader):
    def __init__(self, source: SourceFile) -> None:
        self._file, self.source = PictureFile(Path(source.path)), source

    @classmethod
    def describe(
        cls, path: Path, passwords: Sequence[str], spare: Path, settings: ReadSettings
    ) -> tuple[Self, DocumentInfo]:
        with path.open("rb") as file:
            if webp_pixels(file.read(HEAD_BYTES)) > MAX_IMAGE_PIXELS:
                raise _too_large()
        reader = cls(SourceFile("image", str(path)))
        try:
            info = _survey(reader._file)
        except BaseException:
            reader.close()
            raise
        return reader, info

    @classmethod
    def reopen(cls, source: SourceFile) -> Self:
        return cls(source)

    def close(self) -> None:
        self._file.close()

    def add_detail(self, info: DocumentInfo, detail: Detail) -> None:
        if detail is Detail.PROPERTIES:
            add_properties(info, self._file)
        elif detail is Detail.THUMBNAIL:
            picture, frame, _ = self._file.decode(1)
            info.thumbnail = page_preview(picture, frame, THUMBNAIL_PIXELS)

    def read_page(self, task: PageTask, settings: ReadSettings) -> PageContent:
        return read_content(self._file, self.source.index_of(task.number), task, settings)

    def write_batch(self, numbers: Sequence[int], target: Path) -> None:
        if not isinstance(self._file.header, TiffImageFile):
            super().write_batch(numbers, target)
        elif all(map(can_be_copied, self._directories(numbers))):
            with self._file.path.open("rb") as source, target.open("wb") as file:
                write_pages(self._directories(numbers), source, file)
        else:
            with AppendingTiffWriter(target, new=True) as writer:
                for number in numbers:
                    self._write_decoded(number, writer)
                    writer.newFrame()

    def write_searchable(self, layers: Mapping[int, bytes], target: Path) -> Iterator[str | None]:
        from oatmill.formats.image.searchable import write_searchable

        return write_searchable(self._file, layers, target)

    def _directories(self, numbers: Sequence[int]) -> Iterator[TiffImageFile]:
        assert isinstance(self._file.header, TiffImageFile)
        for number in numbers:
            self._file.frame(number)
            yield self._file.header

    def _write_decoded(self, number: int, writer: AppendingTiffWriter) -> None:
        picture, frame, _ = self._file.decode(number)
        dpi = (
            picture.width / frame.width * (frame.dpi or 1),
            picture.height / frame.height * (frame.dpi or 1),
        )
        picture.copy().save(writer, "TIFF", compression="tiff_adobe_deflate", dpi=dpi)


def _survey(file: PictureFile) -> DocumentInfo:
    """Count the pages by their headers alone, and refuse what is too large."""
    frames = list(islice(file.frames(), MAX_PAGES + 1))
    if not frames:
        raise Corrupt(BEYOND_REPAIR)
    if len(frames) > MAX_PAGES:
        raise TooManyPages(f"The TIFF has more than the limit of {MAX_PAGES:,} pages.")
    if all(frame.fault is Reason.IMAGE_TOO_LARGE for frame in frames):
        raise _too_large()
    info = DocumentInfo("image", len(frames), pdfium=pdfium_version(), incomplete=file.is_cut_off)
    if file.is_cut_off:
        info.warnings.append("The TIFF is damaged or cut off, so its last pages may be missing.")
    # A JPEG's further pictures are previews, or maps of depth and brightness.
    elif file.header.format != "TIFF" and not file.is_jpeg and getattr(file.header, "is_animated", False):
        info.warnings.append("The file holds several pictures, and only its main or first one was read.")
    return info


def _too_large() -> TooLarge:
    return TooLarge(
        f"The picture has more than the limit of {MAX_IMAGE_PIXELS // 10**6} megapixels.",
        "Scale it down, or cut it into several.",
    )
