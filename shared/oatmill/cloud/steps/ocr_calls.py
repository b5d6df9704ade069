"""Calling the OCR function and waiting for it. The pages travel in the call, so nothing is stored."""

import random
import time
from typing import TYPE_CHECKING

from botocore.exceptions import ClientError, HTTPClientError, IncompleteReadError, ReadTimeoutError
from botocore.exceptions import ConnectionError as ConnectError

from oatmill.cloud.messages import DirectBatch, DirectRequest, DirectResult
from oatmill.errors import Internal, OcrUnavailable, Timeout, TooLarge, error_from

if TYPE_CHECKING:
    from mypy_boto3_lambda import LambdaClient

MAX_PAYLOAD_BYTES = 6 * 1024 * 1024
FIRST_PAUSE_SECONDS, MAX_PAUSE_SECONDS = 0.05, 1.0
# A cold start and one page take about this long. With less time left, waiting for the function is no use.
MIN_READING_SECONDS = 5
RETRY_AFTER_SECONDS = 30

_THROTTLED = ("TooManyRequestsException", "EC2ThrottledException")
# Lambda unloads the image and the network interfaces of a function that has been idle for weeks.
_WAKING = ("CodeArtifactUserPendingException", "ResourceNotReadyException", "ResourceConflictException")
# A reply with no code of its own goes by its status.
_FAULTS = ("ServiceException", "500", "502", "503", "504")
# Lambda closes idle connections, which shows only when one is used. Reading a page twice does no harm.
_DISCONNECTED = (ConnectError, HTTPClientError, IncompleteReadError)


class OcrNotReady(OcrUnavailable):
    """The OCR function takes no calls now, and soon will."""

    code = "unavailable"
    remedy = f"Send the request again in {RETRY_AFTER_SECONDS} seconds."


def call_ocr(client: "LambdaClient", function: str, batch: DirectBatch, deadline: float) -> bytes:
    """Return the batch's pages, as a `PageStore` dumps them."""
    return _call(client, function, batch, deadline).pages


def probe_ocr(client: "LambdaClient", function: str, deadline: float) -> list[str]:
    """Check that Tesseract runs, and return the codes of its languages."""
    return _call(client, function, None, deadline).languages


def _call(client: "LambdaClient", function: str, batch: DirectBatch | None, deadline: float) -> DirectResult:
    pause, is_first = FIRST_PAUSE_SECONDS, True
    while (seconds := deadline - time.monotonic()) > 0:
        try:
            return _invoke(client, function, DirectRequest(direct=batch, seconds=seconds))
        except ReadTimeoutError:
            break
        except (ClientError, *_DISCONNECTED) as error:
            obstacle = _obstacle(error)
        if obstacle and not is_first and deadline - time.monotonic() < MIN_READING_SECONDS:
            raise OcrNotReady(obstacle)
        time.sleep(random.uniform(0, min(pause, seconds)))
        pause, is_first = min(2 * pause, MAX_PAUSE_SECONDS), False
    raise Timeout("The OCR function was not free in time.")


def _invoke(client: "LambdaClient", function: str, request: DirectRequest) -> DirectResult:
    payload = request.model_dump_json().encode()
    if len(payload) > MAX_PAYLOAD_BYTES:
        raise TooLarge("A page that needs OCR is too large to send to the OCR function.")
    reply = client.invoke(FunctionName=function, Payload=payload)
    if "FunctionError" in reply:
        raise Internal("The OCR function failed.")
    result = DirectResult.model_validate_json(reply["Payload"].read())
    if result.error:
        raise error_from(result.error.model_dump())
    return result


def _obstacle(error: Exception) -> str | None:
    """Say why the function takes no calls, or nothing if it is only busy.

    Raise an error that will not pass.
    """
    code = error.response["Error"]["Code"] if isinstance(error, ClientError) else None
    if code in _THROTTLED:
        return None
    if code in _WAKING:
        return "The OCR function is waking after a long idle time."
    if code is None or code in _FAULTS:
        return "The OCR function cannot be reached."
    raise error
