import subprocess
import sys

import pytest

from oatmill.api.routes import ROUTES
from oatmill.cloud.storage import clients as stack
from oatmill.local.deploy import ROOT, load_template
from tests.cloud.world import TOKEN

PATH = "/documents?status=done"


def test_only_three_routes_are_open():
    assert {route.path for route in ROUTES if route.open} == {"/", "/health", "/openapi.json"}


def test_token_is_checked_before_the_body_is_parsed(call):
    broken = {"data": b"junk", "headers": {"Content-Type": "multipart/form-data; boundary=x"}}
    assert call("POST", "/extract", token="wrong", **broken)[0] == 401
    assert call("POST", "/extract", **broken)[0] == 400


def test_rotated_token_replaces_the_old_one(call, world, monkeypatch):
    monkeypatch.setattr(stack, "TOKEN_SECONDS", 0)
    assert call("GET", PATH)[0] == 200
    world.session.client("secretsmanager").put_secret_value(SecretId="token", SecretString="fresh\n")
    assert (call("GET", PATH)[0], call("GET", PATH, token="fresh")[0]) == (401, 200)


@pytest.mark.parametrize("secret", [None, {"SecretString": " "}, {"SecretBinary": TOKEN.encode()}])
def test_unusable_secret_lets_nobody_in(call, world, secret):
    secrets = world.session.client("secretsmanager")
    if secret:
        secrets.put_secret_value(SecretId="token", **secret)
    else:
        secrets.delete_secret(SecretId="token", ForceDeleteWithoutRecovery=True)
    status, body = call("GET", PATH)
    assert (status, body["error"]["reason"]) == (503, "unavailable")
    assert call("GET", "/health")[0] == 200


def test_stage_is_throttled_and_the_function_ends_before_the_gateway_gives_up():
    resources = load_template()["Resources"]
    throttle = resources["ApiStage"]["Properties"]["DefaultRouteSettings"]
    assert set(throttle) == {"ThrottlingRateLimit", "ThrottlingBurstLimit"}
    assert resources["ApiFunction"]["Properties"]["Timeout"] < 30


def test_health_does_not_import_the_engine_and_logs_no_secret():
    script = """
import json, sys
from functions.api.handler import handler
from tests.api.events import context_with
event = json.load(open("events/api.json"))
event["headers"]["authorization"], event["rawQueryString"] = "Bearer hush", "password=hush"
assert json.loads(handler(event, context_with())["body"]) == {"message-info": "server is up"}
heavy = ("oatmill.engine", "oatmill.formats", "oatmill.layout", "oatmill.export.", "oatschema", "pypdfium2", "pikepdf", "PIL")
assert not (loaded := [name for name in sys.modules if name.startswith(heavy) and name != "oatmill.export.interface"]), loaded
"""
    settings = ["STACK_NAME=a", "RESULTS_BUCKET=b", "TABLE_NAME=c"]
    command = ["env", *settings, sys.executable, "-c", script]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "GET /health" in done.stdout
    assert "hush" not in done.stdout + done.stderr
