"""Tags, and finding an upload or its document again."""

import hashlib
from datetime import UTC, datetime, timedelta, timezone

import pytest

from oatmill.cloud.admin import search
from oatmill.cloud.messages import Notice
from tests.cloud.world import UPLOADS
from tests.pdfs import text_pdf

PDF = text_pdf()


def listed(call, **params):
    status, body = call("GET", "/uploads", params=params)
    assert status == 200, body
    return [upload["key"] for upload in body["data"]["uploads"]]


def paged(call, path, name, **params):
    while True:
        data = call("GET", path, params=params)[1]["data"]
        yield [row[name] for row in data[path[1:]]]
        if not data["cursor"]:
            return
        params["cursor"] = data["cursor"]


def test_name_and_tags_come_back_as_they_were_given(call, world):
    asked = {
        "size": len(PDF),
        "filename": "Rechnung (März) #1.pdf",
        "tag-cost-centre": "Köln",
        "tag-order_no": 7,
    }
    slot = call("POST", "/uploads", json=asked)[1]["data"]
    metadata = {name[11:]: value for name, value in slot["fields"].items() if name.startswith("x-amz-meta-")}
    world.s3.put_object(Bucket=UPLOADS, Key=slot["key"], Body=PDF, Metadata=metadata)
    waiting = call("GET", f"/uploads/{slot['key']}")[1]["data"]
    world.deliver(Notice(bucket=UPLOADS, key=slot["key"]))
    world.finish()
    (row,) = call("GET", "/uploads", params={"filename": asked["filename"]})[1]["data"]["uploads"]
    for told in (waiting, row, world.events("Upload Ended")[0]):
        assert (told["filename"], told["tags"]) == (
            asked["filename"],
            {"cost-centre": "Köln", "order_no": "7"},
        )
    assert row["id"] == hashlib.sha256(PDF).hexdigest()


def test_uploads_are_listed_newest_first_by_each_filter_without_a_scan(call, world):
    world.process("2025/a/b/c/Résumé.pdf", PDF)
    world.process("2026/empty.pdf", b"")
    between = datetime.now(UTC)
    world.process("2026/résumé.PDF", PDF)
    world.deliver(world.put("busy.pdf", text_pdf([["Other"]])))
    old, empty, new, busy = "2025/a/b/c/Résumé.pdf", "2026/empty.pdf", "2026/résumé.PDF", "busy.pdf"
    calls = []
    world.before_call = calls.append
    assert listed(call) == [busy, new, empty, old]
    assert listed(call, filename="re\u0301sume\u0301.pdf") == listed(call, contains="SUMÉ") == [new, old]
    assert [listed(call, prefix=prefix) for prefix in ("2026/", "2026/e", "20", "2025/a/b/c/", "x/")] == [
        [new, empty],
        [empty],
        [new, empty, old],
        [old],
        [],
    ]
    assert [listed(call, status=status) for status in ("done", "failed", "processing")] == [
        [new, old],
        [empty],
        [busy],
    ]
    assert listed(call, prefix="2026/", status="done") == [new]
    east = between.astimezone(timezone(timedelta(hours=2))).isoformat()
    for since in (east, east.replace("+", " "), between.replace(tzinfo=None).isoformat()):
        assert listed(call, since=since) == [busy, new]
    assert (listed(call, since="2999-01-01"), len(listed(call, since="2020-01-01"))) == ([], 4)
    assert list(paged(call, "/uploads", "key", limit=2)) == [[busy, new], [empty, old]]
    assert "dynamodb.Scan" not in calls
    world.finish()
    assert (listed(call, status="processing"), listed(call, status="done")[0]) == ([], busy)


def test_search_that_runs_out_of_time_gives_a_short_page_and_loses_nothing(call, world, monkeypatch):
    for key in ("rye", "oats", "rye flour"):
        world.process(key, b"")
    monkeypatch.setattr(search, "SEARCH_SECONDS", -1)
    assert list(paged(call, "/uploads", "key", contains="rye")) == [["rye flour"], [], ["rye"], []]


def test_key_is_listed_once_and_not_after_its_erasure(call, world):
    world.process("a", b"")
    world.process("b", b"")
    id = world.process("a", PDF).id
    assert (listed(call), listed(call, status="failed")) == (["a", "b"], ["b"])
    call("DELETE", f"/documents/{id}")
    assert listed(call) == ["b"]
    assert {
        item["key"] for item in world.stack.table.dynamo.scan()["Items"] if item["pk"].startswith("uploads#")
    } == {"b"}


def test_document_is_found_by_name_or_plain_hash_and_lists_its_keys(call, world):
    variant = world.process("in/a.pdf", PDF, blocks="line").id
    sha256 = hashlib.sha256(PDF).hexdigest()
    assert list(paged(call, "/documents", "id", sha256=sha256.upper())) == [[variant]]
    for key in ("x/a.pdf", "y/a.pdf", "moved.pdf"):
        world.process(key, PDF)
    world.process("moved.pdf", b"")
    assert list(paged(call, "/documents", "id", sha256=sha256, limit=1)) == [[sha256], [variant]]
    assert list(paged(call, "/documents", "keys", filename="a.pdf")) == [
        [["x/a.pdf", "y/a.pdf"], ["in/a.pdf"]]
    ]


def test_asking_after_a_key_whose_event_never_came_has_it_read(call, world, wait):
    world.put("a.pdf", PDF)
    wait(60)
    assert call("GET", "/uploads/a.pdf")[1]["data"]["pending"]
    world.drain()
    assert call("GET", "/uploads/a.pdf")[1]["data"]["status"] == "done"


def test_form_s_key_is_under_the_watched_prefix(call, world):
    world.stack.settings.upload_prefix = "inbox/"
    assert call("POST", "/uploads", json={"size": 1})[1]["data"]["key"].startswith("inbox/api/")


@pytest.mark.parametrize(
    "params", [{"status": "finished"}, {"since": "yesterday"}, {"cursor": "x"}, {"limit": 0}, {"name": "a"}]
)
def test_bad_filter_is_named(call, params):
    status, body = call("GET", "/uploads", params=params)
    assert (status, next(iter(params)) in body["error"]["message"]) == (400, True)


def test_refused_upload_can_be_erased_and_stays_so(call, world):
    world.deliver(notice := world.put("secret name.pdf", PDF, pages="many"))
    world.process("read.pdf", PDF)
    assert [call("DELETE", f"/uploads/{key}")[0] for key in ("secret name.pdf", "read.pdf", "none")] == [
        200,
        409,
        404,
    ]
    world.deliver(notice)
    assert "secret name" not in str(world.stack.table.dynamo.scan()["Items"]) + str(world.keys(""))
