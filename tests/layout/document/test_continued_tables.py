"""A table that runs over pages is one, and two tables that meet at a page break are two."""

import pytest

import oatmill
from tests.layout.tables.drawn import grid, lines, rows, text
from tests.pdfs import content_pdf

XS = [80, 200, 340, 440, 540]
HEADER = ["Meter", "Street", "Reading", "Status"]
STREETS = ["Mill Lane", "Quay Road", "High Row"]
FULL = 28  # rows that fill a page


def readings(start, count):
    return [[f"M-{n}", STREETS[n % 3], str(2000 + 37 * n), "read"] for n in range(start, start + count)]


def drawn(body, header=None, xs=XS, top=110, ruled=True, head="B"):
    table = [header, *body] if header else body
    rules = grid(xs, [top + 20 * n for n in range(len(table) + 1)]) if ruled else ""
    return rules + rows(table, xs, y=top + 14, head=head if header else "F")


def read(*pages, **options):
    return oatmill.extract(content_pdf(*pages), **options)


def shapes(result):
    return [(table.pages, table.header, len(table.rows)) for table in result.tables]


FIRST = drawn(readings(0, FULL), HEADER)


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("repeated", [HEADER, None])
def test_table_over_three_pages_is_one_with_its_header_once(ruled, repeated):
    result = read(
        *(
            text("Harbour Water Company", 80, 40)
            + drawn(readings(FULL * n, FULL), repeated if n else HEADER, ruled=ruled)
            + text(f"Page {n + 1} of 3", 280, 760)
            for n in range(3)
        )
    )
    assert result.tables == [oatmill.Table([1, 2, 3], None, HEADER, readings(0, 3 * FULL))]
    whole = "".join(f"| {' | '.join(row)} |\n" for row in [HEADER, ["---"] * 4, *readings(0, 3 * FULL)])
    assert whole in result.markdown()
    assert result.markdown().count("Harbour Water Company") == 3
    assert [sum(e.kind == "table" for e in page.elements) for page in result.pages] == [1, 1, 1]


@pytest.mark.parametrize(
    ("below", "above"),
    [
        ("Continued on next page", "Table 4 (continued)"),
        ("(continued)", ""),
        ("See notes at the end of the table.", "Table 4 (continued)"),
        ("", "Zählerstände (Fortsetzung)"),
        ("Balance carried forward 1,204.50", "Balance brought forward 1,204.50"),
    ],
)
def test_notes_of_the_page_break_follow_the_table(below, above):
    result = read(FIRST + text(below, 80, 715), text(above, 80, 90) + drawn(readings(FULL, 5), HEADER))
    assert shapes(result) == [([1, 2], HEADER, FULL + 5)]
    after = result.markdown().rpartition("|")[2]
    assert after.split() == f"{below} {above}".split()
    assert len(result.chunks(max_tokens=2000)) == 1


def test_letterhead_that_each_page_has_does_not_part_a_table():
    head = text("Statement of readings", 80, 120, "B", 16) + text("Account 4711", 80, 150)
    pages = [head + drawn(readings(25 * n, 25), HEADER, top=180) for n in range(2)]
    assert shapes(read(*pages)) == [([1, 2], HEADER, 50)]
    assert len(read(pages[0], pages[1].replace("4711", "4712")).tables) == 2


