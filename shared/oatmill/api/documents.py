"""`/documents`: look up, read again, erase."""

import re
import time
from itertools import islice
from typing import get_args

import msgspec
from msgspec import UNSET, Struct, UnsetType

from oatmill.api import paging
from oatmill.api.replies import Refusal, bad_request
from oatmill.api.request import Request, refuse_unknown
from oatmill.cloud.admin.erase import erase
from oatmill.cloud.admin.reprocess import request_again
from oatmill.cloud.admin.search import find_documents_named
from oatmill.cloud.storage import items
from oatmill.cloud.storage.keys import ID_PATTERN
from oatmill.cloud.storage.links import download_links
from oatmill.cloud.storage.table import INDEXES, MAX_INDEX_KEY_BYTES, Place, StateTable
from oatmill.cloud.storage.uploads import holders

FIELDS = (*INDEXES, "sha256", "filename")
# Each key takes a read of its own. `more_keys` says that some were left out.
MAX_KEYS_IN_LISTING, MAX_KEYS = 20, 1000
_HASH_DIGITS = {"sha1hex": 40, "sha256": 64}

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
    keys: list[str]
    more_keys: bool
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
    refuse_unknown(given, [*FIELDS, *paging.PARAMETERS])
    limit, cursor = paging.read_limit(given.pop("limit", None)), given.pop("cursor", None)
    if len(given) != 1:
        raise bad_request(f"Give exactly one of: {', '.join(FIELDS)}.")
    ((field, typed),) = given.items()
    table = request.stack.table
    found, last = _page(field, sought(field, typed), limit, cursor, table)
    return Listing(
        [_view(document, MAX_KEYS_IN_LISTING, table) for document in found], paging.write_cursor(last)
    )


def _page(
    field: str, value: str, limit: int, cursor: str | None, table: StateTable
) -> tuple[list[items.DocumentItem], str | None]:
    if field == "filename":
        return find_documents_named(value, limit, paging.read_cursor(cursor, paging.POSITION_PATTERN), table)
    if field == "sha256":
        after = paging.read_cursor(cursor, ID_PATTERN) or ""
        rest = [document for document in table.readings(value) if document.id > after]
        return rest[:limit], rest[limit - 1].id if len(rest) > limit else None
    place = paging.read_cursor(cursor, f"{ID_PATTERN} {paging.TIME_PATTERN}")
    found, last = table.find(field, value, limit, Place(*place.split()) if place else None)
    return found, " ".join(last) if last else None


def show(request: Request) -> Document:
    document = _stored(request)
    return _view(
        document, MAX_KEYS, request.stack.table, download_links(document.export_keys(), request.stack)
    )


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


def _view(
    document: items.DocumentItem, most_keys: int, table: StateTable, links: Links | UnsetType = UNSET
) -> Document:
    keys = [upload.key for upload in islice(holders(document.id, table), most_keys + 1)]
    held = {"keys": sorted(keys[:most_keys]), "more_keys": len(keys) > most_keys}
    view = msgspec.convert(
        {**document.model_dump(), **held, "pending": bool(document.open_claim())}, Document
    )
    view.links = links
    return view


def sought(field: str, typed: str) -> str:
    """Check and tidy what a field is to be searched for."""
    value = typed.strip().lower() if field in ("status", *_HASH_DIGITS) else typed.strip()
    if field == "status" and value not in get_args(items.Status):
        raise bad_request(f"The status should be one of: {', '.join(get_args(items.Status))}.")
    if (digits := _HASH_DIGITS.get(field)) and not re.fullmatch(f"[0-9a-f]{{{digits}}}", value):
        raise bad_request(f"The {field} should be {digits} hexadecimal digits.")
    if len(value.encode()) > MAX_INDEX_KEY_BYTES:
        raise bad_request(f"The {field} should have at most {MAX_INDEX_KEY_BYTES} bytes.")
    return value
