"""The HTTP API, through `oatmill serve` and the emulated gateway, with real clients."""

import json
import random
import re
import shutil
import subprocess
import sys
from hashlib import sha1
from pathlib import Path
from urllib.parse import quote

import httpx
import pytest
import requests
from pikepdf import Name

import oatmill
from oatmill.api.routes import ROUTES
from oatmill.export import EXPORTS
from tests.docx import docx, paragraph
from tests.pdfs import (
    PROSE,
    add_image,
    content_pdf,
    join_pdfs,
    picture_of,
    scan_pdf,
    show,
    show_lines,
    text_pdf,
)
from tests.stack.served import eventually

PDF = text_pdf()
LOCKED = text_pdf(password=" clé ")
FOOTED = content_pdf(show_lines(PROSE) + show("Footer", y=15))
NO_ID = "0" * 64


@pytest.fixture(scope="module")
def api(served):
    headers = {"Authorization": f"Bearer {served.token}"}
    with httpx.Client(base_url=served.api, headers=headers, timeout=120, trust_env=False) as client:
        yield client


def data(reply, status=200):
    body = reply.json()
    assert (reply.status_code, body["success"], body["error"]) == (status, True, None)
    return body["data"]


def error(reply):
    body = reply.json()
    assert (body["success"], body["data"], body["error"]["code"]) == (False, None, reply.status_code)
    return reply.status_code, body["error"]["reason"]


def upload(api, content, **parameters):
    slot = data(api.post("/uploads", json={"size": len(content), **parameters}))
    requests.post(slot["url"], data=slot["fields"], files={"file": content}).raise_for_status()
    path = f"/uploads/{slot['key']}"
    return path, eventually(lambda: not (receipt := data(api.get(path)))["pending"] and receipt)


def test_open_routes_need_no_token(served):
    assert requests.get(f"{served.api}/health").json() == {"message-info": "server is up"}
    assert len(requests.get(f"{served.api}/openapi.json").json()["paths"]) == 12
    page = requests.get(served.api)
    assert page.headers["Content-Type"] == "text/html; charset=utf-8"
    assert page.text.lower().startswith("<!doctype html")
    assert re.search(f"connect-src [^;]*:{served.port}", page.headers["Content-Security-Policy"])


@pytest.mark.parametrize("route", [r for r in ROUTES if not r.open], ids=lambda r: f"{r.method} {r.path}")
def test_other_routes_refuse_a_missing_or_wrong_token(served, route):
    url = served.api + route.path.format(id=NO_ID, key="a.pdf")
    for header in (None, "Bearer wrong", "Bearer é", "Bearer", served.token, f"Basic {served.token}"):
        reply = requests.request(route.method, url, headers={"Authorization": header})
        assert (error(reply), reply.headers["WWW-Authenticate"]) == ((401, "unauthorized"), "Bearer")


def test_integration_route(api):
    assert api.get("/test-integration").json() == {"message": "Integration tests passed"}


def test_manuals_upload_example_runs(served, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text()
    (code,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "big.pdf").write_bytes(PDF)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOKEN", served.token)
    names = {}
    exec(code.replace("http://127.0.0.1:8001", served.api), names)
    assert names["markdown"] == oatmill.extract(PDF).markdown()


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_printed_curl_line_works(served, tmp_path):
    (tmp_path / "report.pdf").write_bytes(PDF)
    line = re.search("curl .*", served.printed)[0]
    body = json.loads(subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True).stdout)
    text = oatmill.extract(PDF, multicolumn=False).text()
    assert body["data"] == {"text": text, "is_multicolumn": False, "status": "done", "warnings": []}


@pytest.mark.parametrize("name", ['my "final"; name="x" résumé.pdf', "報告.txt", "back\\slash\\", None])
def test_file_name_and_declared_type_do_not_matter(api, served, name):
    files, headers = {"file": (name, PDF, "text/plain")}, {"aUtHoRiZaTiOn": f"bearer  {served.token}"}
    assert PROSE[0] in data(api.post("/extract", files=files))["text"]
    assert PROSE[0] in data(requests.post(f"{served.api}/extract/", files=files, headers=headers))["text"]


