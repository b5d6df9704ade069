"""The routes about the service itself."""

from aws_lambda_powertools.event_handler import Response
from msgspec import Struct, field

from oatmill.api.replies import HEADERS, Refusal
from oatmill.api.request import Request
from oatmill.cloud.admin.probe import unreachable_parts
from oatmill.cloud.storage.links import bucket_origins


class Health(Struct):
    message: str = field(name="message-info")


class Integration(Struct):
    message: str


def health(request: Request) -> Health:
    return Health("server is up")


def integration(request: Request) -> Integration:
    if parts := unreachable_parts(request.deadline, request.stack):
        raise Refusal(503, "unavailable", f"Cannot use {' or '.join(parts)}. The stack's log has the cause.")
    return Integration("Integration tests passed")


def page(request: Request) -> Response[str]:
    from oatmill.export.html import web_page

    buckets = " ".join(bucket_origins(request.stack))
    policy = [
        "default-src 'none'",
        "script-src 'unsafe-inline'",
        "style-src 'unsafe-inline'",
        f"img-src data: blob: {buckets}",
        f"connect-src 'self' data: blob: {buckets}",
        "frame-src blob:",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
    ]
    headers = {**HEADERS, "Content-Security-Policy": "; ".join(policy), "Referrer-Policy": "no-referrer"}
    return Response(200, "text/html; charset=utf-8", web_page(), headers)
