"""Take a batch from the delivery queue: make parcels of its events, and send its parcels."""

import random
import time
import traceback
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from aws_lambda_powertools.utilities.parameters.exceptions import GetParameterError
from pydantic import ValidationError

from oatmill.cloud.sinks import parse_sinks
from oatmill.cloud.sinks.interface import MessageSink, RowSink, Sink, SinkError
from oatmill.cloud.sinks.messages import messages_of
from oatmill.cloud.sinks.parcels import QUEUED, Envelope, MessageParcel, Parcel, Repeat, RowParcel, parcels_of
from oatmill.cloud.sinks.rows import current_row
from oatmill.cloud.sinks.signing import stack_secret
from oatmill.cloud.sinks.stored import stored_text
from oatmill.cloud.sinks.turns import Busy, take_turn
from oatmill.cloud.storage.clients import SERVICE_ERRORS, Stack
from oatmill.cloud.storage.keys import digest
from oatmill.cloud.telemetry import logger, metrics
from oatmill.errors import InvalidOption

# How long a change to the secret may go unnoticed.
SECRET_SECONDS = 10
# With the queue's maxReceiveCount, this makes the retries last about a day.
MAX_PAUSE_SECONDS = 900
# A sink that fails rests this many times as long as it took to, so a dead one gets a fifth of the time.
REST_FACTOR = 4
MAX_REST_SECONDS = 3600
# A delivery is not begun with less of the function's time left: a sink may take this long to fail.
DELIVERY_SECONDS = 40

# When each sink that has failed may be tried again, in Unix time. It lasts as long as the process.
resting_until: dict[str, float] = {}


class _NotNow(Exception):
    """The message must wait, though nothing has gone wrong with it."""


@dataclass(frozen=True)
class _Listed:
    sinks: dict[str, Sink]
    is_whole: bool  # every address in the secret can be used


def deliver(records: Iterable[Mapping[str, Any]], deadline: float, stack: Stack) -> list[str]:
    """Return the ids of the messages that must come again."""
    failed = []
    with ExitStack() as connections:
        batch = _Batch(deadline, connections, stack)
        for record in records:
            try:
                queued = QUEUED.validate_json(record["body"])
            except ValidationError:
                logger.error("Dropped a message that is no delivery", message_id=record["messageId"])
                continue
            sink = getattr(queued, "sink", "")
            try:
                batch.take(queued, record["messageId"])
            except Exception as error:
                _report(error, sink, record["messageId"])
                _postpone(record, resting_until.get(sink, 0) - time.time(), stack)
                failed.append(record["messageId"])
    return failed


