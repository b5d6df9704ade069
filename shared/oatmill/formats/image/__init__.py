"""Pictures as documents: PNG, JPEG, TIFF, WebP and HEIC.

`file` finds a picture's pages and decodes them, `colours` brings each to plain greys or RGB, and `damage`
notices what the decoder lost.
`print_size` tells how large its letters are, `scan` has OCR read it at the size that suits them,
and `content` makes a page of that.
"""

import re

from oatmill.formats.interface import Format, Reader

_SIGNATURE = re.compile(
    rb"\x89PNG\r\n\x1a\n"
    rb"|\xff\xd8\xff"
    rb"|II[*+]\x00|MM\x00[*+]"
    rb"|RIFF....WEBP"
    # AVIF shares HEIC's container and its general brands, so one of HEVC's own must be listed.
    rb"|\x00\x00\x00.ftyp(?:....){0,12}?he(?:i[cxms]|v[cx])",
    re.DOTALL,
)


def _reader() -> type[Reader]:
    from oatmill.formats.image.reader import ImageReader

    return ImageReader


IMAGE = Format(
    "image",
    (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".heic", ".heif"),
    lambda head: bool(_SIGNATURE.match(head)),
    _reader,
)
