"""Seeded invoices and forms whose fields are known, varied in font, spacing, rulings, language and order.

Positions are points from the top left. `python -m tests.business.forms SEED > page.pdf` shows one.
"""

import random
import sys
import textwrap
from functools import cache

import pypdfium2
from pikepdf import Dictionary, Name

from tests.pdfs import content_pdf, show

HEIGHT, LEFT, RIGHT, BOTTOM = 792, 50, 562, 640
# Regular and bold, by their names in a page's resources.
FACES = {"F": "Helvetica", "B": "Helvetica-Bold", "T": "Times-Roman", "U": "Times-Bold", "C": "Courier"}
KINDS = [
    "code",
    "code",
    "code",
    "date",
    "date",
    "date",
    "name",
    "name",
    "town",
    "text",
    "text",
    "phone",
    "mail",
    "money",
    "money",
    "money",
    "money",
]
LABELS = {
    "en": "Invoice number|Customer ID|Purchase order|Issue date|Due date|Date of birth|Sales person|Full name|"
    "Place of work|Payment terms|Delivery method|Telephone|Email|Subtotal|Sales tax|Shipping|Amount due",
    "de": "Rechnungsnummer|Kundennummer|Ihre Bestellung|Rechnungsdatum|Fällig am|Geburtsdatum|Bearbeiter|"
    "Vor- und Nachname|Wohnort|Zahlungsart|Versandart|Telefon|E-Mail|Nettobetrag|Umsatzsteuer|Fracht|Endbetrag",
    "fr": "Numéro de facture|Code client|Bon de commande|Date d'émission|Échéance|Date de naissance|Vendeur|"
    "Nom et prénom|Commune|Mode de règlement|Livraison|Téléphone|Courriel|Total HT|Montant TVA|Port|Net à payer",
    "es": "Número de factura|Cliente|Pedido|Fecha de emisión|Vencimiento|Fecha de nacimiento|Comercial|"
    "Nombre completo|Localidad|Forma de pago|Envío|Teléfono|Correo|Base imponible|Impuestos|Portes|Importe total",
    "fi": "Laskun numero|Asiakasnumero|Tilaus|Laskun päivä|Eräpäivä|Syntymäaika|Myyjä|Koko nimi|Kotikunta|"
    "Maksuehto|Toimitustapa|Puhelin|Sähköposti|Veroton hinta|Arvonlisävero|Rahti|Maksettava",
}
PARTIES = {
    "en": ["Bill to", "Ship to"],
    "de": ["Rechnungsadresse", "Lieferadresse"],
    "fr": ["Adresse de facturation", "Adresse de livraison"],
    "es": ["Facturar a", "Enviar a"],
    "fi": ["Laskutusosoite", "Toimitusosoite"],
}
NAMES = ["Ada Thorne", "Jonas Weber", "Inès Marchand", "Pablo Ruiz Vega", "Aino Korhonen", "T. R. Okafor"]
TOWNS = ["Leeds", "Bad Tölz", "Saint-Malo", "Santa Fe", "Oulu", "Port Talbot"]
TEXTS = ["Bank transfer", "Net 30 days", "Express", "SEPA Lastschrift", "Carte bancaire", "Ex works"]
OPTIONS = ["Rolled oats", "Barley", "Rye flour", "Winter wheat", "Spelt", "Seed for sowing", "Bran", "Malt"]
PROSE = (
    "The goods remain ours until they are paid for in full. Please check each sack on arrival and tell the "
    "driver of any damage, since we cannot take back what has been opened. One thing is worth knowing: flour "
    "keeps best in a cool room. Prices hold for 30 days from the date above."
)


def _add_fonts(pdf):
    for key, name in FACES.items():
        font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(f"/{name}"))
        font.Encoding = Name.WinAnsiEncoding
        pdf.pages[0].Resources.Font[f"/{key}"] = font


