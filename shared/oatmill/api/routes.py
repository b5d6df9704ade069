"""Every route. Each needs the token unless it is marked open."""

from typing import Any, get_args

from oatmill.api import documents, extraction, paging, service, uploads
from oatmill.api.openapi import openapi
from oatmill.api.request import Request
from oatmill.api.route import Route
from oatmill.cloud.storage.items import Status
from oatmill.export import EXPORTS
from oatmill.limits import MAX_FILE_BYTES
from oatmill.options import Options


def describe(request: Request) -> dict[str, Any]:
    return openapi(ROUTES)


def _option_schemas() -> dict[str, dict[str, Any]]:
    schemas = {}
    for name, schema in Options.model_json_schema()["properties"].items():
        # An option that may be None is left out to mean so.
        flat = schema | schema.get("anyOf", [{}])[0]
        schemas[name] = {k: v for k, v in flat.items() if k not in ("anyOf", "title") and v is not None}
    return schemas


_OPTIONS = _option_schemas()
_EXPORT = {"export": {"type": "string", "description": f"Any of {', '.join(EXPORTS)}, with commas between"}}
_READING = {
    "ocr": {"type": "boolean", "default": True, "description": "Read with OCR what needs it"},
    **_OPTIONS,
    **{name: _OPTIONS[name] | {"default": value} for name, value in extraction.DEFAULTS.items()},
}
_FILE = {
    "file": {"type": "string", "format": "binary", "description": "A PDF, DOCX or picture of up to 4.4 MB"}
}
_FILENAME = {"type": "string", "description": "The file's whole name, in capitals or not"}
_STATUS = {"type": "string", "enum": list(get_args(Status))}
_READING_ERRORS = (400, 413, 415, 422, 504)

ROUTES = (
    Route("GET", "/", service.page, "The web page", open=True, enveloped=False),
    Route("GET", "/health", service.health, "Whether the API is up", open=True, enveloped=False),
    Route("GET", "/openapi.json", describe, "This description", open=True, enveloped=False),
    Route("GET", "/test-integration", service.integration, "Try the buckets, table and OCR", enveloped=False),
    Route("GET", "/languages", service.languages, "The languages that OCR has installed", errors=(504,)),
    Route(
        "POST",
        "/extract",
        extraction.extract,
        "Read a small file, and keep nothing",
        errors=_READING_ERRORS,
        parameters=_READING | _EXPORT,
        body=_FILE,
    ),
    Route(
        "POST",
        "/extract-with-tags",
        extraction.extract_with_tags,
        "Read a small file into headings, paragraphs and the text of pictures",
        errors=_READING_ERRORS,
        parameters=_READING | {"ocr_images": _OPTIONS["ocr_images"] | {"default": True}},
        body=_FILE,
    ),
    Route(
        "POST",
        "/uploads",
        uploads.create,
        "Get a presigned form for a file of any size",
        errors=(400, 413),
        parameters={
            "filename": {
                "type": "string",
                "description": "Is kept as given, and ends the key in plain characters",
            },
            **_EXPORT,
            **{name: schema for name, schema in _OPTIONS.items() if name != "password"},
        },
        body={"size": {"type": "integer", "minimum": 1, "maximum": MAX_FILE_BYTES, "description": "Bytes"}},
        patterned={
            "^tag-[a-z0-9._-]{1,64}$": {"type": "string", "description": "Comes back in receipts and events"}
        },
    ),
    Route(
        "GET",
        "/uploads",
        uploads.find,
        "List uploads, newest first",
        errors=(400,),
        parameters={
            "filename": _FILENAME,
            "contains": {"type": "string", "description": "A part of the file's name"},
            "prefix": {"type": "string", "description": "The start of the key"},
            "status": _STATUS,
            "since": {"type": "string", "description": "An ISO date or time, in UTC unless it has a zone"},
            **paging.PARAMETERS,
        },
    ),
    Route("GET", "/uploads/{key}", uploads.show, "An upload's receipt, with links", errors=(404, 413)),
    Route("DELETE", "/uploads/{key}", uploads.delete, "Erase a refused upload's receipt", errors=(404, 409)),
    Route(
        "GET",
        "/documents",
        documents.find,
        "Look documents up by exactly one of filename, sha256, sha1hex, document_id and status",
        errors=(400,),
        parameters={
            "filename": _FILENAME,
            "sha256": {"type": "string", "pattern": "^[0-9a-fA-F]{64}$"},
            "sha1hex": {"type": "string", "pattern": "^[0-9a-fA-F]{40}$"},
            "document_id": {"type": "string", "description": "From the file's XMP"},
            "status": _STATUS,
            **paging.PARAMETERS,
        },
    ),
    Route("GET", "/documents/{id}", documents.show, "One document, with links", errors=(404, 413)),
    Route(
        "POST",
        "/documents/{id}/reprocess",
        documents.reprocess,
        "Read a document again",
        status=202,
        errors=(400, 404, 409),
    ),
    Route("DELETE", "/documents/{id}", documents.delete, "Erase all but the uploaded file", errors=(404,)),
)
