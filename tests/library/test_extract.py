import io
import multiprocessing
import pickle
import subprocess
import sys
import unicodedata
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from oatmill import OatmillError, extract
from oatmill.export import EXPORTS
from tests.pdfs import PROSE, join_pdfs, scan_pdf, text_pdf
from tests.records import texts_of, words_of


def failure(source, **options):
    with pytest.raises(OatmillError) as caught:
        extract(source, **options)
    assert caught.value.remedy
    return caught.value


def test_path_bytes_and_file_give_the_same(tmp_path):
    path = tmp_path / "résumé #1.bin"
    path.write_bytes(pdf := text_pdf())
    just_written = io.BytesIO()
    just_written.write(pdf)
    with path.open("rb") as file:
        results = [extract(source) for source in (path, str(path), pdf, file, just_written)]
    assert [texts_of(result) for result in results] == [PROSE] * 5
    assert results[0].source == str(path)


def test_pages_say_how_they_were_read():
    result = extract(join_pdfs(text_pdf([["Native"]]), scan_pdf(["Only a picture of words"]), text_pdf([[]])))
    assert [(page.number, page.method, page.text) for page in result.pages] == [
        (1, "native", "Native"),
        (2, "ocr", "Only a picture of words"),
        (3, "blank", ""),
    ]
    assert result.text() == "Native\n\fOnly a picture of words\n\f"
    assert (result.metadata.ocr_pages, result.metadata.text_words, result.status) == ([2], 6, "done")


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "empty_file"),
        (b"<!DOCTYPE html><p>Sign in to get your %PDF-file", "unsupported_type"),
        (b"GIF89a", "unsupported_type"),
        (b"%PDF-1.7\nnothing more", "corrupt"),
    ],
)
def test_bad_file_has_its_own_code(data, code):
    assert failure(data).code == code


def test_file_that_changed_is_read_afresh(tmp_path):
    path = tmp_path / "a.pdf"
    path.write_bytes(text_pdf([["old"]]))
    assert failure(path, pages="2").code == "invalid_option"
    path.write_bytes(text_pdf([["new"], ["pages"]]))
    assert texts_of(extract(path)) == ["new", "pages"]


def test_missing_file(tmp_path):
    assert failure(tmp_path / "absent.pdf").code == "source_missing"


def test_passwords():
    pdf = text_pdf(password="clé")
    assert failure(pdf).code == "password_required"
    assert failure(pdf, password="other").code == "wrong_password"
    assert texts_of(extract(pdf, password=unicodedata.normalize("NFD", "clé"))) == PROSE


def test_needless_password_does_no_harm():
    assert texts_of(extract(text_pdf(password=""), password="other")) == PROSE


def test_missing_tesseract_fails_only_documents_that_need_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert texts_of(extract(text_pdf())) == PROSE
    error = failure(scan_pdf())
    assert (error.code, "Tesseract" in error.message) == ("ocr_unavailable", True)


def test_one_missing_language_of_two_is_named():
    error = failure(scan_pdf(), ocr_language="eng+zzz")
    assert (error.code, "'zzz'" in error.message) == ("ocr_unavailable", True)


def test_without_ocr_a_scan_is_skipped_and_says_so():
    result = extract(scan_pdf(), use_ocr=False)
    assert (result.pages[0].method, result.text()) == ("skipped", "")
    assert result.warnings == ["Page 1: it needs OCR, which use_ocr turns off."]


def test_chosen_pages_keep_their_numbers():
    result = extract(text_pdf([["one"], ["two"], ["three"]]), pages="2-9")
    assert [(page.number, page.text) for page in result.pages] == [(2, "two"), (3, "three")]
    assert [report.method for report in result.metadata.page_reports] == ["skipped", "native", "native"]
    assert failure(text_pdf(), pages="2").code == "invalid_option"


def test_max_words_stops_at_the_end_of_a_page_and_spares_later_scans(monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = extract(join_pdfs(text_pdf([["one two"], ["three four five"]]), scan_pdf()), max_words=3)
    assert (words_of(result), result.status) == ("one two three four five", "done")
    assert result.metadata.page_reports[2].reason == "max_words"


def test_export_that_was_not_read_for_is_refused():
    with pytest.raises(OatmillError, match="'exports'"):
        extract(text_pdf(), exports="oats").text()


def test_threads_get_their_own_documents():
    pdfs = [text_pdf([[f"document {number} page {page}"] for page in range(20)]) for number in range(24)]
    with ThreadPoolExecutor(6) as threads:
        texts = list(threads.map(lambda pdf: texts_of(extract(pdf)), pdfs))
    assert texts == [[f"document {number} page {page}" for page in range(20)] for number in range(24)]


@pytest.mark.parametrize(
    ("language", "advice"),
    [
        ("Yoruba", "install tesseract-ocr-yor)"),
        ("germen", "Did you mean 'deu'"),
        ("xyzzy", "xyzzy.traineddata"),
        ("script/Thaana", "script/Thaana.traineddata"),
    ],
)
def test_only_a_package_that_exists_is_advised(language, advice):
    remedy = failure(scan_pdf(), ocr_language=language).remedy
    assert (advice in remedy, "apt-get" in remedy) == (True, language == "Yoruba")


def test_result_comes_back_from_a_process_pool_whole():
    pdf, exports = join_pdfs(text_pdf(), scan_pdf()), list(EXPORTS)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        result = pool.submit(extract, pdf, exports=exports).result()
        error = pool.submit(extract, b"").exception()
    here = extract(pdf, exports=exports)
    assert [name for name in exports if result.export(name) != here.export(name)] == []
    assert (result.source, result.pages) == (here.source, pickle.loads(pickle.dumps(here.pages)))
    assert error.as_dict() == failure(b"").as_dict()


def test_pickle_has_no_password():
    assert b"millstone" not in pickle.dumps(extract(text_pdf(), password="millstone"))


@pytest.mark.parametrize("source", ["open('a.pdf', 'rb')", "'a.pdf', exports='searchable'"])
def test_full_temporary_folder_is_a_named_failure(tmp_path, source):
    (tmp_path / "a.pdf").write_bytes(text_pdf() + b" " * 100_000)
    script = f"""
import oatmill, resource
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
try:
    oatmill.extract({source})
except oatmill.OatmillError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-B", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout.startswith("The temporary folder is full."), done.stderr) == (True, "")
