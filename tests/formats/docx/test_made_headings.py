import pytest

import oatmill
from tests.docx import docx, paragraph, run, style

TEXT = paragraph("The miller weighed the oats before the morning delivery, and wrote each figure down.")
BOLD = "<w:b/>"


def headings(*blocks, **parts):
    markdown = oatmill.extract(docx(*blocks, **parts), exports=["markdown"]).markdown()
    return [line for line in markdown.splitlines() if line.startswith("#")]


@pytest.mark.parametrize(
    ("text", "look"),
    [("Weighing", BOLD), ("WEIGHING", ""), ("Weighing", "<w:caps/>"), ("Weighing", '<w:sz w:val="28"/>')],
)
def test_bold_capitals_or_size_make_a_heading(text, look):
    assert headings(paragraph(run(text, look)), TEXT) == [f"# {text}"]


@pytest.mark.parametrize(
    "text", ["Never leave the mill unlocked at night.", "Total: $40.00", "Name: Ada Miller", "Dear Ada,"]
)
def test_a_bold_sentence_total_field_or_greeting_is_no_heading(text):
    assert headings(paragraph(run(text, BOLD)), TEXT) == []


def test_a_paragraph_that_is_only_partly_bold_is_no_heading():
    assert headings(paragraph(run("Weighing", BOLD), run(" the oats")), TEXT) == []


def test_a_bold_address_is_no_series_of_headings():
    assert (
        headings(*(paragraph(run(text, BOLD)) for text in ("Ada Miller", "Mill Lane", "Oatford")), TEXT) == []
    )


def test_levels_follow_numbers_below_the_styled_heading_above():
    made = [
        block for text in ("1. Oats", "1.1 Sacks", "2. Rye") for block in (paragraph(run(text, BOLD)), TEXT)
    ]
    found = headings(paragraph("Grain", style="H"), *made, styles=style("H", "heading 1"))
    assert found == ["# Grain", "## 1. Oats", "### 1.1 Sacks", "## 2. Rye"]
