"""Files that are not stored: reading, passwords, downloads, and the choice to store."""

import json
import os
import random
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

import oatmill
from oatmill.languages import NAMES
from oatmill.ocr import installed_languages
from tests.docx import docx, paragraph, row, table
from tests.pdfs import PROSE, content_pdf, show, show_lines, text_pdf
from tests.web.driving import (
    ask_for,
    download,
    drop,
    expect_open,
    line,
    press,
    refuse_extract,
    requests_of,
    search,
    store,
    uploads_named,
)
from tests.web.samples import CLOSING, CROSSING, OPENING, numbered_pages, two_columns


def give_password(page, password):
    page.locator("#stage").get_by_label("Password").fill(password)
    page.keyboard.press("Enter")


def test_dropped_pdf_is_shown_and_downloaded_and_nothing_is_stored(page):
    name, seen = "<u id=live>é.pdf", requests_of(page)
    drop(page, name, text_pdf())
    expect(page.locator(".markdown")).to_contain_text(PROSE[0])
    assert (page.locator(".viewer h1").inner_text(), page.locator("#live").count()) == (name, 0)
    for export, label in [("markdown", "Markdown"), ("chunks", "Chunks"), ("searchable", "Searchable PDF")]:
        ((suffix, expected),) = oatmill.extract(text_pdf(), exports=export).export(export).items()
        saved_as, content = download(page, label)
        assert (saved_as.endswith(f"é.pdf{suffix}"), content) == (True, expected)
    assert json.loads(download(page, "Textract reply")[1])["DocumentMetadata"] == {"Pages": 1}
    assert {request.rpartition("/")[2] for request in seen if request.startswith("POST")} == {"extract"}


def test_csv_gives_a_file_for_each_table_or_says_that_there_is_none(page):
    drop(page, "none.docx", docx(paragraph("Oats")))
    ask_for(page, "Tables (CSV)")
    expect(page.locator(".outcome")).to_have_text("This document has nothing for “Tables (CSV)”.")

    press(page, "Close none.docx")
    expect(page.locator("#help")).to_be_visible()
    drop(page, "two.docx", docx(table(row("Rye", "1")), paragraph("And"), table(row("Spelt", "2"))))
    saved = []
    page.on("download", lambda one: saved.append(one))
    with page.expect_download(lambda one: one.suggested_filename.endswith(".2.csv")):
        ask_for(page, "Tables (CSV)")
    assert [(one.suggested_filename, one.path().read_text()) for one in saved] == [
        ("two.docx.table.1.csv", "Rye,1\n"),
        ("two.docx.table.2.csv", "Spelt,2\n"),
    ]


def test_locked_file_too_large_for_one_reply_opens_by_ranges_and_its_password_stays_private(page):
    def is_too_many(form):
        first, _, last = form.get("pages", "1-5").partition("-")
        return "password" in form and int(last or first) - int(first) >= 3

    seen = requests_of(page)
    refuse_extract(page, 413, is_too_many)
    drop(page, "locked.pdf", text_pdf(numbered_pages(5), password="millstone"))
    expect(page.get_by_role("alert")).to_contain_text("Locked. Give its password.")
    give_password(page, "wrong")
    expect(page.get_by_role("alert")).to_contain_text("Wrong password.")
    give_password(page, "millstone")
    expect(page.locator(".summary")).to_contain_text("5 pages")
    search(page, "sack 5x")
    expect(page.locator("output")).to_have_text("1 of 1")
    expect(page.locator("[data-page='5'] mark")).to_be_in_viewport()

    saved = []
    page.on("download", lambda one: saved.append(one))
    with page.expect_download(lambda one: "pages-4-5" in one.suggested_filename):
        ask_for(page, "Plain text")
    assert [re.findall(r"Sack (\d)x", one.path().read_text()) for one in saved] == [[*"123"], [*"45"]]
    kept = page.evaluate("JSON.stringify([localStorage, sessionStorage, location.href])")
    assert "millstone" not in kept + "".join(seen)
    assert not [request for request in seen if request.startswith("POST") and "uploads" in request]


