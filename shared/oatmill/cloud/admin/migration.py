"""Enter what release 0.1.0 stored in the lists that it did not have. Nothing is read again for it."""

import time
from typing import get_args

from oatmill.cloud.steps.settle import list_and_announce
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.items import Status, UploadItem

_STATUSES = (*get_args(Status), "refused")


def list_old_uploads(deadline: float, stack: Stack) -> bool:
    """Go on from the bookmark, and say whether all is done.

    A document that is written meanwhile either moves ahead of the bookmark, or ends and lists its own keys.
    """
    table, bookmark = stack.table, stack.table.bookmark()
    migrated, since = bookmark.migrated, bookmark.migrated_until
    for status in [status for status in _STATUSES if status not in migrated]:
        for item in table.oldest_first(status, since):
            if time.monotonic() > deadline:
                table.move_bookmark(migrated_until=item.updated)
                return False
            if isinstance(item, UploadItem):
                list_and_announce(item.key, stack)
            else:
                table.note_variant(item.id)
                for key in table.linked_keys(item.id):
                    list_and_announce(key, stack)
        migrated, since = [*migrated, status], ""
        table.move_bookmark(migrated=migrated, migrated_until=since)
    return True
