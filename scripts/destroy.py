"""`make destroy`: says what will go and what will stay, asks, and runs `sam delete`."""

import os
import subprocess
import sys
from collections.abc import Iterator

import boto3
from botocore.exceptions import BotoCoreError, ClientError
from samtranslator.yaml_helper import yaml_parse

from scripts.deployed import (
    LAYER_VERSION,
    NotReady,
    check_account,
    delete_layer_versions,
    find_stack,
    layer_versions,
    parameters_of,
    resources_of,
)

_REMOVALS = {
    "AWS::S3::Bucket": "aws s3 rb --force s3://{}",
    "AWS::DynamoDB::Table": "aws dynamodb delete-table --table-name {}",
    "AWS::Logs::LogGroup": "aws logs delete-log-group --log-group-name {}",
    "AWS::SecretsManager::Secret": "aws secretsmanager delete-secret --secret-id {}",
}
# A policy goes with its bucket, and `destroy` deletes the layer's versions.
_NOT_LISTED = ("AWS::S3::BucketPolicy", LAYER_VERSION)
# What the stack used but never owned, by the parameter that names it.
_BORROWED = {"ExistingBucket": "Your bucket", "AccessLogBucket": "The access logs in", "KmsKey": "Your key"}


def retained(session: boto3.Session, stack: str) -> Iterator[str]:
    """Yield a line for each resource that outlives the stack, by the template that is deployed."""
    body = session.client("cloudformation").get_template(StackName=stack, TemplateStage="Processed")
    template = yaml_parse(text) if isinstance(text := body["TemplateBody"], str) else text
    for resource in resources_of(session, stack):
        name, kind, id_ = (
            resource["LogicalResourceId"],
            resource["ResourceType"],
            resource["PhysicalResourceId"],
        )
        policy = template["Resources"].get(name, {}).get("DeletionPolicy")
        if kind == "AWS::CloudFormation::Stack":
            yield from retained(session, id_)
        elif policy in ("Retain", "RetainExceptOnCreate") and kind not in _NOT_LISTED:
            if kind in _REMOVALS:
                yield f"{name}. To remove it: {_REMOVALS[kind].format(id_)} --region {session.region_name}"
            else:
                yield f"{name}. Remove the {kind} {id_} in the console."


def destroy(session: boto3.Session, name: str, confirmation: str, sam: str) -> None:
    """Raises `NotReady` before it has deleted anything."""
    place = f"account {check_account(session)} in {session.region_name}"
    if not (stack := find_stack(session, name)):
        raise NotReady(f"There is no stack {name} in {place}. Check STACK and AWS_DEFAULT_REGION.")
    if stack.get("EnableTerminationProtection"):
        raise NotReady(
            "The stack is protected. To allow this: aws cloudformation update-termination-protection "
            f"--no-enable-termination-protection --stack-name {name} --region {session.region_name}"
        )
    is_empty = stack["StackStatus"] == "REVIEW_IN_PROGRESS"
    parameters, layers = parameters_of(stack), layer_versions(session, name)
    staying = [
        *([] if is_empty else retained(session, name)),
        *(f"{what} {parameters[key]}." for key, what in _BORROWED.items() if parameters.get(key)),
        "The stack aws-sam-cli-managed-default and its bucket, which all SAM projects in the region share.",
        "Whatever your sinks have received.",
    ]
    left = "\n".join(f"  - {line}" for line in staying)
    print(
        f"This deletes the stack {name} from {place}: its functions, API, layer versions, OCR images "
        "and logs, the work in its queues, and its secrets (the token, passwords and sinks' addresses).\n"
        f"It leaves behind:\n{left}"
    )
    if (confirmation or _ask()) != name:
        raise NotReady(f"To go ahead, type the stack's name, or pass CONFIRM={name}.")
    if is_empty:  # `sam delete` would ask for its template, and it has none
        session.client("cloudformation").delete_stack(StackName=name)
        return
    command = [sam, "delete", "--no-prompts", f"--stack-name={name}", f"--region={session.region_name}"]
    if subprocess.run(command).returncode:
        sys.exit("The stack was not deleted in full. Mend what is named above, and run `make destroy` again.")
    print(f"Left behind, and billed until you remove it:\n{left}")
    delete_layer_versions(session, layers)


def _ask() -> str:
    try:
        return input("Type the stack's name to delete it: ").strip()
    except (EOFError, KeyboardInterrupt):
        return ""


def main(sam: str) -> None:
    try:
        destroy(boto3.Session(), os.environ["OATMILL_STACK"], os.environ["OATMILL_CONFIRM"], sam)
    except NotReady as error:
        sys.exit(f"Nothing was deleted. {error}")
    except (BotoCoreError, ClientError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
