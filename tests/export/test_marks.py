import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oatmill import Document
from oatmill.export.chunks.tokens import count_tokens
from oatmill.export.document import write_document
from oatmill.layout.document.finish import Finisher
from oatmill.model import Cell, Element, Line, Link, Section
from oatmill.model.strikes import strike
from oatmill.options import Options
from tests.export.test_markdown import TRICKY, URL, render

LISTING = "  if a:\n\tb  = '```'\n\n      c-\n  done"


def draft(text, kind="paragraph", links=(), page=1, **fields):
    """Lines are parted by newlines, and what stands «so» is struck."""
    head, *rest = text.replace("»", "«").split("«")
    strikes = []
    for struck, after in zip(rest[::2], rest[1::2], strict=True):
        strikes.append(strike(len(head), len(head) + len(struck)))
        head += struck + after
    return Element(
        kind, page, lines=[Line(line) for line in head.split("\n")], links=[*links, *strikes], **fields
    )


def in_cell(element, **fields):
    return Element("table", 1, cells=[Cell(0, 0, lines=element.lines, links=element.links, **fields)])


def finished(*drafts, is_laid_out=True, **options):
    """Return the document as it is after being stored and opened again."""
    pages = [
        Section(n, [e for e in drafts if e.page_number == n]) for n in sorted({e.page_number for e in drafts})
    ]
    sections = Finisher(pages, [], Options(**options), is_laid_out).finish(pages)
    return Document.load(b"".join(write_document(sections, "0" * 64, len(pages))))


@pytest.mark.parametrize(
    ("given_text", "text"),
    [
        ("may «not» be", "may ~~not~~ be"),
        ("a «fee» «of»\n«ten »pounds", "a ~~fee of ten~~ pounds"),
        ("is «trans-»\n«ferred» today", "is ~~transferred~~ today"),
        ("is «un»fit  for «it»", "is ~~un~~fit for ~~it~~"),
        ("a« »b", "a b"),
    ],
)
def test_struck_phrase_has_one_pair_of_marks_in_every_export(given_text, text):
    document = finished(draft(given_text))
    assert document.text() == document.markdown() == text + "\n"
    assert [chunk.text for chunk in document.chunks()] == [text]
    assert "".join(line.text for line in document.sections[0].elements[0].lines) == text


def test_struck_word_that_a_page_breaks_is_marked_whole():
    pages = draft("is «trans-»", font_size=10), draft("«ferred today» or not", page=2, font_size=10)
    assert finished(*pages).text() == "is ~~transferred~~\n\f~~today~~ or not\n"


def test_own_tildes_stay_text_beside_a_strike():
    assert finished(draft("~~a~~ «b»")).markdown() == "\\~\\~a\\~\\~ ~~b~~\n"


def test_links_keep_their_words_among_strikes():
    document = finished(draft("«old» see «the page»", links=[Link(4, 7, URL), Link(12, 16, URL)]))
    (element,) = document.sections[0].elements
    assert [element.text[link.start : link.end] for link in element.links] == ["see", "page"]
    assert document.markdown() == f"~~old~~ [see]({URL}) ~~the [page]({URL})~~\n"


def test_struck_item_stays_in_its_list_and_a_struck_number_stays_struck():
    items = [draft(text, "list_item", level=1) for text in ("«1. Sow»", "«2.» 1. Reap")]
    assert finished(*items).markdown() == "1. ~~Sow~~\n\n~~2.~~ 1. Reap\n"


@settings(max_examples=300, deadline=None)
@given(TRICKY.filter(str.strip), *[st.integers(0, 12)] * 4)
def test_markdown_strikes_exactly_what_was_struck(text, start, length, link_start, link_length):
    def own(kind="paragraph", marker=""):
        links = [Link(len(marker) + link_start, len(marker) + link_start + link_length, URL)]
        marked = f"{marker}{text[:start]}«{text[start : start + length]}»{text[start + length :]}"
        return draft(marked, kind, links, level=1)

    for element in own(), own("heading"), own("list_item", "• "), in_cell(own()), in_cell(own(), row_span=2):
        page = render(finished(element, is_laid_out=False, normalization=False).markdown())
        struck = "".join(node.text_content() for node in page.iter("s", "del"))
        assert "".join(struck.split()) == "".join(text[start : start + length].split())
        assert "".join(page.xpath("string()").split()) == "".join(text.split())


@pytest.mark.parametrize("wrap", [lambda element: element, in_cell])
@pytest.mark.parametrize("gap", [" ", ""])
def test_each_chunk_of_a_long_strike_is_marked(wrap, gap):
    document = finished(wrap(draft("Kept | «" + gap.join(["x7"] * 300) + "» kept.")))
    chunks = document.chunks(max_tokens=40, overlap_tokens=8)
    assert len(chunks) > 5
    for chunk in chunks:
        parts = chunk.text.split("~~")
        assert len(parts) % 2 == 1
        assert not set("x7~") & set("".join(parts[::2]))
        assert chunk.token_count == count_tokens(chunk.text) <= 40


@pytest.mark.parametrize("element", [draft("«𝔸𝔹 old» «x»y"), draft("a\n" + " " * 90 + "𝔸𝔹", "code")])
def test_smallest_chunks_hold_every_letter(element):
    document = finished(element, normalization=False)
    chunks = document.chunks(max_tokens=4, overlap_tokens=0)
    assert all(0 < chunk.token_count <= 4 for chunk in chunks)
    assert list(filter(str.isalpha, "".join(c.text for c in chunks))) == list(
        filter(str.isalpha, document.text())
    )


def test_strike_that_an_edited_document_misplaces_is_plain_text():
    document = finished(draft("may «not» be"))
    element = msgspec.structs.replace(document.sections[0].elements[0], text="may well be so")
    assert Document("", 1, [Section(1, [element])]).markdown() == "may well be so\n"


def test_code_keeps_its_lines_and_spaces_in_every_export():
    document = finished(draft(LISTING, "code"))
    assert document.text() == LISTING + "\n"
    assert document.markdown() == f"````\n{LISTING}\n````\n"
    assert [chunk.text for chunk in document.chunks()] == [LISTING]


@pytest.mark.parametrize("chunker", ["token", "page"])
def test_long_listing_is_cut_between_its_lines(chunker):
    lines = [f"{'    ' * (n % 3)}total_{n} = add(a, b). Then {n}" for n in range(40)]
    document = finished(draft("Before it."), draft("\n".join(lines), "code"))
    chunks = document.chunks(max_tokens=60, overlap_tokens=20, chunker=chunker)
    assert {line for chunk in chunks for line in chunk.text.split("\n")} == {"Before it.", "", *lines}
    assert all(chunk.token_count == count_tokens(chunk.text) <= 60 for chunk in chunks)
