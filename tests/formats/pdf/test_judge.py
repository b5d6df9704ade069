import io
import random
import string

import pikepdf
import pytest
from PIL import Image, ImageDraw, ImageFilter

from oatmill import extract
from tests.fonts import remapped_pdf
from tests.pdfs import PROSE, add_image, content_pdf, image_pdf, picture_of, save, show, show_lines, text_pdf
from tests.records import blocks_of, words_of

FULL_PAGE = "q 612 0 0 792 0 0 cm /Scan Do Q\n"
TEXT = " ".join(PROSE)


def over_picture(content, image=None):
    image = image or picture_of(text_pdf())
    return content_pdf(content, edit=lambda pdf: [add_image(pdf, page, "Scan", image) for page in pdf.pages])


def verdict(result):
    return result.pages[0].method, result.pages[0].reason


@pytest.mark.parametrize("place", [(72, 770), (250, 400)], ids=["margin", "middle"])
def test_stamp_does_not_hide_a_scan_and_is_kept_once(place):
    stamp = "Case 31-0042 Document 14 Filed with the clerk"
    result = extract(over_picture(FULL_PAGE + show(stamp, *place, size=10)))
    assert verdict(result) == ("ocr", "scan_with_stamp")
    box, scan = blocks_of(result)
    assert (box["text"], "box" in box, " ".join(scan["text"].split())) == (stamp, True, TEXT)
    assert (words_of(result).count(stamp), words_of(result).count(TEXT)) == (1, 1)


def test_stamp_does_not_hide_a_scan_that_is_full_of_print():
    crowded = picture_of(
        content_pdf(show_lines([" ".join(PROSE[:3])] * 76, x=2, y=780, size=9, leading=1.15))
    )
    result = extract(over_picture(FULL_PAGE + show("ABC-000123", 500, 5), crowded), use_ocr=False)
    assert verdict(result) == ("skipped", "scan_with_stamp")


def test_text_far_off_the_page_does_not_upset_the_judgement():
    stray = "BT /F 12 Tf 340282300000000000000000000000000000000.0 0 0 1 72 30 Tm (wide) Tj ET"
    result = extract(over_picture(FULL_PAGE + show("ABC-000123", 500, 5) + stray), use_ocr=False)
    assert verdict(result) == ("skipped", "scan_with_stamp")


def test_scan_with_a_good_hidden_layer_is_native():
    result = extract(over_picture(FULL_PAGE + "3 Tr " + show_lines(PROSE)))
    assert (verdict(result), words_of(result)) == (("native", "hidden_text_layer"), TEXT)


def test_hidden_layer_that_covers_little_is_replaced():
    result = extract(over_picture(FULL_PAGE + "3 Tr " + show("The miller")))
    assert (result.pages[0].method, words_of(result)) == ("ocr", TEXT)


def photograph():
    noise = Image.frombytes("L", (425, 550), random.Random(1).randbytes(425 * 550))
    return noise.filter(ImageFilter.GaussianBlur(0.6))


@pytest.mark.parametrize("background", [photograph, lambda: Image.linear_gradient("L")])
def test_text_over_a_background_picture_is_native(background):
    assert (
        verdict(extract(over_picture(FULL_PAGE + show("Annual report", y=400), background())))[0] == "native"
    )


def test_large_picture_beside_a_caption_is_native_with_a_warning():
    result = extract(over_picture("q 500 0 0 400 50 320 cm /Scan Do Q" + show("Figure 1", y=300)))
    assert verdict(result) == ("native", "text_beside_pictures")
    assert "ocr_images" in result.warnings[0]


def test_outlined_text_is_read():
    picture = picture_of(content_pdf(show("Outlined words", size=30)), dpi=144).crop((130, 80, 560, 170))
    pixels = picture.load()
    dots = [(x, y) for x in range(picture.width) for y in range(picture.height) if pixels[x, y] < 128]
    result = extract(content_pdf("".join(f"{72 + x / 2} {700 - y / 2} .5 .5 re " for x, y in dots) + "f"))
    assert (verdict(result), words_of(result)) == (("ocr", "outlined_text"), "Outlined words")


def speckled_paper():
    paper, chance = Image.new("L", (1700, 2200), 240), random.Random(2)
    for _ in range(12):
        x, y = chance.randrange(1700), chance.randrange(2200)
        ImageDraw.Draw(paper).ellipse((x, y, x + 2, y + 2), fill=60)
    return image_pdf(paper)


