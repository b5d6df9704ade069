"""A picture is read as a scanned page is."""

import io
import re
import subprocess
import sys

import pytest
from PIL import Image

from oatmill import extract
from oatmill.api.extraction import UNSUPPORTED
from oatmill.engine.document import open_document, read_batch
from oatmill.export.html import web_page
from oatmill.formats.image.print_size import estimate_em
from oatmill.library.choice import DOCUMENT_SUFFIXES
from oatmill.options import Options
from tests.pictures import LINES, TEXT, bilevel, coded, oriented, printed


def words(result):
    return " ".join(result.text().split())


def test_words_have_their_boxes_on_the_picture_as_it_shows():
    result = extract(oriented(printed(), 6), blocks="word")
    first = result.records()[0]["blocks"][0]
    assert (words(result), result.status, result.warnings) == (TEXT, "done", [])
    assert (result.pages[0].method, result.pages[0].reason) == ("ocr", "picture")
    assert (first["box"]["x"], first["box"]["y"]) == pytest.approx((20 / 0.18, 20.4 / 0.08), abs=25)


def test_stated_resolution_changes_nothing():
    small = printed(dpi=80)
    one, other = (extract(coded(small, "PNG", dpi=(dpi, dpi))) for dpi in (1, 1200))
    assert words(one) == TEXT
    assert one.pages == other.pages


@pytest.mark.parametrize("dpi", [80, 200, 600])
def test_size_of_print_is_estimated(dpi):
    assert estimate_em(printed(dpi=dpi)) == pytest.approx(12 * dpi / 72, rel=0.3)


def test_bare_paper_is_blank():
    paper = Image.new("L", (300, 200), 240)
    assert estimate_em(paper) is None
    assert extract(coded(paper, "PNG")).pages[0].method == "blank"


def test_fax_is_read_page_by_page_and_the_same_in_a_batch(tmp_path):
    pages = [printed([line], dpi=300) for line in LINES]
    flat = [bilevel(page.resize((page.width, page.height // 2))) for page in pages]
    (tmp_path / "fax").write_bytes(coded(flat[0], "TIFF", flat[1], compression="group4", dpi=(204, 102)))
    result = extract(tmp_path / "fax")
    assert [page.text for page in result.pages] == LINES
    assert result.pages[0].width / result.pages[0].height == pytest.approx(180 / 80, rel=0.02)
    options, exports = Options(pages="2"), ["oats", "text", "html", "searchable"]
    with open_document(tmp_path / "fax", options, exports) as document:
        tasks = document.read_native()
        document.write_batch(tasks, tmp_path / "batch")
        document.read(tasks)
    assert read_batch(tmp_path / "batch", tasks, options, exports).get(2) == document.pages.get(2)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_picture_that_is_cut_off_is_partial_and_keeps_what_is_left(kind):
    data = coded(printed(), kind)
    result = extract(data[: len(data) * 7 // 10])
    assert (result.status, result.pages[0].reason) == ("partial", "damaged")
    assert LINES[0] in words(result)


def test_jpeg_with_a_hole_is_partial_and_one_with_spare_bytes_is_not():
    data = coded(printed(), "JPEG")
    middle = len(data) * 2 // 3
    assert extract(data[:middle] + data[middle + 800 :]).status == "partial"
    assert extract(data[:-2] + bytes(20) + data[-2:] + b"a film").status == "done"


def test_opening_and_writing_need_no_opencv():
    code = "import sys, oatmill.formats.image.reader, oatmill.formats.image.searchable; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_tiff_that_is_cut_off_is_partial():
    data = coded(printed(), "TIFF", printed(), printed(), compression="tiff_lzw")
    result = extract(data[: len(data) // 2], use_ocr=False)
    assert result.status == "partial"
    assert "last pages may be missing" in result.warnings[0]
    assert extract(data, use_ocr=False).status == "done"


def test_without_ocr_it_is_skipped_and_still_has_its_previews_and_properties():
    exif = Image.Exif()
    exif[0x013B], exif[0x0132] = "Ada Miller", "2024:03:05 10:20:30"
    data = coded(printed(dpi=400), "JPEG", exif=exif)
    result = extract(data, exports="html,thumbnail,metadata", use_ocr=False)
    facts = result.metadata.metadata
    assert result.warnings == ["Page 1: it needs OCR, which use_ocr turns off."]
    assert (facts.author, facts.modified, facts.page_size) == (
        "Ada Miller",
        "2024-03-05T10:20:30",
        "1000 x 445 px",
    )
    assert Image.open(io.BytesIO(result.export("thumbnail")[".jpg"])).size == (512, 228)
    assert b'"image":"/9j/' in result.export("html")[".html"]


def test_api_and_web_page_name_every_suffix():
    assert UNSUPPORTED.startswith("Unsupported file type. Allowed types are: .pdf, .docx, ")
    accepted = re.search(r'accept="(.*?)"', web_page())[1]
    assert set(re.findall(r"\.\w+", UNSUPPORTED)) == set(accepted.split(",")) == set(DOCUMENT_SUFFIXES)
