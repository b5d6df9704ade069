import pytest

import oatmill
from tests.pdfs import content_pdf, show

ROWS = [
    ["Oats", "12", "7", "31"],
    ["Barley", "15", "9", "28"],
    ["Rye", "11", "4", "19"],
    ["Spelt", "8", "2", "5"],
]
HEADER = ["Grain", "Sacks in store", "Sacks sold", "Days kept"]
XS, YS = (100, 180, 215, 250, 285), (700, 620, 600, 580, 560, 540)


def turned(text, x, y, way=1):
    return f" q 0 {way} {-way} 0 {x} {y} cm {show(text, 0, 0, 9)} Q "


def grid(header):
    rulings = [f"{x} {YS[0]} m {x} {YS[-1]} l S " for x in XS] + [
        f"{XS[0]} {y} m {XS[-1]} {y} l S " for y in YS
    ]
    cells = [
        show(text, x + 8, y + 6, 9)
        for row, y in zip(ROWS, YS[2:], strict=True)
        for text, x in zip(row, XS, strict=False)
    ]
    return content_pdf("".join([*rulings, show("Grain", 108, 626, 9), header, *cells]))


@pytest.mark.parametrize(("way", "y"), [(1, 625), (-1, 695)])
def test_turned_headers_head_their_columns(way, y):
    pdf = grid("".join(turned(text, x + 18, y, way) for text, x in zip(HEADER[1:], XS[1:], strict=False)))
    result = oatmill.extract(pdf, exports=["markdown", "oats", "textract"], blocks="word")
    assert [(table.header, table.rows) for table in result.tables] == [(HEADER, ROWS)]
    assert result.markdown().count("Sacks in store") == 1


def test_turned_label_beside_a_grid_stays_outside_it():
    header = "".join(show(text, x + 5, 626, 9) for text, x in zip("ABC", XS[1:], strict=False))
    result = oatmill.extract(grid(header + turned("Stock in May", 90, 560) + turned("Checked", 300, 560)))
    assert [table.header for table in result.tables] == [["Grain", "A", "B", "C"]]
    assert "Stock in May" in result.markdown()
