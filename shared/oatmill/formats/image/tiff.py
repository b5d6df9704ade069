"""Copy some pages of a TIFF as they are coded, since a page that is coded anew may grow tenfold."""

import os
import struct
from collections.abc import Iterable
from itertools import accumulate
from typing import IO

from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import ImageFileDirectory_v2, TiffImageFile
from PIL.TiffTags import LONG

# All that decoding and displaying a page needs, besides the places of its data.
_TAGS = (
    *(Tag.ImageWidth, Tag.ImageLength, Tag.RowsPerStrip, Tag.TileWidth, Tag.TileLength, Tag.Orientation),
    *(Tag.XResolution, Tag.YResolution, Tag.ResolutionUnit),
    *(Tag.BitsPerSample, Tag.SamplesPerPixel, Tag.ExtraSamples, Tag.SampleFormat, Tag.PlanarConfiguration),
    *(Tag.PhotometricInterpretation, Tag.ColorMap, Tag.InkSet, Tag.ReferenceBlackWhite),
    *(Tag.YCbCrCoefficients, Tag.YCbCrSubSampling, Tag.YCbCrPositioning),
    *(Tag.Compression, Tag.FillOrder, Tag.T4Options, Tag.T6Options, Tag.Predictor, Tag.JPEGTables),
)
_ENTRY_BYTES = 12


def is_cut_off(page: TiffImageFile) -> bool:
    """Tell whether the page claims data that the file does not have."""
    size, pieces = os.path.getsize(page.filename), _pieces(page)  # noqa: PTH202
    return sum(length for _, length in pieces) > size or any(
        start + length > size for start, length in pieces
    )


def can_be_copied(page: TiffImageFile) -> bool:
    """The old kind of JPEG coding points to tables all over the file."""
    return page.info.get("compression") != "tiff_jpeg" and bool(_pieces(page)) and not is_cut_off(page)


def write_pages(pages: Iterable[TiffImageFile], source: IO[bytes], target: IO[bytes]) -> None:
    """Write a TIFF of these pages of `source`. Each is done with before the next is taken."""
    link = 4  # the place that points to the next directory
    for page in pages:
        prefix = page.tag_v2.prefix
        order = "<" if prefix == b"II" else ">"
        if not target.tell():
            target.write(prefix + struct.pack(f"{order}HL", 42, 0))
        target.write(b"\0" * (target.tell() % 2))
        start = target.tell()
        target.seek(link)
        target.write(struct.pack(f"{order}L", start))
        target.seek(start)
        directory = _directory(page, start)
        link = start + 2 + _ENTRY_BYTES * len(directory)
        target.write(directory.tobytes(start))
        for offset, length in _pieces(page):
            source.seek(offset)
            target.write(source.read(length))


def _directory(page: TiffImageFile, start: int) -> ImageFileDirectory_v2:
    """Return the page's tags for a place in another file, where its data follows them."""
    directory = ImageFileDirectory_v2(prefix=page.tag_v2.prefix)
    for tag in _TAGS:
        if tag in page.tag_v2:
            directory[tag] = page.tag_v2[tag]
    offsets, counts = _places(page)
    lengths = tuple(length for _, length in _pieces(page))
    directory.tagtype[offsets] = directory.tagtype[counts] = LONG
    directory[offsets] = directory[counts] = lengths
    # Pillow itself moves the offsets of strips to behind the directory, but not those of tiles.
    first = start + len(directory.tobytes(start)) if offsets == Tag.TileOffsets else 0
    directory[offsets] = tuple(accumulate(lengths[:-1], initial=first))
    return directory


def _places(page: TiffImageFile) -> tuple[int, int]:
    is_tiled = Tag.TileOffsets in page.tag_v2
    return (Tag.TileOffsets, Tag.TileByteCounts) if is_tiled else (Tag.StripOffsets, Tag.StripByteCounts)


def _pieces(page: TiffImageFile) -> list[tuple[int, int]]:
    """Return where each strip or tile starts, and its length."""
    offsets, counts = (page.tag_v2.get(tag, ()) for tag in _places(page))
    return list(zip(offsets, counts, strict=False))
