"""What holds for the deployed resources whatever the parameters."""

import json

import pytest

from oatmill.local.deploy import ROOT
from oatmill.local.nested import load_flat
from tests.template.deployed import Deployed

# An update that made one of these anew would lose data, an address or a name in someone's policy,
# or would fail, as it does on a second event source for the same queue and function.
KEPT_AT_AN_UPDATE = """
    UploadBucket UploadBucketPolicy ResultsBucket ResultsBucketPolicy Table Passwords ApiToken Logs Alarms
    UploadRule Queue QueuePolicy DeadLetters DeadLettersPolicy Workflow WorkflowRole Api ApiStage
    ExtractFunction OcrFunction MergeFunction RecoverFunction ReprocessFunction ApiFunction
    ExtractFunctionRole OcrFunctionRole MergeFunctionRole RecoverFunctionRole ReprocessFunctionRole
    ApiFunctionRole ExtractFunctionUploads RecoverFunctionDeadLetters
""".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def stack():
    return Deployed()


def sources(stack):
    """Each queue that feeds a function, and that function."""
    found = stack.all("Lambda::EventSourceMapping").values()
    return [(source["EventSourceArn"].removesuffix(".Arn"), source["FunctionName"]) for source in found]


def test_every_queue_hides_a_message_for_six_times_its_functions_timeout(stack):
    assert {queue for queue, _ in sources(stack)} == stack.all("SQS::Queue").keys() - {"DeliveryDeadLetters"}
    for queue, function in sources(stack):
        assert stack[queue]["VisibilityTimeout"] >= 6 * stack[function]["Timeout"]


def test_function_may_take_from_its_own_queue_and_no_other(stack):
    for action in ("sqs:ReceiveMessage", "sqs:DeleteMessage"):
        granted = {
            (resource, role)
            for role in stack.all("IAM::Role")
            for allowed, resource in stack.rights(role)
            if allowed == action
        }
        assert granted == {(f"{queue}.Arn", f"{function}Role") for queue, function in sources(stack)}


def test_only_answers_to_task_tokens_are_allowed_on_every_resource(stack):
    rights = {right for role in stack.all("IAM::Role") for right in stack.rights(role)}
    assert {action for action, resource in rights if resource == "*" or "*" in action} == {
        "states:SendTaskSuccess",
        "states:SendTaskFailure",
    }


def test_role_of_the_workflow_covers_its_tasks_and_those_of_older_executions(stack):
    states = json.loads((ROOT / "functions/workflow.asl.json").read_text())["States"]
    batches = states["Read batches"]["ItemProcessor"]
    assert batches["ProcessorConfig"] == {"Mode": "INLINE"}  # a distributed Map would need more rights
    tasks = [state for state in [*states.values(), *batches["States"].values()] if state["Type"] == "Task"]
    targets = {task["Parameters"].get("QueueUrl", task["Resource"]) for task in tasks}
    assert targets == {"${OcrQueue}", "${MergeFunction}"}
    assert stack.rights("WorkflowRole") == {
        ("sqs:SendMessage", "OcrQueue.Arn"),
        ("lambda:InvokeFunction", "MergeFunction.Arn"),
        ("lambda:InvokeFunction", "OcrFunction.Arn"),
    }


def test_one_throttled_call_does_not_set_off_an_alarm_on_age(stack):
    for queue in ("Queue", "OcrQueue"):
        assert stack[f"{queue}AgeAlarm"]["Threshold"] > stack[queue]["VisibilityTimeout"]


def test_old_layer_versions_are_deleted(stack):
    (layer,) = stack.all("Lambda::LayerVersion")
    assert stack.resources[layer]["DeletionPolicy"] == "Delete"


def test_update_keeps_what_cannot_be_made_anew_in_the_root_stack(stack):
    nested = "".join(path.read_text() for path in ROOT.glob("templates/*.yaml"))
    assert [
        name for name in KEPT_AT_AN_UPDATE if name not in stack.resources or f"\n  {name}:\n" in nested
    ] == []
    # CloudFormation adds at most one index in an update.
    assert len(stack["Table"]["GlobalSecondaryIndexes"]) == 6


def test_two_templates_may_not_give_one_name_two_meanings(tmp_path):
    nested = {"Type": "AWS::CloudFormation::Stack", "Properties": {"TemplateURL": "inner", "Parameters": {}}}
    (tmp_path / "outer").write_text(json.dumps({"Resources": {"Inner": nested, "Twice": {"Type": "One"}}}))
    (tmp_path / "inner").write_text(json.dumps({"Resources": {"Twice": {"Type": "Other"}}}))
    with pytest.raises(ValueError, match="Twice"):
        load_flat(tmp_path / "outer")
