"""How Markdown and chunks write a table that runs over pages, or has no header."""

from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from oatmill.export.chunks import make_chunks
from oatmill.export.markdown import write_markdown
from oatmill.export.tables import read_tables
from oatmill.model import Section
from oatmill.options import Options
from tests.elements import element, sections, table

HEADER, RULE = ["Farm", "Sacks"], "| --- | --- |"


def farms(page, count=6):
    return [[f"Farm {page}-{n}", str(n)] for n in range(count)]


def part(page, last=3, repeats=False, count=6):
    has_header = page == 1 or repeats
    made = table([HEADER] * has_header + farms(page, count), page, header_rows=has_header)
    return replace(made, continues=page > 1, runs_on=page < last)


def pages(repeats=False):
    return sections(
        *(one for n in (1, 2, 3) for one in (part(n, repeats=repeats), element(f"Note {n}", "footnote", n)))
    )


def piped(rows):
    return [f"| {a} | {b} |" for a, b in rows]


def chunks(given, **options):
    return list(make_chunks(given, "", Options(**options)))


ALL_ROWS = piped(farms(1) + farms(2) + farms(3))


@pytest.mark.parametrize("repeats", [True, False])
def test_markdown_and_a_large_chunk_have_one_table_and_then_what_stood_between(repeats):
    expected = "\n".join([*piped([HEADER]), RULE, *ALL_ROWS]) + "\n\nNote 1\n\nNote 2\n\nNote 3"
    assert "".join(write_markdown(pages(repeats))) == expected + "\n"
    assert [(chunk.text, chunk.pages) for chunk in chunks(pages(repeats))] == [(expected, [1, 2, 3])]


@pytest.mark.parametrize("given", [pages(True), pages(True)[:2], sections(part(1, 2), part(2, 2))])
def test_html_table_is_opened_and_closed_once(given):
    markdown = "".join(write_markdown(given, table_format="html"))
    inside = markdown.partition("</table>\n")[0]
    assert (markdown.count("table>"), inside.count("<th>"), inside.count("<tr>")) == (
        2,
        2,
        1 + 6 * len(given),
    )
    assert "Note" not in inside


def test_page_markers_keep_it_split_and_promote_no_row():
    second = "".join(write_markdown(pages(), page_markers=True)).split("<!-- page ")[2]
    assert second.splitlines()[2:5] == ["|  |  |", RULE, *piped(farms(2))[:1]]


@pytest.mark.parametrize(("repeats", "header_boxes"), [(True, 2), (False, 0)])
def test_chunk_of_a_page_has_the_true_header_and_cites_only_that_page(repeats, header_boxes):
    second = chunks(pages(repeats), chunker="page")[1]
    assert second.text.splitlines()[:8] == [*piped([HEADER]), RULE, *piped(farms(2))]
    assert (second.pages, [box.page_number for box in second.boxes]) == ([2], [2] * (12 + header_boxes))


@given(st.sampled_from(["heading", "page", "token"]), st.integers(30, 120), st.integers(0, 30), st.booleans())
def test_each_chunk_has_the_header_once_and_the_pages_of_its_rows(chunker, limit, least, repeats):
    given = sections(*(part(n, repeats=repeats) for n in (1, 2, 3)))
    found = chunks(given, chunker=chunker, max_tokens=limit, min_tokens=least)
    assert [row for chunk in found for row in chunk.text.splitlines()[2:]] == ALL_ROWS
    for chunk in found:
        assert chunk.text.startswith("| Farm | Sacks |\n| --- | --- |\n| Farm ")
        assert chunk.pages == [n for n in (1, 2, 3) if f"Farm {n}-" in chunk.text]


def test_table_without_a_header_repeats_no_row():
    plain = sections(table(farms(1, 20), header_rows=0))
    assert "".join(write_markdown(plain)).splitlines() == ["|  |  |", RULE, *piped(farms(1, 20))]
    for limit in (12, 60):
        lines = [line for chunk in chunks(plain, max_tokens=limit) for line in chunk.text.splitlines()]
        assert [line for line in lines if line not in ("|  |  |", RULE)] == piped(farms(1, 20))
        assert all("Farm" in chunk.text for chunk in chunks(plain, max_tokens=limit))


def test_part_whose_start_was_taken_out_is_a_table_of_its_own():
    assert "".join(write_markdown(pages()[1:])).count(RULE) == 1
    assert [one.pages for one in read_tables(pages()[::2])] == [[1], [3]]


@pytest.mark.parametrize(
    "write", [write_markdown, lambda given: make_chunks(given, "", Options(max_tokens=60))]
)
def test_long_table_is_written_before_its_end_is_read(write):
    given = (Section(n, [part(n, 100), element(str(n), "page_number", n)]) for n in range(1, 101))
    assert len(list(islice(write(given), 5))) == 5
    assert len(list(given)) > 90
