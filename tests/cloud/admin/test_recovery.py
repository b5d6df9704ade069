"""Dead letters, stopped executions, batches without time, and the sweep."""

import json
import time

import pytest
from botocore.exceptions import ClientError

from oatmill.cloud.admin import erase
from oatmill.cloud.messages import BatchRequest, BatchResult, MergeRequest
from oatmill.cloud.steps import recognize, split
from oatmill.cloud.steps.abandon import end_dead_letter, end_execution
from oatmill.cloud.steps.leases import WORKFLOW_LEASE_SECONDS
from oatmill.cloud.steps.merge import merge
from oatmill.cloud.steps.retries import MAX_RETRIES
from oatmill.errors import Timeout
from tests.cloud.world import UPLOADS
from tests.pdfs import text_pdf

PDF = text_pdf(pages=[["The first harvest"]])
HOUR, DAY = 3600, 86400


def failing(world, call, action, code="InternalError"):
    def hook(name):
        if name == call:
            raise ClientError({"Error": {"Code": code}}, name)

    world.before_call = hook
    try:
        return action()
    finally:
        world.before_call = lambda name: None


def die_at(world, call, notice):
    with pytest.raises(ClientError):
        failing(world, call, lambda: world.deliver(notice, "message"))


def deliver_queue(world):
    """Without running the executions."""
    finish, world.finish = world.finish, lambda: None
    count = world.drain()
    world.finish = finish
    return count


@pytest.mark.parametrize(
    "call", ["s3.HeadObject", "dynamodb.PutItem", "s3.PutObject", "stepfunctions.StartExecution"]
)
def test_dead_letter_ends_as_failed_and_is_tried_again_later(world, wait, call):
    notice = world.put("a.pdf", PDF)
    die_at(world, call, notice)
    end_dead_letter(notice, "message", world.stack)
    receipt = world.receipt("a.pdf")
    assert (receipt.status, receipt.pending, receipt.error.code) == ("failed", False, "internal")
    assert world.sweep() == []
    wait(HOUR)
    assert (world.sweep(), world.sweep()) == ([("retry", "queue")], [])
    world.drain()
    assert world.receipt("a.pdf").status == "done"


def test_dead_letter_spoils_neither_a_running_attempt_nor_a_result_nor_a_newer_version(world):
    notice = world.put("a.pdf", PDF)
    world.deliver(notice, "message")
    end_dead_letter(notice, "message", world.stack)
    world.finish()
    end_dead_letter(notice, "message", world.stack)
    assert world.receipt("a.pdf").status == "done"
    newer = world.process("a.pdf", text_pdf())
    end_dead_letter(notice, "message", world.stack)
    assert world.receipt("a.pdf") == newer


def test_upload_that_is_always_dead_lettered_is_given_up(world, wait):
    end_dead_letter(world.put("a.pdf", PDF), "message", world.stack)
    world.deliver = lambda notice, message_id: end_dead_letter(notice, message_id, world.stack)
    sent = []
    for _ in range(MAX_RETRIES + 2):
        wait(DAY)
        world.sweep()
        sent.append(world.drain())
    assert sent == [1] * MAX_RETRIES + [0, 0]


@pytest.mark.parametrize(
    ("call", "code", "said"),
    [("s3.HeadObject", "403", "not allowed"), ("s3.GetObject", "InvalidObjectState", "archived")],
)
def test_forbidden_or_archived_file_fails_at_once(world, call, code, said):
    notice, calls = world.put("a.pdf", PDF), []

    def once(name):
        if name == call and not calls:
            calls.append(name)
            raise ClientError({"Error": {"Code": code}}, name)

    world.before_call = once
    world.deliver(notice)
    assert said in world.receipt("a.pdf").error.message


def test_timed_out_execution_is_retried_a_bounded_number_of_times(world, wait):
    world.deliver(world.put("a.pdf", PDF))
    for _ in range(MAX_RETRIES):
        end_execution(world.job("a.pdf"), "TIMED_OUT", world.stack)
        assert world.receipt("a.pdf").error.code == "timeout"
        wait(DAY)
        assert (world.sweep(), deliver_queue(world)) == ([("retry", "queue")], 1)
    end_execution(world.job("a.pdf"), "TIMED_OUT", world.stack)
    wait(30 * DAY)
    assert world.sweep() == []


