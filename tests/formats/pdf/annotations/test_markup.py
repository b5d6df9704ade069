import pytest
from pikepdf import Dictionary, Name

from oatmill import extract
from tests.forms import annotated, typed
from tests.pdfs import PROSE, add_image, picture_of, show, show_lines, text_pdf
from tests.records import blocks_of, texts_of, words_of

PLACE = {"Rect": [306, 380, 500, 396]}


def stamp(**keys):
    return {"Subtype": Name.Stamp, **PLACE} | keys


def test_typed_note_is_read_and_a_sticky_note_is_not():
    place = {"Rect": [306, 380, 500, 396]}
    pdf = annotated(
        {"Subtype": Name.FreeText, "Contents": "Paid in full", **place},
        {"Subtype": Name.Text, "Contents": "a comment", **place},
    )
    *_, block = blocks = blocks_of(extract(pdf))
    assert (len(blocks), block["text"], block["box"]["x"], block["box"]["y"]) == (3, "Paid in full", 500, 500)


def test_typed_note_reads_as_shown_or_else_from_its_rich_text():
    shown = {"Subtype": Name.FreeText, "Contents": "Unpaid", "shows": typed("Paid"), **PLACE}
    rich = {"Subtype": Name.FreeText, "RC": "<body><p>Pa<b>id</b></p><p>in full</p></body>", **PLACE}
    assert [texts_of(extract(annotated(note)))[2:] for note in (shown, rich)] == [["Paid"], ["Paid\nin full"]]


def test_large_note_is_no_heading():
    note = {"Subtype": Name.FreeText, "Rect": [72, 740, 300, 770], "shows": show("Jane Roe", 2, 6, size=20)}
    pdf = annotated(note, content=show_lines(PROSE))
    assert extract(pdf, exports="markdown").markdown().startswith("Jane Roe\n")


def test_stamp_gives_its_text_without_ocr():
    result = extract(annotated(stamp(Name=Name.Draft, shows=typed("APPROVED 12 May")), content=""))
    assert (texts_of(result), result.metadata.ocr_pages, result.warnings) == (["APPROVED 12 May"], [], [])


def test_stamp_on_a_scan_is_read_once():
    def scan(pdf):
        add_image(pdf, pdf.pages[0], "Scan", picture_of(text_pdf([PROSE[:1]]), dpi=150))

    pdf = annotated(stamp(shows=typed("APPROVED today")), content="612 0 0 792 0 0 cm /Scan Do", edit=scan)
    assert words_of(extract(pdf)) == f"{PROSE[0]} APPROVED today"


@pytest.mark.parametrize(("name", "read"), [(Name.NotApproved, ["NOT APPROVED"]), (Name.MyOwn, [])])
def test_standard_stamp_without_an_appearance_reads_as_its_name(name, read):
    assert texts_of(extract(annotated(stamp(Name=name))))[2:] == read


@pytest.mark.parametrize(("width", "warns"), [(120, True), (14, False)])
def test_stamp_that_is_a_picture_is_a_warning_unless_it_is_tiny(width, warns):
    outlines = stamp(
        Name=Name.Draft, Rect=[300, 300, 300 + width, 314], shows="0 0 m " + "1 1 2 2 3 3 c " * 40
    )
    result = extract(annotated(outlines))
    assert (texts_of(result)[2:], "a stamp is a picture" in str(result.warnings)) == ([], warns)


def test_comments_follow_the_page_if_they_are_asked_for():
    pdf = annotated(
        {"Subtype": Name.Text, "Contents": "Check\rthis", "T": "Jane", **PLACE},
        {"Subtype": Name.Highlight, "RC": "<body><p>Which one?</p></body>", "Rect": [72, 716, 110, 730]},
        {"Subtype": Name.Highlight, "Rect": [72, 686, 110, 700]},
        {"Subtype": Name.Text, "Contents": "unseen", "F": 2, **PLACE},
        stamp(Rect=[72, 200, 200, 216], Contents="NotPaid", shows=typed("NOT PAID")),
    )
    (section,) = extract(pdf, comments=True, exports="document").document().sections
    comments = [element.text for element in section.elements if element.kind == "comment"]
    assert comments == ["Which one?", "Jane: Check this"]
    assert words_of(extract(pdf)) == "Name: Town: NOT PAID"


