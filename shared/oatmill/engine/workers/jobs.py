"""All that a worker can be asked to do. Each job yields its results as it gets them."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from msgspec.structs import replace

from oatmill.engine.needs import MAX_PICTURED_PAGES
from oatmill.engine.pdf_page import read_page
from oatmill.engine.store import encode_part
from oatmill.errors import Corrupt, TooManyPages
from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.outline import read_outline
from oatmill.formats.pdf.pdfium import pdfium_version
from oatmill.layout.document.multicolumn import COLUMN_SAMPLE_PAGES, COLUMN_SAMPLE_WORDS
from oatmill.limits import MAX_PAGES
from oatmill.model import DocumentInfo, PackedPage, PageTask, ReadSettings, SourceFile

THUMBNAIL_PIXELS = 512

# The last file described, by its token: the next job is most likely to read its pages.
_left_open: dict[bytes, PdfFile] = {}


def describe(
    given: SourceFile, passwords: Sequence[str], spare: str, for_words: bool
) -> Iterator[tuple[SourceFile, DocumentInfo]]:
    """Open the file, repairing it into `spare` if need be, and say how to open it again."""
    if given.kind == "docx":
        from oatmill.formats.docx.package import Package

        Package(Path(given.path)).close()
        yield given, DocumentInfo("docx", 1, pdfium=pdfium_version())
        return
    info = DocumentInfo("pdf", 0, pdfium=pdfium_version())
    with ExitStack() as closer:
        file = closer.enter_context(closing(_open_or_repair(Path(given.path), passwords, Path(spare), info)))
        info.page_count = file.page_count
        if file.page_count > MAX_PAGES:
            raise TooManyPages(f"The PDF has {file.page_count:,} pages; the limit is {MAX_PAGES:,}.")
        source = file.as_input(bool(info.warnings), for_words)
        closer.pop_all()
    _leave_open(source, file)
    yield source, info


def add_details(source: SourceFile, info: DocumentInfo, detail: str) -> Iterator[DocumentInfo]:
    """Each detail is a job of its own, so that losing one costs nothing else."""
    (_add_docx_detail if source.kind == "docx" else _add_pdf_detail)(source, info, detail)
    yield info


def _add_docx_detail(source: SourceFile, info: DocumentInfo, detail: str) -> None:
    from oatmill.formats.docx.package import Package

    with closing(Package(Path(source.path))) as package:
        if detail == "properties":
            from oatmill.formats.docx.properties import add_properties

            add_properties(info, package)
        elif detail == "thumbnail":
            from oatmill.formats.docx.pictures import thumbnail

            info.thumbnail = thumbnail(package, THUMBNAIL_PIXELS)
            if not info.thumbnail:
                info.warnings.append("There is no thumbnail: the DOCX was saved without a JPEG or PNG one.")


def _add_pdf_detail(source: SourceFile, info: DocumentInfo, detail: str) -> None:
    with _opened(source, leave_open=True) as file:
        if detail == "outline":
            info.outline = read_outline(file)
        elif detail == "properties":
            from oatmill.formats.pdf.properties import add_properties

            add_properties(info, file)
        else:
            from oatmill.formats.pdf.render import jpeg

            with file.page(1) as page:
                info.thumbnail = jpeg(page, THUMBNAIL_PIXELS)


def read_pages(source: SourceFile, tasks: Sequence[PageTask], settings: ReadSettings) -> Iterator[bytes]:
    """Each page as the store keeps it."""
    return map(encode_part, _parts(source, tasks, settings))


def _parts(source: SourceFile, tasks: Sequence[PageTask], settings: ReadSettings) -> Iterator[PackedPage]:
    if source.kind == "docx":
        from oatmill.engine import docx_page

        yield from (docx_page.read_page(Path(source.path), task, settings) for task in tasks)
        return
    sampled = 0
    with _opened(source) as file:
        if file.page_count > MAX_PICTURED_PAGES:
            settings = replace(settings, image=False)
        for task in tasks:
            part = read_page(file, source, task, settings)
            sampled += part.page.words >= COLUMN_SAMPLE_WORDS
            if sampled >= COLUMN_SAMPLE_PAGES and settings.columns:
                settings = replace(settings, columns=False)
            yield part


def write_pages(source: SourceFile, numbers: Sequence[int], target: str) -> Iterator[None]:
    from oatmill.formats.pdf.subset import write_subset

    with _opened(source) as file:
        write_subset(file, numbers, Path(target))
    yield None


@contextmanager
def _opened(source: SourceFile, *, leave_open: bool = False) -> Iterator[PdfFile]:
    file = _left_open.pop(source.token, None) or PdfFile(Path(source.path), [source.password])
    try:
        yield file
    finally:
        if leave_open:
            _leave_open(source, file)
        else:
            file.close()


def _leave_open(source: SourceFile, file: PdfFile) -> None:
    while _left_open:
        _left_open.popitem()[1].close()
    _left_open[source.token] = file


def _open_or_repair(path: Path, passwords: Sequence[str], spare: Path, info: DocumentInfo) -> PdfFile:
    try:
        file = PdfFile(path, passwords)
        if file.page_count > 0:
            if file.was_rebuilt:
                info.warnings.append("The file was repaired: its cross-reference table is damaged.")
            return file
        file.close()
    except Corrupt:
        pass
    from oatmill.formats.pdf.repair import repair

    file, warning, info.incomplete = repair(path, spare, passwords)
    info.warnings.append(warning)
    if info.incomplete:
        info.warnings.append("Pages may have been lost to the damage, so page numbers may be off.")
    return file
