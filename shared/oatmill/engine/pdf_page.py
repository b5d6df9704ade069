"""One page of a PDF, from its verdict to its part."""

from collections.abc import Sequence

from msgspec import Struct

from oatmill.engine.parts import pack
from oatmill.errors import InvalidPageSize, Unreadable
from oatmill.formats.garbled import is_in_other_script
from oatmill.formats.pdf.annotations import Note, read_notes
from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.judge import BESIDE_PICTURES, FORCED, Verdict, judge
from oatmill.formats.pdf.ligatures import restore_ligatures
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pictures import readable_pictures
from oatmill.formats.pdf.runs import count_words, read_runs
from oatmill.formats.pdf.sheet import read_sheet
from oatmill.geometry import to_box
from oatmill.layout.document.multicolumn import COLUMN_SAMPLE_WORDS
from oatmill.model import (
    Area,
    Block,
    Element,
    OcrResult,
    PackedPage,
    PageReport,
    PageSummary,
    PageTask,
    ReadSettings,
    SourceFile,
)

PAGE_IMAGE_PIXELS = 1400
# Clean print is read with a confidence above 0.9; below this, one word in ten or more is wrong.
LOW_CONFIDENCE = 0.75


class _Content(Struct):
    """What a page has to give, before it is arranged."""

    native: bool
    notes: Sequence[Note]
    scan: OcrResult | None = None
    pictures: Sequence[Area] = ()


def read_page(file: PdfFile, source: SourceFile, task: PageTask, settings: ReadSettings) -> PackedPage:
    """Unless the task is one for OCR, a page that needs it comes back unread and says so."""
    index = source.numbers.index(task.number) + 1 if source.numbers else task.number
    with file.page(index, source.user_units.get(index, 1.0)) as page:
        page.number, page.may_have_tracked_spaces = task.number, source.may_have_tracked_spaces
        notes = read_notes(page)
        lost_letters = restore_ligatures(page, lambda font: file.structure.glyph_names(index, font))
        verdict = FORCED if settings.force_ocr else judge(page, bool(notes))
        head = PageSummary(PageReport(task.number, verdict.method, verdict.reason), page.width, page.height)
        _check_size(page, head, settings.strict)
        if verdict.method == "ocr":
            content = _with_ocr(page, head, verdict, notes, task, settings)
        else:
            content = _Content(True, notes)
        if settings.ocr_images and head.report.method == "native":
            _add_pictures(page, head, content, task, settings)
        elif verdict is BESIDE_PICTURES:
            head.warnings += ("much of it is pictures, whose text only ocr_images reads",)
        if lost_letters and content.native:
            head.warnings += ("its fonts leave some letters unnamed, which only force_ocr reads",)
        part = _arrange(page, head, content, settings)
        if settings.image:
            part.image = _image(page)
    is_blank = head.report.method == "blank"
    # A page gets as far as OCR only if this check has passed.
    if (
        not task.ocr
        and (source.damaged or is_blank)
        and file.structure.is_damaged(index, if_unknown=is_blank)
    ):
        head.report, head.awaits_ocr = PageReport(task.number, "unread", "damaged"), False
    return part


def _check_size(page: PdfPage, head: PageSummary, strict: bool) -> None:
    if not page.has_valid_size:
        if strict:
            raise InvalidPageSize(f"Page {page.number} has a width or height of zero or less.")
        head.warnings += ("its size is zero or less, so its boxes may be wrong",)


