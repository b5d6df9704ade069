import hashlib
import io
import re
import shutil
import subprocess
from datetime import datetime

import pikepdf
import pytest
from pikepdf import Dictionary, Name
from PIL import Image

from oatmill import OatmillError, extract
from oatmill.formats.dates import iso_date
from tests.pdfs import PROSE, content_pdf, save, show, show_lines, text_pdf
from tests.records import texts_of

XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:mm="http://ns.adobe.com/xap/1.0/mm/" mm:DocumentID="uuid:doc">
<mm:InstanceID>uuid:instance</mm:InstanceID></rdf:Description></rdf:RDF></x:xmpmeta>"""


def test_metadata_of_a_well_described_file():
    def edit(pdf):
        pdf.docinfo.Title, pdf.docinfo.CreationDate = "Récolte 收获", "D:20240229101500+05'30'"
        pdf.Root.MarkInfo = Dictionary(Marked=True, Suspects=False)
        pdf.Root.Metadata = pdf.make_stream(XMP.encode())
        pdf.pages[0].AA = Dictionary(O=Dictionary(S=Name.JavaScript, JS="1"))

    plain = content_pdf(show("x"), edit=edit, Rotate=90)
    pdf = save(pikepdf.open(io.BytesIO(plain)), linearize=True, min_version="1.6")
    metadata = extract(pdf).metadata
    assert (metadata.sha256, metadata.sha1hex) == (
        hashlib.sha256(pdf).hexdigest(),
        hashlib.sha1(pdf).hexdigest(),
    )
    assert (metadata.pdf_created, metadata.document_id) == ("2024-02-29T10:15:00+05:30", "uuid:doc")
    own = metadata.metadata
    assert (own.title, own.instance_id, own.pdf_version) == ("Récolte 收获", "uuid:instance", "1.6")
    assert (own.tagged, own.suspects, own.javascript, own.optimized, own.encrypted) == (
        True,
        False,
        True,
        True,
        False,
    )
    assert (own.page_size, own.page_rotation, own.form, own.file_size) == (
        "612 x 792 pts (letter)",
        90,
        "none",
        len(pdf),
    )


@pytest.mark.parametrize(
    "stored",
    [
        b"Caf\xe9",
        "Café".encode(),
        "Café".encode("utf-8-sig"),
        b"\xfe\xff" + "Café\0".encode("utf-16-be"),
        "Café".encode("utf-16"),
    ],
)
def test_title_in_any_encoding(stored):
    pdf = content_pdf(show("x"), edit=lambda pdf: setattr(pdf.docinfo, "Title", pikepdf.String(stored)))
    assert extract(pdf).metadata.metadata.title == "Café"


@pytest.mark.parametrize(
    ("stored", "date"),
    [
        ("D:20200102030405Z00'00'", "2020-01-02T03:04:05+00:00"),
        ("D:20200102030405-08'00", "2020-01-02T03:04:05-08:00"),
        ("20200102030405+0100", "2020-01-02T03:04:05+01:00"),
        ("D:2020", "2020-01-01T00:00:00"),
        ("D:191010102030405", "2001-01-02T03:04:05"),
        ("2020-01-02T03:04:05.678Z", "2020-01-02T03:04:05+00:00"),
        ("Thu Jan 02 03:04:05 2020", "2020-01-02T03:04:05"),
        ("D:20201345000000", None),
        ("D:00000000000000Z", None),
        ("01/02/2020", None),
    ],
)
def test_dates_as_producers_write_them(stored, date):
    assert iso_date(stored) == date


def test_unreadable_metadata_does_not_cost_the_text():
    def edit(pdf):
        pdf.Root.Metadata = pdf.make_stream(b"not deflated", Filter=Name.FlateDecode)
        pdf.docinfo.Title = "Still here"

    pdf = pikepdf.open(io.BytesIO(text_pdf()))
    edit(pdf)
    result = extract(
        save(pdf, fix_metadata_version=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    )
    assert (texts_of(result), result.status) == (PROSE, "done")
    assert (result.metadata.info_success, result.metadata.metadata.title) == (False, "Still here")


def test_thumbnail_is_the_first_page_as_displayed():
    pdf = content_pdf("1 0 0 rg 0 0 612 396 re f" + show_lines(PROSE), "", Rotate=90)
    picture = Image.open(io.BytesIO(extract(pdf, exports="thumbnail").export("thumbnail")[".jpg"]))
    assert (picture.format, picture.size) == ("JPEG", (512, 396))
    assert picture.getpixel((100, 200)) == pytest.approx((255, 0, 0), abs=8)


@pytest.mark.skipif(not shutil.which("pdfinfo"), reason="pdfinfo, from poppler-utils, is not installed")
def test_public_files_agree_with_pdfinfo(shared_data):
    compared, differences = 0, []
    # One folder is held out, and pdfinfo is misled by the files of the other.
    for path in sorted(
        p for p in shared_data.rglob("*.pdf") if p.parent.name not in ("reserved", "misreads")
    ):
        password = "harbour-31" if path.name.startswith("user_password") else "openpassword"
        theirs = pdfinfo(path, password) or pdfinfo(path, "")
        try:
            ours = as_pdfinfo(
                extract(path, exports="metadata", password=password, use_ocr=False, pages=1).metadata
            )
        except OatmillError:
            ours = {}
        # pdfinfo gives a size of zero where it finds no page.
        if theirs and theirs["Page size"] != "0 x 0 pts":
            compared += 1
            differences += [
                (path.name, key, ours.get(key), theirs.get(key))
                for key in KEYS
                if ours.get(key) != theirs.get(key)
            ]
    assert (differences, compared > 200) == ([], True)


FLAGS = ("Tagged", "JavaScript", "Encrypted", "Optimized")
KEYS = (
    "Pages",
    "Page size",
    "Page rot",
    "PDF version",
    "CreationDate",
    "ModDate",
    "Title",
    "Author",
    "Form",
    *FLAGS,
)


def pdfinfo(path, password):
    output = subprocess.run(["pdfinfo", "-isodates", "-upw", password, path], capture_output=True).stdout
    lines = dict(re.findall(r"^([\w ]+): *(\S.*?)\s*$", output.decode().replace("\0", ""), re.MULTILINE))
    for key in lines.keys() & {"CreationDate", "ModDate"}:
        lines[key] = moment(lines[key])
    return lines | {"Encrypted": lines["Encrypted"].split()[0]} if "Pages" in lines else {}


def as_pdfinfo(metadata):
    own = metadata.metadata
    values = (metadata.pages, own.page_size, own.page_rotation, own.pdf_version)
    dates = [date and moment(date) for date in (own.created, own.modified)]
    flags = ["yes" if getattr(own, flag.lower()) else "no" for flag in FLAGS]
    return dict(zip(KEYS, [*map(str, values), *dates, own.title, own.author, own.form, *flags], strict=True))


def moment(text):
    """pdfinfo takes a time without a zone for UTC."""
    date = datetime.fromisoformat(re.sub("Z.*", "Z", text))
    return date if date.tzinfo else datetime.fromisoformat(f"{text}Z")


@pytest.mark.parametrize("revision", [3, 4, 6])
def test_accented_password_also_opens_the_properties(revision):
    output = io.BytesIO()
    with pikepdf.open(io.BytesIO(content_pdf(show_lines(PROSE)))) as pdf:
        pdf.Root.MarkInfo = pikepdf.Dictionary(Marked=True)
        lock = pikepdf.Encryption("owner", "Grüße", R=revision, aes=revision > 3, metadata=revision > 3)
        pdf.save(output, encryption=lock)
    metadata = extract(output.getvalue(), password="Grüße").metadata
    assert (metadata.info_success, metadata.metadata.tagged, metadata.warnings) == (True, True, [])
