"""Every upload ends in an event of its own."""

import hashlib
import time

import pytest
from botocore.exceptions import ClientError

from oatmill.cloud.admin.erase import erase
from oatmill.cloud.admin.reprocess import request_again
from oatmill.cloud.messages import BatchRequest, MergeRequest, Notice
from oatmill.cloud.steps import merge, split
from oatmill.cloud.steps.abandon import end_dead_letter, end_execution
from oatmill.cloud.steps.recognize import recognize
from tests.cloud.world import RESULTS, UPLOADS
from tests.pdfs import text_pdf

PDF = text_pdf([["The first harvest"]])
OTHER = text_pdf([["The second harvest"]])


def endings(world):
    return [(event["key"], event["status"]) for event in world.events("Upload Ended")]


def test_event_names_the_upload_and_its_result(world):
    receipt = world.process("inbox/März 1.pdf", PDF, **{"tag-customer": "1042"})
    (event,) = world.events("Upload Ended")
    assert (
        event.items()
        >= {
            "key": "inbox/März 1.pdf",
            "filename": "März 1.pdf",
            "tags": {"customer": "1042"},
            "status": "done",
            "error": None,
            "id": hashlib.sha256(PDF).hexdigest(),
            "sha1hex": hashlib.sha1(PDF).hexdigest(),
            "exports": receipt.exports,
            "bucket": RESULTS,
        }.items()
    )
    assert (receipt.filename, receipt.tags) == (event["filename"], event["tags"])


def test_duplicates_and_refusals_end_too_but_a_repeated_notice_does_not(world):
    world.deliver(first := world.put("a", PDF))
    world.deliver(world.put("waits", PDF))
    assert endings(world) == []
    world.finish()
    world.deliver(first)
    world.deliver(Notice(bucket=UPLOADS, key="a", exact=True))
    assert sorted(endings(world)) == [("a", "done"), ("waits", "done")]
    world.process("later", PDF)
    world.process("a", PDF)
    world.process("empty", b"")
    world.process("typo", PDF, **{"block": "line", "tag-batch": "7"})
    assert endings(world)[2:] == [("later", "done"), ("a", "done"), ("empty", "failed"), ("typo", "failed")]
    refusal = world.events("Upload Ended")[-1]
    assert (refusal["error"]["code"], refusal["id"], refusal["tags"]) == (
        "invalid_option",
        None,
        {"batch": "7"},
    )
    assert len(world.executions()) == 1


def test_event_has_the_version(world):
    world.s3.put_bucket_versioning(Bucket=UPLOADS, VersioningConfiguration={"Status": "Enabled"})
    world.process("a", PDF)
    assert (
        world.events("Upload Ended")[0]["version"]
        == world.s3.head_object(Bucket=UPLOADS, Key="a")["VersionId"]
    )


@pytest.mark.parametrize("is_taken_in", [False, True])
def test_upload_that_is_overwritten_before_it_ends_says_so(world, is_taken_in):
    first = world.put("a", PDF)
    if is_taken_in:
        world.deliver(first)
    world.deliver(second := world.put("a", OTHER))
    if not is_taken_in:
        world.deliver(first)
    world.finish()
    ended = [(event["etag"], event["status"]) for event in world.events("Upload Ended")]
    assert ended == [(first.etag, "replaced"), (second.etag, "done")]


def test_dead_letter_ends_with_its_tags_and_again_when_its_retry_succeeds(world, wait):
    end_dead_letter(world.put("a", PDF, **{"tag-batch": "7"}), "message", world.stack)
    assert world.events("Upload Ended")[0]["tags"] == {"batch": "7"}
    wait(3600)
    world.sweep()
    world.drain()
    assert endings(world) == [("a", "failed"), ("a", "done")]


def test_reading_again_is_news_of_the_document_alone(world):
    request_again(world.process("a", PDF).id, world.stack)
    world.drain()
    assert (endings(world), [event["reprocessed"] for event in world.events()]) == (
        [("a", "done")],
        [False, True],
    )


def test_erasure_has_an_event_and_a_late_notice_does_not_undo_it(world):
    world.deliver(notice := world.put("a", PDF))
    world.finish()
    erase(id := world.receipt("a").id, world.stack)
    world.deliver(notice)
    (event,) = world.events("Document Erased")
    assert (event["id"], event["sha1hex"], world.receipt("a")) == (id, hashlib.sha1(PDF).hexdigest(), None)
    assert world.process("a", PDF).status == "done"


