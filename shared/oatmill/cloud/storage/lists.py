"""The lists of uploads, newest first: of all, and of each status, file name and folder.

They are items and not indexes, because CloudFormation adds at most one index to a table in an update.
An entry only points to a key. Whoever reads it checks it against the key's own item.
"""

import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple, get_args

from boto3.dynamodb.conditions import Key

from oatmill.cloud.storage.items import FORMAT_VERSION, Status, UploadItem
from oatmill.cloud.storage.keys import digest
from oatmill.cloud.storage.paging import query

if TYPE_CHECKING:
    from mypy_boto3_dynamodb.service_resource import Table

# Each level costs every upload a write. A deeper prefix is picked out of its folder's list.
FOLDER_LEVELS = 3
_PAGE_ENTRIES = 200
_ALL = "uploads#all"

EntryKey = tuple[str, str]


class Entry(NamedTuple):
    position: str  # the same in every list that has the upload
    key: str
    name: str  # folded


@dataclass(frozen=True)
class Search:
    """Each field that is given narrows it."""

    filename: str = ""
    contains: str = ""  # in the file's name
    prefix: str = ""
    status: str = ""
    since: str = ""  # a timestamp

    def admits(self, entry: Entry) -> bool:
        is_named = not self.filename or entry.name == _folded(self.filename)
        return is_named and entry.key.startswith(self.prefix) and _folded(self.contains) in entry.name

    @property
    def shortest_list(self) -> str:
        if self.filename:
            return _name_list(self.filename)
        folders = _folder_lists(self.prefix)
        # Nearly everything is done, so that list narrows least.
        if self.status and not (folders and self.status == "done"):
            return _status_list(self.status)
        return folders[-1] if folders else _ALL


class UploadLists:
    def __init__(self, table: "Table") -> None:
        self._table = table

    def change(
        self, upload: UploadItem | None, add: Collection[EntryKey], remove: Collection[EntryKey]
    ) -> None:
        with self._table.batch_writer() as batch:
            if upload:
                fields = {"key": upload.key, "name": _folded(upload.filename)}
                for pk, sk in add:
                    batch.put_item(Item={"pk": pk, "sk": sk, **fields, "format_version": FORMAT_VERSION})
            for pk, sk in remove:
                batch.delete_item(Key={"pk": pk, "sk": sk})

    def withdraw(self, upload: UploadItem) -> None:
        """Remove its entries, also those that were written by someone who died before noting them."""
        possible = {entry for status in get_args(Status) for entry in entries_of(upload, status)}
        self.change(None, (), {*upload.entries, *possible})

    def read(self, search: Search, before: str | None) -> Iterator[Entry]:
        """Yield the entries of the shortest list that has all that is sought, from a position on."""
        first, last = search.since or "0", before or "~"
        if first > last:
            return
        within = Key("pk").eq(search.shortest_list) & Key("sk").between(first, last)
        for item in query(
            self._table,
            KeyConditionExpression=within,
            ScanIndexForward=False,
            ConsistentRead=True,
            Limit=_PAGE_ENTRIES,
        ):
            if item["sk"] != before:
                yield Entry(item["sk"], item["key"], item["name"])


def entries_of(upload: UploadItem, status: Status) -> set[EntryKey]:
    if not upload.uploaded:
        return set()
    lists = [_ALL, _status_list(status), _name_list(upload.filename), *_folder_lists(upload.key)]
    return {(name, position_of(upload)) for name in lists}


def position_of(upload: UploadItem) -> str:
    return f"{upload.uploaded}#{digest(upload.key)[:16]}"


def _status_list(status: str) -> str:
    return f"uploads#status#{status}"


def _name_list(filename: str) -> str:
    return f"uploads#name#{digest(_folded(filename))}"


def _folder_lists(key: str) -> list[str]:
    folders = accumulate(f"{part}/" for part in key.split("/")[:-1][:FOLDER_LEVELS])
    return [f"uploads#folder#{digest(folder)}" for folder in folders]


def _folded(name: str) -> str:
    """A Mac saves accents apart from their letters, and nobody remembers a name's capitals."""
    return unicodedata.normalize("NFC", name.casefold())
