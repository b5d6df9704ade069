"""Takes the delivery queue."""

from typing import Any

from aws_lambda_powertools.utilities.batch.types import PartialItemFailureResponse
from aws_lambda_powertools.utilities.typing import LambdaContext

from oatmill.cloud.scratch import claim_scratch
from oatmill.cloud.sinks.delivery import deliver
from oatmill.cloud.storage.clients import current_stack
from oatmill.cloud.telemetry import deadline_of, logger, metrics

claim_scratch()


@logger.inject_lambda_context(clear_state=True)
@metrics.log_metrics
def handler(event: dict[str, Any], context: LambdaContext) -> PartialItemFailureResponse:
    """Send each result to every sink, and name the messages that must come again."""
    metrics.add_metric("DeliveryBatches", "Count", 1)
    failed = deliver(event["Records"], deadline_of(context), current_stack())
    return {"batchItemFailures": [{"itemIdentifier": id} for id in failed]}
