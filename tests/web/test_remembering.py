"""The token, the list of uploads, and addresses."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.docx import docx, paragraph
from tests.pdfs import content_pdf, show, text_pdf
from tests.web.driving import (
    ask_for,
    download,
    drop,
    expect_open,
    line,
    press,
    search,
    store,
    uploads_named,
)
from tests.web.samples import CLOSING, ITEMS, invoice, numbered_pages, ruled_table, two_columns


def open_listed(page, name):
    page.locator("#uploads").get_by_role("link", name=name).click()
    expect_open(page, name)


def put_and_open(page, served, name, data, metadata=None):
    served.put(f"inbox/{name}", data, metadata)
    receipt = served.receipt(f"inbox/{name}")
    page.goto(f"{served.api}/#upload=inbox/{name}")
    expect_open(page, name)
    return receipt


def test_token_outlives_a_reload_but_not_being_forgotten(page, served):
    page.reload()
    expect(page.get_by_role("button", name="Forget token")).to_be_visible()
    assert served.token not in page.evaluate("JSON.stringify([localStorage, document.cookie, location.href])")
    with page.expect_event("load"):
        press(page, "Forget token")
    expect(page.get_by_label("Token")).to_have_value("")
    expect(page.locator("#library")).to_contain_text("Give the token")
    assert served.token not in page.evaluate("JSON.stringify(sessionStorage)")


def test_file_refused_for_its_token_is_read_once_that_is_corrected(tab, served):
    tab.goto(served.api)
    tab.get_by_label("Token").fill("wrong")
    drop(tab, "a.docx", docx(paragraph("Oats")))
    expect(tab.locator("#sign-in")).to_contain_text("The token is wrong")
    expect(tab.locator("#jobs")).to_contain_text("Needs the token")
    tab.get_by_label("Token").fill(f"Bearer {served.token} ")
    tab.get_by_label("Token").press("Enter")
    expect(tab.locator(".markdown .paragraph")).to_have_text("Oats")


def test_uploads_are_listed_with_date_and_status_and_can_be_filtered(page, served):
    for name, data in [
        ("ledger-good.pdf", text_pdf([["Ledger"]])),
        ("ledger-bad.pdf", b"<html>"),
        ("x", b"x"),
    ]:
        served.put(name, data)
        served.receipt(name)
    page.get_by_label("Filter by name").fill("LEDGER-")
    rows = page.locator("#uploads li")
    expect(rows).to_have_text([re.compile(r"bad\.pdfFailed.*\d{4}"), re.compile(r"good\.pdfDone.*\d{4}")])
    page.get_by_label("Filter by status").select_option("Failed")
    expect(rows).to_have_count(1)
    rows.get_by_role("link").click()
    expect(page.locator("#stage").get_by_role("alert")).to_contain_text("The file is a web page")


def test_document_and_place_survive_a_reload_and_back(page):
    store(page, "long.pdf", text_pdf(numbered_pages(6)))
    store(page, "Rechnung für Mai #1.pdf", invoice("R-1"))
    expect_open(page, "long.pdf")
    expect(page.locator("#uploads")).to_contain_text("Rechnung")
    page.get_by_label("Go to page").fill("5")
    page.keyboard.press("Enter")
    line(page, "Sack 5x").click()
    picked = page.locator(".pane .chosen", has_text="Sack 5x")
    page.reload()
    expect(picked).to_be_in_viewport()
    expect(page.get_by_label("Store in the stack")).to_be_checked()

    open_listed(page, "Rechnung für Mai #1.pdf")
    press(page, "Fields & tables")
    page.locator(".pane .field", has_text="Customer").click()
    page.reload()
    expect(page.locator(".pane .chosen")).to_contain_text("Tansy Lane Bakery")
    page.go_back()
    expect(picked).to_be_in_viewport()
    expect(page.locator("[data-page='5'] .runs .chosen")).to_be_in_viewport()


def test_upload_is_reprocessed_and_then_erased_with_word_of_what_stays(page, served):
    store(page, "twice.pdf", text_pdf([["Read twice"]]))
    expect_open(page, "twice.pdf")
    (before,) = uploads_named(served, "twice.pdf")
    press(page, "Reprocess")
    expect(page.locator(".note")).to_contain_text("It has been read again")
    assert uploads_named(served, "twice.pdf")[0]["revision"] != before["revision"]

    press(page, "Erase")
    press(page, "Keep")
    press(page, "Erase")
    page.get_by_role("dialog").get_by_role("button", name="Erase").click()
    expect(page.locator("#stage")).to_contain_text(f"this page cannot delete it there: {before['source']}")
    expect(page.locator("#uploads")).not_to_contain_text("twice.pdf")
    assert served.call("GET", f"/documents/{before['id']}").status_code == 404
    page.reload()
    expect(page.locator("#stage")).to_contain_text("The stack has no such upload")


def test_upload_that_was_refused_can_be_erased_though_it_has_no_document(page, served):
    served.put("refused.pdf", text_pdf(), {"oatmill-no-such-option": "1"})
    assert served.receipt("refused.pdf")["id"] is None
    page.goto(f"{served.api}/#upload=refused.pdf")
    press(page, "Erase")
    page.get_by_role("dialog").get_by_role("button", name="Erase").click()
    expect(page.locator("#stage")).to_contain_text("Erased.")
    assert uploads_named(served, "refused.pdf") == []


def test_upload_with_the_default_exports_opens_and_says_what_is_missing(page, served):
    rows = [ITEMS[0], *((f"Lot {n}", "5", "2.00", "10.00") for n in range(54))]
    first = show("Stock", 72, 740, 24, "B") + ruled_table(rows[:29], top=710)
    pdf = content_pdf(first, ruled_table([rows[0], *rows[29:]], top=740))
    put_and_open(page, served, "stock.pdf", pdf)
    expect(page.locator(".note")).to_contain_text(
        "without page pictures or fields. To get them, add the file"
    )
    expect(page.get_by_role("heading", name="Stock", exact=True)).to_be_visible()
    search(page, "Lot 40")
    expect(page.locator(".panes [data-page='2'] td.chosen")).to_have_text("Lot 40")
    expect(page.locator(".sheets [data-page='2'] .matches rect")).to_be_in_viewport()
    with page.expect_download() as started:
        page.locator("[data-page='2']").get_by_role("button", name="CSV of table 1").click()
    assert started.value.path().read_text().splitlines() == [",".join(row) for row in rows]

    assert download(page, "Markdown")[1].startswith(b"# Stock")
    ask_for(page, "Fields (JSON)")
    expect(page.locator(".outcome")).to_contain_text("upload it with the export “fields”")


@pytest.mark.parametrize("export", ["oats", "text", "document"])
def test_upload_with_a_single_export_shows_its_text(page, served, export):
    pdf = text_pdf([["Oats *and* <b>rye</b>"], ["Spelt"]])
    put_and_open(page, served, f"{export}.pdf", pdf, {"oatmill-export": export})
    expect(page.locator(".markdown")).to_have_text(["Oats *and* <b>rye</b>", "Spelt"])


def test_wireframe_of_the_first_release_opens_with_its_boxes_mended(page, served):
    def as_first_release(found):
        data = json.loads(found[2])
        if "elements" in data:
            kept = ("kind", "box", "text", "markdown")
            data["elements"] = [{key: one[key] for key in kept if key in one} for one in data["elements"]]
        later = ("fields", "unread_boxes", "status", "disagreements")
        return found[1] + json.dumps({key: data[key] for key in data if key not in later})

    def answer(route):
        reply = route.fetch()
        route.fulfill(
            response=reply,
            body=re.sub(r'(data-oatmill="\w+">)(.*)(?=</script>)', as_first_release, reply.text()),
        )

    page.route(re.compile(r"/document\.html"), answer)
    put_and_open(page, served, "old.pdf", two_columns(), {"oatmill-export": "html"})
    expect(page.locator(".note")).to_contain_text("“Reprocess” reads it again")
    line(page, CLOSING[5]).click()
    expect(page.locator(".pane .chosen")).to_contain_text(CLOSING[5])
    line(page, "dried on day 36").click()
    expect(page.locator(".elements .chosen rect")).to_have_count(2)
