"""What a folder run takes, and what it says of the rest."""

import boto3
import pytest
from moto import mock_aws

from oatmill import extract, extract_many
from oatmill.library.choice import Choice
from oatmill.library.sources import find_sources
from tests.pdfs import text_pdf
from tests.pictures import coded, printed

TAKEN = ["a.pdf", "photo.JPG", "scan.pdf.jpg", "small.jpg"]
ACCOUNT = "Passed over 7 files: 2 .jpg (Oatmill's own thumbnails), 2 .txt, 1 .gif, 1 .searchable.pdf (Oatmill's own), 1 without a type."


@pytest.fixture(scope="module")
def files():
    small = coded(printed().convert("RGB"), "JPEG", quality=70)
    return {
        "a.pdf": text_pdf(),
        "a.pdf.searchable.pdf": text_pdf(),
        "stdin.jpg": extract(text_pdf(), exports="thumbnail").export("thumbnail")[".jpg"],
        "unmarked.pdf.jpg": small,
        "small.jpg": small,
        "photo.JPG": small,
        "scan.pdf.jpg": coded(printed(dpi=300).convert("RGB"), "JPEG"),
        **dict.fromkeys(["a.txt", "b.TXT", "c.gif", "README", ".hidden"], b"x"),
    }


@pytest.fixture
def folder(files, tmp_path):
    (tmp_path / "in").mkdir()
    for name, data in files.items():
        (tmp_path / "in" / name).write_bytes(data)
    return tmp_path / "in"


def test_folder_gives_its_pictures_but_not_our_exports(folder, caplog):
    assert [result.to_dict()["name"] for result in extract_many(folder, use_ocr=False)] == TAKEN
    assert caplog.messages == [ACCOUNT]


def test_prefix_is_read_like_a_folder(files):
    with mock_aws():
        s3, choice = boto3.client("s3"), Choice()
        s3.create_bucket(Bucket="papers")
        for name, data in {"": b"", **files}.items():
            s3.put_object(Bucket="papers", Key=f"in/{name}", Body=data)
        assert [source.name for source in find_sources(["s3://papers/in/"], choice=choice)] == TAKEN
    assert choice.account() == ACCOUNT


def test_command_line_says_what_it_passed_over(folder, run_oatmill):
    done = run_oatmill("extract", folder, "--out", "out", "--opt", "use_ocr=false")
    assert (done.returncode, done.stderr.splitlines()) == (0, [ACCOUNT])


def test_export_that_is_named_is_read(folder):
    assert "miller" in next(extract_many(folder / "a.pdf.searchable.pdf")).text()