@cache
def _advances(font):
    """Each letter's width in ems, as PDFium measures it."""
    letters = bytes([*range(33, 127), 0x80, *range(0xC0, 0x100)]).decode("cp1252")
    with pypdfium2.PdfDocument(content_pdf(show(letters, 0, 400, 4, font), edit=_add_fonts)) as document:
        page = document[0].get_textpage()
        boxes = [page.get_charbox(at, loose=True) for at in range(len(letters))]
    widths = {letter: (box[2] - box[0]) / 4 for letter, box in zip(letters, boxes, strict=True)}
    return widths | {" ": widths["."]}


def width(text, font, size):
    return size * sum(_advances(font)[letter] for letter in text)


class Page:
    """A page in the making. Each block draws itself at `y`, moves that down, and notes its truth."""

    def __init__(self, seed):
        self.random = r = random.Random(seed)
        self.language = r.choice(list(LABELS))
        labels = list(zip(LABELS[self.language].split("|"), KINDS, strict=True))
        self.labels, self.sums = r.sample(labels[:-4], len(labels) - 4), labels[-4:]
        self.plain, self.bold = r.choice(["FB", "FB", "TU"])
        self.size = r.choice([8, 9, 10, 11])
        self.y, self.printed, self.entered = 60, [], []
        self.fields, self.ticks = {}, {}

    def pdf(self):
        pieces = self.printed + self.entered
        if self.random.random() < 0.3:
            self.random.shuffle(pieces)
        return content_pdf("0.5 w\n" + "".join(pieces), edit=_add_fonts)

    def text(self, words, x, y, font=None, size=None, align=0.0, is_value=False):
        """`align` is the share of the text that lies left of `x`. Return where it ends."""
        font, size = font or self.plain, size or self.size
        x -= align * width(words, font, size)
        (self.entered if is_value else self.printed).append(show(words, x, HEIGHT - y, size, font))
        return x + width(words, font, size)

    def line(self, x0, y0, x1, y1):
        self.printed.append(f"{x0} {HEIGHT - y0} m {x1} {HEIGHT - y1} l S\n")

    def frame(self, left, top, right, bottom):
        self.printed.append(f"{left} {HEIGHT - bottom} {right - left} {bottom - top} re S\n")

    def take(self, count, labels=None):
        """Return so many labels that the page has not used yet, with values, and note them as true."""
        labels = self.labels if labels is None else labels
        pairs = [(label, self.value(kind)) for label, kind in labels[:count]]
        del labels[:count]
        self.fields.update(pairs)
        return pairs

    def value(self, kind):
        r = self.random
        number, day, month = r.randrange(10_000, 999_999), r.randint(1, 28), r.randint(1, 12)
        sum_ = f"{number / 100:,.2f}"
        return r.choice(
            {
                "code": [f"{number}", f"INV-{number}", f"2031/{number % 1000:04}", f"K{number}-B"],
                "date": [f"{day:02}.{month:02}.2031", f"{month}/{day}/2031", f"{day} March 2031"],
                "name": NAMES,
                "town": TOWNS,
                "text": TEXTS,
                "phone": [f"+44 113 {number}", f"(555) 010-{number % 10_000:04}"],
                "mail": ["ada@example.org", "office@mill.example"],
                "money": [sum_, f"${sum_}", sum_.translate(str.maketrans(",.", ".,")) + " €"],
            }[kind]
        )

    def label_style(self):
        """Return a font and an ending. A label has at least one of bold type and a colon, as a rule."""
        colon = " :" if self.language == "fr" else ":"
        styles = [(self.bold, colon), (self.bold, ""), (self.plain, colon)] * 3 + [(self.plain, "")]
        return self.random.choice(styles)


def letterhead(page):
    page.text(page.random.choice(["Riverside Mill Ltd", "Mühle am Fluss GmbH"]), LEFT, page.y, page.bold, 16)
    for row, line in enumerate(["14 Weir Lane", "Otley LS21 3AB"], 1):
        page.text(line, LEFT, page.y + 6 + row * page.size * 1.25)
    page.y += 6 + 3 * page.size


