"""Where a grey picture has ink, and whether that ink looks like print."""

from collections.abc import Iterable

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageStat

from oatmill.geometry import Rect

PREVIEW_DPI = 72
# The area, in square points, of some five words of body text.
LINE_OF_PRINT_POINTS = 1500
# Ink differs from the paper around it by at least this many of the 255 greys.
MIN_CONTRAST = 24
_CELL = 8
# Small print fills this much of a cell with ink; a ruling fills less, or shows in one direction only.
MIN_EDGE_SHARE = 0.12
# The smallest letter fills this much of some cell; a speck of dust does not.
MIN_LETTER_SHARE = 0.1
_DARKEST_PAPER = 110
MIN_PAPER_SHARE = 0.2
# In greys: how far shade may take paper from its usual tint, and how rough its grain may be.
PAPER_TOLERANCE, MAX_GRAIN = 40, 5
_STRONG = [255 * (grey >= MIN_CONTRAST) for grey in range(256)]


def ink(grey: Image.Image) -> Image.Image:
    """White where a pixel stands out from its surroundings, however the paper is tinted or shaded."""
    return ImageChops.difference(grey, grey.filter(ImageFilter.BoxBlur(4))).point(_STRONG)


def is_blank(grey: Image.Image) -> bool:
    """Tell whether there is nothing but paper and specks."""
    cells = ink(grey.reduce(2)).reduce(_CELL)
    return not any(cells.histogram()[round(255 * MIN_LETTER_SHARE) :])


def paper(grey: Image.Image) -> int:
    """Return the middle grey, since most of a page is paper."""
    return int(ImageStat.Stat(grey).median[0])


def whiten(grey: Image.Image) -> Image.Image:
    """Take tint and shadow out of the paper, since Tesseract uses one threshold for the whole page."""
    tint = paper(grey)
    if not _DARKEST_PAPER <= tint < 255:
        return grey
    lightest = grey.reduce(_CELL).filter(ImageFilter.MaxFilter(5)).filter(ImageFilter.BoxBlur(2))
    # What is far darker than the paper is a band with light print on it, and stays dark.
    background = lightest.point([max(value, tint // 2) for value in range(256)])
    return ImageChops.invert(
        ImageChops.subtract(background.resize(grey.size, Image.Resampling.BILINEAR), grey)
    )


def print_area(preview: Image.Image, width_points: float, known: Iterable[Rect]) -> float:
    """Return the square points that look like print on paper, outside the `known` rectangles."""
    scale = preview.width / width_points
    across, down = (_edge_share(preview, *step) for step in ((1, 0), (0, 1)))
    tint = paper(preview)
    on_paper = preview.point([255 * (abs(grey - tint) <= PAPER_TOLERANCE) for grey in range(256)])
    # Print has strokes both ways with smooth paper between its lines. A photograph's detail has none.
    clear = ImageChops.darker(on_paper, _smooth(preview)).reduce(_CELL)
    has_paper = clear.point([255 * (share >= 255 * MIN_PAPER_SHARE) for share in range(256)])
    cells = ImageChops.darker(ImageChops.darker(across, down), has_paper)
    draw = ImageDraw.Draw(cells)
    for rect in known:
        draw.rectangle([int(edge * scale / _CELL) for edge in rect], fill=0)
    return sum(cells.histogram()[round(255 * MIN_EDGE_SHARE) :]) * (_CELL / scale) ** 2


def _edge_share(grey: Image.Image, x: int, y: int) -> Image.Image:
    return ImageChops.difference(grey, ImageChops.offset(grey, x, y)).point(_STRONG).reduce(_CELL)


def _smooth(grey: Image.Image) -> Image.Image:
    left, right = (ImageChops.difference(grey, ImageChops.offset(grey, x, 0)) for x in (1, -1))
    return ImageChops.lighter(left, right).point([255 * (step <= MAX_GRAIN) for step in range(256)])
