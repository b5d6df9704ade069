import pytest

from oatmill import extract
from tests.docx import docx, paragraph, row, table
from tests.layout.fields.found import as_pairs


def pairs_in(*blocks):
    return as_pairs(extract(docx(*blocks), exports="fields").fields)


def test_paragraphs_hold_labels_values_and_boxes():
    texts = ["Date:\t3 May 2031\tPlace:\tLeeds", "Ship to:", "Ada Thorne", "14 Weir Lane", "☒ Oats ☐ Rye"]
    assert pairs_in(*map(paragraph, texts)) == [
        ("Date:", "3 May 2031"),
        ("Place:", "Leeds"),
        ("Ship to:", "Ada Thorne\n14 Weir Lane"),
        ("Oats", True),
        ("Rye", False),
    ]


def test_sentence_that_ends_in_a_colon_is_no_label():
    texts = [
        "The miller made the following remark about the year's harvest:",
        "It was wet, and it came late.",
    ]
    assert pairs_in(*map(paragraph, texts)) == []


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("Clerk,Ada Thorne|Town,Leeds|Terms,Cash", "Clerk,Ada Thorne|Town,Leeds|Terms,Cash"),
        (
            "Clerk,Ada,Sent,3.5.2031|Order,K-40721,Town,Leeds",
            "Clerk,Ada|Sent,3.5.2031|Order,K-40721|Town,Leeds",
        ),
        ("Order,Sent,Sum|40721,3.5.2031,12.50", "Order,40721|Sent,3.5.2031|Sum,12.50"),
        ("Item,Count,Sum|Oats,3,4.50|Rye,4,5.50|,Total,10.00", "Total,10.00"),
    ],
)
def test_table_gives_the_pairs_that_it_holds(cells, expected):
    found = pairs_in(table(*[row(*line.split(",")) for line in cells.split("|")]))
    assert found == [tuple(pair.split(",")) for pair in expected.split("|")]
