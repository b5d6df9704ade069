"""A DOCX's pictures, made ready for OCR, and its thumbnail."""

import hashlib
import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image

from oatmill.formats.docx.items import Picture
from oatmill.formats.docx.package import DamagedPart, Package
from oatmill.formats.image.colours import flattened
from oatmill.formats.previews import preview
from oatmill.limits import MAX_RENDER_PIXELS, MAX_RENDER_SIDE

# Pillow would hand some other formats to outside programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
SCREEN_DPI, OCR_DPI = 96, 250
# Enlarging helps Tesseract with a screenshot's small letters, but beyond this it only adds blur.
MAX_ENLARGEMENT = 3.0
# Bullets and rules are smaller than a legible word.
MIN_SIDE_PIXELS = 12


def digest(package: Package, part: str) -> str | None:
    """Return None for a picture too small to hold text.

    Raises `DamagedPart` if it is no bitmap, or damaged.
    """
    data = package.read(part)
    with _opened(data) as image:
        return hashlib.sha256(data).hexdigest()[:32] if min(image.size) >= MIN_SIDE_PIXELS else None


def for_ocr(package: Package, picture: Picture) -> tuple[Image.Image, float]:
    """Return the picture in grey, and its dots per inch."""
    with _opened(package.read(picture.part)) as image:
        grey = flattened(image).convert("L")
    # A picture that was shrunk to fit the page is still read at its full size.
    dpi = min(max(grey.width / picture.inches, SCREEN_DPI), OCR_DPI) if picture.inches > 0 else SCREEN_DPI
    room = min(math.sqrt(MAX_RENDER_PIXELS / (grey.width * grey.height)), MAX_RENDER_SIDE / max(grey.size))
    scale = min(OCR_DPI / dpi, MAX_ENLARGEMENT, room)
    size = (max(round(grey.width * scale), 1), max(round(grey.height * scale), 1))
    return grey.resize(size, Image.Resampling.BICUBIC), max(dpi * scale, SCREEN_DPI)


def thumbnail(package: Package, longest_side: int) -> bytes:
    """Return the picture of its first page that the file was saved with, as JPEG. Empty if there is none."""
    try:
        with _opened(package.read(package.related("", "thumbnail") or "")) as image:
            return preview(flattened(image).convert("RGB"), longest_side)
    except DamagedPart:
        return b""


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
                yield image
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise DamagedPart from None
