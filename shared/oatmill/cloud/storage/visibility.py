"""Keeping a queue's message hidden for only as long as its function lives."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from oatmill.cloud.storage.clients import SERVICE_ERRORS, Stack
from oatmill.cloud.telemetry import logger

# How soon a message comes back after a crash. Three renewals in a row may fail within it.
HOLD_SECONDS = 60
RENEW_SECONDS = 15


@contextmanager
def held(queue_url: str, receipt_handle: str, stack: Stack) -> Iterator[None]:
    """Hide the message a minute at a time while the block runs.

    The queue's own timeout allows for throttling, and would hide it for an hour and a half after a crash.
    """
    queues, ended = stack.queues, Event()

    def renew() -> None:
        while True:
            try:
                queues.change_message_visibility(
                    QueueUrl=queue_url, ReceiptHandle=receipt_handle, VisibilityTimeout=HOLD_SECONDS
                )
            except SERVICE_ERRORS as error:  # at worst the message comes twice, as any may
                logger.warning("The message could not be held", cause=type(error).__name__)
            if ended.wait(RENEW_SECONDS):
                return

    renewer = Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        ended.set()
        renewer.join()
