"""Takes batches from the OCR queue, and reads the API's scanned pages."""

from oatmill.cloud.scratch import claim_scratch
from oatmill.engine.workers.pool import warm_up

claim_scratch()
# The worker loads PDFium while this process loads the rest.
warm_up()

from typing import Any

from aws_lambda_powertools.utilities.data_classes import SQSEvent
from aws_lambda_powertools.utilities.typing import LambdaContext

from oatmill.cloud.messages import BatchRequest, Delivery, DirectRequest
from oatmill.cloud.steps.direct import answer
from oatmill.cloud.steps.ocr_queue import take_batch
from oatmill.cloud.steps.recognize import recognize
from oatmill.cloud.storage.clients import current_stack
from oatmill.cloud.storage.visibility import held
from oatmill.cloud.telemetry import deadline_of, logger, metrics


@logger.inject_lambda_context(clear_state=True, correlation_id_path="job.token")
@metrics.log_metrics
def handler(event: dict[str, Any], context: LambdaContext) -> dict[str, Any]:
    """Read one batch of pages and store the part, or return it to the API."""
    metrics.add_metric("Batches", "Count", 1)
    if "direct" in event:
        return answer(DirectRequest.model_validate(event)).model_dump(mode="json")
    stack, deadline = current_stack(), deadline_of(context)
    if "Records" not in event:  # from an execution whose definition has no queue
        return recognize(BatchRequest.model_validate(event), deadline, stack).model_dump(exclude_none=True)
    (record,) = SQSEvent(event).records
    tries = int(record.attributes.approximate_receive_count)
    delivery = Delivery(message_id=record.message_id, tries=tries, deadline=deadline)
    with held(stack.settings.ocr_queue_url, record.receipt_handle, stack):
        take_batch(record.json_body, delivery, stack)
    return {}
