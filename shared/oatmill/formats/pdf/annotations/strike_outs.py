"""The stretches of text that a reviewer has struck out."""

from oatmill.formats.pdf.annotations.handles import annotations, opened, quad_bounds
from oatmill.formats.pdf.page import PdfPage
from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import Matrix, Rect, area, transform


def struck_areas(page: PdfPage, to_sheet: Matrix) -> list[Rect]:
    """Return the quadrilaterals of each StrikeOut annotation, or its rectangle if it has none."""
    areas, quad = [], raw.FS_QUADPOINTSF()
    for annotation in annotations(page, raw.FPDF_ANNOT_STRIKEOUT):
        with opened(page, annotation.position) as handle:
            numbers = range(raw.FPDFAnnot_CountAttachmentPoints(handle))
            quads = [quad_bounds(quad) for n in numbers if raw.FPDFAnnot_GetAttachmentPoints(handle, n, quad)]
        areas += quads if any(map(area, quads)) else [annotation.rect]
    return [transform(rect, to_sheet) for rect in areas]
