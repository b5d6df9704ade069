import time

import pytest
from PIL import Image, ImageDraw, ImageFont

from oatmill.errors import Unreadable
from oatmill.ocr import tesseract

PLAIN, ON_BAND = "The miller weighs the oats", "Delivery before winter"


@pytest.fixture(params=["program", "in_process"])
def driver(request, monkeypatch):
    monkeypatch.setenv("OMP_THREAD_LIMIT", "1")
    module = pytest.importorskip(f"oatmill.ocr.tesseract.{request.param}", exc_type=ImportError)
    monkeypatch.setattr(tesseract, "_driver", lambda: module)


def page(*, with_band=False):
    picture, font = Image.new("L", (900, 400), 255), ImageFont.load_default(36)
    draw = ImageDraw.Draw(picture)
    draw.text((60, 60), PLAIN, 0, font)
    if with_band:
        draw.rectangle((40, 200, 860, 290), 0)
        draw.text((60, 225), ON_BAND, 255, font)
    return picture


def read(picture, seconds=60):
    output = tesseract.run(picture, "eng", 200, time.monotonic() + seconds)
    return [" ".join(word[0] for word in line.words) for line in output.lines]


def test_white_print_on_a_band_is_read_as_well_as_black(driver):
    assert (read(page()), read(page(with_band=True))) == ([PLAIN], [PLAIN, ON_BAND])


def test_missed_deadline_is_named_and_spoils_no_later_page(driver):
    with pytest.raises(Unreadable, match="ocr_timeout"):
        read(page(), seconds=0)
    assert read(page()) == [PLAIN]
