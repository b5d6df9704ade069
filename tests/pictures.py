"""Small pictures of print, and files made of them."""

import io
from functools import cache

from PIL import Image, ImageChops, ImageStat

from tests.pdfs import content_pdf, picture_of, show_lines

LINES = ["Barley was milled today", "and the oats came later"]
TEXT = " ".join(LINES)


@cache
def _printed(lines, dpi):
    return picture_of(content_pdf(show_lines(lines, x=20, y=50), MediaBox=[0, 0, 180, 80]), dpi)


def printed(lines=LINES, dpi=200):
    """Lines of 12 points in grey, on a page of 180 by 80 points."""
    return _printed(tuple(lines), dpi).copy()


def bilevel(image):
    return image.convert("1", dither=Image.Dither.NONE)


def coded(image, kind, *more, **options):
    output = io.BytesIO()
    image.save(output, kind, **({"save_all": True, "append_images": more} if more else {}), **options)
    return output.getvalue()


def oriented(image, orientation, kind="JPEG"):
    """A file that stores the picture turned or mirrored, and says how to set it right."""
    turn = Image.Transpose
    undo = [
        turn.FLIP_LEFT_RIGHT,
        turn.ROTATE_180,
        turn.FLIP_TOP_BOTTOM,
        turn.TRANSPOSE,
        turn.ROTATE_90,
        turn.TRANSVERSE,
        turn.ROTATE_270,
    ]
    exif = Image.Exif()
    exif[0x0112] = orientation
    return coded(image.transpose(undo[orientation - 2]) if orientation > 1 else image, kind, exif=exif)


def difference(one, other):
    """The mean difference in greys, with the other picture brought to the size of the first."""
    return ImageStat.Stat(ImageChops.difference(one.convert("L"), other.convert("L").resize(one.size))).mean[
        0
    ]