def _with_ocr(
    page: PdfPage,
    head: PageSummary,
    verdict: Verdict,
    notes: list[Note],
    task: PageTask,
    settings: ReadSettings,
) -> _Content:
    report, content = head.report, _Content(verdict.keeps_native, notes)
    if not (settings.use_ocr or settings.force_ocr):
        if verdict.is_suspicion:
            return _keep_suspect_text(head, notes)
        report.method = "skipped"
        head.warnings += ("it needs OCR, which use_ocr turns off",)
        return content
    if not task.ocr:
        report.method, head.awaits_ocr = "unread", True
        return content

    from oatmill.formats.pdf.scan import agrees, read_scan
    from oatmill.ocr import tesseract
    from oatmill.ocr.recognize import MIN_PICTURE_CONFIDENCE

    scan = read_scan(page, settings.ocr_language, hide_text=verdict.keeps_native)
    if scan is None:
        is_blank = not notes and not (verdict.keeps_native and page.text.strip())
        report.method, report.reason = ("blank", "no_ink") if is_blank else ("native", "text_layer")
        return _keep_suspect_text(head, notes) if verdict.is_suspicion else content
    head.tesseract = tesseract.version()
    if verdict.is_suspicion and agrees(scan, page.text):
        report.method, report.reason = "native", "confirmed_by_ocr"
        return _Content(True, notes)
    if verdict.is_suspicion and scan.confidence < LOW_CONFIDENCE and _lacks_script(scan.text, page.text):
        warning = "its text may be garbled, and OCR cannot check it unless ocr_language has its script"
        return _keep_suspect_text(head, notes, warning)
    if (
        verdict.reason == "scan_with_stamp"
        and verdict.keeps_native
        and scan.confidence < MIN_PICTURE_CONFIDENCE
    ):
        report.method, report.reason = "native", BESIDE_PICTURES.reason
        head.warnings += ("OCR found no legible text in its picture; if there is some, check ocr_language",)
        return content
    content.scan, report.confidence = scan, round(scan.confidence, 3)
    if not scan.words:
        head.warnings += ("OCR found no text",)
    elif scan.confidence < LOW_CONFIDENCE:
        head.warnings += ("OCR has low confidence; check ocr_language and the quality of the scan",)
    return content


def _lacks_script(seen: str, native: str) -> bool:
    return is_in_other_script(native) and not is_in_other_script(seen)


def _keep_suspect_text(
    head: PageSummary, notes: list[Note], warning: str = "its text looks garbled, and OCR has not checked it"
) -> _Content:
    head.report.method = "native"
    head.warnings += (warning,)
    return _Content(True, notes)


def _add_pictures(
    page: PdfPage, head: PageSummary, content: _Content, task: PageTask, settings: ReadSettings
) -> None:
    found = readable_pictures(page)
    head.pictures = tuple(found)
    wanted = [rect for digest, rect in found.items() if task.pictures is None or digest in task.pictures]
    if wanted and not task.ocr:
        head.awaits_ocr = True
    elif wanted:
        from oatmill.formats.pdf.scan import read_pictures
        from oatmill.ocr import tesseract

        content.pictures = read_pictures(page, wanted, settings.ocr_language)
        head.tesseract = tesseract.version()


def _arrange(page: PdfPage, head: PageSummary, content: _Content, settings: ReadSettings) -> PackedPage:
    texts = [item.text for item in (*content.notes, *content.pictures, content.scan) if item]
    head.words = len(" ".join(texts).split())
    if content.native:
        head.words += count_words(page) if settings.count_words else len(page.text.split(maxsplit=1))
    blocks: list[Block] = []
    elements: list[Element] = []
    unit = settings.blocks if settings.record and settings.blocks != "run" else None
    if settings.keeps_words or (settings.columns and head.words >= COLUMN_SAMPLE_WORDS):
        from oatmill.layout.arrange import arrange

        sheet = read_sheet(page, content.native, content.notes, content.scan, content.pictures)
        arranged = arrange(sheet, settings.multicolumn, unit)
        head.has_columns, blocks = arranged.has_columns, arranged.blocks
        elements = arranged.elements if settings.elements else []
    if settings.record and not unit:
        blocks = read_runs(page) if content.native else []
        blocks += [(note.text, to_box(note.rect, page.user_to_per_mille), None) for note in content.notes]
        blocks += [(a.text, to_box(a.rect, page.shown_to_per_mille), a.confidence) for a in content.pictures]
        if content.scan and content.scan.text:
            blocks.append((content.scan.text, None, content.scan.confidence))
    return pack(head, blocks, elements)


def _image(page: PdfPage) -> bytes:
    from oatmill.formats.pdf.render import jpeg

    try:
        return jpeg(page, PAGE_IMAGE_PIXELS)
    except Unreadable:
        return b""
