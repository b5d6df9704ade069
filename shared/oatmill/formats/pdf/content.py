"""Read one page of a PDF: judge it, carry out the verdict, and gather what the exports need."""

from collections.abc import Sequence

from msgspec.structs import replace

from oatmill.errors import InvalidPageSize, Unreadable
from oatmill.formats.interface import PAGE_IMAGE_PIXELS
from oatmill.formats.pdf.annotations import PICTURED, Note, read_comments, read_notes
from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.glyphs import mend_glyphs
from oatmill.formats.pdf.glyphs.names import GlyphNames
from oatmill.formats.pdf.hidden import leave_out_hidden
from oatmill.formats.pdf.judge import FORCED, judge
from oatmill.formats.pdf.outcome import Outcome, carry_out
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.runs import count_words, read_runs
from oatmill.formats.pdf.sheet import read_sheet
from oatmill.formats.pdf.xfa import with_xfa
from oatmill.formats.scans import scan_blocks, scan_layer, scan_report
from oatmill.geometry import to_box
from oatmill.model import (
    Block,
    Method,
    PageContent,
    PageReport,
    PageSummary,
    PageTask,
    ReadSettings,
    Reason,
    SourceFile,
)


def read_content(file: PdfFile, source: SourceFile, task: PageTask, settings: ReadSettings) -> PageContent:
    index = source.index_of(task.number)
    with file.page(index, source.user_units.get(index, 1.0)) as page:
        page.number, page.may_have_tracked_spaces = task.number, source.may_have_tracked_spaces
        hidden_warnings = leave_out_hidden(page, source.has_layered_forms, keep=settings.hidden_text)
        notes, doubts = read_notes(file, index, page, settings.hidden_text)
        names = GlyphNames(
            lambda font: file.structure.glyph_names(index, font),
            lambda font: file.structure.numbered_font(index, font),
        )
        lost_letters = mend_glyphs(page, names, file.shapes)
        verdict = FORCED if settings.force_ocr else judge(page, bool(notes))
        warnings = _check_size(page, settings.strict)
        outcome = carry_out(verdict, page, bool(notes), task, settings)
        warnings += outcome.warnings
        if outcome.has_native_text:
            warnings += hidden_warnings
        warnings += [doubt for doubt in doubts if not (doubt == PICTURED and outcome.scan)]
        if lost_letters and outcome.has_native_text:
            warnings.append(
                "its fonts leave some letters unnamed, which read U+FFFD; force_ocr may read them"
            )
        is_blank = outcome.method is Method.BLANK
        # A page gets as far as OCR only if this check has passed.
        if (
            not task.ocr
            and (source.damaged or is_blank)
            and file.structure.is_damaged(index, if_unknown=is_blank)
        ):
            outcome = replace(
                outcome, method=Method.UNREAD, reason=Reason.DAMAGED, awaits_ocr=False, check=None
            )
        if outcome.scan and file.structure.is_damaged(index):
            warnings.append("its picture or content is damaged, so OCR may have missed text")
        summary = _summarize(page, outcome, notes, warnings, settings)
        sheet = None
        if settings.lays_out(summary):
            # The stack cuts pages out for OCR without their tree, and the library must give the same.
            with_tags = not task.ocr
            sheet = read_sheet(
                page, outcome.has_native_text, notes, outcome.scan, outcome.pictures, with_tags
            )
        blocks = _runs(page, outcome, notes) if settings.record and not settings.layout_unit else []
        comments = read_comments(page, notes) if settings.comments and settings.elements else []
        content = PageContent(summary, blocks, sheet, comments, _image(page) if settings.image else b"")
        if outcome.scan and settings.text_layer:
            layer = scan_layer(
                outcome.scan, page.shown_to_per_mille, replaces_text=not outcome.has_native_text
            )
            content = replace(content, text_layer=layer)
    return with_xfa(content, file, settings) if task.number == 1 else content


def _check_size(page: PdfPage, strict: bool) -> list[str]:
    if page.has_valid_size:
        return []
    if strict:
        raise InvalidPageSize(f"Page {page.number} has a width or height of zero or less.")
    return ["its size is zero or less, so its boxes may be wrong"]


def _summarize(
    page: PdfPage, outcome: Outcome, notes: Sequence[Note], warnings: Sequence[str], settings: ReadSettings
) -> PageSummary:
    texts = [item.text for item in (*notes, *outcome.pictures, outcome.scan) if item]
    words = len(" ".join(texts).split())
    if outcome.has_native_text:
        words += (
            count_words(page) if settings.count_words or outcome.check else len(page.text.split(maxsplit=1))
        )
    verdict = (page.number, outcome.method, outcome.reason)
    return PageSummary(
        scan_report(*verdict, outcome.scan, page.shown_to_per_mille)
        if outcome.scan
        else PageReport(*verdict),
        page.width,
        page.height,
        words,
        warnings=tuple(warnings),
        awaits_ocr=outcome.awaits_ocr,
        pictures=outcome.digests,
        ocr_engine=outcome.engine,
        check=outcome.check,
        has_unread_pictures=outcome.has_unread_pictures,
        disagreements=outcome.disagreements,
    )


def _runs(page: PdfPage, outcome: Outcome, notes: Sequence[Note]) -> list[Block]:
    blocks = read_runs(page) if outcome.has_native_text else []
    blocks += [(note.text, to_box(note.rect, page.user_to_per_mille), None) for note in notes]
    blocks += [(a.text, to_box(a.rect, page.shown_to_per_mille), a.confidence) for a in outcome.pictures]
    return blocks + scan_blocks(outcome.scan) if outcome.scan else blocks


def _image(page: PdfPage) -> bytes:
    from oatmill.formats.pdf.render import jpeg

    try:
        return jpeg(page, PAGE_IMAGE_PIXELS)
    except Unreadable:
        return b""
