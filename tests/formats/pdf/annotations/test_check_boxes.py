import pytest
from pikepdf import Dictionary, Name

from oatmill import extract
from tests.forms import annotated, widget
from tests.pdfs import show
from tests.records import texts_of, words_of

LOOKS = Dictionary(N=Dictionary(Yes=Dictionary(), Off=Dictionary()))


def box(x=72, **keys):
    return widget(FT=Name.Btn, Rect=[x, 718, x + 11, 729], **keys)


def with_box_glyph(pdf):
    """Make the letter ` a ballot box."""
    font = pdf.pages[0].Resources.Font.F
    font.ToUnicode = pdf.make_stream(b"1 beginbfchar <60> <2610> endbfchar")


@pytest.mark.parametrize(
    ("keys", "sign"),
    [
        ({"AS": Name.Yes, "AP": LOOKS}, "☒"),
        ({"AS": Name.Off, "AP": LOOKS, "V": Name.Yes}, "☐"),
        ({"AS": Name.On, "AP": LOOKS}, "☐"),
        ({"AP": LOOKS, "Parent": Dictionary(T="group", V=Name.Yes)}, "☒"),
        ({"AP": LOOKS, "Parent": Dictionary(T="group", V=Name.Other)}, "☐"),
        ({"V": Name.Yes}, "☒"),
        ({}, "☐"),
    ],
)
@pytest.mark.parametrize("listed", [True, False])
def test_check_box_reads_as_the_state_that_it_shows(keys, sign, listed):
    result = extract(annotated(box(**keys), content=show("By post", x=90), listed=listed))
    assert (words_of(result), texts_of(result)) == (f"{sign} By post", ["By post", sign])


@pytest.mark.parametrize("printed", ["`   By post", "`By post", "[ ]  By post"])
def test_box_that_is_printed_under_a_widget_is_read_once(printed):
    pdf = annotated(box(x=70, AS=Name.Yes), content=show(printed), edit=with_box_glyph)
    assert words_of(extract(pdf)) == "☒ By post"


def test_printed_box_away_from_any_widget_stays():
    content = show("By post", x=90) + show("`  By hand", y=690)
    pdf = annotated(box(AS=Name.Yes), content=content, edit=with_box_glyph)
    assert words_of(extract(pdf)) == "☒ By post ☐ By hand"


@pytest.mark.parametrize(("rect", "sign"), [([70, 717, 84, 731], "☒"), ([66, 714, 130, 734], "☐")])
def test_small_stroke_ticks_a_printed_box_and_a_large_one_does_not(rect, sign):
    stroke = {"Subtype": Name.Ink, "Rect": rect, "shows": "0 5 m 4 0 l 12 12 l S"}
    pdf = annotated(stroke, content=show("`  By post"), edit=with_box_glyph)
    assert words_of(extract(pdf)) == f"{sign} By post"
