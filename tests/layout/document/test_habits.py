"""How much evidence the whole document must give for furniture, levels, hyphens and columns."""

import pytest

from oatmill.layout.document.hyphens import Spelling
from oatmill.layout.document.multicolumn import is_multicolumn
from oatmill.model import DocumentInfo, Element, Line, PageReport, PageSummary, Section
from oatmill.options import Options
from tests.layout.typeset import filler, finish


def element(text, y, kind="paragraph", size=10, line_count=1):
    """`y` is in thousandths of the page's height."""
    box = (100, y, 800, 12 * line_count)
    return Element(kind, 0, box=box, lines=[Line(text) for _ in range(line_count)], font_size=size)


def finished_beside_body(*pages, body_size=10):
    """Return these elements as they are when finished, each page with a body of text."""
    drafts = []
    for number, page in enumerate(pages, 1):
        drafts.append(Section(number, [*page, element(filler(80), 300, size=body_size, line_count=20)]))
        for one in drafts[-1].elements:
            one.page_number = number
    found = finish(drafts, DocumentInfo("pdf", len(pages)), Options())
    return [one for one in found if one.box[1] != 300]


def kinds(*pages, **body):
    return {one.kind for one in finished_beside_body(*pages, **body)}


def levels(*headings):
    return [
        one.level
        for one in finished_beside_body([element(text, 200, "heading", size) for text, size in headings])
    ]


def keeps_hyphen(lines, head="oat", tail="cake"):
    spelling = Spelling()
    spelling.learn(lines)
    return spelling.rejoin(f"{head}-", tail).endswith("-")


def has_columns(flags, words=100):
    pages = [
        PageSummary(PageReport(1, "native", "text_layer"), words=words, has_columns=f == "2") for f in flags
    ]
    return is_multicolumn(pages, len(pages))


def test_a_running_head_comes_back_at_about_the_same_height():
    assert kinds([element("Report", 48)], [element("Report", 62)]) == {"header"}
    assert kinds([element("Report", 48)], [element("Report", 75)]) == {"paragraph"}


def test_a_running_head_comes_back_within_two_pages():
    assert kinds([element("Report", 48)], [], [element("Report", 48)]) == {"header"}
    assert kinds([element("Report", 48)], [], [], [element("Report", 48)]) == {"paragraph"}


def test_a_long_passage_that_comes_back_is_text():
    assert kinds(*([element("Report", 48, line_count=3)] for _ in range(2))) == {"header"}
    assert kinds(*([element("Report", 48, line_count=4)] for _ in range(2))) == {"paragraph"}


def test_a_sentence_that_comes_back_is_a_footer_only_in_small_type():
    assert kinds(*([element("For members.", 950, size=9)] for _ in range(2))) == {"footer"}
    assert kinds(*([element("For members.", 950, size=10)] for _ in range(2))) == {"paragraph"}


def test_very_large_type_on_most_pages_is_a_watermark():
    def is_watermark(size, stamped=8, body_size=10):
        pages = [[element("DRAFT", 500, size=size)] * (at < stamped) for at in range(10)]
        return kinds(*pages, body_size=body_size) == {"watermark"}

    assert is_watermark(32)
    assert not is_watermark(32, stamped=6)
    assert not is_watermark(32, body_size=12)
    assert not is_watermark(28, body_size=8)


def test_headings_of_nearly_one_size_are_of_one_level():
    assert levels(("Oats", 14.5), ("Rye", 14)) == [1, 1]
    assert levels(("Oats", 15), ("Rye", 14)) == [1, 2]


def test_headings_have_six_levels():
    assert levels(*(("Oats", size) for size in range(26, 11, -2))) == [1, 2, 3, 4, 5, 6, 6, 6]


def test_capitals_outrank_lower_case_unless_they_are_an_acronym():
    assert levels(("HARVEST", 14), ("Rye", 14)) == [1, 2]
    assert levels(("UNESCO", 14), ("Rye", 14)) == [1, 1]