def test_chunked_body_with_headers_in_any_case(api):
    head = b'--Ab\r\nCONTENT-DISPOSITION: Form-Data; Name="file"; FileName="a.pdf"\r\n\r\n'
    kind = {"content-type": 'Multipart/Form-Data; Boundary="Ab"'}
    reply = api.post("/extract", content=iter([head, PDF, b"\r\n--Ab--\r\n"]), headers=kind)
    assert PROSE[0] in data(reply)["text"]


def test_booleans_as_clients_send_them_in_form_or_query(api):
    def has_footer(**request):
        return "Footer" in data(api.post("/extract", files={"file": FOOTED}, **request))["text"]

    for word in ("true", "True", "1", "on", "yes"):
        assert not has_footer(data={"strip_footers": word, "ocr": word, "max_words": ""})
        assert not has_footer(params={"strip_footers": word})
    for word in ("false", "False", "0", "off", "no", ""):
        assert has_footer(data={"strip_footers": word})
    assert has_footer(params={"strip_footers": "1"}, data={"strip_footers": "0"})


def test_columns_are_read_straight_across_unless_asked(api):
    left, right = (
        [f"{side} words fill this line number {n}" for n in range(30)] for side in ("left", "right")
    )
    pdf = content_pdf(show_lines(left) + show_lines(right, x=330))
    for fields, multicolumn in (({}, False), ({"multicolumn": "true"}, True)):
        reply = data(api.post("/extract", files={"file": pdf}, data=fields))
        expected = oatmill.extract(pdf, multicolumn=multicolumn)
        assert (reply["text"], reply["is_multicolumn"]) == (expected.text(), expected.metadata.is_multicolumn)


def test_scans_are_read_and_every_export_matches_the_library(api, served):
    pdf = join_pdfs(scan_pdf(["Barley was milled today"]), PDF, scan_pdf(["Rye follows in the autumn"]))
    exports = data(api.post("/extract", files={"file": pdf}, data={"export": list(EXPORTS)}))["exports"]
    expected = oatmill.extract(pdf, exports=EXPORTS, multicolumn=False)
    assert list(exports) == list(EXPORTS)
    assert (exports["oats"], exports["text"]) == (expected.records(), expected.text())
    assert exports["metadata"] == json.loads(expected.export("metadata")[".metadata.json"])
    assert exports["metadata"]["ocr_pages"] == [1, 3]
    assert (exports["csv"], exports["textract"]) == (
        [],
        json.loads(expected.export("textract")[".textract.json"]),
    )
    assert exports["thumbnail"].startswith("/9j/")
    without = data(api.post("/extract?ocr=false", files={"file": pdf}))
    assert "Barley" not in without["text"]
    assert "Pages 1, 3" in without["warnings"][0]


def test_tags_hold_the_text_of_pictures_unless_ocr_is_off(api):
    picture = picture_of(text_pdf([["Barley was milled today"]])).crop((150, 100, 950, 300))
    pdf = content_pdf(
        show_lines([*PROSE, "Oats <b> & rye."]) + "q 288 0 0 72 72 400 cm /Im Do Q",
        edit=lambda pdf: add_image(pdf, pdf.pages[0], "Im", picture),
    )
    text = data(api.post("/extract-with-tags", files={"file": pdf}))["text"]
    assert "<img>Barley was milled today</img>" in text
    assert "Oats &lt;b&gt; &amp; rye.</p>" in text
    assert "Barley" not in data(api.post("/extract-with-tags?ocr=0", files={"file": pdf}))["text"]


