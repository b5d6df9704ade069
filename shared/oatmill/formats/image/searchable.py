"""A new PDF of a picture's pages, with what OCR read laid over them as invisible text."""

import io
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

import pikepdf
from pikepdf import Dictionary, Name
from PIL import Image

from oatmill.errors import Unreadable
from oatmill.formats.image.file import Frame, PictureFile
from oatmill.formats.image.print_size import assumed_dpi
from oatmill.formats.text_layer import decode_layer, layer_content
from oatmill.formats.text_layer.font import InvisibleFont
from oatmill.geometry import IDENTITY, PER_MILLE, Matrix, compose, scaling

# Cameras and screens state 72 or 96 whatever they show. Scanners and faxes state the truth, within this
# range.
SCANNER_DPI = (100, 2400)
# Of a page's side, in points, as the PDF standard limits it.
MAX_PAGE_SIDE = 14_400
# For a photograph whose own coding a PDF lacks. Without loss it would be ten times as large.
PHOTO_QUALITY = 92
_COLOUR_SPACES = {"1": Name.DeviceGray, "L": Name.DeviceGray, "RGB": Name.DeviceRGB, "CMYK": Name.DeviceCMYK}
# How each of EXIF's orientations moves the unit square, with y upwards.
_ORIENTATIONS: dict[int, Matrix] = {
    1: IDENTITY,
    2: (-1, 0, 0, 1, 1, 0),
    3: (-1, 0, 0, -1, 1, 1),
    4: (1, 0, 0, -1, 0, 1),
    5: (0, -1, -1, 0, 1, 1),
    6: (0, -1, 1, 0, 0, 1),
    7: (0, 1, 1, 0, 0, 0),
    8: (0, 1, -1, 0, 1, 0),
}


def write_searchable(file: PictureFile, layers: Mapping[int, bytes], target: Path) -> Iterator[str | None]:
    with pikepdf.new() as pdf:
        font, lost = InvisibleFont(pdf), 0
        for number in range(1, len(list(file.frames())) + 1):
            try:
                picture, frame, turn = _embed(pdf, file, number)
            except Unreadable:
                pdf.add_blank_page()
                lost += 1
                continue
            width, height = _page_size(frame)
            content = b"q %.3f %.3f %.3f %.3f %.3f %.3f cm /Page Do Q\n" % compose(
                turn, scaling(width, height)
            )
            page = Dictionary(Type=Name.Page, MediaBox=[0, 0, width, height])
            page.Resources = Dictionary(XObject=Dictionary(Page=picture))
            if number in layers:
                to_user = (width / PER_MILLE, 0.0, 0.0, -height / PER_MILLE, 0.0, height)
                content += layer_content(decode_layer(layers[number]), to_user, font, Name.Layer)
                page.Resources.Font = Dictionary(Layer=font.object)
            page.Contents = pdf.make_stream(content)
            pdf.pages.append(pikepdf.Page(pdf.make_indirect(page)))
            yield None
        font.finish()
        pdf.save(target, deterministic_id=True)
    if lost:
        yield f"In the searchable PDF, pages that are damaged or too large are blank: {lost:,} in all."


def _page_size(frame: Frame) -> tuple[float, float]:
    dpi = frame.dpi if SCANNER_DPI[0] <= frame.dpi <= SCANNER_DPI[1] else assumed_dpi(frame)
    scale = min(72 / dpi, MAX_PAGE_SIDE / max(frame.width, frame.height))
    return round(frame.width * scale, 2), round(frame.height * scale, 2)


def _embed(pdf: pikepdf.Pdf, file: PictureFile, number: int) -> tuple[pikepdf.Stream, Frame, Matrix]:
    """Return the page's picture, its header, and what turns it upright."""
    (picture, frame, is_whole), header = file.decode(number), file.header
    if file.is_jpeg and is_whole:
        stream = _stream(pdf, header, file.path.read_bytes(), Name.DCTDecode)
        if header.mode == "CMYK":
            stream.Decode = [1, 0] * 4  # inverted, as Adobe's programs write it and Pillow reads it
        return stream, frame, _ORIENTATIONS[frame.orientation]
    is_photo = header.format not in ("PNG", "TIFF") or "jpeg" in header.info.get("compression", "")
    if not is_photo:
        return _stream(pdf, picture, zlib.compress(picture.tobytes()), Name.FlateDecode), frame, IDENTITY
    coded = io.BytesIO()
    picture.save(coded, "JPEG", quality=PHOTO_QUALITY, subsampling="4:4:4")
    return _stream(pdf, picture, coded.getvalue(), Name.DCTDecode), frame, IDENTITY


def _stream(pdf: pikepdf.Pdf, picture: Image.Image, data: bytes, coding: Name) -> pikepdf.Stream:
    return pdf.make_stream(
        data,
        Type=Name.XObject,
        Subtype=Name.Image,
        Width=picture.width,
        Height=picture.height,
        ColorSpace=_COLOUR_SPACES[picture.mode],
        BitsPerComponent=1 if picture.mode == "1" else 8,
        Filter=coding,
    )
