"""Text that a reader cannot see, each kind beside its look-alikes that do show."""

import random

import pytest
from pikepdf import Dictionary, Name
from PIL import Image

from oatmill import extract
from tests.pdfs import PROSE, add_image, content_pdf, picture_of, show, show_lines, text_pdf
from tests.records import blocks_of, words_of

HEAD, SECRET = "Oats are in stock.", "Dealer price 185 euros"
LINE = show(SECRET, y=600)
BOX = " 70 594 140 20 re f "
OVAL = " 40 604 m 40 640 240 640 240 604 c 240 568 40 568 40 604 c "
FULL_PAGE = "q 612 0 0 792 0 0 cm /Scan Do Q "


def place(name):
    return f" q 140 0 0 20 70 594 cm /{name} Do Q "


def noise(size, darkest=0, lightest=255):
    grain = Image.frombytes("L", size, random.Random(1).randbytes(size[0] * size[1]))
    return grain.point(lambda grey: darkest + grey * (lightest - darkest) // 255)


def form(pdf, content, box=(0, 0, 612, 792), **keys):
    resources = pdf.pages[0].Resources
    own = Dictionary(Font=resources.Font, ExtGState=resources.ExtGState)
    return pdf.make_stream(content.encode(), Subtype=Name.Form, BBox=list(box), Resources=own, **keys)


def furnish(pdf):
    """Graphics states, layers, gradients and pictures, for any test's content to name."""
    page = pdf.pages[0]
    on, off = (pdf.make_indirect(Dictionary(Type=Name.OCG, Name=name)) for name in ("On", "Off"))
    pdf.Root.OCProperties = Dictionary(OCGs=[on, off], D=Dictionary(OFF=[off]))
    page.Resources.Properties = Dictionary(
        On=on,
        Off=off,
        Both=Dictionary(Type=Name.OCMD, OCGs=[on, off], P=Name.AllOn),
        Either=Dictionary(Type=Name.OCMD, OCGs=[on, off], P=Name.AnyOn),
        NotOn=Dictionary(Type=Name.OCMD, VE=[Name.Not, on]),
    )
    page.Resources.ExtGState = Dictionary(
        Clear=Dictionary(ca=0),
        Half=Dictionary(ca=0.5),
        Multiply=Dictionary(BM=Name.Multiply),
        Difference=Dictionary(BM=Name.Difference),
    )
    blues = Dictionary(FunctionType=2, Domain=[0, 1], N=1, C0=[0, 0, 0.3], C1=[0, 0.3, 0.8])
    gradient = Dictionary(ShadingType=2, ColorSpace=Name.DeviceRGB, Coords=[0, 0, 612, 0], Function=blues)
    page.Resources.Shading = Dictionary(Blue=gradient)
    page.Resources.Pattern = Dictionary(Blue=Dictionary(PatternType=2, Shading=gradient))
    add_image(pdf, page, "Black", Image.new("L", (1, 1), 0))
    add_image(pdf, page, "White", Image.new("L", (280, 40), 255))
    add_image(pdf, page, "Photo", noise((280, 40), 0, 120))
    add_image(pdf, page, "Veil", Image.new("L", (280, 40), 0))
    add_image(pdf, page, "Mask", Image.new("L", (280, 40), 30))
    page.Resources.XObject.Veil.SMask = page.Resources.XObject.Mask


def page_with(content, edit=lambda pdf: None, **keys):
    return content_pdf(show(HEAD) + content, edit=lambda pdf: (furnish(pdf), edit(pdf)), **keys)


def read(pdf, **options):
    """The text, and whether it comes with the warning."""
    result = extract(pdf, use_ocr=False, **options)
    assert all("hidden_text" in warning for warning in result.warnings)
    return words_of(result), bool(result.warnings)


WARNED, DROPPED, KEPT = (HEAD, True), (HEAD, False), (f"{HEAD} {SECRET}", False)
CONCEALED = {
    "white box": LINE + "1 g" + BOX,
    "black box": LINE + BOX,
    "box in strips": LINE + "70 594 140 10 re f 70 604 140 10 re f",
    "box that spares descenders": LINE + "70 599 140 12 re f",
    "oval": LINE + "1 g" + OVAL + "f",
    "marker stroke": LINE + "16 w 70 603 m 210 603 l S",
    "black highlight": LINE + "/Multiply gs" + BOX,
    "gradient": LINE + "70 594 140 20 re W n /Blue sh",
    "white picture": LINE + place("White"),
    "photograph": LINE + place("Photo"),
    "white": "1 g" + LINE,
    "nearly white": "0.98 g" + LINE,
    "white in CMYK": "0 0 0 0 k" + LINE,
    "tiny and white": "1 g" + show(SECRET, y=600, size=1),
    "blue on blue": "0 0 0.6 rg" + BOX + LINE,
    "black on a black picture": place("Black") + LINE,
    "white on a white picture": place("White") + "1 g" + LINE,
    "white on white over a band": BOX + "1 g" + BOX + LINE,
    "white within a frame": "60 580 170 50 re 66 590 150 30 re f* 1 g" + LINE,
    "white on a band that is off": "/OC /Off BDC" + BOX + "EMC 1 g" + LINE,
    "transparent": "/Clear gs" + LINE,
    "invisible": "3 Tr" + LINE,
    "clip for nothing": "7 Tr" + LINE,
    "invisible on a band": "0.8 g" + BOX + "3 Tr" + LINE,
    "invisible on a blank picture": place("White") + "3 Tr" + LINE,
}
ABSENT = {
    "clipped": "0 0 50 50 re W n" + LINE,
    "clipped by two paths": "0 0 300 300 re W n 0 400 300 300 re W n" + LINE,
    "clipped by a triangle": "0 0 m 612 0 l 612 792 l h W n" + LINE,
    "in a clip's hole": "0 0 612 792 re 60 580 170 50 re W* n" + LINE,
    "layer": "/OC /Off BDC" + LINE + "EMC",
    "layer around another": "/OC /Off BDC /OC /On BDC" + LINE + "EMC EMC",
    "layer in two runs": "/OC /Off BDC" + show("Dealer", y=600) + show("price", y=580) + "EMC",
    "membership": "/OC /Both BDC" + LINE + "EMC",
    "expression": "/OC /NotOn BDC" + LINE + "EMC",
}
SHOWN = {
    "shaded": "0.8 g" + BOX + "0 g" + LINE,
    "framed": LINE + "70 594 140 20 re S",
    "in a filled frame": LINE + "60 580 170 50 re 66 590 150 30 re f*",
    "translucent box": LINE + "/Half gs 1 1 0 rg" + BOX,
    "highlight": LINE + "/Multiply gs 1 1 0 rg" + BOX,
    "translucent picture": LINE + place("Veil"),
    "box that is off": LINE + "/OC /Off BDC" + BOX + "EMC",
    "box that is clipped away": LINE + "0 0 50 50 re W n" + BOX,
    "white on a band": BOX + "1 g" + LINE,
    "white on an oval": OVAL + "f 1 g" + LINE,
    "white on thin strips": "".join(f"70 {y} 140 1 re f " for y in range(594, 614)) + "1 g" + LINE,
    "white on a gradient": "q 70 594 140 20 re W n /Blue sh Q 1 g" + LINE,
    "white on a pattern": "/Pattern cs /Blue scn" + BOX + "1 g" + LINE,
    "white on a photograph": place("Photo") + "1 g" + LINE,
    "white that inverts": "1 g" + BOX + "/Difference gs" + LINE,
    "white with an outline": "1 g 2 Tr" + LINE,
    "outline alone": "1 g 1 Tr" + LINE,
    "filled with a gradient": "/Pattern cs /Blue scn" + LINE,
    "clip for a gradient": "7 Tr" + LINE + "/Blue sh",
    "clip for a box": "7 Tr" + LINE + BOX,
    "white and a clip for a gradient": "1 g 4 Tr" + LINE + "/Blue sh",
    "pale": "0.9 g" + LINE,
    "halo": "1 g" + LINE + "0 g" + LINE,
    "repainted": LINE + "1 g" + BOX + "0 g" + LINE,
    "descenders clipped": "70 600 140 20 re W n" + LINE,
    "in an oval clip": OVAL + "W n" + LINE,
    "in two tiles": "q 0 0 120 792 re W n" + LINE + "Q 120 0 400 792 re W n" + LINE,
    "layer": "/OC /On BDC" + LINE + "EMC",
    "membership": "/OC /Either BDC" + LINE + "EMC",
}


@pytest.mark.parametrize("kind", CONCEALED)
def test_concealed_text_is_left_out_with_a_warning(kind):
    assert read(page_with(CONCEALED[kind])) == WARNED


@pytest.mark.parametrize("kind", ABSENT)
def test_text_that_is_clipped_or_switched_off_is_left_out_quietly(kind):
    assert read(page_with(ABSENT[kind])) == DROPPED


@pytest.mark.parametrize("kind", SHOWN)
def test_text_that_shows_is_kept_quietly(kind):
    assert read(page_with(SHOWN[kind])) == KEPT


@pytest.mark.parametrize(
    "keys", [{"Rotate": 90}, {"Rotate": 180, "CropBox": [50, 500, 400, 780]}, {"UserUnit": 3}], ids=str
)
def test_page_is_drawn_where_its_text_is(keys):
    assert read(page_with(CONCEALED["oval"], **keys)) == WARNED
    assert read(page_with(SHOWN["highlight"], **keys)) == KEPT


@pytest.mark.parametrize(
    ("content", "make", "expected"),
    [
        ("/X Do", lambda pdf: form(pdf, LINE, (0, 0, 300, 300)), DROPPED),
        (
            "/X Do",
            lambda pdf: form(pdf, show(SECRET, 0, 5), (0, 0, 150, 20), Matrix=[1, 0, 0, 1, 72, 600]),
            KEPT,
        ),
        ("0 0 300 300 re W n /X Do", lambda pdf: form(pdf, LINE), DROPPED),
        ("0 0 300 300 re W n 1 0 0 1 0 -500 cm /X Do", lambda pdf: form(pdf, LINE), KEPT),
        ("/X Do", lambda pdf: form(pdf, LINE, OC=pdf.Root.OCProperties.OCGs[1]), DROPPED),
        ("/X Do", lambda pdf: form(pdf, LINE, OC=pdf.Root.OCProperties.OCGs[0]), KEPT),
        ("/OC /Off BDC /X Do EMC", lambda pdf: form(pdf, LINE), DROPPED),
        ("/X Do" + BOX, lambda pdf: form(pdf, LINE), WARNED),
        (LINE + "/X Do", lambda pdf: form(pdf, BOX), WARNED),
        ("/X Do 1 g" + LINE, lambda pdf: form(pdf, BOX), KEPT),
        ("/Clear gs /X Do", lambda pdf: form(pdf, LINE, Group=Dictionary(S=Name.Transparency)), WARNED),
        (LINE + "/Half gs /X Do", lambda pdf: form(pdf, BOX, Group=Dictionary(S=Name.Transparency)), KEPT),
    ],
)
def test_form_hands_down_its_clip_layer_and_transparency(content, make, expected):
    def edit(pdf):
        pdf.pages[0].Resources.XObject.X = make(pdf)

    assert read(page_with(content, edit)) == expected


def test_layers_follow_the_default_configuration():
    def edit(pdf):
        layers = pdf.Root.OCProperties
        layers.D = Dictionary(BaseState=Name.OFF, ON=[layers.OCGs[1]])

    content = "/OC /On BDC" + show("Shop price 340 euros", y=600) + "EMC /OC /Off BDC" + LINE + "EMC"
    assert read(page_with(content, edit)) == KEPT


@pytest.mark.parametrize(
    ("subtype", "keys", "appearance", "expected"),
    [
        ("/Square", {"IC": [0, 0, 0]}, None, WARNED),
        ("/Square", {"C": [1, 0, 0]}, None, KEPT),
        ("/Square", {"IC": [0, 0, 0], "F": 2}, None, KEPT),
        ("/Square", {"IC": [0, 0, 0], "CA": 0.3}, None, KEPT),
        ("/Redact", {}, BOX, WARNED),
        ("/Redact", {}, "1 0 0 RG 70 594 140 20 re S", KEPT),
        ("/Highlight", {"C": [1, 1, 0], "QuadPoints": [70, 614, 210, 614, 70, 594, 210, 594]}, None, KEPT),
        ("/Highlight", {"C": [0, 0, 0], "QuadPoints": [70, 614, 210, 614, 70, 594, 210, 594]}, None, WARNED),
    ],
)
def test_annotation_hides_text_only_if_it_is_opaque(subtype, keys, appearance, expected):
    def edit(pdf):
        annotation = Dictionary(Subtype=Name(subtype), Rect=[70, 594, 210, 614], **keys)
        if appearance:
            annotation.AP = Dictionary(N=form(pdf, appearance, (70, 594, 210, 614)))
        pdf.pages[0].Annots = [pdf.make_indirect(annotation)]

    assert read(page_with(LINE, edit)) == expected


def typed(text, column):
    """A correction in 10-point Courier, whose letters are 6 points wide."""
    x = 72 + 6 * column
    return f" 1 g {x} 597 {6 * len(text)} 12 re f 0 g" + show(text, x, 600, 10, "C")


@pytest.mark.parametrize(
    ("old", "corrections", "new"),
    [
        ("Pay 1,480.00 by May", typed("1,925.00", 4), "Pay 1,925.00 by May"),
        ("Pay 480.00", typed("925.00", 4), "Pay 925.00"),
        ("Pay 105", typed("207", 4), "Pay 207"),
        ("Pay 3 sacks", typed("5", 4), "Pay 5 sacks"),
        ("Pay 1,480.00 by May", typed("9", 6), "Pay 1,980.00 by May"),
        ("Pay 1,480.00 by May", typed("7", 4) + typed("25", 10), "Pay 7,480.25 by May"),
        ("Pay 1,480.00 by May", typed("2,611.50", 4) + typed("3,777.25", 4), "Pay 3,777.25 by May"),
    ],
)
def test_text_typed_over_a_cover_takes_the_place_of_the_old(old, corrections, new):
    assert read(page_with(show(old, 72, 600, 10, "C") + corrections)) == (f"{HEAD} {new}", True)


def test_clipped_tail_of_a_cell_does_not_spoil_the_next():
    cell = "q 70 594 68 20 re W n" + show("Shed timber 7712", 72, 600, 10, "C") + "Q"
    assert read(page_with(cell + show("640.00", 150, 600, 10, "C"))) == (f"{HEAD} Shed timber 640.00", False)


def test_word_in_tiles_that_are_drawn_far_apart_stays_whole():
    def tile(clip):
        return f"q {clip} re W n" + show_lines([SECRET, *PROSE, *PROSE[::-1]], y=600) + "Q "

    text, warns = read(page_with(tile("0 0 120 792") + tile("120 0 400 792")))
    assert (text, warns) == (" ".join([HEAD, SECRET, *PROSE, *PROSE[::-1]]), False)


def test_white_label_that_overhangs_its_bar_stays_whole():
    letters = "".join(show(letter, 72 + 6 * at, 600, 10, "C") for at, letter in enumerate("25%"))
    assert read(page_with("70 594 13 20 re f 1 g" + letters)) == (f"{HEAD} 25%", False)


def test_white_digit_is_not_added_to_a_number():
    content = show("25", 72, 600, 10, "C") + "1 g" + show("00", 84, 600, 10, "C")
    assert read(page_with(content)) == (f"{HEAD} 25", True)


def test_white_placeholders_need_no_warning():
    assert read(page_with("1 g" + show("0", y=600) + show(". . . . . .", y=580))) == DROPPED


def test_hidden_text_keeps_it_all_and_runs_keep_their_ids():
    pdf = page_with(
        show("Clipped", -5, 500) + CONCEALED["white box"] + ABSENT["clipped"].replace("600", "400")
    )
    result, kept = extract(pdf), extract(pdf, hidden_text=True)
    assert (words_of(result).count(SECRET), words_of(kept).count(SECRET), kept.warnings) == (0, 2, [])
    assert blocks_of(result) == blocks_of(kept)
    assert [block["text"] for block in blocks_of(result)].count(SECRET) == 2


@pytest.mark.parametrize("unit", ["run", "word", "line", "paragraph"])
def test_record_alone_warns_and_only_its_runs_have_hidden_text(unit):
    result = extract(page_with(CONCEALED["white"]), exports="oats", blocks=unit)
    assert ("185" in str([block["text"] for block in blocks_of(result)])) == (unit == "run")
    assert "run blocks" in result.warnings[0]


def test_crowded_page_is_still_judged():
    words = "".join(show("oat", 20 + 14 * (at % 40), 20 + 8 * (at // 40), 6) for at in range(2000))
    text, warns = read(page_with("0.9 g " + "0 0 612 500 re f " * 3000 + "0 g" + words + LINE + BOX))
    assert (text.count("oat"), "185" in text, warns) == (2000, False, True)


def scan_with(content):
    scan = picture_of(text_pdf(), dpi=100)
    return page_of(content, scan)


def page_of(content, scan):
    return content_pdf(content, edit=lambda pdf: (furnish(pdf), add_image(pdf, pdf.pages[0], "Scan", scan)))


@pytest.mark.parametrize(
    "content",
    [
        FULL_PAGE + "3 Tr" + show_lines(PROSE),
        FULL_PAGE + "/Clear gs" + show_lines(PROSE),
        "q 3 Tr" + show_lines(PROSE) + "Q " + FULL_PAGE,
        show_lines(PROSE) + FULL_PAGE,
        "1 g" + show_lines(PROSE) + FULL_PAGE,
        "0.7 0 0 0.7 50 100 cm" + show_lines(PROSE) + FULL_PAGE,
        "0.4 0 0 0.4 50 100 cm " + FULL_PAGE + "3 Tr" + show_lines(PROSE),
        FULL_PAGE + "3 Tr" + show_lines(PROSE, x=74) + "/Multiply gs 1 1 0 rg 70 660 400 80 re f",
    ],
    ids=[
        "invisible",
        "transparent",
        "invisible under",
        "under",
        "white under",
        "small under",
        "small",
        "highlighted",
    ],
)
def test_text_that_stands_for_a_scan_is_kept(content):
    result = extract(scan_with(content), use_ocr=False)
    assert words_of(result) == " ".join(PROSE)
    assert "hidden_text" not in str(result.warnings)


def test_box_over_a_scan_hides_its_layer_there():
    result = extract(scan_with(FULL_PAGE + "3 Tr" + show_lines(PROSE) + "70 701 400 14 re f"), use_ocr=False)
    assert words_of(result) == " ".join([PROSE[0], *PROSE[2:]])
    assert "hidden_text" in result.warnings[0]


def test_invisible_text_that_stands_for_outlines_is_kept():
    outlines = "".join(f"{x} 600 m {x + 3} 609 l {x + 6} 600 l f " for x in range(72, 190, 7))
    assert read(page_with(outlines + "3 Tr" + LINE)) == KEPT


def test_hidden_text_does_not_pass_a_scan_off_as_native():
    result = extract(scan_with(FULL_PAGE + "/OC /Off BDC" + show_lines(PROSE * 8) + "EMC"), use_ocr=False)
    assert (result.pages[0].method, result.pages[0].reason) == ("skipped", "no_text")


def test_hidden_gibberish_does_not_send_a_page_to_ocr():
    result = extract(
        page_with("1 g" + show_lines(["xqzv wkjq zzxq vvkq jqxz qwxz"] * 20, y=600)), use_ocr=False
    )
    assert (result.pages[0].reason, words_of(result)) == ("text_layer", HEAD)


def test_page_with_only_hidden_text_is_blank_and_keeps_its_runs():
    result = extract(content_pdf("1 g" + LINE))
    assert (result.pages[0].method, words_of(result), len(result.warnings)) == ("blank", "", 1)
    assert [block["text"] for block in blocks_of(result)] == [SECRET]
