"""`/openapi.json`, from the routes, the options and the types that the routes return."""

import re
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any, get_origin, get_type_hints

import msgspec
from aws_lambda_powertools.event_handler import Response

from oatmill.api.replies import Fault
from oatmill.api.route import Route
from oatmill.version import __version__

_NULL = {"type": "null"}
# The gateway gives these itself when it throttles, or cannot reach the function, or the body is too long.
_GATEWAY = {"type": "object", "properties": {"message": {"type": "string"}}, "required": ["message"]}
_GATEWAY_STATUSES = (413, 429, 500, 503)
_RETRY_AFTER = {"description": "Seconds, if waiting will help", "schema": {"type": "integer"}}


def openapi(routes: Sequence[Route]) -> dict[str, Any]:
    components: dict[str, Any] = {}

    def schema_of(kind: Any) -> dict[str, Any]:
        (schema,), named = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
        components.update(named)
        return schema

    components["Failure"] = _envelope(False, _NULL, schema_of(Fault))
    paths: dict[str, dict[str, Any]] = {}
    for route in routes:
        kind = get_type_hints(route.answer)["return"]
        if get_origin(kind) is Response:
            content = {"text/html": {"schema": {"type": "string"}}}
        else:
            content = _json(_envelope(True, schema_of(kind), _NULL) if route.enveloped else schema_of(kind))
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, content)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Oatmill", "version": __version__},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, content: Mapping[str, Any]) -> dict[str, Any]:
    in_path = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string", "minLength": 1}}
        for name in re.findall(r"{(\w+)}", route.path)
    ]
    in_query = [{"name": name, "in": "query", "schema": schema} for name, schema in route.parameters.items()]
    errors = sorted({*route.errors, 429, 500, 503, *([] if route.open else [401])})
    operation: dict[str, Any] = {
        "operationId": "_".join([route.method.lower(), *re.findall("[a-z]+", route.path)]),
        "summary": route.summary,
        "parameters": in_path + in_query,
        "responses": {
            str(route.status): {"description": HTTPStatus(route.status).phrase, "content": content},
            **{str(status): _error(status) for status in errors},
        },
    }
    if route.open:
        operation["security"] = []
    if route.body:
        fields = {
            "type": "object",
            "properties": {**route.body, **route.parameters},
            "patternProperties": route.patterned,
            "required": list(route.body),
            "additionalProperties": False,
        }
        media = "multipart/form-data" if "file" in route.body else "application/json"
        operation["requestBody"] = {"required": True, "content": {media: {"schema": fields}}}
    return operation


def _error(status: int) -> dict[str, Any]:
    ours = {"$ref": "#/components/schemas/Failure"}
    schema = {"anyOf": [ours, _GATEWAY]} if status in _GATEWAY_STATUSES else ours
    headers = {"headers": {"Retry-After": _RETRY_AFTER}} if status == 503 else {}
    return {"description": HTTPStatus(status).phrase, "content": _json(schema), **headers}


def _envelope(success: bool, data: Mapping[str, Any], error: Mapping[str, Any]) -> dict[str, Any]:
    fields = {"success": {"type": "boolean", "const": success}, "data": data, "error": error}
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _json(schema: Mapping[str, Any]) -> dict[str, Any]:
    return {"application/json": {"schema": schema}}
