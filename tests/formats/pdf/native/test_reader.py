"""The compiled reader. `make sanitize` runs these, and the other tests of PDFs, under ASan and UBSan."""

import io
import random
import re
import subprocess
import sys
from itertools import pairwise

import pikepdf
import pytest

from oatmill import OatmillError, extract
from tests.fonts import mapped_pdf
from tests.pdfs import PROSE, content_pdf, save, show, show_lines

SHAPES = (
    "72 500 m 300 500 l S 72 400 200 60 re S 0.8 g 72 300 200 40 re 72 250 200 40 re f 0 g "
    "320 400 m 340 450 360 450 380 400 c S 400 400 4 4 re f"
)
SAMPLES = [
    content_pdf(
        show_lines(PROSE) + SHAPES + show("Total", 80, 420, font="B") + show("Total", 80.3, 420, font="B")
    ),
    content_pdf(
        "/H1 <</MCID 0>> BDC " + show("Oats", y=750, size=20) + " EMC"
        " BT /F 12 Tf 72 600 Td (We coun-) Tj 0 -14 Td (ted 750) Tj /F 7 Tf 5 Ts (1) Tj ET"
        " BT /C 10 Tf 0 1 -1 0 40 300 Tm (Up the margin) Tj ET"
        " BT /F 10 Tf 72 200 Td (mil) Tj 4 Tc (lo) Tj 0 Tc (ats) Tj ET",
        CropBox=[30, 100, 110, 780],
        Rotate=90,
    ),
    mapped_pdf(["םיקש 250 שי (ןסחמב).", "仓库里有燕麦。", "caf\u00b4e 𝒜\x01b"]),
]
ODD_NUMBERS = [b"0", b"-1", b"0.00001", b"99999", b"-2147483648", b"3" + b"0" * 38 + b".0", b"-7.5"]


def mutated(pdf, seed):
    """Other numbers, repeated operators and stray bytes in the content and in the font's map."""
    chance = random.Random(seed)
    document = pikepdf.open(io.BytesIO(pdf))
    for stream in [item for item in document.objects if isinstance(item, pikepdf.Stream)]:
        pieces = re.split(rb"(\s+)", stream.read_bytes())
        for _ in range(chance.randint(1, 8)):
            at = chance.randrange(len(pieces))
            if re.fullmatch(rb"-?[\d.]+", pieces[at]):
                pieces[at] = chance.choice(ODD_NUMBERS)
            elif re.fullmatch(rb"<[0-9a-f]{4}>", pieces[at]):
                pieces[at] = b"<%04x>" % chance.choice([0, 2, 0xD800, 0xDC00, 0xFFFE, 0xFFFF, 0x5D0, 0x20])
            elif chance.random() < 0.7:
                pieces[at] += b"".join(pieces[at : at + 40]) * chance.randint(1, 3)
            else:
                pieces[at] += chance.randbytes(2)
        stream.write(b"".join(pieces))
    return save(document)


@pytest.mark.parametrize("sample", range(len(SAMPLES)))
def test_mutated_pages_never_crash_the_reader(sample):
    read = 0
    for seed in range(120):
        try:
            result = extract(mutated(SAMPLES[sample], seed), use_ocr=False)
        except OatmillError as error:
            assert error.code == "corrupt", seed  # noqa: PT017
            continue
        (page,) = result.pages
        assert page.method != "unread" or page.reason == "damaged", (seed, page.reason)
        (record,) = result.records()
        assert all(0 <= side <= 1000 for block in record["blocks"] for side in block["box"].values()), seed
        read += bool(result.text())
    assert read > 60


@pytest.mark.parametrize(
    ("stored", "places"),
    [("שלום.", [4, 3, 2, 1, 0]), ("םולש.", [1, 2, 3, 4, 0]), (".םולש", [0, 1, 2, 3, 4])],
)
def test_a_right_to_left_word_is_spelt_from_the_right(stored, places, tmp_path):
    from oatmill.formats.pdf.file import PdfFile
    from oatmill.formats.pdf.words import read_words

    # PDFium has its own idea of the order, so the page draws plain letters and is told what they are.
    steps = [0, *(600 - 600 * (b - a) for a, b in pairwise(places))]
    drawn = " ".join(f"{step} ({letter})" for step, letter in zip(steps, "abcde", strict=True))
    (tmp_path / "a.pdf").write_bytes(content_pdf(f"BT /C 10 Tf 100 600 Td [{drawn}] TJ ET"))
    file = PdfFile(tmp_path / "a.pdf")
    with file.page(1) as page:
        assert page.text == "abcde"
        page.text = stored
        assert [word.text for word in read_words(page)[0].words] == ["שלום."]
    file.close()


def test_a_heap_of_overprinted_copies_is_read_once():
    heap = "".join(
        show("Paid", 72 + copy % 7 / 10, 700 - copy % 5 / 10) + show(f"n{copy}", 200, 600 - copy)
        for copy in range(40)
    )
    assert extract(content_pdf(heap), use_ocr=False).text().count("Paid") == 1


def test_only_workers_load_the_reader(tmp_path):
    (tmp_path / "a.pdf").write_bytes(SAMPLES[0])
    program = (
        "import sys, oatmill; assert 'miller' in oatmill.extract(sys.argv[1]).markdown();"
        "print([name for name in sys.modules if 'pdfium' in name or name.endswith('.native')])"
    )
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path / "a.pdf"], text=True) == "[]\n"
