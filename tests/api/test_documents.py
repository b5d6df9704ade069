"""Erasing and reprocessing, at moments that the local stack passes too quickly to choose."""

import base64
import json
from urllib.parse import parse_qs, urlsplit

from oatmill.cloud.messages import Notice
from oatmill.cloud.steps import merge
from tests.cloud.world import RESULTS, UPLOADS
from tests.pdfs import scan_pdf, text_pdf


def leftovers(world):
    """All but the marks that an erasure leaves for a while, which have neither a key nor an id."""
    objects = world.s3.list_objects_v2(Bucket=RESULTS).get("Contents", [])
    items = world.stack.table.dynamo.scan()["Items"]
    marks = ({"attempt", "expires"}, {"etag", "modified", "sequencer", "expires"})
    return objects + [item for item in items if item.keys() - {"pk", "sk", "format_version"} not in marks]


def queued(world):
    sqs = world.session.client("sqs")
    (message,) = sqs.receive_message(QueueUrl=world.stack.settings.queue_url)["Messages"]
    return Notice.from_event(json.loads(message["Body"]))


def test_erasing_during_the_merge_leaves_nothing(call, world, monkeypatch):
    world.deliver(world.put("a.pdf", text_pdf()))
    id, put, statuses = world.receipt("a.pdf").id, merge._put, []

    def erase_then_put(*arguments):
        statuses.append(statuses or call("DELETE", f"/documents/{id}")[0])
        put(*arguments)

    monkeypatch.setattr(merge, "_put", erase_then_put)
    world.finish()
    assert (statuses[0], leftovers(world), world.events()) == (200, [], [])


def test_erasing_spares_other_options_and_a_key_that_has_moved_on(call, world):
    old = world.process("a.pdf", text_pdf())
    variant = world.process("b.pdf", text_pdf(), blocks="line")
    new = world.process("a.pdf", text_pdf([["Other words"]]))
    assert call("DELETE", f"/documents/{old.id}")[0] == 200
    assert (world.receipt("a.pdf"), world.receipt("b.pdf")) == (new, variant)
    assert "miller" in world.export(variant, "text")


def test_request_to_reprocess_reads_once_however_often_it_is_delivered(call, world):
    first = world.process("a.pdf", text_pdf())
    assert call("POST", f"/documents/{first.id}/reprocess")[0] == 202
    world.deliver(notice := queued(world))
    assert call("POST", f"/documents/{first.id}/reprocess")[1]["error"]["reason"] == "in_progress"
    assert call("GET", f"/documents/{first.id}")[1]["data"]["revision"] == first.revision
    world.finish()
    world.deliver(notice)
    assert len(world.executions()) == 2
    assert world.receipt("a.pdf").revision == first.revision.removesuffix("1") + "2"


def test_reprocessing_needs_a_key_that_still_holds_the_file(call, world):
    id = world.process("a.pdf", text_pdf()).id
    world.process("b.pdf", text_pdf())
    world.put("a.pdf", b"overwritten")
    assert call("POST", f"/documents/{id}/reprocess")[0] == 202
    assert queued(world).key == "b.pdf"
    world.s3.delete_object(Bucket=UPLOADS, Key="b.pdf")
    status, body = call("POST", f"/documents/{id}/reprocess")
    assert (status, body["error"]["reason"]) == (409, "source_missing")


def test_receipt_carries_the_warnings(call, world):
    world.process("a.pdf", scan_pdf(), **{"use-ocr": "false"})
    (warning,) = call("GET", "/uploads/a.pdf")[1]["data"]["warnings"]
    assert warning.startswith("Page 1: it needs OCR")


def test_key_is_pending_from_the_moment_its_file_is_sent(call, world):
    key = call("POST", "/uploads", json={"size": 1})[1]["data"]["key"]
    assert call("GET", f"/uploads/{key}")[0] == 404
    notice = world.put(key, text_pdf())
    assert call("GET", f"/uploads/{key}")[1]["data"]["pending"] is True
    world.deliver(notice)
    assert world.stack.table.upload(key).expires is None


def test_presigned_addresses_are_regional_bound_and_short_lived(call, world):
    slot = call(
        "POST", "/uploads", json={"size": 7, "filename": "../${filename}?.pdf", "ocr-language": "FRA"}
    )
    slot = slot[1]["data"]
    assert slot["url"] == f"https://{UPLOADS}.s3.us-east-1.amazonaws.com/"
    assert slot["key"].endswith("/filename_.pdf")
    conditions = json.loads(base64.b64decode(slot["fields"]["policy"]))["conditions"]
    for bound in (
        {"key": slot["key"]},
        ["content-length-range", 7, 7],
        {"x-amz-meta-oatmill-ocr-language": "fra"},
    ):
        assert bound in conditions
    id = world.process("a.pdf", text_pdf()).id
    (link,) = call("GET", f"/documents/{id}")[1]["data"]["links"]["text"]
    assert parse_qs(urlsplit(link).query)["X-Amz-Expires"] == ["900"]
