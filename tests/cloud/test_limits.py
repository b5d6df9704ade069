"""What AWS enforces and the emulator does not."""

import json
import time

import pytest

from oatmill.cloud.messages import BatchRequest, Job, MergeRequest
from oatmill.cloud.steps import recognize
from oatmill.cloud.steps.leases import WORKFLOW_LEASE_SECONDS
from oatmill.cloud.steps.merge import merge
from oatmill.cloud.steps.split import MAX_BATCHES, in_batches
from oatmill.cloud.telemetry import metrics
from oatmill.errors import OcrUnavailable
from oatmill.limits import MAX_PAGES, NATIVE_PAGE_SECONDS, OCR_PAGE_SECONDS
from oatmill.local.deploy import ROOT, load_template
from oatmill.model import PageTask
from tests.pdfs import scan_pdf, text_pdf

DEFINITION = json.loads((ROOT / "functions/workflow.asl.json").read_text())
TEMPLATE = load_template()


@pytest.mark.parametrize("pages", [0, 1, 1001, MAX_PAGES - 1, MAX_PAGES])
def test_batches_are_bounded_and_hold_every_page(pages):
    tasks = [PageTask(number) for number in range(1, pages + 1)]
    batches = in_batches(tasks)
    assert len(batches) <= 250
    assert [task for batch in batches for task in batch] == tasks


def test_history_fits_when_every_retry_is_used():
    def events(state):
        tries = 1 + sum(rule["MaxAttempts"] for rule in state.get("Retry", []))
        # A task is scheduled, started and ended. One that waits for a token is also submitted.
        a_try = 4 if state.get("Resource", "").endswith(".waitForTaskToken") else 3
        return 2 + (a_try * tries if state["Type"] == "Task" else 2)

    states = DEFINITION["States"]
    batch = 2 + sum(map(events, states["Read batches"]["ItemProcessor"]["States"].values()))
    # A Pass state has no events but those of entering and leaving.
    assert MAX_BATCHES * (batch - 2) + sum(map(events, states.values())) + 2 < 25_000


def test_execution_name_and_state_fit(world):
    world.stack.start_workflow(Job(id="a" * 64 + "-" + "b" * 12, token="c" * 32), MAX_BATCHES)
    ((name, state),) = world.executions().items()
    assert len(name) <= 80
    assert len(json.dumps(state)) < 4096


def test_lease_parts_and_queued_batches_outlast_an_execution():
    resources, longest = TEMPLATE["Resources"], DEFINITION["TimeoutSeconds"]
    rules = resources["ResultsBucket"]["Properties"]["LifecycleConfiguration"]["Rules"]
    (parts,) = (rule for rule in rules if rule["Prefix"] == "work/")
    assert longest < WORKFLOW_LEASE_SECONDS < parts["ExpirationInDays"] * 86400
    assert longest < resources["OcrQueue"]["Properties"]["MessageRetentionPeriod"]


def test_throttling_cannot_make_a_batch_a_dead_letter():
    queue = TEMPLATE["Resources"]["OcrQueue"]["Properties"]
    assert (
        queue["RedrivePolicy"]["maxReceiveCount"] * queue["VisibilityTimeout"] > DEFINITION["TimeoutSeconds"]
    )


def test_state_fits_when_every_batch_of_the_longest_document_fails(world, monkeypatch):
    def unavailable(*args):
        raise OcrUnavailable(f"Tesseract lacks {language}.", "é" * 2000)

    language = "+".join(f"absent{number}" for number in range(200))
    world.deliver(world.put("a.pdf", scan_pdf(["A line"])))
    job = world.job("a.pdf")
    monkeypatch.setattr(recognize, "read_batch", unavailable)
    result = recognize.recognize(BatchRequest(job=job, number=0), time.monotonic() + 900, world.stack)
    assert result.error.code == "ocr_unavailable"
    count = len(in_batches([PageTask(number) for number in range(MAX_PAGES)]))
    state = {
        "job": job.model_dump(),
        "batches": list(range(count)),
        "results": [result.model_dump()] * count,
        "fault": {"Error": "e" * 256, "Cause": "c" * 32_768},  # the most that the service allows
    }
    assert len(json.dumps(state)) < 256 * 1024


def test_retries_of_a_batch_have_time_for_its_slowest_pages():
    (*_, any_error) = DEFINITION["States"]["Read batches"]["ItemProcessor"]["States"]["Read batch"]["Retry"]
    page_seconds = NATIVE_PAGE_SECONDS + OCR_PAGE_SECONDS
    pages_a_try = (TEMPLATE["Globals"]["Function"]["Timeout"] - recognize.RESERVE_SECONDS) // page_seconds
    assert pages_a_try * (1 + any_error["MaxAttempts"]) >= MAX_PAGES / MAX_BATCHES


@pytest.mark.parametrize("name", ["UploadBucket", "ResultsBucket"])
def test_bucket_is_private_encrypted_tls_only_and_outlives_the_stack(name):
    bucket, policy = TEMPLATE["Resources"][name], TEMPLATE["Resources"][f"{name}Policy"]
    assert list(bucket["Properties"]["PublicAccessBlockConfiguration"].values()) == [True] * 4
    assert bucket["Properties"]["BucketEncryption"]
    (statement,) = policy["Properties"]["PolicyDocument"]["Statement"]
    assert (statement["Effect"], statement["Action"]) == ("Deny", "s3:*")
    assert statement["Condition"] == {"Bool": {"aws:SecureTransport": "false"}}
    assert bucket["DeletionPolicy"] == policy["DeletionPolicy"] == "RetainExceptOnCreate"


def test_dashboard_and_alarms_name_metrics_that_the_functions_send(world):
    metrics.clear_metrics()
    world.process("done", text_pdf())
    for key, pdf, outcome in [
        ("partial", scan_pdf(["A line"]), {}),
        ("fault", text_pdf([["x"]]), {"give_up": True}),
    ]:
        world.deliver(world.put(key, pdf))
        merge(MergeRequest(job=world.job(key), **outcome), world.stack)
    resources = [resource.get("Properties", {}) for resource in TEMPLATE["Resources"].values()]
    watched = {alarm["MetricName"] for alarm in resources if alarm.get("Namespace") == "Oatmill"}
    widgets = json.loads(TEMPLATE["Resources"]["Dashboard"]["Properties"]["DashboardBody"]["Fn::Sub"][0])[
        "widgets"
    ]
    watched |= {
        line[1] for widget in widgets for line in widget["properties"]["metrics"] if line[0] == "Oatmill"
    }
    assert watched == set(metrics.metric_set)
