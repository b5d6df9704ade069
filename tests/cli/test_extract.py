import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from oatmill import __version__
from oatmill.export import EXPORTS
from oatmill.options import Options
from tests.docx import docx, paragraph, row, table
from tests.pdfs import PROSE, join_pdfs, scan_pdf, text_pdf


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_writes_the_record_here_and_says_nothing(run_oatmill, tmp_path):
    (tmp_path / "a b.pdf").write_bytes(text_pdf())
    done = run_oatmill("extract", "a b.pdf")
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", "")
    record = json.loads((tmp_path / "a b.pdf.oats.json").read_bytes())
    assert [block["text"] for block in record["blocks"]] == PROSE


def test_bad_file_gets_an_error_file_and_the_others_go_on(run_oatmill, tmp_path):
    (tmp_path / "bad.pdf").write_bytes(b"")
    (tmp_path / "good.pdf").write_bytes(text_pdf())
    done = run_oatmill("extract", "bad.pdf", "good.pdf", "--out", "out")
    files = files_in(tmp_path / "out")
    assert (done.returncode, sorted(files)) == (1, ["bad.pdf.error.json", "good.pdf.oats.json"])
    error = json.loads(files["bad.pdf.error.json"])
    assert (list(error), error["code"]) == (["code", "message", "remedy"], "empty_file")
    assert f"bad.pdf: empty_file: {error['message']} {error['remedy']}" in done.stderr


def test_bad_option_is_bad_usage(run_oatmill):
    done = run_oatmill("extract", "any.pdf", "-o", "use_orc=false")
    assert (done.returncode, "Did you mean 'use_ocr'" in done.stderr) == (2, True)


def test_jobs_do_not_change_the_bytes(run_oatmill, tmp_path):
    (tmp_path / "in").mkdir()
    long = text_pdf([[f"Page {number}", *PROSE] for number in range(120)])
    (tmp_path / "in/long.pdf").write_bytes(join_pdfs(long, scan_pdf(), scan_pdf(PROSE[:2])))
    (tmp_path / "in/short.PDF").write_bytes(text_pdf())
    for jobs in (1, 3):
        done = run_oatmill("extract", "in", "--out", jobs, "--jobs", jobs, "--export", "oats,text,metadata")
        assert done.returncode == 0
    assert len(files_in(tmp_path / "1")) == 6
    assert files_in(tmp_path / "1") == files_in(tmp_path / "3")


def test_second_run_leaves_no_stale_part_or_error(run_oatmill, tmp_path):
    (tmp_path / "a.pdf").write_bytes(text_pdf(password="oat"))
    run_oatmill("extract", "a.pdf", "--out", "out")
    run_oatmill("extract", "a.pdf", "--out", "out", "-o", "password=oat", "-o", "max_blocks=2")
    assert sorted(files_in(tmp_path / "out")) == ["a.pdf.oats.2.json", "a.pdf.oats.json"]
    run_oatmill("extract", "a.pdf", "--out", "out", "-o", "password=oat")
    assert list(files_in(tmp_path / "out")) == ["a.pdf.oats.json"]


def test_standard_input_to_standard_output(run_oatmill, tmp_path):
    done = run_oatmill("extract", "-", "--out", "-", "--export", "text", stdin=text_pdf([["Piped"]]))
    assert (done.returncode, done.stdout, done.stderr, files_in(tmp_path)) == (0, b"Piped\n", "", {})


def test_skip_existing_reads_only_what_is_missing(run_oatmill, tmp_path):
    for name in ("a", "b"):
        (tmp_path / f"{name}.pdf").write_bytes(text_pdf([[name]]))
    (tmp_path / "a.pdf.txt").write_text("from before")
    assert run_oatmill("extract", ".", "--export", "text", "--skip-existing").returncode == 0
    assert [(tmp_path / f"{name}.pdf.txt").read_text() for name in "ab"] == ["from before", "b\n"]


def with_tables(count):
    return docx(paragraph("Stock"), *(table(row("Oats", str(n))) + paragraph("And") for n in range(count)))


def test_second_run_leaves_no_stale_table(run_oatmill, tmp_path):
    for count in (3, 1, 0):
        (tmp_path / "a.docx").write_bytes(with_tables(count))
        assert run_oatmill("extract", "a.docx", "--out", "out", "-e", "csv").returncode == 0
        assert files_in(tmp_path / "out") == {
            f"a.docx.table.{n + 1}.csv": b"Oats,%d\n" % n for n in range(count)
        }


