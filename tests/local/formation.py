"""A deployed stack, as CloudFormation's and Lambda's documentation describe it, and stand-ins for programs."""

import json
import sys
from pathlib import Path

from botocore.awsrequest import AWSResponse

LAYER = "arn:aws:lambda:us-east-1:123456789012:layer:Layer"
STACK_ID = "arn:aws:cloudformation:us-east-1:123456789012:stack/mill/1"
RESOURCES = {
    "Layer1a2b": ("AWS::Lambda::LayerVersion", f"{LAYER}:4", "Retain"),
    "ResultsBucket": ("AWS::S3::Bucket", "mill-results", "RetainExceptOnCreate"),
    "ResultsBucketPolicy": ("AWS::S3::BucketPolicy", "mill-policy", "RetainExceptOnCreate"),
    "Table": ("AWS::DynamoDB::Table", "mill-table", "RetainExceptOnCreate"),
    "Queue": ("AWS::SQS::Queue", "mill-queue", None),
}


class Formation:
    """Answers a session's calls about the stack `mill`. It published the layer's versions 1, 2 and 4."""

    def __init__(self, session):
        self.status, self.is_protected = "UPDATE_COMPLETE", False
        self.parameters = {"OcrLanguages": "spa", "BuildId": "old"}
        self.versions = {2, 3, 4}  # the third is another stack's
        self.forbidden = None
        for service in ("cloudformation", "lambda"):
            session.events.register(f"before-parameter-build.{service}", self._note)
            session.events.register(f"before-call.{service}", self._answer)

    def _note(self, params, context, **_):
        context["given"] = dict(params)

    def _answer(self, model, context, **_):
        given, fault = context["given"], None
        name = given.get("StackName", STACK_ID)
        if model.name == self.forbidden:
            fault = {"Code": "AccessDenied", "Message": "Not allowed"}
        elif name != STACK_ID and (name != "mill" or self.status == "DELETE_COMPLETE"):
            fault = {"Code": "ValidationError", "Message": f"Stack with id {name} does not exist"}
        if fault:
            return AWSResponse("", 400, {}, None), {"Error": fault}
        return AWSResponse("", 200, {}, None), getattr(self, model.name)(**given) or {}

    def DescribeStacks(self, StackName):
        stack = {
            "StackId": STACK_ID,
            "StackStatus": self.status,
            "StackStatusReason": "Queue failed.",
            "EnableTerminationProtection": self.is_protected,
            "Parameters": [{"ParameterKey": k, "ParameterValue": v} for k, v in self.parameters.items()],
        }
        return {"Stacks": [stack]}

    def DeleteStack(self, StackName):
        self.status = "DELETE_COMPLETE"

    def GetTemplate(self, StackName, TemplateStage):
        resources = {name: {"DeletionPolicy": policy} for name, (_, _, policy) in RESOURCES.items()}
        return {"TemplateBody": json.dumps({"Resources": resources})}

    def ListStackResources(self, StackName):
        status = "DELETE_COMPLETE" if self.status == "ROLLBACK_COMPLETE" else "CREATE_COMPLETE"
        summaries = [
            {
                "LogicalResourceId": name,
                "ResourceType": kind,
                "PhysicalResourceId": id_,
                "ResourceStatus": status,
            }
            for name, (kind, id_, _) in RESOURCES.items()
        ]
        return {"StackResourceSummaries": summaries}

    def DescribeStackEvents(self, StackName, NextToken=None):
        """A resource has no id when its creation starts."""
        ids = [f"{LAYER}:2", f"{LAYER}:1"] if NextToken else [f"{LAYER}:4", ""]
        events = [{"ResourceType": "AWS::Lambda::LayerVersion", "PhysicalResourceId": id_} for id_ in ids]
        return {"StackEvents": events} | ({} if NextToken else {"NextToken": "older"})

    def ListLayerVersions(self, LayerName):
        assert LayerName == "Layer"
        return {"LayerVersions": [{"LayerVersionArn": f"{LAYER}:{number}"} for number in self.versions]}

    def DeleteLayerVersion(self, LayerName, VersionNumber):
        assert LayerName == "Layer"
        self.versions.remove(VersionNumber)


class Program:
    """Records its runs.

    `replies` has the output, or the exit status, for the arguments that a run begins with.
    """

    SOURCE = """
import json, os, sys
with open(sys.argv[0] + ".runs", "a") as runs, open(sys.argv[0] + ".replies") as replies:
    docker = {name: value for name, value in os.environ.items() if name.startswith("DOCKER_")}
    print(json.dumps([sys.argv[1:], docker]), file=runs)
    for start, reply in json.load(replies).items():
        if " ".join(sys.argv[1:]).startswith(start):
            sys.exit(reply) if isinstance(reply, int) else print(reply)
"""

    def __init__(self, path):
        self.path, self._replies = str(path), {}
        path.write_text(f"#!{sys.executable} -S{self.SOURCE}")
        path.chmod(0o755)
        Path(f"{path}.runs").touch()
        self.reply({})

    def reply(self, replies):
        self._replies |= replies
        Path(f"{self.path}.replies").write_text(json.dumps(self._replies))

    def _runs(self):
        return [json.loads(line) for line in Path(f"{self.path}.runs").read_text().splitlines()]

    @property
    def runs(self):
        return [arguments for arguments, _ in self._runs()]

    @property
    def docker_variables(self):
        return [variables for _, variables in self._runs()]
