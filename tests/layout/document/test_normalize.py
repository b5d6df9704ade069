import pytest

import oatmill
from oatmill.model import Cell, DocumentInfo, Element, Line, Link, Section
from oatmill.options import Options
from tests.layout.typeset import finish, texts
from tests.pdfs import content_pdf, show, show_lines


def paragraph(*lines, page=1, kind="paragraph"):
    return Element(kind, page, lines=list(map(Line, lines)), font_size=10)


def joined(*elements, kind="pdf", **options):
    numbers = sorted({element.page_number for element in elements})
    drafts = [Section(number, [e for e in elements if e.page_number == number]) for number in numbers]
    return finish(drafts, DocumentInfo(kind, len(drafts)), Options(**options))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("regular main-", "tenance", "regular maintenance"),
        ("regular main\u00ad", "tenance", "regular maintenance"),
        ("REGULAR MAIN-", "TENANCE", "REGULAR MAINTENANCE"),
        ("a third-party and a third-", "party claim", "a third-party and a third-party claim"),
        ("order HD-", "4471", "order HD-4471"),
        ("the Anglo-", "Saxon mill", "the Anglo-Saxon mill"),
        ("a 21-year-", "old miller", "a 21-year-old miller"),
        ("the oat-inspec-", "tion", "the oat-inspection"),
        ("both pre-", "and post-harvest", "both pre- and post-harvest"),
        ("oats -", "and barley", "oats - and barley"),
        ("pages 10–", "12", "pages 10–12"),
        ("at https://example.org/oat-", "mill", "at https://example.org/oat-mill"),
        ("at https://example.org/", "mill", "at https://example.org/mill"),
        ("at https://www.example.", "org/mill", "at https://www.example.org/mill"),
        ("at www.", "example.org", "at www.example.org"),
        ("see www.example.org.", "grep finds it", "see www.example.org. grep finds it"),
        ("in \uf731\uf739\uf730\uf738", "\uf763\uf761\uf766\uf7e9", "in 1908 café"),
        ("the ﬁnal  cafe\u0301", "oﬃce", "the final café office"),
    ],
)
def test_lines_are_joined(first, second, expected):
    assert texts(joined(paragraph(first, second))) == [expected]


def test_a_long_document_that_never_breaks_words_keeps_its_hyphens():
    elements = joined(paragraph(*["the miller weighed the oats"] * 120), paragraph("a hard-", "fought case"))
    assert elements[1].text == "a hard-fought case"


def test_a_word_broken_over_two_pages_is_whole_on_the_first():
    elements = joined(
        paragraph("regular main-"),
        paragraph("7", kind="page_number"),
        paragraph("tenance of the mill", page=2),
    )
    assert texts(elements) == ["regular maintenance", "7", "of the mill"]


def test_a_word_is_not_mended_across_pages_that_were_left_out():
    assert texts(joined(paragraph("regular main-"), paragraph("ledger of", page=3))) == [
        "regular main-",
        "ledger of",
    ]


def test_without_normalization_breaks_hyphens_and_ligatures_stay_as_printed():
    assert texts(joined(paragraph("ﬁnal main-", "tenance"), normalization=False)) == ["ﬁnal main-\ntenance"]


def test_a_docx_keeps_its_breaks_and_its_labels_and_its_links_follow_the_text():
    element = paragraph("ﬁnal main-", "tenance notes")
    element.links = [Link(19, 24, "https://example.org")]
    (element,) = joined(element, kind="docx")
    assert (element.kind, element.text) == ("paragraph", "final main-\ntenance notes")
    assert element.text[element.links[0].start : element.links[0].end] == "notes"


def test_a_table_has_tabs_between_cells_and_newlines_between_rows():
    cells = [Cell(at // 2, at % 2, lines=[Line(text)]) for at, text in enumerate(["Oats", "12", "Rye", "7"])]
    assert texts(joined(Element("table", 1, cells=cells))) == ["Oats\t12\nRye\t7"]


@pytest.mark.parametrize("blocks", ["run", "word", "line", "paragraph"])
def test_normalizing_and_stripping_never_change_a_record(blocks):
    pdf = content_pdf(show_lines(["The mill needs regular main-", "tenance in winter."]) + show("7", 300, 20))
    plain = oatmill.extract(pdf, blocks=blocks, normalization=False)
    tidy = oatmill.extract(pdf, blocks=blocks, strip_footers=True, strip_furniture=True)
    assert plain.records() == tidy.records()
    assert tidy.text().strip() == "The mill needs regular maintenance in winter."


@pytest.mark.parametrize(
    ("printed", "tidy"),
    [
        ("oats ", "oats"),
        ("oat  mill", "oat mill"),
        ("oat\tmill", "oat mill"),
        ("oats . . . . . 3", "oats ..... 3"),
        ("\ufb02our", "flour"),
        ("cafe\u0301", "caf\u00e9"),
    ],
)
def test_one_untidy_cell_among_tidy_ones_is_tidied(printed, tidy):
    cells = [Cell(0, at, lines=[Line(text)]) for at, text in enumerate(["rye", printed, "m\u00fcsli"])]
    (table,) = joined(Element("table", 1, cells=cells))
    assert table.text == f"rye\t{tidy}\tm\u00fcsli"
