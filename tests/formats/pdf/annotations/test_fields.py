import pytest
from pikepdf import Dictionary, Name

from oatmill import extract
from oatmill.engine.document import open_document, read_batch
from oatmill.options import Options
from tests.forms import COMB, COMBO, PASSWORD, PUSH_BUTTON, annotated, field, typed, widget
from tests.pdfs import show
from tests.records import blocks_of, texts_of, words_of

FORMATTED = {"AA": Dictionary(F=Dictionary(S=Name.JavaScript, JS="format()"))}
REDRAWN = {"NeedAppearances": True}
TOWNS = [["ob", "Oakbridge"], ["mb", "Millbrook"], ["mb", "Mossbank"]]


def value_of(annotation, **keys):
    """What a field after "Name:" reads as, which the text and the record agree on."""
    result = extract(annotated(annotation, **keys))
    value = " ".join(" ".join(texts_of(result)[2:]).split())
    assert (words_of(result), result.warnings) == (" ".join(f"Name: {value} Town:".split()), [])
    return value


def test_filled_fields_follow_their_labels():
    result = extract(annotated(field("town", "Millbrook", 690), field("name", "Oat & Sons", 720)))
    assert words_of(result) == "Name: Oat & Sons Town: Millbrook"
    assert texts_of(result) == ["Name:", "Town:", "Millbrook", "Oat & Sons"]


def test_hidden_and_password_fields_stay_hidden():
    result = extract(annotated(field("a", "unseen", 720, F=2), field("b", "secret", 690, Ff=1 << 13)))
    assert words_of(result) == "Name: Town:"


def test_choice_field_gives_the_label_that_is_shown():
    choice = field("town", "mb", 690, FT=Name.Ch, Ff=1 << 17, Opt=[["ob", "Oakbridge"], ["mb", "Millbrook"]])
    assert texts_of(extract(annotated(choice)))[-1] == "Millbrook"


@pytest.mark.parametrize("listed", [True, False])
def test_field_reads_as_its_appearance_shows_it(listed):
    assert value_of(field("rate", "0.075", shows=typed("7.50%")), listed=listed) == "7.50%"


@pytest.mark.parametrize(
    "unusable",
    [
        {},
        {"shows": typed("x"), "look": {"BBox": [0, 0, 0, 0]}},
        {"shows": typed("x"), "look": {"Filter": Name.FlateDecode}},
        {"shows": "0 0 m " + "1 1 2 2 3 3 c " * 40 + "f"},
    ],
    ids=["none", "without area", "damaged", "outlined"],
)
def test_stored_value_stands_in_for_an_unusable_appearance(unusable):
    assert value_of(field("rate", "0.075", **unusable)) == "0.075"


def test_stored_value_stands_in_for_a_font_that_names_no_letters():
    glyphs = Dictionary(Subtype=Name.CIDFontType2, BaseFont=Name.Own)
    font = Dictionary(Subtype=Name.Type0, Encoding=Name("/Identity-H"), DescendantFonts=[glyphs])
    look = {"Resources": Dictionary(Font=Dictionary(G=font))}
    assert value_of(field("a", "Roe", shows="BT /G 10 Tf 2 4 Td <003500520048> Tj ET", look=look)) == "Roe"


@pytest.mark.parametrize(
    ("stored", "shown", "keys", "read"),
    [
        ("0.075", "7.50%", FORMATTED, "7.50%"),
        ("-1234.567", "(1.234,57)", FORMATTED, "(1.234,57)"),
        ("0.079", "7.50%", FORMATTED, "0.079"),
        ("100", "1,000", FORMATTED, "100"),
        ("-12", "12.00", FORMATTED, "-12"),
        ("Roe", "Doe", {}, "Roe"),
        ("Roe", "", {}, "Roe"),
    ],
)
def test_form_that_asks_to_be_drawn_anew_drops_stale_appearances(stored, shown, keys, read):
    assert value_of(field("a", stored, shows=typed(shown), **keys), form=REDRAWN) == read


