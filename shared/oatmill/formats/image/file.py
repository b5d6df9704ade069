"""An open picture: its pages, what their headers say, and their pixels as a viewer shows them."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, islice
from pathlib import Path
from typing import IO

from msgspec import Struct
from msgspec.structs import replace
from PIL import Image, ImageChops, ImageFile, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import TiffImageFile

from oatmill.errors import Corrupt, Unreadable
from oatmill.formats.image.colours import flattened
from oatmill.formats.image.damage import LOST_DATA, complaints
from oatmill.formats.image.tiff import is_cut_off
from oatmill.limits import MAX_IMAGE_PIXELS
from oatmill.model import Reason

# What Pillow and libheif raise for a damaged file.
DAMAGE = (OSError, SyntaxError, ValueError, TypeError, LookupError, EOFError, RuntimeError, struct.error)
BEYOND_REPAIR = "The picture is damaged beyond repair, or was cut off."
# Pillow would hand some other formats to outside programs.
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP")
# A coarse fax has pixels about twice as tall as wide, and the finest four times. Beyond that, the file errs.
MAX_PIXEL_ASPECT = 4.5
_SIDEWAYS = (5, 6, 7, 8)  # of EXIF's orientations
_IS_THUMBNAIL, _WHITE_IS_ZERO = 1, 0


class Frame(Struct, frozen=True):
    """What the header says of a page."""

    width: float  # as displayed, in square pixels
    height: float
    dpi: float  # of those; 0 if none is stated
    orientation: int  # as EXIF numbers them
    fault: Reason | None = None  # why it cannot be decoded


class PictureFile:
    """Raises `Corrupt` if its header cannot be read. Each page of a TIFF is a page; the rest have one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_cut_off = False  # the list of pages breaks off; known once `frames` has run out
        self._positions: list[int] = []  # of the pages found so far, among a TIFF's directories
        try:
            self.header = _open(path)
        except DAMAGE:
            raise Corrupt(BEYOND_REPAIR) from None

    @property
    def is_jpeg(self) -> bool:
        return self.header.format in ("JPEG", "MPO")

    def close(self) -> None:
        self.header.close()

    def frames(self) -> Iterator[Frame]:
        """Yield the pages in order, with `header` standing at each."""
        image = self.header
        if not isinstance(image, TiffImageFile):
            yield _frame(image)
            return
        for position in count():
            try:
                with _unguarded():
                    image.seek(position)
                frame = _frame(image)
            except EOFError:
                return
            except DAMAGE:
                self.is_cut_off = True
                return
            is_lone = not position and not image.is_animated
            if is_lone or not image.tag_v2.get(Tag.NewSubfileType, 0) & _IS_THUMBNAIL:
                yield frame

    def frame(self, number: int) -> Frame:
        """Return a page's header, and leave `header` standing at it."""
        if not isinstance(self.header, TiffImageFile):
            return _frame(self.header)
        if number > len(self._positions):
            # Twice as far as needed, so that reading all pages in turn takes linear time.
            self._positions = [self.header.tell() for _ in islice(self.frames(), 2 * number)]
        if number > len(self._positions):
            raise Unreadable(Reason.DAMAGED)
        with _unguarded():
            self.header.seek(self._positions[number - 1])
        return _frame(self.header)

    def decode(self, number: int) -> tuple[Image.Image, Frame, bool]:
        """Return a page upright, as mode 1, L or RGB, and whether it is whole. Raises `Unreadable`."""
        frame = self.frame(number)
        if frame.fault:
            raise Unreadable(frame.fault)
        for forgiving in (False, True):
            with suppress(*DAMAGE):
                image, is_whole = self._load(forgiving)
                if (
                    image.size == self.header.size[::-1] != self.header.size
                    and frame.orientation not in _SIDEWAYS
                ):
                    # A PNG's EXIF may stand behind its pixels.
                    frame = replace(frame, width=frame.height, height=frame.width)
                return image, frame, is_whole and not forgiving
        raise Unreadable(Reason.DAMAGED)

    def _load(self, forgiving: bool) -> tuple[Image.Image, bool]:
        # Given a path, Pillow maps an uncoded TIFF into memory, and garbles one that lies on its side.
        with _unguarded(forgiving), self.path.open("rb") as file, _open(file) as image:
            if image.format == "PNG" and not forgiving:
                with _open(self.path) as checked:
                    checked.verify()  # decoding passes over the checksums
            image.seek(self.header.tell())
            with complaints() as said:
                image.load()
            is_negative = image.mode.startswith("I") and _is_white_zero(image)
            with suppress(*DAMAGE):  # damaged EXIF leaves the picture as it lies
                ImageOps.exif_transpose(image, in_place=True)
            flat = flattened(image)
            return ImageChops.invert(flat) if is_negative else flat, not LOST_DATA.search(said)


def _open(file: Path | IO[bytes]) -> Image.Image:
    with _unguarded():
        try:
            return Image.open(file, formats=_FORMATS)
        except UnidentifiedImageError:
            from pi_heif import register_heif_opener

            register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)
            return Image.open(file, formats=["HEIF"])


def _frame(image: Image.Image) -> Frame:
    orientation, (width, height) = _orientation(image), image.size
    across, down = _resolution(image)
    if orientation in _SIDEWAYS:
        across, down = down, across
        # Pillow gives a TIFF's size as it is displayed, and the others' as they are stored.
        width, height = (width, height) if image.format == "TIFF" else (height, width)
    fault = None
    if width * height > MAX_IMAGE_PIXELS:
        fault = Reason.IMAGE_TOO_LARGE
    elif not width * height or (isinstance(image, TiffImageFile) and is_cut_off(image)):
        fault = Reason.DAMAGED
    if not (across > 0 and down > 0 and 1 / MAX_PIXEL_ASPECT <= across / down <= MAX_PIXEL_ASPECT):
        return Frame(width, height, 0, orientation, fault)
    dpi = max(across, down)
    return Frame(width * dpi / across, height * dpi / down, dpi, orientation, fault)


def exif_of(image: Image.Image) -> Image.Exif:
    """Return what the header has. A PNG's own method would decode it, to look behind its pixels."""
    with _unguarded(), suppress(*DAMAGE):
        return Image.Image.getexif(image)
    return Image.Exif()


def _orientation(image: Image.Image) -> int:
    stated = exif_of(image).get(Tag.Orientation)
    return stated if isinstance(stated, int) and 1 <= stated <= 8 else 1


def _resolution(image: Image.Image) -> tuple[float, float]:
    with suppress(*DAMAGE, ZeroDivisionError):
        # A TIFF may give only the proportion of its pixels.
        across, down = image.info.get("dpi") or image.info["resolution"]
        return float(across), float(down)
    return 0.0, 0.0


def _is_white_zero(image: Image.Image) -> bool:
    """Pillow heeds this only at depths of up to 8 bits."""
    return (
        isinstance(image, TiffImageFile) and image.tag_v2.get(Tag.PhotometricInterpretation) == _WHITE_IS_ZERO
    )


@contextmanager
def _unguarded(forgiving: bool = False) -> Iterator[None]:
    """Lift Pillow's limit on pixels, since ours is checked first. Its switches are global."""
    before = Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES
    Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES = None, forgiving
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES = before
