import pytest

from oatmill.layout.document.captions import name_tables
from tests.elements import element, table


def captions(*texts):
    """A text of None is a table."""
    elements = [element(text, "caption") if text else table([["a", "b"]]) for text in texts]
    name_tables(elements)
    return [one.caption for one in elements if one.cells]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Table 1: Oats", None, "Table 2: Rye", None], ["Table 1: Oats", "Table 2: Rye"]),
        ([None, "Table 1: Oats", None, "Table 2: Rye"], ["Table 1: Oats", "Table 2: Rye"]),
        (["Figure 1: The mill", None], [""]),
    ],
)
def test_caption_goes_to_its_own_table(texts, expected):
    assert captions(*texts) == expected


@pytest.mark.parametrize(("top", "expected"), [(210, ["Table 1: Oats", ""]), (280, ["", "Table 1: Oats"])])
def test_caption_between_two_tables_goes_to_the_nearer(top, expected):
    above, below = table([["a", "b"]]), table([["c", "d"]])
    above.box, below.box = (100, 100, 500, 100), (100, 300, 500, 100)
    name_tables([above, element("Table 1: Oats", "caption", box=(100, top, 300, 10)), below])
    assert [above.caption, below.caption] == expected


@pytest.mark.parametrize(
    ("text", "is_caption"), [("Table 1. Oats", True), ("Table 1 shows the oats.", False)]
)
def test_paragraph_is_a_caption_only_if_it_is_worded_as_one(text, is_caption):
    named = table([["a", "b"]])
    name_tables([element(text), element("In thousands"), named])
    assert named.caption == text * is_caption
