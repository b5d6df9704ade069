"""Bring all that shows an upload into line with the table: its receipt, its event and its lists."""

from functools import partial
from typing import Any

from oatmill.cloud.events import ending_of
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import Status, UploadItem
from oatmill.cloud.storage.lists import EntryKey, entries_of
from oatmill.cloud.storage.receipts import draw_receipt, refresh_receipt
from oatmill.cloud.storage.table import if_unchanged


def settle(key: str, stack: Stack) -> None:
    """Anyone may do this at any time. The receipt comes first, so that whoever gets the event finds it."""
    refresh_receipt(key, stack)
    list_and_announce(key, stack)


def list_and_announce(key: str, stack: Stack) -> None:
    """The item notes what has been done only afterwards, so that a crash repeats a step and loses none.

    The loop ends only on seeing that nothing is left, so a slow writer cannot leave an old state behind.
    """
    table = stack.table
    added: set[EntryKey] = set()
    removed: set[EntryKey] = set()
    while (upload := table.upload(key)) and upload.is_taken_in:
        document = table.document(upload.id) if upload.id else None
        receipt = draw_receipt(upload, document)
        ending = None if receipt.pending else receipt.status
        if upload.uploaded is None:
            table.change_upload(key, partial(if_unchanged, upload, _adopted(upload, receipt.status)))
            continue
        wanted = entries_of(upload, receipt.status)
        add, remove = wanted - ({*upload.entries} - removed), {*upload.entries, *added} - wanted
        is_news = ending not in (None, upload.announced)
        if not (add or remove or is_news):
            return
        table.lists.change(upload, add, remove)
        added, removed = (added | add) - remove, (removed | remove) - add
        if is_news:
            ending_of(upload, document, stack).send(stack)
        noted = {"entries": sorted(wanted), "announced": ending or upload.announced}
        table.change_upload(key, partial(_note, upload, noted))
    table.lists.change(None, (), added)


def _adopted(upload: UploadItem, status: Status) -> dict[str, Any]:
    """An upload of release 0.1.0 keeps its time, and its ending is no news."""
    return {"uploaded": upload.updated, "announced": None if status == "processing" else status}


def _note(seen: UploadItem, fields: dict[str, Any], item: UploadItem | None) -> UploadItem | None:
    """A repeated notice rewrites the item, which is no reason to send the event twice."""
    is_same = item and (item.uploaded, item.entries) == (seen.uploaded, seen.entries)
    return item.model_copy(update=fields) if item and is_same else None
