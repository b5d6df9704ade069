"""Invoices, bank statements and financial statements with known tables. A seed decides each page.

They vary in font, size, spacing, rulings, shading, language, number format and drawing order.
"""

import io
import random
from dataclasses import dataclass, field
from itertools import pairwise

from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT = 595, 842
FONTS = [("Helvetica", "Helvetica-Bold"), ("Times-Roman", "Times-Bold"), ("Courier", "Courier-Bold")]
RULINGS = ["none", "header", "frame", "rows", "grid", "columns", "bar", "stripes", "underlines", "typed"]
# Each language has the headers of an invoice and of a statement, the labels of totals, and some words.
LANGUAGES = [
    (
        "No.|Description|Qty|Unit price|VAT|Amount",
        "Date|Details|Paid out|Paid in|Balance",
        "Subtotal|Sales tax|Total due",
        "oak panel brass hinge roof felt service delivery monthly rent cable support licence repair paper",
    ),
    (
        "Pos.|Bezeichnung|Menge|Preis je Stück|MwSt.|Betrag",
        "Datum|Vorgang|Soll|Haben|Saldo",
        "Summe netto|Umsatzsteuer|Gesamtbetrag",
        "eiche platte messing scharnier wartung lieferung miete kabel beratung lizenz papier schraube",
    ),
    (
        "Réf.|Désignation|Qté|Prix unitaire|TVA|Montant HT",
        "Date|Libellé|Débit|Crédit|Solde",
        "Total HT|Montant TVA|Net à payer",
        "chêne panneau laiton charnière entretien livraison loyer câble conseil licence papier réparation",
    ),
]
# The marks for thousands and for cents, and where the currency stands.
NUMBER_FORMATS = [(",.", "{}"), (",.", "${}"), (".,", "{} €"), (".,", "{}"), (" ,", "{}"), ("'.", "CHF {}")]


@dataclass
class Row:
    cells: list[str]
    more: list[str] = field(default_factory=list)  # further lines of its description
    is_total: bool = False
    blank_before: bool = False


@dataclass
class Ledger:
    """A table as it is drawn. Its columns right of `described` hold figures."""

    header: list[str]
    rows: list[Row]
    described: int
    group: str = ""


