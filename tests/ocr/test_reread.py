import time

import pytest
from PIL import Image

from oatmill.errors import Unreadable
from oatmill.model import Reason
from oatmill.ocr import tesseract
from oatmill.ocr.interface import OcrLine, Output
from oatmill.ocr.merge import merge_lines
from oatmill.ocr.recognize import Recognizer
from tests.ocr.pages import page_of, read, write
from tests.pdfs import PROSE
from tests.records import blocks_of, words_of

LINE = "Payment is due on Friday"


def test_faded_line_is_read_in_its_place():
    page = page_of([*PROSE[:2], "", *PROSE[2:]])
    write(page, [LINE], (90, 116), grey=215)
    result = read(page)
    assert (words_of(result), result.warnings) == (" ".join([*PROSE[:2], LINE, *PROSE[2:]]), [])


@pytest.mark.parametrize("degrees", [90, 270])
def test_sideways_line_is_read_and_boxed(degrees):
    page, strip = page_of(PROSE), Image.new("L", (420, 50), 255)
    write(strip, [LINE], (20, 5))
    page.paste(strip.rotate(degrees, expand=True), (5, 0))
    result = read(page, blocks="line")
    (box,) = (block["box"] for block in blocks_of(result) if block["text"] == LINE)
    assert (box["x"], box["width"], box["height"]) == pytest.approx((14, 27, 905), abs=15)
    assert result.warnings == []


def test_clean_page_is_read_once(monkeypatch):
    calls, run = [], tesseract.run
    monkeypatch.setattr(tesseract, "run", lambda *args, **more: calls.append(1) or run(*args, **more))
    result = Recognizer("eng", time.monotonic() + 60).recognize(page_of(PROSE), 200)
    assert (result.text.split(), len(calls)) == (" ".join(PROSE).split(), 1)


def line(*words, baseline=20):
    """Each word is its text, where it begins and its confidence. A letter is ten pixels wide."""
    placed = [(text, (x, baseline - 20, x + 10 * len(text), baseline), sure) for text, x, sure in words]
    return OcrLine(placed, 25, baseline, False)


@pytest.mark.parametrize(
    ("second", "merged"),
    [
        (line(("Total", 0, 0.9)), ["Total due"]),
        (line(("Tota1", 0, 0.5)), ["Tctal due"]),
        (line(("To", 0, 0.9)), ["Tctal due"]),
        (line(("To", 0, 0.9), ("tal", 20, 0.9)), ["To tal due"]),
        (line(("today", 100, 0.6)), ["Tctal due today"]),
        (line(("ee", 100, 0.6)), ["Tctal due"]),
        (line(("12", 100, 0.9)), ["Tctal due 12"]),
        (line(("Thanks", 0, 0.9), baseline=60), ["Tctal due", "Thanks"]),
        (line(("Invoice", 0, 0.9), baseline=-20), ["Invoice", "Tctal due"]),
    ],
    ids=["surer", "less sure", "partial", "parted", "new", "dirt", "short", "below", "above"],
)
def test_surer_words_are_kept(second, merged):
    lines = merge_lines([line(("Tctal", 0, 0.6), ("due", 60, 0.95))], [second])
    assert [" ".join(text for text, _, _ in line.words) for line in lines] == merged


def test_first_reading_stands_if_time_runs_out_in_the_second(monkeypatch):
    def run(grey, languages, dpi, deadline, one_block=False):
        if one_block:
            raise Unreadable(Reason.OCR_TIMEOUT)
        return Output([line(("Total", 900, 0.95), baseline=400)])

    monkeypatch.setattr(tesseract, "run", run)
    result = Recognizer("eng", time.monotonic() + 60).recognize(page_of([LINE]), 200)
    assert (result.text, len(result.unread)) == ("Total", 1)
