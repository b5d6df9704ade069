"""The table's part in erasing: what is removed, and the marks that keep it from coming back."""

import time
from functools import partial
from typing import TYPE_CHECKING, Any

from boto3.dynamodb.conditions import Attr, ConditionBase

from oatmill.cloud.storage.items import (
    ErasedUpload,
    UploadItem,
)
from oatmill.cloud.storage.schema import (
    attempts_key,
    document_key,
    erased_key,
    unless_overtaken,
    upload_key,
    variant_key,
)

if TYPE_CHECKING:
    from oatmill.cloud.storage.table import StateTable

# Longer than a notice can wait in the queue.
REMEMBER_SECONDS = 15 * 86400


class Erasures:
    def __init__(self, table: "StateTable") -> None:
        self._table = table

    def begin(self, id: str, lease_until: int) -> tuple[bool, str | None]:
        """Replace the document with a mark that keeps new attempts out.

        Says whether there was either, and gives the document's SHA-1, which the mark keeps for the event.
        """
        while True:
            seen: Any = self._table.dynamo.get_item(Key=document_key(id), ConsistentRead=True).get("Item", {})
            sha1hex, attempt = seen.get("sha1hex") or seen.get("erased_sha1hex"), seen.get("attempt", 0)
            mark = {
                "status": "erasing",
                "lease_until": lease_until,
                "erased_sha1hex": sha1hex,
                "attempt": attempt,
            }
            with unless_overtaken():
                self._table.put(document_key(id), mark, ConditionExpression=_has_stamp(seen.get("stamp")))
                if attempt:
                    self._table.put(attempts_key(id), {"attempt": attempt, "expires": _forget_at()})
                return bool(seen), sha1hex

    def attempts_erased(self, id: str) -> int:
        mark: Any = self._table.dynamo.get_item(Key=attempts_key(id), ConsistentRead=True).get("Item", {})
        return int(mark.get("attempt", 0))

    def is_erasing(self, id: str) -> bool:
        found = self._table.dynamo.get_item(Key=document_key(id), ConsistentRead=True).get("Item", {})
        return found.get("status") == "erasing"

    def end(self, id: str) -> None:
        if "-" in id:
            self._table.dynamo.delete_item(Key=variant_key(id))
        with unless_overtaken():
            self._table.dynamo.delete_item(
                Key=document_key(id), ConditionExpression=Attr("status").eq("erasing")
            )

    def remove_upload(self, key: str, id: str, erasure_began: str) -> None:
        """Forget a key, or if it has come to hold another document, that it held this one."""
        upload = self._table.upload(key)
        if upload and upload.id == id:
            self._forget(upload, Attr("id").eq(id), is_final=(upload.uploaded or "") <= erasure_began)
        elif upload and upload.previous_id == id:
            self._table.change_upload(key, partial(_without_previous, id))

    def remove_refused(self, upload: UploadItem) -> None:
        """Forget a key that has no document, unless it has been written since it was read."""
        self._forget(upload, Attr("updated").eq(upload.updated), is_final=True)

    def _forget(self, upload: UploadItem, condition: ConditionBase, is_final: bool) -> None:
        """The file stays in the bucket. If this `is_final`, a repeat of its event does not bring it back."""
        if is_final:
            erased = ErasedUpload(
                **upload.model_dump(include={"etag", "modified", "sequencer"}), expires=_forget_at()
            )
            self._table.put(erased_key(upload.key), erased.model_dump(exclude_none=True))
        self._table.lists.withdraw(upload)
        with unless_overtaken():
            self._table.dynamo.delete_item(Key=upload_key(upload.key), ConditionExpression=condition)

    def erased_upload(self, key: str) -> ErasedUpload | None:
        fields = self._table.dynamo.get_item(Key=erased_key(key), ConsistentRead=True).get("Item")
        return ErasedUpload.model_validate(fields) if fields else None


def _without_previous(id: str, upload: UploadItem | None) -> UploadItem | None:
    return upload.model_copy(update={"previous_id": None}) if upload and upload.previous_id == id else None


def _forget_at() -> int:
    return int(time.time()) + REMEMBER_SECONDS


def _has_stamp(stamp: str | None) -> ConditionBase:
    return Attr("stamp").eq(stamp) if stamp else Attr("stamp").not_exists()
