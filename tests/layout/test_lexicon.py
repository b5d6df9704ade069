"""Prose, tables and Markdown go by the same words and markers, in every language of the lexicon."""

import pytest

from oatmill.export.markdown import write_markdown
from oatmill.model import Section
from tests.layout.tables.drawn import STOCK, across, found, grid, rows, text
from tests.layout.typeset import finished, line, lines, texts

XS = [100, 260, 330]


@pytest.mark.parametrize(
    "caption", ["Table 3: Stock", "Abb. 3: Lager", "Figuur 3: Voorraad", "Gráfico 3: Almacén"]
)
def test_caption_is_one_in_prose_and_within_a_table_s_frame(caption):
    assert texts(finished(line(caption)), "caption") == [caption]
    frame = grid([100, 400], [80, 180]) + grid([*XS, 400], [100, 120, 140, 160, 180])
    assert found(frame + text(caption, 104, 94) + rows(STOCK, XS)) == [STOCK]


def test_row_that_is_labelled_like_a_caption_stays_in_its_table():
    table = [["Sample", "Day", "Count"], *([f"Plate {n}", str(n), str(7 * n)] for n in range(1, 5))]
    assert found(rows(table, XS, head="B")) == [table]


@pytest.mark.parametrize("bullet", "•◇▸➔⮚➣❑")
def test_every_bullet_makes_a_list_in_markdown(bullet):
    elements = finished(lines([f"{bullet} Oats", f"{bullet} Rye"]))
    assert "".join(write_markdown([Section(1, elements)])) == "- Oats\n- Rye\n"


@pytest.mark.parametrize(
    ("first", "second", "is_one"),
    [
        ("Ministry of", "Finance", True),
        ("Ministère des", "Finances", True),
        ("Ministerium der", "Finanzen", True),
        ("Ministry staff", "Finance", False),
    ],
)
def test_label_that_ends_in_a_connective_goes_on_in_the_next_line(first, second, is_one):
    table = [
        ["Body", "Staff", "Sites"],
        ["Customs", "40", "3"],
        [first, "25", "2"],
        [second],
        ["Harbour", "12", "1"],
    ]
    (result,) = found(across([100, 117, 170], 100, 400) + rows(table, XS, y=112, pitch=13, head="B"))
    assert ([f"{first} {second}", "25", "2"] in result) == is_one
