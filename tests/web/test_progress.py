"""Work in progress: how far it is, cancelling it, and its running out of time."""

from playwright.sync_api import expect

from tests.pdfs import text_pdf
from tests.stack.served import eventually
from tests.web.driving import (
    RECEIPT,
    drop,
    expect_open,
    hold_receipts,
    press,
    refuse_extract,
    store,
    uploads_named,
)


def test_pages_done_are_shown_and_a_file_that_finishes_leaves_the_view_alone(page):
    drop(page, "open.pdf", text_pdf())
    expect_open(page, "open.pdf")
    address = page.url
    hold_receipts(page, pages=8, pages_done=2)
    store(page, "later.pdf", text_pdf([["Finished later"]]))
    expect(page.locator("#jobs")).to_contain_text("2 of 8 pages read")
    expect(page.locator("#jobs progress").first).to_have_attribute("value", "0.25")
    page.unroute(RECEIPT)
    expect(page.locator("#uploads li", has_text="later.pdf")).to_contain_text("Done")
    assert (page.locator(".viewer h1").inner_text(), page.url) == ("open.pdf", address)


def test_cancelled_upload_is_erased_and_the_page_says_what_stays(page, served):
    hold_receipts(page, pages=8, pages_done=2)
    store(page, "unwanted.pdf", text_pdf([["Not wanted"]]))
    expect(page.locator("#stage")).to_contain_text("2 of 8 pages read")
    (upload,) = eventually(lambda: uploads_named(served, "unwanted.pdf"))
    press(page, "Cancel")
    expect(page.locator("#stage")).to_contain_text(f"cannot delete it there: {upload['source']}")
    expect(page.locator("#jobs")).to_contain_text("Cancelled. The file is still in the bucket")
    assert uploads_named(served, "unwanted.pdf") == []


def test_cancelling_spares_the_results_of_another_upload_of_the_same_file(page, served):
    store(page, "original.pdf", pdf := text_pdf([["Sent twice"]]))
    expect_open(page, "original.pdf")
    hold_receipts(page, pages=8, pages_done=2)
    drop(page, "copy.pdf", pdf)
    page.get_by_role("link", name="copy.pdf").click()
    expect(page.locator("#stage")).to_contain_text("2 of 8 pages read")
    press(page, "Cancel")
    expect(page.locator("#stage")).to_contain_text("It stays stored and listed")
    assert uploads_named(served, "original.pdf")[0]["status"] == "done"


def test_upload_cancelled_before_its_file_is_sent_leaves_nothing(page, served):
    page.route(f"http://127.0.0.1:{served.port}/**", lambda route: None)
    with page.expect_request(f"http://127.0.0.1:{served.port}/**"):
        store(page, "unsent.pdf", text_pdf())
    press(page, "Cancel unsent.pdf")
    expect(page.locator("#stage")).to_contain_text("Cancelled. Nothing was stored.")


def test_request_that_is_never_answered_times_out_and_can_be_cancelled(page):
    page.clock.install()
    page.route("**/extract", lambda route: None)
    with page.expect_request("**/extract"):
        drop(page, "lost.pdf", text_pdf())
    page.clock.fast_forward("02:00")
    expect(page.get_by_role("alert")).to_contain_text("Timed out. The server did not answer in time.")
    press(page, "Try again")
    press(page, "Cancel")
    expect(page.locator("#stage")).to_contain_text("Cancelled. Nothing was stored.")


def test_upload_that_stands_still_times_out_and_can_be_waited_for_again(page):
    page.clock.install()
    hold_receipts(page, pages=8, pages_done=2)
    store(page, "stuck.pdf", text_pdf([["Stuck"]]))
    expect(page.locator("#stage")).to_contain_text("2 of 8 pages read")
    page.clock.fast_forward("16:00")
    expect(page.get_by_role("alert")).to_contain_text("Timed out. Nothing has moved for 15 minutes.")
    page.unroute(RECEIPT)
    press(page, "Keep waiting")
    expect_open(page, "stuck.pdf")


def test_stack_that_asks_for_time_is_tried_again_after_it(page):
    page.clock.install()
    refusals = [True]
    refuse_extract(page, 503, lambda _: refusals and refusals.pop(), headers={"Retry-After": "900"})
    drop(page, "early.pdf", text_pdf())
    expect(page.locator("#stage")).to_contain_text("Trying again in 900 seconds")
    page.clock.fast_forward("15:01")
    expect_open(page, "early.pdf")
