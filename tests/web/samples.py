"""The documents that the page is tried with. All names in them are invented."""

from tests.pdfs import PROSE, content_pdf, show, show_lines

ITEMS = [
    ("Item", "Sacks", "Price", "Amount"),
    ("Rolled oats, 25 kg", "40", "18.50", "740.00"),
    ("Rye flour, 25 kg", "12", "21.00", "252.00"),
    ("Spelt flakes, 10 kg", "8", "16.25", "130.00"),
    ("Returned pallets", "3", "-9.00", "-27.00"),
]
# The second paragraph starts at the foot of the left column, and ends at the top of the right one.
OPENING = [f"Oats were weighed on day {day} of the harvest and" for day in range(10, 29)] + ["then stored."]
CROSSING = [f"barley was dried on day {day} of the harvest and" for day in range(30, 39)] + ["then sold."]
CLOSING = [f"Quinoa was milled on day {day} of the harvest and" for day in range(40, 58)] + ["then sent."]


def ruled_table(rows, top=520, edges=(72, 280, 360, 450, 540), height=22):
    bottom = top - height * len(rows)
    rules = [f"{edges[0]} {y} m {edges[-1]} {y} l S" for y in range(top, bottom - 1, -height)]
    rules += [f"{x} {top} m {x} {bottom} l S" for x in edges]
    # Column by column, as some programs draw them.
    texts = [
        show(row[column], x + 6, top - height * at - 15, 11, "F" if at else "B")
        for column, x in enumerate(edges[:-1])
        for at, row in enumerate(rows)
    ]
    return f" q 0.5 w {' '.join(rules)} Q {''.join(texts)}"


def check_box(label, x, y, is_checked):
    cross = f"{x} {y} m {x + 10} {y + 10} l S {x} {y + 10} m {x + 10} {y} l S" * is_checked
    return f" q 0.8 w {x} {y} 10 10 re S {cross} Q {show(label, x + 16, y + 1, 11)}"


def invoice(number="LM-2031-0417"):
    facts = {
        "Invoice number:": number,
        "Invoice date:": "3 May 2031",
        "Customer:": "Tansy Lane Bakery",
        "Total due:": "EUR 1,095.00",
    }
    lines = [
        show(label, 72, 660 - 20 * at, 11, "B") + show(value, 175, 660 - 20 * at, 11)
        for at, (label, value) in enumerate(facts.items())
    ]
    return content_pdf(
        show("Invoice from Larkspur Mill", 72, 710, 24, "B")
        + "".join(lines)
        + check_box("Delivered", 72, 555, True)
        + check_box("Paid", 200, 555, False)
        + ruled_table(ITEMS)
        + show("Please pay within thirty days, and quote the invoice number.", 72, 375, 11)
    )


def two_columns():
    def column(x, first, second):
        return show_lines(first, x, 720, 11) + show_lines(second, x, 706 - 14.3 * len(first), 11)

    left = column(54, OPENING, [CROSSING[0].capitalize(), *CROSSING[1:5]])
    return content_pdf(left + column(320, CROSSING[5:], CLOSING))


def numbered_pages(count, word="Sack"):
    """The lines of each page, of which the last names it."""
    return [[*PROSE[:2], f"{word} {number}x."] for number in range(1, count + 1)]
