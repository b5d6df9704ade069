"""A request's parameters and file, from whichever way a client sent them."""

import base64
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

import msgspec
from aws_lambda_powertools.utilities.data_classes import APIGatewayProxyEventV2
from python_multipart.multipart import Field, File, FormParser, parse_options_header

from oatmill.api.replies import bad_request
from oatmill.cloud.metadata import TAG
from oatmill.cloud.storage.clients import Stack
from oatmill.errors import InvalidOption

# The gateway passes on no more, so the parser never needs the disk.
_MAX_BODY_BYTES = 10 << 20
Pairs = list[tuple[str, Any]]


@dataclass(frozen=True)
class Request:
    event: APIGatewayProxyEventV2
    subject: str  # the path's {id} or {key}, as the gateway gave it
    deadline: float  # on the clock of time.monotonic
    stack: Stack

    def query(self) -> dict[str, Any]:
        return _merge(self._query())

    def form(self) -> tuple[dict[str, Any], list[bytes]]:
        """Return the body's fields over the query's, and the content of each part named `file`."""
        text = self.event.body or ""
        body = base64.b64decode(text) if self.event.is_base64_encoded else text.encode()
        kind, details = parse_options_header(self.event.headers.get("content-type", ""))
        files: list[bytes] = []
        if kind.lower() == b"multipart/form-data":
            boundary = {name.lower(): value for name, value in details.items()}.get(b"boundary")
            pairs, files = _multipart(body, boundary)
        elif body and (kind.lower() == b"application/json" or body.lstrip().startswith(b"{")):
            pairs = _json(body)
        else:
            pairs = parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
        return _merge(self._query()) | _merge(pairs), files

    def _query(self) -> Pairs:
        return parse_qsl(self.event.raw_query_string)


def whole_number(name: str, value: object, most: int | None = None) -> int:
    text = str(value).strip()
    if not (text.isascii() and text.isdigit() and len(text) < 20):
        raise bad_request(f"The parameter {name!r} should be a whole number.")
    if most is not None and not 1 <= int(text) <= most:
        raise bad_request(f"The parameter {name!r} should be from 1 to {most}.")
    return int(text)


def refuse_unknown(given: Iterable[str], known: Collection[str]) -> None:
    from difflib import get_close_matches

    for name in given:
        if name not in known:
            nearest = "".join(f"Did you mean {one!r}? " for one in get_close_matches(name[:99], known, 1))
            raise InvalidOption(
                f"Unknown parameter {name[:99]!r}.", f"{nearest}Choose from: {', '.join(known)}."
            )


def _merge(pairs: Pairs) -> dict[str, Any]:
    """A form sends its blank fields too. Of repeated fields the last counts, but exports add up."""
    values: dict[str, Any] = {}
    for typed, value in pairs:
        name = typed.strip().lower()
        name = f"tag-{tag[1]}" if (tag := TAG.fullmatch(name)) else name.replace("-", "_")
        if value is None or (str(value) if name == "password" else str(value).strip()) == "":
            continue
        if name == "export":
            value = ",".join(
                map(str, [values.get(name, ""), *(value if isinstance(value, list) else [value])])
            )
        values[name] = value
    return values


def _json(body: bytes) -> Pairs:
    try:
        return list(msgspec.json.decode(body, type=dict[str, Any]).items())
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError):
        raise bad_request('The body is not a JSON object. Send one such as {"size": 1024}.') from None


def _multipart(body: bytes, boundary: bytes | None) -> tuple[Pairs, list[bytes]]:
    pairs: Pairs = []
    files: list[bytes] = []

    def keep(name: bytes | None, content: bytes, file_name: bytes | None = None) -> None:
        if (name or b"").lower() != b"file":
            pairs.append(((name or b"").decode(errors="replace"), content.decode(errors="replace")))
        elif content or file_name:  # with neither, it is a form whose file was not chosen
            files.append(content)

    def on_field(field: Field) -> None:
        keep(field.field_name, field.value or b"")

    def on_file(file: File) -> None:
        file.file_object.seek(0)
        keep(file.field_name, file.file_object.read(), file.file_name)

    limits = {"MAX_MEMORY_FILE_SIZE": _MAX_BODY_BYTES, "MAX_FIELD_SIZE": _MAX_BODY_BYTES}
    try:
        parser = FormParser("multipart/form-data", on_field, on_file, boundary=boundary, config=limits)
        parser.write(body)
        parser.finalize()
    except ValueError:
        raise bad_request(
            "The multipart body cannot be parsed. Let your client set Content-Type, which names the boundary."
        ) from None
    return pairs, files
