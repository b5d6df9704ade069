"""Turn one flipped bit back, where a stream's checksum or the spelling of a name tells which it was."""

import mmap
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path

from oatmill.formats.pdf.filters import FLATE, without_ascii_filters
from oatmill.formats.pdf.prescan import Findings
from oatmill.formats.pdf.syntax import VITAL_NAMES, malformed_objects

# Each bit of a stream is tried in turn, which takes about a second at this size and grows with its square.
MAX_STREAM_BYTES = 4096


def restore_bit(path: Path, findings: Findings, copy: Path) -> bool:
    """Write a mended copy, and tell whether there was one. A file with several faults is left alone."""
    if len(findings.broken_streams) + len(findings.malformed) != 1:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if findings.malformed:
            start, mended = data.find(findings.malformed[0]), _respelt(findings.malformed[0])
        else:
            dictionary, start, end = findings.broken_streams[0]
            mended = _fitted(dictionary, data[start:end]) if end - start <= MAX_STREAM_BYTES else None
    if mended is None or start < 0:
        return False
    copy.parent.mkdir(mode=0o700, exist_ok=True)
    shutil.copyfile(path, copy)
    with copy.open("r+b") as target:
        target.seek(start)
        target.write(mended)
    return True


def _fitted(dictionary: bytes, data: bytes) -> bytes | None:
    """Return the only variant that fits its checksum."""
    fitting = [variant for variant in _flips(data) if _fits_checksum(dictionary, variant)]
    return fitting[0] if len(fitting) == 1 else None


def _fits_checksum(dictionary: bytes, data: bytes) -> bool:
    try:
        data, next_filter = without_ascii_filters(dictionary, data)
        return next_filter in FLATE and bool(zlib.decompress(data))
    except (ValueError, zlib.error):
        return False


def _respelt(item: bytes) -> bytes | None:
    for name in VITAL_NAMES:
        for misspelt in _flips(name):
            if misspelt in item and not any(malformed_objects(mended := item.replace(misspelt, name, 1))):
                return mended
    return None


def _flips(data: bytes) -> Iterator[bytes]:
    for at, byte in enumerate(data):
        for bit in range(8):
            yield b"%s%c%s" % (data[:at], byte ^ 1 << bit, data[at + 1 :])
