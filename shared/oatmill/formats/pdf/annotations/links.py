"""The areas of a page that lead to an address."""

import ctypes
from typing import Any

from oatmill.formats.pdf.annotations.handles import ordered, quad_bounds
from oatmill.formats.pdf.page import PdfPage, clean
from oatmill.formats.pdf.pdfium import raw
from oatmill.geometry import Matrix, Rect, area, holds_centre, transform
from oatmill.model import Area


def read_links(page: PdfPage, to_sheet: Matrix) -> list[Area]:
    links = []
    for link in (ctypes.cast(address, raw.FPDF_LINK) for address in page.native.web_links()):
        action = raw.FPDFLink_GetAction(link)
        if (size := raw.FPDFAction_GetURIPath(page.document, action, None, 0)) > 1:
            url = ctypes.create_string_buffer(size)
            raw.FPDFAction_GetURIPath(page.document, action, url, size)
            address = clean(url.value.decode("utf-8", "replace")).strip()
            links += [Area(transform(rect, to_sheet), address) for rect in _covered(link)]
    return links


def _covered(link: Any) -> list[Rect]:
    """Return a link's quadrilaterals, or its rectangle if it has none or they lie outside that."""
    box, quad, quads = raw.FS_RECTF(), raw.FS_QUADPOINTSF(), []
    raw.FPDFLink_GetAnnotRect(link, box)
    rect = ordered(box)
    for number in range(raw.FPDFLink_CountQuadPoints(link)):
        raw.FPDFLink_GetQuadPoints(link, number, quad)
        quads.append(quad_bounds(quad))
    return quads if any(map(area, quads)) and all(holds_centre(rect, one) for one in quads) else [rect]
