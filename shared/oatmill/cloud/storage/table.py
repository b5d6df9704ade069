"""The DynamoDB table. Every read by key is consistent, and every change is conditional on what was read.

pk              sk                  item
document#<id>   document            `Document`, or a mark while it is being erased
document#<id>   upload#<hash>       a key that holds the document, or once did
document#<id>   revision#<name>     when a revision was superseded
erased#<hash>   attempts            how many an erased document had, by the SHA-256 of its id, for a while
sha256#<hash>   <id>                a reading of these bytes with options of its own
upload#<hash>   upload              `Upload`, by the SHA-256 of its key
upload#<hash>   erased              `ErasedUpload`
uploads#<list>  <time>#<hash>       an entry in one of the `lists`
sweep           bookmark            `Bookmark`
sink#<name>#..  turn                whose turn it is to deliver a file to a sink; see `sinks.turns`
sinks           secret              signs for the webhooks whose address has no secret
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, get_args
from uuid import uuid4

from boto3.dynamodb.conditions import Attr, ConditionBase, Key
from botocore.exceptions import ClientError

from oatmill.cloud.storage.items import (
    FORMAT_VERSION,
    Bookmark,
    DocumentItem,
    ErasedUpload,
    Status,
    TableItem,
    UploadItem,
    timestamp,
)
from oatmill.cloud.storage.keys import digest
from oatmill.cloud.storage.lists import UploadLists
from oatmill.cloud.storage.paging import pages, query

if TYPE_CHECKING:
    from mypy_boto3_dynamodb.service_resource import Table as DynamoTable

T = TypeVar("T", bound=TableItem)
# Is given the item as it stands, and returns what to store, or None to leave it. It may be called again.
Edit = Callable[[T | None], T | None]

# The fields that documents can be found by, and their indexes.
INDEXES = {"sha1hex": "by-sha1hex", "document_id": "by-document-id", "status": "by-status"}
# DynamoDB refuses an index key that is longer, or empty.
MAX_INDEX_KEY_BYTES = 2048

# Longer than a notice can wait in the queue.
REMEMBER_SECONDS = 15 * 86400

_BOOKMARK_KEY = {"pk": "sweep", "sk": "bookmark"}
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
        self.lists = UploadLists(table)

    def document(self, id: str) -> DocumentItem | None:
        return self._get(_document_key(id), DocumentItem)[0]

    def upload(self, key: str) -> UploadItem | None:
        return self._get(_upload_key(key), UploadItem)[0]

    def change_document(self, id: str, edit: Edit[DocumentItem]) -> DocumentItem | None:
        """Apply `edit` atomically, and return the item as it then stands."""
        return self._change(_document_key(id), DocumentItem, edit)

    def change_upload(self, key: str, edit: Edit[UploadItem]) -> UploadItem | None:
        """Apply `edit` atomically, and return the item as it then stands."""
        return self._change(_upload_key(key), UploadItem, edit)

    def bookmark(self) -> Bookmark:
        return self._get(_BOOKMARK_KEY, Bookmark)[0] or Bookmark()

    def move_bookmark(self, **fields: object) -> None:
        self._change(_BOOKMARK_KEY, Bookmark, lambda item: (item or Bookmark()).model_copy(update=fields))

    def note_variant(self, id: str) -> None:
        """Let a document whose id has more than its SHA-256 be found by that alone."""
        if "-" in id:
            self._put(_variant_key(id), {})

    def readings(self, sha256: str) -> list[DocumentItem]:
        """Return the documents that have these bytes, under any options."""
        variants = self._query(KeyConditionExpression=Key("pk").eq(f"sha256#{sha256}"), ConsistentRead=True)
        return list(filter(None, map(self.document, [sha256, *(item["sk"] for item in variants)])))

    def link(self, id: str, key: str) -> None:
        """File a key under its document. An index would not do: it cannot be read consistently."""
        self._put(_link_key(id, key), {"key": key})

    def unlink(self, id: str, key: str) -> None:
        self.dynamo.delete_item(Key=_link_key(id, key))

    def is_linked(self, id: str, key: str) -> bool:
        return "Item" in self.dynamo.get_item(Key=_link_key(id, key), ConsistentRead=True)

    def is_registered(self, id: str, key: str) -> bool:
        return self.is_linked(id, key) and self.upload(key) is not None

    def begin_erasing(self, id: str, lease_until: int) -> tuple[bool, str | None]:
        """Replace the document with a mark that keeps new attempts out.

        Says whether there was either, and gives the document's SHA-1, which the mark keeps for the event.
        """
        while True:
            seen: Any = self.dynamo.get_item(Key=_document_key(id), ConsistentRead=True).get("Item", {})
            sha1hex, attempt = seen.get("sha1hex") or seen.get("erased_sha1hex"), seen.get("attempt", 0)
            mark = {
                "status": "erasing",
                "lease_until": lease_until,
                "erased_sha1hex": sha1hex,
                "attempt": attempt,
            }
            with unless_overtaken():
                self._put(_document_key(id), mark, ConditionExpression=_has_stamp(seen.get("stamp")))
                if attempt:
                    self._put(_attempts_key(id), {"attempt": attempt, "expires": _forget_at()})
                return bool(seen), sha1hex

    def attempts_erased(self, id: str) -> int:
        mark: Any = self.dynamo.get_item(Key=_attempts_key(id), ConsistentRead=True).get("Item", {})
        return int(mark.get("attempt", 0))

    def is_erasing(self, id: str) -> bool:
        return self._get(_document_key(id), DocumentItem)[1] is BeingErased

    def end_erasing(self, id: str) -> None:
        if "-" in id:
            self.dynamo.delete_item(Key=_variant_key(id))
        with unless_overtaken():
            self.dynamo.delete_item(Key=_document_key(id), ConditionExpression=Attr("status").eq("erasing"))

    def remove_upload(self, key: str, id: str, erasure_began: str) -> None:
        """Forget a key, or if it has come to hold another document, that it held this one."""
        upload = self.upload(key)
        if upload and upload.id == id:
            self._forget(upload, Attr("id").eq(id), is_final=(upload.uploaded or "") <= erasure_began)
        elif upload and upload.previous_id == id:
            self.change_upload(key, partial(_without_previous, id))

    def remove_refused(self, upload: UploadItem) -> None:
        """Forget a key that has no document, unless it has been written since it was read."""
        self._forget(upload, Attr("updated").eq(upload.updated), is_final=True)

    def _forget(self, upload: UploadItem, condition: ConditionBase, is_final: bool) -> None:
        """The file stays in the bucket. If this `is_final`, a repeat of its event does not bring it back."""
        if is_final:
            erased = ErasedUpload(
                **upload.model_dump(include={"etag", "modified", "sequencer"}), expires=_forget_at()
            )
            self._put(_erased_key(upload.key), erased.model_dump(exclude_none=True))
        self.lists.withdraw(upload)
        with unless_overtaken():
            self.dynamo.delete_item(Key=_upload_key(upload.key), ConditionExpression=condition)

    def erased_upload(self, key: str) -> ErasedUpload | None:
        fields = self.dynamo.get_item(Key=_erased_key(key), ConsistentRead=True).get("Item")
        return ErasedUpload.model_validate(fields) if fields else None

    def note_superseded(self, id: str, revision: str, now: int) -> None:
        self._put(_revision_key(id, revision), {"status": "superseded", "due": now})

    def forget_revision(self, id: str, revision: str) -> None:
        self.dynamo.delete_item(Key=_revision_key(id, revision))

    def old_revisions(self, id: str) -> Iterator[str]:
        notes = Key("pk").eq(_document_key(id)["pk"]) & Key("sk").begins_with("revision#")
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
            request["ExclusiveStartKey"] = {**_document_key(after.id), field: value, **order}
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
        links = Key("pk").eq(_document_key(id)["pk"]) & Key("sk").begins_with("upload#")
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

    def _put(self, key: dict[str, str], fields: dict[str, Any], **condition: Any) -> None:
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


@contextmanager
def unless_overtaken() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if error.response["Error"]["Code"] != "ConditionalCheckFailedException":
            raise


def _without_previous(id: str, upload: UploadItem | None) -> UploadItem | None:
    return upload.model_copy(update={"previous_id": None}) if upload and upload.previous_id == id else None


def _forget_at() -> int:
    return int(time.time()) + REMEMBER_SECONDS


def _has_stamp(stamp: str | None) -> ConditionBase:
    return Attr("stamp").eq(stamp) if stamp else Attr("stamp").not_exists()


def _name(key: str) -> str:
    return key.partition("#")[2]


def _parse(fields: dict[str, Any], kind: type[T]) -> T:
    return kind.model_validate({name: fields[name] for name in fields.keys() - {"pk", "sk", "stamp"}})


def _link_key(id: str, key: str) -> dict[str, str]:
    return {"pk": _document_key(id)["pk"], "sk": _upload_key(key)["pk"]}


def _attempts_key(id: str) -> dict[str, str]:
    return {"pk": f"erased#{digest(id)}", "sk": "attempts"}


def _erased_key(key: str) -> dict[str, str]:
    return {**_upload_key(key), "sk": "erased"}


def _variant_key(id: str) -> dict[str, str]:
    return {"pk": f"sha256#{id.partition('-')[0]}", "sk": id}


def _revision_key(id: str, revision: str) -> dict[str, str]:
    return {"pk": _document_key(id)["pk"], "sk": f"revision#{revision}"}


def _document_key(id: str) -> dict[str, str]:
    return {"pk": f"document#{id}", "sk": "document"}


def _upload_key(key: str) -> dict[str, str]:
    return {"pk": f"upload#{digest(key)}", "sk": "upload"}