class Page:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.kind = ("invoice", "bank", "financial")[seed % 3]
        self.font, self.bold = rng.choices(FONTS, [5, 3, 1])[0]
        self.size = rng.choice([7, 8] if self.font == "Courier" else [7.5, 8, 9, 10])
        self.pitch = self.size * rng.choice([1.25, 1.4, 1.7, 2.1, 2.8])
        self.rulings = rng.choice(RULINGS)
        self.invoice, self.bank, self.totals, words = (part.split("|") for part in rng.choice(LANGUAGES))
        self.words = words[0].split()
        self.marks, self.currency = rng.choice(NUMBER_FORMATS)
        self.left, self.right = rng.choice([30, 50, 70]), WIDTH - rng.choice([30, 50])
        self.figures = rng.choices(["right", "centre", "left"], [6, 1, 1])[0]
        self.unit = rng.choice(["", "", " pcs", ".00"])
        self.has_sidebar = self.font != "Courier" and self.size < 9 and rng.random() < 0.3
        self.left += 110 * self.has_sidebar
        self.texts, self.lines, self.shades, self.ledgers, self.prose = [], [], [], [], []
        self.y = 50
        self._letterhead()
        for _ in range(rng.choice([1, 1, 2])):
            if self.y < HEIGHT / 2:
                self._paragraph()
                self._draw(getattr(self, f"_{self.kind}")())
        self._paragraph()
        if self.has_sidebar:
            for y in range(130, int(self.y), 9):
                self.y = y
                self._put(self._phrase(3, 3).lower(), self.left - 125, size=6.5)

    def pdf(self):
        output = io.BytesIO()
        canvas = Canvas(output, (WIDTH, HEIGHT), invariant=True)
        canvas.setFillGray(0.88)
        for left, top, right, bottom in self.shades:
            canvas.rect(left, HEIGHT - bottom, right - left, bottom - top, stroke=0, fill=1)
        canvas.setFillGray(0)
        canvas.setLineWidth(0.5)
        for x0, y0, x1, y1 in self.lines:
            canvas.line(x0, HEIGHT - y0, x1, HEIGHT - y1)
        by_row, by_column, at_random = lambda t: t[1::-1], lambda t: t, lambda t: self.rng.random()
        for x, y, text, font, size in sorted(self.texts, key=self.rng.choice([by_row, by_column, at_random])):
            canvas.setFont(font, size)
            canvas.drawString(x, HEIGHT - y, text)
        canvas.save()
        return output.getvalue()

    def _phrase(self, low, high):
        return " ".join(self.rng.sample(self.words, self.rng.randint(low, high))).capitalize()

    def _money(self):
        figure = f"{10 ** self.rng.uniform(0.3, 4.3):,.2f}"
        return self.currency.format(figure.translate(str.maketrans(",.", self.marks)))

    def _more(self):
        lines = [self._phrase(2, 3) for _ in range(self.rng.choice([0, 0, 1, 2]))]
        return [self.rng.choice([line, line.lower()]) for line in lines]

    def _invoice(self):
        rng, wraps = self.rng, self.rng.random() < 0.5
        kept = [at for at in range(6) if at not in (0, 4) or rng.random() < 0.5]
        rows = []
        for number in range(1, rng.choice([2, 3, 4, 7])):
            cells = [
                str(number),
                self._phrase(1, 3),
                f"{rng.randint(1, 40)}{self.unit}",
                self._money(),
                "19%",
                self._money(),
            ]
            rows.append(Row([cells[at] for at in kept], self._more() if wraps else []))
        for at, label in enumerate(self.totals):
            rows.append(
                Row([*[""] * (len(kept) - 2), label, self._money()], is_total=True, blank_before=not at)
            )
        return Ledger([self.invoice[at] for at in kept], rows, kept.index(1))

    def _bank(self):
        rng, rows, wraps = self.rng, [], self.rng.random() < 0.6
        date = rng.choice(["{:02}/03/2031", "{:02}.03.", "{} Mar", "03/{:02}"])
        for day in sorted(rng.sample(range(1, 29), rng.randint(3, 8))):
            moved = rng.sample([self._money(), ""], 2)
            cells = [
                date.format(day),
                self._phrase(1, 3),
                *moved,
                self._money() if rng.random() < 0.8 else "",
            ]
            rows.append(Row(cells, self._more() if wraps else []))
        return Ledger(self.bank, rows, 1)

    def _financial(self):
        rng, rows, count = self.rng, [], self.rng.randint(2, 4)

        def figures(sign=""):
            forms = rng.choices(["{:,}", "({:,})", "—"], [6, 2, 1], k=count)
            return [sign + form.format(int(10 ** rng.uniform(1, 5.5))) for form in forms]

        for section in range(rng.randint(1, 3)):
            if rng.random() < 0.7:
                rows.append(
                    Row([self._phrase(1, 3) + rng.choice([":", ""]), *[""] * count], blank_before=section > 0)
                )
            for at in range(rng.randint(2, 3)):
                rows.append(Row([self._phrase(1, 4), *figures("" if at or section else "$ ")]))
        rows.append(Row([self._phrase(2, 2), *figures("$ ")]))
        years = [str(2031 - at) for at in range(count)]
        return Ledger(["", *years], rows, 0, rng.choice(["", "Year ended 30 June"]))

    def _width(self, text, font=None):
        return stringWidth(text, font or self.bold, self.size)

    def _put(self, text, x, font=None, size=None):
        if text:
            self.texts.append((x, self.y, text, font or self.font, size or self.size))

    def _letterhead(self):
        self._put(self._phrase(2, 2), self.left, self.bold, 16)
        for label, value in (("Ref:", "A-7731"), ("Date:", "08/05/2031"), ("IBAN:", "XX12 3456 7890")):
            self.y += 1.4 * self.size
            self._put(self._phrase(2, 3), self.left)
            self._put(label, 380)
            self._put(value, 430)

    def _paragraph(self):
        self.y += self.rng.choice([1.5, 3]) * self.size
        text = self._phrase(5, 5)
        while self._width(text) < 0.8 * (self.right - self.left):
            text += " " + self.rng.choice(self.words)
        for line in (text, self._phrase(4, 6).lower() + "."):
            self.y += 1.2 * self.size
            self._put(line, self.left)
            self.prose.append(line)
        self.y += self.rng.choice([1, 2]) * self.size

    def _edges(self, ledger):
        """Each column is as wide as its text and some padding, and the description takes the rest."""
        table = [ledger.header, *(row.cells for row in ledger.rows)]
        widths = [max(map(self._width, column)) + self.size for column in zip(*table, strict=True)]
        widths[ledger.described] = max(
            [widths[ledger.described], *(self._width(m) + self.size for r in ledger.rows for m in r.more)]
        )
        spare = max(self.right - self.left - sum(widths), 0)
        padding = spare * self.rng.choice([0.1, 0.4, 0.8]) / len(widths)
        widths = [width + padding for width in widths]
        widths[ledger.described] += spare - padding * len(widths)
        return [self.left + sum(widths[:at]) for at in range(len(widths) + 1)]

    def _cells(self, cells, xs, described, font, centred=False):
        pad = self.size / 2
        for at, text in enumerate(cells):
            if at <= described:
                self._put(text, xs[at] + pad, font)
            elif centred or self.figures == "centre":
                self._put(text, (xs[at] + xs[at + 1] - self._width(text, font)) / 2, font)
            elif self.figures == "left":
                self._put(text, xs[at] + pad, font)
            else:
                if text.startswith("$ "):
                    self._put("$", xs[at] + pad, font)
                    text = text[2:]
                self._put(text, xs[at + 1] - pad - self._width(text.rstrip(")"), font), font)

    def _rule(self, y, xs):
        if self.rulings == "typed":
            self.y += self.size
            self._put("-" * int((xs[-1] - xs[0]) / self._width("-", self.font)), xs[0])
        else:
            self.lines.append((xs[0], y, xs[-1], y))

    def _draw(self, ledger):
        self.ledgers.append(ledger)
        xs, style, rng = self._edges(ledger), self.rulings, self.rng
        drop = self.pitch / 2 - 0.3 * self.size  # from a baseline to the ruling under it
        font = rng.choice([self.bold, self.bold, self.font])
        top = self.y + drop
        if ledger.group:
            self.y += self.pitch
            self._put(ledger.group, (xs[1] + xs[-1] - self._width(ledger.group, font)) / 2, font)
            self.lines.append((xs[1], self.y + drop, xs[-1], self.y + drop))
        header_top = self.y + drop
        self.y += self.pitch
        is_centred, levels = rng.random() < 0.3, [ledger.header]
        if rng.random() < 0.4 and any(" " in text for text in ledger.header):
            levels = list(zip(*(text.rpartition(" ")[::2] for text in ledger.header), strict=True))
        for at, level in enumerate(levels):
            self.y += at * 1.15 * self.size
            self._cells(level, xs, ledger.described, font, is_centred)
        if style == "bar":
            self.shades.append((xs[0], top, xs[-1], self.y + drop))
        elif style == "underlines":
            self.lines += [(a + 2, self.y + drop, b - 2, self.y + drop) for a, b in pairwise(xs)]
        elif style not in ("none", "stripes"):
            self._rule(self.y + drop, xs)
        items = [row for row in ledger.rows if not row.is_total]
        for at, row in enumerate(items):
            start = self.y + drop
            self._row(row, xs, ledger.described)
            if style == "stripes" and at % 2 == 0:
                self.shades.append((xs[0], start, xs[-1], self.y + drop))
            elif style in ("rows", "grid") or (row is items[-1] and style in ("frame", "columns", "typed")):
                self._rule(self.y + drop, xs)
        if style in ("frame", "grid", "columns"):
            self._rule(top, xs)
        if style in ("grid", "columns"):
            self.lines += [(x, top if x in (*xs[:2], xs[-1]) else header_top, x, self.y + drop) for x in xs]
        for row in ledger.rows[len(items) :]:
            self._row(row, xs, ledger.described)

    def _row(self, row, xs, described):
        self.y += self.pitch + row.blank_before * self.size
        self._cells(row.cells, xs, described, self.font)
        for line in row.more:
            self.y += 1.2 * self.size
            self._put(line, xs[described] + self.size / 2)
