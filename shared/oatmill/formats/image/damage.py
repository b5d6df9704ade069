"""Notice damage that a decoder paints over. libtiff and libjpeg tell of it only by printing a line."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

# They also complain of odd tags and spare bytes, which sound files have too.
LOST_DATA = re.compile(rb"Decode|Corrupt JPEG data: (?:premature end|bad|found marker)")
MAX_COMPLAINT_BYTES = 1 << 16
_STDERR = 2


@contextmanager
def complaints() -> Iterator[bytearray]:
    """Gather what is printed meanwhile. It is there once the block has ended."""
    said, saved = bytearray(), os.dup(_STDERR)
    with TemporaryFile() as log:
        os.dup2(log.fileno(), _STDERR)
        try:
            yield said
        finally:
            os.dup2(saved, _STDERR)
            os.close(saved)
        log.seek(0)
        said += log.read(MAX_COMPLAINT_BYTES)


def has_lost_blocks(jpeg: Path) -> bool:
    """Pillow silences libjpeg, so OpenCV decodes the file once more, at an eighth of its size."""
    import cv2
    import numpy

    with complaints() as said, suppress(cv2.error):
        cv2.imdecode(numpy.fromfile(jpeg, numpy.uint8), cv2.IMREAD_REDUCED_GRAYSCALE_8)
    return bool(LOST_DATA.search(said))
