import pytest

from oatmill import OatmillError, extract
from tests.fonts import remapped_pdf
from tests.pdfs import PROSE, content_pdf, show, show_lines, text_pdf
from tests.records import words_of

LINES = [*PROSE[:2], "The balance is -126.75 after 48 days, or 15% of 2,340.", PROSE[2]]


def readings(result):
    return [(found.native, found.ocr) for found in result.metadata.disagreements]


def test_wrong_digit_map_is_found_and_the_native_text_stands():
    result = extract(remapped_pdf(LINES, {"8": "3"}), verify=True)
    (found,) = result.metadata.disagreements
    assert (found.page_number, found.native, found.ocr) == (1, "43", "48")
    assert found.box == pytest.approx((372, 118, 22, 15), abs=12)
    assert ("after 43 days" in words_of(result), result.pages[0].method, result.status) == (
        True,
        "native",
        "done",
    )
    assert result.warnings == [
        "Page 1: OCR reads a number or sign otherwise; see disagreements in the metadata."
    ]


@pytest.mark.parametrize(
    ("claims", "expected"), [({"-": " "}, ("126.75", "-126.75")), ({"4": "k"}, ("k8", "48"))]
)
def test_lost_minus_or_digit_is_found(claims, expected):
    assert readings(extract(remapped_pdf(LINES, claims), verify=True))[0] == expected


def test_minus_that_is_drawn_as_a_shape_is_found_on_a_turned_page():
    pdf = content_pdf(show_lines(PROSE) + show("126.75", 200, 600) + "193 603.3 6 .9 re f", Rotate=90)
    ((native, ocr),) = readings(extract(pdf, verify=True))
    assert (native, ocr[1:]) == ("126.75", "126.75")


def test_sound_numbers_beside_lines_and_on_dark_bands_raise_nothing():
    leader = "100 603.3 99 .9 re f" + show("126.75", 200, 600)
    band = "72 550 200 20 re f 1 g" + show("Total 9,417.90", 80, 556)
    result = extract(content_pdf(show_lines(LINES) + leader + band), verify=True)
    assert (readings(result), result.warnings, "tesseract" in result.metadata.tool_version) == ([], [], True)


def test_verify_without_tesseract_is_an_error(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(OatmillError) as caught:
        extract(text_pdf(), verify=True)
    assert caught.value.code == "ocr_unavailable"


def test_page_that_cannot_be_checked_keeps_its_text():
    result = extract(
        content_pdf(show("Total 48"), MediaBox=[0, 0, 612, 792], CropBox=[700, 0, 800, 9]), verify=True
    )
    assert (result.pages[0].method, result.status) == ("native", "done")
    assert "not checked with OCR" in result.warnings[-1]
