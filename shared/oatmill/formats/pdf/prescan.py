"""A quick pass over a file's bytes, for what PDFium passes over in silence.

It ignores UserUnit, draws what is left of a damaged content stream, and misses spaces made by tracking.
Looking for these costs too much to do in every file; this says when it is worth it.
"""

import mmap
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct
from zlib_ng import zlib_ng as zlib  # a third quicker than the standard library's

from oatmill.formats.pdf.tracked_spaces import may_have_tracked_spaces

_STREAM = re.compile(rb"stream(?:\r\n|\n|\r)")
_DEFLATED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode\s*\]?\s*[/>]")
# Pictures, fonts, colour profiles, attachments and the like.
_NOT_CONTENT = re.compile(
    rb"/(?:Subtype\s*/(?!Form)|Length1|DecodeParms|N\b|DL\b|Type\s*/(?:Meta|Embed|XRef))"
)
_LENGTH = re.compile(rb"/Length\s+(\d{1,10})\s*[/>]")
_PIECE_BYTES = 1 << 20
_RELEASE_BYTES = 1 << 25
# A stream that was flushed and never finished is whole all the same.
_FLUSHED = b"\x00\x00\xff\xff"


class Findings(Struct):
    may_set_user_unit: bool = False
    has_broken_stream: bool = False
    may_have_tracked_spaces: bool = False

    def check_spacing(self, content: bytes) -> None:
        self.may_have_tracked_spaces = self.may_have_tracked_spaces or may_have_tracked_spaces(content)


def prescan(path: Path, is_encrypted: bool, for_words: bool) -> Findings:
    """Spacing is looked at only `for_words`: a record's runs stay as PDFium has them."""
    # Encrypted streams can be checked only once decrypted.
    findings = Findings(has_broken_stream=is_encrypted, may_have_tracked_spaces=is_encrypted)
    look = findings.check_spacing if for_words else None
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for before, dictionary, start, end in _streams(data):
            # A page may also hide in a compressed stream of objects.
            if b"/UserUnit" in before or b"/ObjStm" in dictionary:
                findings.may_set_user_unit = True
            if is_encrypted or (findings.has_broken_stream and not look) or _NOT_CONTENT.search(dictionary):
                continue
            if _DEFLATED.search(dictionary):
                findings.has_broken_stream |= not inflates(data[start:end], look)
            elif look and b"/Filter" not in dictionary:
                look(data[start : min(end, start + _PIECE_BYTES)])
    return findings


def inflates(data: bytes, look: Callable[[bytes], None] | None = None) -> bool:
    """Tell whether deflated data is whole and fits its checksum, which some producers leave out.

    `look` is shown each piece of what it holds.
    """
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    checksum, rest = zlib.adler32(b""), data[2:]
    try:
        while not inflater.eof and (piece := inflater.decompress(rest, _PIECE_BYTES)):
            checksum, rest = zlib.adler32(piece, checksum), inflater.unconsumed_tail
            if look:
                look(piece)
    except zlib.error:  # type: ignore[misc]  # its stubs declare an instance
        return False
    if not inflater.eof:
        return not data.strip() or data.rstrip(b"\r\n").endswith(_FLUSHED)
    return len(inflater.unused_data) < 4 or inflater.unused_data[:4] == checksum.to_bytes(4)


def _streams(data: mmap.mmap) -> Iterator[tuple[bytes, bytes, int, int]]:
    """For each stream, yield all since the last, its dictionary, and where its data lies.

    Then the file's tail.
    """
    position = released = 0
    while match := _STREAM.search(data, position):
        before, start = data[position : match.start()], match.end()
        dictionary = before[max(before.rfind(b" obj"), 0) :]
        # Go by the stated length where that is right, so that pictures are never searched.
        stated = start + int(length[1]) if (length := _LENGTH.search(dictionary)) else start
        end = data.find(b"endstream", stated, stated + 12)
        if end < 0 and (end := data.find(b"endstream", start)) < 0:
            break
        yield before, dictionary, start, end
        position = end + len(b"endstream")
        if position - released > _RELEASE_BYTES:
            data.madvise(mmap.MADV_DONTNEED)  # or a large file would count as memory in use
            released = position
    yield data[position:], b"", 0, 0
