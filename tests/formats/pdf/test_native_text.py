import pikepdf
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pikepdf import Dictionary, Name

from oatmill import extract
from tests.fonts import mapped_pdf
from tests.pdfs import PROSE, content_pdf, show, show_lines
from tests.records import blocks_of, texts_of, words_of


@pytest.mark.parametrize(
    ("rotate", "corner"), [(0, (118, 80)), (90, (909, 118)), (180, (840, 909)), (270, (80, 840))]
)
def test_box_follows_page_rotation(rotate, corner):
    (block,) = blocks_of(extract(content_pdf(show("Total"), Rotate=rotate)))
    assert (block["box"]["x"], block["box"]["y"]) == pytest.approx(corner, abs=3)


def test_run_in_a_font_that_is_neither_embedded_nor_installed_has_a_height():
    def edit(pdf):
        metrics = {"Flags": 4, "Ascent": 880, "Descent": -120, "FontBBox": [0, -120, 1000, 880]}
        glyphs = Dictionary(
            Type=Name.Font,
            Subtype=Name.CIDFontType0,
            BaseFont=Name.Absent,
            CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Japan1", Supplement=2),
            FontDescriptor=Dictionary(FontName=Name.Absent, **metrics),
        )
        font = {"Subtype": Name.Type0, "Encoding": Name("/UniJIS-UCS2-H"), "DescendantFonts": [glyphs]}
        pdf.pages[0].Resources.Font.F = Dictionary(Type=Name.Font, BaseFont=Name.Absent, **font)

    (block,) = blocks_of(extract(content_pdf("BT /F 12 Tf 72 720 Td <71d59ea6> Tj ET", edit=edit)))
    assert (block["text"], block["box"]["height"]) == ("燕麦", pytest.approx(15, abs=2))


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_sideways_text_is_read_in_its_own_order(rotate):
    assert words_of(extract(content_pdf(show_lines(PROSE), Rotate=rotate))) == " ".join(PROSE)


def test_what_is_cropped_away_is_left_out():
    pdf = content_pdf(show("kept and lost", x=110, y=500) + show("slug", y=50), CropBox=[100, 100, 159, 600])
    result = extract(pdf)
    assert (texts_of(result), words_of(result), result.metadata.text_words) == (["kept and "], "kept and", 2)


@settings(max_examples=60)
@given(
    st.sampled_from([0, 90, 180, 270, -90, 450]),
    st.tuples(*[st.integers(-200, 900)] * 4),
    st.sampled_from(["run", "word", "line", "paragraph"]),
)
def test_boxes_stay_in_range_under_any_rotation_and_crop(rotate, crop, unit):
    assume(crop[0] != crop[2] and crop[1] != crop[3])
    grid = "".join(show(f"at{x}x{y}", x, y) for x in range(-50, 700, 130) for y in range(-50, 850, 90))
    result = extract(content_pdf(grid, Rotate=rotate, CropBox=list(crop)), blocks=unit, use_ocr=False)
    text = " ".join(texts_of(result))
    (left, right), (bottom, top) = sorted(crop[::2]), sorted(crop[1::2])
    if left < 205 and right > 280 and bottom < 395 and top > 415:
        assert "at210x400" in text
    elif (
        result.pages[0].width
        and (left > 280 or right < 205 or bottom > 415 or top < 395)
        and result.pages[0].height
    ):
        assert "at210x400" not in text


@pytest.mark.parametrize("packed", [False, True])
def test_user_unit_scales_the_page(packed, tmp_path):
    (tmp_path / "a.pdf").write_bytes(content_pdf(show("Total"), UserUnit=2))
    mode = pikepdf.ObjectStreamMode.generate if packed else pikepdf.ObjectStreamMode.disable
    with pikepdf.open(tmp_path / "a.pdf") as pdf:
        pdf.save(tmp_path / "b.pdf", object_stream_mode=mode)
    (record,) = extract(tmp_path / "b.pdf").records()
    assert (record["page_width"], record["page_height"], record["blocks"][0]["box"]["x"]) == (1224, 1584, 117)


def test_overprinted_bold_is_read_once():
    lines = show_lines(["Fees accrue", *PROSE * 2])
    result = extract(content_pdf(lines + show("Fees accrue", x=72.4, y=720.2)))
    assert texts_of(result) == ["Fees accrue", *PROSE * 2]
    assert words_of(result) == " ".join(["Fees accrue", *PROSE * 2])


def test_double_letters_survive_bold_faked_letter_by_letter():
    letters = "".join(
        show(c, 72 + 7.2 * at + nudge, font="C") for at, c in enumerate("all 1100") for nudge in (0, 0.3)
    )
    assert words_of(extract(content_pdf(letters))) == "all 1100"


def test_characters_beyond_the_basic_plane_do_not_shift_later_runs():
    assert texts_of(extract(mapped_pdf(["😀𝒜 first", "second", "third"]))) == ["😀𝒜 first", "second", "third"]


def test_glyph_that_is_mapped_to_a_control_character_is_unknown_and_shifts_nothing():
    assert texts_of(extract(mapped_pdf(["be\x03fore", "after"]))) == ["be\ufffdfore", "after"]


def test_ligatures_become_plain_letters():
    assert words_of(extract(mapped_pdf(["oﬃce ﬂoor"]))) == "office floor"


@pytest.mark.parametrize(
    ("names", "text", "warnings"),
    [(["/T_h", "/f_i.liga"], "The field", 0), (["/g7", "/g9"], "\ufffde \ufffdeld", 1)],
)
def test_unmapped_ligatures_are_restored_by_name_or_reported(names, text, warnings):
    def edit(pdf):
        font = pdf.pages[0].Resources.Font.F
        font.Encoding = Dictionary(BaseEncoding=Name.WinAnsiEncoding, Differences=[5, *map(Name, names)])

    result = extract(content_pdf(show("\x05e \x06eld"), edit=edit))
    assert (texts_of(result), words_of(result), len(result.warnings)) == ([text], text, warnings)


def test_spaces_come_from_position():
    pdf = content_pdf("BT /F 12 Tf 72 720 Td [(No)-280(sp)15(aces)-280(here)] TJ ET")
    assert words_of(extract(pdf)) == "No spaces here"


def test_letter_spaced_heading_is_words():
    letters = "".join(show(c, 72 + 12 * at, font="C") for at, c in enumerate("PAYMENT TERMS") if c != " ")
    assert words_of(extract(content_pdf(letters))) == "PAYMENT TERMS"


@pytest.mark.parametrize(
    ("stored", "read"),
    [("םיקש 250 שי ןסחמב", "במחסן יש 250 שקים"), ("سيك 250 نزخملا يف", "في المخزن 250 كيس")],
)
def test_right_to_left_text_is_in_logical_order(stored, read):
    result = extract(mapped_pdf([stored]))
    assert (words_of(result), texts_of(result)) == (read, [read])


def test_chinese_gets_no_added_spaces():
    assert words_of(extract(mapped_pdf(["仓库里有燕麦。"]))) == "仓库里有燕麦。"
