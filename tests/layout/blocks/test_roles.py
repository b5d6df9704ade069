"""Footnotes, the levels of list items, and paragraphs that go on elsewhere."""

from oatmill.layout.blocks.paragraphs import flows_to_passages
from oatmill.layout.blocks.roles import mark_continuations, move_asides_after
from oatmill.model import Area
from tests.layout.typeset import block, filler, finished, fragments_of, line, lines, prose, sheet_of, texts


def is_footnote(y, space_above=20):
    """The text above it has seven lines."""
    text = block(prose("Text", 6), y=y - space_above - 82)
    return bool(texts(finished(text + line("1 See the ledger.", y=y, size=8)), "footnote"))


def levels(step, count):
    items = [word for at in range(count) for word in line("• Oats", 72 + step * at, 200 + 12 * at)]
    return [element.level for element in finished(items)]


def passages_of(*flows):
    return flows_to_passages([fragments_of(flow) for flow in flows])


def test_a_footnote_is_low_on_its_page():
    assert is_footnote(600)
    assert not is_footnote(500)


def test_a_footnote_has_space_above_it():
    assert is_footnote(600, space_above=5)
    assert not is_footnote(600, space_above=3)


def test_a_slight_indent_does_not_nest_an_item():
    assert levels(6, 2) == [1, 1]
    assert levels(10, 2) == [1, 2]


def test_lists_nest_six_deep():
    assert levels(15, 8) == [1, 2, 3, 4, 5, 6, 6, 6]


def test_a_paragraph_goes_on_close_beneath_a_box_of_a_few_passages():
    def is_rejoined(space, in_box):
        box = lines(["• Oats"] * in_box, 400)
        passages = passages_of(line(filler(40)), box, line(filler(60), y=110 + space))
        move_asides_after(passages)
        return passages[1].text == filler(60)

    assert is_rejoined(space=6, in_box=9)
    assert not is_rejoined(space=8, in_box=9)
    assert not is_rejoined(space=6, in_box=14)


def test_a_full_last_line_runs_on_into_a_capital_in_the_next_column():
    def continues(letters):
        passages = passages_of(lines([filler(40), filler(letters)]), lines([filler(40, "Oats")] * 2, 320))
        mark_continuations(passages)
        return passages[1].continues

    assert continues(38)
    assert not continues(30)


def test_a_link_may_be_a_few_lines_tall():
    page = sheet_of(line("Order oats", y=250), links=[Area((70, 205, 130, 262), "https://example.com/")])
    (element,) = finished(page)
    assert [(link.start, link.end) for link in element.links] == [(0, 10)]


def test_a_lone_asterisk_marks_a_note_and_two_mark_a_list():
    def kinds(*items):
        page = block(prose("Before"), y=100) + lines(items, y=160, leading=2)
        return [element.kind for element in finished(page)[1:]]

    assert kinds("* Weighed before drying.") == ["paragraph"]
    assert kinds("* Rolled oats", "* Pearl barley") == ["list_item", "list_item"]
