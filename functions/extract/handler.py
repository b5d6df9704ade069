"""Takes uploads from the queue."""

from oatmill.cloud.scratch import claim_scratch
from oatmill.engine.workers.pool import warm_up

claim_scratch()
# The worker loads PDFium while this process loads the rest.
warm_up()

from typing import Any

from aws_lambda_powertools.utilities.batch import BatchProcessor, EventType, process_partial_response
from aws_lambda_powertools.utilities.batch.types import PartialItemFailureResponse
from aws_lambda_powertools.utilities.data_classes.sqs_event import SQSRecord
from aws_lambda_powertools.utilities.typing import LambdaContext

from oatmill.cloud.messages import Delivery, Notice
from oatmill.cloud.steps.admit import admit
from oatmill.cloud.storage.clients import current_stack
from oatmill.cloud.storage.visibility import held
from oatmill.cloud.telemetry import deadline_of, logger, metrics

processor = BatchProcessor(EventType.SQS, raise_on_entire_batch_failure=False)


def take(record: SQSRecord, lambda_context: LambdaContext) -> None:
    stack = current_stack()
    tries = int(record.attributes.approximate_receive_count)
    delivery = Delivery(message_id=record.message_id, tries=tries, deadline=deadline_of(lambda_context))
    try:
        with held(stack.settings.queue_url, record.receipt_handle, stack):
            admit(Notice.from_event(record.json_body), delivery, stack)
    except Exception:
        logger.exception("The upload will be tried again", tries=tries)
        stack.retry_soon(record.receipt_handle, tries)
        raise


@logger.inject_lambda_context(clear_state=True)
@metrics.log_metrics
def handler(event: dict[str, Any], context: LambdaContext) -> PartialItemFailureResponse:
    """Claim each upload, read its native pages and start its workflow."""
    metrics.add_metric("Uploads", "Count", len(event["Records"]))
    return process_partial_response(event, take, processor, context)
