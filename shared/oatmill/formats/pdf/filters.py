"""Undo a stream's filters strictly. PDFium decodes up to the first fault, and says nothing of the rest."""

import binascii
import re
from collections.abc import Callable

from zlib_ng import zlib_ng as zlib  # a third quicker than the standard library's

PIECE_BYTES = 1 << 20
# So much deflated data holds at most some 33 MB, and is inflated in one go, which is a third quicker.
_MAX_SHORT_BYTES = 1 << 15
_FILTERS = re.compile(rb"/Filter\s*(\[[^\]]*|/\w+|\d)")
_NAME = re.compile(rb"/\w+|\d")
WHITESPACE = b"\0\t\n\f\r "
FLATE = (b"/FlateDecode", b"/Fl")
# A stream that was flushed and never finished is whole all the same.
_FLUSHED = b"\x00\x00\xff\xff"
_BASE_85 = bytes(range(ord("!"), ord("u") + 1))
_DIGIT_VALUES = bytes.maketrans(_BASE_85, bytes(range(85)))


def inflates(data: bytes, look: Callable[[bytes], None] | None = None) -> bool | None:
    """Tell whether deflated data is whole and fits its checksum; None if its producer left that out.

    `look` is shown each piece of what it holds.
    """
    if len(data) > _MAX_SHORT_BYTES:
        return _inflates_by_pieces(data, look)
    try:
        content = zlib.decompress(data, bufsize=8 * len(data))
    except zlib.error:  # type: ignore[misc]  # its stubs declare an instance
        return _inflates_by_pieces(data, look)
    if look:
        look(content)
    return True


def _inflates_by_pieces(data: bytes, look: Callable[[bytes], None] | None) -> bool | None:
    """Unlike zlib itself, this tells a producer's quirk from damage."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    checksum, rest = zlib.adler32(b""), data[2:]
    try:
        while not inflater.eof and (piece := inflater.decompress(rest, PIECE_BYTES)):
            checksum, rest = zlib.adler32(piece, checksum), inflater.unconsumed_tail
            if look:
                look(piece)
    except zlib.error:  # type: ignore[misc]
        return False
    if not inflater.eof:
        return not data.strip() or (_has_zlib_header(data) and data.rstrip(b"\r\n").endswith(_FLUSHED))
    stated, actual = inflater.unused_data[:4], checksum.to_bytes(4)
    # Some producers write it backwards.
    if not _has_zlib_header(data) or stated in (actual, actual[::-1]):
        return _has_zlib_header(data)
    return None if actual.startswith(stated.rstrip(WHITESPACE)) else False


def _has_zlib_header(data: bytes) -> bool:
    return data[0] & 0x0F == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0


def from_ascii_85(data: bytes) -> bytes:
    """Raises `ValueError`. All groups are worked as one integer, as `a85decode` costs as much as a page."""
    text = data.translate(None, WHITESPACE).removeprefix(b"<~").removesuffix(b"~>").replace(b"z", b"!!!!!")
    if text.translate(None, _BASE_85):
        raise ValueError("not a digit of base 85")
    padding = -len(text) % 5
    size = len(text) + padding
    digits = int.from_bytes((text + b"u" * padding).translate(_DIGIT_VALUES))
    last_digits = int.from_bytes(b"\0\0\0\0\xff" * (size // 5))
    values: int = sum((digits >> 8 * place & last_digits) * 85**place for place in range(5))
    groups = bytearray(values.to_bytes(size))
    if groups[::5].strip(b"\0"):
        raise ValueError("a group overflows")
    del groups[::5]
    return bytes(groups[: len(groups) - padding])


def from_ascii_hex(data: bytes) -> bytes:
    """Raises `ValueError`."""
    text = data.translate(None, WHITESPACE).removesuffix(b">")
    return binascii.unhexlify(text + b"0" * (len(text) % 2))


ASCII_FILTERS = {
    b"/ASCII85Decode": from_ascii_85,
    b"/A85": from_ascii_85,
    b"/ASCIIHexDecode": from_ascii_hex,
    b"/AHx": from_ascii_hex,
}


def without_ascii_filters(dictionary: bytes, data: bytes) -> tuple[bytes, bytes | None]:
    """Return a stream's data less its outer ASCII filters, and the next filter. Raises `ValueError`."""
    filters = _FILTERS.search(dictionary)
    for name in _NAME.findall(filters[1]) if filters else ():
        if name not in ASCII_FILTERS:
            return data, name
        data = ASCII_FILTERS[name](data)
    return data, None
