from oatmill.model import OutlineEntry
from tests.layout.typeset import block, finished, line, prose, texts


def contract(*clauses):
    """A clause is a title above its text, or else (its start,) run into the text."""
    words, y = [], 100
    for clause in clauses:
        if isinstance(clause, tuple):
            words += block(prose(clause[0]), y=y)
        else:
            words += line(clause, y=y, bold=True) + block(prose("Alpha"), y=y + 18)
        y += 85
    return words


def levels(elements):
    return [(element.text, element.level) for element in elements if element.kind == "heading"]


def test_a_title_that_is_run_into_a_clause_is_a_heading_if_its_sibling_has_one():
    elements = finished(contract("1. Fees", ("2. Late Payment. Then",), ("3. Notices. Then",)))
    assert levels(elements) == [("1. Fees", 1), ("2. Late Payment.", 1), ("3. Notices.", 1)]
    assert texts(elements, "paragraph")[1:] == [prose("Then")] * 2


def test_a_list_without_any_heading_stays_a_list():
    elements = finished(contract(("1. Fees. Then",), ("2. Late Payment. Then",)))
    assert [element.kind for element in elements] == ["list_item"] * 2


def test_one_bold_item_among_untitled_ones_heads_none_of_them():
    assert levels(finished(contract("1. Fees", ("2. Then",), ("3. Then",)))) == []


def test_a_list_within_a_section_is_not_of_the_sections_series():
    words = contract("1. Fees", ("1. Rent. Then",), ("2. Tolls. Then",), "2. Notices")
    assert levels(finished(words)) == [("1. Fees", 1), ("2. Notices", 1)]


def test_the_outline_makes_no_heading_of_a_numbered_sentence():
    sentence = "9.1. The tenant agrees that the mill owns all the sacks and scales."
    words = line(sentence, y=100) + block(prose("Alpha"), y=130)
    assert levels(finished(words, outline=[OutlineEntry(sentence, 2, 1)])) == []


def test_numbers_decide_siblings_and_parents_whatever_the_type():
    names = ["Section 1: Milling", "1.1 SCALES AND WEIGHTS", "1.2 Sacks", "Section 2: Storage"]
    assert levels(finished(contract(*names))) == list(zip(names, [2, 3, 3, 2], strict=True))
