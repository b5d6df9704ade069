"""The uploads of a soak, and how each should end."""

from dataclasses import dataclass

from tests.docx import docx, paragraph
from tests.pdfs import join_pdfs, scan_pdf, text_pdf

ODD_KEYS = (
    "in box/a report {}.pdf",
    "a+b {}+.pdf",
    "100%25 or 5% {}.pdf",
    "été/größe 日本 {}.pdf",
    "../up/../{}.pdf",
    "/two//slashes/{}",
    "what?is#this&{}=.pdf",
    None,  # 1,024 bytes
)
# Of each hundred uploads, these are all scans, so that they have to wait for OCR.
SCAN_BURST = range(20, 30)


@dataclass(frozen=True)
class Upload:
    key: str
    body: bytes
    kind: str
    text: str | None = None  # which its text export must hold
    error: str | None = None  # or the code that it must fail with; with neither, it gets no receipt


def mix(count, random):
    uploads = []
    for number in range(count):
        key, roll = key_for(number, random), random.random()
        earlier = [upload for upload in uploads if upload.text]
        if number % 100 in SCAN_BURST:
            uploads.append(scan(key, number))
        elif roll < 0.02:
            uploads.append(Upload(f"folder {number}/", b"", "folder marker"))
        elif roll < 0.14:
            error, body = random.choice(bad_files(number))
            uploads.append(Upload(key, body, "bad file", error=error))
        elif roll < 0.36 and earlier:
            # Mostly of a file that is still in flight.
            twin = random.choice(earlier[-3:] if roll < 0.3 else earlier)
            uploads.append(Upload(key, twin.body, "duplicate", twin.text))
        elif roll < 0.4 and earlier:
            text = f"Replacement {number}"
            uploads.append(Upload(random.choice(earlier[-10:]).key, text_pdf([[text]]), "overwrite", text))
        elif roll < 0.44:
            uploads.append(scan(key, number))
        elif roll < 0.52:
            uploads.append(Upload(key, docx(paragraph(f"Memo {number}")), "DOCX", f"Memo {number}"))
        else:
            pages = [[f"Ledger {number} page {page}"] for page in range(random.randint(1, 12))]
            uploads.append(Upload(key, text_pdf(pages), "native", pages[-1][0]))
    return uploads


def scan(key, number):
    body = join_pdfs(text_pdf([[f"Cover {number}"]]), scan_pdf(["Barley and oats"]))
    return Upload(key, body, "scan", "Barley and oats")


def key_for(number, random):
    if random.random() < 0.6:
        return f"inbox/{number}.pdf"
    form = random.choice(ODD_KEYS)
    return form.format(number) if form else f"{number:04}" + "é" * 510


def bad_files(number):
    return [
        ("empty_file", b""),
        ("unsupported_type", f"<html>Page {number} not found</html>".encode()),
        ("corrupt", f"%PDF-1.7\nand nothing of use {number}".encode()),
        ("password_required", text_pdf([[f"Locked {number}"]], password="sesame")),
    ]
