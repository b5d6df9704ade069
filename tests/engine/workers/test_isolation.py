import os
import shutil
import sys
import zlib
from pathlib import Path

import psutil
import pytest
from pikepdf import Name

from oatmill import OatmillError, extract, limits
from oatmill.engine.assembly import Assembly
from oatmill.engine.document import open_document
from oatmill.engine.workers import pool
from oatmill.local.deploy import load_template
from oatmill.options import Options
from tests.pdfs import PROSE, content_pdf, join_pdfs, scan_pdf, show, text_pdf, with_lost_pages
from tests.records import texts_of, words_of

THREE_PAGES = text_pdf([["one"], ["two"], ["three"]])
SABOTAGE = """
import ctypes, time
from oatmill.formats.pdf import content
judge = content.judge
def sabotaged(page, *rest):
    if page.number == 2:
        {}
    return judge(page, *rest)
content.judge = sabotaged
"""


@pytest.fixture
def sabotage(tmp_path, monkeypatch):
    """Makes new workers run a statement when they come to page 2."""

    def install(statement):
        (tmp_path / "sitecustomize.py").write_text(SABOTAGE.format(statement))
        monkeypatch.syspath_prepend(tmp_path)
        pool.dismiss()

    yield install
    pool.dismiss()


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("ctypes.string_at(0)", "crashed"),
        ("time.sleep(600)", "timeout"),
        ("bytearray(4 << 30)", "out_of_memory"),
    ],
)
def test_bad_page_costs_only_itself(sabotage, monkeypatch, statement, reason):
    sabotage(statement)
    if reason == "timeout":
        monkeypatch.setattr(limits, "NATIVE_PAGE_SECONDS", 5)
    result = extract(THREE_PAGES, exports="oats,metadata")
    assert (texts_of(result), result.status) == (["one", "three"], "partial")
    assert result.warnings == [f"Page 2: not read: {reason}."]


linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a worker's memory")
FUNCTION_MEGABYTES = str(load_template()["Globals"]["Function"]["MemorySize"])


@linux
@pytest.mark.parametrize(
    ("function", "megabytes", "warnings"),
    [
        (FUNCTION_MEGABYTES, 1650, ["Page 2: not read: out_of_memory."]),
        (FUNCTION_MEGABYTES, 1400, []),
        ("512", 400, ["Page 2: not read: out_of_memory."]),
        ("512", 200, []),
        ("", 1650, []),
    ],
)
def test_worker_leaves_room_for_the_rest_of_its_function(
    sabotage, monkeypatch, function, megabytes, warnings
):
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", function)
    sabotage(f"bytes({megabytes} << 20)")
    assert extract(THREE_PAGES, exports="oats").warnings == warnings


@linux
def test_tesseract_program_gets_only_the_memory_that_its_worker_leaves(tmp_path, monkeypatch, replace_module):
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", FUNCTION_MEGABYTES)
    replace_module("tesserocr", "import builtins\nbuiltins.held = bytes(500 << 20)\nraise ImportError")
    spy = tmp_path / "tesseract"
    spy.write_text(
        f'#!/bin/sh\ncase $1 in --*) ;; *) ulimit -d >> {tmp_path}/limits;; esac\nexec {shutil.which("tesseract")} "$@"\n'
    )
    spy.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert extract(scan_pdf(), exports="oats").status == "done"
    assert max(map(int, (tmp_path / "limits").read_text().split())) >> 10 < 1600 - 500
    assert psutil.Process(pool._idle[-1].process.pid).rlimit(psutil.RLIMIT_DATA)[0] == 1600 << 20


def test_worker_whose_folder_was_cleared_is_replaced():
    extract(THREE_PAGES)
    shutil.rmtree(pool._idle[-1].folder)
    extract(THREE_PAGES)
    assert pool._idle[-1].folder.is_dir()


def test_worker_whose_parent_is_gone_removes_its_folder():
    worker = pool.Worker()
    (worker.folder / "picture").touch()
    worker.process.communicate()
    assert not worker.folder.exists()


def test_worker_that_died_while_idle_is_replaced():
    extract(THREE_PAGES)
    for worker in pool._idle:
        worker.kill()
        worker.process.wait()
    assert texts_of(extract(THREE_PAGES)) == ["one", "two", "three"]


