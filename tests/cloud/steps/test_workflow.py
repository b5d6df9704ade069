import hashlib
import json

import pytest
from botocore.exceptions import EndpointConnectionError

from oatmill import extract
from oatmill.cloud.messages import BatchResult, Job, MergeRequest
from oatmill.cloud.steps import admit, claims, recognize
from oatmill.cloud.steps.merge import merge
from oatmill.errors import OcrUnavailable
from tests.cloud.world import RESULTS, UPLOADS
from tests.pdfs import join_pdfs, scan_pdf, text_pdf
from tests.pictures import bilevel, coded, printed

FIRST = text_pdf(pages=[["The first harvest"]])
SECOND = text_pdf(pages=[["The second harvest"]])


def only_job(world):
    (state,) = world.executions().values()
    return Job(**state["job"])


def fail_once(monkeypatch, target, name, after=False):
    real = getattr(target, name)

    def failing(*args):
        monkeypatch.setattr(target, name, real)
        if after:
            real(*args)
        raise EndpointConnectionError(endpoint_url="test")

    monkeypatch.setattr(target, name, failing)


def test_receipt_says_processing_and_then_points_to_the_exports(world):
    world.deliver(world.put("a.pdf", FIRST))
    assert (world.receipt("a.pdf").status, world.receipt("a.pdf").exports) == ("processing", {})
    world.finish()
    receipt = world.receipt("a.pdf")
    assert (receipt.status, receipt.pending, receipt.id) == ("done", False, hashlib.sha256(FIRST).hexdigest())
    assert receipt.exports["text"] == [f"documents/{receipt.id}/{receipt.revision}/document.txt"]
    assert "first harvest" in world.export(receipt, "text")
    assert world.stack.table.document(receipt.id).claim is None


def test_same_bytes_are_read_once_and_every_key_gets_a_receipt(world):
    notice = world.put("first", FIRST)
    world.deliver(notice)
    world.deliver(notice)
    world.deliver(world.put("meanwhile", FIRST))
    world.finish()
    world.process("later", FIRST)
    assert [world.receipt(key).status for key in ("first", "meanwhile", "later")] == ["done"] * 3
    assert (len(world.executions()), len(world.events())) == (1, 1)


def test_receipt_follows_the_newest_version_when_events_come_out_of_order(world):
    old, new = world.put("a.pdf", FIRST), world.put("a.pdf", SECOND)
    world.deliver(new)
    world.deliver(old)
    world.finish()
    assert "second harvest" in world.export(world.receipt("a.pdf"), "text")


def test_late_merge_leaves_the_receipt_of_an_overwritten_key(world):
    world.deliver(world.put("a.pdf", FIRST))
    world.deliver(world.put("a.pdf", b""))
    world.finish()
    assert world.receipt("a.pdf").error.code == "empty_file"


def test_file_deleted_unread_is_missing_but_one_deleted_later_stays_done(world):
    unread, read = world.put("unread", FIRST), world.put("read", SECOND)
    world.deliver(read)
    world.finish()
    for notice in (unread, read):
        world.s3.delete_object(Bucket=UPLOADS, Key=notice.key)
        world.deliver(notice)
    assert (world.receipt("unread").error.code, world.receipt("read").status) == ("source_missing", "done")


@pytest.mark.parametrize("in_event", ["a b+é.pdf", "a+b%2B%C3%A9.pdf"])
def test_key_may_come_raw_or_encoded(world, in_event):
    world.deliver(world.put("a b+é.pdf", FIRST).model_copy(update={"key": in_event}))
    assert world.receipt("a b+é.pdf").source == f"s3://{UPLOADS}/a b+é.pdf"


def test_longest_key_has_its_receipt_under_its_hash(world):
    key = "k" * 1024
    world.process(key, FIRST)
    place = f"uploads-long/{hashlib.sha256(key.encode()).hexdigest()}.json"
    assert json.load(world.s3.get_object(Bucket=RESULTS, Key=place)["Body"])["status"] == "done"


def test_folder_marker_is_ignored(world):
    assert world.process("inbox/", b"") is None


def test_bad_option_gets_only_a_receipt(world):
    receipt = world.process("a.pdf", FIRST, block="word")
    assert (receipt.status, receipt.id, receipt.error.code) == ("failed", None, "invalid_option")
    assert "'blocks'" in receipt.error.remedy
    assert not world.executions()


def test_split_record_lists_every_part(world):
    receipt = world.process(
        "a.pdf", text_pdf(pages=[["one"], ["two"], ["three"]]), max_blocks="1", export="oats"
    )
    stored = world.s3.list_objects_v2(Bucket=RESULTS, Prefix="documents/")["Contents"]
    assert len(stored) == 3
    assert sorted(receipt.exports["oats"]) == [item["Key"] for item in stored]