@pytest.mark.parametrize(
    ("quads", "linked"),
    [
        ([[104, 730, 140, 730, 104, 717, 140, 717], [72, 715, 94, 715, 72, 702, 94, 702]], "tariff list"),
        ([[400, 130, 440, 130, 400, 117, 440, 117]], "Read tariff list today"),
    ],
    ids=["wrapped", "outside its rectangle"],
)
def test_link_covers_its_quadrilaterals(quads, linked):
    link = {
        "Subtype": Name.Link,
        "Rect": [70, 701, 142, 731],
        "QuadPoints": [number for quad in quads for number in quad],
        "A": Dictionary(S=Name.URI, URI="https://example.com/"),
    }
    pdf = annotated(link, content=show_lines(["Read tariff", "list  today"]))
    assert f"[{linked}](https://example.com/)" in extract(pdf, exports="markdown").markdown()


@pytest.mark.parametrize("concealment", ["1 g", "3 Tr"])
def test_concealed_text_in_a_stamp_is_left_out_with_a_warning(concealment):
    pdf = annotated(stamp(shows=f"{typed('PAID')} {concealment} {typed('planted', x=90)}"))
    result = extract(pdf)
    assert (words_of(result), "does not show" in str(result.warnings)) == ("Name: Town: PAID", True)
    assert "planted" in extract(pdf, hidden_text=True).text()


@pytest.mark.parametrize(("under", "within"), [("300 370 220 40 re f", ""), ("", "0 0 200 20 re f")])
def test_white_text_on_a_dark_band_is_read(under, within):
    result = extract(annotated(stamp(shows=f"{within} 1 g {typed('PAID')}"), content=show("Name:") + under))
    assert (words_of(result), result.warnings) == ("Name: PAID", [])


@pytest.mark.parametrize(
    ("state", "policy", "read"), [("ON", None, True), ("OFF", None, False), ("OFF", "/AllOff", True)]
)
def test_stamp_shows_as_its_layer_does(state, policy, read):
    def layer(pdf):
        group = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Review"))
        pdf.Root.OCProperties = Dictionary(OCGs=[group], D=Dictionary(**{state: [group]}))
        pdf.pages[0].Annots[0].OC = (
            Dictionary(Type=Name.OCMD, OCGs=group, P=Name(policy)) if policy else group
        )

    result = extract(annotated(stamp(shows=typed("PAID")), edit=layer))
    assert ("PAID" in result.text(), result.warnings) == (read, [])


def test_stamp_gives_the_letters_that_its_font_draws():
    names = Dictionary(BaseEncoding=Name.WinAnsiEncoding, Differences=[1, Name("/f_i")])
    font = Dictionary(Subtype=Name.Type1, BaseFont=Name.Helvetica, Encoding=names)
    look = {"Resources": Dictionary(Font=Dictionary(F=font))}
    result = extract(annotated(stamp(shows=typed("Certi\x01ed copy"), look=look)))
    assert (texts_of(result)[2:], result.warnings) == (["Certified copy"], [])


@pytest.mark.parametrize(
    ("keys", "is_covered"),
    [({"IC": [0, 0, 0]}, True), ({"IC": [1, 1, 0], "CA": 0.3}, False), ({"C": [1, 0, 0]}, False)],
    ids=["black", "translucent", "frame"],
)
def test_note_under_a_later_annotation_is_left_out_with_a_warning(keys, is_covered):
    note = {"Subtype": Name.FreeText, "Contents": "Paid 480", "shows": typed("Paid 480"), **PLACE}
    cover = {"Subtype": Name.Square, "Rect": [300, 375, 505, 400], **keys}
    result = extract(annotated(note, cover))
    assert ("480" not in words_of(result), bool(result.warnings)) == (is_covered, is_covered)
    assert "480" in words_of(extract(annotated(note, cover), hidden_text=True))
    assert "480" in words_of(extract(annotated(cover, note)))
