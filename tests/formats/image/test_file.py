"""Each kind of picture decodes to what a viewer shows."""

import struct
import zlib
from pathlib import Path

import pytest
from PIL import Image, ImageChops
from PIL.TiffImagePlugin import ImageFileDirectory_v2

from oatmill import OatmillError, extract
from oatmill.formats.image import IMAGE
from oatmill.formats.image.file import PictureFile
from oatmill.formats.image.reader import ImageReader
from oatmill.formats.image.webp import webp_pixels
from oatmill.model import SourceFile
from tests.pictures import bilevel, coded, difference, oriented, printed

PAGE = printed()


@pytest.fixture
def stored(tmp_path):
    def store(data):
        (tmp_path / "picture").write_bytes(data)
        return tmp_path / "picture"

    return store


def bare_print(colour):
    image = Image.new("RGBA", PAGE.size, colour)
    image.putalpha(ImageChops.invert(PAGE))
    return image


def deep(white):
    return PAGE.convert("I").point(lambda grey: grey * (white / 255)).convert("I;16")


KINDS = {
    "palette": lambda: coded(PAGE.convert("RGB").quantize(16), "PNG"),
    "black print on nothing": lambda: coded(bare_print("black"), "PNG"),
    "palette with transparency": lambda: coded(bare_print("black").quantize(32), "PNG"),
    "16 bits": lambda: coded(deep(65535), "PNG"),
    "12 bits in 16": lambda: coded(deep(4095), "TIFF"),
    "floats": lambda: coded(PAGE.convert("F").point(lambda grey: grey / 255), "TIFF"),
    "CMYK JPEG": lambda: coded(PAGE.convert("CMYK"), "JPEG"),
    "CMYK TIFF": lambda: coded(PAGE.convert("CMYK"), "TIFF"),
    "fax": lambda: coded(bilevel(PAGE), "TIFF", compression="group3"),
    "BigTIFF": lambda: coded(PAGE, "TIFF", big_tiff=True),
    "WebP": lambda: coded(bare_print("black"), "WEBP"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_depth_and_colour_space_shows_the_same_print(kind, stored):
    data = KINDS[kind]()
    picture, _, is_whole = PictureFile(stored(data)).decode(1)
    assert IMAGE.recognizes(data)
    assert is_whole
    assert difference(PAGE, picture) < 2.5


def test_white_print_on_nothing_gets_black_paper(stored):
    picture, *_ = PictureFile(stored(coded(bare_print("white"), "PNG"))).decode(1)
    assert difference(ImageChops.invert(PAGE), picture) < 1


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", [2, 3, 5, 6, 8])
def test_orientation_is_applied(kind, orientation, stored):
    picture, frame, _ = PictureFile(stored(oriented(PAGE, orientation, kind))).decode(1)
    assert picture.size == (frame.width, frame.height) == PAGE.size
    assert difference(PAGE, picture) < 2.5


def test_heic_is_read_and_avif_is_not():
    result = extract(Path(__file__).parents[2] / "fixtures" / "barley.heic")
    assert result.text().split() == [
        "Barley",
        "was",
        "milled",
        "today",
        "and",
        "the",
        "oats",
        "came",
        "later",
    ]
    assert not IMAGE.recognizes(coded(PAGE, "AVIF"))


def test_thumbnail_within_a_tiff_is_no_page(stored):
    small = PAGE.reduce(8)
    small.encoderinfo = {"tiffinfo": {254: 1}}
    file = PictureFile(stored(coded(PAGE, "TIFF", small, PAGE.reduce(2))))
    assert [frame.width for frame in file.frames()] == [PAGE.width, PAGE.reduce(2).width]
    assert file.decode(2)[0].size == PAGE.reduce(2).size


@pytest.mark.parametrize("compression", ["raw", "group4", "jpeg", "tiff_lzw"])
def test_batch_holds_its_pages_as_they_were_coded(compression, stored, tmp_path):
    pages = [printed([f"Page {number}"]) for number in range(4)]
    first, *rest = map(bilevel, pages) if compression == "group4" else pages
    path = stored(coded(first, "TIFF", *rest, compression=compression, dpi=(204, 98), strip_size=4096))
    ImageReader(SourceFile("image", str(path))).write_batch([2, 4], tmp_path / "batch")
    whole, batch = PictureFile(path), PictureFile(tmp_path / "batch")
    assert (tmp_path / "batch").stat().st_size < 0.6 * path.stat().st_size
    for index, number in enumerate([2, 4], 1):
        (picture, *facts), (expected, *known) = batch.decode(index), whole.decode(number)
        assert (picture.tobytes(), facts) == (expected.tobytes(), known)


@pytest.mark.parametrize("is_copied", [True, False])
def test_batch_of_a_tiled_page_decodes_the_same(is_copied, stored, tmp_path, monkeypatch):
    page = PAGE.crop((0, 0, 256, 128))
    tiles = [page.crop((left, 0, left + 128, 128)).tobytes() for left in (0, 128)]
    tags = ImageFileDirectory_v2(prefix=b"MM")
    tags.update(
        {256: 256, 257: 128, 258: 8, 262: 1, 322: 128, 323: 128, 324: (8, 8 + 2**14), 325: (2**14, 2**14)}
    )
    path = stored(b"MM\0*" + (8 + 2**15).to_bytes(4) + b"".join(tiles) + tags.tobytes(8 + 2**15))
    monkeypatch.setattr("oatmill.formats.image.reader.can_be_copied", lambda _: is_copied)
    ImageReader(SourceFile("image", str(path))).write_batch([1], tmp_path / "batch")
    assert PictureFile(tmp_path / "batch").decode(1)[0].tobytes() == page.tobytes()


def test_fax_with_lost_lines_is_not_whole(stored):
    data = bytearray(coded(bilevel(PAGE), "TIFF", compression="group4"))
    data[200:230] = b"\x01\x00" * 15
    assert not PictureFile(stored(data)).decode(1)[2]


def png_claiming(width, height):
    data, header = coded(PAGE, "PNG"), b"IHDR" + struct.pack(">LL5B", width, height, 8, 0, 0, 0, 0)
    return data[:12] + header + struct.pack(">L", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize("options", [{}, {"lossless": True}, {"xmp": b"<x/>"}])
def test_size_of_each_kind_of_webp_is_known_unopened(options):
    assert webp_pixels(coded(PAGE, "WEBP", **options)[:30]) == PAGE.width * PAGE.height


def test_largest_webp_is_too_large_and_not_corrupt():
    data = bytearray(coded(PAGE, "WEBP", lossless=True))
    data[21:25] = (16_382 | 16_382 << 14).to_bytes(4, "little")
    with pytest.raises(OatmillError, match="150 megapixels"):
        extract(data)


def test_picture_is_refused_by_its_header_only_beyond_the_limit():
    assert extract(png_claiming(15_000, 10_000), use_ocr=False).pages[0].method == "skipped"
    with pytest.raises(OatmillError, match="150 megapixels") as caught:
        extract(png_claiming(15_001, 10_000))
    assert caught.value.code == "too_large"


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP"])
def test_picture_without_its_header_is_corrupt(kind):
    with pytest.raises(OatmillError) as caught:
        extract(coded(PAGE, kind)[:16])
    assert caught.value.code == "corrupt"
