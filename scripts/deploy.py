"""`make deploy`: checks what a deployment needs, then runs `sam build` and `sam deploy`."""

import hashlib
import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from oatmill.cloud.recipe import recipe_for
from oatmill.cloud.settings import StackSettings
from oatmill.errors import InvalidOption, OatmillError
from oatmill.local.deploy import load_template
from scripts.deployed import (
    NEVER_MADE,
    NotReady,
    check_account,
    delete_layer_versions,
    find_stack,
    layer_versions,
    parameters_of,
    resources_of,
)
from scripts.docker_engine import docker_environment
from scripts.lambda_python import lambda_python, path_with
from scripts.ocr_model import stage_model
from scripts.stage_layer import stage_layer

# Nothing in these can change a stored result, so a change to them makes no result stale.
_NOT_BUILD = {"api", "cli", "deliver", "integrations", "library", "local", "sinks", "__pycache__"}
# What brings a stuck stack back to its last good state. One in any other failed state has none.
_RECOVERIES = {"UPDATE_ROLLBACK_FAILED": "continue-update-rollback", "UPDATE_FAILED": "rollback-stack"}


def build_id(languages: str, root: Path = Path(), model: str = "") -> str:
    """Changes with the code that reads documents, its pinned dependencies and the image's inputs."""
    files = [
        *root.glob("shared/oatmill/**/*"),
        *root.glob("functions/**/*"),
        *root.glob("requirements/lambda*"),
    ]
    digest = hashlib.sha256(f"{languages} {model}".encode())
    for name in sorted(path.relative_to(root) for path in files if path.is_file()):
        if not (_NOT_BUILD & set(name.parts) or name.name.startswith(".") or name.suffix == ".so"):
            digest.update(name.as_posix().encode() + hashlib.sha256((root / name).read_bytes()).digest())
    return digest.hexdigest()[:12]


def parse_parameters(text: str, known: Mapping[str, str]) -> dict[str, str]:
    try:
        pairs = [word.partition("=") for word in shlex.split(text)]
    except ValueError as error:
        raise NotReady(f"PARAMETERS cannot be read: {error}.") from None
    for name, equals, _ in pairs:
        if not equals or name not in known:
            raise NotReady(f"{name!r} is no parameter. Write Key=value, with a key from: {', '.join(known)}.")
    return {name: value for name, _, value in pairs}


def deployed_parameters(session: boto3.Session, name: str) -> dict[str, str]:
    """Return those in force. Raises `NotReady` if the stack is in a state that takes no update."""
    stack = find_stack(session, name)
    if not stack or stack["StackStatus"] in NEVER_MADE:
        return {}
    if (status := stack["StackStatus"]).endswith("_FAILED"):
        remedy = f"make destroy STACK={name}"
        if command := _RECOVERIES.get(status):
            remedy = f"aws cloudformation {command} --stack-name {name} --region {session.region_name}"
        reason = stack.get("StackStatusReason", "see its events").rstrip(". ")
        raise NotReady(f"The stack is in {status}: {reason}. Mend that, then run: {remedy}")
    return parameters_of(stack)


def check_defaults(parameters: Mapping[str, str]) -> None:
    """A bad default would fail every upload."""
    defaults = {
        "default_options": parameters["DefaultOptions"],
        "default_exports": parameters["DefaultExports"],
    }
    try:
        recipe = recipe_for({}, StackSettings(stack_name="", results_bucket="", table_name="", **defaults))
    except InvalidOption as error:
        raise NotReady(f"DefaultOptions or DefaultExports is wrong. {error}") from None
    built = {"eng", *parameters["OcrLanguages"].split("+")}  # Debian's Tesseract always brings English
    if missing := set(recipe.options.ocr_language.split("+")) - built:
        raise NotReady(f"DefaultOptions reads {', '.join(sorted(missing))}. Add that to OcrLanguages.")
    if recipe.options.ocr_engine == "ppocr" and parameters["OcrModel"] == "none":
        raise NotReady("DefaultOptions reads with PP-OCR. Set OcrModel=ppocr.")


def prepare_model(choice: str) -> str:
    """Return the digest of the model that the image will hold, if any."""
    try:
        return stage_model(is_wanted=choice == "ppocr")
    except (OatmillError, OSError) as error:
        raise NotReady(f"{error} To deploy with Tesseract alone, add OcrModel=none to PARAMETERS.") from None


