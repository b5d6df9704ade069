import cv2
import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw

from oatmill.geometry import Projection, compose, invert, rotation, transform
from oatmill.ocr.photo import flatten_sheet
from tests.ocr.pages import EM, FONT, page_of, read, write
from tests.pdfs import PROSE
from tests.records import blocks_of, words_of

SIZE = (1400, 900)
TO_PHOTO = cv2.getPerspectiveTransform(
    np.float32([(0, 0), (1100, 0), (1100, 420), (0, 420)]),
    np.float32([(220, 90), (1290, 330), (1230, 680), (90, 640)]),
)


def photo_of(page):
    """The page lies askew on a dark desk, and the light falls off to the right."""
    photo = Image.fromarray(cv2.warpPerspective(np.asarray(page), TO_PHOTO, SIZE, borderValue=70))
    light = Image.linear_gradient("L").rotate(-90).resize(SIZE).point(lambda grey: 110 + grey // 2)
    return ImageChops.multiply(photo, light)


def test_photographed_sheet_is_read_and_boxes_point_to_the_photograph():
    result = read(photo_of(page_of(PROSE)), blocks="word")
    assert (words_of(result), result.warnings) == (" ".join(PROSE), [])
    boxes = {block["text"]: block["box"] for block in blocks_of(result)}
    for row, word in ((0, "miller"), (0, "delivery."), (3, "ledger"), (3, "road.")):
        x = 90 + FONT.getlength(PROSE[row].partition(word)[0]) + FONT.getlength(word) / 2
        ((centre,),) = cv2.perspectiveTransform(np.float32([[(x, 49 + 43 * row)]]), TO_PHOTO)
        box = boxes[word]
        found = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        assert found == pytest.approx(1000 * centre / SIZE, abs=6)


def test_printed_frame_is_no_sheet():
    page = page_of(PROSE)
    ImageDraw.Draw(page).rectangle((60, 15, 1040, 300), outline=0, width=8)
    assert flatten_sheet(page, EM) is None


def test_light_panel_is_a_sheet_only_without_print_around_it():
    slide = Image.new("L", SIZE, 60)
    slide.paste(page_of(PROSE), (150, 300))
    assert flatten_sheet(slide, EM)[0].size == pytest.approx((1100, 420), abs=20)
    write(slide, ["Notes on the harvest"], (150, 100), grey=255)
    assert flatten_sheet(slide, EM) is None


def test_projection_composes_and_inverts_as_a_matrix_does():
    to_photo = compose(rotation(90, 0, 0), Projection(TO_PHOTO.tolist()))
    corner = (420, -1100) * 2
    assert transform(corner, to_photo) == pytest.approx((1230, 680) * 2)
    assert transform((1230, 680) * 2, invert(to_photo)) == pytest.approx(corner)
