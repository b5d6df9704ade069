"""`/documents`: look up, read again, erase."""

import base64
import re
import time
from typing import get_args

import msgspec
from msgspec import UNSET, Struct, UnsetType

from oatmill.api.replies import Refusal, bad_request
from oatmill.api.request import Request, refuse_unknown, whole_number
from oatmill.cloud.admin.erase import erase
from oatmill.cloud.admin.reprocess import request_again
from oatmill.cloud.storage import items
from oatmill.cloud.storage.links import download_links
from oatmill.cloud.storage.table import INDEXES, MAX_INDEX_KEY_BYTES, Place

ID_PATTERN = "[0-9a-f]{64}(?:-[0-9a-f]{12})?"
USUAL_LIMIT, MAX_LIMIT = 25, 100
_PLACE = re.compile(rf"({ID_PATTERN}) ([0-9T:.Z-]{{27}})")

Links = dict[str, list[str]]


class Problem(Struct):
    code: str
    message: str
    remedy: str


class Document(Struct):
    id: str
    sha256: str
    sha1hex: str
    status: items.Status
    pending: bool
    attempt: int
    revision: str | None
    updated: str
    tool_version: str | None
    pages: int | None
    ocr_page_count: int | None
    text_success: bool | None
    text_words: int | None
    info_success: bool | None
    pdf_created: str | None
    document_id: str | None
    is_multicolumn: bool | None
    warnings: list[str]
    error: Problem | None
    links: Links | UnsetType = UNSET


class Listing(Struct):
    documents: list[Document]
    cursor: str | None


class Queued(Struct):
    id: str
    attempt: int


class Erased(Struct):
    id: str


def find(request: Request) -> Listing:
    given = request.query()
    refuse_unknown(given, [*INDEXES, "limit", "cursor"])
    limit = whole_number("limit", given.pop("limit", USUAL_LIMIT), MAX_LIMIT)
    after = _place(given.pop("cursor")) if "cursor" in given else None
    if len(given) != 1:
        raise bad_request(f"Give exactly one of: {', '.join(INDEXES)}.")
    ((field, typed),) = given.items()
    found, last = request.stack.table.find(field, _sought(field, typed), limit, after)
    cursor = base64.urlsafe_b64encode(" ".join(last).encode()).decode().rstrip("=") if last else None
    return Listing([_view(document) for document in found], cursor)


def show(request: Request) -> Document:
    document = _stored(request)
    return _view(document, download_links(document.export_keys(), request.stack))


def reprocess(request: Request) -> Queued:
    refuse_unknown(request.form()[0], ())
    document = _stored(request)
    if document.open_claim() and (document.lease_until or 0) > time.time():
        raise Refusal(409, "in_progress", "The document is being read. Ask again once it is not pending.")
    if not request_again(document.id, request.stack):
        raise Refusal(409, "source_missing", "The upload bucket no longer holds the file. Upload it again.")
    return Queued(document.id, document.attempt)


def delete(request: Request) -> Erased:
    id = _id(request)
    if not erase(id, request.stack):
        raise _unknown()
    return Erased(id)


def _id(request: Request) -> str:
    if not re.fullmatch(ID_PATTERN, id := request.subject.strip().lower()):
        raise _unknown()
    return id


def _stored(request: Request) -> items.DocumentItem:
    if document := request.stack.table.document(_id(request)):
        return document
    raise _unknown()


def _unknown() -> Refusal:
    return Refusal(
        404, "not_found", "No document has this id. Take it from a receipt or from GET /documents."
    )


def _view(document: items.DocumentItem, links: Links | UnsetType = UNSET) -> Document:
    view = msgspec.convert({**document.model_dump(), "pending": bool(document.open_claim())}, Document)
    view.links = links
    return view


def _sought(field: str, typed: str) -> str:
    value = typed.strip() if field == "document_id" else typed.strip().lower()
    if field == "status" and value not in get_args(items.Status):
        raise bad_request(f"The status should be one of: {', '.join(get_args(items.Status))}.")
    if field == "sha1hex" and not re.fullmatch("[0-9a-f]{40}", value):
        raise bad_request("The sha1hex should be 40 hexadecimal digits.")
    if len(value.encode()) > MAX_INDEX_KEY_BYTES:
        raise bad_request(f"The {field} should have at most {MAX_INDEX_KEY_BYTES} bytes.")
    return value


def _place(cursor: str) -> Place:
    try:
        if match := _PLACE.fullmatch(base64.urlsafe_b64decode(cursor.strip() + "==").decode()):
            return Place(match[1], match[2])
    except ValueError:
        pass
    raise bad_request("The cursor is not one that this API gave. Pass it on unchanged.")