PRICES = [["Oak panel", "sheet", "12", "in stock"], ["Brass hinge", "pair", "48", "ordered"]] * 2
PRICE_HEADER = ["Item", "Unit", "Count", "State"]
REST = readings(FULL, 5)
APART = {
    "another header": (FIRST, drawn(PRICES, PRICE_HEADER)),
    "another plain header": (FIRST, drawn(PRICES, PRICE_HEADER, head="F")),
    "dates as a header": (FIRST, drawn(REST, ["Meter", "Street", "July 30, 2023", "Status"])),
    "a heading": (FIRST, text("North district", 80, 90, "B", 14) + drawn(REST, HEADER)),
    "a caption": (FIRST, text("Table 2: Readings in May", 80, 95) + drawn(REST, HEADER)),
    "a sentence": (
        FIRST + text("The readings continued to rise in all three streets.", 80, 715),
        drawn(REST),
    ),
    "a total": (drawn([*readings(0, FULL), ["Total", "", "99000", ""]], HEADER), drawn(REST, HEADER)),
    "a chapter that is continued": (
        text("Notes (continued)", 80, 40) + drawn(readings(0, 6), HEADER),
        text("Notes (continued)", 80, 40) + drawn(REST, HEADER),
    ),
    "room left": (drawn(readings(0, 6), HEADER), drawn(REST, HEADER)),
    "other columns": (FIRST, drawn(REST, xs=[80, 160, 260, 380, 540])),
    "other kinds": (FIRST, drawn([[a, c, b, d] for a, b, c, d in REST])),
    "a page between": (FIRST, "", drawn(REST)),
    "another invoice": (
        text("Invoice 2041", 80, 40) + FIRST,
        text("Invoice 2042", 80, 40) + drawn(REST, HEADER),
    ),
}


@pytest.mark.parametrize("pages", APART.values(), ids=APART)
def test_tables_that_only_meet_at_a_page_break_stay_two(pages):
    assert [table.pages for table in read(*pages).tables] == [[1], [len(pages)]]


@pytest.mark.parametrize(("count", "ruled"), [(1, True), (1, False), (2, False)])
def test_last_rows_that_spill_over_alone_join_their_table(count, ruled):
    pages = drawn(readings(0, FULL), HEADER, ruled=ruled), drawn(readings(FULL, count), ruled=ruled)
    result = read(*pages, exports="document,textract")
    assert result.tables == [oatmill.Table([1, 2], None, HEADER, readings(0, FULL + count))]
    assert result.export("document") == read(*pages).export("document")
    assert result.export("textract")[".textract.json"].count(b'"WORD"') == 4 + 5 * (FULL + count)


@pytest.mark.parametrize(
    "line", [["Signed", "", "", "Date"], ["Checked", "Anna Miller", "Sealed", "Ben Ward"]]
)
def test_other_spaced_line_at_the_top_of_the_next_page_stays_text(line):
    result = read(FIRST, drawn([line], ruled=False))
    assert shapes(result) == [([1], HEADER, FULL)]
    assert b"fragments" not in result.export("document")[".document.json"]


def test_pages_that_were_left_out_part_a_table():
    pages = FIRST, drawn(readings(FULL, FULL)), drawn(readings(2 * FULL, 5))
    assert shapes(read(*pages, pages="1,3")) == [([1], HEADER, FULL), ([3], [], 5)]


def test_facing_page_may_have_another_margin():
    assert shapes(read(FIRST, drawn(REST, xs=[x - 30 for x in XS]))) == [([1, 2], HEADER, FULL + 5)]


def test_row_of_words_at_the_top_of_a_page_is_no_header():
    people = [[f"Anna {chr(65 + n % 26)}ller", STREETS[n % 3], "clerk", "active"] for n in range(FULL + 5)]
    header = ["Name", "Street", "Role", "State"]
    result = read(drawn(people[:FULL], header), drawn(people[FULL:]))
    assert result.tables == [oatmill.Table([1, 2], None, header, people)]
    assert not any(cell.header for cell in result.pages[1].elements[0].cells)


def test_column_that_a_page_leaves_empty_keeps_its_place():
    def entries(count, credit):
        return [
            [f"{n + 1:02}.05.2024", "Card payment", f"{n}.50" * credit, f"{900 - n}.25"] for n in range(count)
        ]

    header = ["Date", "Details", "Credit", "Balance"]
    result = read(drawn(entries(FULL, True), header, ruled=False), drawn(entries(8, False), ruled=False))
    assert result.tables == [oatmill.Table([1, 2], None, header, entries(FULL, True) + entries(8, False))]


def test_loaded_document_gives_the_same():
    result = read(FIRST + text("1", 300, 760), drawn(REST) + lines(["All meters were sealed."], 80, 300))
    loaded = oatmill.Document.load(result.export("document")[".document.json"])
    assert shapes(loaded) == [([1, 2], HEADER, FULL + 5)]
    assert (loaded.markdown(), loaded.chunks(), loaded.tables) == (
        result.markdown(),
        result.chunks(),
        result.tables,
    )
