"""Whole documents, as PDF content, that use many of layout's rules together."""

import textwrap

from tests.layout.tables.drawn import STOCK, across, grid, lines, rows, shade, text
from tests.layout.typeset import prose


def paragraph(words, x, y, letters=95):
    return lines(textwrap.wrap(words, letters), x, y)


def footnote(mark, words, y):
    return text(mark, 72, y - 2, size=6) + text(words, 78, y, size=8)


def article():
    """A title over two columns, a sentence that runs from one into the other, and footnotes."""
    wrapped = textwrap.wrap(prose("Grinding", 5), 46)
    return [
        text("Oats on the River Road", 180, 90, "B", 22)
        + text("1 The harvest", 72, 140, "B", 13)
        + paragraph(prose("Reaping"), 72, 162, 46)
        + text("2 The mill", 72, 270, "B", 13)
        + lines(wrapped[:6], 72, 292)
        + footnote("1", "The ledger is kept in the parish archive.", 700)
        + footnote("2", "Weights are given in stone.", 712)
        + lines(wrapped[6:], 320, 140)
        + text("2.1 The stones", 320, 230, "B", 11)
        + paragraph(prose("Dressing", 4), 320, 250, 46)
    ]


def lists():
    """Nested bullets, an item that wraps, numbered steps and a word broken at a line's end."""
    items = [(72, "Oats"), (92, "Rolled"), (92, "Steel cut"), (72, "Barley")]
    return [
        text("Stores and duties", 72, 90, "B", 18)
        + lines(["The store holds the grains that are listed below, and the clerk makes a weekly inspec-",
                 "tion of each bin. No inspection may be put off for more than a day:"], 72, 120)
        + "".join(text("•", x, 156 + 14 * at) + text(item, x + 14, 156 + 14 * at) for at, (x, item) in enumerate(items))
        + text("Each morning", 72, 240, "B", 13)
        + text("1.", 72, 262) + text("Open the sluice.", 90, 262)
        + text("2.", 72, 276) + paragraph(prose("Check that", 2), 90, 276, 90)
        + text("3.", 72, 316) + text("Sweep the floor.", 90, 316)
        + paragraph(prose("Afterwards", 2), 72, 344)
    ]  # fmt: skip


def running_heads():
    """Three pages with a running head, a running foot and their numbers, none of which is text."""
    return [
        text("Annual report of the Oat Millers", 72, 40, "I", 8)
        + text(title, 72, 110, "B", 14)
        + paragraph(prose(f"In {title.lower()}"), 72, 134)
        + text("Printed for members", 72, 760, size=8)
        + text(f"Page {number} of 3", 490, 760, size=8)
        for number, title in enumerate(["Spring", "Summer", "Autumn"], 1)
    ]


def ruled_tables():
    """A grid with a shaded header and a wrapped cell, and a table whose header spans columns."""
    stock = [*STOCK, ["Millstone, dressed\non both faces", "each", "2"]]
    yields = [
        ["Field", "2023", "2024"],
        ["North", "41.5", "44.0"],
        ["South", "38.2", "36.9"],
        ["River", "52.0", "55.3"],
    ]
    return [
        paragraph(prose("Before", 2), 72, 80)
        + text("Table 1: Stock in hand", 72, 132)
        + shade(72, 140, 420, 160)
        + grid([72, 220, 320, 420], [140, 160, 180, 200, 220, 252])
        + rows(stock, [72, 220, 320], 154, head="B")
        + paragraph(prose("Between", 2), 72, 290)
        + text("Table 2: Yield by field", 72, 342)
        + across([350, 390, 450], 72, 360) + across([370], 220, 360)
        + text("Tonnes", 268, 364, "B")
        + rows(yields, [72, 220, 320], 384, head="B")
        + text("Source: the mill's ledger.", 72, 466, size=8)
    ]  # fmt: skip


def invoice():
    """Two addresses side by side, which are no table, above a table without rulings."""
    items = [
        ["Description", "Sacks", "Price", "Amount"],
        ["Rolled oats", "12", "8.50", "102.00"],
        ["Pinhead oatmeal", "4", "9.25", "37.00"],
        ["Oat bran", "10", "6.00", "60.00"],
        ["Total", "26", "", "199.00"],
    ]
    return [
        text("Invoice 2041", 72, 90, "B", 20)
        + lines(["River Road Mill", "Low Ford", "Easterby"], 72, 130)
        + lines(["Hill Bakery", "Market Row", "Westerby"], 340, 130)
        + rows(items, [68, 250, 340, 430], 220, 16, head="B")
        + paragraph(
            "Payment is due within thirty days. Empty sacks are taken back at the next delivery.", 72, 330
        )
    ]


DOCUMENTS = [article, lists, running_heads, ruled_tables, invoice]
