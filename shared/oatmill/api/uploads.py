"""`/uploads`: a place in the bucket for a file of any size, what became of it, and the list of all."""

import re
import time
import unicodedata
from dataclasses import fields
from datetime import UTC, datetime
from urllib.parse import unquote
from uuid import uuid4

import msgspec
from msgspec import Struct
from pydantic import TypeAdapter

from oatmill.api import paging
from oatmill.api.documents import Links, Problem, sought
from oatmill.api.replies import Refusal, bad_request
from oatmill.api.request import Request, refuse_unknown, whole_number
from oatmill.cloud.admin.erase import erase_refused
from oatmill.cloud.admin.search import Found, find_uploads
from oatmill.cloud.admin.unseen import notice_if_unseen
from oatmill.cloud.metadata import TAG, as_metadata
from oatmill.cloud.recipe import recipe_for
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import Receipt, Status, timestamp
from oatmill.cloud.storage.keys import MAX_KEY_BYTES
from oatmill.cloud.storage.links import LINK_SECONDS, download_links, upload_form
from oatmill.cloud.storage.lists import Search
from oatmill.cloud.storage.receipts import current_receipt
from oatmill.cloud.storage.uploads import expected
from oatmill.errors import EmptyFile
from oatmill.export import parse_exports
from oatmill.limits import check_size
from oatmill.options import Options, parse_options

MAX_NAME_CHARS = 120
# Of the name as it was given. File systems allow 255.
MAX_GIVEN_NAME_CHARS = 500
FILTERS = [field.name for field in fields(Search)]


class UploadSlot(Struct):
    key: str
    url: str
    fields: dict[str, str]
    expires_in: int


class _Receipt(Struct):
    format_version: int
    status: Status
    pending: bool
    source: str
    filename: str
    tags: dict[str, str]
    version: str | None
    etag: str | None
    id: str | None
    revision: str | None
    pages: int | None
    pages_done: int | None
    ocr_page_count: int | None
    warnings: list[str]
    error: Problem | None


class UploadReceipt(_Receipt):
    exports: dict[str, list[str]]
    links: Links


class ListedUpload(_Receipt):
    key: str
    uploaded: str


class ErasedUpload(Struct):
    key: str


class UploadListing(Struct):
    uploads: list[ListedUpload]
    cursor: str | None


def create(request: Request) -> UploadSlot:
    given, files = request.form()
    if files or "size" not in given:
        raise bad_request(
            "Send the file's 'size' in bytes, and not the file. The reply says where that goes."
        )
    tags = {tag[1]: _text(given.pop(name)) for name in list(given) if (tag := TAG.fullmatch(name))}
    refuse_unknown(given, ["size", "filename", "export", "tag-NAME", *Options.model_fields])
    size = whole_number("size", given.pop("size"))
    if size == 0:
        raise EmptyFile("The file is empty.")
    check_size(size)
    filename = str(given.pop("filename", ""))[-MAX_GIVEN_NAME_CHARS:]
    key = f"{request.stack.settings.upload_prefix}api/{uuid4().hex}/{_plain(filename)}"
    exports = parse_exports(given.pop("export")) if "export" in given else ()
    metadata = as_metadata(parse_options(given), exports, tags)
    recipe_for(metadata, request.stack.settings)  # the options must also agree with the stack's defaults
    url, form = upload_form(key, size, metadata, request.stack)
    request.stack.table.change_upload(key, lambda _: expected(key, request.stack, filename or None))
    return UploadSlot(key, url, form, LINK_SECONDS)


def show(request: Request) -> UploadReceipt:
    for key in _spellings(request):
        if receipt := _receipt(key, request.stack):
            links = download_links(receipt.exports, request.stack)
            return msgspec.convert({**receipt.model_dump(), "links": links}, UploadReceipt)
    raise Refusal(404, "not_found", "This key has no receipt. Check it, and that the file was sent in full.")


def delete(request: Request) -> ErasedUpload:
    keys = (key for key in _spellings(request) if len(key.encode()) <= MAX_KEY_BYTES)
    upload = next(filter(None, map(request.stack.table.upload, keys)), None)
    if upload is None:
        raise Refusal(404, "not_found", "This key has no receipt.")
    if not upload.error:
        message = "The upload was not refused. Erase its document by DELETE /documents/{id}."
        raise Refusal(409, "has_document", message)
    erase_refused(upload, request.stack)
    return ErasedUpload(upload.key)


def find(request: Request) -> UploadListing:
    given = request.query()
    refuse_unknown(given, [*FILTERS, *paging.PARAMETERS])
    limit = paging.read_limit(given.pop("limit", None))
    before = paging.read_cursor(given.pop("cursor", None), paging.POSITION_PATTERN)
    search = Search(
        **{name: _since(typed) if name == "since" else sought(name, typed) for name, typed in given.items()}
    )
    page, last = find_uploads(search, limit, before, request.stack.table)
    return UploadListing([_listed(found) for found in page], paging.write_cursor(last))


def _spellings(request: Request) -> list[str]:
    """The gateway decodes a path, but may leave %25 as it is."""
    return list(dict.fromkeys([unquote(request.subject), request.subject]))


def _receipt(key: str, stack: Stack) -> Receipt | None:
    notice_if_unseen(key, int(time.time()), stack)
    return current_receipt(key, stack)


def _listed(found: Found) -> ListedUpload:
    place = found.upload.model_dump(include={"key", "uploaded"})
    return msgspec.convert({**found.receipt.model_dump(), **place}, ListedUpload)


def _since(typed: str) -> str:
    # A plus that was not encoded arrives as a space.
    text = re.sub(r"(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$", r"\1+\2", typed.strip())
    try:
        moment = TypeAdapter(datetime).validate_python(text)
        return timestamp(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        raise bad_request(
            "'since' should be a date or time, such as 2026-03-01 or 2026-03-01T09:30:00Z."
        ) from None


def _text(value: object) -> str:
    """A number or truth value in a JSON body becomes its JSON text."""
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _plain(name: str) -> str:
    """Return the name without its folders, and with nothing that means something in an address or to S3."""
    last = re.split(r"[/\\]", unicodedata.normalize("NFC", name))[-1]
    return re.sub(r"[^\w.-]+", "_", last)[-MAX_NAME_CHARS:].strip("._") or "document"
