"""What a user does on the page, and the stack's answers that are hard to bring about."""

import json
import re
from base64 import b64encode

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
RECEIPT = re.compile(r"/uploads/api/")
_DROP = """([name, base64]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
    document.getElementById("drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def drop(page, name, data):
    page.evaluate(_DROP, [name, b64encode(data).decode()])


def store(page, name, data):
    page.get_by_label("Store in the stack").check()
    drop(page, name, data)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_open(page, name):
    expect(page.locator(".viewer h1")).to_have_text(name)


def ask_for(page, label):
    page.get_by_text("Download", exact=True).click()
    press(page, label)


def download(page, label):
    with page.expect_download() as started:
        ask_for(page, label)
    return started.value.suggested_filename, started.value.path().read_bytes()


def search(page, phrase):
    page.get_by_label("Search", exact=True).fill(phrase)


def line(page, text):
    """The box on the page's picture of the first run that has this text."""
    return page.locator(f'.runs [aria-label*="{text}"] rect').first


def requests_of(page):
    """A list that fills with the method and address of each request from now on."""
    seen = []
    page.on("request", lambda request: seen.append(f"{request.method} {request.url}"))
    return seen


def uploads_named(served, name):
    return served.call("GET", f"/uploads?filename={name}").json()["data"]["uploads"]


def refuse_extract(page, status, when=lambda form: True, **reply):
    """`when` gets the text fields of each request to /extract.

    Chromium does not show a form that has a file.
    """
    page.evaluate("""() => {
        const send = XMLHttpRequest.prototype.send;
        XMLHttpRequest.prototype.send = function (body) {
            if (body?.has("multicolumn")) this.setRequestHeader("x-form", JSON.stringify(Object.fromEntries(body)));
            send.call(this, body);
        };
    }""")

    def answer(route):
        if when(json.loads(route.request.headers["x-form"])):
            route.fulfill(status=status, **reply)
        else:
            route.continue_()

    page.route("**/extract", answer)


def hold_receipts(page, **fields):
    """Show each receipt as pending, with these fields, until the page stops routing `RECEIPT`."""

    def answer(route):
        reply = route.fetch()
        body = reply.json()
        if body["data"]:
            body["data"] |= {"status": "processing", "pending": True, "revision": None, **fields}
        route.fulfill(response=reply, json=body)

    page.route(RECEIPT, answer)
