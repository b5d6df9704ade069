"""Calling the OCR function and waiting for it. The pages travel in the call, so nothing is stored."""

import random
import time
from typing import TYPE_CHECKING

from botocore.exceptions import ClientError

from oatmill.cloud.messages import DirectBatch, DirectRequest, DirectResult
from oatmill.errors import Internal, Timeout, TooLarge, error_from

if TYPE_CHECKING:
    from mypy_boto3_lambda import LambdaClient

MAX_PAYLOAD_BYTES = 6 * 1024 * 1024
MAX_PAUSE_SECONDS = 1.0
# A throttle, an image that is waking from idleness, or a fault of Lambda's own.
_PASSING = (
    "TooManyRequestsException",
    "CodeArtifactUserPendingException",
    "ResourceNotReadyException",
    "ResourceConflictException",
    "ServiceException",
)


def call_ocr(client: "LambdaClient", function: str, batch: DirectBatch | None, deadline: float) -> bytes:
    """Return the batch's pages, as a `PageStore` dumps them.

    With no batch, only check that Tesseract runs.
    """
    while (seconds := deadline - time.monotonic()) > 0:
        payload = DirectRequest(direct=batch, seconds=seconds).model_dump_json().encode()
        if len(payload) > MAX_PAYLOAD_BYTES:
            raise TooLarge("A page that needs OCR is too large to send to the OCR function.")
        try:
            reply = client.invoke(FunctionName=function, Payload=payload)
        except ClientError as error:
            if error.response["Error"]["Code"] not in _PASSING:
                raise
            time.sleep(random.uniform(0, min(MAX_PAUSE_SECONDS, seconds)))
            continue
        if "FunctionError" in reply:
            raise Internal("The OCR function failed.")
        result = DirectResult.model_validate_json(reply["Payload"].read())
        if result.error:
            raise error_from(result.error.model_dump())
        return result.pages
    raise Timeout("The OCR function was not free in time.")
