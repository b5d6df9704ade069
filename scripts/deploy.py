"""`make deploy`: checks what a deployment needs, then runs `sam build` and `sam deploy`."""

import hashlib
import os
import re
import shlex
import shutil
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
from scripts.lambda_python import lambda_python, path_with
from scripts.ocr_model import stage_model

# Nothing in these can change a stored result, so a change to them makes no result stale.
_NOT_BUILD = {"api", "cli", "library", "local", "__pycache__"}


class NotReady(Exception):
    """Its text names the cause and the remedy."""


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


def check_docker() -> None:
    if not shutil.which("docker") or subprocess.run(["docker", "info"], capture_output=True).returncode:
        raise NotReady(
            "Building the OCR image needs Docker. Install and start it, until `docker info` works."
        )


def check_account(session: boto3.Session) -> str:
    if not session.region_name:
        raise NotReady("No AWS region is chosen. Set AWS_DEFAULT_REGION, or run `aws configure`.")
    try:
        return str(session.client("sts").get_caller_identity()["Account"])
    except (BotoCoreError, ClientError) as error:
        raise NotReady(f"The AWS credentials do not work: {error}. Sign in, or set AWS_PROFILE.") from None


def deployed_parameters(session: boto3.Session, stack: str) -> dict[str, str]:
    try:
        (found,) = session.client("cloudformation").describe_stacks(StackName=stack)["Stacks"]
    except ClientError as error:
        if "does not exist" in str(error):
            return {}
        raise
    return {item["ParameterKey"]: item["ParameterValue"] for item in found.get("Parameters", [])}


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
    if choice not in ("ppocr", "none"):
        raise NotReady("OcrModel must be ppocr or none.")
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


def commands(session: boto3.Session, stack: str, given: str) -> list[list[str]]:
    """The arguments of each run of the SAM CLI. Raises `NotReady`."""
    if not re.fullmatch("[A-Za-z][A-Za-z0-9-]{0,127}", stack):
        raise NotReady("STACK must begin with a letter, and have only letters, digits and hyphens.")
    defaults = {name: str(item["Default"]) for name, item in load_template()["Parameters"].items()}
    del defaults["BuildId"]
    chosen = parse_parameters(given, defaults)
    check_docker()
    account = check_account(session)
    # `sam deploy` would keep the earlier values by itself, but the build and the checks need them too.
    kept = {name: value for name, value in deployed_parameters(session, stack).items() if name in defaults}
    parameters = defaults | kept | chosen
    check_defaults(parameters)
    if parameters["ExistingBucket"]:
        check_bucket(session, parameters["ExistingBucket"])
    parameters["BuildId"] = build_id(parameters["OcrLanguages"], model=prepare_model(parameters["OcrModel"]))
    print(
        f"Deploying build {parameters['BuildId']} as {stack}, to account {account} in {session.region_name}."
    )
    quoted = (f'{name}="{value}"' for name, value in parameters.items())
    shared = [f"--region={session.region_name}", "--parameter-overrides", " ".join(quoted)]
    deploy = [f"--stack-name={stack}", "--capabilities=CAPABILITY_IAM", "--no-fail-on-empty-changeset"]
    return [["build", *shared], ["deploy", *deploy, "--resolve-s3", "--resolve-image-repos", *shared]]


def main(sam: str) -> None:
    try:
        runs = commands(boto3.Session(), os.environ["OATMILL_STACK"], os.environ["OATMILL_PARAMETERS"])
    except (NotReady, BotoCoreError, ClientError) as error:
        sys.exit(f"Nothing was deployed. {error}")
    environment = os.environ | {"PATH": path_with(lambda_python())}
    for arguments in runs:
        if status := subprocess.run([sam, *arguments], env=environment).returncode:
            sys.exit(status)


if __name__ == "__main__":
    main(*sys.argv[1:])
