"""Error rate and CPU time of OCR on real scans, as they are and turned, beside plain Tesseract."""

import io
import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from itertools import cycle
from pathlib import Path

import pypdfium2
from PIL import Image

import oatmill
from tests.benchmarks.measure import cpu_of, row
from tests.corpus.scoring import DATA, TOOLS

PLAIN_DPI, TURNED_DPI = 216, 300
# Clockwise; each scan gets the next of these.
TURNS, SKEWS = (90, 180, 270), (5, -5, 2.5, -1.5, 3.7, -4)


def rows():
    scans = sorted(DATA.glob("scans/*.pdf"))
    texts = {name: {} for name in ("ours", "plain", "turned", "skewed")}
    cpu, warned = {"ours": 0.0, "plain": 0.0}, set()
    for scan, turn, skew in zip(scans, cycle(TURNS), cycle(SKEWS)):
        language = "fra" if scan.name.startswith("fr_") else "eng"
        for name, read in (("ours", partial(ours, warned=warned)), ("plain", plain)):
            cpu[name] += cpu_of(lambda: texts[name].update({scan.name: read(scan, language)}))  # noqa: B023
        texts["turned"][scan.name] = ours(turned(scan, turn), language)
        texts["skewed"][scan.name] = ours(turned(scan, skew), language)
    rates = {name: error_rate(found) for name, found in texts.items()}
    yield row(
        "OCR error rate", rates["ours"], "{:.2%}", at_most=0.0172, peers=f"Tesseract {rates['plain']:.2%}"
    )
    for name, how in (("turned", "by quarters"), ("skewed", "by up to 5°")):
        yield row(f"OCR error rate, {name} {how}", rates[name], "{:.2%}", at_most=rates["ours"] + 0.01)
    each = f"Tesseract takes {cpu['plain'] / len(scans):.2f} s a page"
    yield row("OCR, CPU over plain Tesseract", cpu["ours"] / cpu["plain"], "{:.2f}×", at_most=0.7, peers=each)
    yield row("OCR, scans that warn", len(warned), "{}", at_most=2)


def ours(source, language, warned=None):
    result = oatmill.extract(source, exports="text", ocr_language=language)
    if result.warnings and warned is not None:
        warned.add(source)
    return result.text()


def plain(scan, language):
    picture = io.BytesIO()
    render(scan, PLAIN_DPI).convert("RGB").save(picture, "PPM")
    command = ["tesseract", "stdin", "stdout", "-l", language]
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}
    return subprocess.run(
        command, input=picture.getvalue(), capture_output=True, env=one_thread, check=True
    ).stdout.decode()


def turned(scan, degrees):
    page, output = render(scan, TURNED_DPI).convert("L"), io.BytesIO()
    page = page.rotate(-degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    page.save(output, "PDF", resolution=TURNED_DPI, quality=90)
    return output.getvalue()


def render(scan, dpi):
    document = pypdfium2.PdfDocument(scan)
    picture = document[0].render(scale=dpi / 72).to_pil().copy()
    document.close()
    return picture


def error_rate(texts):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, f"{name}.txt").write_text(text, encoding="utf-8")
        command = [sys.executable, TOOLS / "score_ocr.py", DATA / "scans", folder]
        return json.loads(subprocess.check_output(command))["error_rate"]
