"""The stack's resources on moto, with the workflow's steps called by hand."""

import json
import time
from itertools import count

import boto3
import pytest
from moto import mock_aws

from oatmill.cloud.admin.sweep import sweep
from oatmill.cloud.messages import BatchRequest, Delivery, Job, MergeRequest, Notice, SweepRequest
from oatmill.cloud.settings import StackSettings
from oatmill.cloud.steps.admit import admit
from oatmill.cloud.steps.merge import merge
from oatmill.cloud.steps.recognize import recognize
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.receipts import read_receipt
from oatmill.local.deploy import load_template

UPLOADS = "oatmill-uploads"
RESULTS = "oatmill-results"
TOKEN = "test-token"
# Each session would otherwise parse the services' models again, which takes longer than most tests.
_MODELS = boto3.Session()._loader


def new_session():
    session = boto3.Session(region_name="us-east-1")
    session._session.register_component("data_loader", _MODELS)
    return session


def _name(operation):
    return f"{operation.service_model.service_name}.{operation.name}"


class World:
    def __init__(self):
        self.session = new_session()
        self.s3 = self.session.client("s3")
        self.workflows = self.session.client("stepfunctions")
        for bucket in (UPLOADS, RESULTS):
            self.s3.create_bucket(Bucket=bucket)
        table = load_template()["Resources"]["Table"]["Properties"]
        del (
            table["PointInTimeRecoverySpecification"],
            table["TimeToLiveSpecification"],
            table["SSESpecification"],
        )
        self.session.client("dynamodb").create_table(TableName="table", **table)
        workflow = self.workflows.create_state_machine(
            name="workflow", definition="{}", roleArn="arn:aws:iam::123456789012:role/workflow"
        )
        self.session.client("secretsmanager").create_secret(Name="passwords", SecretString="[]")
        self.session.client("secretsmanager").create_secret(Name="token", SecretString=TOKEN)
        settings = StackSettings(
            stack_name="test",
            results_bucket=RESULTS,
            upload_bucket=UPLOADS,
            token_secret="token",
            table_name="table",
            queue_url=self.session.client("sqs").create_queue(QueueName="queue")["QueueUrl"],
            delivery_queue_url=self.session.client("sqs").create_queue(QueueName="deliveries")["QueueUrl"],
            workflow_arn=workflow["stateMachineArn"],
            passwords_secret="passwords",
            default_exports="oats,text,metadata",
        )
        self.stack = Stack(settings, self.session)
        self.sqs = self.session.client("sqs")
        self._sent = []
        # Only clients made from here on, which are the stack's, get these hooks.
        self.session.events.register("provide-client-params.eventbridge.PutEvents", self._note_events)
        self.before_call = self.after_call = lambda call: None
        self.session.events.register("before-call", lambda model, **_: self.before_call(_name(model)))
        self.session.events.register("after-call", lambda model, **_: self.after_call(_name(model)))
        self._numbers = count(1)
        self._finished = set()

    def _note_events(self, params, **_):
        self._sent += params["Entries"]

    def events(self, kind="Document Ended"):
        return [json.loads(entry["Detail"]) for entry in self._sent if entry["DetailType"] == kind]

    def put(self, key, body, **options):
        metadata = {f"oatmill-{name}": value for name, value in options.items()}
        etag = self.s3.put_object(Bucket=UPLOADS, Key=key, Body=body, Metadata=metadata)["ETag"]
        return Notice(bucket=UPLOADS, key=key, etag=etag.strip('"'), sequencer=f"{next(self._numbers):018X}")

    def deliver(self, notice, message_id=None, tries=1):
        message_id = message_id or f"message-{next(self._numbers)}"
        admit(
            notice, Delivery(message_id=message_id, tries=tries, deadline=time.monotonic() + 900), self.stack
        )

    def drain(self):
        """Deliver what is in the queue, run the executions, and return how many messages there were."""
        url, count = self.stack.settings.queue_url, 0
        while messages := self.sqs.receive_message(QueueUrl=url).get("Messages"):
            self.deliver(Notice.from_event(json.loads(messages[0]["Body"])), messages[0]["MessageId"])
            self.sqs.delete_message(QueueUrl=url, ReceiptHandle=messages[0]["ReceiptHandle"])
            count += 1
        self.finish()
        return count

    def sweep(self, **request):
        """The cause and action of each chore."""
        report = sweep(SweepRequest(**request), time.monotonic() + 300, self.stack)
        assert report.errors == 0
        return [(chore.cause, chore.action) for chore in report.chores]

    def document(self, key):
        return self.stack.table.document(self.stack.table.upload(key).id)

    def job(self, key):
        return Job(id=self.document(key).id, token=self.document(key).claim.token)

    def keys(self, prefix):
        return [
            item["Key"] for item in self.s3.list_objects_v2(Bucket=RESULTS, Prefix=prefix).get("Contents", [])
        ]

    def executions(self):
        """The input of each execution, by its name."""
        listed = self.workflows.list_executions(stateMachineArn=self.stack.settings.workflow_arn)
        described = [
            self.workflows.describe_execution(executionArn=item["executionArn"])
            for item in listed["executions"]
        ]
        return {item["name"]: json.loads(item["input"]) for item in described}

    def finish(self):
        """Run the executions that have not been run."""
        for name, state in self.executions().items():
            if name not in self._finished:
                job = Job(**state["job"])
                requests = [BatchRequest(job=job, number=number) for number in state["batches"]]
                results = [recognize(request, time.monotonic() + 900, self.stack) for request in requests]
                merge(MergeRequest(job=job, results=results), self.stack)
                self._finished.add(name)

    def process(self, key, body, **options):
        self.deliver(self.put(key, body, **options))
        self.finish()
        return self.receipt(key)

    def receipt(self, key):
        return read_receipt(self.s3, RESULTS, key)

    def export(self, receipt, name):
        (key,) = receipt.exports[name]
        return self.s3.get_object(Bucket=RESULTS, Key=key)["Body"].read().decode()


@pytest.fixture
def wait(monkeypatch):
    """Moves the time of day on by some seconds."""

    def move(seconds):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + seconds)

    return move


@pytest.fixture
def world():
    with mock_aws():
        yield World()
