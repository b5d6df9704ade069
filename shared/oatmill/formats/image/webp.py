"""The size of a WebP, from its first bytes. Pillow sets aside room for all its pixels as it opens one."""

HEAD_BYTES = 30
_SIDE_BITS = 0x3FFF


def webp_pixels(head: bytes) -> int:
    """Return how many pixels the file claims, or 0 if it is no WebP."""

    def number(start: int, length: int) -> int:
        return int.from_bytes(head[start : start + length], "little")

    match head[8:16]:
        case b"WEBPVP8X":
            return (number(24, 3) + 1) * (number(27, 3) + 1)
        case b"WEBPVP8L":
            return ((number(21, 4) & _SIDE_BITS) + 1) * ((number(21, 4) >> 14 & _SIDE_BITS) + 1)
        case b"WEBPVP8 ":
            return (number(26, 2) & _SIDE_BITS) * (number(28, 2) & _SIDE_BITS)
    return 0
