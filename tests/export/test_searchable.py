"""The searchable PDF draws as its source does, and other programs find its words where they show."""

import html
import io
import re
import shutil
import subprocess

import pikepdf
import pypdfium2
import pytest
from PIL import Image

from oatmill import extract
from oatmill.engine.assembly import Assembly
from oatmill.engine.document import open_document
from oatmill.formats.pdf import repair
from oatmill.formats.scans import scan_layer
from oatmill.formats.text_layer import layer_content
from oatmill.formats.text_layer.font import InvisibleFont
from oatmill.geometry import IDENTITY
from oatmill.model import OcrResult, Style, Word
from oatmill.options import Options
from tests.docx import docx, paragraph
from tests.ocr.pages import page_of
from tests.ocr.test_photo import photo_of
from tests.pdfs import (
    PROSE,
    add_image,
    content_pdf,
    join_pdfs,
    picture_of,
    save,
    scan_pdf,
    show,
    show_lines,
    text_pdf,
)
from tests.pictures import LINES, TEXT, bilevel, coded, difference, oriented, printed

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
DRAW = "q 180 0 0 80 0 0 cm /Scan Do Q "


def scan(content=DRAW, image=None, edit=None, **keys):
    def add(pdf):
        add_image(pdf, pdf.pages[0], "Scan", image or printed())
        if edit:
            edit(pdf)

    return content_pdf(content, edit=add, **{"MediaBox": [0, 0, 180, 80]} | keys)


def searchable(source, **options):
    return extract(source, exports="searchable", **options).export("searchable")[".searchable.pdf"]


def found(pdf, *flags):
    """Each word as pdftotext finds it, with its box."""
    command = ["pdftotext", "-bbox", "-cropbox", *flags, "-", "-"]
    page = subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()
    words = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<', page)
    return [(html.unescape(text), tuple(map(float, box))) for *box, text in words]


def said(pdf, *flags):
    return " ".join(text for text, _ in found(pdf, *flags))


def said_by_pdfium(pdf):
    return " ".join(pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range().split())


TURN = "0 1 -1 0 80 0 cm "
PAGES = {
    "plain": ("", {}),
    "turned by its Rotate": (TURN, {"MediaBox": [0, 0, 80, 180], "Rotate": 90}),
    "lying on its side": (TURN, {"MediaBox": [0, 0, 80, 180]}),
    "skewed": ("0.9986 -0.0523 0.0523 0.9986 0 4 cm ", {}),
    "cropped": ("1 0 0 1 100 50 cm ", {"MediaBox": [-10, 0, 400, 300], "CropBox": [100, 50, 280, 130]}),
    "in other units": ("0.5 0 0 0.5 0 0 cm ", {"MediaBox": [0, 0, 90, 40], "UserUnit": 2}),
    "unbalanced": ("Q q 2 0 0 2 0 0 cm q 0.5 0 0 0.5 0 0 cm ", {}),
}


@needs_poppler
@pytest.mark.parametrize("name", PAGES)
def test_words_are_where_native_ones_would_be_and_the_page_draws_as_before(name):
    move, keys = PAGES[name]
    source = scan(move + DRAW, **keys)
    twin = scan(move.removeprefix("Q ") + show_lines(LINES, x=20, y=50), **keys)
    result = searchable(source)
    # Poppler cuts up the longer words of a skewed line of real type.
    expected, words = {text: box for text, box in found(twin) if text in TEXT.split()}, dict(found(result))
    assert sorted(words) == sorted(TEXT.split())
    assert len(expected) >= 7
    assert {text: words[text] for text in expected} == {
        text: pytest.approx(box, abs=3) for text, box in expected.items()
    }
    assert picture_of(result).tobytes() == picture_of(source).tobytes()


def test_it_is_the_same_every_time_and_reads_again_as_a_sound_layer():
    source = join_pdfs(scan_pdf([TEXT]), text_pdf([["A native page"]]))
    result = searchable(source)
    assert result == searchable(source)
    pages = extract(result).pages
    assert [(page.reason, page.text) for page in pages] == [
        ("hidden_text_layer", TEXT),
        ("text_layer", "A native page"),
    ]


def old_layer_in_a_form(pdf):
    page = pdf.pages[0]
    text = f"3 Tr {show('Bariey vvas rnilled', 20, 50)}".encode()
    form = pdf.make_stream(
        text, Subtype=pikepdf.Name.Form, BBox=[0, 0, 180, 80], Resources={"/Font": page.Resources.Font}
    )
    page.add_resource(form, pikepdf.Name.XObject, pikepdf.Name.Old)


OLD_TEXT = {
    "invisible": lambda: scan(f"{DRAW} 3 Tr {show('Bariey vvas rnilled', 20, 50)}"),
    "in a form": lambda: scan(f"{DRAW} /Old Do", edit=old_layer_in_a_form),
    "under the picture": lambda: scan(f"{show('Bariey vvas rnilled', 20, 50)} {DRAW}"),
    "visible": lambda: scan(show_lines(LINES, x=20, y=50)),
}


@needs_poppler
@pytest.mark.parametrize("kind", OLD_TEXT)
def test_text_that_ocr_replaced_is_not_doubled(kind):
    source = OLD_TEXT[kind]()
    result = searchable(source, force_ocr=True)
    assert said(result) == said_by_pdfium(result) == TEXT
    assert picture_of(result).tobytes() == picture_of(source).tobytes()


