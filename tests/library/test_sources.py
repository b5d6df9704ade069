import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, islice
from typing import NamedTuple

import boto3
import pytest
from moto import mock_aws

from oatmill.library import web
from oatmill.library.extraction import Failure, extract, extract_many
from oatmill.library.sources import find_sources
from tests.pdfs import text_pdf


def pdf_saying(words):
    return text_pdf([[words]])


def said(outcomes):
    return [outcome.code if isinstance(outcome, Failure) else outcome.text().strip() for outcome in outcomes]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "inner").mkdir()
    files = {
        "a.pdf": "first",
        "c.PDF": "last",
        "inner/a.pdf": "inner",
        ".hidden.pdf": "x",
        "~$lock.docx": "x",
        "notes.txt": "x",
    }
    for name, words in files.items():
        (tmp_path / name).write_bytes(pdf_saying(words))
    (tmp_path / "b.pdf").touch()
    return tmp_path


@pytest.mark.parametrize("jobs", [1, 3])
def test_failure_is_yielded_in_its_place_and_the_rest_go_on(folder, jobs):
    assert said(extract_many(folder, jobs=jobs)) == ["first", "empty_file", "last"]


def test_subfolders_only_when_asked(folder):
    assert said(extract_many([folder], recursive=True))[-1] == "inner"


def test_selector_and_error_callback(folder):
    class Row(NamedTuple):
        source: str
        words: int

    failures = []
    rows = extract_many(
        folder, select=lambda r: Row(r.source, r.metadata.text_words), on_error=failures.append
    )
    assert list(rows) == [Row(str(folder / "a.pdf"), 1), Row(str(folder / "c.PDF"), 1)]
    assert [(failure.source, failure.code) for failure in failures] == [(str(folder / "b.pdf"), "empty_file")]


@pytest.mark.parametrize("jobs", [1, 2])
def test_sources_are_taken_as_needed(jobs):
    endless = (pdf_saying(f"number {n}") for n in count())
    assert said(islice(extract_many(endless, jobs=jobs), 2)) == ["number 0", "number 1"]


def test_folder_without_documents_is_a_failure(tmp_path):
    (failure,) = extract_many(tmp_path)
    assert (failure.code, "recursive" in failure.remedy) == ("source_missing", True)


def test_equal_names_are_told_apart_whatever_their_order():
    paths = ["x/report.pdf", "y/Report.PDF", "z/other.pdf", "x/report.pdf"]
    names = {source.uri: source.name for source in find_sources(paths)}
    assert (len({name.lower() for name in names.values()}), names["z/other.pdf"]) == (3, "other.pdf")
    assert names == {source.uri: source.name for source in find_sources(paths[::-1])}


@pytest.fixture
def server(monkeypatch):
    """A web server on loopback. Each path's first step says how it behaves."""
    monkeypatch.setattr(web, "FIRST_PAUSE_SECONDS", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    requests, body = [], pdf_saying("from the web")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            way = self.path.split("/")[1]
            if way == "slow":
                time.sleep(1)
                return
            statuses = {"flaky": 503 if len(requests) < 3 else 200, "expired": 403, "moved": 302}
            self.send_response(statuses.get(way, 200))
            self.send_header("Location", "/ok/there.pdf")
            self.send_header("Content-Length", {"huge": 2 << 30, "cut": len(body) + 9}.get(way, len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.02,)).start()
        yield f"http://127.0.0.1:{httpd.server_port}", requests
        httpd.shutdown()


@pytest.mark.parametrize(
    ("query", "kept"),
    [
        ("sv=2022-11-02&sp=r&se=2030-01-01T00%3A00Z&sr=b&sig=a%2Bb%3D", ""),
        ("versionId=7&X-Amz-Credential=AKIA%2F1&X-Amz-Expires=60&X-Amz-Signature=ab", "?versionId=7"),
        ("id=4&sp=1", "?id=4&sp=1"),
    ],
)
def test_signature_is_sent_and_not_kept(server, query, kept):
    base, requests = server
    result = extract(f"{base}/ok/mon reçu.pdf?{query}")
    assert (said([result]), result.source) == (["from the web"], f"{base}/ok/mon reçu.pdf{kept}")
    assert requests == [f"/ok/mon%20re%C3%A7u.pdf?{query}"]


@pytest.mark.parametrize(
    ("way", "outcome", "tries"),
    [
        ("flaky", "from the web", 3),
        ("moved", "from the web", 2),
        ("expired", "source_missing", 1),
        ("cut", "source_missing", 4),
        ("huge", "too_large", 1),
        ("slow", "timeout", 4),
    ],
)
def test_only_passing_faults_are_retried(server, monkeypatch, way, outcome, tries):
    base, requests = server
    monkeypatch.setattr(web, "SILENCE_SECONDS", 0.3 if way == "slow" else 30)
    outcomes = list(extract_many(f"{base}/{way}/a.pdf?sig=hush"))
    assert (said(outcomes), len(requests)) == ([outcome], tries)
    assert "hush" not in repr(outcomes)


def test_name_from_an_address_stays_in_its_folder(server):
    (source,) = find_sources([f"{server[0]}/ok/..%2F..%2Fa%20b.pdf"])
    assert source.name == ".._.._a b.pdf"


@mock_aws
def test_s3_keys_and_prefixes():
    s3 = boto3.client("s3")
    s3.create_bucket(Bucket="papers")
    for key in ("in/a b+.pdf", "in/../up.pdf", "in/deep/c.pdf", "in/", "input.pdf"):
        s3.put_object(Bucket="papers", Key=key, Body=pdf_saying(key))
    assert said([extract("s3://papers/in/a b+.pdf")]) == ["in/a b+.pdf"]
    assert said(
        extract_many(["s3://papers/in", "s3://papers/inp", "s3://papers/none.pdf", "s3://absent/a"])
    ) == [
        "in/a b+.pdf",
        "input.pdf",
        "source_missing",
        "source_missing",
    ]
    names = [source.name for source in find_sources(["s3://papers/in/"], recursive=True)]
    assert names == ["document/up.pdf", "a b+.pdf", "deep/c.pdf"]
