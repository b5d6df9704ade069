import json
import random
from base64 import b64encode

import pytest
from playwright.sync_api import expect

import oatmill
from tests.docx import docx, paragraph, row, table
from tests.pdfs import PROSE, text_pdf
from tests.stack.served import Served

DROP = """([name, base64]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
    document.getElementById("drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def served(browser, tmp_path_factory):
    with Served(tmp_path_factory.mktemp("state")) as stack:
        yield stack


@pytest.fixture
def page(tab, served):
    tab.goto(served.api)
    tab.get_by_label("Token").fill(served.token)
    return tab


def drop(page, name, data):
    page.evaluate(DROP, [name, b64encode(data).decode()])


def download(page, export):
    with page.expect_download() as started:
        page.get_by_role("button", name=export, exact=True).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_dropped_pdf_shows_its_text_and_boxes_and_can_be_downloaded(page):
    name = "<u id=live>é.pdf"
    drop(page, name, text_pdf())
    expect(page.locator(".markdown")).to_contain_text(PROSE[0])
    page.locator(".runs rect").nth(2).hover()
    expect(page.get_by_role("tooltip")).to_contain_text(PROSE[2])
    assert (page.locator("h1").inner_text(), page.locator("#live").count()) == (name, 0)
    for export in ("markdown", "chunks"):
        ((suffix, expected),) = oatmill.extract(text_pdf()).export(export).items()
        saved_as, content = download(page, export)
        assert (saved_as.endswith(f"é.pdf{suffix}"), content) == (True, expected)


def test_file_refused_for_its_token_is_read_once_that_is_corrected(page, served):
    page.get_by_label("Token").fill("wrong")
    drop(page, "a.docx", docx(paragraph("Oats")))
    expect(page.locator("#jobs")).to_contain_text("The token is wrong")
    page.get_by_label("Token").fill(f"Bearer {served.token} ")
    page.get_by_label("Token").press("Enter")
    expect(page.locator(".markdown")).to_have_text("Oats")


def test_locked_pdf_says_why_and_opens_with_its_password(page):
    drop(page, "locked.pdf", text_pdf(password="mill"))
    expect(page.locator("#jobs .failed")).to_contain_text("password")
    page.get_by_label("PDF password").fill("mill")
    page.locator("#jobs .failed").click()
    expect(page.locator(".markdown")).to_contain_text(PROSE[0])


def test_large_file_goes_through_the_bucket(page):
    large = docx(paragraph("Oats"), images={"noise": random.Random(0).randbytes(4_500_000)})
    with page.expect_request("**/uploads"):
        page.locator("#files").set_input_files(
            {"name": "large.docx", "mimeType": "application/zip", "buffer": large}
        )
    expect(page.locator(".markdown")).to_have_text("Oats")
    assert download(page, "text") == ("large.docx.txt", b"Oats\n")


def test_file_that_extract_has_no_time_for_goes_through_the_bucket(page):
    page.route("**/extract", lambda route: route.fulfill(status=504, body="Gateway timeout"))
    drop(page, "slow.pdf", text_pdf())
    expect(page.locator(".markdown")).to_contain_text(PROSE[0])
    expect(page.locator("image")).to_be_visible()


def test_large_exports_are_only_asked_for_by_their_buttons(page):
    sent = []
    page.expose_function("noteExports", sent.append)
    page.evaluate("""() => {
        const append = FormData.prototype.append;
        FormData.prototype.append = function (name, value) {
            if (name === "export") noteExports(value);
            append.call(this, name, value);
        };
    }""")
    drop(page, "a.pdf", text_pdf())
    expect(page.locator(".markdown")).to_contain_text(PROSE[0])
    name, content = download(page, "textract")
    assert (name, json.loads(content)["DocumentMetadata"]) == ("a.pdf.textract.json", {"Pages": 1})
    assert ["textract" in exports for exports in sent] == [False, True]


@pytest.mark.parametrize("through_bucket", [False, True])
def test_csv_gives_a_file_for_each_table_or_says_that_there_is_none(page, through_bucket):
    if through_bucket:
        page.route("**/extract", lambda route: route.fulfill(status=413, body="Too large"))
    drop(page, "none.docx", docx(paragraph("Oats")))
    page.get_by_role("button", name="csv", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("nothing for the csv export", timeout=30_000)

    drop(page, "two.docx", docx(table(row("Rye", "1")), paragraph("And"), table(row("Spelt", "2"))))
    expect(page.locator(".markdown")).to_contain_text("Spelt", timeout=30_000)
    saved = []
    page.on("download", lambda one: saved.append(one))
    with page.expect_download(lambda one: one.suggested_filename.endswith(".2.csv")):
        page.get_by_role("button", name="csv", exact=True).click()
    assert [(one.suggested_filename, one.path().read_text()) for one in saved] == [
        ("two.docx.table.1.csv", "Rye,1\n"),
        ("two.docx.table.2.csv", "Spelt,2\n"),
    ]
