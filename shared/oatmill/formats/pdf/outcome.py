"""Carry out a page's verdict: settle whether its native text, OCR or both are its content."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from oatmill.errors import OcrUnavailable
from oatmill.formats.garbled import is_in_other_script
from oatmill.formats.pdf.judge import BESIDE_PICTURES, Verdict
from oatmill.formats.pdf.ocr_layer import is_poor, layer_check
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pictures import has_unread_pictures, readable_pictures
from oatmill.formats.scans import LOW_CONFIDENCE, OCR_IS_OFF, page_recognizer, scan_warnings
from oatmill.model import Area, Check, Disagreement, Method, OcrResult, PageTask, ReadSettings, Reason

_DISAGREES = "OCR reads a number or sign otherwise; see disagreements in the metadata"
_UNCHECKED = "its text looks garbled, and OCR has not checked it"


class Outcome(Struct, frozen=True):
    """How a page is read, and what it has to give besides its annotations."""

    method: Method
    reason: Reason
    has_native_text: bool = True
    warnings: tuple[str, ...] = ()
    scan: OcrResult | None = None
    pictures: Sequence[Area] = ()  # those that OCR read, on the displayed page
    digests: tuple[str, ...] = ()  # of all pictures that it could read
    awaits_ocr: bool = False
    engine: str = ""
    check: Check | None = None
    has_unread_pictures: bool = False
    disagreements: tuple[Disagreement, ...] = ()


def carry_out(
    verdict: Verdict, page: PdfPage, has_notes: bool, task: PageTask, settings: ReadSettings
) -> Outcome:
    """Unless the task is one for OCR, a page that needs it comes back unread and says so."""
    if verdict.method is Method.OCR:
        outcome = _with_ocr(verdict, page, has_notes, task, settings)
    else:
        outcome = Outcome(verdict.method, verdict.reason)
    if outcome.method is Method.NATIVE and (check := layer_check(page)):
        outcome = _with_layer(outcome, check, page, task, settings)
    elif outcome.method is Method.NATIVE and settings.notes_pictures:
        outcome = replace(outcome, has_unread_pictures=has_unread_pictures(page, settings.ocr_images))
    if outcome.method is not Method.NATIVE:
        return outcome
    if settings.ocr_images:
        outcome = _with_pictures(outcome, page, task, settings)
    elif verdict is BESIDE_PICTURES and outcome.reason is verdict.reason:
        outcome = replace(outcome, warnings=("much of it is pictures, whose text only ocr_images reads",))
    return _verified(outcome, page, task, settings) if settings.verify else outcome


def _with_ocr(
    verdict: Verdict, page: PdfPage, has_notes: bool, task: PageTask, settings: ReadSettings
) -> Outcome:
    reason, keeps_native = verdict.reason, verdict.keeps_native
    if not (settings.use_ocr or settings.force_ocr):
        if verdict.is_suspicion:
            return Outcome(Method.NATIVE, reason, warnings=(_UNCHECKED,))
        return Outcome(Method.SKIPPED, reason, keeps_native, (OCR_IS_OFF,))
    if not task.ocr:
        return Outcome(Method.UNREAD, reason, keeps_native, awaits_ocr=True)

    from oatmill.formats.pdf.scan import read_scan

    recognizer = page_recognizer(settings)
    if scan := read_scan(page, recognizer, hide_text=keeps_native):
        return replace(_weigh(scan, verdict, page.shown_text), engine=recognizer.engine_name())
    is_blank = not has_notes and not (keeps_native and page.shown_text.strip())
    reason = Reason.NO_INK if is_blank else Reason.TEXT_LAYER
    if verdict.is_suspicion:
        return Outcome(Method.NATIVE, reason, warnings=(_UNCHECKED,))
    return Outcome(Method.BLANK if is_blank else Method.NATIVE, reason, keeps_native)


def _weigh(scan: OcrResult, verdict: Verdict, native_text: str) -> Outcome:
    """Choose between what OCR read and the native text."""
    from oatmill.formats.pdf.scan import agrees
    from oatmill.ocr.recognize import MIN_PICTURE_CONFIDENCE

    is_unsure = scan.confidence < LOW_CONFIDENCE
    if verdict.is_suspicion and agrees(scan, native_text):
        return Outcome(Method.NATIVE, Reason.CONFIRMED_BY_OCR)
    if (
        verdict.is_suspicion
        and is_unsure
        and is_in_other_script(native_text)
        and not is_in_other_script(scan.text)
    ):
        warning = "its text may be garbled, and OCR cannot check it unless ocr_language has its script"
        return Outcome(Method.NATIVE, verdict.reason, warnings=(warning,))
    is_stamped = verdict.reason is Reason.SCAN_WITH_STAMP and verdict.keeps_native
    if is_stamped and scan.confidence < MIN_PICTURE_CONFIDENCE:
        warning = "OCR found no legible text in its picture; if there is some, check ocr_language"
        return Outcome(Method.NATIVE, Reason.TEXT_BESIDE_PICTURES, warnings=(warning,))
    return Outcome(Method.OCR, verdict.reason, verdict.keeps_native, scan_warnings(scan), scan)


def _with_layer(
    outcome: Outcome, check: Check, page: PdfPage, task: PageTask, settings: ReadSettings
) -> Outcome:
    """Keep a scan's old OCR layer, unless a sample shows it to be poor and OCR does better."""
    if not outcome.warnings and outcome.reason is not Reason.CONFIRMED_BY_OCR:
        outcome = replace(outcome, reason=Reason.HIDDEN_TEXT_LAYER)
    if not settings.use_ocr or not task.ocr:
        return replace(outcome, check=check if settings.use_ocr else None)

    from oatmill.formats.pdf.scan import read_scan

    recognizer = page_recognizer(settings)
    try:
        if not is_poor(page, recognizer):
            return outcome
    except OcrUnavailable:
        return outcome
    scan = read_scan(page, recognizer, hide_text=False)
    if scan and scan.confidence >= LOW_CONFIDENCE:
        engine = recognizer.engine_name()
        return Outcome(Method.OCR, Reason.POOR_TEXT_LAYER, False, scan_warnings(scan), scan, engine=engine)
    warning = "its old OCR layer is poor, and OCR is unsure of it too; check ocr_language"
    return Outcome(Method.NATIVE, Reason.POOR_TEXT_LAYER, warnings=(warning,))


def _verified(outcome: Outcome, page: PdfPage, task: PageTask, settings: ReadSettings) -> Outcome:
    if not task.ocr:
        return replace(outcome, check=Check.NUMBERS)

    from oatmill.formats.pdf.verify import find_disagreements

    recognizer = page_recognizer(settings)
    found = find_disagreements(page, recognizer)
    warnings = outcome.warnings + (_DISAGREES,) * bool(found)
    return replace(outcome, disagreements=found, warnings=warnings, engine=recognizer.engine_name())


def _with_pictures(outcome: Outcome, page: PdfPage, task: PageTask, settings: ReadSettings) -> Outcome:
    found = readable_pictures(page)
    wanted = [rect for digest, rect in found.items() if task.pictures is None or digest in task.pictures]
    if not wanted or not task.ocr:
        return replace(outcome, digests=tuple(found), awaits_ocr=bool(wanted))

    from oatmill.formats.pdf.scan import read_pictures

    recognizer = page_recognizer(settings)
    pictures = read_pictures(page, wanted, recognizer)
    return replace(outcome, digests=tuple(found), pictures=pictures, engine=recognizer.engine_name())
