"""Text that only passes for a scan's layer, and type that is too small to see."""

import pytest
from PIL import Image

from oatmill import extract
from tests.formats.pdf.test_hidden import (
    DROPPED,
    FULL_PAGE,
    HEAD,
    KEPT,
    SECRET,
    WARNED,
    page_of,
    page_with,
    read,
    scan_with,
)
from tests.pdfs import PROSE, content_pdf, show, show_lines
from tests.records import words_of

BLANK = Image.new("L", (850, 1100), 255)
OLD = show_lines(PROSE * 3, y=400)


@pytest.mark.parametrize(
    "unseen", [OLD + FULL_PAGE, f"{FULL_PAGE} q 3 Tr {OLD} Q"], ids=["under", "invisible"]
)
def test_text_with_no_print_at_its_place_is_hidden_on_a_page_with_text_of_its_own(unseen):
    assert read(page_of(unseen + show(HEAD, y=600), BLANK)) == WARNED


def test_layer_stays_whole_on_a_scan_that_was_typed_on():
    layer = show_lines(PROSE) + show("speck", y=200)
    result = extract(scan_with(f"{FULL_PAGE} q 3 Tr {layer} Q" + show(HEAD, 200, 400)), use_ocr=False)
    assert (words_of(result), result.warnings) == (" ".join([*PROSE, HEAD, "speck"]), [])


def test_few_words_under_a_scan_of_others_are_left_out():
    result = extract(scan_with(show(SECRET, y=400) + FULL_PAGE))
    assert words_of(result) == " ".join(PROSE)


def test_long_text_under_a_blank_picture_fails_the_check_of_a_layer():
    assert "layer is poor" in str(extract(page_of(OLD + FULL_PAGE, BLANK)).warnings)


@pytest.mark.parametrize(
    ("content", "keys", "expected"),
    [
        (show(SECRET, y=600, size=1), {}, WARNED),
        ("0.01 0 0 0.01 72 600 cm" + show(SECRET, 0, 0), {}, WARNED),
        (show("DR", y=600, size=1), {}, DROPPED),
        (show(SECRET, y=600, size=2), {}, KEPT),
        ("12 0 0 12 72 600 cm" + show(SECRET, 0, 0, size=1), {}, KEPT),
        (show(SECRET, y=600, size=1), {"UserUnit": 5}, KEPT),
    ],
    ids=["tiny", "scaled down", "code", "small", "scaled up", "large units"],
)
def test_type_of_one_point_is_left_out(content, keys, expected):
    assert read(page_with(content, **keys)) == expected


def test_page_that_is_all_tiny_is_a_miniature():
    assert read(content_pdf(show(SECRET, size=0.8))) == (SECRET, False)
