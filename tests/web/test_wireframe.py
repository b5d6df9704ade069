"""The viewer, as the offline wireframe has it. The web page has the same one."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.docx import cell, docx, paragraph, row, run, table
from tests.pdfs import PROSE, content_pdf, join_pdfs, scan_pdf, show, text_pdf
from tests.web.driving import line, press, search
from tests.web.samples import (
    CLOSING,
    CROSSING,
    ITEMS,
    OPENING,
    invoice,
    numbered_pages,
    ruled_table,
    two_columns,
)

MARKUP = "</script><!-- <u id=live>x</u> &amp; [a](javascript:b) *c* ~~d~~ \\"
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
# Clicks the middle of each run on page 1, and gives its text with that of what is then marked.
CLICK_EACH_RUN = """() => [...document.querySelectorAll("[data-page='1'] .runs > g")].map((run) => {
    run.scrollIntoView({ block: "center" });
    const { x, y, width, height } = run.getBoundingClientRect();
    const at = { clientX: x + width / 2, clientY: y + height / 2, bubbles: true, detail: 1 };
    document.elementFromPoint(at.clientX, at.clientY).dispatchEvent(new MouseEvent("click", at));
    return [run.ariaLabel, document.querySelector(".pane .chosen").textContent];
})"""


def misdirected_runs(tab):
    expect(tab.locator(".runs rect").first).to_be_visible()
    pairs = [[re.sub(r"\W", "", text) for text in pair] for pair in tab.evaluate(CLICK_EACH_RUN)]
    return len(pairs), [own for own, marked in pairs if own not in marked]


def test_box_lies_over_its_text_and_hovering_describes_it(tab, open_wireframe):
    block = open_wireframe(text_pdf()).records()[0]["blocks"][1]
    box = tab.locator(f"[data-item='{block['id']}'] rect")
    box.hover()
    expect(tab.get_by_role("tooltip")).to_contain_text(PROSE[1])
    expect(tab.get_by_role("tooltip")).to_contain_text(block["id"])
    image, drawn = tab.locator("image").bounding_box(), box.bounding_box()
    place = [(drawn[axis] - image[axis]) / image[side] for axis, side in (("x", "width"), ("y", "height"))]
    assert place == pytest.approx([72 / 612, 79 / 792], abs=0.008)
    box.click()
    assert tab.url.endswith(f"#{block['id']}")


def test_each_line_marks_its_own_paragraph_though_one_crosses_columns(tab, open_wireframe):
    open_wireframe(two_columns())
    expect(tab.locator(".markdown p")).to_have_count(3)
    assert misdirected_runs(tab) == (len(OPENING + CROSSING + CLOSING), [])
    tab.locator(".markdown p").nth(1).click()
    expect(tab.locator(".elements .chosen rect")).to_have_count(2)


def test_each_line_of_a_real_paper_marks_its_own_paragraph(tab, open_wireframe, shared_data):
    open_wireframe(shared_data / "samples/multicolumn.pdf")
    count, wrong = misdirected_runs(tab)
    assert (count > 60, wrong) == (True, [])


def test_markdown_is_rendered_with_its_source_a_click_away(tab, open_wireframe):
    def link(id, text):
        return f'<w:hyperlink r:id="{id}">{run(text)}</w:hyperlink>'

    links = {"safe": "https://example.com/a_(b)", "unsafe": "javascript:alert(1)"}
    prose = paragraph(link("safe", "Shop"), " or ", link("unsafe", "not"), " at ", run("ten", "<w:strike/>"))
    grid = table(row(cell("Grain", '<w:gridSpan w:val="2"/>')), row("Rye", "a | b"))
    open_wireframe(docx(paragraph("Oats", style="Heading1"), prose, grid, links=links))
    expect(tab.get_by_role("heading", name="Oats")).to_be_visible()
    expect(tab.locator(".markdown p")).to_have_text("Shop or not at ten")
    expect(tab.locator(".markdown a")).to_have_attribute("href", links["safe"])
    expect(tab.locator(".markdown del")).to_have_text("ten")
    expect(tab.locator(".markdown .cell")).to_have_text(["Grain", "Rye", "a | b"])
    expect(tab.locator(".markdown .cell").first).to_have_attribute("colspan", "2")
    press(tab, "Source")
    expect(tab.locator(".markdown .heading")).to_have_text("# Oats")


def test_tables_csv_is_the_exports_and_runs_no_formula(tab, open_wireframe):
    rows = [*ITEMS, ("=SUM(A1)", 'a "b"', "-", "@home")]
    result = open_wireframe(content_pdf(ruled_table(rows)))
    expect(tab.locator("th")).to_have_text(ITEMS[0])
    with tab.expect_download() as started:
        press(tab, "CSV of table 1")
    assert started.value.path().read_bytes() == result.export("csv")[".table.1.csv"]
    assert b"'=SUM(A1)" in started.value.path().read_bytes()


def test_fields_check_boxes_and_cells_are_picked_from_either_side(tab, open_wireframe):
    open_wireframe(invoice())
    press(tab, "Fields & tables")
    expect(tab.get_by_role("checkbox", name="Delivered")).to_be_checked()
    expect(tab.get_by_role("checkbox", name="Paid")).not_to_be_checked()
    tab.locator(".fields [aria-label^='Invoice date'] rect").first.click()
    expect(tab.locator(".pane .chosen dd")).to_have_text("3 May 2031")
    line(tab, "252.00").click()
    expect(tab.locator("td.chosen")).to_have_text("252.00")
    tab.get_by_role("cell", name="130.00").click()
    expect(tab.locator(".sheet .chosen")).to_have_attribute("aria-label", "130.00 ")
    line(tab, "Please pay").click()
    expect(tab.locator(".pane .chosen")).to_contain_text("Please pay")


def test_keyboard_picks_on_either_side_and_the_mark_outlasts_scrolling(tab, open_wireframe):
    open_wireframe(text_pdf(numbered_pages(30)))
    tab.locator(".markdown p").first.press("Enter")
    expect(tab.locator("[data-page='1'] .elements .chosen")).to_be_in_viewport()
    for _ in range(3):
        tab.keyboard.press("ArrowDown")
    expect(tab.locator("[data-page='4'] .elements .chosen")).to_be_in_viewport()
    tab.locator(".elements .chosen").press("ArrowUp")
    picked = tab.locator(".pane .chosen", has_text="Sack 3x")
    expect(picked).to_be_in_viewport()

    tab.locator(".sheets").evaluate("(side) => side.scrollTo(0, side.scrollHeight)")
    expect(tab.locator(".markdown", has_text="Sack 30x")).to_be_in_viewport()
    expect(tab).to_have_url(re.compile("#page-30$"))
    tab.locator("[data-page='3']").first.evaluate("(page) => page.scrollIntoView()")
    expect(tab.locator("[data-page='3'] .elements .chosen")).to_be_in_viewport()
    expect(picked).to_be_in_viewport()


def test_search_counts_every_match_and_steps_through_a_tables_cells(tab, open_wireframe):
    rows = [ITEMS[0], ("San Diego", "1", "2", "3"), ("Fresno", "San Diego", "4", "5")]
    open_wireframe(content_pdf(show("From San Diégo to SAN  DIEGO by train."), ruled_table(rows)))
    search(tab, "san diego")
    expect(tab.locator("mark")).to_have_text(["San Diégo", "SAN DIEGO", "San Diego", "San Diego"])
    for number in (1, 2, 3, 4, 1):
        expect(tab.locator("output")).to_have_text(f"{number} of 4")
        expect(tab.locator("mark").nth(number - 1)).to_have_class("current")
        expect(tab.locator(".matches .current")).to_be_in_viewport()
        press(tab, "Next match")
    search(tab, "San (")
    expect(tab.locator("output")).to_have_text("No match")
    expect(tab.locator("mark")).to_have_count(0)


def test_layers_can_be_turned_on_and_off(tab, open_wireframe):
    open_wireframe(text_pdf())
    tab.get_by_text("Show", exact=True).click()
    for label, layer, at_first in [
        ("Runs", ".runs rect", True),
        ("Page image", "image", True),
        ("Reading order", ".order circle", False),
    ]:
        expect(tab.locator(layer).first).to_be_visible(visible=at_first)
        tab.get_by_label(label).click()
        expect(tab.locator(layer).first).to_be_visible(visible=not at_first)


def test_long_document_is_bare_drawn_near_the_window_and_searchable(tab, open_wireframe):
    blocks = open_wireframe(text_pdf(numbered_pages(500))).records()[0]["blocks"]
    tab.goto(f"{tab.url}#{blocks[3 * 399]['id']}")
    expect(tab.locator("[data-page='400'] .runs .chosen")).to_be_in_viewport()
    assert tab.locator("image").count() == 0
    search(tab, "DATE. sack 25")
    expect(tab.locator("output")).to_have_text("1 of 11")
    tab.keyboard.press("Enter")
    expect(tab.locator("[data-page='250'] .elements .chosen")).to_be_in_viewport()
    expect(tab.locator("[data-page='250'] mark")).to_have_text("date. Sack 25")
    expect(tab.locator("[data-page='250'] mark")).to_be_in_viewport()
    expect(tab.locator("[data-page='400'] svg")).to_have_count(0)
    assert tab.locator("svg").count() < 15


@needs_tesseract
def test_ocr_page_is_marked_and_shows_its_confidence(tab, open_wireframe):
    open_wireframe(join_pdfs(text_pdf(), scan_pdf()))
    press(tab, "1 OCR page")
    expect(tab.locator(".sheets [data-page='2'] .badge.ocr")).to_be_in_viewport()
    tab.get_by_role("button", name="Text block").hover()
    expect(tab.get_by_role("tooltip")).to_contain_text(re.compile(r"p2-\w{12}-1 · confidence \d+%"))


@needs_tesseract
def test_warning_is_beside_its_page_with_its_box_marked(tab, open_wireframe):
    def misnamed(pdf):
        swap = b"1 beginbfchar <38> <0033> endbfchar"
        pdf.pages[0].Resources.Font.F.ToUnicode = pdf.make_stream(
            b"1 begincodespacerange <00> <FF> endcodespacerange " + swap
        )

    faulty = content_pdf(show(f"{PROSE[0]} It came to 485 sacks."), edit=misnamed)
    open_wireframe(join_pdfs(text_pdf(), faulty), verify=True)
    press(tab, "1 warning")
    expect(tab.locator("[data-page='2'] p.warning.chosen")).to_contain_text("“435” where OCR reads “485”")
    expect(tab.locator("[data-page='2'] .warned .chosen")).to_be_in_viewport()
    assert tab.locator("[data-page='1'] .warning").count() == 0


def test_unread_page_is_marked_with_its_reason(tab, open_wireframe):
    open_wireframe(docx(paragraph("Oats"), footnotes="<broken"))
    expect(tab.locator(".page .badge.unread")).to_have_text("Unread: damaged")
    expect(tab.locator(".summary")).to_contain_text("Partly read")


def test_markup_in_text_cells_and_title_stays_text(tab, open_wireframe):
    title = f"</title>{MARKUP}"
    content = show(MARKUP) + ruled_table([("Name", "Note"), ("Rye", MARKUP)], edges=(40, 120, 590))
    open_wireframe(content_pdf(content, edit=lambda pdf: pdf.docinfo.__setitem__("/Title", title)))
    tab.locator(".runs rect").first.hover()
    expect(tab.get_by_role("tooltip")).to_contain_text(MARKUP)
    expect(tab.locator(".markdown p")).to_have_text(MARKUP)
    expect(tab.locator("td").last).to_have_text(MARKUP)
    assert (tab.title(), tab.locator("h1").inner_text(), tab.locator("#live, a").count()) == (title, title, 0)


def test_docxs_blocks_stay_level_with_their_elements(tab, open_wireframe):
    grid = table(*(row(f"Lot {n}", "Rye") for n in range(12)))
    open_wireframe(
        docx(paragraph("Oats", style="Heading1"), grid, *map(paragraph, PROSE * 3), paragraph(MARKUP))
    )
    block, element = tab.locator(".flow .block").last, tab.locator(".markdown p").last
    expect(block).to_have_text(MARKUP)
    assert block.bounding_box()["y"] == pytest.approx(element.bounding_box()["y"], abs=2)
    tab.locator(".flow .block", has_text="Lot 7").click()
    expect(tab.locator("td.chosen")).to_have_text("Lot 7")
