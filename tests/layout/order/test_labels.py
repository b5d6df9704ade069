from itertools import groupby

from tests.layout.typeset import finished, line, lines, row_by_row, sheet_of, texts


def read(words):
    return " ".join(texts(finished(words)))


def test_blocks_under_a_row_of_labels_are_read_one_by_one_though_they_waver():
    left = ["Sold to:", "Oatford Milling and Baking", "Oatford"]
    right = [(170, "Ship to:"), (230, "Barley Stores"), (160, "Barleyton")]
    words = lines(left, y=200) + [
        w for at, (x, text) in enumerate(right) for w in line(text, x, 200 + 12 * at)
    ]
    assert read(row_by_row(words)) == " ".join(left) + " Ship to: Barley Stores Barleyton"


def test_rows_of_blank_labels_are_read_across():
    words = lines(["Name:", "Town:"], y=200) + lines(["Date:", "Code:"], 300, 200)
    assert read(row_by_row(words)) == "Name: Date: Town: Code:"


def test_a_label_that_wraps_is_whole_before_its_value():
    words = lines(["Known uses of", "the mixture"], y=200) + line("Baking", 220, 200)
    assert read(row_by_row(words)) == "Known uses of the mixture Baking"


def test_the_next_label_is_no_part_of_the_one_above():
    words = lines(["Known uses", "Other remarks"], y=200) + line("Baking", 220, 200)
    assert read(row_by_row(words)) == "Known uses Baking Other remarks"


def test_bold_labels_keep_their_values_though_each_column_was_drawn_whole():
    values = lines(["Rolled oats", "Oatford"], 220, 200, leading=1.7)
    assert (
        read(lines(["Product", "Origin"], y=200, leading=1.7, bold=True) + values)
        == "Product Rolled oats Origin Oatford"
    )
    assert (
        read(lines(["Product", "Origin"], y=200, leading=1.7) + values)
        == "Product Origin Rolled oats Oatford"
    )


def test_colons_that_are_lined_up_keep_values_beside_their_labels():
    words = lines(["Product", "Origin"], y=200) + lines([": Rolled oats", ": Oatford"], 220, 200)
    assert read(words) == "Product : Rolled oats Origin : Oatford"


def test_a_ruling_across_the_page_ends_a_gutter():
    def blocks(y, *names):
        return [lines([f"{name} of the mill"] * 3, x, y) for name, x in zip(names, (72, 340), strict=True)]

    (one, two), (three, four) = blocks(200, "One", "Two"), blocks(245, "Three", "Four")

    def order(**drawn):
        words = read(sheet_of(one + three + two + four, **drawn)).split()
        return list(dict.fromkeys(word for word in words if word.istitle()))

    assert order() == ["One", "Three", "Two", "Four"]
    assert order(rulings=[(72, 239, 540, 239.5)]) == ["One", "Two", "Three", "Four"]
    assert order(rulings=[(72, 239, 200, 239.5)]) == ["One", "Three", "Two", "Four"]


def test_the_edge_of_a_picture_that_the_columns_flow_round_does_not_end_their_gutter():
    def order(edge):
        wide, narrow = (
            ["{} of the mill by the river and its long ledger."] * 4,
            ["{} of the old mill by the ford."] * 4,
        )
        rows = [*wide, *narrow, *wide]
        left = lines([text.format("One") for text in rows], 72, 200)
        right = [
            word
            for at, text in enumerate(rows)
            for word in line(text.format("Two"), 400 if 4 <= at < 8 else 310, 200 + 12 * at)
        ]
        said = read(sheet_of(left + right, rulings=[edge])).split()
        return [name for name, _ in groupby(word for word in said if word in ("One", "Two"))]

    assert order((220, 271, 390, 271.5)) == ["One", "Two"]
    assert order((72, 271, 540, 271.5)) == ["One", "Two", "One", "Two"]


def test_addresses_side_by_side_go_on_past_a_blank_line_but_a_field_does_not():
    def page(left, right):
        words = line("Seller", 72, 100, bold=True) + line("Buyer", 200, 100, bold=True)
        words += line("Ada Miller", 72, 112) + line("Hill Bakery", 200, 112)
        words += line(left, 72, 140) + line(right, 200, 140)
        return read(words)

    assert (
        page("14 Millpond Road", "9 Market Street")
        == "Seller Ada Miller 14 Millpond Road Buyer Hill Bakery 9 Market Street"
    )
    assert page("Due date", "3 May") == "Seller Ada Miller Buyer Hill Bakery Due date 3 May"


def test_the_rest_of_a_long_value_comes_before_the_heading_and_labels_under_it():
    rest = [f"Rule {number} says to keep each sack dry and off the floor." for number in "ABC"]
    words = line("Rules for the store of the mill, which all must keep:", 72, 100) + lines(
        rest, 220, 111, leading=1.1
    )
    labels = line("2.3 Other risks", 72, 146, 13, bold=True) + lines(
        ["Damp", "Mice"], 80, 162, bold=True, leading=2
    )
    values = lines(
        ["Air the upper floor on each dry day of the week.", "Keep a cat, and keep the doors shut at night."],
        220,
        162,
        leading=2,
    )
    found = read(words + labels + values)
    marks = ["Rule C", "2.3 Other risks", "Damp", "Air the", "Mice", "Keep a cat"]
    assert sorted(marks, key=found.index) == marks


def test_values_after_their_colons_do_not_tie_a_block_to_the_one_far_beside_it():
    left = lines(["Ada Miller", "14 Millpond Road", "Oatford"], 72, 100) + lines(["Firm", "Member"], 72, 136)
    left += lines([": Oat Mill", ": A5502"], 130, 136)
    right = lines(["Room", "Arrival", "Departure", "Folio", "Clerk"], 400, 100)
    assert read(left + right).index("A5502") < read(left + right).index("Room")


def test_bold_labels_keep_their_values_though_an_address_reaches_below_them():
    address = lines(
        ["Hill Bakery", "9 Market Street", "Oatford", "North Riding", "England", "By cart"],
        72,
        100,
        leading=1.6,
    )
    labels = lines(["Number", "Date", "Terms"], 400, 100, leading=1.6, bold=True)
    values = lines(["A2041", "Third of May", "Thirty days net"], 470, 100, leading=1.6)
    assert "Number A2041 Date Third of May" in read(address + labels + values)


def test_values_that_are_flush_right_stay_with_their_labels_though_drawn_apart():
    values = ["NL81B01", "NL21 TEST 0417", "August 2047"]
    words = lines(["Register", "Account", "Maturity"], 72, 100)
    for at, value in enumerate(values):
        words += line(value, 400 - line(value, 0)[-1].right, 100 + 12 * at)
    assert read(words) == "Register NL81B01 Account NL21 TEST 0417 Maturity August 2047"
