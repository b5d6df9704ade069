"""The routes about the service itself."""

from aws_lambda_powertools.event_handler import Response
from msgspec import Struct, field

from oatmill.api.replies import HEADERS, Refusal
from oatmill.api.request import Request
from oatmill.cloud.admin.probe import unreachable_parts
from oatmill.cloud.steps.ocr_calls import probe_ocr
from oatmill.cloud.storage.links import bucket_origins
from oatmill.languages import NAMES

# Tesseract lists these models, of orientation and of equations, among its languages.
_NO_LANGUAGES = ("osd", "equ")


class Health(Struct):
    message: str = field(name="message-info")


class Integration(Struct):
    message: str


class Language(Struct):
    code: str
    name: str


class Languages(Struct):
    languages: list[Language]


def health(request: Request) -> Health:
    return Health("server is up")


def integration(request: Request) -> Integration:
    if parts := unreachable_parts(request.deadline, request.stack):
        raise Refusal(503, "unavailable", f"Cannot use {' or '.join(parts)}. The stack's log has the cause.")
    return Integration("Integration tests passed")


def languages(request: Request) -> Languages:
    codes = probe_ocr(request.stack.functions, request.stack.settings.ocr_function, request.deadline)
    named = [Language(code, NAMES.get(code, code)) for code in codes if code not in _NO_LANGUAGES]
    return Languages(sorted(named, key=lambda language: language.name))


def page(request: Request) -> Response[str]:
    from oatmill.export.html import script_hash, web_page

    buckets = " ".join(bucket_origins(request.stack))
    policy = [
        "default-src 'none'",
        f"script-src '{script_hash()}'",
        "style-src 'unsafe-inline'",
        "img-src data:",
        f"connect-src 'self' {buckets}",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
    ]
    headers = {**HEADERS, "Content-Security-Policy": "; ".join(policy), "Referrer-Policy": "no-referrer"}
    return Response(200, "text/html; charset=utf-8", web_page(), headers)
