import oatmill
from tests.docx import cell, docx, paragraph, row, run, table


def span(columns):
    return f'<w:gridSpan w:val="{columns}"/>'


def cells(*rows):
    (element,) = oatmill.extract(docx(table(*rows))).pages[0].elements
    return [(one.row, one.column, one.row_span, one.column_span, one.text) for one in element.cells]


def test_merged_cells_become_spans():
    assert cells(
        row(cell("a", '<w:vMerge w:val="restart"/>'), cell("b", span(2))),
        row(cell("", "<w:vMerge/>"), "c", "d"),
        row(cell("e", '<w:hMerge w:val="restart"/>'), cell("e", "<w:hMerge/>"), "f"),
        row("g", properties='<w:gridBefore w:val="2"/>'),
    ) == [
        (0, 0, 2, 1, "a"),
        (0, 1, 1, 2, "b"),
        (1, 1, 1, 1, "c"),
        (1, 2, 1, 1, "d"),
        (2, 0, 1, 2, "e"),
        (2, 2, 1, 1, "f"),
        (3, 2, 1, 1, "g"),
    ]


def test_grid_lines_that_no_cell_starts_at_make_no_spans():
    assert cells(row(cell("a", span(10**9)), cell("b", span(2)))) == [(0, 0, 1, 1, "a"), (0, 1, 1, 1, "b")]


def test_nested_table_becomes_lines_of_its_cell_and_keeps_its_links():
    link = cell(paragraph(f'<w:hyperlink r:id="one">{run("d")}</w:hyperlink>'))
    outer = table(row("x", cell(paragraph("top") + table(row("a", "b"), row("c", link)))))
    markdown = oatmill.extract(docx(outer, links={"one": "https://example.org"})).markdown()
    assert (
        " ".join(markdown.split()) == "| | | | --- | --- | | x | top<br>a b<br>c [d](https://example.org) |"
    )


def test_table_of_one_cell_is_only_a_frame():
    framed = table(row(cell(paragraph("Note", style="Heading2") + paragraph("Mind the oats."))))
    assert oatmill.extract(docx(framed)).markdown() == "## Note\n\nMind the oats.\n"


def test_rows_that_repeat_on_each_page_are_the_header():
    rows = [row("a", "b", properties="<w:tblHeader/>")] * 2 + [row("c", "d")]
    (element,) = oatmill.extract(docx(table(*rows))).pages[0].elements
    assert [one.header for one in element.cells] == [True] * 4 + [False] * 2
