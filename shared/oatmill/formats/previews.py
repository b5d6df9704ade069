"""Small pictures of a page, as JPEG, and how to tell Oatmill's own from a user's."""

import io
import re
from typing import TYPE_CHECKING

from oatmill.formats.interface import THUMBNAIL_PIXELS

if TYPE_CHECKING:
    from PIL import Image

JPEG_QUALITY = 70
# The mark and the picture's size stand within this many bytes of the start.
PREVIEW_HEAD_BYTES = 256
_MARK = b"Oatmill preview"
# A JFIF header, two quantization tables, and the frame's height and width, with nothing between them.
_BARE_JPEG = re.compile(rb"\xff\xd8\xff\xe0.{16}(?:\xff\xdb.{67}){2}\xff\xc0...(..)(..)", re.DOTALL)


def preview(image: "Image.Image", longest_side: int) -> bytes:
    """Shrink the picture, in place, and encode it."""
    output = io.BytesIO()
    image.thumbnail((longest_side, longest_side))
    image.save(output, "JPEG", quality=JPEG_QUALITY, comment=_MARK)
    return output.getvalue()


def is_thumbnail(head: bytes, *, is_named_as_one: bool) -> bool:
    """Thumbnails of earlier versions lack the mark, and are known by their name, size and bare header."""
    bare = _BARE_JPEG.match(head) if is_named_as_one else None
    return _MARK in head or bool(bare and max(map(int.from_bytes, bare.groups())) <= THUMBNAIL_PIXELS)
