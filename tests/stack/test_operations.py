"""The state machine's unhappy paths, the dead-letter queue and the operator's commands, on the emulator."""

import hashlib
import json

import pytest

from oatmill.cloud.admin.operations import Operations
from oatmill.local.stack import passing_stack
from scripts.deploy import check_bucket, deployed_parameters
from tests.pdfs import join_pdfs, scan_pdf, text_pdf
from tests.stack.served import eventually, oatmill


@pytest.fixture
def rewire(served):
    """Changes the deployed definition for one test. Retries keep their number and lose their pauses."""
    workflows, arn = served.session.client("stepfunctions"), served.outputs["Workflow"]
    original = workflows.describe_state_machine(stateMachineArn=arn)["definition"]

    def change(edit):
        definition = json.loads(
            original,
            object_hook=lambda node: node | {"IntervalSeconds": 0} if "MaxAttempts" in node else node,
        )
        edit(definition, definition["States"])
        workflows.update_state_machine(stateMachineArn=arn, definition=json.dumps(definition))

    yield change
    workflows.update_state_machine(stateMachineArn=arn, definition=original)


def execution_of(served, receipt):
    workflows = served.session.client("stepfunctions")
    listed = workflows.list_executions(stateMachineArn=served.outputs["Workflow"])["executions"]
    return next(
        (item["executionArn"] for item in listed if item["name"].startswith(receipt["id"][:32])), None
    )


def failed_tries(served, receipt):
    history = served.session.client("stepfunctions").get_execution_history(
        executionArn=execution_of(served, receipt)
    )
    return sum(event["type"] in ("TaskFailed", "LambdaFunctionFailed") for event in history["events"])


def test_batch_that_keeps_failing_is_retried_and_gives_a_partial_result(served, rewire):
    rewire(lambda _, states: states["Read batches"]["ItemSelector"].pop("number.$"))
    served.put("lost-batch.pdf", join_pdfs(text_pdf([["Typed before the fault"]]), scan_pdf(["Never read"])))
    receipt = served.receipt("lost-batch.pdf")
    assert (receipt["status"], failed_tries(served, receipt)) == ("partial", 8)
    assert served.read(receipt["exports"]["text"][0]).split() == b"Typed before the fault".split()


def test_merge_that_keeps_failing_is_retried_and_recorded(served, rewire):
    rewire(lambda _, states: states["Merge"]["Parameters"].pop("job.$"))
    served.put("no-merge.pdf", text_pdf([["Never merged"]]))
    receipt = served.receipt("no-merge.pdf")
    assert (receipt["status"], failed_tries(served, receipt)) == ("failed", 5)
    assert "merging them failed" in receipt["error"]["message"]


def test_aborted_execution_ends_as_failed_and_the_operator_can_see_and_mend_it(served, rewire):
    def pause(definition, states):
        states["Pause"] = {"Type": "Wait", "Seconds": 600, "Next": definition["StartAt"]}
        definition["StartAt"] = "Pause"

    rewire(pause)
    pdf = text_pdf([["Stopped by hand"]])
    served.put("by hand/aborted.pdf", pdf)
    id = hashlib.sha256(pdf).hexdigest()
    arn = eventually(lambda: execution_of(served, {"id": id}))
    served.session.client("stepfunctions").stop_execution(executionArn=arn)
    assert "aborted" in served.receipt("by hand/aborted.pdf")["error"]["message"]
    rewire(lambda *_: None)

    overview = oatmill(served.state, "status", "--local").stdout
    assert "by hand/aborted.pdf\n  internal: The document's workflow was aborted." in overview
    shown = json.loads(oatmill(served.state, "status", "by hand/aborted.pdf", "--local").stdout)
    assert (shown["id"], shown["status"], shown["keys"]) == (id, "failed", ["by hand/aborted.pdf"])
    assert arn.endswith(shown["correlation_id"])
    assert oatmill(served.state, "reprocess", id, "--local").stdout.endswith("Queued 1.\n")
    eventually(lambda: served.receipt("by hand/aborted.pdf")["status"] == "done")
    assert oatmill(served.state, "backfill", "by hand/", "--local").stdout == "Queued 1.\n"


def test_message_that_fails_every_delivery_ends_as_failed(served):
    sqs, secrets = served.session.client("sqs"), served.session.client("secretsmanager")
    queue = {"QueueUrl": served.outputs["Queue"]}
    original = sqs.get_queue_attributes(**queue, AttributeNames=["RedrivePolicy"])["Attributes"]
    sooner = json.loads(original["RedrivePolicy"]) | {"maxReceiveCount": 1}
    sqs.set_queue_attributes(**queue, Attributes={"RedrivePolicy": json.dumps(sooner)})
    secrets.delete_secret(SecretId=served.outputs["Passwords"])
    try:
        served.put("dead.pdf", text_pdf([["Locked"]], password="sesame"))
        assert served.receipt("dead.pdf")["error"]["message"] == "Every try at taking the upload in failed."
    finally:
        secrets.restore_secret(SecretId=served.outputs["Passwords"])
        sqs.set_queue_attributes(**queue, Attributes=original)


def test_existing_bucket_is_watched_and_backfilled():
    with passing_stack({"ExistingBucket": "archive"}) as stack:
        s3, operations = stack.session.client("s3"), Operations(stack.client)
        assert not [bucket for bucket in s3.list_buckets()["Buckets"] if "upload" in bucket["Name"]]
        assert deployed_parameters(stack.session, "oatmill")["ExistingBucket"] == "archive"
        assert deployed_parameters(stack.session, "absent") == {}
        s3.create_bucket(Bucket="archive")
        old = [f"old/a+b {number:02}.pdf" for number in range(11)]
        for key, body in [*((key, text_pdf()) for key in [*old, "other.pdf"]), ("old/", b"")]:
            s3.put_object(Bucket="archive", Key=key, Body=body)
        s3.put_object(Bucket="archive", Key="old/z", Body=text_pdf(), Metadata={"oatmill-blocks": "no"})
        s3.put_bucket_notification_configuration(
            Bucket="archive", NotificationConfiguration={"EventBridgeConfiguration": {}}
        )

        check_bucket(stack.session, "archive")

        assert list(operations.backfill("", "old/z", dry_run=True)) == ["other.pdf"]
        assert list(operations.backfill("old/", "", dry_run=False)) == [*old, "old/z"]
        s3.put_object(Bucket="archive", Key="new.pdf", Body=text_pdf([["New"]]))
        for key in [*old, "new.pdf"]:
            assert eventually(lambda key=key: stack.client.final_receipt(key)).revision.endswith("-1")
        eventually(lambda: stack.client.final_receipt("old/z"))
        assert stack.client.final_receipt("other.pdf") is None
        overview = operations.overview()
        assert overview["documents"] == {"processing": 0, "done": 2, "partial": 0, "failed": 0}
        assert (overview["refused_uploads"], overview["reasons"]) == (1, {"invalid_option": 1})


def test_command_says_when_no_local_stack_is_running(tmp_path):
    done = oatmill(tmp_path, "status", "--local")
    assert (done.returncode, "oatmill serve" in done.stderr) == (1, True)