def test_value_that_is_not_shown_is_left_out_with_a_warning():
    pdf = annotated(field("a", "Roe", shows="/Tx BMC EMC"))
    result = extract(pdf)
    assert words_of(result) == "Name: Town:"
    assert "Page 1: a form field, note or stamp has text that it does not show" in result.warnings[0]
    assert words_of(extract(pdf, hidden_text=True)) == "Name: Roe Town:"


def test_value_that_is_scrolled_out_of_its_field_is_whole():
    long = " ".join(f"sack{n}" for n in range(30))
    assert value_of(field("a", long, shows=typed(long))) == long


def test_text_that_an_appearance_draws_outside_its_frame_is_left_out():
    assert value_of(field("a", "", shows=typed("Roe") + typed("planted", y=300))) == "Roe"


def test_blank_dropdown_gives_nothing():
    blank = widget(FT=Name.Ch, Ff=COMBO, DV="ob", Opt=TOWNS)
    assert (value_of(blank), value_of(blank | {"shows": typed("")})) == ("", "")


def test_indexes_choose_among_options_that_share_a_value():
    assert value_of(field("a", "mb", FT=Name.Ch, Ff=COMBO, Opt=TOWNS, I=[2])) == "Mossbank"


def test_list_box_gives_what_is_selected_and_not_all_that_it_draws():
    shows = typed("Oakbridge Millbrook Mossbank")
    assert value_of(field("a", ["ob", "mb"], FT=Name.Ch, Opt=TOWNS, shows=shows)) == "Oakbridge, Millbrook"


@pytest.mark.parametrize("stored", ["40213", ""])
def test_comb_field_is_one_value(stored):
    cells = "".join(typed(digit, x=4 + 30 * at) for at, digit in enumerate("40213"))
    assert value_of(field("zip", stored, Ff=COMB, MaxLen=6, shows=cells)) == "40213"


def test_signature_gives_the_text_of_its_nested_layers():
    def nest(pdf):
        outer = pdf.pages[0].Annots[0].AP.N
        layer = pdf.make_stream(
            typed("Signed by Jane Roe").encode(),
            Subtype=Name.Form,
            BBox=outer.BBox,
            Resources=outer.Resources,
        )
        outer.Resources = Dictionary(XObject=Dictionary(n2=layer, itself=outer))

    signature = field("s", Dictionary(Name="Other"), FT=Name.Sig, shows="/n2 Do /itself Do")
    assert value_of(signature, edit=nest) == "Signed by Jane Roe"


def test_push_button_gives_its_caption():
    assert value_of(widget(FT=Name.Btn, Ff=PUSH_BUTTON, shows=typed("Send"))) == "Send"


def test_unlisted_widget_inherits_its_value():
    parent = Dictionary(FT=Name.Ch, Ff=COMBO, T="town", V="ob", Opt=TOWNS)
    assert value_of(widget(Parent=parent), listed=False) == "Oakbridge"


def test_appearance_is_scaled_and_turned_into_its_rectangle():
    look = {"BBox": [0, 0, 370, 32], "Matrix": [0, 1, -1, 0, 0, 0]}
    turned = field("a", "", Rect=[100, 300, 116, 485], shows=show("Roe", 100, 8, size=20), look=look)
    block = blocks_of(extract(annotated(turned, content="", Rotate=90), blocks="word"))[0]
    assert (block["text"], block["box"]["x"]) == ("Roe", pytest.approx(1000 * 350 / 792, abs=2))


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("inherits", [True, False])
def test_password_is_in_no_export(listed, inherits):
    def exports(password):
        keys = {"FT": Name.Tx, "Ff": PASSWORD, "T": "pw", "V": password}
        secret = widget(shows=typed(password), **({"Parent": Dictionary(**keys)} if inherits else keys))
        pdf = annotated(secret, listed=listed)
        result = extract(pdf, exports="oats,text,html,thumbnail", hidden_text=True, comments=True)
        page = extract(pdf, exports="html").export("html")[".html"]
        assert password.encode() not in page
        image = page.partition(b"image/jpeg;base64,")[2].partition(b'"')[0]
        assert image
        return result.text(), result.records(), result.export("thumbnail"), image

    assert exports("hunter2") == exports("WWWWWWWWWW")


