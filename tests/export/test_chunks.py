import hashlib
import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from semantic_text_splitter import TextSplitter

import oatmill
from oatmill.export.chunks import make_chunks, write_chunks
from oatmill.export.chunks.tokens import count_tokens
from oatmill.model import Element, Line
from oatmill.options import Options
from tests.elements import element, sections, table
from tests.pdfs import PROSE, text_pdf

WORDS = [
    "oats",
    "Miller",
    "weighed.",
    "1,652",
    "don't",
    "(a)",
    "é",
    "𓀀",
    "燕麦很好。",
    "/x",
    "\n",
    "x" * 70,
    "a|b",
    " ",
]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join)
CHUNKERS = st.sampled_from(["heading", "page", "token"])


@st.composite
def documents(draw, tables=True):
    elements, page = [], 1
    for kind in draw(st.lists(st.sampled_from(["heading", "paragraph", "table", "footer"]), max_size=8)):
        page += draw(st.integers(0, 1))
        if kind != "table":
            elements.append(element(draw(TEXTS), kind, page, level=draw(st.integers(1, 3))))
        elif tables:
            cells = st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join)
            rows = draw(st.lists(st.lists(cells, min_size=2, max_size=2), min_size=1, max_size=6))
            elements.append(table(rows, page))
    return elements


def chunks_of(*elements, **options):
    return list(make_chunks(sections(*elements), "0" * 64, Options(**options)))


def fits(text, tokens):
    """Asks the tokenizer about the text as a whole."""
    return TextSplitter.from_tiktoken_model("gpt-4o", tokens, trim=False).chunks(text) == [text]


def letters(texts):
    return [letter for text in texts for letter in text if not letter.isspace() and letter not in "|-\\"]


def numbered(count, start=0):
    return " ".join(f"w{number}" for number in range(start, start + count))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [("hello world", 2), ("Hello, world!", 4), ("1234567", 3), ("one.\n\nTwo", 3), ("𓀀", 4)],
)
def test_tokens_are_counted_as_gpt_4o_does(text, tokens):
    assert count_tokens(text) == tokens


@settings(max_examples=150)
@given(documents(), CHUNKERS, st.integers(4, 90), st.floats(0, 0.95))
def test_chunks_fit_the_limit_and_cover_the_body(elements, chunker, limit, share):
    chunks = chunks_of(*elements, chunker=chunker, max_tokens=limit, overlap_tokens=int(limit * share))
    for chunk in chunks:
        assert count_tokens(chunk.text) == chunk.token_count <= limit
        assert fits(chunk.text, chunk.token_count)
        assert chunker != "page" or len(chunk.pages) == 1
    found = iter(letters(chunk.text for chunk in chunks))
    assert all(letter in found for letter in letters(one.text for one in elements if one.kind != "footer"))


@given(documents(tables=False), CHUNKERS, st.integers(4, 90))
def test_without_overlap_prose_appears_once_and_furniture_never(elements, chunker, limit):
    chunks = chunks_of(*elements, chunker=chunker, max_tokens=limit)
    assert letters(c.text for c in chunks) == letters(one.text for one in elements if one.kind != "footer")


@pytest.mark.parametrize("chunker", ["heading", "page", "token"])
@pytest.mark.parametrize("paragraph_words", [3, 14, 300])
def test_each_chunk_repeats_the_end_of_the_last(chunker, paragraph_words):
    elements = [element(numbered(paragraph_words, at)) for at in range(0, 300, paragraph_words)]
    chunks = chunks_of(*elements, chunker=chunker, max_tokens=50, overlap_tokens=12)
    assert len(chunks) > 10
    for last, chunk in pairwise(chunks):
        shared = last.text[last.text.index(chunk.text.split()[0]) :]
        assert chunk.text.startswith(shared)
        assert 9 <= count_tokens(shared) <= 12


def test_text_without_spaces_is_cut_and_overlaps_too():
    text = "".join(map(chr, range(0x4E00, 0x4F00)))
    chunks = chunks_of(element(text), max_tokens=100, overlap_tokens=20)
    assert chunks[-1].text.endswith(text[-10:])
    assert all(chunk.text[:5] in last.text and last.token_count > 90 for last, chunk in pairwise(chunks))


def test_each_chunker_stops_at_its_own_boundary():
    elements = [
        element("Oats", "heading", level=1),
        element("Sowing", "heading", level=2),
        element("Early."),
        element("In rows.", page=2),
        element("Reaping", "heading", 2, level=2),
        element("Late.", page=2),
    ]
    assert [(c.text, c.heading_path, c.pages) for c in chunks_of(*elements)] == [
        ("Oats\n\nSowing\n\nEarly.\n\nIn rows.", ["Oats", "Sowing"], [1, 2]),
        ("Reaping\n\nLate.", ["Oats", "Reaping"], [2]),
    ]
    assert [chunk.pages for chunk in chunks_of(*elements, chunker="page")] == [[1], [2]]
    assert len(chunks_of(*elements, chunker="token")) == 1


def test_long_paragraph_is_cut_between_sentences_except_by_the_token_chunker():
    paragraph = element(" ".join(PROSE * 3))
    assert all(chunk.text.endswith(".") for chunk in chunks_of(paragraph, max_tokens=30))
    assert all(c.token_count >= 28 for c in chunks_of(paragraph, max_tokens=30, chunker="token")[:-1])


