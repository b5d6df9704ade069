"""Forms as OCR hands them over: one typeface, no form fields, and words with a confidence."""

import pytest
from msgspec.structs import replace

from oatmill.layout.fields import find_fields
from tests.layout.fields.found import as_pairs
from tests.layout.tables.drawn import across, down, grid, lines, sheet_of, text

LONG = "The oats came in dry and were weighed at the gate before"


def scanned(*content):
    sheet = sheet_of("".join(content))
    sheet.words = [replace(word, style=replace(word.style, font=""), confidence=0.95) for word in sheet.words]
    return as_pairs(find_fields(sheet, []))


def test_plain_words_on_a_column_of_blanks_answer_their_far_labels():
    words = lines(["Carrier", "Grade"], 72, 100, 24) + lines(["River barge", "Milling"], 200, 100, 24)
    assert scanned(words, across([103, 127], 195, 380)) == [("Carrier", "River barge"), ("Grade", "Milling")]
    assert scanned(words) == []


def test_labels_set_close_stay_apart_if_each_has_a_blank():
    labels, entries = lines(["FOR", "TO"], 72, 100, 11), lines(["Oat flakes", "Ada Thorne"], 110, 97, 11)
    assert scanned(labels, entries, across([101, 112], 96, 260)) == [
        ("FOR", "Oat flakes"),
        ("TO", "Ada Thorne"),
    ]


def test_figure_typed_well_above_its_blank_still_fills_it():
    label = text("Account", 72, 100) + across([103], 112, 220)
    assert scanned(label, text("033052", 130, 90)) == [("Account", "033052")]
    assert scanned(label, text("033052", 130, 70)) == []


def test_entry_on_a_line_under_its_label_need_not_be_aligned():
    words = text("BINDERS CHECKED BY:", 72, 100) + text("NOBODY", 200, 130)
    assert scanned(words, across([133], 72, 340)) == [("BINDERS CHECKED BY:", "NOBODY")]
    assert scanned(words) == []


def test_words_in_the_middle_of_a_line_across_the_page_are_no_entry():
    assert scanned(text("You must:", 36, 100), text("DETACH HERE", 270, 130), across([133], 36, 576)) == []


def test_entry_goes_on_over_the_lines_below_but_not_into_the_next_label():
    first = text("Remarks:", 72, 100, "B") + text(LONG, 130, 100) + across([103], 126, 400)
    assert scanned(first, text("Monday noon.", 72, 120), across([123], 72, 400)) == [
        ("Remarks:", f"{LONG}\nMonday noon.")
    ]
    assert scanned(first, text("Clerk", 72, 120), text("Ada", 130, 120), across([123], 100, 400)) == [
        ("Remarks:", LONG),
        ("Clerk", "Ada"),
    ]


def test_short_entry_does_not_go_on_at_the_margin():
    first = text("Remarks:", 72, 100) + text("None", 130, 100) + across([103], 126, 400)
    assert scanned(first, text("For the office", 72, 120), across([123], 72, 400)) == [("Remarks:", "None")]


def test_wide_typed_space_does_not_part_an_entry():
    words = text("CITY", 72, 100) + text("New", 104, 100) + text("York", 138, 100)
    assert scanned(words, across([103], 98, 300)) == [("CITY", "New York")]


def test_word_is_cut_where_a_blank_begins_within_it():
    word = text("START DATEOctober 27, 2031", 72, 100)
    assert scanned(word, across([103], 133, 260)) == [("START DATE", "October 27, 2031")]
    assert scanned(text("Ask for McDonald today", 72, 100), across([103], 72, 260)) == []


def test_label_after_an_entry_begins_where_the_blank_ends():
    words = text("Sacks", 72, 100) + text("12", 112, 100) + text("Crates", 130, 100) + text("7", 175, 100)
    assert scanned(words, across([103], 102, 128), across([103], 162, 200)) == [
        ("Sacks", "12"),
        ("Crates", "7"),
    ]


def test_words_between_two_colons_are_all_label_if_only_the_last_has_a_blank():
    line = text("Tenants only: Landlord, Agent Name:", 72, 100) + text("Ada Thorne", 244, 100)
    assert scanned(line, across([103], 238, 400)) == [("Landlord, Agent Name:", "Ada Thorne")]
    assert scanned(text("Town: Leeds, Agent Name: Ada Thorne", 72, 100))[1] == ("Agent Name:", "Ada Thorne")


@pytest.mark.parametrize(
    ("first", "expected"), [("Mill town;", [("Mill town;", "Leeds")]), ("and the mill town;", [])]
)
def test_semicolon_after_a_short_label_is_a_misread_colon(first, expected):
    assert scanned(text(first, 72, 100), text("Leeds", 170, 100)) == expected


def test_caption_under_an_empty_blank_does_not_take_the_entry_below():
    first = text("Address:", 72, 100) + text("14 Weir Lane", 120, 100) + text("Flat #", 340, 111, size=7)
    second = text("93293", 340, 128) + text("Postcode", 340, 139, size=7)
    assert scanned(first, second, across([103, 131], 115, 400)) == [
        ("Address:", "14 Weir Lane"),
        ("Postcode", "93293"),
    ]


def boxes(count, size=11):
    ys = [100 + 60 * at for at in range(count + 1)]
    labels = "".join(
        text(label, 76, y + 8, size=7)
        for label, y in zip(["STATE", "STORAGE", "REMARKS"], ys[:-1], strict=False)
    )
    answers = "".join(
        text(LONG, 130, y + 36, size=size) + text("noon.", 130, y + 50, size=size) for y in ys[:-1]
    )
    return labels + answers + grid([72, 500], ys)


def test_small_label_in_a_corner_takes_all_the_larger_print_in_its_box():
    assert scanned(boxes(3)) == [(label, f"{LONG}\nnoon.") for label in ("STATE", "STORAGE", "REMARKS")]
    assert scanned(boxes(3, size=7)) == []
    assert scanned(boxes(1)) == []


def test_plain_words_in_a_box_are_a_pair_on_a_form_whose_other_boxes_are():
    plain = lines(["Sender", "14 Weir Lane"], 76, 110, 14)
    others = lines(["Fax Number", "212-450-5578"], 76, 146, 14) + lines(["Order No.", "40721"], 76, 182, 14)
    rulings = across([100, 136, 172, 208], 72, 300) + down([72], 100, 208)
    assert scanned(plain, others, rulings)[0] == ("Sender", "14 Weir Lane")
    assert scanned(plain, rulings) == []


def test_dust_is_no_value():
    label = text("Town:", 72, 100) + text("Sent from the mill at Otley", 72, 300)
    assert scanned(label, text("7", 110, 99, size=2)) == []
    assert scanned(label, text("7", 110, 100)) == [("Town:", "7")]


def test_two_spaces_after_a_sentence_do_not_cut_a_line_of_the_value():
    words = text("Remarks:", 80, 100, "B") + text("The oats", 130, 100) + text("were weighed.", 130, 112)
    assert scanned(words, text("All is well.", 208, 112)) == [
        ("Remarks:", "The oats\nwere weighed. All is well.")
    ]
