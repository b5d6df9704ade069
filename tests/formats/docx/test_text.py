import re
import zipfile
from collections import Counter

import pytest
from lxml import etree

import oatmill
from tests.docx import NAMESPACES, cell, docx, field, paragraph, row, run, style, table
from tests.formats.docx.reading import elements, kinds, texts

DELETED_END = "<w:rPr><w:del/></w:rPr>"


def test_record_is_one_page_without_a_size_with_a_text_block_for_each_paragraph():
    lines = paragraph("Two", "<w:r><w:br/></w:r>", "short lines")
    data = docx(paragraph("One"), paragraph(" "), table(row(cell(lines + paragraph("Three")), "Four")))
    result = oatmill.extract(data)
    (record,) = result.records()
    assert [block["text"] for block in record["blocks"]] == ["One", "Two\nshort lines", "Three", "Four"]
    assert {(block["block_type"], block["page_number"]) for block in record["blocks"]} == {("text", 1)}
    assert (record["extraction_type"], "page_width" in record) == ("text", False)
    assert (result.metadata.pages, result.metadata.text_words, result.metadata.is_multicolumn) == (
        1,
        6,
        False,
    )
    for unit, count in {"line": 5, "word": 6}.items():
        assert len(oatmill.extract(data, blocks=unit).records()[0]["blocks"]) == count


def test_headings_are_found_by_style_and_outline_level_in_any_language():
    styles = [
        style("a1", "heading 1"),
        style("a2", "Überschrift 2"),
        style("a3", "Luku", properties='<w:outlineLvl w:val="2"/>'),
        style("mine", "Mine", "a3"),
        style("toc", "TOC Heading", "a1", '<w:outlineLvl w:val="9"/>'),
        style("loop", "Loop", "loop"),
        style("t", "Title"),
    ]
    names = ["a1", "a2", "a3", "mine", "toc", "loop", "t", "Heading4"]
    direct = paragraph("x", properties='<w:outlineLvl w:val="4"/>')
    found = elements(*(paragraph("x", style=name) for name in names), direct, styles="".join(styles))
    assert [element.level for element in found] == [1, 2, 3, 3, 0, 0, 1, 4, 5]


def test_style_based_on_title_is_no_heading_unless_it_has_its_own_level():
    level = '<w:outlineLvl w:val="0"/>'
    styles = style("t", "Title", properties=level) + style("a", "Author", "t") + style("d", "Date", "a")
    styles += style("p", "Part", "t", level)
    assert [one.level for one in elements(*(paragraph("x", style=id) for id in "tadp"), styles=styles)] == [
        1,
        0,
        0,
        1,
    ]


def test_comment_follows_its_paragraph_or_table_only_if_asked_for():
    def cite(id):
        return f'<w:r><w:commentReference w:id="{id}"/></w:r>'

    contents = [
        paragraph("Why?", cite(0)) + paragraph(run("Ask", "<w:strike/>")),
        paragraph("Sure"),
        paragraph("Unused"),
    ]
    comments = "".join(f'<w:comment w:id="{id}">{one}</w:comment>' for id, one in enumerate(contents))
    data = docx(paragraph("Rent", cite(0)), table(row(cell(paragraph("a", cite(1))), "b")), comments=comments)
    assert [(one.kind, one.text) for one in oatmill.extract(data, comments=True).pages[0].elements] == [
        ("paragraph", "Rent"),
        ("comment", "Why?\n~~Ask~~"),
        ("table", "a\tb"),
        ("comment", "Sure"),
    ]
    assert oatmill.extract(data).text() == "Rent\n\na\tb\n"


def test_tracked_changes_are_read_as_accepted():
    assert texts(
        paragraph("Due in ", f"<w:del>{run('sixty')}</w:del><w:ins>{run('thirty')}</w:ins>", " days"),
        paragraph("Two halves ", properties=DELETED_END),
        paragraph("joined", f"<w:moveFrom>{run(' here')}</w:moveFrom>"),
        table(row("a", "b"), row("gone", "gone", properties="<w:del/>")),
        paragraph(f"<w:moveTo>{run('There')}</w:moveTo>", properties=DELETED_END),
    ) == ["Due in thirty days", "Two halves joined", "a\tb", "There"]


def test_drop_cap_joins_its_word():
    assert texts(paragraph("O", properties='<w:framePr w:dropCap="drop"/>'), paragraph("ats")) == ["Oats"]


def test_hidden_text_and_reading_aids_are_left_out():
    ruby = f"<w:r><w:ruby><w:rt>{run('むぎ')}</w:rt><w:rubyBase>{run('麦')}</w:rubyBase></w:ruby></w:r>"
    shown = run("!", '<w:vanish w:val="0"/>')
    assert texts(paragraph(ruby, run("secret", "<w:vanish/>"), shown)) == ["麦!"]


def test_symbols_become_the_characters_that_their_fonts_show():
    signs = '<w:r><w:sym w:font="Symbol" w:char="F0B3"/><w:noBreakHyphen/><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>'
    assert texts(paragraph(run("m", '<w:rFonts w:ascii="Symbol"/>'), signs)) == ["μ≥-✓"]


def test_fields_show_their_result_only():
    tick = '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>'
    nested = field("<w:r><w:instrText>IF </w:instrText></w:r>" + field("MERGEFIELD a", "inner"), "outer")
    assert texts(paragraph(nested), paragraph(tick), paragraph("After an unclosed field")) == [
        "outer",
        "☒",
        "After an unclosed field",
    ]