def test_permanent_failure_is_not_retried(world, wait):
    world.process("a.pdf", b"<html></html>")
    world.process("b.pdf", b"")
    wait(30 * DAY)
    assert world.sweep() == []


def test_sweep_ends_an_aborted_execution_whose_event_was_lost_and_leaves_a_running_one(world, wait):
    world.deliver(world.put("aborted", PDF))
    (execution,) = world.workflows.list_executions(stateMachineArn=world.stack.settings.workflow_arn)[
        "executions"
    ]
    world.workflows.stop_execution(executionArn=execution["executionArn"])
    world.deliver(world.put("running", text_pdf()))
    wait(HOUR)
    assert world.sweep() == [("lost", "fail")]
    assert "aborted" in world.receipt("aborted").error.message
    wait(12 * HOUR)
    assert (world.sweep(), world.receipt("running").pending) == ([], True)


@pytest.mark.parametrize("call", ["s3.PutObject", "stepfunctions.StartExecution"])
def test_attempt_whose_message_never_returns_is_queued_once(world, wait, call):
    die_at(world, call, world.put("a.pdf", PDF))
    assert world.sweep() == []
    wait(HOUR)
    assert (world.sweep(), world.sweep(), world.drain()) == ([("lost", "queue")], [], 1)
    assert world.receipt("a.pdf").status == "done"


def test_attempt_that_always_dies_ends_as_failed(world, wait):
    die_at(world, "s3.PutObject", world.put("a.pdf", PDF))
    for _ in range(MAX_RETRIES):
        wait(2 * WORKFLOW_LEASE_SECONDS)
        assert (world.sweep(), deliver_queue(world)) == ([("lost", "queue")], 1)
    wait(2 * WORKFLOW_LEASE_SECONDS)
    assert world.sweep() == [("lost", "fail")]
    wait(30 * DAY)
    assert (world.sweep(), world.receipt("a.pdf").error.code) == ([], "internal")


def test_lost_attempt_is_read_from_another_key_when_its_own_is_gone(world):
    notice = world.put("a.pdf", PDF)
    die_at(world, "s3.PutObject", notice)
    world.deliver(world.put("b.pdf", PDF))
    world.s3.delete_object(Bucket=UPLOADS, Key="a.pdf")
    world.deliver(notice, "message", tries=2)
    assert (world.sweep(), world.drain()) == ([("lost", "queue")], 1)
    assert [world.receipt(key).status for key in ("a.pdf", "b.pdf")] == ["done", "done"]


def test_lost_attempt_without_a_source_fails_until_the_file_comes_again(world, wait):
    die_at(world, "s3.PutObject", world.put("a.pdf", PDF))
    world.s3.delete_object(Bucket=UPLOADS, Key="a.pdf")
    wait(HOUR)
    assert (world.sweep(), world.receipt("a.pdf").error.code) == ([("lost", "fail")], "source_missing")
    assert world.process("a.pdf", PDF).status == "done"


def test_sweep_finishes_an_announcement_and_an_erasure(world, wait):
    erased = world.process("erased", text_pdf()).id
    world.deliver(world.put("a.pdf", PDF))
    for call, action in [
        ("s3.DeleteObjects", lambda: erase.erase(erased, world.stack)),
        ("events.PutEvents", world.finish),
    ]:
        with pytest.raises(ClientError):
            failing(world, call, action)
    wait(HOUR)
    assert (world.sweep(), world.sweep()) == ([("lost", "announce"), ("erasing", "delete")], [])
    assert (world.keys(f"documents/{erased}"), world.document("a.pdf").claim) == ([], None)


def test_sweep_keeps_to_its_budget_resumes_has_a_dry_run_and_never_scans(world):
    for key in "abc":
        world.process(key, text_pdf([[key]]))
    world.stack.settings.default_options = "blocks=line"
    calls = []
    world.before_call = calls.append
    assert len(world.sweep(dry_run=True)) == 3
    assert set(calls) == {
        "dynamodb.Query",
        "dynamodb.GetItem",
        "s3.HeadObject",
        "s3.ListObjectsV2",
        "sqs.GetQueueAttributes",
    }
    assert [len(world.sweep(budget=2)) for _ in range(3)] == [2, 1, 0]
    assert "dynamodb.Scan" not in calls
    assert world.drain() == 3