@pytest.mark.parametrize("path", ["/extract", "/extract-with-tags"])
@pytest.mark.parametrize(
    ("content", "fields", "expected", "words"),
    [
        (None, {"ocr": "1"}, (400, "invalid_request"), "no file"),
        (b"", {}, (400, "empty_file"), "empty"),
        (PDF, {"ocr": "perhaps"}, (400, "invalid_option"), "'ocr'"),
        (PDF, {"max_word": "3"}, (400, "invalid_option"), "Did you mean 'max_words'"),
        (PDF, {"pages": "9"}, (400, "invalid_option"), "last page is 1"),
        (
            b"words",
            {},
            (415, "unsupported_type"),
            r"^Unsupported file type\. Allowed types are: .pdf, .docx, .png, .*heif$",
        ),
        (b"%PDF-1.7 and no more", {}, (422, "corrupt"), "again"),
        (LOCKED, {}, (422, "password_required"), "password"),
        (LOCKED, {"password": "no"}, (422, "wrong_password"), "password"),
        (PDF + bytes(4_400_000), {}, (413, "too_large"), "/uploads"),
        (PDF, {"force_ocr": "1", "ocr_language": "xyz"}, (503, "ocr_unavailable"), "'xyz'"),
    ],
    ids=lambda value: value[1] if isinstance(value, tuple) else "",
)
def test_bad_input_is_named(api, path, content, fields, expected, words):
    reply = api.post(path, files=None if content is None else {"file": content}, data=fields)
    assert error(reply) == expected
    assert re.search(words, reply.json()["error"]["message"])


def test_docx_is_read_by_both_routes(api):
    files = {"file": docx(paragraph("Oats and rye"))}
    reply = data(api.post("/extract", files=files, data={"export": "thumbnail"}))
    assert (reply["text"].strip(), reply["is_multicolumn"]) == ("Oats and rye", False)
    assert reply["exports"] == {"thumbnail": None}
    assert data(api.post("/extract-with-tags", files=files))["text"] == "<p>Oats and rye</p>"


def test_password_opens_a_locked_file(api):
    assert PROSE[0] in data(api.post("/extract", files={"file": LOCKED}, data={"password": " clé "}))["text"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("GET /nowhere", (404, "not_found")),
        ("TRACE /health", (405, "method_not_allowed")),
        ("GET /extract", (405, "method_not_allowed")),
        (f"GET /documents/{NO_ID}", (404, "not_found")),
        ("GET /documents/not-an-id", (404, "not_found")),
        (f"DELETE /documents/{NO_ID}", (404, "not_found")),
        (f"POST /documents/{NO_ID}/reprocess", (404, "not_found")),
        ("GET /uploads/never/sent.pdf", (404, "not_found")),
        ("GET /documents", (400, "invalid_request")),
        ("GET /documents?status=lost", (400, "invalid_request")),
        ("GET /documents?status=done&limit=0", (400, "invalid_request")),
        ("GET /documents?status=done&cursor=é", (400, "invalid_request")),
        ("POST /uploads", (400, "invalid_request")),
        ("POST /uploads?size=0", (400, "empty_file")),
        ("POST /uploads?size=2000000000", (413, "too_large")),
        ("POST /uploads?size=5&password=x", (400, "invalid_option")),
        ("POST /uploads?size=5&export=pdf", (400, "invalid_option")),
    ],
)
def test_bad_requests(api, line, expected):
    assert error(api.request(*line.split())) == expected


def test_presigned_upload_is_bound_to_its_key_size_and_options(api):
    slot = data(api.post("/uploads", data={"size": len(PDF), "blocks": "line"}))
    changes = [{"key": "api/other"}, {"x-amz-meta-oatmill-blocks": "word"}, {"x-amz-meta-oatmill-pages": "1"}]
    for change, content in [*((change, PDF) for change in changes), ({}, PDF + b"\n"), ({}, PDF[:-1])]:
        reply = requests.post(slot["url"], data=slot["fields"] | change, files={"file": content})
        assert reply.status_code in (400, 403)
    assert error(api.get(f"/uploads/{slot['key']}")) == (404, "not_found")
    asking = {"Origin": str(api.base_url), "Access-Control-Request-Method": "POST"}
    assert requests.options(slot["url"], headers=asking).headers["Access-Control-Allow-Origin"] == "*"