def test_locked_file_opens_on_a_new_upload_once_the_secret_has_its_password(world):
    locked = text_pdf(pages=[["Behind the gate"]], password="sesame")
    notice = world.put("a.pdf", locked)
    world.deliver(notice)
    world.deliver(notice)
    assert world.receipt("a.pdf").error.code == "password_required"
    assert len(world.events()) == 1
    secrets = world.session.client("secretsmanager")
    secrets.put_secret_value(SecretId="passwords", SecretString='["other", "sesame"]')
    assert "Behind the gate" in world.export(world.process("a.pdf", locked), "text")


def test_picture_gives_the_searchable_pdf_that_the_library_does(world):
    fax = coded(bilevel(printed()), "TIFF", bilevel(printed(["Rye"])), compression="group4")
    receipt = world.process("fax.tif", fax, export="text,searchable")
    (key,) = receipt.exports["searchable"]
    expected = extract(fax, exports="text,searchable")
    assert (receipt.ocr_page_count, world.export(receipt, "text")) == (2, expected.text())
    assert (
        world.s3.get_object(Bucket=RESULTS, Key=key)["Body"].read()
        == expected.export("searchable")[".searchable.pdf"]
    )


def test_lost_batch_gives_a_partial_result(world):
    world.deliver(world.put("a.pdf", join_pdfs(FIRST, scan_pdf(["A scanned line"]))))
    merge(MergeRequest(job=only_job(world), results=[BatchResult(stored=False)]), world.stack)
    receipt = world.receipt("a.pdf")
    reports = json.loads(world.export(receipt, "metadata"))["page_reports"]
    assert (receipt.status, [report["method"] for report in reports]) == ("partial", ["native", "unread"])


def test_missing_tesseract_fails_the_document(world, monkeypatch):
    def unavailable(*args):
        raise OcrUnavailable("Tesseract is not installed.")

    monkeypatch.setattr(recognize, "read_batch", unavailable)
    receipt = world.process("a.pdf", scan_pdf(["A scanned line"]))
    assert (receipt.status, receipt.error.code) == ("failed", "ocr_unavailable")


@pytest.mark.parametrize("after", [False, True])
def test_redelivery_starts_the_workflow_exactly_once(world, monkeypatch, after):
    notice = world.put("a.pdf", FIRST)
    fail_once(monkeypatch, world.stack, "start_workflow", after)
    with pytest.raises(EndpointConnectionError):
        world.deliver(notice, "message")
    world.deliver(notice, "message", tries=2)
    world.finish()
    assert len(world.executions()) == 1
    assert world.receipt("a.pdf").revision.endswith("-1")


def test_repeated_merge_finishes_the_announcement(world, monkeypatch):
    world.deliver(world.put("a.pdf", FIRST))
    fail_once(monkeypatch, world.stack, "send_event")
    with pytest.raises(EndpointConnectionError):
        world.finish()
    world.finish()
    assert [event["status"] for event in world.events()] == ["done"]


def test_crash_of_the_engine_is_retried_and_then_recorded(world, monkeypatch):
    monkeypatch.setattr(admit, "split", lambda *args: 1 / 0)
    notice = world.put("a.pdf", FIRST)
    with pytest.raises(ZeroDivisionError):
        world.deliver(notice, "message")
    world.deliver(notice, "message", tries=admit.ENGINE_TRIES)
    assert world.receipt("a.pdf").error.code == "internal"


def test_attempt_that_lost_its_lease_cannot_publish(world):
    world.deliver(world.put("a.pdf", FIRST))
    stale = only_job(world)
    world.stack.table.change_document(stale.id, claims.expire)
    assert list(world.stack.table.claimed(lease_before=1)) == [stale.id]
    world.deliver(world.put("b.pdf", FIRST))
    assert merge(MergeRequest(job=stale), world.stack).status == "processing"
    world.finish()
    assert world.receipt("a.pdf").revision.endswith("-2")


def test_old_result_stays_while_a_new_build_reads_and_after_it_fails(world):
    before = world.process("a.pdf", FIRST)
    world.stack.settings.build_id = "next"
    world.deliver(world.put("a.pdf", FIRST))
    assert world.receipt("a.pdf") == before.model_copy(update={"pending": True, "pages_done": 0})
    job = Job(id=before.id, token=world.stack.table.document(before.id).claim.token)
    assert merge(MergeRequest(job=job, give_up=True), world.stack).error.code == "internal"
    assert world.receipt("a.pdf") == before


def test_change_is_made_again_when_another_writer_comes_between(world):
    table, id = world.stack.table, world.process("a.pdf", FIRST).id

    def count(document):
        return document.model_copy(update={"failures": document.failures + 1})

    def interrupted(document):
        if document.failures == 0:
            table.change_document(id, count)
        return count(document)

    assert table.change_document(id, interrupted).failures == 2