@pytest.mark.parametrize(
    ("action", "reason"),
    [("kill -SEGV $$", "ocr_failed"), ("exec sleep 600", "timeout"), ("kill -KILL $PPID", "crashed")],
)
def test_failing_tesseract_costs_only_its_page(tmp_path, monkeypatch, replace_module, action, reason):
    replace_module("tesserocr", "raise ImportError")
    fake = tmp_path / "tesseract"
    fake.write_text(
        f'#!/bin/sh\ncase $1 in --*) exec {shutil.which("tesseract")} "$1";; esac\necho $$ > {tmp_path}/pid\necho $1 > {tmp_path}/picture\n{action}\n'
    )
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    if reason == "timeout":
        monkeypatch.setattr(limits, "NATIVE_PAGE_SECONDS", 6)
        monkeypatch.setattr(limits, "OCR_PAGE_SECONDS", 0)
    result = extract(join_pdfs(scan_pdf(), text_pdf()), exports="oats")
    assert (texts_of(result), result.warnings) == (PROSE, [f"Page 1: not read: {reason}."])
    pid = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    picture = Path((tmp_path / "picture").read_text().strip())
    assert (picture.suffix, picture.exists()) == (".PPM", False)


@pytest.mark.parametrize(
    ("action", "reason"), [("os.abort()", "crashed"), ("time.sleep(600)", "timeout"), ("False", "ocr_failed")]
)
def test_tesseract_failing_in_process_costs_only_its_page(monkeypatch, replace_module, action, reason):
    library = f"""
import os, time
from unittest.mock import Mock
PyTessBaseAPI = lambda *_: Mock(Recognize=lambda _: {action})
"""
    replace_module("tesserocr", library)
    if reason == "timeout":
        monkeypatch.setattr(limits, "NATIVE_PAGE_SECONDS", 6)
        monkeypatch.setattr(limits, "OCR_PAGE_SECONDS", 0)
    result = extract(join_pdfs(scan_pdf(), text_pdf()), exports="oats")
    assert (texts_of(result), result.warnings) == (PROSE, [f"Page 1: not read: {reason}."])


def test_page_of_200_inches_is_read():
    pdf = content_pdf(show("Site plan", 2000, 7000, size=500), MediaBox=[0, 0, 14400, 14400])
    assert words_of(extract(pdf, force_ocr=True)) == "Site plan"


def test_image_of_400_megapixels_is_a_named_reason():
    def edit(pdf):
        keys = {"Subtype": Name.Image, "ColorSpace": Name.DeviceGray, "Filter": Name.FlateDecode}
        image = pdf.make_stream(
            zlib.compress(bytes(50_000_000), 1), Width=20_000, Height=20_000, BitsPerComponent=1, **keys
        )
        pdf.pages[0].add_resource(image, Name.XObject, Name.Big)

    result = extract(content_pdf("612 0 0 792 0 0 cm /Big Do", show("after"), edit=edit))
    assert (result.warnings, words_of(result)) == (["Page 1: not read: image_too_large."], "after")


def test_too_many_pages_are_refused():
    kids = b"3 0 R " * 10_001
    objects = [b"/Type/Catalog/Pages 2 0 R", b"/Type/Pages/Count 10001/Kids[%s]" % kids, b"/Type/Page"]
    body = b"".join(b"%d 0 obj<<%s>>endobj\n" % pair for pair in enumerate(objects, 1))
    with pytest.raises(OatmillError, match="10,001 pages") as caught:
        extract(b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>")
    assert caught.value.code == "too_many_pages"


def test_too_large_a_file_is_refused(tmp_path):
    with (tmp_path / "big.pdf").open("wb") as file:
        file.write(THREE_PAGES)
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(OatmillError) as caught:
        extract(tmp_path / "big.pdf")
    assert caught.value.code == "too_large"


def test_pages_that_cannot_be_loaded_cost_no_worker():
    extract(THREE_PAGES)
    workers = [worker.process.pid for worker in pool._idle]
    result = extract(with_lost_pages(20), exports="oats")
    assert (texts_of(result), result.warnings) == (["kept"], ["Pages 2-21: not read: damaged."])
    assert [worker.process.pid for worker in pool._idle] == workers


def test_internal_error_is_a_reason_and_a_warning_that_quotes_nothing(sabotage):
    sabotage("raise KeyError('two')")
    result = extract(THREE_PAGES)
    assert result.pages[1].reason == "internal_error"
    assert result.warnings[1].startswith("Page 2: its reader raised KeyError in sabotaged, line ")


DIES_IN_PROPERTIES = """
import ctypes
from oatmill.formats.pdf import properties
properties.add_properties = lambda *_: ctypes.string_at(0)
"""


def test_worker_that_dies_reading_metadata_leaves_a_warning(sabotage, tmp_path):
    sabotage("pass")
    (tmp_path / "sitecustomize.py").write_text(DIES_IN_PROPERTIES)
    result = extract(THREE_PAGES)
    assert (texts_of(result), result.metadata.info_success) == (["one", "two", "three"], False)
    assert result.warnings == ["The document's properties could not be read: crashed."]
    # The stack's steps read the metadata whatever the exports.
    (tmp_path / "a.pdf").write_bytes(THREE_PAGES)
    with open_document(tmp_path / "a.pdf", Options(), ["oats"]) as document:
        document.read_native()
    assert Assembly(document.info, document.pages, Options()).metadata.warnings == result.warnings