def check_bucket(session: boto3.Session, bucket: str) -> None:
    s3 = session.client("s3")
    try:
        region = s3.head_bucket(Bucket=bucket).get("BucketRegion")
        notifications = s3.get_bucket_notification_configuration(Bucket=bucket)
    except (BotoCoreError, ClientError) as error:
        raise NotReady(f"Cannot use the bucket {bucket!r}: {error}. Check ExistingBucket.") from None
    if region not in (None, session.region_name):
        raise NotReady(f"The bucket {bucket!r} is in {region}, where its events stay. Deploy there.")
    if "EventBridgeConfiguration" not in notifications:
        # Setting it from here would mean rewriting the bucket's other notifications.
        raise NotReady(
            f"The bucket {bucket!r} does not send its events to EventBridge. "
            "Turn that on under Properties in the S3 console."
        )


def settle_parameters(session: boto3.Session, stack: str, given: str) -> dict[str, str]:
    """Return the value of every parameter, and stage the model. Raises `NotReady`."""
    declared = load_template()["Parameters"]
    defaults = {name: str(item["Default"]) for name, item in declared.items() if name != "BuildId"}
    chosen = parse_parameters(given, defaults)
    # `sam deploy` would keep the earlier values by itself, but the build and the checks need them too.
    kept = {name: value for name, value in deployed_parameters(session, stack).items() if name in defaults}
    parameters = defaults | kept | chosen
    for name, value in parameters.items():
        if (allowed := [*map(str, declared[name].get("AllowedValues", []))]) and value not in allowed:
            raise NotReady(f"{name} must be {' or '.join(allowed)}.")
    check_defaults(parameters)
    if parameters["ExistingBucket"]:
        check_bucket(session, parameters["ExistingBucket"])
    parameters["BuildId"] = build_id(parameters["OcrLanguages"], model=prepare_model(parameters["OcrModel"]))
    return parameters


def clear_failed_creation(session: boto3.Session, name: str) -> None:
    """A stack in ROLLBACK_COMPLETE has no resources left, and can only be deleted."""
    stack = find_stack(session, name)
    if stack and stack["StackStatus"] == "ROLLBACK_COMPLETE":
        print(f"Deleting the empty stack that a failed first deployment of {name} left.", flush=True)
        formation = session.client("cloudformation")
        formation.delete_stack(StackName=stack["StackId"])
        formation.get_waiter("stack_delete_complete").wait(
            StackName=stack["StackId"], WaiterConfig={"Delay": 3, "MaxAttempts": 200}
        )


def prune_layers(session: boto3.Session, stack: str) -> None:
    """Only a deployment that has succeeded may do this, since a rollback needs the version before."""
    try:
        in_use = {resource["PhysicalResourceId"] for resource in resources_of(session, stack)}
        delete_layer_versions(session, layer_versions(session, stack) - in_use)
    except (BotoCoreError, ClientError) as error:
        print(f"The stack is deployed, but its old layer versions remain. {error}", file=sys.stderr)


def deploy(session: boto3.Session, stack: str, given: str, sam: str) -> None:
    """Raises `NotReady` before it has changed anything."""
    account = check_account(session)
    parameters = settle_parameters(session, stack, given)
    architecture = parameters["Architecture"]
    environment = docker_environment(architecture) | {"PATH": path_with(lambda_python())}
    print(
        f"Deploying build {parameters['BuildId']} as {stack}, to account {account} in {session.region_name}.",
        flush=True,
    )
    quoted = " ".join(f'{name}="{value}"' for name, value in parameters.items())

    def run(*arguments: str) -> None:
        command = [sam, *arguments, f"--region={session.region_name}", "--parameter-overrides", quoted]
        if status := subprocess.run(command, env=environment).returncode:
            sys.exit(status)

    stage_layer(architecture)
    # Docker's legacy builder, SAM's default, can fail to build for another processor than its own.
    run("build", "--use-buildkit")
    clear_failed_creation(session, stack)
    # With a prefix of its own, `sam delete` removes all the stack's artifacts and none of another's.
    artifacts = ["--resolve-s3", f"--s3-prefix={stack}", "--resolve-image-repos"]
    run(
        "deploy",
        f"--stack-name={stack}",
        "--capabilities=CAPABILITY_IAM",
        "--no-fail-on-empty-changeset",
        *artifacts,
    )
    prune_layers(session, stack)


def main(sam: str) -> None:
    try:
        deploy(boto3.Session(), os.environ["OATMILL_STACK"], os.environ["OATMILL_PARAMETERS"], sam)
    except (NotReady, BotoCoreError, ClientError) as error:
        sys.exit(f"Nothing was deployed. {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
