import hashlib
import json

import pytest

from tests.docx import docx, paragraph, row, table
from tests.pdfs import join_pdfs, scan_pdf, text_pdf
from tests.stack.served import oatmill


def written(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def both_ways(state, tmp_path, *arguments):
    """Check that the two commands agree, and return their exit status and files."""
    direct = oatmill(state, "extract", *arguments, "--out", tmp_path / "direct")
    stack = oatmill(state, "submit", *arguments, "--out", tmp_path / "stack", "--local")
    assert "Traceback" not in stack.stderr
    assert stack.returncode == direct.returncode, stack.stderr
    assert written(tmp_path / "stack") == written(tmp_path / "direct")
    return stack.returncode, written(tmp_path / "stack")


def test_submit_writes_what_extract_writes(served, tmp_path):
    inputs = tmp_path / "in"
    inputs.mkdir()
    (inputs / "mixed é+%20.pdf").write_bytes(
        join_pdfs(text_pdf(pages=[["One"], ["Two"]]), scan_pdf(["Three"]))
    )
    (inputs / "empty.pdf").write_bytes(b"")
    arguments = ["--export", "oats,text,metadata", "--opt", "max_blocks=2"]
    status, files = both_ways(served.state, tmp_path, inputs, tmp_path / "absent.pdf", *arguments)
    assert status == 1
    assert {"mixed é+%20.pdf.oats.2.json", "empty.pdf.error.json", "absent.pdf.error.json"} <= files.keys()
    assert served.s3.list_objects_v2(Bucket=served.outputs["UploadBucket"], Prefix="submit/")["KeyCount"]


def test_tables_and_textract_s_shape_are_the_same_both_ways(served, tmp_path):
    (tmp_path / "two.docx").write_bytes(
        docx(table(row("Rye", "1")), paragraph("And"), table(row("Oats", "2")))
    )
    (tmp_path / "none.pdf").write_bytes(scan_pdf(["Customer: Anna Miller"]))
    arguments = [
        "--export",
        "csv,textract,markdown,chunks",
        "--opt",
        "table_format=html",
        "--opt",
        "min_tokens=9",
    ]
    _, files = both_ways(served.state, tmp_path, tmp_path / "two.docx", tmp_path / "none.pdf", *arguments)
    assert sorted(name for name in files if name.endswith(".csv")) == [
        "two.docx.table.1.csv",
        "two.docx.table.2.csv",
    ]
    assert b"Miller" in files["none.pdf.textract.json"]


def test_real_samples_give_the_same_bytes(served, tmp_path, shared_data):
    samples = shared_data / "samples"
    _, files = both_ways(served.state, tmp_path, samples, "--export", "oats,text,metadata")
    assert {name.partition(".pdf")[0] for name in files} == {path.stem for path in samples.glob("*.pdf")}


def test_submit_starts_a_stack_when_none_is_running(tmp_path):
    (tmp_path / "a.pdf").write_bytes(text_pdf(pages=[["Alone"]]))
    status, files = both_ways(tmp_path / "state", tmp_path, tmp_path / "a.pdf")
    assert (status, list(files)) == (0, ["a.pdf.oats.json"])
    assert not (tmp_path / "state").exists()


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ([], "--local"),
        (["--local", "--stack", "name"], "Choose one"),
        (["--local", "--opt", "password=sesame"], "Passwords secret"),
    ],
)
def test_bad_usage_is_explained(tmp_path, arguments, hint):
    result = oatmill(tmp_path, "submit", tmp_path / "a.pdf", *arguments)
    assert result.returncode == 2
    assert hint in result.stderr


def test_tagged_file_is_found_again_by_its_name_and_its_hash(served, tmp_path):
    (tmp_path / "Tagged é.pdf").write_bytes(pdf := text_pdf([["A tagged page"]]))
    arguments = ("submit", tmp_path / "Tagged é.pdf", "--out", tmp_path, "--local", "--tag")
    assert oatmill(served.state, *arguments, "Client=Müller=1").returncode == 0
    assert "NAME=VALUE" in oatmill(served.state, *arguments, "client").stderr
    (upload,) = served.call("GET", "/uploads?filename=tagged%20%C3%A9.pdf").json()["data"]["uploads"]
    assert upload["tags"] == {"client": "Müller=1"}
    for subject in ("Tagged é.pdf", hashlib.sha256(pdf).hexdigest()):
        assert json.loads(oatmill(served.state, "status", subject, "--local").stdout)["keys"] == [
            upload["key"]
        ]
