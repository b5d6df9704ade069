"""Deploys template.yaml to the emulator, doing there what `sam build` and `sam deploy` do for AWS."""

import hashlib
import io
import json
import os
import shutil
import time
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import boto3
from botocore.exceptions import ClientError

from oatmill.cloud.admin.client import StackError
from oatmill.errors import OcrUnavailable
from oatmill.local.nested import load_flat
from oatmill.ocr.ppocr.model import find_model, has_extra

STACK_NAME = "oatmill"
CODE_BUCKET = "oatmill-code"
DEPLOY_SECONDS = 120
# Their functions keep a message hidden while they work. AWS asks for a timeout of hours all the same,
# which here would only hold up the message of a function that died as it started.
_HELD_QUEUES = ("Queue", "OcrQueue")
HELD_SECONDS = 60

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the template and the handlers; a checkout has them at its root.
_BUNDLED = PACKAGE / "local" / "bundled"
ROOT = _BUNDLED if _BUNDLED.is_dir() else PACKAGE.parents[1]


def load_template() -> dict[str, Any]:
    """Return the template with its nested stacks written into it."""
    return load_flat(ROOT / "template.yaml")


def deploy(session: boto3.Session, parameters: Mapping[str, str]) -> None:
    """Create the stack, or bring a kept one up to date."""
    s3 = session.client("s3")
    s3.create_bucket(Bucket=CODE_BUCKET)

    def upload(content: bytes) -> str:
        key = hashlib.sha256(content).hexdigest()
        s3.put_object(Bucket=CODE_BUCKET, Key=key, Body=content)
        return f"s3://{CODE_BUCKET}/{key}"

    cores = os.cpu_count() or 1
    per_core = {"ApiOcrConcurrency": str(min(cores, 8)), "OcrQueueConcurrency": str(max(cores, 2))}
    parameters = {**per_core, **parameters}
    template = _with_numbers(load_template(), parameters)
    # The buckets' policies refuse plain HTTP, which is all that the emulator speaks.
    template["Resources"] = {
        name: item for name, item in template["Resources"].items() if item["Type"] != "AWS::S3::BucketPolicy"
    }
    for queue in _HELD_QUEUES:
        template["Resources"][queue]["Properties"]["VisibilityTimeout"] = HELD_SECONDS
    # The functions find the layer's dependencies among this environment's packages.
    layer = _zip(PACKAGE, "python/oatmill")
    for resource in template["Resources"].values():
        properties = resource.get("Properties", {})
        if properties.get("PackageType") == "Image":
            _as_zip_function(resource, template["Resources"]["ExtractFunction"]["Properties"])
        if "CodeUri" in properties:
            properties["CodeUri"] = upload(_zip(ROOT / properties["CodeUri"], ""))
        if "ContentUri" in properties:
            properties["ContentUri"] = upload(layer)
        if "DefinitionUri" in properties:
            properties["DefinitionUri"] = upload(_definition(ROOT / properties["DefinitionUri"]))
    _apply(session, template, {"BuildId": _build_id(layer), **parameters})


def _with_numbers(template: Mapping[str, Any], parameters: Mapping[str, str]) -> dict[str, Any]:
    """The emulator hands a Number parameter on as text, which stops its queue poller."""
    numbers = {
        name: int(parameters.get(name, parameter["Default"]))
        for name, parameter in template["Parameters"].items()
        if parameter["Type"] == "Number"
    }
    filled: dict[str, Any] = json.loads(
        json.dumps(template), object_hook=lambda node: numbers.get(node.get("Ref"), node)
    )
    filled["Conditions"] = template["Conditions"]  # which compare text
    for resource in filled["Resources"].values():
        variables = resource.get("Properties", {}).get("Environment", {}).get("Variables", {})
        variables.update({name: str(value) for name, value in variables.items() if isinstance(value, int)})
    return filled


def _as_zip_function(resource: dict[str, Any], model: Mapping[str, Any]) -> None:
    """Run an image's handler as the other functions are run, with this machine's Tesseract."""
    properties = resource["Properties"]
    del properties["PackageType"]
    (properties["Handler"],) = properties.pop("ImageConfig")["Command"]
    properties["CodeUri"] = str(Path(resource.pop("Metadata")["Dockerfile"]).parent)
    properties.update(Runtime=model["Runtime"], Layers=model["Layers"])


def _definition(path: Path) -> bytes:
    """The emulator ignores MaxConcurrencyPath, and would start a process for every batch at once."""
    definition = json.loads(path.read_bytes())
    for state in definition["States"].values():
        if state.pop("MaxConcurrencyPath", None):
            state["MaxConcurrency"] = os.cpu_count() or 1
    return json.dumps(definition).encode()


def _build_id(layer: bytes) -> str:
    """Changes with the code, an OCR engine or its model, so that a kept stack then reads a file afresh."""
    tesseract = shutil.which("tesseract")
    installed = Path(tesseract).stat().st_mtime_ns if tesseract else 0
    engines: list[object] = [installed, bool(find_spec("tesserocr"))]
    with suppress(OcrUnavailable):
        engines += [find_model().digest, has_extra()]
    return hashlib.sha256(layer + str(engines).encode()).hexdigest()[:12]


def _zip(folder: Path, prefix: str) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.parent.name != "__pycache__":
                # A bare ZipInfo has a fixed date, so the same code gives the same bytes.
                entry = zipfile.ZipInfo(Path(prefix, path.relative_to(folder)).as_posix())
                archive.writestr(entry, path.read_bytes())
    return buffer.getvalue()


def _apply(session: boto3.Session, template: Mapping[str, Any], parameters: Mapping[str, str]) -> None:
    formation = session.client("cloudformation")
    request: dict[str, Any] = {
        "StackName": STACK_NAME,
        "TemplateBody": json.dumps(template),
        "Parameters": [{"ParameterKey": key, "ParameterValue": value} for key, value in parameters.items()],
        "Capabilities": ["CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"],
    }
    exists = any(stack["StackName"] == STACK_NAME for stack in formation.describe_stacks()["Stacks"])
    try:
        (formation.update_stack if exists else formation.create_stack)(**request)
    except ClientError as error:
        if "No updates" in str(error):
            return
        raise

    deadline = time.monotonic() + DEPLOY_SECONDS
    while True:
        status = formation.describe_stacks(StackName=STACK_NAME)["Stacks"][0]["StackStatus"]
        if status in ("CREATE_COMPLETE", "UPDATE_COMPLETE"):
            return
        if not status.endswith("IN_PROGRESS") or time.monotonic() > deadline:
            break
        time.sleep(0.1)
    events = formation.describe_stack_events(StackName=STACK_NAME)["StackEvents"]
    faults = [
        f"{event['LogicalResourceId']}: {event.get('ResourceStatusReason')}"
        for event in events
        if event["ResourceStatus"].endswith("FAILED")
    ]
    raise StackError("\n".join([f"The local stack ended in {status}.", *faults]))
