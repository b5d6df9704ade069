"""What the route does when OCR is slow, throttled or broken, and when a reply grows too long."""

import io
import json
import threading

import pytest
from botocore.exceptions import ClientError

from oatmill.api import replies
from oatmill.api.app import RESERVE_SECONDS
from oatmill.cloud.messages import DirectRequest
from oatmill.cloud.steps.direct import answer
from oatmill.cloud.steps.fanout import MAX_PAGES_A_LANE
from oatmill.errors import TooLarge
from tests.pdfs import PROSE, join_pdfs, layered_pdf, scan_pdf, text_pdf

SCAN = scan_pdf(["Barley and oats were milled today"])


class Lambda:
    """Runs the OCR function's step here, unless `before` raises or gives another reply."""

    def __init__(self, world, before):
        self.before, self.pages = before, []
        world.stack.functions = self

    def invoke(self, FunctionName, Payload):
        request = DirectRequest.model_validate_json(Payload)
        self.pages.append(request.direct and request.direct.number)
        return self.before(request) or {"Payload": io.BytesIO(answer(request).model_dump_json().encode())}


def refuse(code):
    raise ClientError({"Error": {"Code": code}}, "Invoke")


def test_pages_are_sent_side_by_side_and_a_failed_one_makes_the_result_partial(call, world):
    together = threading.Barrier(2, timeout=20)

    def before(request):
        together.wait()
        return {"FunctionError": "Unhandled"} if request.direct.number == 3 else None

    ocr = Lambda(world, before)
    status, body = call("POST", "/extract", files={"file": join_pdfs(text_pdf(), SCAN, SCAN)})
    assert (status, body["data"]["status"], sorted(ocr.pages)) == (200, "partial", [2, 3])
    assert body["data"]["text"].count("Barley and oats") == 1
    assert "Page 3" in body["data"]["warnings"][0]


def test_throttled_call_is_tried_again_and_never_carries_the_password(call, world):
    seen = []
    ocr = Lambda(world, lambda r: seen.append(r) or (len(seen) == 1 and refuse("TooManyRequestsException")))
    locked = text_pdf([["Barley and oats were milled today"]], password="hush")
    _, body = call("POST", "/extract", files={"file": locked}, data={"password": "hush", "force_ocr": "1"})
    assert "Barley and oats" in body["data"]["text"]
    assert ocr.pages == [1, 1]
    assert "password" not in seen[0].direct.options


@pytest.mark.parametrize("seconds", [0, 2])
def test_running_out_of_time_is_a_504_that_points_to_uploads(call, world, seconds):
    Lambda(world, lambda _: refuse("TooManyRequestsException"))
    status, body = call("POST", "/extract", seconds=RESERVE_SECONDS + seconds, files={"file": SCAN})
    assert (status, body["error"]["reason"]) == (504, "timeout")
    assert "/uploads" in body["error"]["message"]


def test_too_many_scans_are_refused_unread_unless_a_word_limit_makes_them_few(call, world):
    ocr = Lambda(world, lambda _: None)
    world.stack.settings.ocr_concurrency = 1
    files = {"file": join_pdfs(*[SCAN] * (MAX_PAGES_A_LANE + 1))}
    assert (call("POST", "/extract", files=files)[0], ocr.pages) == (504, [])
    _, body = call("POST", "/extract?max_words=3", files=files)
    assert (body["data"]["status"], body["data"]["text"].count("Barley")) == ("done", 1)
    assert len(ocr.pages) <= 2


def test_integration_test_names_what_it_cannot_use(call, world):
    Lambda(world, lambda _: refuse("AccessDeniedException"))
    world.stack.settings.table_name = "missing"
    status, body = call("GET", "/test-integration")
    assert status == 503
    assert "Cannot use the table or the OCR function." in body["error"]["message"]


def test_reply_is_measured_as_lambda_will_send_it():
    quotes = '"' * 1_600_000
    assert len(json.dumps(quotes)) < replies.MAX_REPLY_BYTES < len(json.dumps(json.dumps(quotes)))
    with pytest.raises(TooLarge, match="/uploads"):
        replies.success(quotes, 200)
    assert replies.success("a" * 6_000_000, 200).status_code == 200


def test_only_a_sample_of_a_good_ocr_layer_is_sent_to_be_checked(call, world):
    calls = Lambda(world, lambda request: None)
    status, reply = call("POST", "/extract", files={"file": layered_pdf(*[PROSE] * 10)})
    assert (status, reply["data"]["status"], sorted(calls.pages)) == (200, "done", [1, 3, 5, 7, 9])
