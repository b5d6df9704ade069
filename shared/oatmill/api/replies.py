"""The envelope, and the refusals that belong to HTTP and not to a document."""

import json

import msgspec
from aws_lambda_powertools.event_handler import Response
from msgspec import Struct

from oatmill.cloud.steps.ocr_calls import RETRY_AFTER_SECONDS, OcrNotReady
from oatmill.errors import OatmillError, TooLarge

# Lambda's bound on a reply, less room for the status and headers.
MAX_REPLY_BYTES = 6 * 1024 * 1024 - 4096
# As `\u007f`, the most that one byte can grow when the runtime wraps the body in JSON.
_MAX_ESCAPE_GROWTH = 6
USE_UPLOADS = "Send the file through POST /uploads instead."
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class Refusal(Exception):
    def __init__(self, status: int, reason: str, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.reason, self.headers = status, reason, headers or {}


class Fault(Struct):
    code: int
    message: str
    reason: str


def bad_request(message: str) -> Refusal:
    return Refusal(400, "invalid_request", message)


def reply_too_large() -> TooLarge:
    return TooLarge(
        "The reply would pass this route's limit of 6 MB.",
        "Ask for fewer pages or exports, or send the file through POST /uploads.",
    )


def bare(content: object, status: int = 200, headers: dict[str, str] | None = None) -> Response[str]:
    encoded = msgspec.json.encode(content)
    body = encoded.decode()
    if len(encoded) * _MAX_ESCAPE_GROWTH > MAX_REPLY_BYTES and len(json.dumps(body)) > MAX_REPLY_BYTES:
        raise reply_too_large()
    return Response(status, "application/json", body, {**HEADERS, **(headers or {})})


def success(data: object, status: int) -> Response[str]:
    return bare({"success": True, "data": data, "error": None}, status)


def failure(error: Refusal | OatmillError) -> Response[str]:
    if isinstance(error, OatmillError):
        headers = {"Retry-After": str(RETRY_AFTER_SECONDS)} if isinstance(error, OcrNotReady) else {}
        error = Refusal(error.http_status, error.code, str(error), headers)
    # A message may quote the request, which can be megabytes long.
    fault = Fault(error.status, str(error)[:2000], error.reason)
    return bare({"success": False, "data": None, "error": fault}, error.status, error.headers)
