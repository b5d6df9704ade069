"""Find uploads again, and the documents that they hold."""

import time
from typing import NamedTuple

from oatmill.cloud.storage.items import DocumentItem, Receipt, UploadItem
from oatmill.cloud.storage.lists import Entry, Search, position_of
from oatmill.cloud.storage.receipts import draw_receipt
from oatmill.cloud.storage.table import StateTable

# A search that few entries of its list satisfy gives a short page after this long, with a cursor.
SEARCH_SECONDS = 5


class Found(NamedTuple):
    upload: UploadItem
    document: DocumentItem | None
    receipt: Receipt


def find_uploads(
    search: Search, limit: int, before: str | None, table: StateTable
) -> tuple[list[Found], str | None]:
    """Return a page of uploads, newest first, and the position to go on from if more may follow."""
    page: list[Found] = []
    deadline = time.monotonic() + SEARCH_SECONDS
    for entry in table.lists.read(search, before):
        if (
            search.admits(entry)
            and (found := _look_up(entry, table))
            and search.status in ("", found.receipt.status)
        ):
            if len(page) == limit:
                return page, position_of(page[-1].upload)
            page.append(found)
        if time.monotonic() > deadline:
            return page, entry.position
    return page, None


def find_documents_named(
    filename: str, limit: int, before: str | None, table: StateTable
) -> tuple[list[DocumentItem], str | None]:
    """Return the documents of a page of uploads, each once."""
    page, last = find_uploads(Search(filename=filename), limit, before, table)
    return list({found.document.id: found.document for found in page if found.document}.values()), last


def _look_up(entry: Entry, table: StateTable) -> Found | None:
    upload = table.upload(entry.key)
    if upload is None or position_of(upload) != entry.position:
        return None
    document = table.document(upload.id) if upload.id else None
    return Found(upload, document, draw_receipt(upload, document))