def stacks(page):
    """One or two columns of labels with their values beside them, perhaps in a grid."""
    r, (font, colon) = page.random, page.label_style()
    pitch, rows, mode = (
        page.size * r.uniform(1.25, 2),
        r.randint(2, 4),
        r.choice(["tab", "run", "right", "ends"]),
    )
    is_ruled = mode == "tab" and pitch > 1.5 * page.size and r.random() < 0.6
    for x in r.choice([[LEFT], [320], [LEFT, 320]]):
        pairs = page.take(rows)
        stop = (
            x + max((width(key + colon, font, page.size) for key, _ in pairs), default=0) + r.uniform(10, 30)
        )
        for row, (key, value) in enumerate(pairs):
            y = page.y + row * pitch
            end = page.text(
                key + colon, *((stop - 10, y, font, None, 1) if mode == "right" else (x, y, font))
            )
            start = {"run": end + page.size * (0.3 if colon else 1), "ends": x + 235}.get(mode, stop)
            page.text(value, start, y, align=mode == "ends", is_value=True)
            for left, right in [(x - 4, stop - 4), (stop - 4, x + 240)] * is_ruled:
                page.frame(left, y - pitch * 0.7, right, y + pitch * 0.3)
    page.y += rows * pitch


def row_over_row(page):
    r, (font, colon) = page.random, page.label_style()
    pairs, align, is_ruled = page.take(r.randint(2, 4)), r.choice([0, 0, 0.5]), r.random() < 0.5
    step, pitch = (RIGHT - LEFT) / 4, page.size * (1.8 if is_ruled else r.uniform(1.2, 1.6))
    for column, (key, value) in enumerate(pairs):
        x = LEFT + (column + align) * step
        page.text(key + colon, x, page.y, font, page.size - r.choice([0, 1]) * (not column), align)
        page.text(value, x, page.y + pitch, align=align, is_value=True)
        for y in [page.y, page.y + pitch] * is_ruled:
            page.frame(
                LEFT + column * step - 4, y - pitch * 0.7, LEFT + (column + 1) * step - 4, y + pitch * 0.3
            )
    page.y += 2 * pitch


def addresses(page):
    r, pitch = page.random, page.size * page.random.uniform(1.15, 1.5)
    font, colon = r.choice([(page.bold, ":"), (page.bold, ""), (page.plain, ":")])
    for x, key in zip([LEFT, 320], PARTIES[page.language][: r.randint(1, 2)], strict=False):
        lines = [
            r.choice(NAMES),
            f"{r.randint(1, 99)} Quay Street",
            f"{r.randint(10000, 99999)} {r.choice(TOWNS)}",
        ]
        page.text(key + colon, x, page.y, font)
        for row, line in enumerate(lines, 1):
            page.text(line, x, page.y + 2 + row * pitch, is_value=True)
        page.fields[key] = " ".join(lines)
    page.y += 4 * pitch


def _entry_font(page):
    return page.random.choice(["C", "T" if page.plain == "F" else "F", page.plain])


def boxes(page):
    """A form's boxes, each with a small label in its corner. Some stay empty."""
    r, font, is_numbered = page.random, _entry_font(page), page.random.random() < 0.5
    height, count = r.uniform(24, 32), 0
    for _ in range(2):
        columns = r.randint(2, 3)
        for column in range(columns):
            left, right = (LEFT + (RIGHT - LEFT) * at / columns for at in (column, column + 1))
            page.frame(left, page.y, right, page.y + height)
            for key, value in page.take(1):
                count += 1
                page.text(f"{count}. {key}" if is_numbered else key, left + 3, page.y + 8, size=7)
                if r.random() < 0.2:
                    del page.fields[key]
                else:
                    page.text(value, left + r.uniform(3, 25), page.y + height - 5, font, 10, is_value=True)
        page.y += height


