"""Make the document's metadata from its pages' summaries."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from msgspec.structs import replace

from oatmill.layout.document.multicolumn import is_multicolumn
from oatmill.model import Check, DocumentInfo, Metadata, Method, PageReport, PageSummary, Reason
from oatmill.model.metadata import NOT_READ
from oatmill.options import Options
from oatmill.version import __version__


def chosen_pages(
    info: DocumentInfo, summaries: Mapping[int, PageSummary], options: Options
) -> list[PageSummary]:
    """Return the pages that `pages` and `max_words` leave in."""
    pages, words = [], 0
    for number in options.page_numbers(info.page_count):
        pages.append(
            summaries.get(number) or PageSummary(PageReport(number, Method.UNREAD, Reason.OUT_OF_TIME))
        )
        words += pages[-1].words
        if options.max_words and words >= options.max_words:
            break
    return pages


def summarize(info: DocumentInfo, pages: Sequence[PageSummary], options: Options) -> Metadata:
    reports = {page.report.page_number: _report(page) for page in pages}
    wanted = set(options.page_numbers(info.page_count))
    words = sum(page.words for page in pages)
    unread = [report for report in reports.values() if report.method is Method.UNREAD]
    tools = [f"oatmill {__version__}", f"pdfium {info.pdfium}"]
    tools += sorted({engine for page in pages for engine in _engines(page)})
    return Metadata(
        sha256=info.sha256,
        sha1hex=info.sha1hex,
        tool_version="; ".join(tools),
        status="partial" if unread or info.incomplete else "done",
        pages=info.page_count,
        text_success=words > 0 or not unread,
        text_words=words,
        info_success=info.info_success,
        pdf_created=info.created,
        document_id=info.document_id,
        is_multicolumn=is_multicolumn(pages, info.page_count),
        ocr_pages=[number for number, report in reports.items() if report.method is Method.OCR],
        warnings=info.warnings + _embedded_file_warnings(info) + _page_warnings(pages, unread),
        page_reports=[
            reports.get(number)
            or PageReport(number, Method.SKIPPED, Reason.MAX_WORDS if number in wanted else Reason.PAGES)
            for number in range(1, info.page_count + 1)
        ],
        metadata=info.properties,
        embedded_files=info.embedded_files,
        unread_picture_pages=[page.report.page_number for page in pages if page.has_unread_pictures],
        disagreements=[disagreement for page in pages for disagreement in page.disagreements],
    )


def _report(page: PageSummary) -> PageReport:
    if page.awaits_ocr:
        return PageReport(page.report.page_number, Method.UNREAD, Reason.OCR_NOT_RUN)
    if engines := _engines(page):
        return replace(page.report, engine="+".join(engine.split()[0] for engine in engines))
    return page.report


def _engines(page: PageSummary) -> list[str]:
    """Return the name and version of each OCR engine that read the page."""
    if page.tesseract:
        return [f"tesseract {page.tesseract}"]
    return page.ocr_engine.split("; ") if page.ocr_engine else []


def _embedded_file_warnings(info: DocumentInfo) -> list[str]:
    count = len(info.embedded_files)
    files = "1 embedded file was" if count == 1 else f"{count:,} embedded files were"
    return [f"{files} not read; see embedded_files in the metadata."] if count else []


def _page_warnings(pages: Iterable[PageSummary], unread: Iterable[PageReport]) -> list[str]:
    """Return one warning for each cause, however many pages it hit."""
    numbers = defaultdict[str, list[int]](list)
    for report in unread:
        numbers[f"{NOT_READ}{report.reason}"].append(report.page_number)
    for page in pages:
        for warning in page.warnings:
            numbers[warning].append(page.report.page_number)
        if page.check is Check.NUMBERS and not page.awaits_ocr:
            numbers[f"not checked with OCR: {Reason.OCR_NOT_RUN}"].append(page.report.page_number)
    return [page_warning(hit, warning) for warning, hit in numbers.items()]


def page_warning(numbers: Sequence[int], warning: str) -> str:
    return f"Page{'s' * (len(numbers) > 1)} {_ranges(numbers)}: {warning}."


def _ranges(numbers: Sequence[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
