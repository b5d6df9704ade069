"""Takes dead letters, and the events of executions that stopped without a result."""

import json
from typing import Any

from aws_lambda_powertools.utilities.batch import BatchProcessor, EventType, process_partial_response
from aws_lambda_powertools.utilities.batch.types import PartialItemFailureResponse
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord
from aws_lambda_powertools.utilities.typing import LambdaContext

from oatmill.cloud.messages import Job, Notice
from oatmill.cloud.steps.abandon import end_dead_letter, end_execution
from oatmill.cloud.steps.ocr_queue import fail_try
from oatmill.cloud.storage.clients import current_stack
from oatmill.cloud.telemetry import logger, metrics

processor = BatchProcessor(EventType.SQS, raise_on_entire_batch_failure=False)


def take(record: SQSRecord) -> None:
    try:
        if "task_token" in record.json_body:
            logger.error("A batch was dead-lettered", message_id=record.message_id)
            fail_try(record.json_body["task_token"], "dead_letter", current_stack())
            return
        notice = Notice.from_event(record.json_body)
    except (ValueError, LookupError, TypeError):
        logger.error("Dropped a dead letter that names no upload or batch", message_id=record.message_id)
        return
    logger.error("An upload was dead-lettered", key=notice.key, message_id=record.message_id)
    end_dead_letter(notice, record.message_id, current_stack())


@logger.inject_lambda_context(clear_state=True)
@metrics.log_metrics
def handler(event: dict[str, Any], context: LambdaContext) -> PartialItemFailureResponse | None:
    """End the upload or the attempt as failed, with its receipts."""
    metrics.add_metric("Recoveries", "Count", 1)
    if "Records" in event:
        return process_partial_response(event, take, processor, context)
    execution = event["detail"]
    job = Job.model_validate(json.loads(execution["input"])["job"])
    end_execution(job, execution["status"], current_stack())
    return None
