"""Notice objects that raised no event, as in the minutes after EventBridge is turned on for a bucket."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from oatmill.cloud.admin.chores import Plan
from oatmill.cloud.messages import Chore, Notice
from oatmill.cloud.storage import objects, uploads
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.erasures import REMEMBER_SECONDS
from oatmill.cloud.storage.items import UploadItem
from oatmill.cloud.storage.keys import MAX_KEY_BYTES
from oatmill.errors import SourceMissing

if TYPE_CHECKING:
    from mypy_boto3_sqs.literals import QueueAttributeNameType

# An event usually takes a second or two. One that comes later only repeats the notice.
EVENT_SECONDS = 10
# An object is looked up in each walk for this long, so that no single fault lets it slip.
OVERLAP_SECONDS = 3600
# Of 1,000 keys each. The next run goes on from there.
PAGES_A_RUN = 20


class _Seen(NamedTuple):
    key: str
    etag: str
    modified: int


def notice_if_unseen(key: str, now: int, stack: Stack) -> None:
    """For someone who asks after a key: queue its object if the stack has never heard of it."""
    settings = stack.settings
    if not (settings.delivery_queue_url and key.startswith(settings.upload_prefix)):
        return
    if len(key.encode()) > MAX_KEY_BYTES:
        return
    with suppress(SourceMissing):
        if stored := objects.head(settings.upload_bucket, key, stack):
            plan = _plan(_Seen(key, stored.etag, stored.modified), now, stack)
            if plan and stored.modified >= _watched_since(now, stack):
                plan[1]()


def unseen_objects(now: int, dry_run: bool, stack: Stack) -> Iterator[Callable[[], Plan | None]]:
    """Walk on through the bucket, unless uploads wait in the queue: they too are unknown to the table."""
    settings, table = stack.settings, stack.table
    if not settings.delivery_queue_url or _attribute(
        settings.queue_url, "ApproximateNumberOfMessages", stack
    ):
        return
    bookmark = table.bookmark()
    began = bookmark.walk_began if bookmark.last_key else now
    since = max(_watched_since(now, stack), bookmark.seen_until)
    pages = stack.s3.get_paginator("list_objects_v2").paginate(
        Bucket=settings.upload_bucket, Prefix=settings.upload_prefix, StartAfter=bookmark.last_key
    )
    for page in islice(pages, PAGES_A_RUN):
        for item in (listed := page.get("Contents", [])):
            seen = _Seen(item["Key"], item["ETag"].strip('"'), int(item["LastModified"].timestamp()))
            if seen.modified >= since:
                yield partial(_plan, seen, now, stack)
        if dry_run:
            continue
        if page["IsTruncated"]:
            table.move_bookmark(last_key=listed[-1]["Key"], walk_began=began)
        else:
            table.move_bookmark(last_key="", seen_until=began - OVERLAP_SECONDS)


def _plan(seen: _Seen, now: int, stack: Stack) -> Plan | None:
    if seen.key.endswith("/") or seen.modified > now - EVENT_SECONDS:
        return None
    if _is_known(seen, stack.table.upload(seen.key), stack):
        return None
    chore = Chore(cause="lost", action="queue", subject=seen.key, note="it raised no event")
    return chore, partial(_queue, seen, now, stack)


def _is_known(seen: _Seen, upload: UploadItem | None, stack: Stack) -> bool:
    """The item must have been read first: an erasure leaves its mark before it takes the item."""
    if upload:
        is_described = upload.etag == seen.etag and upload.modified in (None, seen.modified)
        return is_described or (upload.queued or 0) > seen.modified
    erased = stack.table.erasures.erased_upload(seen.key)
    return erased is not None and erased.was(seen.etag, seen.modified)


def _queue(seen: _Seen, now: int, stack: Stack) -> None:
    def mark(upload: UploadItem | None) -> UploadItem | None:
        if _is_known(seen, upload, stack):
            return None
        return (upload or uploads.expected(seen.key, stack)).model_copy(update={"queued": now})

    stack.enqueue(
        Notice(bucket=stack.settings.upload_bucket, key=seen.key, etag=seen.etag, exact=True, unseen=True)
    )
    stack.table.change_upload(seen.key, mark)


def _watched_since(now: int, stack: Stack) -> int:
    """Return the time from which an object without an item can only have been missed.

    An older one is for `oatmill backfill` to queue, or it was erased and its mark has expired, or it was
    erased by release 0.1.0, which left none. The delivery queue is as old as the stack, or as its upgrade
    from that release.
    """
    created = _attribute(stack.settings.delivery_queue_url, "CreatedTimestamp", stack)
    return max(created, now - REMEMBER_SECONDS)


def _attribute(queue_url: str, name: "QueueAttributeNameType", stack: Stack) -> int:
    found = stack.queues.get_queue_attributes(QueueUrl=queue_url, AttributeNames=[name])
    return int(float(found["Attributes"][name]))
