"""What a picture says of itself in its EXIF or TIFF tags. Where it was taken is left out."""

from contextlib import suppress

from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Tag

from oatmill.formats.dates import iso_date
from oatmill.formats.image.file import DAMAGE, PictureFile, exif_of
from oatmill.model import DocumentInfo


def add_properties(info: DocumentInfo, file: PictureFile) -> None:
    frame, properties = file.frame(1), info.properties
    exif = exif_of(file.header)
    properties.page_size = f"{frame.width:.0f} x {frame.height:.0f} px"
    properties.title = _text(exif.get(Tag.DocumentName))
    properties.subject = _text(exif.get(Tag.ImageDescription))
    properties.author = _text(exif.get(Tag.Artist))
    properties.creator = _text(exif.get(Tag.Model))
    properties.producer = _text(exif.get(Tag.Software))
    properties.modified = iso_date(_text(exif.get(Tag.DateTime)))
    with suppress(*DAMAGE):
        properties.created = info.created = iso_date(_text(exif.get_ifd(IFD.Exif).get(Tag.DateTimeOriginal)))


def _text(value: object) -> str | None:
    """Pillow reads these tags as Latin-1, though what is not ASCII is mostly UTF-8."""
    if not isinstance(value, str):
        return None
    with suppress(UnicodeError):
        value = value.encode("latin-1").decode()
    return "".join(filter(str.isprintable, " ".join(value.split()))).strip() or None