@pytest.mark.parametrize("mishap", ["gone before", "gone after", "bad defaults", "pages lost"])
def test_old_result_stays_for_good(world, monkeypatch, mishap):
    before = world.process("a.pdf", PDF)
    world.stack.settings.default_options = "blocks=nonsense" if mishap == "bad defaults" else "blocks=line"
    if mishap == "gone before":
        world.s3.delete_object(Bucket=UPLOADS, Key="a.pdf")
    assert world.sweep() == [("stale", "leave" if mishap == "gone before" else "queue")]
    if mishap == "gone after":
        world.s3.delete_object(Bucket=UPLOADS, Key="a.pdf")
    monkeypatch.setattr(split, "READING_SHARE", 0)
    deliver_queue(world)
    if mishap == "pages lost":
        merge(MergeRequest(job=world.job("a.pdf"), results=[BatchResult(stored=False)]), world.stack)
    assert (world.receipt("a.pdf"), world.sweep()) == (before, [])
    assert "first harvest" in world.export(before, "text")


def test_queued_request_does_not_bring_an_erased_document_back(world):
    id = world.process("a.pdf", PDF).id
    assert world.sweep(ids=[id, "unknown"]) == [("asked", "queue"), ("asked", "leave")]
    erase.erase(id, world.stack)
    assert (world.drain(), world.stack.table.document(id), world.receipt("a.pdf")) == (1, None, None)


def test_partial_result_of_a_lost_batch_is_made_whole_later(world, wait, monkeypatch):
    monkeypatch.setattr(split, "READING_SHARE", 0)
    world.deliver(world.put("a.pdf", PDF))
    merge(MergeRequest(job=world.job("a.pdf"), results=[BatchResult(stored=False)]), world.stack)
    assert world.receipt("a.pdf").status == "partial"
    wait(HOUR)
    assert (world.sweep(), world.drain()) == ([("retry", "queue")], 1)
    assert world.receipt("a.pdf").status == "done"


def test_superseded_revision_expires_only_if_asked_and_only_in_time(world, wait):
    old = world.process("a.pdf", PDF)
    wait(100 * DAY)
    world.sweep(ids=[old.id])
    world.drain()
    wait(6 * DAY)
    assert world.sweep() == []
    world.stack.settings.superseded_days = 7
    assert world.sweep() == []
    wait(2 * DAY)
    assert (world.sweep(), world.sweep()) == ([("superseded", "delete")], [])
    current = [key for keys in world.receipt("a.pdf").exports.values() for key in keys]
    assert world.keys("documents/") == sorted(current)


@pytest.mark.parametrize("tries", [1, 3])
def test_batch_that_runs_out_of_time_keeps_its_pages_and_goes_on(world, monkeypatch, tries):
    def one_page(path, tasks, *rest):
        asked.append([task.number for task in tasks])
        pages = real(path, tasks, *rest)
        pages.summaries = {tasks[0].number: pages.summaries[tasks[0].number]}
        return pages

    asked, real = [], recognize.read_batch
    monkeypatch.setattr(split, "READING_SHARE", 0)
    monkeypatch.setattr(recognize, "read_batch", one_page)
    world.deliver(world.put("a.pdf", text_pdf([["one"], ["two"], ["three"]])))
    request, result = BatchRequest(job=world.job("a.pdf"), number=0), BatchResult(stored=False)
    for _ in range(min(tries, 2)):
        with pytest.raises(Timeout):
            recognize.recognize(request, time.monotonic() + 900, world.stack)
    if tries == 3:
        result = recognize.recognize(request, time.monotonic() + 900, world.stack)
    merge(MergeRequest(job=request.job, results=[result]), world.stack)
    receipt = world.receipt("a.pdf")
    assert asked == [[1, 2, 3], [2, 3], [3]][:tries]
    assert world.export(receipt, "text").split() == ["one", "two", "three"][:tries]
    assert json.loads(world.export(receipt, "metadata"))["status"] == ("done" if tries == 3 else "partial")