def test_chunk_does_not_end_with_a_heading():
    elements = [element(PROSE[0]), element("Sacks", "heading", level=1), element(PROSE[1])]
    chunks = chunks_of(*elements, chunker="page", max_tokens=18)
    assert [chunk.text for chunk in chunks] == [PROSE[0], f"Sacks\n\n{PROSE[1]}"]


@pytest.mark.parametrize("chunker", ["heading", "page", "token"])
def test_long_table_is_split_between_rows_under_its_header(chunker):
    rows = [[f"Farm {number}", str(number)] for number in range(40)]
    chunks = chunks_of(table([["Farm", "Sacks"], *rows]), chunker=chunker, max_tokens=60)
    assert len(chunks) > 3
    assert all(chunk.text.startswith("| Farm | Sacks |\n| --- | --- |\n") for chunk in chunks)
    assert [row for c in chunks for row in c.text.split("\n")[2:]] == [f"| {a} | {b} |" for a, b in rows]
    assert all(len(chunk.boxes) == 2 * chunk.text.count("\n") for chunk in chunks)


def test_short_table_moves_whole_to_the_next_chunk():
    chunks = chunks_of(element(PROSE[0]), table([["a", "b"], ["c", "d"], ["e", "f"]]), max_tokens=28)
    assert [chunk.text.count("|") for chunk in chunks] == [0, 12]


def test_boxes_are_those_of_the_lines_in_the_chunk():
    lines = [Line(f"{text} ", (100, 20 * row, 500, 15)) for row, text in enumerate(PROSE)]
    paragraph = Element("paragraph", 3, "".join(line.text for line in lines), lines=lines)
    chunks = chunks_of(paragraph, max_tokens=26)
    assert [[(box.page_number, box.y) for box in chunk.boxes] for chunk in chunks] == [
        [(3, 0), (3, 20)],
        [(3, 40), (3, 60)],
    ]


def test_chunks_come_before_the_document_has_been_read_to_its_end():
    pages = iter(sections(*(element(PROSE[0], page=page) for page in range(1, 101))))
    next(make_chunks(pages, "", Options(max_tokens=30)))
    assert len(list(pages)) > 90


def test_unicode_line_separator_does_not_split_a_line_of_json():
    (line,) = b"".join(write_chunks(chunks_of(element("a\u2028b")))).decode().splitlines()
    assert json.loads(line)["text"] == "a\u2028b"


def test_result_chunks_take_options_over_those_of_extract():
    pdf = text_pdf([PROSE, PROSE[::-1]])
    result = oatmill.extract(pdf, chunker="page")
    assert [chunk.pages for chunk in result.chunks()] == [[1], [2]]
    assert [chunk.pages for chunk in result.chunks(chunker="token")] == [[1, 2]]
    first = json.loads(result.export("chunks")[".chunks.jsonl"].splitlines()[0])
    assert (first["sha256"], first["index"], len(first["boxes"])) == (hashlib.sha256(pdf).hexdigest(), 0, 4)
    with pytest.raises(oatmill.OatmillError, match="Did you mean 'max_tokens'"):
        result.chunks(max_token=5)


def clauses(*lengths):
    """A part whose clauses, each on its own page, have so many words."""
    made = [element("Terms", "heading", level=1)]
    for page, length in enumerate(lengths, 1):
        made += [element(f"Clause {page}", "heading", page, level=2), element(numbered(length), page=page)]
    return made


def test_small_chunks_join_the_next_until_they_are_large_enough():
    chunks = chunks_of(*clauses(2, 2, 20, 20), min_tokens=30)
    assert [(c.index, c.pages, c.heading_path) for c in chunks] == [
        (0, [1, 2, 3], ["Terms"]),
        (1, [4], ["Terms", "Clause 4"]),
    ]


def test_small_chunk_joins_the_one_before_if_the_next_has_no_room():
    assert [c.pages for c in chunks_of(*clauses(12, 2, 27), min_tokens=20, max_tokens=60)] == [[1, 2], [3]]
    assert [c.pages for c in chunks_of(*clauses(26, 2, 27), min_tokens=20, max_tokens=60)] == [[1], [2], [3]]


def test_small_chunks_stay_on_their_pages_with_the_page_chunker():
    assert [chunk.pages for chunk in chunks_of(*clauses(2, 2), chunker="page", min_tokens=100)] == [[1], [2]]


@given(documents(), CHUNKERS, st.integers(4, 90), st.floats(0, 1), st.floats(0, 0.9))
def test_joined_chunks_fit_the_limit_and_cover_the_body(elements, chunker, limit, least, overlap):
    sizes = {"max_tokens": limit, "min_tokens": int(limit * least), "overlap_tokens": int(limit * overlap)}
    chunks = chunks_of(*elements, chunker=chunker, **sizes)
    assert all(count_tokens(chunk.text) == chunk.token_count <= limit for chunk in chunks)
    found = iter(letters(chunk.text for chunk in chunks))
    assert all(letter in found for letter in letters(one.text for one in elements if one.kind != "footer"))


def test_min_tokens_above_max_tokens_is_refused():
    with pytest.raises(oatmill.OatmillError, match="min_tokens should be at most max_tokens"):
        oatmill.extract(text_pdf(), min_tokens=513)
