"""Read one page of a picture, and gather what the exports need."""

from msgspec.structs import replace
from PIL import Image

from oatmill.errors import Unreadable
from oatmill.formats.image.damage import has_lost_blocks
from oatmill.formats.image.file import Frame, PictureFile
from oatmill.formats.image.print_size import assumed_dpi
from oatmill.formats.interface import PAGE_IMAGE_PIXELS
from oatmill.formats.previews import preview
from oatmill.formats.scans import (
    OCR_IS_OFF,
    page_recognizer,
    scan_blocks,
    scan_layer,
    scan_report,
    scan_sheet,
    scan_warnings,
)
from oatmill.geometry import PER_MILLE, scaling
from oatmill.model import Method, PageContent, PageReport, PageSummary, PageTask, ReadSettings, Reason


def read_content(file: PictureFile, index: int, task: PageTask, settings: ReadSettings) -> PageContent:
    """`index` is the page's number in this file. Unless the task is one for OCR, the page awaits it."""
    frame = file.frame(index)
    if frame.fault:
        raise Unreadable(frame.fault)
    if task.ocr:
        return _with_ocr(file, index, task.number, settings)
    if settings.use_ocr or settings.force_ocr:
        summary = PageSummary(PageReport(task.number, Method.UNREAD, Reason.PICTURE), awaits_ocr=True)
        return PageContent(_sized(summary, frame, assumed_dpi(frame)))
    summary = PageSummary(PageReport(task.number, Method.SKIPPED, Reason.PICTURE), warnings=(OCR_IS_OFF,))
    image = page_preview(*file.decode(index)[:2], PAGE_IMAGE_PIXELS) if settings.image else b""
    return PageContent(_sized(summary, frame, assumed_dpi(frame)), image=image)


def page_preview(picture: Image.Image, frame: Frame, longest_side: int) -> bytes:
    scale = min(longest_side / max(frame.width, frame.height), 1.0)
    size = (max(round(frame.width * scale), 1), max(round(frame.height * scale), 1))
    smooth = picture.convert("L") if picture.mode == "1" else picture
    return preview(smooth.resize(size, reducing_gap=2).convert("RGB"), longest_side)


def _with_ocr(file: PictureFile, index: int, number: int, settings: ReadSettings) -> PageContent:
    # Of the stack's functions, only the one for OCR has OpenCV.
    from oatmill.formats.image.scan import read_scan

    picture, frame, is_whole = file.decode(index)
    is_whole = is_whole and not (file.is_jpeg and has_lost_blocks(file.path))
    image = page_preview(picture, frame, PAGE_IMAGE_PIXELS) if settings.image else b""
    picture = picture.convert("L")
    recognizer = page_recognizer(settings)
    found = read_scan(picture, frame, recognizer)
    read_as = (Method.OCR, Reason.PICTURE) if found else (Method.BLANK, Reason.NO_INK)
    verdict = (number, *(read_as if is_whole else (Method.UNREAD, Reason.DAMAGED)))
    if not found:
        return PageContent(_sized(PageSummary(PageReport(*verdict)), frame, assumed_dpi(frame)), image=image)
    scan, dpi = found
    to_per_mille = scaling(PER_MILLE * dpi / 72 / frame.width, PER_MILLE * dpi / 72 / frame.height)
    summary = PageSummary(
        scan_report(*verdict, scan, to_per_mille),
        words=len(scan.text.split()),
        warnings=scan_warnings(scan),
        ocr_engine=recognizer.engine_name(),
    )
    return PageContent(
        _sized(summary, frame, dpi),
        scan_blocks(scan) if settings.record and not settings.layout_unit else [],
        scan_sheet(number, scan, to_per_mille) if settings.lays_out(summary) else None,
        image=image,
        text_layer=scan_layer(scan, to_per_mille) if settings.text_layer else None,
    )


def _sized(summary: PageSummary, frame: Frame, dpi: float) -> PageSummary:
    return replace(summary, width=round(72 * frame.width / dpi, 2), height=round(72 * frame.height / dpi, 2))
