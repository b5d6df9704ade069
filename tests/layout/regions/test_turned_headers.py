"""Turned headers over columns that have no rulings at their sides."""

import oatmill
from tests.layout.tables.drawn import PAGE_HEIGHT, across, rows, text
from tests.pdfs import content_pdf

XS = (72, 200, 260, 320)
BODY = [
    ["Oats", "12", "14", "16"],
    ["Rye", "22", "24", "26"],
    ["Bran", "32", "34", "36"],
    ["Peas", "1", "2", "3"],
]


def turned(words, x, foot):
    return f"BT /F 10 Tf 0 1 -1 0 {x} {PAGE_HEIGHT - foot} Tm ({words}) Tj ET\n"


def markdown(content):
    return oatmill.extract(content_pdf(content), exports="markdown", use_ocr=False).markdown()


def test_turned_headers_head_their_columns_with_the_upright_one_beside_them():
    headers = turned("Spring", 214, 160) + turned("Summer", 274, 160) + turned("Late", 328, 160)
    content = text("Crop", 76, 130) + headers + turned("autumn", 339, 160) + across([165], 72, 360)
    assert markdown(content + rows(BODY, XS, 180)).startswith("| Crop | Spring | Summer | Late autumn |\n")


def test_turned_labels_far_above_a_table_are_not_its_header():
    labels = turned("Spring", 214, 100) + turned("Summer", 274, 100) + turned("Autumn", 334, 100)
    (line,) = [line for line in markdown(labels + rows(BODY, XS, 180)).splitlines() if "Spring" in line]
    assert "|" not in line