@pytest.mark.parametrize(
    "make",
    [lambda: content_pdf(""), lambda: content_pdf("20 20 572 752 re S" + show("  ")), speckled_paper],
    ids=["empty", "framed", "scanned"],
)
def test_blank_page_needs_no_tesseract(make, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = extract(make())
    assert (result.pages[0].method, result.metadata.ocr_pages, result.status) == ("blank", [], "done")


def shuffled_letters(seed):
    letters = random.Random(seed).sample(string.ascii_lowercase, 26)
    claims = dict(zip(string.ascii_lowercase, letters, strict=True))
    return claims | {drawn.upper(): said.upper() for drawn, said in claims.items()}


@pytest.mark.parametrize(
    "claims",
    [
        shuffled_letters(1),
        {c: chr(0xE000 + ord(c)) for c in string.ascii_letters},
        {c: chr(0xC0 + ord(c) % 64) for c in string.ascii_letters},
        {c: chr(0x4E00 + 97 * ord(c)) for c in string.ascii_letters},
        {c: chr(33 + at) for at, c in enumerate(dict.fromkeys(TEXT.replace(" ", "")))},
        dict.fromkeys(string.ascii_letters + ".", "\xa0"),
        dict.fromkeys(string.ascii_letters, " "),
    ],
    ids=["other letters", "private use", "accents", "ideographs", "glyph numbers", "hard spaces", "spaces"],
)
def test_garbage_text_layer_is_read_by_ocr(claims):
    result = extract(remapped_pdf(PROSE, claims))
    assert (result.pages[0].method, words_of(result)) == ("ocr", TEXT)


def test_suspect_text_without_ocr_carries_a_warning():
    assert "garbled" in extract(remapped_pdf(PROSE, shuffled_letters(1)), use_ocr=False).warnings[0]


def test_odd_text_that_ocr_confirms_stays_native():
    lines = ["Jumpy qwkz fjzx vexbq wxyz zqjv kvfx", "quzx bjkv pyxw gqfz whjx vkbz mfwq"]
    result = extract(text_pdf([lines]))
    assert (verdict(result), words_of(result)) == (("native", "confirmed_by_ocr"), " ".join(lines))


def test_ocr_that_lacks_the_script_does_not_overrule_the_text():
    # Rare ideographs raise the suspicion, and dingbats stand in for glyphs that English OCR cannot read.
    claims = {c: chr(0x4E00 + 97 * ord(c)) for c in string.ascii_letters + "."}
    with pikepdf.open(io.BytesIO(remapped_pdf(PROSE, claims))) as pdf:
        font = pdf.pages[0].Resources.Font.F
        font.BaseFont = pikepdf.Name.ZapfDingbats
        del font.Encoding
        result = extract(save(pdf))
    assert verdict(result) == ("native", "garbled_text")
    assert "".join(result.text().split()) == "".join(TEXT.translate(str.maketrans(claims)).split())
    assert "ocr_language" in result.warnings[0]


def test_scan_is_read_though_there_is_text_outside_its_crop():
    def edit(pdf):
        add_image(pdf, pdf.pages[0], "Scan", picture_of(text_pdf()))

    slug = show_lines(PROSE * 6, y=380)
    pdf = content_pdf(FULL_PAGE + slug, edit=edit, CropBox=[0, 600, 612, 792])
    result = extract(pdf)
    assert (verdict(result), words_of(result)) == (("ocr", "no_text"), TEXT)


def test_scan_that_fills_a_box_as_its_pattern_is_read():
    def edit(pdf):
        page = pdf.pages[0]
        add_image(pdf, page, "Scan", picture_of(text_pdf()))
        tile = {"PatternType": 1, "PaintType": 1, "TilingType": 1, "XStep": 612, "YStep": 792}
        resources = pikepdf.Dictionary(XObject=page.Resources.XObject)
        pattern = pdf.make_stream(FULL_PAGE.encode(), BBox=[0, 0, 612, 792], Resources=resources, **tile)
        page.Resources.Pattern = pikepdf.Dictionary(Tile=pattern)

    result = extract(content_pdf("/Pattern cs /Tile scn 0 0 612 792 re f", edit=edit))
    assert (result.pages[0].method, words_of(result)) == ("ocr", TEXT)


def test_force_ocr_overrides_the_judgement():
    result = extract(text_pdf(), force_ocr=True)
    assert (verdict(result), words_of(result)) == (("ocr", "force_ocr"), TEXT)
    assert [block["block_type"] for block in blocks_of(result)] == ["text"]


def test_repeated_picture_is_read_once():
    label = picture_of(content_pdf(show("Organic rolled oats", size=20))).crop((180, 140, 720, 230))
    page = show_lines(PROSE) + "q 194 0 0 32 72 500 cm /Scan Do Q"
    pdf = content_pdf(page, page, edit=lambda pdf: [add_image(pdf, p, "Scan", label) for p in pdf.pages])
    assert "Organic" not in extract(pdf).text()
    result = extract(pdf, ocr_images=True)
    assert ["Organic rolled oats" in page.text for page in result.pages] == [True, False]
    assert (result.status, result.metadata.ocr_pages) == ("done", [])
    assert [block["page_number"] for block in blocks_of(result) if "score" in block] == [1]


def test_sound_public_pages_stay_native(shared_data):
    files = [
        path for part in ("speed", "icdar2013", "dpbench/pdfs") for path in (shared_data / part).glob("*.pdf")
    ]
    sent = [
        (path.name, report.page_number)
        for path in files
        for report in extract(path, exports="metadata", use_ocr=False).metadata.page_reports
        if report.method == "skipped"
    ]
    # That page is a picture of text under a running head.
    assert sent == [("federal-register-2020-17221.pdf", 8)]
