"""Estimate how large the print in a picture is without reading it, and so how large its page is."""

import re

from PIL import Image, ImageChops

from oatmill.formats.image.file import Frame

WORKING_SIDE_PIXELS = 2000
# A strip is a few letters wide, so that a skewed line is hardly taller in it than a level one.
STRIPS, MIN_STRIP_PIXELS = 24, 40
# The side of a stroke differs from the paper by at least this many of the 255 greys.
MIN_CONTRAST = 40
# A row through letters has at least this share of such sides; one through a ruling has less.
MIN_EDGE_SHARE = 0.08
# Of the runs of such rows, the shorter ones are specks, or words without a tall letter.
TALL_QUANTILE, TALL_RUN_EM = 0.7, 0.72
# A picture is taken for a page of this width, as long as that gives its print a usual size in points.
PAGE_INCHES = 8.5
USUAL_PRINT_POINTS, BODY_POINTS = (6, 14), 10
_RUN = re.compile(rb"\xff{4,}")


def estimate_em(grey: Image.Image) -> float | None:
    """Return the usual em in pixels, or None if nothing looks like print. Noise makes it too small."""
    factor = max(round(max(grey.size) / WORKING_SIDE_PIXELS), 1)
    small = grey.reduce(factor)
    edges = _above(ImageChops.difference(small, ImageChops.offset(small, 2, 0)), MIN_CONTRAST)
    strips = max(small.width // max(max(small.size) // STRIPS, MIN_STRIP_PIXELS), 1)
    rows = _above(edges.resize((strips, small.height), Image.Resampling.BOX), 255 * MIN_EDGE_SHARE)
    runs = sorted(map(len, _RUN.findall(rows.transpose(Image.Transpose.TRANSPOSE).tobytes())))
    return factor * runs[int(TALL_QUANTILE * len(runs))] / TALL_RUN_EM if runs else None


def assumed_dpi(frame: Frame, em: float | None = None) -> float:
    """Return the resolution by which a page is measured in points, given its em in pixels."""
    dpi = max(min(frame.width, frame.height), 1) / PAGE_INCHES
    if em is None or USUAL_PRINT_POINTS[0] <= 72 * em / dpi <= USUAL_PRINT_POINTS[1]:
        return dpi
    return 72 * em / BODY_POINTS


def _above(grey: Image.Image, threshold: float) -> Image.Image:
    return grey.point([255 * (value >= threshold) for value in range(256)])
