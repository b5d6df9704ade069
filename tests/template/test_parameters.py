"""Each of a platform team's parameters, on and off."""

import json
import re

import pytest

from oatmill.local.deploy import ROOT
from tests.template.deployed import Deployed

KEY = "arn:aws:kms:us-east-1:1:key/own"
KEY_PROPERTIES = {
    "SQS::Queue": "KmsMasterKeyId",
    "SNS::Topic": "KmsMasterKeyId",
    "SecretsManager::Secret": "KmsKeyId",
    "Logs::LogGroup": "KmsKeyId",
}
MANUAL = (ROOT / "docs/parameters.md").read_text()


def values(stack, kind, name):
    return [item.get(name) for item in stack.all(kind).values()]


def roles_with(stack, action):
    return {role for role in stack.all("IAM::Role") if action in dict(stack.rights(role))}


def test_manual_names_every_parameter():
    assert [name for name in Deployed().template["Parameters"] if f"`{name}`" not in MANUAL] == []


@pytest.mark.parametrize("boundary", ["", "arn:aws:iam::1:policy/bounds"])
def test_boundary_is_on_every_role_or_none(boundary):
    stack = Deployed(PermissionsBoundary=boundary)
    assert set(values(stack, "IAM::Role", "PermissionsBoundary")) == {boundary or None}


@pytest.mark.parametrize("key", [None, KEY])
def test_key_encrypts_every_store_or_none(key):
    stack = Deployed(KmsKey=key or "", AccessLogs="true")
    for kind, name in KEY_PROPERTIES.items():
        assert set(values(stack, kind, name)) == {key}
    assert set(values(stack, "SQS::Queue", "SqsManagedSseEnabled")) == {not key}
    assert stack["Table"].get("SSESpecification", {}).get("KMSMasterKeyId") == key
    for encryption in values(stack, "S3::Bucket", "BucketEncryption"):
        (rule,) = encryption["ServerSideEncryptionConfiguration"]
        cipher = {"SSEAlgorithm": "aws:kms", "KMSMasterKeyID": key} if key else {"SSEAlgorithm": "AES256"}
        assert rule["ServerSideEncryptionByDefault"] == cipher
    for role in stack.all("IAM::Role"):
        rights = {right for right in stack.rights(role) if right[0].startswith("kms:")}
        assert rights == ({("kms:Decrypt", key), ("kms:GenerateDataKey", key)} if key else set())


def test_key_policy_in_the_manual_admits_every_service_that_writes_to_a_store():
    statements = json.loads(re.search(r"```json\n(.*?)```", MANUAL, re.DOTALL)[1])
    admitted = {
        item["Principal"]["Service"] for item in statements if "kms:GenerateDataKey*" in item["Action"]
    }
    policies = values(Deployed(), "SQS::QueuePolicy", "PolicyDocument")
    senders = {item["Principal"]["Service"] for policy in policies for item in policy["Statement"]}
    assert admitted == senders | {"cloudwatch.amazonaws.com", "logs.REGION.amazonaws.com"}


def test_subnets_hold_every_function_and_only_they_bring_network_rights():
    on, off = Deployed(Subnets="subnet-a,subnet-b", SecurityGroups="sg-c"), Deployed()
    for network in values(on, "Lambda::Function", "VpcConfig"):
        assert network == {"SubnetIds": ["subnet-a", "subnet-b"], "SecurityGroupIds": ["sg-c"]}
    assert roles_with(on, "ec2:CreateNetworkInterface") == on.all("IAM::Role").keys() - {"WorkflowRole"}
    assert set(values(off, "Lambda::Function", "VpcConfig")) == {None}
    assert not roles_with(off, "ec2:CreateNetworkInterface")


@pytest.mark.parametrize(
    ("parameters", "is_refused"),
    [
        ({}, False),
        ({"Subnets": "subnet-a", "SecurityGroups": "sg-c", "OcrQueueConcurrency": 2}, False),
        ({"Subnets": "subnet-a"}, True),
        ({"SecurityGroups": "sg-c"}, True),
        ({"OcrQueueConcurrency": 1}, True),
    ],
)
def test_settings_that_cannot_work_are_refused_before_anything_changes(parameters, is_refused):
    assert bool(Deployed(**parameters).broken_rules()) == is_refused


def test_access_logs():
    on, off = Deployed(AccessLogs="true", AccessLogBucket="audit"), Deployed()
    settings = on["ApiStage"]["AccessLogSettings"]
    assert settings["DestinationArn"] == "ApiAccessLogs.Arn"
    assert "$context.requestId" in json.loads(settings["Format"]).values()
    assert "\n" not in settings["Format"]
    assert values(on, "S3::Bucket", "LoggingConfiguration") == [
        {"DestinationBucketName": "audit", "LogFilePrefix": f"mill/{name}/"}
        for name in ("uploads", "results")
    ]
    assert "AccessLogSettings" not in off["ApiStage"]
    assert "ApiAccessLogs" not in off.resources
    assert set(values(off, "S3::Bucket", "LoggingConfiguration")) == {None}


@pytest.mark.parametrize("traces", [False, True])
def test_tracing_covers_every_function_and_the_workflow_or_none(traces):
    stack = Deployed(Tracing="true") if traces else Deployed()
    modes = {config["Mode"] for config in values(stack, "Lambda::Function", "TracingConfig")}
    assert modes == {"Active" if traces else "PassThrough"}
    assert stack["Workflow"]["TracingConfiguration"] == {"Enabled": traces}
    assert roles_with(stack, "xray:PutTraceSegments") == (set(stack.all("IAM::Role")) if traces else set())


@pytest.mark.parametrize(("parameters", "processor"), [({}, "x86_64"), ({"Architecture": "arm64"}, "arm64")])
def test_every_function_has_the_architecture(parameters, processor):
    assert {name for (name,) in values(Deployed(**parameters), "Lambda::Function", "Architectures")} == {
        processor
    }


@pytest.mark.parametrize("prefix", ["", "inbox/"])
def test_prefix_bounds_the_events_and_the_rights(prefix):
    stack = Deployed(ExistingBucket="ours", UploadPrefix=prefix)
    keys = {"object": {"key": [{"prefix": prefix}]}} if prefix else {}
    assert stack["UploadRule"]["EventPattern"]["detail"] == {"bucket": {"name": ["ours"]}} | keys
    rights = {right for role in stack.all("IAM::Role") for right in stack.rights(role)}
    assert {right for right in rights if "ours/" in right[1] and right[0] != "s3:ListBucket"} == {
        ("s3:GetObject", f"arn:aws:s3:::ours/{prefix}*"),
        ("s3:PutObject", f"arn:aws:s3:::ours/{prefix}api/*"),
    }
    assert ("UploadPrefix" in stack.outputs) == bool(prefix)


@pytest.mark.parametrize(
    ("queue", "reserved", "most"), [(0, 0, 3), (50, 0, 50), (0, 10, 10), (6, 10, 6), (0, 1, None)]
)
def test_ocr_queue_keeps_within_what_is_reserved(queue, reserved, most):
    source = Deployed(OcrQueueConcurrency=queue, OcrReservedConcurrency=reserved)["OcrFunctionBatches"]
    assert (int(source["ScalingConfig"]["MaximumConcurrency"]) if "ScalingConfig" in source else None) == most
