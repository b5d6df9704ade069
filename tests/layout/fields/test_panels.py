"""Fields on pages of panels, tiles and boxes that stand side by side."""

import pytest

from oatmill.layout.fields import find_fields
from tests.layout.fields.found import as_pairs
from tests.layout.tables.placed import boxed, placed
from tests.layout.typeset import line, lines, sheet_of


def pairs(words, rulings=()):
    return dict(as_pairs(find_fields(sheet_of(words, rulings=list(rulings)), [])))


@pytest.mark.parametrize(("size", "found"), [(24, {"Gross margin": "61.4%"}), (10, {})])
def test_a_key_figure_is_named_by_the_caption_under_it(size, found):
    assert pairs(line("61.4%", 72, 124 - size, size, bold=True) + line("Gross margin", 72, 128)) == found


@pytest.mark.parametrize(("y", "is_found"), [(118, True), (114, False)])
def test_a_figure_of_another_panel_does_not_make_a_row_of_a_field(y, is_found):
    words = placed(
        [["Old balance", "$12.00"], ["Credit limit", "$85.00"], ["New balance", "$40.00"]], (72, 200)
    )
    assert ("Credit limit" in pairs(words + line("$64", 300, y))) == is_found


def test_a_large_sum_belongs_to_the_label_that_it_hangs_from():
    words = placed([["Net", "77.65"], ["Tax", "7.77"]], (300, 500), pitch=18) + line("Balance due", 300, 136)
    assert pairs(words + line("$85.42", 471, 135, 18, bold=True))["Balance due"] == "$85.42"


def test_the_lines_of_two_addresses_are_not_paired_across():
    words = line("BILL TO", 72, 100, bold=True) + lines(
        ["Ada Miller", "Hill Bakery Trust", "7 Quail Run"], 72, 113
    )
    words += line("SHIP TO", 200, 100, bold=True) + lines(
        ["Mill grounds", "140 Heron Way", "Oatford, NC 27001"], 200, 113
    )
    assert pairs(words)["SHIP TO"].split("\n") == ["Mill grounds", "140 Heron Way", "Oatford, NC 27001"]


def test_one_ruled_row_under_its_headers_is_a_row_of_fields():
    words = placed(
        [["CLERK", "SHIP VIA", "DELIVERY"], ["Ada Miller", "River barge", "At the mill"]],
        (76, 204, 334),
        pitch=28,
        bold_rows=1,
    )
    assert pairs(words, boxed([72, 200, 330, 460], [92, 119, 146]))["SHIP VIA"] == "River barge"
