"""Small pictures of print, for the tests of OCR."""

import io
from pathlib import Path

import reportlab
from PIL import Image, ImageDraw, ImageFont

from oatmill import extract

EM = 30
FONT = ImageFont.truetype(Path(reportlab.__file__).parent / "fonts/Vera.ttf", EM)


def page_of(lines, size=(1100, 420)):
    page = Image.new("L", size, 255)
    write(page, lines, (90, 30))
    return page


def write(page, lines, at, grey=0):
    ImageDraw.Draw(page).multiline_text(at, "\n".join(lines), grey, FONT, spacing=EM // 2)


def read(picture, **options):
    file = io.BytesIO()
    picture.save(file, "PNG")
    return extract(file.getvalue(), ocr_engine="tesseract", **options)
