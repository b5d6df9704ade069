"""How far a line must stand out to be a heading. The body is set in 10 points."""

from tests.layout.typeset import block, filler, finished, line, lines, prose, sheet_of

TOP = 300


def kinds_of(words, after=None, space_above=14, **drawn):
    """The kinds of the elements that words set at `TOP` make between two paragraphs."""
    before = block(prose("Before", 6))
    shift = TOP - space_above - before[-1].bottom
    below = block(after or prose("After"), y=words[-1].bottom + 6)
    page = sheet_of(block(prose("Before", 6), y=100 + shift) + words + below, **drawn)
    return [element.kind for element in finished(page)]


def heads(text, after=None, space_above=14, rulings=(), **looks):
    words = lines(text.split("\n"), y=TOP, **looks)
    return "heading" in kinds_of(words, after, space_above, rulings=list(rulings))


def test_a_heading_has_four_lines_at_most():
    assert heads("\n".join([filler(40).title()] * 4), size=14, bold=True)
    assert not heads("\n".join([filler(40).title()] * 5), size=14, bold=True)


def test_a_heading_is_shorter_than_a_paragraph():
    assert heads("\n".join([filler(70).title()] * 3), bold=True)
    assert not heads("\n".join([filler(80).title()] * 3), bold=True)


def test_capitals_may_be_a_little_smaller_than_the_body():
    assert heads("THE HARVEST", size=9)
    assert not heads("THE HARVEST", size=8)


def test_capitals_need_space_above_them():
    assert heads("THE HARVEST", space_above=6)
    assert not heads("THE HARVEST", space_above=5)


def test_capitals_head_prose_but_not_a_short_line():
    assert heads("THE HARVEST", after=filler(65, "Oats"))
    assert not heads("THE HARVEST", after=filler(50, "Oats"))


def test_another_typeface_makes_a_heading_of_a_few_words_of_the_bodys_size():
    assert heads("The" + " oat" * 9, font="Sans")
    assert not heads("The" + " oat" * 10, font="Sans")
    assert not heads("The oat harvest", font="Sans", size=9)


def test_title_case_makes_a_heading_only_of_a_line_well_short_of_the_measure():
    assert heads("Harvesting " * 5)
    assert not heads("Harvesting " * 7)


def test_a_label_with_a_value_far_to_its_right_is_no_heading():
    def kinds(gap):
        return kinds_of(line("Harvest", y=TOP, bold=True) + line("Report", 107 + gap, TOP, bold=True))

    assert "heading" in kinds(25)
    assert "heading" not in kinds(35)


def test_an_underline_lies_close_under_its_heading():
    assert heads("The harvest", rulings=[(72, 313, 125, 313.5)])
    assert not heads("The harvest", rulings=[(72, 315, 125, 315.5)])


def test_on_a_form_full_of_rulings_an_underline_means_nothing():
    underline, other = (72, 311, 125, 311.5), (72, 600, 125, 600.5)
    assert heads("The harvest", rulings=[underline] + [other] * 90)
    assert not heads("The harvest", rulings=[underline] + [other] * 110)


def test_four_like_headings_in_a_row_are_a_list_of_names():
    def count(names):
        return kinds_of(lines(names, y=TOP, size=14, leading=2.5)).count("heading")

    assert count(["Oats", "Rye", "Barley"]) == 3
    assert count(["Oats", "Rye", "Barley", "Wheat"]) == 0


def test_one_step_up_in_size_makes_a_heading():
    assert heads("The oat harvest", size=11)
    assert not heads("The oat harvest", size=10.5)


def test_much_larger_type_makes_a_heading_even_in_lower_case():
    assert heads("the oat harvest", size=13.5)
    assert not heads("the oat harvest", size=12.5)


def test_a_chapter_number_joins_only_a_title_close_under_it():
    def count(space):
        return kinds_of(line("Chapter 2", y=TOP) + line("Oats", y=TOP + 10 + space, size=14)).count("heading")

    assert count(35) == 1
    assert count(50) == 2
