"""A document to try Oatmill on: an invented invoice, with a scanned delivery note as its second page."""

import io
from collections.abc import Iterator, Sequence

import pikepdf
from PIL import Image, ImageDraw, ImageFont

_HEAD = (("Invoice number:", "2031-0042"), ("Invoice date:", "3 May 2031"), ("Customer:", "Oatford Bakery"))
_TABLE = (
    ("Item", "Sacks", "Unit price", "Amount"),
    ("Rolled oats", "40", "18.50", "740.00"),
    ("Rye flour", "12", "21.00", "252.00"),
    ("Pearl barley", "5", "16.20", "81.00"),
)
_COLUMNS_PT = (72, 260, 360, 470)
_SCANNED = ("Delivered on: 5 May 2031", "Sacks received: 57")
_DPI = 200


def sample_pdf() -> bytes:
    with pikepdf.new() as pdf, pikepdf.open(io.BytesIO(_scan("Delivery note", _SCANNED))) as scan:
        page = pdf.add_blank_page()
        name = pikepdf.Name
        fonts = {
            key: pikepdf.Dictionary(Type=name.Font, Subtype=name.Type1, BaseFont=name(font))
            for key, font in (("/Plain", "/Helvetica"), ("/Bold", "/Helvetica-Bold"))
        }
        page.obj.Resources = pikepdf.Dictionary(Font=fonts)
        page.contents_add("\n".join(_invoice()).encode())
        pdf.pages.extend(scan.pages)
        pdf.docinfo.Title = "Oatmill sample"
        output = io.BytesIO()
        pdf.save(output, deterministic_id=True)
    return output.getvalue()


def _invoice() -> Iterator[str]:
    """Yield the operators of the page's content."""
    yield _show("Invoice", 72, 700, "Bold", 22)
    for at, (label, value) in enumerate(_HEAD):
        yield _show(label, 72, 660 - 18 * at) + _show(value, 180, 660 - 18 * at)
    for at, row in enumerate(_TABLE):
        y = 570 - 22 * at
        yield from (
            _show(cell, x, y, "Plain" if at else "Bold") for cell, x in zip(row, _COLUMNS_PT, strict=True)
        )
        yield f"72 {y - 7} m 540 {y - 7} l S"
    yield _show("Total due:", 360, 450, "Bold") + _show("1,073.00", 470, 450, "Bold")


def _show(text: str, x: int, y: int, font: str = "Plain", size: int = 11) -> str:
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET "


def _scan(title: str, lines: Sequence[str]) -> bytes:
    paper = Image.new("L", (round(8.5 * _DPI), 11 * _DPI), "white")
    draw = ImageDraw.Draw(paper)
    draw.text((_DPI, _DPI), title, font=ImageFont.load_default(48))
    draw.text((_DPI, 1.7 * _DPI), "\n".join(lines), font=ImageFont.load_default(32), spacing=36)
    output = io.BytesIO()
    paper.rotate(1.5, Image.Resampling.BICUBIC, fillcolor="white").save(output, "PDF", resolution=_DPI)
    return output.getvalue()
