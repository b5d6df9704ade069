"""The pictures on a native page that may hold text."""

from oatmill.formats.pdf.objects import TEXT
from oatmill.formats.pdf.page import PdfPage
from oatmill.geometry import Rect, area, holds_centre, intersection

# Bullets and rulings are smaller than a legible word.
MIN_SIDE_POINTS, MIN_PIXELS = 10, 600
# A picture with this much of it under native text is a background, or a scan that has its text already.
MAX_TEXT_COVER = 0.1


def readable_pictures(page: PdfPage) -> dict[str, Rect]:
    """By digest, where each is first shown."""
    drawing, found = page.drawing, dict[str, Rect]()
    texts = None
    for image in drawing.images(page.user_to_shown):
        left, top, right, bottom = rect = intersection(image.rect, (0, 0, page.width, page.height))
        if min(right - left, bottom - top) < MIN_SIDE_POINTS or image.pixels < MIN_PIXELS:
            continue
        texts = drawing.bounds(TEXT, page.user_to_shown) if texts is None else texts
        if sum(area(text) for text in texts if holds_centre(rect, text)) <= MAX_TEXT_COVER * area(rect):
            found.setdefault(image.digest(), rect)
    return found