def blanks(page):
    """Lines to write on, drawn or typed, with their labels before them or under them."""
    r, font, colon = page.random, _entry_font(page), page.random.choice([":", ""])
    mode = r.choice(["drawn", "typed", "caption"])
    for _ in range(2):
        for x, (key, value) in zip([LEFT, 320], page.take(2), strict=False):
            if mode == "caption":
                start = page.text("", x, page.y)
                page.text(key, x, page.y + 10, size=7)
            else:
                start = page.text(key + colon, x, page.y) + 4
            if mode == "typed":
                page.text("_" * int((x + 240 - start) / width("_", page.plain, page.size)), start, page.y)
            else:
                page.line(start, page.y + 2, x + 240, page.y + 2)
            page.text(value, start + r.uniform(1, 12), page.y - r.uniform(0, 2), font, 10, is_value=True)
        page.y += 32 if mode == "caption" else r.uniform(18, 26)


def leaders(page):
    dot = page.random.choice([".", ". ", ".   "])
    for key, value in page.take(3):
        start = page.text(key, LEFT, page.y) + 3
        page.text(dot * int((380 - start) / width(dot, page.plain, page.size)), start, page.y)
        page.text(value, 390, page.y, is_value=True)
        page.y += page.size * 1.6


def check_boxes(page):
    r, side = page.random, page.size * 0.9
    is_row, is_label_first = r.random() < 0.6, r.random() < 0.3
    for at, label in enumerate(r.sample(OPTIONS, 3)):
        x, y = (LEFT + 150 * at, page.y) if is_row else (LEFT, page.y + at * page.size * 1.7)
        end = page.text(label, x if is_label_first else x + side + 5, y)
        left, top = end + 5 if is_label_first else x, y - side + 1
        page.frame(left, top, left + side, top + side)
        page.ticks[label] = r.random() < 0.4
        for y0, y1 in [(top + 1, top + side - 1), (top + side - 1, top + 1)] * page.ticks[label]:
            page.line(left + 1, y0, left + side - 1, y1)
    page.y += page.size * (1.7 if is_row else 5)


def items_and_totals(page):
    """A table, whose cells are no fields, and the totals under it, which are."""
    r, pitch, is_ruled = page.random, page.size * page.random.uniform(1.4, 2), page.random.random() < 0.5
    rows = [
        [item, str(r.randint(1, 40)), page.value("money"), page.value("money")]
        for item in r.sample(OPTIONS, 3)
    ]
    for at, row in enumerate([["Article", "Qty", "Price", "Sum"], *rows]):
        for cell, x in zip(row, [LEFT, 360, 460, RIGHT], strict=True):
            page.text(cell, x, page.y, page.plain if at else page.bold, align=x != LEFT)
        if is_ruled or not at:
            page.line(LEFT, page.y + pitch * 0.3, RIGHT, page.y + pitch * 0.3)
        page.y += pitch
    (font, colon), (x, align) = page.label_style(), r.choice([(360, 0), (460, 1)])
    for key, value in page.take(r.randint(2, 4), page.sums):
        page.text(key + colon, x, page.y, font, align=align)
        page.text(value, RIGHT, page.y, align=1, is_value=True)
        page.y += pitch


def prose(page):
    for line in textwrap.wrap(PROSE, int(1000 / page.size)):
        page.text(line, LEFT, page.y)
        page.y += page.size * 1.25


def make_page(seed):
    """Return an invoice for an even seed, and a form for an odd one."""
    page = Page(seed)
    r = page.random
    if seed % 2:
        blocks = r.sample([boxes, blanks, leaders, check_boxes, prose], 5)
    else:
        blocks = [*r.sample([stacks, row_over_row, addresses], 3), items_and_totals, prose]
    for block in [letterhead, *blocks]:
        if page.y < BOTTOM:
            block(page)
            page.y += r.uniform(16, 34)
    return page


if __name__ == "__main__":
    sys.stdout.buffer.write(make_page(int(sys.argv[1])).pdf())