def test_only_a_long_text_shows_that_words_are_never_broken():
    assert keeps_hyphen(["the mill", "a flat-", "stone"] + ["the mill"] * 110)
    assert not keeps_hyphen(["the mill", "a flat-", "stone"] + ["the mill"] * 80)


def test_many_hyphens_at_line_ends_show_that_words_are_broken():
    assert keeps_hyphen(["a flat-", "stone"] * 5 + ["the mill"] * 190)
    assert not keeps_hyphen(["a flat-", "stone"] * 8 + ["the mill"] * 184)


def test_broken_words_that_are_whole_elsewhere_show_that_words_are_broken():
    text = ["a flat-", "stone"] * 7 + ["the harvest"] * 400
    assert keeps_hyphen([*text, "a har-", "vest"])
    assert not keeps_hyphen([*text, "a har-", "vest", "a har-", "vest"])


def test_two_known_words_keep_their_hyphen_unless_one_may_be_a_syllable():
    assert keeps_hyphen(["mill pond"], "mill", "pond")
    assert not keeps_hyphen(["car pet"], "car", "pet")


def test_a_document_has_columns_if_most_of_its_first_five_pages_do():
    assert has_columns("12222111111")
    assert not has_columns("22211222222")


def test_one_page_with_columns_is_enough_in_a_document_of_two():
    assert has_columns("12")
    assert not has_columns("121")


def test_pages_with_few_words_say_nothing_of_columns():
    assert has_columns("222", words=30)
    assert not has_columns("222", words=20)


def test_the_vocabulary_of_a_document_of_codes_is_bounded():
    def learns_after(count):
        spelling = Spelling()
        spelling.learn([" ".join(map(str, range(count)))])
        spelling.learn(["oat-cake"])
        return spelling.rejoin("oat-", "cake") == "oat-"

    assert learns_after(150_000)
    assert not learns_after(200_000)


def test_the_first_few_hundred_breaks_settle_whether_words_are_broken():
    def is_settled_by(breaks):
        spelling = Spelling()
        spelling.learn(["a flat-", "stone"] * breaks)
        spelling.learn(["the mill"] * 20_000)
        return spelling.rejoin("oat-", "cake") == "oat"

    assert is_settled_by(500)
    assert not is_settled_by(400)


def test_display_type_is_a_heading_though_its_page_took_it_for_text():
    assert kinds([element("Oats", 200, size=18)]) == {"heading"}
    assert kinds([element("Oats", 200, size=16)]) == {"paragraph"}


def test_a_watermark_is_on_three_pages_at_least():
    assert kinds(*([element("DRAFT", 500, size=32)] for _ in range(3))) == {"watermark"}
    assert kinds(*([element("DRAFT", 500, size=32)] for _ in range(2))) == {"heading"}


@pytest.mark.parametrize(
    ("line", "following", "whole"),
    [
        ("sign the SEPA-", "Mandat today", "sign the SEPA-Mandat today"),
        ("SEPA-", "Mandat", "SEPA-Mandat"),
        ("CLEANER WITH FORMULA-", "D", "CLEANER WITH FORMULA-D"),
        ("Your order was MILL-", "OATS", "Your order was MILL-OATS"),
        ("126.75-", "Interest", "126.75- Interest"),
        ("a 12-", "Volt pump", "a 12-Volt pump"),
        ("MILL-", "OAT204", "MILL-OAT204"),
        ("24OAT-", "RYE", "24OAT-RYE"),
        ("THE MILL GIVES NO WAR-", "RANTY", "THE MILL GIVES NO WARRANTY"),
        ("the mill gives no war-", "ranty", "the mill gives no warranty"),
    ],
)
def test_acronyms_and_codes_keep_the_hyphen_at_which_they_break(line, following, whole):
    assert Spelling().rejoin(line, following) + following == whole
