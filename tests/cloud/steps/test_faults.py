"""Each call of the workflow fails in turn, and the platform's redelivery must mend it."""

import json
import re
import time
from random import Random

import pytest
from botocore.exceptions import ClientError

from oatmill.cloud.messages import BatchRequest, Job, MergeRequest
from oatmill.cloud.steps import split
from oatmill.cloud.steps.merge import merge
from oatmill.cloud.steps.recognize import recognize
from tests.cloud.world import RESULTS
from tests.pdfs import text_pdf

SEED = 6
PDF = text_pdf(pages=[["The first harvest"], ["The second harvest"]])
# What differs between two clean runs, or counts the attempts.
VARYING = ("stamp", "updated", "attempt", "correlation_id", "trigger", "sequencer", "published", "modified")
TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")


class Crash(BaseException):
    """The function dies, so none of its error handling runs."""


class Run:
    """One upload, or several of the same bytes, with faults at the calls of the given numbers."""

    def __init__(self, world, random, before=(), after=()):
        self.world, self.random, self.before, self.after = world, random, before, after
        self.calls, self.faults = [], 0

    def __call__(self, keys):
        world = self.world
        known, events = self.execution_arns(), len(world.events())
        uploads = len(world.events("Upload Ended"))
        notices = [world.put(key, PDF, export="text") for key in keys]
        world.before_call, world.after_call = self.call_begins, self.call_ends
        for notice in notices:
            self.retried(lambda tries, notice=notice: world.deliver(notice, notice.sequencer, tries))
        executions = self.execution_arns() - known
        for arn in executions:
            self.execute(json.loads(world.workflows.describe_execution(executionArn=arn)["input"]))
        world.before_call = world.after_call = lambda call: None
        announced = {(event["id"], event["status"]) for event in world.events()[events:]}
        announced |= {(event["key"], event["status"]) for event in world.events("Upload Ended")[uploads:]}
        return {"executions": len(executions), "announced": announced, **self.take_state()}

    def execute(self, state):
        job, stack = Job(**state["job"]), self.world.stack
        results = [
            self.retried(
                lambda _, n=n: recognize(BatchRequest(job=job, number=n), time.monotonic() + 900, stack)
            )
            for n in state["batches"]
        ]
        self.retried(lambda _: merge(MergeRequest(job=job, results=results), stack))

    def retried(self, step):
        for tries in range(1, 13):
            faults = self.faults
            try:
                return step(tries)
            except (ClientError, Crash):
                assert self.faults > faults, "The step failed by itself."
        raise AssertionError("The step never succeeded.")

    def call_begins(self, name):
        self.calls.append(name)
        self.fail_at(self.before)

    def call_ends(self, name):
        self.fail_at(self.after)

    def fail_at(self, numbers):
        if len(self.calls) in numbers:
            self.faults += 1
            throttle = ClientError({"Error": {"Code": "ThrottlingException"}}, self.calls[-1])
            raise self.random.choice([throttle, Crash()])

    def execution_arns(self):
        listed = self.world.workflows.list_executions(
            stateMachineArn=self.world.stack.settings.workflow_arn, maxResults=1000
        )
        return {item["executionArn"] for item in listed["executions"]}

    def take_state(self):
        """All items and files but the parts, which it then removes for the next run."""
        s3, table = self.world.s3, self.world.stack.table.dynamo
        items = sorted(table.scan()["Items"], key=lambda item: (item["pk"], item["sk"]))
        (revision,) = [item["revision"] for item in items if item["sk"] == "document"]
        keys = self.world.keys("")
        files = {
            key: s3.get_object(Bucket=RESULTS, Key=key)["Body"].read() for key in keys if key[:5] != "work/"
        }
        s3.delete_objects(Bucket=RESULTS, Delete={"Objects": [{"Key": key} for key in keys]})
        for item in items:
            table.delete_item(Key={"pk": item["pk"], "sk": item["sk"]})
        kept = [{name: item[name] for name in sorted(item) if name not in VARYING} for item in items]
        fingerprint = revision.partition("-")[0]
        return {
            "items": TIME.sub("", str(sorted(kept, key=lambda item: TIME.sub("", str(item))))).replace(
                revision, fingerprint
            ),
            "files": str(files).replace(revision, fingerprint),
        }


@pytest.fixture(autouse=True)
def _hand_every_page_on(monkeypatch):
    """So that the Map has a batch to read, without the cost of OCR."""
    monkeypatch.setattr(split, "READING_SHARE", 0)


@pytest.mark.parametrize("when", ["before", "after"])
def test_any_one_call_may_fail(world, when):
    random = Random(SEED)
    clean = Run(world, random)
    expected = clean(["a.pdf"])
    assert "second harvest" in expected["files"]
    assert expected["executions"] == 1
    assert ("a.pdf", "done") in expected["announced"]
    assert {call.partition(".")[0] for call in clean.calls} == {"s3", "dynamodb", "stepfunctions", "events"}
    for number, call in enumerate(clean.calls, 1):
        run = Run(world, random, **{when: [number]})
        assert run(["a.pdf"]) == expected, f"{when} call {number}, {call}"
        assert run.faults == 1


def test_many_calls_may_fail_while_two_keys_wait_for_one_document(world):
    random = Random(SEED)
    expected = Run(world, random)(["a.pdf", "b.pdf"])
    for _ in range(4):
        before, after = random.sample(range(1, 90), 3), random.sample(range(1, 90), 3)
        run = Run(world, random, before, after)
        assert run(["a.pdf", "b.pdf"]) == expected, (before, after)
        assert run.faults > 1