def test_large_file_goes_in_comes_back_is_erased_and_goes_in_again(api, served):
    def pad(pdf):
        pdf.Root.Padding = pdf.make_stream(random.Random(0).randbytes(50 << 20), Filter=Name.DCTDecode)

    pdf = content_pdf(show("Fifty megabytes of oats"), edit=pad)
    assert len(pdf) > 50 << 20
    path, receipt = upload(api, pdf, filename="Gros résumé.pdf", export=["text", "oats"])
    id, key = receipt["id"], path.removeprefix("/uploads/")
    download = requests.get(receipt["links"]["text"][0], headers={"Origin": served.api})
    assert download.text.strip() == "Fifty megabytes of oats"
    assert download.headers["Access-Control-Allow-Origin"] == "*"
    assert list(data(api.get(f"/documents/{id}"))["links"]) == list(receipt["links"])

    def traces():
        objects = served.s3.list_objects_v2(Bucket=served.outputs["ResultsBucket"]).get("Contents", [])
        items = served.session.resource("dynamodb").Table(served.outputs["Table"]).scan()["Items"]
        return [thing for thing in objects + items if id in str(thing) or key in str(thing)]

    assert traces()
    assert data(api.delete(f"/documents/{id}")) == {"id": id}
    assert traces() == []
    assert error(api.get(path)) == error(api.get(f"/documents/{id}")) == (404, "not_found")
    assert served.s3.head_object(Bucket=served.outputs["UploadBucket"], Key=key)["ContentLength"] == len(pdf)
    _, again = upload(api, pdf, export="oats,text")
    assert (again["id"], requests.get(again["links"]["text"][0]).text) == (id, download.text)


def test_reprocessing_publishes_a_new_revision(api):
    _, receipt = upload(api, text_pdf([["Read me twice"]]))
    path = f"/documents/{receipt['id']}"
    assert data(api.post(f"{path}/reprocess"), 202) == {"id": receipt["id"], "attempt": 1}
    document = eventually(lambda: (now := data(api.get(path)))["revision"] != receipt["revision"] and now)
    assert (document["attempt"], document["status"], document["pending"]) == (2, "done", False)
    assert "Read me twice" in requests.get(document["links"]["text"][0]).text


def test_receipt_of_an_odd_key_that_failed(api, served):
    key = "inbox/a b+c%20é.pdf"
    served.put(key, b"not a document")
    served.receipt(key)
    receipt = data(api.get(f"/uploads/{quote(key)}"))
    assert (receipt["status"], receipt["error"]["code"], receipt["links"]) == (
        "failed",
        "unsupported_type",
        {},
    )


def test_documents_are_found_page_by_page(api):
    def name(pdf):
        with pdf.open_metadata(set_pikepdf_as_editor=False) as xmp:
            xmp["xmpMM:DocumentID"] = "uuid:Paged"

    def pages(cursor="", **query):
        while cursor is not None:
            page = data(api.get("/documents", params={**query, "limit": 2, "cursor": cursor}))
            yield [document["id"] for document in page["documents"]]
            cursor = page["cursor"]

    pdf = content_pdf(show("Paged"), edit=name)
    ids = [upload(api, pdf, blocks=unit)[1]["id"] for unit in ("run", "word", "line")]
    for query in ({"sha1hex": sha1(pdf).hexdigest().upper()}, {"document_id": "uuid:Paged"}):
        first, second = pages(**query)
        assert (len(first), sorted(first + second)) == (2, sorted(ids))
    assert [id for page in pages(status="Done") for id in page][:3] == ids[::-1]


def test_schemathesis_finds_no_fault_and_no_reply_outside_the_description(served, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()", "run"]
    command += [
        f"{served.api}/openapi.json",
        "-H",
        f"Authorization: Bearer {served.token}",
        "--checks",
        checks,
    ]
    command += [
        "--phases",
        "fuzzing",
        "--max-examples",
        "15",
        "--seed",
        "1",
        "--request-timeout",
        "60",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"Tested: {len(ROUTES) - 1}" in done.stdout  # it leaves out the description's own route
