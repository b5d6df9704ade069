"""Each tool's way to do the same job on one file, with OCR off."""

from functools import cache

import pypdfium2


def floor(path):
    """Load each page and take its text: what any user of PDFium pays."""
    document = pypdfium2.PdfDocument(path)
    for page in document:
        text_page = page.get_textpage()
        text_page.get_text_range()
        text_page.close()
        page.close()
    count = len(document)
    document.close()
    return count


def dorsal_runs(path):
    from dorsal.file.preprocessing.pdf import extract_pdf_layout_per_mille

    return extract_pdf_layout_per_mille(str(path))


def pymupdf_boxes(path):
    import pymupdf

    with pymupdf.open(path) as document:
        return [page.get_text("dict", flags=pymupdf.TEXTFLAGS_TEXT) for page in document]


def liteparse_boxes(path):
    return _liteparse(path, "json").pages


def liteparse_markdown(path):
    return _liteparse(path, "markdown").text


def pdf_inspector_markdown(path):
    import pdf_inspector

    return pdf_inspector.process_pdf(str(path)).markdown or ""


def pymupdf4llm_markdown(path):
    import pymupdf4llm

    return pymupdf4llm.to_markdown(str(path), use_ocr=False)


def _liteparse(path, form):
    from liteparse import LiteParse

    parser = LiteParse(
        ocr_enabled=False, output_format=form, keep_headers_footers=True, quiet=True, num_workers=1
    )
    return parser.parse(str(path))


def rapidocr_text(path):
    """The one peer here that is an OCR engine: RapidOCR as it comes, on one thread."""
    return "\n".join(_rapidocr()(str(path)).txts or ())


@cache
def _rapidocr():
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1})
