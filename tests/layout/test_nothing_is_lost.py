"""Whatever a page looks like, each of its words is in the model once."""

import re
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from oatmill.layout.arrange import arrange
from oatmill.model import Area
from tests.layout.typeset import finished, lines, sheet_of

TOKENS = [
    "oats",
    "Mill",
    "weighed",
    "ledger.",
    "main-",
    "1",
    "2.",
    "17",
    "•",
    "T",
    "Table",
    "Note:",
    "北门",
    "השער",
]
xs, ys = st.integers(0, 60).map(lambda n: 10 * n), st.integers(0, 130).map(lambda n: 6 * n)
rows = st.lists(
    st.lists(st.sampled_from(TOKENS), min_size=1, max_size=8).map(" ".join), min_size=1, max_size=7
)
blocks = st.builds(
    lines,
    rows,
    xs,
    ys,
    size=st.sampled_from([10, 10, 10, 6, 14, 40]),
    leading=st.sampled_from([1.2, 1.2, 0.4, 2.4]),
    bold=st.booleans(),
    space=st.sampled_from([0.3, 0.3, 0.0, 1.0, 6.0]),
    angle=st.sampled_from([0] * 8 + [90, 180, 315]),
)
rects = st.builds(lambda x, y, width, height: (x, y, x + width, y + height), xs, ys, xs, ys)
rulings = st.builds(lambda r, level: (*r[:3], r[1]) if level else (*r[:2], r[0], r[3]), rects, st.booleans())
sheets = st.builds(
    sheet_of,
    st.lists(blocks, max_size=10).map(lambda found: [word for words in found for word in words]),
    rulings=st.lists(rulings, max_size=12),
    curves=st.lists(rects, max_size=8),
    pictures=st.lists(st.builds(Area, rects), max_size=2),
    links=st.lists(st.builds(Area, rects, st.just("https://example.org")), max_size=3),
)
# No token is part of another, even where two are written without a space between them.
TOKEN = re.compile("|".join(map(re.escape, sorted(TOKENS, key=len, reverse=True))))


def words_in(texts):
    text = " ".join(texts)
    assert not TOKEN.sub("", text).strip()
    return Counter(TOKEN.findall(text))


@settings(max_examples=300)
@given(sheets, st.booleans())
def test_each_word_is_in_the_elements_once(sheet, multicolumn):
    elements = finished(sheet, multicolumn=multicolumn, normalization=False)
    assert words_in(element.text for element in elements) == Counter(word.text for word in sheet.words)


@given(sheets, st.sampled_from(["word", "line", "paragraph"]))
def test_each_word_is_in_the_record_once(sheet, unit):
    blocks = arrange(sheet, True, unit).blocks
    assert words_in(text for text, _, _ in blocks) == Counter(word.text for word in sheet.words)


@given(sheets)
def test_normalizing_takes_away_nothing_but_hyphens(sheet):
    def letters(texts):
        return Counter(re.sub(r"[\s-]", "", "".join(texts)))

    assert letters(element.text for element in finished(sheet)) == letters(word.text for word in sheet.words)


@settings(max_examples=200)
@given(sheets, st.booleans(), st.booleans())
def test_finished_elements_keep_their_contract(sheet, normalization, strip_footers):
    for element in finished(sheet, normalization=normalization, strip_footers=strip_footers):
        assert element.text.strip()
        assert (element.level >= 1) == (element.kind in ("heading", "list_item"))
        for owner in element.cells or [element]:
            assert "".join(line.text for line in owner.lines) == owner.text
            assert all(0 <= link.start < link.end <= len(owner.text) for link in owner.links)