def test_skip_existing_tells_no_tables_from_tables_that_were_never_written(run_oatmill, tmp_path):
    for name, count in (("a", 0), ("b", 1)):
        (tmp_path / f"{name}.docx").write_bytes(with_tables(count))
        (tmp_path / f"{name}.docx.txt").write_text("from before")
    assert run_oatmill("extract", ".", "--export", "text,csv", "--skip-existing").returncode == 0
    assert (tmp_path / "a.docx.txt").read_text() == "from before"
    assert [path.name for path in tmp_path.glob("*.csv")] == ["b.docx.table.1.csv"]


def test_tables_on_standard_output_have_a_blank_line_between(run_oatmill):
    done = run_oatmill("extract", "-", "--out", "-", "-e", "csv", stdin=with_tables(2))
    assert done.stdout == b"Oats,0\n\nOats,1\n"


def test_password_from_the_environment(run_oatmill):
    pdf = text_pdf([["Unlocked"]], password="oat")
    done = run_oatmill("extract", "-", "--out", "-", "-e", "text", stdin=pdf, OATMILL_PASSWORD="oat")
    assert done.stdout == b"Unlocked\n"


def test_help_lists_every_option_and_export(run_oatmill):
    text = run_oatmill("extract", "--help").stdout.decode()
    assert [name for name in (*Options.model_fields, *EXPORTS) if f"\n    {name} " not in text] == []
    assert run_oatmill("--version").stdout.decode() == f"oatmill {__version__}\n"


def test_terminal_gets_a_prompt_a_bar_and_a_summary(tmp_path):
    (tmp_path / "a.pdf").write_bytes(text_pdf([PROSE, PROSE], password="millstone"))
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "oatmill", "extract", "a.pdf", "--ask-password"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, start_new_session=True, **streams):
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while piece := os.read(screen, 4096):
                shown += piece
                if b"Password" in piece:
                    os.write(screen, b"millstone\n")
    os.close(screen)
    assert (b"1/1" in shown, b"millstone" in shown) == (True, False)
    assert b"Read 1 of 1 file: 2 pages, 0 by OCR" in shown


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


# Each notes that OCR has begun, and then never ends.
ENDLESS_PROGRAM = '#!/bin/sh\ncase $1 in --*) exec {} "$1";; esac\ntouch begun-$$\nexec sleep 600\n'
ENDLESS_LIBRARY = """
import os, time
from unittest.mock import Mock
PyTessBaseAPI = lambda *_: Mock(Recognize=lambda _: (open(f"begun-{os.getpid()}", "w"), time.sleep(600)))
"""


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("tesserocr", ["raise ImportError", ENDLESS_LIBRARY], ids=["program", "in process"])
def test_ctrl_c_leaves_no_file_and_no_process(tmp_path, jobs, tesserocr):
    (tmp_path / "tmp").mkdir()
    (tmp_path / "tesserocr.py").write_text(tesserocr)
    (tmp_path / "tesseract").write_text(ENDLESS_PROGRAM.format(shutil.which("tesseract")))
    (tmp_path / "tesseract").chmod(0o755)
    programs = os.pathsep.join([str(tmp_path), os.environ["PATH"]])
    search_path = os.pathsep.join([str(tmp_path), *sys.path])
    (tmp_path / "a.pdf").write_bytes(join_pdfs(*[scan_pdf()] * 20))
    command = [sys.executable, "-m", "oatmill", "extract", "a.pdf", "--out", "out", "--jobs", str(jobs)]
    with psutil.Popen(
        command,
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path / "tmp"), "PYTHONPATH": search_path, "PATH": programs},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while len(list(tmp_path.glob("begun-*"))) < jobs:
            assert process.poll() is None
            time.sleep(0.05)
        started = process.children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert (b"Traceback" in process.communicate()[1], process.returncode) == (False, 130)
    deadline = time.monotonic() + 60
    while any(map(is_running, started)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert (list((tmp_path / "out").iterdir()), list((tmp_path / "tmp").iterdir())) == ([], [])


@pytest.mark.parametrize("command", [("extract", "-e", "text,oats"), ("submit", "--local")])
def test_standard_output_is_refused_where_it_cannot_serve(run_oatmill, tmp_path, command):
    done = run_oatmill(*command, "a.pdf", "--out", "-")
    assert (done.returncode, "--out" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])