def test_merge_from_before_an_erasure_spares_the_new_upload_s_files(world, monkeypatch):
    world.deliver(world.put("a", PDF, export="text"))
    old, put = world.job("a"), merge._put

    def overtaken(key, _, *rest):
        monkeypatch.setattr(merge, "_put", put)
        erase(old.id, world.stack)
        world.process("a", PDF, export="text")
        put(key, [b"from the old merge"], *rest)

    monkeypatch.setattr(merge, "_put", overtaken)
    merge.merge(MergeRequest(job=old), world.stack)
    receipt = world.receipt("a")
    assert ("first harvest" in world.export(receipt, "text"), world.keys("documents/")) == (
        True,
        receipt.exports["text"],
    )


@pytest.mark.parametrize("is_aborted", [False, True])
def test_failed_merge_leaves_no_file_and_spares_earlier_revisions(world, monkeypatch, is_aborted):
    id = world.process("a", PDF).id
    request_again(id, world.stack)
    world.drain()
    published, put = world.keys("documents/"), merge._put
    world.stack.settings.build_id = "next"
    world.deliver(world.put("a", PDF))

    def die(*arguments):
        put(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(merge, "_put", die)
    with pytest.raises(KeyboardInterrupt):
        world.finish()
    assert len(world.keys("documents/")) == len(published) + 1 == 7
    if is_aborted:
        end_execution(world.job("a"), "ABORTED", world.stack)
    else:
        merge.merge(MergeRequest(job=world.job("a"), give_up=True), world.stack)
    assert world.keys("documents/") == published


def test_receipt_counts_the_pages_that_are_done(world, monkeypatch):
    monkeypatch.setattr(split, "READING_SHARE", 0)
    world.deliver(world.put("a", text_pdf([[f"Page {number}"] for number in range(6)])))
    counts = [world.receipt("a").pages_done]
    for number in (1, 1, 0):
        recognize(BatchRequest(job=world.job("a"), number=number), time.monotonic() + 900, world.stack)
        counts.append(world.receipt("a").pages_done)
    assert (counts, world.receipt("a").pages) == ([0, 2, 2, 6], 6)
    world.finish()
    assert world.receipt("a").pages_done is None


def refuse(world, **codes):
    """S3 answers HEAD and GET on the uploaded object with these codes."""
    for operation, code in codes.items():

        def answer(params, code=code, operation=operation, **_):
            if params["Key"] == "a b":
                raise ClientError({"Error": {"Code": code}}, operation)

        world.stack.s3.meta.events.register(f"provide-client-params.s3.{operation}", answer)


@pytest.mark.parametrize("is_dead_letter", [False, True])
def test_object_under_its_sender_s_own_key_is_refused_by_name(world, is_dead_letter):
    notice = world.put("a b", PDF)
    refuse(world, HeadObject="400", GetObject="InvalidRequest")
    if is_dead_letter:
        end_dead_letter(notice, "message", world.stack)
    else:
        world.deliver(notice.model_copy(update={"key": "a+b"}))
        assert "SSE-C" in world.receipt("a b").error.message
    assert endings(world) == [("a b", "failed")]


def test_expired_credentials_are_not_taken_for_a_sender_s_key(world):
    notice = world.put("a b", PDF)
    refuse(world, HeadObject="400", GetObject="ExpiredToken")
    with pytest.raises(ClientError, match="ExpiredToken"):
        world.deliver(notice)


@pytest.mark.parametrize("is_erased", [False, True])
def test_event_of_a_key_with_a_plus_is_no_news_of_its_twin_with_a_space(world, is_erased):
    id = world.process("a b", PDF).id
    if is_erased:
        erase(id, world.stack)
    world.process("a+b", PDF)
    assert (endings(world), world.receipt("a b") is None) == ([("a b", "done"), ("a+b", "done")], is_erased)


def test_erased_document_s_id_leaves_the_key_that_held_it_before(world):
    first = world.process("a", PDF).id
    world.process("a", OTHER)
    assert world.events("Upload Ended")[-1]["previous_id"] == first
    erase(first, world.stack)
    assert first not in str(world.stack.table.dynamo.scan()["Items"])