def test_batch_reads_as_the_whole_file_does(tmp_path):
    inherited = widget(690, Parent=Dictionary(FT=Name.Tx, T="town", V="Millbrook"))
    secret = widget(600, Parent=Dictionary(FT=Name.Tx, T="pw", Ff=PASSWORD, V="hunter2"))
    pdf = annotated(field("a", "Roe", shows=typed("Doe")), inherited, secret, form=REDRAWN, password="oats")
    (tmp_path / "a.pdf").write_bytes(pdf)
    options, exports = Options(password="oats"), ["oats", "text"]
    with open_document(tmp_path / "a.pdf", options, exports) as document:
        tasks = document.read_native(deadline=0)
        document.write_batch(tasks, tmp_path / "batch.pdf")
        document.read_native()
    page = read_batch(tmp_path / "batch.pdf", tasks, options, exports).get(1)
    assert page == document.pages.get(1)
    assert b"Roe" in page.record
    assert b"Millbrook" in page.record


def test_field_with_entries_of_the_wrong_kind_costs_no_other():
    odd = field("a", Dictionary(), Ff="x", Parent=Dictionary(Kids=3), AP=7, DA=[1])
    assert words_of(extract(annotated(odd, field("b", "Millbrook", 690)))) == "Name: Town: Millbrook"


@pytest.mark.parametrize(
    ("fill", "read"), [("f", "Due 925.00"), ("n", "Due 925.00 0.00")], ids=["opaque", "clear"]
)
def test_print_under_an_opaque_field_is_hidden(fill, read):
    entry = field("due", "925.00", shows=f"1 g 0 0 185 16 re {fill} 0 g" + typed("925.00"))
    result = extract(annotated(entry, content=show("Due") + show("0.00", 200)))
    assert (words_of(result), bool(result.warnings)) == (read, fill == "f")


@pytest.mark.parametrize(("x", "read"), [(117, "Due 925.00"), (320, "Due 925.00 925.00")])
def test_value_that_was_flattened_under_its_field_is_read_once(x, read):
    entry = field("due", "925.00", shows=typed("925.00"))
    assert words_of(extract(annotated(entry, content=show("Due") + show("925.00", x, size=10)))) == read


@pytest.mark.parametrize(
    ("script", "read"),
    [
        ("<sup>4</sup>", "10⁴"),
        ('<span style="vertical-align:+3.0pt">4</span>', "10⁴"),
        ('<span style="vertical-align:sub">4</span>', "10₄"),
        ('<span style="vertical-align:+0.0pt">4</span>', "104"),
    ],
)
def test_rich_text_keeps_its_scripts(script, read):
    assert value_of(widget(FT=Name.Tx, T="dose", RV=f"<body><p>10{script}</p></body>", Ff=1 << 25)) == read


@pytest.mark.parametrize("form", [{}, REDRAWN])
def test_the_thumbnail_shows_what_was_entered_and_changes_no_text(form):
    def read(value, exports):
        return extract(annotated(field("name", "stored", shows=typed(value)), form=form), exports=exports)

    pictures = [read(value, "thumbnail").export("thumbnail") for value in ("Ada Miller", "")]
    blank = extract(annotated(), exports="thumbnail").export("thumbnail")
    assert pictures[0] != blank
    assert pictures[0] != pictures[1] or form == REDRAWN
    assert read("Ada Miller", "thumbnail,html,text").text() == read("Ada Miller", "text").text()
