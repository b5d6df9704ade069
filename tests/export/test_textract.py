"""The reply is held to botocore's model of it, and read by the clients that Textract's users have."""

import json
import uuid

import pytest
import trp
from botocore.loaders import Loader
from botocore.model import ServiceModel
from botocore.validate import ParamValidator
from textractor.entities.document import Document
from trp.trp2 import TDocumentSchema

import oatmill
from oatmill.export.textract.page import page_blocks
from oatmill.model import Field, Section
from tests.docx import cell, docx, paragraph, row, table
from tests.elements import element
from tests.layout.tables.drawn import STOCK, across, down, grid, lines, rows, text
from tests.pdfs import content_pdf, scan_pdf

XS = [100, 260, 330, 400]
PDF = content_pdf(
    text("Delivery note", 100, 90, "B", 20)
    + lines(["Customer: Anna Miller", "Order number: 4711"], 100, 130, leading=18)
    + text("Table 1: Stock", 100, 210)
    + grid(XS, [220, 240, 260, 280, 300])
    + rows(STOCK, XS, y=234, head="B")
    + across([320], 100, 400)
    + down([100, 330, 400], 300, 320)
    + rows([["Total", "", "67"]], XS, y=314)
    + lines(["• Keep the panels dry", "• Count the hinges"], 100, 370, leading=16),
    "",
    text("Signed for at the mill.", 100, 100),
)
DOCX = docx(
    paragraph("Delivery note", style="Heading1"),
    paragraph("Customer: Anna Miller"),
    paragraph("Order number: 4711"),
    paragraph("☒ Paid"),
    paragraph("☐ Collected"),
    table(*(row(*cells) for cells in STOCK), row(cell("Total", '<w:gridSpan w:val="2"/>'), "67")),
)
ROWS = [*STOCK[1:], ["Total", "", "67"]]
either = pytest.mark.parametrize("source", [PDF, DOCX], ids=["pdf", "docx"])


def written(source, **options):
    return oatmill.extract(source, exports="textract", **options).export("textract")[".textract.json"]


def reply_to(source, **options):
    return json.loads(written(source, **options))


def of_kind(reply, kind):
    return [block for block in reply["Blocks"] if block["BlockType"] == kind]


def breaches(value, shape):
    """Yield what botocore's validator passes over: values outside an enum, or above a maximum."""
    if shape.type_name == "structure":
        for name, member in value.items():
            yield from breaches(member, shape.members[name])
    elif shape.type_name == "list":
        for member in value:
            yield from breaches(member, shape.member)
    elif value not in (getattr(shape, "enum", None) or [value]) or (
        shape.type_name != "string" and value > shape.metadata.get("max", value)
    ):
        yield value


@either
def test_reply_fits_botocore_s_model(source):
    model = ServiceModel(Loader().load_service_model("textract", "service-2"))
    shape, reply = model.operation_model("AnalyzeDocument").output_shape, reply_to(source)
    assert ParamValidator().validate(reply, shape).generate_report() == ""
    assert list(breaches(reply, shape)) == []
    assert list(breaches({"Blocks": [{"BlockType": "NOTE", "Confidence": 101}]}, shape)) == ["NOTE", 101]


@either
def test_ids_are_stable_and_unique_and_all_but_pages_are_referred_to(source):
    assert written(source) == written(source)
    blocks = reply_to(source)["Blocks"]
    assert len({uuid.UUID(block["Id"]) for block in blocks}) == len(blocks)
    referred = {id for block in blocks for link in block.get("Relationships", []) for id in link["Ids"]}
    assert referred == {block["Id"] for block in blocks if block["BlockType"] != "PAGE"}
    assert all(
        0 <= at <= 1 for block in blocks for point in block["Geometry"]["Polygon"] for at in point.values()
    )


@either
def test_textractor_gives_text_frames_and_key_values(source):
    document = Document.open(reply_to(source))
    assert document.text.startswith("Delivery note")
    frame = document.tables[0].to_pandas(use_columns=True)
    assert (list(frame.columns.str.strip()), [[text.strip() for text in row] for row in frame.values]) == (
        STOCK[0],
        ROWS,
    )
    pairs = {pair.key.text.rstrip(":"): pair.value.get_text().strip() for pair in document.key_values}
    assert pairs.items() >= {"Customer": "Anna Miller", "Order number": "4711"}.items()


@either
def test_response_parser_gives_lines_tables_and_fields(source):
    reply = reply_to(source)
    page = trp.Document(reply).pages[0]
    assert page.lines[0].text == "Delivery note"
    (found,) = page.tables
    assert found.get_header_field_names() == [STOCK[0]]
    assert [[one.text.strip() for one in row.cells] for row in found.rows_without_header] == ROWS
    assert [(one.text.strip(), one.rowIndex, one.columnSpan) for one in found.merged_cells] == [
        ("Total", 5, 2)
    ]
    assert page.form.searchFieldsByKey("Customer")[0].value.text == "Anna Miller"
    assert len(TDocumentSchema().load(reply).pages) == reply["DocumentMetadata"]["Pages"]


def test_both_clients_give_the_check_boxes():
    reply = reply_to(DOCX)
    assert {box.key.text: box.is_selected() for box in Document.open(reply).checkboxes} == {
        "Paid": True,
        "Collected": False,
    }
    form = trp.Document(reply).pages[0].form
    assert [form.getFieldByKey(key).value.text for key in ("Paid", "Collected")] == [
        "SELECTED",
        "NOT_SELECTED",
    ]


def test_page_has_its_layout_and_its_words_where_they_are_printed():
    reply = reply_to(PDF)
    kinds = [block["BlockType"] for block in reply["Blocks"] if block["BlockType"].startswith("LAYOUT")]
    assert (kinds[0], kinds[-5:-1]) == (
        "LAYOUT_TITLE",
        ["LAYOUT_TABLE", "LAYOUT_LIST", "LAYOUT_TEXT", "LAYOUT_TEXT"],
    )
    box = of_kind(reply, "WORD")[0]["Geometry"]["BoundingBox"]
    assert (box["Left"], box["Top"]) == pytest.approx((100 / 612, 74 / 792), abs=0.002)
    assert Document.open(reply).tables[0].title.text == "Table 1: Stock"


def test_chosen_pages_keep_their_numbers_and_a_blank_one_is_there():
    reply = reply_to(PDF, pages="2-3")
    assert [(page.page_num, page.text.strip()) for page in Document.open(reply).pages] == [
        (2, ""),
        (3, "Signed for at the mill."),
    ]


def test_words_of_a_scan_have_the_confidence_of_ocr():
    words = of_kind(reply_to(scan_pdf(["Barley and oats"])), "WORD")
    assert [word["Text"] for word in words if 50 < word["Confidence"] < 100] == ["Barley", "and", "oats"]


def test_value_that_is_part_of_a_printed_word_gets_a_word_of_its_own():
    blocks = page_blocks(Section(1, [element("Ref:A7")]), [Field("Ref:", "A7", None, 1, None, None, 0.5)])
    sets = [block for block in blocks if block.kind == "KEY_VALUE_SET"]
    assert [(block.confidence, [word.text for word in block.children]) for block in sets] == [
        (50, ["Ref:"]),
        (50, ["A7"]),
    ]
    assert all(word in blocks for block in sets for word in block.children)
