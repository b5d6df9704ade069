"""What an AWS account holds of a stack, for `make deploy` and `make destroy`."""

import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

import boto3
from botocore.exceptions import BotoCoreError, ClientError

if TYPE_CHECKING:
    from mypy_boto3_cloudformation.type_defs import StackResourceSummaryTypeDef, StackTypeDef

LAYER_VERSION = "AWS::Lambda::LayerVersion"
# The first deployment got no further than a change set, or failed and was undone.
NEVER_MADE = ("REVIEW_IN_PROGRESS", "ROLLBACK_COMPLETE")


class NotReady(Exception):
    """Its text names the cause and the remedy."""


def check_account(session: boto3.Session) -> str:
    if not session.region_name:
        raise NotReady("No AWS region is chosen. Set AWS_DEFAULT_REGION, or run `aws configure`.")
    try:
        return str(session.client("sts").get_caller_identity()["Account"])
    except (BotoCoreError, ClientError) as error:
        raise NotReady(f"The AWS credentials do not work: {error}. Sign in, or set AWS_PROFILE.") from None


def find_stack(session: boto3.Session, name: str) -> "StackTypeDef | None":
    """Raises `NotReady` if the stack is another program's, or CloudFormation is at work on it."""
    if not re.fullmatch("[A-Za-z][A-Za-z0-9-]{0,127}", name):
        raise NotReady("STACK must begin with a letter, and have only letters, digits and hyphens.")
    try:
        (stack,) = session.client("cloudformation").describe_stacks(StackName=name)["Stacks"]
    except ClientError as error:
        if "does not exist" in str(error):
            return None
        raise
    status = stack["StackStatus"]
    if status == "REVIEW_IN_PROGRESS":  # it has neither resources nor parameters yet
        return stack
    if not {"BuildId", "OcrLanguages"} <= parameters_of(stack).keys():
        raise NotReady(f"The stack {name} is not one of Oatmill's. Check STACK.")
    if status.endswith("_IN_PROGRESS"):
        raise NotReady(f"The stack {name} is in {status}. Wait until CloudFormation has finished.")
    return stack


def parameters_of(stack: "StackTypeDef") -> dict[str, str]:
    return {item["ParameterKey"]: item["ParameterValue"] for item in stack.get("Parameters", [])}


def resources_of(session: boto3.Session, stack: str) -> Iterator["StackResourceSummaryTypeDef"]:
    """Yield those that exist."""
    for page in (
        session.client("cloudformation").get_paginator("list_stack_resources").paginate(StackName=stack)
    ):
        for resource in page["StackResourceSummaries"]:
            if resource.get("PhysicalResourceId") and resource["ResourceStatus"] != "DELETE_COMPLETE":
                yield resource


def layer_versions(session: boto3.Session, stack: str) -> set[str]:
    """Return the ARNs of the layer versions that the stack has ever published, and that still exist.

    Other stacks publish under the same layer name, so only the stack's events tell which are its own.
    """
    pages = session.client("cloudformation").get_paginator("describe_stack_events").paginate(StackName=stack)
    published = {
        event["PhysicalResourceId"]
        for page in pages
        for event in page["StackEvents"]
        if event["ResourceType"] == LAYER_VERSION and event.get("PhysicalResourceId", "").startswith("arn:")
    }
    versions = session.client("lambda").get_paginator("list_layer_versions")
    return published & {
        version["LayerVersionArn"]
        for layer in {arn.split(":")[-2] for arn in published}
        for page in versions.paginate(LayerName=layer)
        for version in page["LayerVersions"]
    }


def delete_layer_versions(session: boto3.Session, arns: Collection[str]) -> None:
    functions = session.client("lambda")
    for arn in sorted(arns):
        *_, layer, number = arn.split(":")
        functions.delete_layer_version(LayerName=layer, VersionNumber=int(number))
        print(f"Deleted the layer version {arn}.")
