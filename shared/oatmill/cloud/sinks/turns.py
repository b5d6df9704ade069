"""One delivery at a time for each file and sink, so that an older state cannot overtake a newer one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from boto3.dynamodb.conditions import Attr

from oatmill.cloud.steps.leases import LEASE_MARGIN_SECONDS
from oatmill.cloud.storage.items import FORMAT_VERSION
from oatmill.cloud.storage.schema import unless_overtaken

if TYPE_CHECKING:
    from mypy_boto3_dynamodb.service_resource import Table as DynamoTable

# An upload raises two events, a moment apart, that call for the same row.
REMEMBER_SENT_SECONDS = 600


class Busy(Exception):
    """Another delivery has the turn."""


@dataclass
class Turn:
    sent_before: str | None  # a digest of what the last turn sent, if that was a moment ago
    sent: str | None = None


@contextmanager
def take_turn(sink: str, sha1hex: str, owner: str, deadline: float, table: "DynamoTable") -> Iterator[Turn]:
    """`owner` is the queue message, which may take over from itself. Others wait out its function's time."""
    key, now = {"pk": f"sink#{sink}#{sha1hex}", "sk": "turn"}, int(time.time())
    item: dict[str, Any] = {**key, "format_version": FORMAT_VERSION}
    is_own = Attr("owner").eq(owner)
    try:
        before: Any = table.put_item(
            Item={
                **item,
                "owner": owner,
                "expires": now + int(deadline - time.monotonic()) + LEASE_MARGIN_SECONDS,
            },
            ConditionExpression=Attr("owner").not_exists() | is_own | Attr("expires").lt(now),
            ReturnValues="ALL_OLD",
        ).get("Attributes", {})
    except table.meta.client.exceptions.ConditionalCheckFailedException:
        raise Busy from None
    turn = Turn(before.get("sent") if before.get("expires", 0) > now else None)
    try:
        yield turn
    finally:
        with unless_overtaken():
            if turn.sent:
                note: dict[str, Any] = {"sent": turn.sent, "expires": now + REMEMBER_SENT_SECONDS}
                table.put_item(Item=item | note, ConditionExpression=is_own)
            else:
                table.delete_item(Key=key, ConditionExpression=is_own)