def test_page_whose_visible_text_was_muted_is_read_again_by_ocr():
    (page,) = extract(searchable(OLD_TEXT["visible"](), force_ocr=True)).pages
    assert (page.method, page.text) == ("ocr", TEXT)


@needs_poppler
def test_stamp_on_a_scan_stays_once():
    assert said(searchable(scan(DRAW + show("Filed", 140, 4, size=6)))) == f"{TEXT} Filed"


def laid_out(words):
    layer = scan_layer(OcrResult(200, 200, IDENTITY, words, [], "", 1.0), IDENTITY)
    pdf = pikepdf.new()
    page, font = pdf.add_blank_page(page_size=(200, 200)), InvisibleFont(pdf)
    page.add_resource(font.object, pikepdf.Name.Font, pikepdf.Name.F)
    page.Contents = pdf.make_stream(layer_content(layer, (1, 0, 0, -1, 0, 200), font, pikepdf.Name.F))
    font.finish()
    return save(pdf)


def test_word_whose_box_takes_in_the_next_stays_apart_from_it():
    boxes = {"WHOM": (20, 80), "IT": (60, 80), "GOES": (85, 120)}
    words = [Word(text, left, 20, right, 32, Style(12)) for text, (left, right) in boxes.items()]
    assert said_by_pdfium(laid_out(words)) == "WHOM IT GOES"


@needs_poppler
def test_words_of_a_sheet_in_perspective_lie_where_the_photograph_shows_them():
    result = extract(coded(photo_of(page_of(PROSE[:2])), "JPEG"), exports="searchable,oats", blocks="word")
    pdf = result.export("searchable")[".searchable.pdf"]
    (width, height), places = pypdfium2.PdfDocument(pdf)[0].get_size(), dict(found(pdf))
    boxes = {block["text"]: block["box"] for block in result.records()[0]["blocks"]}
    assert set(places) == set(" ".join(PROSE[:2]).split())
    for word in ("miller", "delivery."):
        (left, top, right, bottom), box = places[word], boxes[word]
        centre = (500 * (left + right) / width, 500 * (top + bottom) / height)
        assert centre == pytest.approx((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), abs=10)


@needs_poppler
def test_any_script_and_direction_is_found():
    texts = ["Größe", "овёс", "燕麦𠀋", "שלום", "ओट्स"]
    words = [Word(text, 20, 20 + 30 * row, 80, 32 + 30 * row, Style(12)) for row, text in enumerate(texts)]
    words.append(Word("upward", 150, 100, 162, 160, Style(12, angle=270)))
    pdf = laid_out(words)
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
    assert all(word.text in text.stdout.decode() for word in words)
    assert not text.stderr
    assert dict(found(pdf))["upward"] == pytest.approx((150, 100, 162, 160), abs=0.1)


@needs_poppler
def test_locked_file_keeps_its_lock():
    result = searchable(scan(password="oats"), password="oats")
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(io.BytesIO(result))
    assert said(result, "-upw", "oats") == TEXT
    assert pikepdf.open(io.BytesIO(result), password="oats-owner").owner_password_matched


def test_copy_that_repair_rewrites_keeps_its_lock(tmp_path):
    (tmp_path / "copy.pdf").write_bytes(scan(password="oats"))
    assert repair._rewrite(tmp_path / "copy.pdf", ["oats"]) is False
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(tmp_path / "copy.pdf")


def test_without_the_password_at_hand_there_is_a_warning_and_no_file(tmp_path):
    (tmp_path / "locked").write_bytes(scan(password="oats"))
    with open_document(tmp_path / "locked", Options(), ["searchable"], ["oats"]) as document:
        document.read(document.read_native())
    assembly = Assembly(document.info, document.pages, Options()).prepare(["searchable"])
    assert list(assembly.files("searchable")) == []
    assert "no searchable PDF: the file is locked" in assembly.metadata.warnings[0]


def test_signed_file_is_warned_of():
    def sign(pdf):
        pdf.Root.AcroForm = pikepdf.Dictionary(Fields=[], SigFlags=3)

    assert "signatures do not hold" in extract(scan(edit=sign), exports="searchable").warnings[0]


def test_pdf_without_scans_is_itself():
    assert searchable(source := text_pdf()) == source


def test_docx_has_a_warning_and_no_file():
    result = extract(docx(paragraph("Oats")), exports="searchable")
    assert result.export("searchable") == {}
    assert result.warnings[0].startswith("There is no searchable PDF: a DOCX")


@needs_poppler
def test_picture_becomes_a_page_of_its_size_with_its_jpeg_untouched():
    source = coded(printed(), "JPEG", dpi=(200, 200))
    result = searchable(source)
    twin = found(scan(show_lines(LINES, x=20, y=50)))
    assert found(result) == [(text, pytest.approx(box, abs=3)) for text, box in twin]
    assert source in result


PICTURES = {
    **{f"orientation {number}": lambda number=number: oriented(printed(), number) for number in range(2, 9)},
    "CMYK": lambda: coded(printed().convert("CMYK"), "JPEG"),
    "WebP": lambda: coded(printed(), "WEBP"),
    "fax": lambda: coded(bilevel(printed()), "TIFF", Image.new("1", (99, 99)), compression="group4"),
}


@pytest.mark.parametrize("kind", PICTURES)
def test_picture_draws_as_it_shows(kind):
    result = searchable(PICTURES[kind](), use_ocr=False)
    assert difference(printed(), picture_of(result)) < 4
    assert len(pypdfium2.PdfDocument(result)) == 1 + (kind == "fax")
