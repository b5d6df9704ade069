"""PDFs for tests. Positions are PDF's own: points from the bottom left of a 612 by 792 page."""

import io
import re

import pikepdf
import pypdfium2
from pikepdf import Dictionary, Name
from PIL import Image

FONTS = {"F": "Helvetica", "B": "Helvetica-Bold", "I": "Helvetica-Oblique", "C": "Courier"}
PROSE = [
    "The miller weighed the oats before the morning delivery.",
    "Every sack was counted and marked with its harvest date.",
    "A second inspection followed after the winter storm.",
    "The ledger shows that nothing was lost on the river road.",
]
# As a poor OCR program reads it, with nothing that gives it away but the spelling.
MISREAD = [line.replace("m", "rn").replace("h", "li") for line in PROSE]


def show(text, x=72, y=720, size=12, font="F"):
    """The operators that draw one run of text."""
    literal = pikepdf.String(text.encode("cp1252")).unparse().decode("latin-1")
    return f"\nBT /{font} {size} Tf {x} {y} Td {literal} Tj ET\n"


def show_lines(lines, x=72, y=720, size=12, font="F", leading=1.3):
    return "".join(show(line, x, y - row * size * leading, size, font) for row, line in enumerate(lines))


def content_pdf(*contents, edit=None, password=None, **page_keys):
    """A page for each content stream, each with `page_keys`, such as Rotate=90. `edit` gets the open file."""
    pdf = pikepdf.new()
    fonts = {
        f"/{key}": pdf.make_indirect(
            Dictionary(
                Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(f"/{name}"), Encoding=Name.WinAnsiEncoding
            )
        )
        for key, name in FONTS.items()
    }
    for content in contents:
        page = pdf.add_blank_page()
        page.obj.Resources = Dictionary(Font=Dictionary(fonts))
        page.obj.Contents = pdf.make_stream(content.encode("latin-1"))
        for key, value in page_keys.items():
            page.obj[f"/{key}"] = value
    if edit:
        edit(pdf)
    return save(pdf, password)


def text_pdf(pages=(PROSE,), password=None):
    return content_pdf(*map(show_lines, pages), password=password)


def with_lost_pages(count):
    """A page that says "kept", then pages whose objects are gone."""

    def edit(pdf):
        pdf.Root.Pages.Padding = "x" * 10 * count

    pdf = content_pdf(show("kept"), edit=edit)
    # The padding gives way to the new entries, so that no object moves.
    old = re.search(rb"/Count 1 /Kids \[ (\d+ 0 R) \] /Padding \(x+\)", pdf)
    new = b"/Count %d /Kids [%s%s]" % (count + 1, old[1], b" 99 0 R" * count)
    return pdf.replace(old[0], new.ljust(len(old[0])))


def form_pdf(pages, fields=30):
    """Each page has so many text fields, all filled in."""

    def edit(pdf):
        pdf.Root.AcroForm = Dictionary(Fields=[], DA="/F 10 Tf")
        for number, page in enumerate(pdf.pages):
            page.obj.Annots = [
                pdf.make_indirect(
                    Dictionary(
                        Type=Name.Annot,
                        Subtype=Name.Widget,
                        FT=Name.Tx,
                        T=f"f{number}-{row}",
                        V=f"Sack {row}",
                        Rect=[200, 700 - 20 * row, 400, 715 - 20 * row],
                        P=page.obj,
                    )
                )
                for row in range(fields)
            ]
            pdf.Root.AcroForm.Fields.extend(page.obj.Annots)

    return content_pdf(*[show("Delivery note", y=750)] * pages, edit=edit)


def picture_of(pdf, dpi=200):
    """The first page, in grey."""
    document = pypdfium2.PdfDocument(pdf)
    try:
        return document[0].render(scale=dpi / 72, grayscale=True).to_pil().convert("L")
    finally:
        document.close()


def image_pdf(image, dpi=200):
    output = io.BytesIO()
    image.save(output, "PDF", resolution=dpi, quality=90, creationDate=None, modDate=None)
    return output.getvalue()


def scan_pdf(lines=PROSE, degrees=0):
    """A picture of the lines, turned clockwise."""
    image = picture_of(text_pdf([lines]))
    turned = image.rotate(-degrees, Image.Resampling.BICUBIC, expand=degrees % 90 == 0, fillcolor=255)
    return image_pdf(turned)


def layered_pdf(*layers, lines=PROSE, draw="{picture} 3 Tr {text}"):
    """A scan of `lines` for each of the old OCR layers."""
    image = picture_of(text_pdf([lines]))
    pages = (
        draw.format(picture="q 612 0 0 792 0 0 cm /Scan Do Q", text=show_lines(layer)) for layer in layers
    )

    def edit(pdf):
        add_image(pdf, pdf.pages[0], "Scan", image)
        for page in pdf.pages:
            page.Resources.XObject = pdf.pages[0].Resources.XObject

    return content_pdf(*pages, edit=edit)


def add_image(pdf, page, name, image):
    """Make a grey image available to a page's content as /`name`."""
    stream = pdf.make_stream(
        image.tobytes(),
        Subtype=Name.Image,
        Width=image.width,
        Height=image.height,
        ColorSpace=Name.DeviceGray,
        BitsPerComponent=8,
    )
    page.add_resource(stream, Name.XObject, Name(f"/{name}"))


def join_pdfs(*pdfs):
    joined, sources = pikepdf.new(), [pikepdf.open(io.BytesIO(pdf)) for pdf in pdfs]
    for source in sources:
        joined.pages.extend(source.pages)
    return save(joined)


def save(pdf, password=None, **options):
    output = io.BytesIO()
    if password is None:
        pdf.save(output, deterministic_id=True, **options)
    else:
        pdf.save(output, encryption=pikepdf.Encryption(user=password, owner=f"{password}-owner"), **options)
    return output.getvalue()
