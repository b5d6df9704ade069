"""`/uploads`: a place in the bucket for a file of any size, and what became of it."""

import re
import unicodedata
from urllib.parse import unquote
from uuid import uuid4

import msgspec
from msgspec import Struct

from oatmill.api.documents import Links, Problem
from oatmill.api.replies import Refusal, bad_request
from oatmill.api.request import Request, refuse_unknown, whole_number
from oatmill.cloud.recipe import as_metadata, recipe_for
from oatmill.cloud.storage.items import Status
from oatmill.cloud.storage.links import LINK_SECONDS, download_links, upload_form
from oatmill.cloud.storage.receipts import current_receipt
from oatmill.cloud.storage.uploads import expect
from oatmill.errors import EmptyFile
from oatmill.export import parse_exports
from oatmill.limits import check_size
from oatmill.options import Options, parse_options

MAX_NAME_CHARS = 120


class UploadSlot(Struct):
    key: str
    url: str
    fields: dict[str, str]
    expires_in: int


class UploadReceipt(Struct):
    format_version: int
    status: Status
    pending: bool
    source: str
    version: str | None
    etag: str | None
    id: str | None
    revision: str | None
    pages: int | None
    ocr_page_count: int | None
    warnings: list[str]
    exports: dict[str, list[str]]
    error: Problem | None
    links: Links


def create(request: Request) -> UploadSlot:
    given, files = request.form()
    if files or "size" not in given:
        raise bad_request(
            "Send the file's 'size' in bytes, and not the file. The reply says where that goes."
        )
    refuse_unknown(given, ["size", "filename", "export", *Options.model_fields])
    size = whole_number("size", given.pop("size"))
    if size == 0:
        raise EmptyFile("The file is empty.")
    check_size(size)
    key = f"api/{uuid4().hex}/{_plain(str(given.pop('filename', '')))}"
    exports = parse_exports(given.pop("export")) if "export" in given else ()
    metadata = as_metadata(parse_options(given), exports)
    recipe_for(metadata, request.stack.settings)  # the options must also agree with the stack's defaults
    url, fields = upload_form(key, size, metadata, request.stack)
    expect(key, request.stack)
    return UploadSlot(key, url, fields, LINK_SECONDS)


def show(request: Request) -> UploadReceipt:
    # The gateway decodes a path, but may leave %25 as it is.
    for key in dict.fromkeys([unquote(request.subject), request.subject]):
        if receipt := current_receipt(key, request.stack):
            links = download_links(receipt.exports, request.stack)
            return msgspec.convert({**receipt.model_dump(), "links": links}, UploadReceipt)
    raise Refusal(404, "not_found", "This key has no receipt. Check it, and that the file was sent in full.")


def _plain(name: str) -> str:
    """Return the name without its folders, and with nothing that means something in an address or to S3."""
    last = re.split(r"[/\\]", unicodedata.normalize("NFC", name))[-1]
    return re.sub(r"[^\w.-]+", "_", last)[-MAX_NAME_CHARS:].strip("._") or "document"