def test_links_come_from_elements_and_from_fields():
    link = f'<w:hyperlink r:id="one" w:anchor="b">{run("the ")}{run("list")}</w:hyperlink>'
    inside = f'<w:hyperlink w:anchor="top">{run("top")}</w:hyperlink>'
    by_field = field('HYPERLINK \\o "A tip" "https://example.org/c"', "sheet")
    data = docx(
        paragraph("  See ", link, ", ", by_field, " or ", inside), links={"one": "https://example.org/a"}
    )
    assert oatmill.extract(data).markdown() == (
        "See [the list](https://example.org/a#b), [sheet](https://example.org/c) or top\n"
    )


def test_notes_are_numbered_as_cited_and_follow_the_body():
    def cite(kind, id):
        return f'<w:r><w:{kind}Reference w:id="{id}"/></w:r>'

    footnotes = "".join(
        f'<w:footnote w:id="{id}">{paragraph(f" Note {id}")}</w:footnote>' for id in (2, 3, 7)
    )
    body = paragraph("a", cite("footnote", 7), " b", cite("endnote", 2), cite("footnote", 2))
    deleted = paragraph(f"<w:del>{cite('footnote', 3)}</w:del>")
    endnotes = f'<w:endnote w:id="2">{paragraph("End")}</w:endnote>'
    assert kinds(deleted, body, footnotes=footnotes, endnotes=endnotes) == [
        ("paragraph", "a[1] b[i][2]"),
        ("footnote", "[1] Note 7"),
        ("footnote", "[2] Note 2"),
        ("footnote", "[i] End"),
    ]


def test_text_box_follows_its_anchor_once():
    box = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
    forms = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    anchor = f"<w:r><mc:AlternateContent>{forms}</mc:AlternateContent></w:r>"
    assert texts(paragraph("Be", anchor, "fore"), paragraph("After")) == ["Before", "Boxed", "After"]


def test_diagram_gives_its_text():
    diagram = '<w:r><w:drawing><dgm:relIds r:dm="diagramData"/></w:drawing></w:r>'
    assert texts(paragraph(diagram), diagramData="<a:p><a:r><a:t>Sow</a:t></a:r></a:p><a:p/>") == ["Sow"]


def test_content_controls_are_opened_at_every_level():
    def control(content):
        return (
            f'<w:sdt><w:sdtPr><w:alias w:val="no"/></w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>'
        )

    inner = table(control(row(control(cell("b")), "c")))
    assert texts(control(paragraph(control(run("a"))) + inner)) == ["a", "b\tc"]


def test_headers_and_footers_that_pages_show_are_furniture_once():
    def section(*references):
        listed = "".join(f'<w:{id[:6]}Reference w:type="{pages}" r:id="{id}"/>' for id, pages in references)
        return f"<w:sectPr>{listed}</w:sectPr>"

    mark = '<w:r><w:pict><v:shape><v:textpath string="DRAFT"/></v:shape></w:pict></w:r>'
    assert kinds(
        paragraph("Body", properties=section(("header1", "default"), ("header3", "first"))),
        section(("header2", "default"), ("footer1", "default")),
        header1=paragraph("Mill", mark, style="Heading1"),
        header2=paragraph("Mill"),
        header3=paragraph("Unused"),
        footer1=paragraph("Private") + paragraph("Page ", field("PAGE", "2"), " of 9"),
    ) == [
        ("header", "Mill"),
        ("watermark", "DRAFT"),
        ("paragraph", "Body"),
        ("footer", "Private"),
        ("page_number", "Page 2 of 9"),
    ]


@pytest.mark.parametrize(("limit", "last"), [(1, "two"), (3, "four"), (5, "six"), (7, "eight"), (9, "nine")])
def test_max_words_stops_at_the_end_of_a_paragraph_or_row(limit, last):
    rows = table(row("five", "six"), row("seven", "eight"))
    data = docx(paragraph("one two"), paragraph("three four"), rows, paragraph("nine"))
    assert oatmill.extract(data, max_words=limit).text().split()[-1] == last


def test_no_body_text_of_a_real_file_is_missing(shared_data):
    paths = sorted((shared_data / "docx").glob("*.docx"))
    assert paths
    shown = "//*[local-name()='t'][not(ancestor::mc:Fallback)]/text()"
    for path in paths:
        with zipfile.ZipFile(path) as archive:
            pieces = etree.fromstring(archive.read("word/document.xml")).xpath(shown, namespaces=NAMESPACES)
        result = oatmill.extract(path, normalization=False)
        for marked in (result.text(), " ".join(block["text"] for block in result.records()[0]["blocks"])):
            text = marked.translate(str.maketrans("²₂", "22"))
            assert [word for word in re.findall(r"\w+", " ".join(pieces)) if word not in text] == [], (
                path.name
            )
            assert not Counter(re.findall(r"\w", "".join(pieces))) - Counter(text), path.name


@pytest.mark.parametrize(
    ("option", "text"), [("strip_footers", "Mill\n\nBody\n"), ("strip_furniture", "Body\n")]
)
def test_strip_options_drop_margins_from_the_text_but_not_the_record(option, text):
    section = '<w:sectPr><w:headerReference r:id="header"/><w:footerReference r:id="footer"/></w:sectPr>'
    data = docx(paragraph("Body"), section, header=paragraph("Mill"), footer=paragraph("Private"))
    result = oatmill.extract(data, **{option: True})
    assert (result.text(), len(result.records()[0]["blocks"])) == (text, 3)
