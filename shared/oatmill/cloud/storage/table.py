"""The DynamoDB table. Every read by key is consistent, and every change is conditional on what was read."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, get_args
from uuid import uuid4

from boto3.dynamodb.conditions import Attr, ConditionBase, Key

from oatmill.cloud.storage.erasures import Erasures
from oatmill.cloud.storage.items import (
    FORMAT_VERSION,
    Bookmark,
    DocumentItem,
    Status,
    TableItem,
    UploadItem,
    timestamp,
)
from oatmill.cloud.storage.lists import UploadLists
from oatmill.cloud.storage.paging import pages, query
from oatmill.cloud.storage.schema import (
    BOOKMARK_KEY,
    document_key,
    link_key,
    revision_key,
    unless_overtaken,
    upload_key,
    variant_key,
)

if TYPE_CHECKING:
    from mypy_boto3_dynamodb.service_resource import Table as DynamoTable

T = TypeVar("T", bound=TableItem)
# Is given the item as it stands, and returns what to store, or None to leave it. It may be called again.
Edit = Callable[[T | None], T | None]

# The fields that documents can be found by, and their indexes.
INDEXES = {"sha1hex": "by-sha1hex", "document_id": "by-document-id", "status": "by-status"}
# DynamoDB refuses an index key that is longer, or empty.
MAX_INDEX_KEY_BYTES = 2048

_ENDED = ("done", "partial", "failed")


class BeingErased(Exception):
    """The document cannot be claimed until its erasure has ended."""


class Place(NamedTuple):
    """Where a page of documents ended."""

    id: str
    updated: str


class StateTable:
    def __init__(self, table: "DynamoTable") -> None:
        self.dynamo = table
        self.lists, self.erasures = UploadLists(table), Erasures(self)

    def document(self, id: str) -> DocumentItem | None:
        return self._get(document_key(id), DocumentItem)[0]

    def upload(self, key: str) -> UploadItem | None:
        return self._get(upload_key(key), UploadItem)[0]

    def change_document(self, id: str, edit: Edit[DocumentItem]) -> DocumentItem | None:
        """Apply `edit` atomically, and return the item as it then stands."""
        return self._change(document_key(id), DocumentItem, edit)

    def change_upload(self, key: str, edit: Edit[UploadItem]) -> UploadItem | None:
        """Apply `edit` atomically, and return the item as it then stands."""
        return self._change(upload_key(key), UploadItem, edit)

    def bookmark(self) -> Bookmark:
        return self._get(BOOKMARK_KEY, Bookmark)[0] or Bookmark()

    def move_bookmark(self, **fields: object) -> None:
        self._change(BOOKMARK_KEY, Bookmark, lambda item: (item or Bookmark()).model_copy(update=fields))

    def note_variant(self, id: str) -> None:
        """Let a document whose id has more than its SHA-256 be found by that alone."""
        if "-" in id:
            self.put(variant_key(id), {})

    def readings(self, sha256: str) -> list[DocumentItem]:
        """Return the documents that have these bytes, under any options."""
        variants = self._query(KeyConditionExpression=Key("pk").eq(f"sha256#{sha256}"), ConsistentRead=True)
        return list(filter(None, map(self.document, [sha256, *(item["sk"] for item in variants)])))

    def link(self, id: str, key: str) -> None:
        """File a key under its document. An index would not do: it cannot be read consistently."""
        self.put(link_key(id, key), {"key": key})

    def unlink(self, id: str, key: str) -> None:
        self.dynamo.delete_item(Key=link_key(id, key))

    def is_linked(self, id: str, key: str) -> bool:
        return "Item" in self.dynamo.get_item(Key=link_key(id, key), ConsistentRead=True)

    def is_registered(self, id: str, key: str) -> bool:
        return self.is_linked(id, key) and self.upload(key) is not None

    def note_superseded(self, id: str, revision: str, now: int) -> None:
        self.put(revision_key(id, revision), {"status": "superseded", "due": now})

    def forget_revision(self, id: str, revision: str) -> None:
        self.dynamo.delete_item(Key=revision_key(id, revision))

    def old_revisions(self, id: str) -> Iterator[str]:
        notes = Key("pk").eq(document_key(id)["pk"]) & Key("sk").begins_with("revision#")
        for item in self._query(KeyConditionExpression=notes, ConsistentRead=True):
            yield _name(item["sk"])

    def find(
        self, field: str, value: str, limit: int, after: Place | None
    ) -> tuple[list[DocumentItem], Place | None]:
        """Return a page of the documents with a value, and its end if more follow.

        By status, newest first.
        """
        request: dict[str, Any] = {
            "IndexName": INDEXES[field],
            "KeyConditionExpression": Key(field).eq(value),
            "ScanIndexForward": False,
            "Limit": limit + 1,
        }
        if after:
            order = {"updated": after.updated} if field == "status" else {}
            request["ExclusiveStartKey"] = {**document_key(after.id), field: value, **order}
        # The other indexes hold only keys, and a document may be erased before its item is read.
        found = (
            _parse(item, DocumentItem) if field == "status" else self.document(_name(item["pk"]))
            for item in self._query(**request)
        )
        documents = list(islice(filter(None, found), limit + 1))
        page = documents[:limit]
        return page, Place(page[-1].id, page[-1].updated) if len(documents) > limit else None

    def linked_keys(self, id: str) -> Iterator[str]:
        """Every key that has held the document. The key's own item says whether it still does."""
        links = Key("pk").eq(document_key(id)["pk"]) & Key("sk").begins_with("upload#")
        for item in self._query(KeyConditionExpression=links, ConsistentRead=True):
            yield item["key"]

    # These read indexes, which lag: check what they name by its key before acting on it.

    def claimed(self, lease_before: int) -> Iterator[str]:
        """Yield the ids of the documents whose lease runs out before a time."""
        for status in get_args(Status):
            yield from self._ids("by-lease", status, Key("lease_until").lt(lease_before))

    def half_erased(self, now: int) -> Iterator[str]:
        return self._ids("by-lease", "erasing", Key("lease_until").lt(now))

    def stale(self, baseline: str) -> Iterator[str]:
        """Yield the ids of the documents with any other baseline. Those that have this one are never read."""
        for status in _ENDED:
            yield from self._ids("by-baseline", status, Key("baseline").lt(baseline))
            yield from self._ids("by-baseline", status, Key("baseline").gt(baseline))

    def due_documents(self, now: int) -> Iterator[str]:
        for status in _ENDED:
            yield from self._ids("by-due", status, Key("due").lte(now))

    def due_uploads(self, now: int) -> Iterator[str]:
        return (item["key"] for item in self._indexed("by-due", "refused", Key("due").lte(now)))

    def superseded(self, before: int) -> Iterator[tuple[str, str]]:
        """Ids and revisions."""
        for item in self._indexed("by-due", "superseded", Key("due").lte(before)):
            yield _name(item["pk"]), _name(item["sk"])

    def refused(self, limit: int) -> list[UploadItem]:
        """Return the newest uploads that failed without a document."""
        found = self._query(
            IndexName="by-status", KeyConditionExpression=Key("status").eq("refused"), ScanIndexForward=False
        )
        return [_parse(item, UploadItem) for item in islice(found, limit)]

    def oldest_first(self, status: str, since: str) -> Iterator[DocumentItem | UploadItem]:
        """Yield the documents of a status, or the `refused` uploads, that were written from a time on."""
        for item in self._indexed("by-status", status, Key("updated").gte(since or "0")):
            yield _parse(item, UploadItem) if status == "refused" else _parse(item, DocumentItem)

    def count(self, status: str) -> int:
        counted = pages(
            self.dynamo,
            IndexName="by-status",
            KeyConditionExpression=Key("status").eq(status),
            Select="COUNT",
        )
        return sum(page["Count"] for page in counted)

    def _ids(self, index: str, status: str, within: ConditionBase) -> Iterator[str]:
        return (_name(item["pk"]) for item in self._indexed(index, status, within))

    def _indexed(self, index: str, status: str, within: ConditionBase) -> Iterator[dict[str, Any]]:
        return self._query(IndexName=index, KeyConditionExpression=Key("status").eq(status) & within)

    def _query(self, **request: Any) -> Iterator[dict[str, Any]]:
        return query(self.dynamo, **request)

    def put(self, key: dict[str, str], fields: dict[str, Any], **condition: Any) -> None:
        self.dynamo.put_item(Item={**key, **fields, "format_version": FORMAT_VERSION}, **condition)

    def _get(self, key: dict[str, str], kind: type[T]) -> tuple[T | None, Any]:
        """Return the item and its stamp. A mark of erasure reads as no item, stamped `BeingErased`."""
        fields = self.dynamo.get_item(Key=key, ConsistentRead=True).get("Item")
        if fields and fields.get("status") == "erasing":
            return None, BeingErased
        return (_parse(fields, kind), fields["stamp"]) if fields else (None, None)

    def _change(self, key: dict[str, str], kind: type[T], edit: Edit[T]) -> T | None:
        while True:
            current, stamp = self._get(key, kind)
            edited = edit(current)
            if edited is None:
                return current
            if stamp is BeingErased:
                raise BeingErased
            edited = edited.model_copy(update={"updated": timestamp()})
            with unless_overtaken():
                self.dynamo.put_item(
                    Item={**edited.model_dump(exclude_none=True), **key, "stamp": uuid4().hex},
                    ConditionExpression=Attr("stamp").eq(stamp) if stamp else Attr("pk").not_exists(),
                )
                return edited


def if_unchanged(seen: T, fields: dict[str, Any], item: T | None) -> T | None:
    """An edit that sets fields, unless the item has been written since it was seen."""
    return item.model_copy(update=fields) if item == seen and item else None


def _name(key: str) -> str:
    return key.partition("#")[2]


def _parse(fields: dict[str, Any], kind: type[T]) -> T:
    return kind.model_validate({name: fields[name] for name in fields.keys() - {"pk", "sk", "stamp"}})
