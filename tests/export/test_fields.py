import hashlib
import json

import pytest

from oatmill import Field, OatmillError, extract
from oatmill.engine.packing import pack
from oatmill.model import Element, Line, Method, PageContent, PageReport, PageSummary, ReadSettings, Reason
from tests.docx import docx, paragraph
from tests.pdfs import content_pdf, scan_pdf, show, text_pdf

TWO_PAGES = content_pdf(show("Town: Leeds"), show("Sacks: 12"))


def test_export_has_the_hash_and_each_field_with_its_page_and_boxes():
    found = json.loads(extract(TWO_PAGES, exports="fields").export("fields")[".fields.json"])
    assert found["sha256"] == hashlib.sha256(TWO_PAGES).hexdigest()
    assert found["fields"][0] == {
        "key": "Town:",
        "value": "Leeds",
        "checked": None,
        "page_number": 1,
        "key_box": pytest.approx([117, 78, 53, 15], abs=2),
        "value_box": pytest.approx([177, 78, 53, 15], abs=2),
        "confidence": pytest.approx(0.85, abs=0.15),
    }
    assert [field["page_number"] for field in found["fields"]] == [1, 2]


def test_result_has_the_fields_of_the_chosen_pages():
    (field,) = extract(TWO_PAGES, exports="fields", pages="2").fields
    assert (type(field), field.key, field.value) == (Field, "Sacks:", "12")


def test_prose_gives_an_empty_list():
    assert json.loads(extract(text_pdf(), exports="fields").export("fields")[".fields.json"])["fields"] == []


def test_docx_has_no_boxes():
    (field,) = extract(docx(paragraph("Town: Leeds")), exports="fields").fields
    assert (field.key, field.value, field.key_box, field.value_box) == ("Town:", "Leeds", None, None)


def test_scan_has_fields():
    fields = extract(scan_pdf(["Invoice number: 40721", "Town: Leeds"]), exports="fields").fields
    assert [(field.key, field.value) for field in fields] == [
        ("Invoice number:", "40721"),
        ("Town:", "Leeds"),
    ]


def test_fields_are_refused_unless_they_were_asked_for():
    with pytest.raises(OatmillError, match="fields"):
        _ = extract(TWO_PAGES).fields


@pytest.mark.parametrize("is_asked", [False, True])
def test_page_is_searched_only_on_request(is_asked):
    summary = PageSummary(PageReport(1, Method.NATIVE, Reason.DOCX))
    content = PageContent(summary, elements=[Element("paragraph", 1, lines=[Line("Town: Leeds")])])
    assert (b"Leeds" in pack(content, ReadSettings(fields=is_asked)).fields) == is_asked


def test_other_exports_are_the_same_beside_fields():
    assert extract(TWO_PAGES, exports="fields,document").export("document") == extract(TWO_PAGES).export(
        "document"
    )
