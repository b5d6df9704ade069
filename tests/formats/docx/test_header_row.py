import pytest

from tests.docx import cell, paragraph, row, run, table
from tests.formats.docx.reading import elements

STYLED = '<w:tblPr><w:tblLook w:firstRow="1"/></w:tblPr>'
WORDS, FIGURES = [row("Anna", "Leeds"), row("Ben", "York")], [row("Rye", "48"), row("Spelt", "7.5")]


def bold(text):
    return cell(paragraph(run(text, "<w:b/>")))


def shaded(text):
    return cell(text, '<w:shd w:val="clear" w:fill="DDDDDD"/>')


CASES = {
    "bold": ([row(bold("Name"), bold("Town")), *WORDS], True),
    "shaded": ([row(shaded("Name"), shaded("Town")), *WORDS], True),
    "a name over figures": ([row("Grain", "Sacks"), *FIGURES], True),
    "a year over figures": ([row("Grain", "2024"), *FIGURES], True),
    "styled words": ([STYLED, row("Name", "Town"), *WORDS], True),
    "plain words": ([row("Cleo", "Hull"), *WORDS], False),
    "a bold first column": ([row(bold("Name"), "Anna"), row(bold("Town"), "Leeds")], False),
    "figures": ([row("Oats", "12"), *FIGURES], False),
    "styled figures": ([STYLED, row("Oats", "12"), *FIGURES], False),
    "styled fields": ([STYLED, row("Name:", "Anna"), row("Town:", "Leeds")], False),
}


@pytest.mark.parametrize(("rows", "is_header"), CASES.values(), ids=CASES)
def test_unmarked_first_row_is_a_header_only_if_it_is_unlike_the_rest(rows, is_header):
    (found,) = elements(table(*rows))
    assert {one.row for one in found.cells if one.header} == ({0} if is_header else set())
