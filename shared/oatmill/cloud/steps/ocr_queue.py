"""Take a batch from the OCR queue, and tell its workflow how the try went.

The workflow counts the tries. A message's receives cannot, because a throttled call is a receive too.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from oatmill.cloud.messages import BatchRequest, BatchResult, Delivery
from oatmill.cloud.steps import claims
from oatmill.cloud.steps.recognize import recognize
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.keys import work_key
from oatmill.cloud.telemetry import logger
from oatmill.errors import Internal, OatmillError


def take_batch(message: Mapping[str, Any], delivery: Delivery, stack: Stack) -> None:
    """Read the batch and answer the message's task token. It raises only if the answer cannot be sent."""
    token = message["task_token"]
    try:
        result = _read(BatchRequest.model_validate(message), delivery, stack)
    except Exception as error:
        logger.exception("The batch's try failed", batch=message.get("number"))
        fail_try(token, error.code if isinstance(error, OatmillError) else Internal.code, stack)
        return
    with _unless_lapsed(stack):
        stack.workflows.send_task_success(taskToken=token, output=result.model_dump_json(exclude_none=True))


def fail_try(task_token: str, code: str, stack: Stack) -> None:
    """Have the workflow queue the batch again, or leave it unread if this was its last try."""
    with _unless_lapsed(stack):
        stack.workflows.send_task_failure(taskToken=task_token, error=code)


def _read(batch: BatchRequest, delivery: Delivery, stack: Stack) -> BatchResult:
    logger.set_correlation_id(batch.job.token)
    if not claims.holder(stack.table.document(batch.job.id), batch.job.token):
        return BatchResult(stored=False)  # erased, aborted or taken over while the batch waited
    _mark_begun(batch, delivery, stack)
    return recognize(batch, delivery.deadline, stack)


def _mark_begun(batch: BatchRequest, delivery: Delivery, stack: Stack) -> None:
    """Raise if a call has begun this message before. That one died, whereas a throttled one never began."""
    bucket = stack.settings.results_bucket
    key = work_key(batch.job.id, batch.job.token, f"begun-{delivery.message_id}")
    if delivery.tries > 1:
        with suppress(stack.s3.exceptions.NoSuchKey):
            stack.s3.get_object(Bucket=bucket, Key=key)["Body"].close()
            raise Internal("The function died while it read the batch.")
    stack.s3.put_object(Bucket=bucket, Key=key, Body=b"")


@contextmanager
def _unless_lapsed(stack: Stack) -> Iterator[None]:
    """Nobody waits for a token that has been answered, or whose execution has stopped."""
    errors = stack.workflows.exceptions
    try:
        yield
    except (errors.TaskTimedOut, errors.TaskDoesNotExist, errors.InvalidToken):
        logger.info("The workflow no longer waits for the batch")
