"""The page on a phone, and in the dark."""

import pytest
from playwright.sync_api import expect

from tests.pdfs import PROSE, content_pdf, join_pdfs, show, show_lines
from tests.web.driving import PHONE, drop, expect_open, line, press, search
from tests.web.samples import invoice, two_columns

# WCAG's least contrast for small text.
MIN_CONTRAST = 4.5
CONTRASTS = """() => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const luminance = (colours) => {
        for (const colour of colours) {
            canvas.fillStyle = colour;
            canvas.fillRect(0, 0, 1, 1);
        }
        const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
        const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((part) => linear(part / 255));
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    const grounds = (node) => (node ? [...grounds(node.parentElement), getComputedStyle(node).backgroundColor] : ["white"]);
    const hasText = (node) => [...node.childNodes].some((child) => child.nodeName === "#text" && child.data.trim());
    const texts = [...document.body.querySelectorAll(":not(svg *)")].filter((node) => node.checkVisibility() && hasText(node));
    return texts.map((node) => {
        const ratio = luminance(grounds(node)) / luminance([...grounds(node), getComputedStyle(node).color]);
        return [node.textContent.slice(0, 40), Math.max(ratio, 1 / ratio)];
    });
}"""
IS_ON_TOP = """(node) => {
    const { x, y, width, height } = node.getClientRects()[0];
    return [y + 1, y + height - 1].every((down) => node.contains(document.elementFromPoint(x + width / 2, down)));
}"""


@pytest.mark.parametrize(
    "device", [{"color_scheme": "light"}, {"color_scheme": "dark"}], ids=["light", "dark"]
)
def test_all_text_has_enough_contrast(page):
    found = page.evaluate(CONTRASTS)
    warned = content_pdf(show_lines(PROSE) + "1 g" + show("Nobody sees these words", y=400))
    drop(page, "invoice.pdf", join_pdfs(invoice(), warned))
    drop(page, "empty.pdf", b"")
    expect(page.locator("#jobs .failed")).to_be_visible()
    search(page, "invoice")
    for view in ("Text", "Source", "Fields & tables"):
        press(page, view)
        expect(page.locator(".pane .warning")).to_be_attached()
        found += page.evaluate(CONTRASTS)
    assert {"Failed", "Amount", "invoice", "Customer:", "1 warning"} <= {text.strip() for text, _ in found}
    assert [(text, ratio) for text, ratio in found if ratio < MIN_CONTRAST] == []


@pytest.mark.parametrize("device", [PHONE], ids=["phone"])
def test_phone_shows_both_sides_with_nothing_over_the_text_and_picks_by_touch(page):
    drop(page, "paper.pdf", join_pdfs(two_columns(), invoice()))
    expect_open(page, "paper.pdf")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert page.locator(".sides").bounding_box()["height"] > 0.7 * PHONE["viewport"]["height"]
    for phrase in ("thirty days", "day 10"):
        search(page, phrase)
        assert page.locator("mark.current").evaluate(IS_ON_TOP)
        expect(page.locator(".matches .current")).to_be_in_viewport()

    line(page, "Quinoa").tap()
    expect(page.locator(".pane .chosen", has_text="Quinoa")).to_be_in_viewport()
    page.locator(".pane td", has_text="740.00").tap()
    expect(page.locator(".cells .chosen")).to_be_in_viewport()
    page.get_by_role("link", name="Files").tap()
    expect(page.locator("#drop")).to_be_in_viewport()
