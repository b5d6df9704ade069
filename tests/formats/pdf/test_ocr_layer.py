from contextlib import closing
from io import BytesIO

import pikepdf
import pytest

from oatmill import extract
from oatmill.engine.document import open_document
from oatmill.formats.pdf.file import PdfFile
from oatmill.formats.pdf.ocr_layer import layer_check
from oatmill.options import Options
from tests.pdfs import MISREAD, PROSE, layered_pdf
from tests.records import words_of

TEXT = " ".join(PROSE)
INVISIBLE, UNDER, OVER = "{picture} 3 Tr {text}", "{text} {picture}", "{picture} {text}"


def outcome(result):
    return result.pages[0].method, result.pages[0].reason, words_of(result), result.warnings


def checked_pages(pdf, tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf)
    with open_document(tmp_path / "a.pdf", Options(), ["oats"]) as document:
        return [task.number for task in document.read_native() if task.follows is None]


@pytest.mark.parametrize(("draw", "times"), [(INVISIBLE, 1), (UNDER, 6)], ids=["invisible", "long, under"])
def test_poor_layer_is_read_again_and_a_good_one_stays(draw, times):
    poor, good = (
        extract(layered_pdf(layer * times, lines=PROSE * times, draw=draw)) for layer in (MISREAD, PROSE)
    )
    assert outcome(poor) == ("ocr", "poor_text_layer", " ".join(PROSE * times), [])
    assert outcome(good) == ("native", "hidden_text_layer", " ".join(PROSE * times), [])
    assert good.metadata.unread_picture_pages == []


def test_text_that_shows_on_a_picture_is_no_layer(tmp_path):
    assert checked_pages(layered_pdf(MISREAD, draw=OVER), tmp_path) == []


@pytest.mark.parametrize("in_form", [False, True])
@pytest.mark.parametrize(
    ("draw", "is_layer"),
    [
        ("{text} {picture}", True),
        ("{picture} {text}", False),
        ("{text} q 1 0 0 0.3 0 554 cm {picture} Q", True),
        ("{text} q 1 0 0 0.3 0 0 cm {picture} Q", False),
        ("3 Tr {text} q 1 0 0 0.3 0 0 cm {picture} Q", False),
    ],
)
def test_text_is_a_layer_only_where_the_picture_lies(draw, is_layer, in_form, tmp_path):
    with pikepdf.open(BytesIO(layered_pdf(MISREAD, draw=draw))) as pdf:
        if in_form:
            pdf.add_blank_page().add_overlay(pdf.pages[0])
        pdf.save(tmp_path / "scan.pdf")
    with closing(PdfFile(tmp_path / "scan.pdf")) as file, file.page(file.page_count) as page:
        assert bool(layer_check(page)) == is_layer


def test_layer_stays_without_a_word_if_ocr_cannot_check_it(monkeypatch):
    pdf, kept = layered_pdf(PROSE), ("native", "hidden_text_layer", TEXT, [])
    assert outcome(extract(pdf, use_ocr=False)) == outcome(extract(pdf, ocr_language="xyz")) == kept
    monkeypatch.setenv("PATH", "")
    assert outcome(extract(pdf)) == kept


def test_good_layer_in_another_language_stays():
    lines = [
        "Die Brücke über den Mühlbach bleibt für größere Fahrzeuge gesperrt.",
        "Fußgänger müssen während der Prüfung südlich über die Straße gehen.",
        "Também a direção não está à mão: são três estações até à ponte.",
    ]
    assert outcome(extract(layered_pdf(lines, lines=lines)))[::3] == ("native", [])


def test_long_book_is_checked_on_a_few_pages_and_on_any_that_looks_odd(tmp_path):
    odd = [line.replace("l ", "1 ").replace("er ", "e1 ") for line in PROSE]
    pdf = layered_pdf(*[PROSE] * 16, odd, PROSE, odd, *[PROSE] * 6)
    assert checked_pages(pdf, tmp_path) == [1, 6, 11, 17, 19, 21]
