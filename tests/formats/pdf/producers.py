"""One delivery book, as different producers and filters store it."""

import base64
import io
import zlib

import pikepdf
from pikepdf import Array, Dictionary, Name
from PIL import Image
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from tests.pdfs import PROSE, content_pdf, save, show, show_lines, text_pdf

PAGES = [[f"Sheet {number}: “café” costs €{number}.50", *PROSE[:2]] for number in range(1, 4)]


def by_reportlab(font="Helvetica"):
    output = io.BytesIO()
    canvas = Canvas(output, invariant=True)
    for lines in PAGES:
        canvas.setFont(font, 12)
        for row, line in enumerate(lines):
            canvas.drawString(72, 720 - 16 * row, line)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def with_embedded_font():
    registerFont(TTFont("Vera", "Vera.ttf"))
    return by_reportlab("Vera")


def encrypted():
    """RC4, unlike AES, gives the same bytes each time."""
    output, lock = io.BytesIO(), pikepdf.Encryption("owner", "", R=3, aes=False, metadata=False)
    with pikepdf.open(io.BytesIO(text_pdf(PAGES))) as pdf:
        pdf.save(output, encryption=lock, static_id=True)
    return output.getvalue()


def packed():
    return save(
        pikepdf.open(io.BytesIO(text_pdf(PAGES))), object_stream_mode=pikepdf.ObjectStreamMode.generate
    )


def in_parts():
    """Each page has two content streams, and the second draws a form."""

    def edit(pdf):
        for page in pdf.pages:
            resources = Dictionary(Font=page.Resources.Font)
            content = show("Carried forward", y=400).encode()
            form = pdf.make_stream(content, Subtype=Name.Form, BBox=[0, 0, 612, 792], Resources=resources)
            page.add_resource(form, Name.XObject, Name.Foot)
            page.contents_add(b"/Foot Do")

    return content_pdf(*map(show_lines, PAGES), edit=edit)


def updated(original=None):
    """The first page's content is replaced by an incremental update."""
    original = original or text_pdf(PAGES)
    with pikepdf.open(io.BytesIO(original)) as pdf:
        number, size, root = pdf.pages[0].Contents.objgen[0], pdf.trailer.Size, pdf.Root.objgen[0]
    content = zlib.compress(show("Corrected to 9,500").encode())
    item = b"%d 0 obj\n<< /Filter /FlateDecode /Length %d >>\nstream\n" % (number, len(content))
    item += content + b"\nendstream\nendobj\n"
    table = b"xref\n%d 1\n%010d 00000 n \n" % (number, len(original))
    trailer = b"trailer\n<< /Size %d /Root %d 0 R /Prev %s >>\n" % (size, root, original.split()[-2])
    return original + item + table + trailer + b"startxref\n%d\n%%%%EOF\n" % len(original + item)


def lzw(data):
    """TIFF's LZW is PDF's."""
    output = io.BytesIO()
    Image.frombytes("L", (len(data), 1), data).save(output, "TIFF", compression="tiff_lzw")
    tags = Image.open(output).tag_v2
    return output.getvalue()[tags[273][0] :][: tags[279][0]]


def run_length(data):
    runs = (data[at : at + 100] for at in range(0, len(data), 100))
    return b"".join(bytes([len(run) - 1]) + run for run in runs) + b"\x80"


ENCODERS = {
    "ASCII85": lambda data: base64.a85encode(data, wrapcol=70) + b"~>",
    "ASCIIHex": lambda data: data.hex().encode() + b">",
    "Flate": zlib.compress,
    "LZW": lzw,
    "RunLength": run_length,
    "Predictor": lambda data: zlib.compress(b"".join(b"\0" + bytes([byte]) for byte in data)),
}


def filtered(*filters, change=lambda content: content):
    """The filters are in the order in which a reader undoes them. `change` edits the second page."""
    with pikepdf.open(io.BytesIO(text_pdf(PAGES))) as pdf:
        for index, page in enumerate(pdf.pages):
            data = change(page.Contents.read_bytes()) if index == 1 else page.Contents.read_bytes()
            for name in reversed(filters):
                data = ENCODERS[name](data)
            names = [Name(f"/{name.replace('Predictor', 'Flate')}Decode") for name in filters]
            page.Contents = pdf.make_stream(data, **({"Filter": Array(names)} if names else {}))
            if filters == ("Predictor",):
                page.Contents.DecodeParms = Array([Dictionary(Predictor=12)])
        return save(pdf, compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)
