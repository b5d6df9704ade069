"""The real Lambda client, against a server that drops connections and refuses calls as Lambda documents."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from botocore.config import Config

from oatmill.api.app import RESERVE_SECONDS, create_app
from oatmill.cloud.messages import DirectRequest
from oatmill.cloud.steps import ocr_calls
from oatmill.cloud.steps.direct import answer
from tests.api.events import context_with, event_for
from tests.cloud.world import TOKEN, new_session
from tests.pdfs import scan_pdf

SCAN = {"files": {"file": scan_pdf(["Barley and oats were milled today"])}}
STATUSES = {
    "CodeArtifactUserPendingException": 409,
    "CodeArtifactUserFailedException": 409,
    "ResourceNotReadyException": 502,
    "ServiceException": 500,
}


class Invoke(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        request = self.rfile.read(int(self.headers["Content-Length"]))
        fault = self.server.faults.pop(0) if self.server.faults else None
        self.close_connection = fault in ("closed", "cut off")
        if fault == "closed":
            return
        body = (
            b"{}" if fault else answer(DirectRequest.model_validate_json(request)).model_dump_json().encode()
        )
        self.send_response(STATUSES.get(fault, 200))
        if fault in STATUSES:
            self.send_header("x-amzn-ErrorType", fault)
        self.send_header("Content-Length", str(len(body) + (fault == "cut off")))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def faults(call, world):
    """What befalls the next calls of the OCR function."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Invoke) as server:
        server.faults = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        config = world.stack.functions.meta.config.merge(Config(proxies={}))
        address = f"http://127.0.0.1:{server.server_port}"
        world.stack.functions = new_session().client("lambda", endpoint_url=address, config=config)
        world.stack.settings.ocr_function = "ocr"
        yield server.faults
        server.shutdown()


def test_passing_faults_are_not_the_clients_to_see(call, faults):
    faults += ["closed", "cut off", "ServiceException", "CodeArtifactUserPendingException"]
    status, body = call("POST", "/extract", seconds=300, **SCAN)
    assert (status, body["data"]["status"], faults) == (200, "done", [])
    assert "Barley and oats" in body["data"]["text"]


@pytest.mark.parametrize(("method", "path"), [("POST", "/extract"), ("GET", "/test-integration")])
@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("CodeArtifactUserPendingException", "is waking"),
        ("ResourceNotReadyException", "is waking"),
        ("closed", "cannot be reached"),
    ],
)
def test_function_that_is_not_ready_in_time_says_when_to_retry(
    world, faults, monkeypatch, method, path, fault, said
):
    monkeypatch.setattr(ocr_calls, "MIN_READING_SECONDS", 300)
    faults += [fault] * 100
    event = event_for(method, path, TOKEN, **(SCAN if method == "POST" else {}))
    reply = create_app(lambda: world.stack).resolve(event, context_with(RESERVE_SECONDS + 300))
    error = json.loads(reply["body"])["error"]
    assert (reply["statusCode"], reply["headers"]["Retry-After"], error["reason"]) == (
        503,
        "30",
        "unavailable",
    )
    assert said in error["message"]
    assert "again in 30 seconds" in error["message"]


def test_image_that_is_broken_is_not_waited_for(call, faults):
    faults += ["CodeArtifactUserFailedException"] * 2
    status, body = call("POST", "/extract", **SCAN)
    assert (status, len(faults)) == (503, 1)
    assert "waking" not in body["error"]["message"]
