"""No block is checked against the schema at run time, so these show that none can break it."""

import json

import oatschema
from hypothesis import given
from hypothesis import strategies as st

from oatmill.export.blocks import encode_blocks
from oatmill.geometry import to_box
from oatmill.limits import MAX_BLOCK_CHARS, MAX_PAGES

numbers = st.floats() | st.floats(-2000, 2000)
boxes = st.builds(to_box, st.tuples(*[numbers] * 4), st.tuples(*[numbers] * 6))
texts = st.text(min_size=1) | st.builds(
    lambda text, count: text * count,
    st.text(min_size=1, max_size=3),
    st.integers(MAX_BLOCK_CHARS - 1, MAX_BLOCK_CHARS + 1),
)


def faults(page_number, blocks):
    lines, boxed, plain = encode_blocks(page_number, blocks)
    record = {"unit": "per_mille", "blocks": [json.loads(line) for line in lines.split(b"\n")[:-1]]}
    assert len({block["id"] for block in record["blocks"]}) == boxed + plain
    assert "".join(block["text"] for block in record["blocks"]) == "".join(block[0] for block in blocks)
    return list(oatschema.iter_errors(record, "document-extraction", "0.8.0"))


@given(st.integers(1, MAX_PAGES), st.lists(st.tuples(texts, st.none() | boxes, st.none() | st.floats(0, 1))))
def test_any_text_in_any_place_makes_a_valid_block(page_number, blocks):
    assert faults(page_number, blocks) == []


def test_the_schema_refuses_a_box_that_was_not_clamped():
    assert faults(1, [("text", (0, 0, 1001, 1), None)])


def test_a_page_has_the_same_ids_whatever_pages_came_before():
    page, known = [(text, (1, 2, 3, 4), None) for text in ("Total", "0", "0")], {}
    encode_blocks(1, page, known)
    assert encode_blocks(2, page, known) == encode_blocks(2, page)


def test_the_texts_of_a_long_document_are_not_all_remembered():
    known = {}
    for page in range(30):
        encode_blocks(1, [(f"{page}.{row}", None, None) for row in range(1000)], known)
    assert 1000 <= len(known) <= 11_000
