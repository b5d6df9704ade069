import io
import shutil
import zipfile

import pytest
from PIL import Image

import oatmill
from tests.docx import docx, docx_parts, image_bytes, paragraph, picture, relations, zipped
from tests.pdfs import PROSE, picture_of, text_pdf

MAIN = "word/document.xml"
PARTS = docx_parts(paragraph("Oats", style="Heading1"))
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(1024, b"\0")


def with_main(content):
    return zipped(PARTS | {MAIN: content})


def with_root_part(kind, name, content):
    listed = relations(("main", "officeDocument", MAIN), ("other", kind, name))
    return zipped(PARTS | {"_rels/.rels": listed, name: content})


def failure(data):
    with pytest.raises(oatmill.OatmillError) as caught:
        oatmill.extract(data)
    return caught.value


STRICT = PARTS[MAIN].replace(
    "schemas.openxmlformats.org/wordprocessingml/2006", "purl.oclc.org/ooxml/wordprocessingml"
)
SAVED_OTHERWISE = {
    "strict": with_main(STRICT),
    "utf-16": with_main(PARTS[MAIN].replace("UTF-8", "UTF-16").encode("utf-16")),
    "byte order mark": with_main(PARTS[MAIN].encode("utf-8-sig")),
    "control characters": with_main("\n" + PARTS[MAIN].replace("Oats", "Oats\x0b&#x1F;&#2;")),
    "other prefix": with_main(PARTS[MAIN].replace("w:", "ns0:").replace("xmlns:w=", "xmlns:ns0=")),
    "backslashes": zipped({name.replace("/", "\\").upper(): data for name, data in PARTS.items()}),
    "other main part": zipped(
        {
            "_rels/.rels": relations(("a", "officeDocument", "/word/document2.xml")),
            "word/document2.xml": PARTS[MAIN],
        }
    ),
}


@pytest.mark.parametrize("how", SAVED_OTHERWISE)
def test_file_reads_the_same_however_it_was_saved(how):
    assert oatmill.extract(SAVED_OTHERWISE[how]).markdown() == "# Oats\n"


REFUSED = {
    "old Word document": ("unsupported_type", OLE + "WordDocument\0".encode("utf-16-le")),
    "encrypted": ("password_required", OLE + "EncryptedPackage\0".encode("utf-16-le")),
    "Excel": ("unsupported_type", zipped({"xl/workbook.xml": "<a/>"})),
    "OpenDocument text": (
        "unsupported_type",
        zipped({"mimetype": "application/vnd.oasis.opendocument.text"}),
    ),
    "zip archive": ("unsupported_type", zipped({"a.txt": "a"})),
    "cut off": ("corrupt", zipped(PARTS)[:300]),
    "cannot be read": ("corrupt", with_main(PARTS[MAIN][:-20])),
    "is missing": ("corrupt", zipped({"word/styles.xml": "<a/>"})),
    "deeper": ("too_large", docx("<w:sdt>" * 300 + "</w:sdt>" * 300)),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_file_that_is_no_sound_docx_is_named(cause):
    code, data = REFUSED[cause]
    error = failure(data)
    assert error.code == code
    assert cause in error.message


def test_content_nested_just_within_the_limit_is_read():
    box = "<w:p><w:r><w:pict><w:txbxContent>", "</w:txbxContent></w:pict></w:r></w:p>"
    grid = "<w:tbl><w:tr><w:tc/><w:tc>", "</w:tc></w:tr></w:tbl>"
    data = docx(
        *(start * times + paragraph("deep") + end * times for (start, end), times in [(box, 62), (grid, 82)])
    )
    assert oatmill.extract(data).text().split() == ["deep", "deep"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_external_entity_is_refused(tmp_path, encoding):
    (tmp_path / "private.txt").write_text("private")
    doctype = f'?><!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    error = failure(with_main(PARTS[MAIN].replace("?>", doctype).replace("Oats", "&e;").encode(encoding)))
    assert error.code == "corrupt"
    assert "entities" in error.message


@pytest.mark.parametrize(("part", "megabytes"), [(MAIN, 200), ("word/media/a.png", 2000)])
def test_zip_bomb_is_refused_by_its_declared_size(part, megabytes):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in (PARTS | {part: "x"}).items():
            archive.writestr(name, data)
        archive.getinfo(part).file_size = megabytes << 20
    assert failure(output.getvalue()).code == "too_large"


@pytest.mark.parametrize(("part", "status"), [("styles", "done"), ("footnotes", "partial")])
def test_damaged_side_part_costs_only_itself(part, status):
    result = oatmill.extract(docx(paragraph("Oats"), **{part: "<broken"}))
    assert (result.text(), result.status) == ("Oats\n", status)
    assert f"the part with its {part} is missing or damaged" in result.warnings[-1]


def test_embedded_file_makes_the_result_partial():
    assert oatmill.extract(docx(paragraph("Oats"), '<w:altChunk r:id="a"/>')).status == "partial"


def test_core_properties_are_in_the_metadata():
    core = "<p xmlns:dc='d'><dc:title>Oats</dc:title><dc:creator>Mill</dc:creator><created>2020-01-02T03:04:05Z</created></p>"
    metadata = oatmill.extract(with_root_part("metadata/core-properties", "docProps/core.xml", core)).metadata
    assert (metadata.metadata.title, metadata.metadata.author) == ("Oats", "Mill")
    assert metadata.pdf_created == "2020-01-02T03:04:05+00:00"


def test_thumbnail_is_the_one_saved_in_the_file_or_a_warning():
    saved = with_root_part("metadata/thumbnail", "docProps/t.png", image_bytes(Image.new("RGBA", (30, 40))))
    image = Image.open(io.BytesIO(oatmill.extract(saved, exports="thumbnail").export("thumbnail")[".jpg"]))
    assert (image.format, image.size, image.getpixel((5, 5))) == ("JPEG", (30, 40), (255, 255, 255))
    without = oatmill.extract(zipped(PARTS), exports="thumbnail")
    assert without.export("thumbnail") == {}
    assert "no thumbnail" in without.warnings[0]


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_ocr_images_reads_each_picture_once_in_its_place():
    sign = image_bytes(picture_of(text_pdf([PROSE[:1]]), 110).crop((90, 70, 650, 140)))
    blocks = paragraph("Before", picture("a")), paragraph("After", picture("b"), picture("c"))
    result = oatmill.extract(docx(*blocks, images={"a": sign, "b": sign, "c": b"vector"}), ocr_images=True)
    assert (
        result.export("tagged")[".tagged.txt"].decode() == f"<p>Before</p><img>{PROSE[0]}</img><p>After</p>"
    )
    assert result.status == "done"
    assert "OCR left out pictures" in result.warnings[0]


def test_document_of_only_pictures_points_to_ocr_images():
    result = oatmill.extract(
        docx(paragraph(picture("a")), images={"a": image_bytes(Image.new("L", (50, 50)))})
    )
    assert "ocr_images" in result.warnings[0]
