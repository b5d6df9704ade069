import pytest
from PIL import Image, ImageFilter

from oatmill import extract
from oatmill.ocr.skew import find_lines
from tests.pdfs import PROSE, content_pdf, image_pdf, picture_of, scan_pdf, show, show_lines, text_pdf
from tests.records import blocks_of, words_of


@pytest.mark.parametrize("degrees", [-7, -2.2, 0, 0.8, 4.5])
@pytest.mark.parametrize("sideways", [False, True])
def test_skew_is_found(degrees, sideways):
    page = picture_of(text_pdf([PROSE * 4]), dpi=100)
    turned = page.rotate(-degrees - 90 * sideways, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    assert find_lines(turned) == (sideways, pytest.approx(degrees, abs=0.25))


@pytest.mark.parametrize(
    ("degrees", "corner"),
    [(0, (118, 80)), (4, (157, 59)), (90, (906, 118)), (180, (848, 906)), (270, (80, 848))],
)
def test_scan_is_read_however_it_lies_and_boxes_map_back(degrees, corner):
    result = extract(scan_pdf(degrees=degrees), blocks="word")
    assert words_of(result) == " ".join(PROSE)
    first = blocks_of(result)[0]
    assert (first["box"]["x"], first["box"]["y"]) == pytest.approx(corner, abs=6)
    assert (first["text"], first["score"] > 0.8) == ("The", True)


@pytest.mark.parametrize(
    ("size", "scale"), [(4, 1), (12, 0.3), (12, 6)], ids=["small print", "tiny page", "huge page"]
)
def test_resolution_follows_the_size_of_the_print(size, scale):
    picture = picture_of(content_pdf(show_lines(PROSE * 2, size=size)), dpi=3000 // size)
    cut = picture.crop((0, 0, min(picture.width, 2100), min(picture.height, 1400)))
    assert words_of(extract(image_pdf(cut, dpi=3000 / size / scale))) == " ".join(PROSE * 2)


def test_lone_word_is_read():
    assert words_of(extract(image_pdf(picture_of(content_pdf(show("Appendix", 270, 400)))))) == "Appendix"


def test_language_is_used():
    line = "Le meunier a pesé l'avoine déjà livrée à côté du château."
    assert words_of(extract(scan_pdf([line]), ocr_language="fra")) == line


def test_low_confidence_is_a_warning():
    blurred = picture_of(text_pdf()).filter(ImageFilter.GaussianBlur(4.2))
    result = extract(image_pdf(blurred))
    assert (result.status, result.pages[0].confidence < 0.75) == ("done", True)
    assert result.warnings[0].startswith("Page 1: OCR ")


@pytest.mark.parametrize("degrees", [-0.25, 0, 0.15])
def test_slight_skew_is_found(degrees):
    page = picture_of(text_pdf([PROSE * 4])).rotate(-degrees, Image.Resampling.BICUBIC, fillcolor=255)
    assert find_lines(page) == (False, pytest.approx(degrees, abs=0.06))
