"""What only looks like a label and its value is left out, and the field that it resembles is kept."""

import pytest

from tests.layout.fields.found import pairs_on
from tests.layout.tables.drawn import across, down, grid, lines, rows, text


def test_rows_under_a_merged_cell_are_records_and_only_the_total_is_a_field():
    xs = [72, 160, 300, 380]
    table = [
        ["County", "Mill", "Sacks"],
        ["Kent", "Upper Mill", "1,200"],
        ["", "Lower Mill", "3,400"],
        ["", "Wind Mill", "5,600"],
        ["", "Tide Mill", "7,800"],
    ]
    ruled = grid(xs, [100, 120, 200]) + across([140, 160, 180], 160, 380)
    total = text("Total weight", 164, 240, "B") + text("18,000.00", 304, 240)
    assert pairs_on(rows(table, xs, head="B"), ruled, total) == [("Total weight", "18,000.00")]


def test_two_lists_side_by_side_in_a_grid_are_no_records():
    xs = [72, 170, 270, 370, 470]
    table = [
        ["Opening balance", "$10.00", "Credit limit", "$900.00"],
        ["Payments", "$20.00", "Due date", "3 May 2031"],
        ["Purchases", "$30.00", "Minimum due", "$5.00"],
    ]
    found = pairs_on(rows(table, xs), grid(xs, [100, 120, 140, 160]))
    assert found == [(row[at], row[at + 1]) for row in table for at in (0, 2)]


def test_number_of_a_line_on_a_blank_is_no_value():
    def line(label, y, entry, font):
        return (
            text(label, 82, y)
            + text(entry, 185, y, font)
            + across([y + 2], 182, 300)
            + down([208], y - 10, y + 2)
        )

    found = pairs_on(
        line("Gifts to local charities", 100, "12b", "B"), line("Number of the flat", 160, "14a", "F")
    )
    assert found == [("Number of the flat", "14a")]


def test_column_of_line_numbers_gives_way_to_the_amounts():
    table = [["Wages and tips", "11", "500.00"], ["Interest paid", "12a", ""], ["Gifts made", "12b", "70.00"]]
    found = pairs_on(rows(table, [72, 200, 260]), down([72], 100, 160))
    assert found == [("Wages and tips", "500.00"), ("Gifts made", "70.00")]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("IBAN DE88200800000970375700", [("IBAN", "DE88200800000970375700")]),
        ("Reviewed on 07/08/2031", [("Reviewed on", "07/08/2031")]),
        ("The sacks left on 07/08/2031", []),
        ("Annual Report 2030-31", []),
        ("Spring, TX 77389-1425", []),
    ],
)
def test_code_or_date_after_a_word_is_a_value_but_a_title_or_town_is_whole(line, expected):
    assert pairs_on(text(line, 72, 100)) == expected


@pytest.mark.parametrize(("rest", "expected"), [("Danger", [("Signal word", "Danger")]), ("matters", [])])
def test_bold_words_are_a_label_if_plain_ones_begin_anew(rest, expected):
    assert pairs_on(text("Signal word", 72, 100, "B"), text(rest, 131.5, 100)) == expected


@pytest.mark.parametrize(
    ("label", "key"),
    [
        (["Precautionary statements", "Other hazards:"], "Other hazards:"),
        (["Precautionary statements", "on storage:"], "Precautionary statements on storage:"),
    ],
)
def test_label_does_not_take_in_the_heading_over_it(label, key):
    assert pairs_on(lines(label, 72, 100), text("None known", 200, 112)) == [(key, "None known")]


def test_address_goes_on_under_a_bold_name():
    page = [text("Ship to:", 72, 100), text("Oat Mill Ltd", 72, 112, "B"), text("4 River Road", 72, 124)]
    assert pairs_on(*page) == [("Ship to:", "Oat Mill Ltd\n4 River Road")]


def test_plain_words_are_a_pair_at_the_tab_stops_of_a_list():
    listed = [["Batch", "A-20311"], ["Packed", "3 May 2031"], ["Price", "$4.50"]]
    plain = text("Odour", 76, 300) + text("Nutty", 204, 300)
    assert pairs_on(plain) == []
    assert pairs_on(rows(listed, [72, 200]), plain)[-1] == ("Odour", "Nutty")
