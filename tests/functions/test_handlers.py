import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from functions.extract import handler as extract
from functions.merge import handler as merge
from functions.ocr import handler as ocr
from functions.recover import handler as recover
from functions.reprocess import handler as reprocess
from oatmill.cloud import recipe
from oatmill.local.deploy import ROOT, load_template
from tests.cloud.callbacks import answers_of
from tests.pdfs import scan_pdf, text_pdf

CONTEXT = SimpleNamespace(
    function_name="test",
    memory_limit_in_mb=2048,
    invoked_function_arn="arn:aws:lambda:us-east-1:123456789012:function:test",
    aws_request_id="request",
    get_remaining_time_in_millis=lambda: 900_000,
)


def sample(name):
    return json.loads((ROOT / "events" / f"{name}.json").read_text())


def batch_event(world, receives=1):
    """The sample, made the first batch of the only execution."""
    event = sample("ocr")
    (record,), (state,) = event["Records"], world.executions().values()
    record["body"] = json.dumps(json.loads(record["body"]) | {"job": state["job"]})
    record["attributes"]["ApproximateReceiveCount"] = str(receives)
    return event


@pytest.fixture(autouse=True)
def _use_world(world, monkeypatch):
    for module in (extract, ocr, merge, recover, reprocess):
        monkeypatch.setattr(module, "current_stack", lambda: world.stack)


def test_sample_events_take_a_scan_from_upload_to_receipt(world):
    world.put("inbox/report.pdf", scan_pdf(["Barley and oats were milled today"]))
    assert extract.handler(sample("extract"), CONTEXT) == {"batchItemFailures": []}
    (state,) = world.executions().values()
    job = {"job": state["job"]}
    answers = answers_of(world)
    ocr.handler(batch_event(world), CONTEXT)
    assert answers == sample("merge")["results"]
    assert merge.handler(sample("merge") | job, CONTEXT)["status"] == "done"
    assert "Barley and oats" in world.export(world.receipt("inbox/report.pdf"), "text")


def test_execution_begun_before_there_was_an_ocr_queue_is_answered_directly(world):
    world.deliver(world.put("a.pdf", scan_pdf(["Barley and oats"])))
    assert ocr.handler({"job": world.job("a.pdf").model_dump(), "number": 0}, CONTEXT) == {"stored": True}


def test_daily_probe_is_answered():
    probe = load_template()["Resources"]["OcrFunction"]["Properties"]["Events"]["DailyProbe"]
    assert ocr.handler(json.loads(probe["Properties"]["Input"]), CONTEXT)["error"] is None


def test_dead_lettered_batch_costs_one_try_and_not_the_document(world):
    world.deliver(world.put("a.pdf", scan_pdf(["Barley and oats"])))
    answers = answers_of(world)
    assert recover.handler(batch_event(world, receives=251), CONTEXT) == {"batchItemFailures": []}
    assert answers == ["dead_letter"]
    assert world.receipt("a.pdf").status == "processing"


def test_message_that_fails_is_reported_and_brought_back_soon(world):
    sqs, url = world.session.client("sqs"), world.stack.settings.queue_url
    sqs.send_message(QueueUrl=url, MessageBody="not an event")
    (message,) = sqs.receive_message(QueueUrl=url, VisibilityTimeout=1000)["Messages"]
    event = sample("extract")
    event["Records"][0].update(body=message["Body"], receiptHandle=message["ReceiptHandle"])
    failures = extract.handler(event, CONTEXT)["batchItemFailures"]
    assert failures == [{"itemIdentifier": event["Records"][0]["messageId"]}]
    assert len(sqs.receive_message(QueueUrl=url, WaitTimeSeconds=10)["Messages"]) == 1


def test_merge_of_an_erased_document_does_nothing(world):
    assert merge.handler(sample("merge"), CONTEXT)["status"] is None
    assert world.events() == []


def test_schedule_reprocesses_just_the_stale_documents_after_a_version_bump(world, monkeypatch):
    old = {key: world.process(key, text_pdf([[key]])) for key in ("one", "two")}
    world.process("copy", text_pdf([["one"]]))
    monkeypatch.setattr(recipe, "__version__", "99.0.0")
    current = world.process("three", text_pdf([["three"]]))

    chores = reprocess.handler(sample("reprocess"), CONTEXT)["chores"]
    assert sorted(chore["subject"] for chore in chores) == sorted(receipt.id for receipt in old.values())
    assert reprocess.handler(sample("reprocess"), CONTEXT)["chores"] == []
    assert world.drain() == 2
    fingerprint = current.revision.removesuffix("-1")
    assert [world.receipt(key).revision for key in ("one", "copy", "two")] == [f"{fingerprint}-2"] * 3
    assert world.receipt("three") == current
    assert "one" in world.export(old["one"], "text")

    assert reprocess.handler(sample("reprocess"), CONTEXT) == {"chores": [], "errors": 0, "finished": True}
    assert (world.drain(), len(world.executions())) == (0, 5)


def test_execution_that_timed_out_ends_as_failed(world):
    world.deliver(world.put("a.pdf", text_pdf()))
    event = sample("recover")
    (state,) = world.executions().values()
    assert json.loads(event["detail"]["input"]).keys() == state.keys()
    event["detail"]["input"] = json.dumps(state)
    recover.handler(event, CONTEXT)
    assert (world.receipt("a.pdf").status, world.receipt("a.pdf").error.code) == ("failed", "timeout")


def test_dead_letter_that_names_no_upload_does_not_hold_up_the_next(world):
    world.put("inbox/report.pdf", text_pdf())
    event = sample("extract")
    event["Records"].insert(0, event["Records"][0] | {"messageId": "other", "body": "[]"})
    assert recover.handler(event, CONTEXT) == {"batchItemFailures": []}
    assert world.receipt("inbox/report.pdf").error.code == "internal"


@pytest.mark.parametrize("name", ["extract", "ocr"])
def test_worker_starts_before_the_handler_loads_its_libraries(name):
    script = f"""
import sys
loaded = []
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and loaded.append("boto3" in sys.modules))
import functions.{name}.handler
print(loaded, "boto3" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "[False] True\n"
