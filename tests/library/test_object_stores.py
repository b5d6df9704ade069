"""`az://` on Azurite, and `gs://` on a mock of Google's XML API. Both are on loopback."""

import base64
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest
from azure.storage.blob import BlobServiceClient

from oatmill import OatmillError, extract, extract_many
from oatmill.library.sources import find_sources
from tests.library.test_sources import pdf_saying, said

KEYS = ["in/a b+é #1%20.pdf", "in/deep/c.pdf", "in/notes.txt", "input.pdf"]
ACCOUNT_KEY = base64.b64encode(b"a key for this test").decode()


@pytest.fixture(scope="module")
def azurite(tmp_path_factory):
    installed = Path(__file__).parents[2] / ".tools/node_modules/.bin"
    if not (program := shutil.which("azurite-blob") or shutil.which("azurite-blob", path=installed)):
        pytest.skip("Azurite is not installed; scripts/need-test-tools.sh installs it")
    flags = "--blobHost 127.0.0.1 --blobPort 0 --inMemoryPersistence --disableTelemetry --skipApiVersionCheck --silent"
    with subprocess.Popen(
        [program, *flags.split()],
        cwd=tmp_path_factory.mktemp("azurite"),
        env={"PATH": str(Path(shutil.which("node")).parent), "AZURITE_ACCOUNTS": f"mill:{ACCOUNT_KEY}"},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            url = next(
                found[0] for line in process.stdout if (found := re.search(r"http://127[\d.:]+", line))
            )
            connection = f"DefaultEndpointsProtocol=http;AccountName=mill;AccountKey={ACCOUNT_KEY};BlobEndpoint={url}/mill;"
            container = BlobServiceClient.from_connection_string(connection).create_container("papers")
            for key in KEYS:
                container.upload_blob(key, pdf_saying(key))
            yield connection
        finally:
            process.kill()


class Google(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        bucket, _, key = unquote(address.path)[1:].partition("/")
        is_there = bucket == "papers" and key in ("", *KEYS)
        body = pdf_saying(key) if key else self.listing(**dict(parse_qsl(address.query)))
        self.send_response(200 if is_there else 404)
        for name, value in {
            "Content-Length": len(body),
            "ETag": "1",
            "Last-Modified": self.date_time_string(),
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def listing(self, prefix="", delimiter="\0", **_):
        entry = "<Contents><Key>{}</Key><Size>1</Size><LastModified>2026-01-01T00:00:00Z</LastModified></Contents>"
        keys = [key for key in KEYS if key.startswith(prefix) and delimiter not in key[len(prefix) :]]
        return f"<ListBucketResult>{''.join(map(entry.format, keys))}</ListBucketResult>".encode()


@pytest.fixture(scope="module")
def google():
    with ThreadingHTTPServer(("127.0.0.1", 0), Google) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(params=["az", "gs"])
def root(request, monkeypatch):
    variable, fixture = {
        "az": ("AZURE_STORAGE_CONNECTION_STRING", "azurite"),
        "gs": ("STORAGE_EMULATOR_HOST", "google"),
    }[request.param]
    monkeypatch.setenv(variable, request.getfixturevalue(fixture))
    return f"{request.param}://papers"


def test_keys_and_prefixes_are_read_as_in_s3(root):
    assert said([extract(f"{root}/{KEYS[0]}")]) == [KEYS[0]]
    outcomes = extract_many([f"{root}/in", f"{root}/inp", root, f"{root}/none.pdf", f"{root}-absent/a"])
    assert said(outcomes) == [KEYS[0], "input.pdf", "input.pdf", "source_missing", "source_missing"]
    sources = find_sources([f"{root}/in/"], recursive=True)
    assert [source.uri for source in sources] == [f"{root}/{key}" for key in KEYS[:2]]


def test_azure_s_own_variables_serve_too(azurite, monkeypatch):
    monkeypatch.setenv("AZURE_STORAGE_ACCOUNT_NAME", "mill")
    monkeypatch.setenv("AZURE_STORAGE_ACCOUNT_KEY", ACCOUNT_KEY)
    monkeypatch.setenv("AZURE_STORAGE_ENDPOINT", re.search("BlobEndpoint=(.*);", azurite)[1])
    assert said([extract("az://papers/input.pdf")]) == ["input.pdf"]


def test_refused_signature_is_named_and_not_repeated(azurite, monkeypatch):
    monkeypatch.setenv(
        "AZURE_STORAGE_CONNECTION_STRING",
        re.sub("AccountKey=[^;]*", "SharedAccessSignature=sv=2020-02-10&sig=hush", azurite),
    )
    with pytest.raises(OatmillError, match="refused the credentials") as caught:
        extract("az://papers/input.pdf")
    assert "hush" not in str(caught.value)