def test_locked_file_that_is_stored_says_why_a_password_cannot_help_and_opens_without_storing(page):
    store(page, "sealed.pdf", text_pdf(password="millstone"))
    expect(page.get_by_role("alert")).to_contain_text("A password cannot be used for a stored file")
    expect(page.locator("#stage")).to_contain_text("The file is stored, at s3://")
    give_password(page, "millstone")
    expect(page.locator(".markdown")).to_contain_text(PROSE[0])
    expect(page.locator("#jobs")).to_contain_text("Done, not stored")


@pytest.mark.parametrize("why", ["large", "slow"])
def test_file_that_cannot_be_read_without_storing_is_stored_only_when_asked(page, served, why):
    noise = random.Random(0).randbytes(4_500_000 if why == "large" else 10)
    file = {"name": f"{why}.docx", "mimeType": "", "buffer": docx(paragraph("Oats"), images={"noise": noise})}
    seen = requests_of(page)
    refuse_extract(page, 504)
    page.locator("#files").set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("without storing. Nothing has been stored.")
    assert not [request for request in seen if request.startswith("POST") and "uploads" in request]
    press(page, "Store and read it")
    expect_open(page, f"{why}.docx")
    assert download(page, "Plain text") == (f"{why}.docx.txt", b"Oats\n")
    assert len(uploads_named(served, f"{why}.docx")) == 1


def test_download_that_is_too_large_is_refused_rather_than_stored(page):
    seen = requests_of(page)
    refuse_extract(page, 413, lambda form: form["export"] == "textract")
    drop(page, "a.pdf", text_pdf())
    ask_for(page, "Textract reply")
    expect(page.locator(".outcome")).to_contain_text("too large or too slow to read without storing")
    assert not [request for request in seen if request.startswith("POST") and "uploads" in request]


def test_place_in_a_file_that_was_not_stored_returns_when_the_file_does(page):
    drop(page, "paper.pdf", paper := two_columns())
    line(page, "Quinoa").click()
    page.reload()
    expect(page.locator("#stage h1")).to_have_text("This file was not stored")
    drop(page, "paper.pdf", paper)
    expect(page.locator(".pane .chosen")).to_contain_text(CLOSING[0])


def test_warnings_name_the_pages_own_options_and_reading_again_uses_them(page):
    drop(page, "white.pdf", content_pdf(show_lines(PROSE) + "1 g" + show("Nobody sees these words", y=400)))
    expect(page.locator(".pane .warning")).to_contain_text("“Keep hidden text” keeps it everywhere")
    assert "hidden_text" not in page.locator("body").inner_text()
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Keep hidden text").check()
    press(page, "Read again")
    expect(page.locator(".markdown")).to_contain_text("Nobody sees these words")


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_languages_are_picked_from_those_installed(page):
    forms = []
    refuse_extract(page, 415, forms.append)
    page.get_by_text("Options", exact=True).click()
    names = sorted(NAMES.get(code, code) for code in installed_languages() if code not in ("osd", "equ"))
    expect(page.locator("#languages label")).to_have_text(names)
    page.get_by_label("English", exact=True).check()
    drop(page, "a.pdf", text_pdf())
    expect_open(page, "a.pdf")
    assert [form["ocr_language"] for form in forms] == ["eng"]


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_helps_first_curl_reads_two_columns_in_order(page, served, tmp_path):
    (tmp_path / "report.pdf").write_bytes(two_columns())
    command = page.locator("#help pre").first.inner_text()
    environment = {**os.environ, "TOKEN": served.token}
    reply = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True).stdout
    text = json.loads(reply)["data"]["text"]
    assert text.lower().split() == " ".join(OPENING + CROSSING + CLOSING).lower().split()
