import hashlib

import pytest
from dorsal_adapters.registry import get_adapter
from hypothesis import given, settings
from hypothesis import strategies as st

from oatmill import OatmillError, extract
from tests.pdfs import PROSE, content_pdf, join_pdfs, scan_pdf, show, text_pdf
from tests.records import blocks_of, checked_blocks, texts_of

A4 = [0, 0, 595.28, 841.89]


def test_record_of_one_run():
    (record,) = extract(content_pdf(show("Total"), MediaBox=A4)).records()
    assert record == {
        "extraction_type": "boxes",
        "unit": "per_mille",
        "page_width": 595,
        "page_height": 841,
        "attributes": {"chunk_type": "page_range", "start_page": 1, "end_page": 1},
        "blocks": [
            {
                "id": f"p1-{hashlib.sha256(b'Total').hexdigest()[:12]}-1",
                "block_type": "box",
                "text": "Total",
                "page_number": 1,
                "box": pytest.approx({"x": 121, "y": 134, "width": 43, "height": 10}, abs=2),
            }
        ],
    }


def test_run_keeps_its_edge_spaces_and_the_one_after_it():
    pdf = content_pdf(show(" net ") + show("gross", x=200) + show("tare", x=300) + show("   ", y=600))
    assert texts_of(extract(pdf)) == [" net ", "gross ", "tare"]


def test_equal_texts_are_counted_on_each_page():
    ids = [block["id"] for block in blocks_of(extract(text_pdf([["same", "same"], ["same"]])))]
    assert [(name[:2], name[-1]) for name in ids] == [("p1", "1"), ("p1", "2"), ("p2", "1")]


def test_differing_page_sizes_are_listed():
    (record,) = extract(
        join_pdfs(text_pdf(), content_pdf(show("x"), MediaBox=[0, 0, 300, 792]), text_pdf())
    ).records()
    assert record["page_width"] == [{"value": 612, "pages": [1, 3]}, {"value": 300, "pages": [2]}]
    assert record["page_height"] == 792


def test_page_without_area_is_clamped_or_refused():
    pdf = join_pdfs(text_pdf(), content_pdf(show("Hidden"), CropBox=[700, 900, 800, 1000]))
    result = extract(pdf)
    assert texts_of(result)[-1] == "Hidden"
    assert result.records()[0]["page_width"] == [{"value": 612, "pages": [1]}]
    assert "Page 2: its size is zero" in result.warnings[0]
    with pytest.raises(OatmillError) as caught:
        extract(pdf, strict=True)
    assert caught.value.code == "invalid_page_size"


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (lambda: content_pdf(""), "boxes"),
        (scan_pdf, "text"),
        (lambda: join_pdfs(text_pdf(), scan_pdf()), "mixed"),
    ],
)
def test_extraction_type_follows_the_blocks(make, kind):
    (record,) = extract(make()).records()
    assert record["extraction_type"] == kind


def test_scanned_page_is_one_block_with_a_score():
    (block,) = blocks_of(extract(scan_pdf()))
    assert (block["block_type"], block["text"].split()) == ("text", " ".join(PROSE).split())
    assert "box" not in block
    assert block["score"] > 0.9


def test_long_text_is_split_between_words_and_loses_nothing():
    text = " ".join(f"w{number:04}" for number in range(1500))
    pieces = texts_of(extract(content_pdf(show(text, size=1), MediaBox=[0, 0, 9000, 792])))
    assert "".join(pieces) == text
    assert [piece[-1] for piece in pieces] == [" ", " ", "9"]


def test_record_is_split_between_pages_where_it_can_be():
    records = extract(text_pdf([PROSE] * 3), max_blocks=9).records()
    ranges = [(r["attributes"]["start_page"], r["attributes"]["end_page"], len(r["blocks"])) for r in records]
    assert ranges == [(1, 2, 8), (3, 3, 4)]


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.sampled_from(["oat", "rye", "a, b"]), max_size=7), min_size=1, max_size=4),
    st.integers(1, 9),
)
def test_ids_are_the_same_under_any_split(pages, max_blocks):
    pdf = text_pdf(pages)
    records = extract(pdf, max_blocks=max_blocks).records()
    assert all(len(record["blocks"]) <= max_blocks for record in records)
    blocks = checked_blocks(records)
    assert blocks == blocks_of(extract(pdf))
    assert len({block["id"] for block in blocks}) == sum(map(len, pages))


def exported(record):
    # The adapters validate through all of Dorsal; `blocks_of` does it with the schema alone.
    return {
        form: get_adapter("open/document-extraction", form).export(record, validate=False)
        for form in ("txt", "md", "tsv", "hocr", "html")
    }


def test_adapters_export_a_mixed_record():
    (record,) = extract(join_pdfs(text_pdf([["Native words"]]), scan_pdf())).records()
    for output in exported(record).values():
        assert "Native words" in output
        assert "The miller weighed" in output


def test_samples_give_valid_records_that_adapters_export(shared_data):
    for path in sorted((shared_data / "samples").glob("*.pdf")):
        result = extract(path, password="openpassword", exports="oats")
        if blocks_of(result):
            assert all(exported(result.records()[0]).values()), path.name