class _Batch:
    def __init__(self, deadline: float, connections: ExitStack, stack: Stack) -> None:
        self._deadline, self._connections, self._stack = deadline, connections, stack

    def take(self, queued: Envelope | Repeat | Parcel, message_id: str) -> None:
        if self._deadline - time.monotonic() < DELIVERY_SECONDS:
            raise _NotNow
        if isinstance(queued, Envelope):
            self._fan_out(queued, list(self._listed.sinks.values()))
        elif isinstance(queued, Repeat):
            self._fan_out(queued, list(filter(None, map(self._sink, queued.sinks))))
        elif sink := self._sink(queued.sink):
            self._send(queued, sink, message_id)

    def _fan_out(self, queued: Envelope | Repeat, sinks: list[Sink]) -> None:
        for parcel in parcels_of(queued, sinks, self._stack) if sinks else ():
            self._stack.queues.send_message(
                QueueUrl=self._stack.settings.delivery_queue_url, MessageBody=parcel.model_dump_json()
            )

    def _send(self, parcel: Parcel, sink: Sink, message_id: str) -> None:
        began = time.time()
        if began < resting_until.get(sink.name, 0):
            raise _NotNow
        self._connections.callback(sink.close)
        try:
            if isinstance(parcel, RowParcel) and isinstance(sink, RowSink):
                self._send_row(parcel, sink, message_id)
            elif isinstance(parcel, MessageParcel) and isinstance(sink, MessageSink):
                self._send_messages(parcel, sink, message_id)
        except SinkError as error:
            rest = max(REST_FACTOR * (time.time() - began), error.retry_after)
            resting_until[sink.name] = time.time() + min(rest, MAX_REST_SECONDS)
            raise
        metrics.add_metric("Delivered", "Count", 1)

    def _send_row(self, parcel: RowParcel, sink: RowSink, message_id: str) -> None:
        stack = self._stack
        with take_turn(sink.name, parcel.sha1hex, message_id, self._deadline, stack.table.dynamo) as turn:
            if current := current_row(parcel.sha1hex, parcel.id, stack):
                row, document = current
                state = digest(repr([row, document.id, document.revision]))
                if parcel.cause == "repeat" or state != turn.sent_before:
                    with stored_text(document, stack) as text:
                        sink.put(row, text)
                turn.sent = state
            elif parcel.cause == "erased":
                sink.delete(parcel.sha1hex, parcel.id)

    def _send_messages(self, parcel: MessageParcel, sink: MessageSink, message_id: str) -> None:
        table, sha1hex = self._stack.table.dynamo, parcel.data.get("sha1hex")
        secret = stack_secret(table) if sink.uses_stack_secret else ""
        with take_turn(sink.name, sha1hex, message_id, self._deadline, table) if sha1hex else nullcontext():
            for message in messages_of(parcel, self._stack):
                sink.send(message, secret)

    def _sink(self, name: str) -> Sink | None:
        """Return the sink of that name, or None if it has been taken out of the secret."""
        listed = self._listed if name in self._listed.sinks else self._listed_now
        if name not in listed.sinks:
            if not listed.is_whole:
                raise _NotNow  # it may be the address that has been mistyped
            logger.warning("Dropped a delivery to a sink that is no longer listed", sink=name)
        return listed.sinks.get(name)

    @cached_property
    def _listed(self) -> _Listed:
        return self._read_secret(force_fetch=False)

    @cached_property
    def _listed_now(self) -> _Listed:
        return self._read_secret(force_fetch=True)

    def _read_secret(self, force_fetch: bool) -> _Listed:
        name = self._stack.settings.sinks_secret
        secret = self._stack.secrets.get(name, max_age=SECRET_SECONDS, force_fetch=force_fetch) or ""
        sinks, faults = parse_sinks(secret.decode() if isinstance(secret, bytes) else str(secret))
        for fault in faults:
            logger.error("A sink's address cannot be used", cause=fault)
            metrics.add_metric("Faults", "Count", 1)
        return _Listed(sinks, not faults)


def _report(error: Exception, sink: str, message_id: str) -> None:
    if isinstance(error, _NotNow | Busy):
        return
    if isinstance(error, (SinkError, InvalidOption, GetParameterError, *SERVICE_ERRORS)):
        cause = str(error)
    else:
        # Its message might quote a document or an address.
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__} in {place.filename}, line {place.lineno}"
    logger.warning("A delivery failed", sink=sink, message_id=message_id, cause=cause)
    metrics.add_metric("DeliveryFailures", "Count", 1)
    if isinstance(error, InvalidOption):
        metrics.add_metric("Faults", "Count", 1)


def _postpone(record: Mapping[str, Any], at_least: float, stack: Stack) -> None:
    """Bring the message back with backoff and jitter. Failing that, its visibility timeout does."""
    seconds = min(2 ** int(record["attributes"]["ApproximateReceiveCount"]), MAX_PAUSE_SECONDS)
    with suppress(*SERVICE_ERRORS):
        stack.queues.change_message_visibility(
            QueueUrl=stack.settings.delivery_queue_url,
            ReceiptHandle=record["receiptHandle"],
            VisibilityTimeout=max(random.randint(seconds // 2, seconds), int(at_least) + 1),
        )
